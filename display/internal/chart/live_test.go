package chart_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/gallery"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

type vec = kml.Vec

const (
	red     = "255,0,0,255"
	blue    = "0,0,255,255"
	nothing = "0,0,0,0"
)

// marked has a red point and a blue line, on axes from 0 to 10.
func marked() display.Figure {
	return display.Plot("x", "y").Points("dot", vec{2.5}, vec{7.5}).Line("line", vec{0, 10}, vec{0, 5}).
		XRange(0, 10).YRange(0, 10).Colors("#ff0000", "#0000ff")
}

func TestMarksAndValues(t *testing.T) {
	b := newTab(t)
	b.run("marks are where their data are", func(b tab) {
		b.show(marked())
		b.await("colorAt(0, inPlot(0, 0.25, 0.25))", red)
		b.await("colorAt(0, inPlot(0, 0.25, 0.75))", nothing)
		b.hover(b.find("inPlot(0, 0.5, 0.75)").plus(0, 3))
		b.until(`/^line\nx: (4.9|5).*\ny: 2.[45]/.test(tip())`)
	})
	b.run("away from the marks, the value is that of the nearest line", func(b tab) {
		b.show(marked())
		b.hover(b.find("inPlot(0, 0.8, 0.1)"))
		b.until(`/^line\nx: (7.9|8).*\ny: (3.9|4)/.test(tip())`)
		b.press(".kb-chart", "2")
		b.hover(b.find("inPlot(0, 0.7, 0.1)"))
		b.until(`/^pointer\nx: (6.9|7).*\ny: (8.9|9)/.test(tip())`)
	})
	b.run("a short axis has two ticks", func(b tab) {
		b.show(display.Plot("", "").Points("", vec{0}, vec{15}).XRange(-3.6, 4.2).YRange(10, 20).Size(200, 200))
		b.until("texts(0).includes('−2') && texts(0).includes('2')")
	})
	b.run("a logarithmic axis zooms among tiny values", func(b tab) {
		b.show(display.Plot("x", "y").Points("", vec{5}, vec{1e-12}).LogY().
			XRange(0, 10).YRange(1e-15, 1e-9).Colors("#ff0000"))
		b.press(".kb-chart", "++++++")
		b.until("texts(0).includes('5.2')")
		b.await("colorAt(0, inPlot(0, 0.5, 0.5))", red)
	})
	b.run("a heat map is upright, and its range can be dragged", func(b tab) {
		b.show(display.Matrix(mat.NewDense(2, 2, vec{0, 9, 0, 0})).ColorMap("#0000ff", "#ff0000"))
		b.await("colorAt(0, inPlot(0, 0.9, 0.1))", red)
		b.await("colorAt(0, inPlot(0, 0.9, 0.9))", blue)
		b.hover(b.find("inPlot(0, 0.9, 0.1)"))
		b.until("tip().endsWith('9')")
		top := b.find("handles(0).sort((a, b) => a[1] - b[1])[0]")
		b.drag(top, top.plus(0, 20), top.plus(0, 60), top.plus(0, 100))
		b.until("colorAt(0, inPlot(0, 0.9, 0.1)) !== %q", red)
		b.until("Math.abs(Math.min(...handles(0).map(at => at[1])) - %v) < 2", top.y+100)
		b.await("colorAt(0, inPlot(0, 0.9, 0.9))", blue)
	})
	b.run("names stay text", func(b tab) {
		for _, name := range append([]string{"__f__errors.push(1)__f__"}, gallery.OddNames...) {
			b.show(display.Plot(name, "").Line(name, vec{0, 1}, vec{0, 1}).Title(name))
			b.until("texts(0).filter(text => text === %q).length === 3", name)
			b.hover(b.find("inPlot(0, 0.5, 0.5)"))
			b.until("tip().startsWith(%q)", name)
		}
	})
}

func TestGestures(t *testing.T) {
	b := newTab(t)
	lift := display.Lift([]vec{{0, 0, 0}, {1, 2, 3}, {-1, 1, 1}}, nil).View(30, 20)
	b.run("the wheel scrolls the page until the plot is clicked", func(b tab) {
		b.show(marked())
		b.eval("document.body.style.height = '3000px'")
		b.wheel(b.find("inPlot(0, 0.5, 0.5)"), 40, 0)
		b.await("scrollY", "40")
		b.drag(b.find("inPlot(0, 0.25, 0.25)"))
		b.wheel(b.find("inPlot(0, 0.25, 0.25)"), -100, 0)
		b.until("!texts(0).includes('10') && scrollY === 40")
		b.await("colorAt(0, inPlot(0, 0.25, 0.25))", red)
		from := b.find("inPlot(0, 0.25, 0.25)")
		b.drag(from, from.plus(20, 15))
		b.until("colorAt(0, [%v, %v]) === %q", from.x+20, from.y+15, red)
	})
	b.run("keys", func(b tab) {
		b.show(marked())
		b.eval("addEventListener('keydown', event => errors.push('the page got ' + event.key))")
		before := b.eval("checksum(0)")
		b.press(".kb-chart", "1")
		b.await("colorAt(0, inPlot(0, 0.25, 0.25))", nothing)
		b.press(".kb-chart", "++"+kb.ArrowRight+kb.ArrowRight)
		b.until("texts(0).includes('8.0') && !texts(0).includes('2.0')")
		b.press(".kb-chart", "r")
		b.await("checksum(0)", before)
		b.eval("HTMLAnchorElement.prototype.click = function () { window.saved = this.href }")
		b.click(b.find("button(0, 'Save as PNG')"))
		b.until("window.saved?.startsWith('data:image/png')")
	})
	b.run("a slider keeps the zoom and the hidden series", func(b tab) {
		b.show(display.Slider("a", vec{1, 2}, func(float64) display.Figure { return marked() }).Start(0))
		before := b.eval("checksum(0)")
		b.press(".kb-chart", "+2")
		b.until("checksum(0) !== %s", before)
		changed := b.eval("checksum(0)")
		b.press("input", kb.ArrowRight)
		b.await("one('label').textContent", "a = 2")
		b.await("checksum(0)", changed)
	})
	b.run("the cube's labels stay apart as it turns", func(b tab) {
		b.show(lift)
		b.press(".kb-chart", kb.ArrowRight+kb.ArrowDown)
		b.until("texts(0).includes('View(35, 25)')")
		for range 20 {
			b.press(".kb-chart", kb.ArrowRight+kb.ArrowRight+kb.ArrowRight+kb.ArrowUp)
			b.await("crowded(0)", "")
			b.await("texts(0).filter(text => text.startsWith('z')).length", "3")
		}
	})
	b.run("the keys read values", func(b tab) {
		b.show(marked())
		b.pressShifted(kb.ArrowRight)
		b.await("tip()", "dot\n(2.5, 7.5)")
		b.await("one('[role=status]').textContent", "dot\n(2.5, 7.5)")
		b.pressShifted(kb.ArrowDown + kb.ArrowRight)
		b.until(`/^line\nx: 10.*\ny: 5/.test(tip())`)

		b.show(display.Matrix(mat.NewDense(2, 2, vec{1, 2, 3, 4})))
		b.pressShifted(kb.ArrowRight + kb.ArrowRight + kb.ArrowDown)
		b.until("tip().endsWith('4')")
	})
	b.run("a hidden class takes its rings along", func(b tab) {
		X, y := []vec{{0, 0}, {2, 0}}, []int{0, 1}
		b.show(display.Boundary(kml.SVM(kml.Linear()).Fit(X, y), X, y))
		const rings = "charts()[0].getOption().series.filter(s => s.name === 'support vector').flatMap(s => s.data)"
		b.await(rings, "0,0,2,0")
		b.click(b.find("legendEntry(0, legend(0).indexOf('class 0'))"))
		b.await(rings, "2,0")
	})
	b.run("a double click resets, and keys move the colour range", func(b tab) {
		b.show(display.Matrix(mat.NewDense(2, 2, vec{0, 9, 0, 0})).ColorMap("#0000ff", "#ff0000"))
		before := b.eval("checksum(0)")
		b.press(".kb-chart", "{{")
		b.until("colorAt(0, inPlot(0, 0.9, 0.1)) !== %q", red)
		b.doubleClick(b.find("inPlot(0, 0.5, 0.5)"))
		b.await("checksum(0)", before)
	})
	b.run("a zoomed matrix keeps its classes' names, and gains numbers", func(b tab) {
		y := append(make([]int, 30), slices.Repeat([]int{1}, 30)...)
		b.show(display.Matrix(mat.NewDense(60, 60, slices.Repeat(vec{0.123}, 3600))).ByClass(y).Names("left", "right"))
		b.press(".kb-chart", "++++++")
		b.await("texts(0).filter(text => text === 'left' || text === 'right').length", "4")
		b.until("texts(0).filter(text => text === '0.123').length > 20")
	})
	b.run("no letter reaches the page, and Escape lets go", func(b tab) {
		b.show(display.Slider("a", vec{1, 2}, func(float64) display.Figure { return marked() }))
		b.eval("addEventListener('keydown', event => event.key.length === 1 && errors.push(event.key))")
		b.press("input", "rx")
		b.press(".kb-chart", "ddxR"+kb.Escape)
		b.await("document.activeElement.tagName", "BODY")
	})
	b.run("a cube seen from above has no z", func(b tab) {
		b.show(lift.Axes("a", "b", "c").View(0, 90))
		b.await("texts(0).filter(text => /^[abc]$/.test(text))", "a,b")
	})
	b.run("taps", func(b tab) {
		b.asTouchScreen()
		tap := func(at place) { b.swipe([]place{at}, []place{{}}) }
		b.show(marked())
		tap(b.find("inPlot(0, 0.25, 0.25)"))
		b.await("tip()", "dot\n(2.5, 7.5)")
		tap(b.find("legendEntry(0, 0)"))
		b.await("colorAt(0, inPlot(0, 0.25, 0.25))", nothing)

		b.show(display.Matrix(mat.NewDense(2, 2, vec{0, 9, 0, 0})).ColorMap("#0000ff", "#ff0000"))
		b.eval("document.body.style.height = '3000px'")
		bottom := b.find("handles(0).sort((a, b) => b[1] - a[1])[0]")
		b.swipe([]place{bottom}, []place{{y: -10}})
		b.until("Math.abs(Math.max(...handles(0).map(at => at[1])) - %v) < 3 && scrollY === 0", bottom.y-100)
	})
	b.run("touch", func(b tab) {
		b.asTouchScreen()
		b.show(lift)
		b.swipe([]place{b.find("inPlot(0, 0.5, 0.5)")}, []place{{x: 10}})
		b.until("texts(0).includes('View(87, 20)')")

		b.show(marked())
		b.eval("document.body.style.height = '3000px'")
		middle := b.find("inPlot(0, 0.5, 0.5)")
		b.swipe([]place{middle.plus(-40, 0), middle.plus(40, 0)}, []place{{x: -6}, {x: 6}})
		b.until("!texts(0).includes('10') && texts(0).includes('5.0')")
		zoomed := b.eval("checksum(0)")
		b.swipe([]place{middle}, []place{{y: -10}})
		b.until("scrollY > 0")
		b.await("checksum(0)", zoomed)
	})
}

// notebook returns a page with a figure's two outputs, as JupyterLab holds them.
func notebook(t testing.TB) string {
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 30, 20))))
	axis := scene.Axis{Max: 1}
	panel := scene.Panel{Width: 400, Height: 300, X: axis, Y: axis, Title: "Title"}
	live := chart.Live{
		Frames:      []scene.Figure{{Rows: [][]scene.Panel{{panel}}}},
		Description: "An empty plot",
		Picture:     picture.Bytes(),
	}
	output, err := live.Output()
	must(t, err)
	source := "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes())
	return `<!doctype html><meta charset="utf-8"><body><main>` +
		`<div class="jp-OutputArea-child" id="picture"><div><img src="` + source + `"></div></div>` +
		`<div class="jp-OutputArea-child"><div>` + output + `</div></div></main>`
}

func TestInANotebook(t *testing.T) {
	b := newTab(t)
	const ink = "textElements(0).find(e => e.style.text === 'Title').style.fill"
	b.run("the picture stays without ECharts", func(b tab) {
		b.load(notebook(b.TB), false)
		b.await("one('img').alt", "An empty plot")
		b.until("'kernelbookECharts' in window && !window.kernelbookECharts && shown('#picture')")
	})
	b.run("the picture stays if drawing fails", func(b tab) {
		broken := `<body><script>window.echarts = {init() { throw new Error('broken') }}</script>`
		b.load(strings.Replace(notebook(b.TB), "<body>", broken, 1), false)
		b.until("errors.pop()?.includes('broken')")
		b.until("shown('#picture') && !shown('.kb-live')")
	})
	b.run("the picture is only for printing", func(b tab) {
		b.load(notebook(b.TB), true)
		b.until("!shown('#picture') && shown('.kb-live')")
		b.emulate("print", "light")
		b.until("shown('#picture') && !shown('.kb-live')")
	})
	b.run("the theme is the notebook's", func(b tab) {
		b.emulate("screen", "dark")
		b.load(notebook(b.TB), true)
		b.until("!shown('#picture')")
		b.await(ink, "#1f2328")
		// JupyterLab hides the page so briefly that no change of size is reported.
		b.eval("one('main').hidden = true, document.body.dataset.jpThemeLight = 'false', " +
			"queueMicrotask(() => one('main').hidden = false)")
		b.await(ink, "#e8eaed")
	})
	b.run("text grows in Presentation Mode", func(b tab) {
		const size = "textElements(0).find(e => e.style.text === 'Title').style.fontSize"
		b.load(notebook(b.TB), true)
		b.until("!shown('#picture')")
		b.await(size, "14")
		b.eval("one('main').className = 'jp-mod-presentationMode', one('main').style.width = '900px'")
		b.await(size, "21")
	})
	b.run("a cell that comes back is as it was left", func(b tab) {
		b.load(notebook(b.TB), true)
		b.until("!shown('#picture')")
		b.press(".kb-chart", "++")
		b.until("!texts(0).includes('1.0')")
		before := b.eval("checksum(0)")
		b.eval("window.cell = one('main'), window.old = charts()[0], cell.remove()")
		b.until("old.isDisposed()")
		b.eval("document.body.append(cell)")
		b.await("charts().length && checksum(0)", before)
	})
}

func TestAUsersCharts(t *testing.T) {
	b := newTab(t)
	b.run("a bar chart with a function and a NaN", func(b tab) {
		bar := charts.NewBar().SetXAxis([]string{"__f__x__f__", "</script>"})
		label := &opts.AxisLabel{Formatter: opts.FuncOpts(`v => v + " kg"`)}
		bar.SetGlobalOptions(charts.WithYAxisOpts(opts.YAxis{AxisLabel: label}))
		bar.AddSeries("mass", []opts.BarData{{Value: 3}, {Value: math.NaN()}})
		b.show(display.From(bar))
		b.until("coloured(0) > 1000 && !shown('.kb-standin')")
		b.until("['3 kg', '__f__x__f__', '</script>'].every(text => texts(0).includes(text))")
	})

	b.run("a chart that needs an extension says so", func(b tab) {
		cloud := charts.NewWordCloud().AddSeries("words", []opts.WordCloudData{{Name: "kernel", Value: 1}})
		b.load(savedPage(b.TB, display.From(cloud)), true)
		b.until("errors.pop()")
		b.until("shown('.kb-standin') && one('.kb-standin').textContent.includes('extension')")
	})
	b.run("an image beside a chart", func(b tab) {
		b.show(display.Row(marked(), display.From(image.NewGray(image.Rect(0, 0, 30, 20)))))
		b.until("charts().length === 1 && shown('.kb-live img') && one('.kb-live img').naturalWidth > 0")
	})

	changed := marked().Title("</script>__f__").ECharts()
	changed.SetGlobalOptions(charts.WithXAxisOpts(opts.XAxis{Name: "time"}))
	changed.AddSeries("added", []opts.LineData{{Value: vec{0, 9}}, {Value: vec{10, 9}}})
	check := func(b tab) {
		b.until("['time', 'added', '</script>__f__'].every(text => texts(0).includes(text))")
		b.await("colorAt(0, inPlot(0, 0.25, 0.25))", red)
		b.hover(b.find("inPlot(0, 0.5, 0.1)"))
		b.until("tip().startsWith('added')")
	}
	b.run("a figure's chart, changed and shown", func(b tab) {
		b.show(display.From(changed))
		check(b)
	})
	b.run("a figure's chart, rendered by go-echarts", func(b tab) {
		remote := regexp.MustCompile(`<script src="https:[^>]*></script>`)
		b.load(remote.ReplaceAllString(string(changed.RenderContent()), ""), true)
		check(b)
	})
}
