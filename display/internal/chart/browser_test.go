package chart_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/internal/tooling/assets"
	"github.com/kernelbook/kernelbook/internal/tooling/handouts"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// findECharts returns the path of the pinned ECharts, which npm puts in the cache once.
var findECharts = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "kernelbook", "ci", "echarts-"+assets.EChartsVersion)
	path := filepath.Join(dir, "node_modules", "echarts", "dist", assets.ECharts.Name)
	_, err = os.Stat(path)
	if err == nil {
		return path, nil
	}
	npm := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund",
		"echarts@"+assets.EChartsVersion)
	output, err := npm.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("npm: %w: %s", err, output)
	}
	return path, nil
})

// tab is a page in Chromium, which has no network.
type tab struct {
	testing.TB
	ctx context.Context
}

func newTab(t testing.TB) tab {
	t.Helper()
	browser := handouts.FindBrowser()
	if testing.Short() || browser == "" && os.Getenv("CI") == "" {
		t.Skip("this test needs Chromium, and is not short")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browser),
		chromedp.DisableGPU,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, _ = chromedp.NewContext(ctx)
	b := tab{TB: t, ctx: ctx}
	b.resize(1024)
	return b
}

// run runs a subtest in the same tab, and then checks that the page has had no errors.
func (b tab) run(name string, test func(b tab)) {
	b.TB.(*testing.T).Run(name, func(t *testing.T) {
		b := tab{TB: t, ctx: b.ctx}
		test(b)
		b.await(`errors.join()`, "")
	})
}

// load opens a page, after putting testdata/helpers.js and perhaps ECharts at the start of its body.
func (b tab) load(page string, withECharts bool) {
	b.Helper()
	helpers, err := filepath.Abs("testdata/helpers.js")
	must(b.TB, err)
	scripts := `<script src="file://` + helpers + `"></script>`
	if withECharts {
		echarts, err := findECharts()
		must(b.TB, err)
		scripts += `<script src="file://` + echarts + `"></script>`
	}
	path := filepath.Join(b.TempDir(), "page.html")
	must(b.TB, os.WriteFile(path, []byte(strings.Replace(page, "<body", scripts+"<body", 1)), 0o600))
	must(b.TB, chromedp.Do(b.ctx, chromedp.Navigate("file://"+path)))
}

func savedPage(t testing.TB, f display.Figure) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "figure.html")
	must(t, f.Save(path))
	page, err := os.ReadFile(path)
	must(t, err)
	return string(page)
}

// show opens a figure's page, and waits until it is live.
func (b tab) show(f display.Figure) {
	b.Helper()
	b.load(savedPage(b.TB, f), true)
	b.await(`one('.kb-figure').dataset.chart`, "drawn")
}

// eval returns the value of a JavaScript expression as text, once the page has been painted.
func (b tab) eval(format string, args ...any) string {
	b.Helper()
	expression := "painted().then(() => String((" + fmt.Sprintf(format, args...) + ")))"
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
	must(b.TB, err)
	return text
}

// await waits until an expression has the wanted value.
func (b tab) await(expression, want string) {
	b.Helper()
	deadline := time.Now().Add(patience)
	for {
		got := b.eval("%s", expression)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("%s is %q, want %q; errors: %s", expression, got, want, b.eval("errors"))
		}
	}
}

const patience = 30 * time.Second

// until waits until a condition is true.
func (b tab) until(format string, args ...any) {
	b.Helper()
	b.await("!!("+fmt.Sprintf(format, args...)+")", "true")
}

// place is a position in the window.
type place struct{ x, y float64 }

func (p place) plus(dx, dy float64) place { return place{x: p.x + dx, y: p.y + dy} }

// find returns the position that a JavaScript expression gives.
func (b tab) find(format string, args ...any) place {
	b.Helper()
	var p place
	_, err := fmt.Sscanf(b.eval(format, args...), "%g,%g", &p.x, &p.y)
	must(b.TB, err)
	return p
}

func (b tab) resize(width int64) {
	b.Helper()
	size := emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 900, DeviceScaleFactor: 1}
	_, err := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride, size)
	must(b.TB, err)
}

func (b tab) emulate(media, scheme string) {
	b.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	settings := emulation.SetEmulatedMediaParams{Media: media, Features: features}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, settings)
	must(b.TB, err)
}

func (b tab) mouse(at place, event input.DispatchMouseEventParams) {
	b.Helper()
	event.X = at.x
	event.Y = at.y
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event)
	must(b.TB, err)
}

func (b tab) hover(at place) { b.mouse(at, input.DispatchMouseEventParams{Type: "mouseMoved"}) }

// drag presses the mouse at the first place, and releases it at the last. With one place it is a click.
func (b tab) drag(path ...place) {
	b.hover(path[0])
	b.mouse(path[0], input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1})
	for _, at := range path[1:] {
		b.mouse(at, input.DispatchMouseEventParams{Type: "mouseMoved", Button: "left", Buttons: 1})
		b.eval("0") // the chart is painted in the middle of a drag, too
	}
	b.mouse(path[len(path)-1], input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 1})
}

// click clicks, and then takes the mouse off the charts.
func (b tab) click(at place) {
	b.drag(at)
	b.hover(place{x: 1, y: 1})
}

// ctrlKey is the modifier bit of the Control key.
const ctrlKey = 2

func (b tab) wheel(at place, delta float64, modifiers int64) {
	const sideways = 1e-6 // Chromium needs this field, and a zero would be left out
	event := input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: sideways, DeltaY: delta, Modifiers: modifiers}
	b.mouse(at, event)
}

// asTouchScreen makes the pages that are loaded next see a touch screen, until the test ends.
func (b tab) asTouchScreen() {
	set := func(on bool) {
		params := emulation.SetTouchEmulationEnabledParams{Enabled: on}
		_, err := chromedp.Call(b.ctx, emulation.SetTouchEmulationEnabled, params)
		must(b.TB, err)
	}
	set(true)
	b.Cleanup(func() { set(false) })
}

// swipe puts fingers down, moves each by its own step ten times, and lifts them.
func (b tab) swipe(fingers []place, steps []place) {
	b.Helper()
	for n := range 11 {
		event := input.DispatchTouchEventParams{Type: "touchMove"}
		if n == 0 {
			event.Type = "touchStart"
		}
		for i, finger := range fingers {
			at := finger.plus(float64(n)*steps[i].x, float64(n)*steps[i].y)
			event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: at.x, Y: at.y, ID: new(float64(i))})
		}
		_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, event)
		must(b.TB, err)
	}
	end := input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}
	_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, end)
	must(b.TB, err)
}

// press types keys into the element that matches a selector.
func (b tab) press(selector, keys string) {
	b.Helper()
	b.eval("one(%q).focus()", selector)
	must(b.TB, chromedp.Do(b.ctx, chromedp.KeyEvent(keys)))
}

// pressShifted types keys into the first chart, with Shift held.
func (b tab) pressShifted(keys string) {
	b.Helper()
	const shiftKey = 8
	b.eval("one('.kb-chart').focus()")
	must(b.TB, chromedp.Do(b.ctx, chromedp.KeyEvent(keys, chromedp.KeyModifiers(shiftKey))))
}

// doubleClick clicks twice, and then takes the mouse off the charts.
func (b tab) doubleClick(at place) {
	b.drag(at)
	b.mouse(at, input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 2})
	b.mouse(at, input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 2})
	b.hover(place{x: 1, y: 1})
}
