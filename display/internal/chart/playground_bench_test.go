package chart_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/display/internal/play"
	"github.com/kernelbook/kernelbook/kml"
)

// timeUpdate moves the chosen point with a key, and gives the milliseconds until the answer has been painted.
const timeUpdate = `new Promise(done => {
	const start = performance.now();
	const live = one('.kb-play');
	one('.kb-stage').dispatchEvent(new KeyboardEvent('keydown', {key: %q}));
	const observer = new MutationObserver(() => {
		if (live.ariaBusy !== 'false') return;
		observer.disconnect();
		setTimeout(() => done(performance.now() - start));
	});
	observer.observe(live, {attributeFilter: ['aria-busy']});
})`

// BenchmarkPlayground times whole updates in Chromium. Its peer is the same answer from native kml.
func BenchmarkPlayground(b *testing.B) {
	for _, n := range []int{100, play.MostPoints} {
		moons, sinc := datasets.Moons(n, 0.2, 1), datasets.Sinc(n, 0.1, 1)
		for _, learner := range []string{"SVM", "KLR", "KFD", "Ridge", "GP"} {
			figure, state := display.Playground(moons.X, moons.Y), play.NewClassification(moons.X, moons.Y)
			if learner == "Ridge" || learner == "GP" {
				figure, state = display.Playground(sinc.X, sinc.Y), play.NewRegression(sinc.X, sinc.Y)
			}
			b.Run(fmt.Sprint(learner, "/", n), func(b *testing.B) {
				timeUpdates(b, figure.Set("learner", learner), kml.Must(state.Set("learner", learner)))
			})
		}
	}
}

func timeUpdates(b *testing.B, figure display.Figure, state play.State) {
	page := newTab(b)
	page.play(figure)
	page.press(".kb-stage", "n")
	var browser, native []float64
	for b.Loop() {
		key := []string{"ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"}[len(browser)%4]
		start := time.Now()
		state.Answer()
		native = append(native, time.Since(start).Seconds()*1000)
		update := chromedp.Evaluate[float64](fmt.Sprintf(timeUpdate, key), chromedp.EvalAwaitPromise)
		browser = append(browser, kml.Must(chromedp.Run(page.ctx, update)))
	}
	slices.Sort(browser)
	slices.Sort(native)
	middle := len(browser) / 2
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(browser[middle], "ms-median")
	b.ReportMetric(slices.Max(browser), "ms-slowest")
	b.ReportMetric(browser[middle]/native[middle], "×native")
}
