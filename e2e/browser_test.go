package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/kernelbook/kernelbook/internal/tooling/handouts"
	"github.com/kernelbook/kernelbook/kml"
)

// tab is Chromium, with no network beyond this machine.
type tab struct {
	*testing.T
	ctx    context.Context
	mu     sync.Mutex
	errors []string // of the console
}

func needBrowser(t *testing.T) string {
	t.Helper()
	path := handouts.FindBrowser()
	if path == "" && os.Getenv("CI") == "" {
		t.Skip("Chromium is not installed")
	} else if path == "" {
		t.Fatal("Chromium is not installed")
	}
	return path
}

func newTab(t *testing.T) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(needBrowser(t)), chromedp.DisableGPU, chromedp.WindowSize(1400, 1000),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	b := &tab{T: t, ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		for m := range messages {
			if m.Type == "error" || m.Type == chromedp.ConsoleException {
				b.mu.Lock()
				b.errors = append(b.errors, m.Text)
				b.mu.Unlock()
			}
		}
	}()
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b.T, chromedp.Do(b.ctx, actions...))
}

const helpers = `const all = s => [...document.querySelectorAll(s)], text = s => all(s).map(e => e.textContent).join('\n');`

// value returns a JavaScript expression as text.
func (b *tab) value(expression string) string {
	b.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+helpers+"String(("+expression+"))}"))
	must(b.T, err)
	return text
}

func (b *tab) wait(condition string) {
	b.Helper()
	for deadline := time.Now().Add(2 * time.Minute); b.value("!!("+condition+")") != "true"; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.picture("failure")
			b.Fatalf("%s never came true; the console says %q", condition, b.errors)
		}
	}
}

// scrollTo brings an element to the middle of the window. JupyterLab lays cells out only as they
// come into view, which moves the element again, so it scrolls until the element stays.
func (b *tab) scrollTo(element string) {
	b.Helper()
	b.wait(element)
	top := "(" + element + ").getBoundingClientRect().top"
	for range 50 {
		before := b.value("(" + element + ").scrollIntoView({block: 'center'}), " + top)
		b.do(chromedp.Sleep(300 * time.Millisecond))
		if b.value(top) == before {
			return
		}
	}
	b.Fatalf("%s never comes to rest", element)
}

// place returns where in the window a place in an element is, given as shares of its size.
func (b *tab) place(element string, across, down float64) (x, y float64) {
	b.Helper()
	b.wait(element)
	const place = "(r => [r.x + %v*r.width, r.y + %v*r.height])((%s).getBoundingClientRect())"
	_, err := fmt.Sscanf(b.value(fmt.Sprintf(place, across, down, element)), "%g,%g", &x, &y)
	must(b.T, err)
	return x, y
}

// point moves the mouse to a place in an element, and perhaps clicks.
func (b *tab) point(element string, across, down float64, click bool) {
	b.Helper()
	x, y := b.place(element, across, down)
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
	if click {
		b.do(chromedp.MouseClickXY(x, y))
	}
}

// picture saves a screenshot, if KERNELBOOK_PICTURES names a folder.
func (b *tab) picture(name string) {
	if dir := os.Getenv("KERNELBOOK_PICTURES"); dir != "" {
		time.Sleep(700 * time.Millisecond)
		png := kml.Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))
		must(b.T, os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600))
	}
}

// chartsDrawn is true once every figure but the playgrounds has a live chart with some ink on it.
const chartsDrawn = `all('.kb-figure:not(.kb-playground)').every(f => f.dataset.chart &&
	[...f.querySelectorAll('canvas')].some(c =>
		c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(v => v)))`

// play goes to the page's first playground, drags a support vector, and waits for other numbers.
func (b *tab) play() {
	b.Helper()
	b.scrollTo(`all('.kb-playground')[0]`)
	b.wait(`text('.kb-facts')`)
	b.scrollTo(`all('.kb-stage')[0]`)
	b.value(`window.before = text('.kb-facts')`)
	x, y := b.place(`all('.kb-stage .kb-ring')[0] ?? all('[data-point]')[0]`, 0.5, 0.5)
	b.do(
		chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseMoved", x+15, y+25, chromedp.ButtonLeft),
		chromedp.MouseEvent("mouseReleased", x+15, y+25, chromedp.ButtonLeft),
	)
	b.wait(`text('.kb-facts') !== window.before`)
}

// slide moves the page's first slider, and waits for its chart to change.
func (b *tab) slide() {
	b.Helper()
	const live = `all('.kb-live:not(.kb-play):has(input)')[0]`
	b.scrollTo(live)
	b.value(`window.before = ` + live + `.querySelector('canvas').toDataURL(), 0`)
	b.point(live+`.querySelector('input')`, 0.98, 0.5, true)
	b.wait(live + `.querySelector('canvas').toDataURL() !== window.before`)
}
