package chart_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/kernelbook/kernelbook/display/internal/gallery"
)

func TestEveryFigureIsLive(t *testing.T) {
	b := newTab(t)
	for name, figure := range gallery.Figures() {
		b.run(name, func(b tab) {
			b.resize(1024)
			b.show(figure)
			b.until(`!shown('body > img') && one('.kb-chart').ariaLabel`)
			count, err := strconv.Atoi(b.eval("charts().length"))
			must(b.TB, err)
			for n := range count {
				b.eval("charts()[%d].getDom().scrollIntoView({block: 'nearest'})", n)
				if name != "images" { // which is grey
					b.until("coloured(%d) > 100", n)
				}
				b.checkZoomAndReset(n)
				b.checkLegend(n)
			}

			for _, width := range []int64{1920, 390} {
				before := b.eval("charts().map(c => c.getWidth())")
				b.resize(width)
				b.until("charts().map(c => c.getWidth()).join() !== %q", before)
				b.until("document.documentElement.scrollWidth <= innerWidth")
				b.await("charts().flatMap((c, n) => crowded(n))", "")
			}

			b.eval("window.old = charts(), one('.kb-figure').remove()")
			b.until("old.every(chart => chart.isDisposed())")
		})
	}
}

func (b tab) checkZoomAndReset(n int) {
	b.Helper()
	checksum := fmt.Sprintf("checksum(%d)", n)
	before := b.eval("%s", checksum)
	middle := b.find("inPlot(%d, 0.4, 0.5)", n)
	if b.eval("charts()[%d].getDom().matches('.kb-cube')", n) == "true" {
		b.drag(middle, middle.plus(40, 10))
	} else {
		b.hover(middle)
		b.until("/[0-9]|no value/.test(tip())")
		b.wheel(middle, -100, ctrlKey)
	}
	b.until("%s !== %s", checksum, before)
	b.click(b.find("button(%d, 'Reset')", n))
	b.await(checksum, before)
}

func (b tab) checkLegend(n int) {
	b.Helper()
	checksum := fmt.Sprintf("checksum(%d)", n)
	before := b.eval("%s", checksum)
	count, err := strconv.Atoi(b.eval("legend(%d).length", n))
	must(b.TB, err)
	for i := range count {
		entry := b.find("legendEntry(%d, %d)", n, i)
		marks := b.eval("elements(%d).length", n)
		b.click(entry)
		b.until("%s !== %s", checksum, before)
		b.until("elements(%d).length < %s || !hasMarks(%d, legend(%d)[%d])", n, marks, n, n, i)
		b.click(entry)
		b.await(checksum, before)
	}
}
