package display

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// Histogram counts each sample's values in the same bins. [Figure.Names] names the samples.
func Histogram(samples ...[]float64) Figure {
	if len(samples) == 0 {
		return Figure{err: errors.New("display: Histogram needs at least one sample")}
	}
	return flat(histograms(samples))
}

func histograms(samples [][]float64) panel {
	all := slices.Concat(samples...)
	lo, hi := widen(extent(all))
	bins := min(40, max(8, math.Ceil(2*math.Sqrt(float64(len(all))))))
	step := scene.RoundStep(hi/bins - lo/bins)
	first := math.Floor(lo / step)
	p := panel{kind: "a histogram", axes: [2]axis{{}, {label: "count", whole: true, baseline: true}}}
	for n, values := range samples {
		counts := make([]float64, int(math.Floor(hi/step)-first)+1)
		for _, v := range values {
			if finite(v) {
				counts[int(math.Floor(v/step)-first)]++
			} else {
				p.notes = []string{"Values that are not finite are left out."}
			}
		}
		l := layer{series: true, key: keyPatch, ys: []float64{0, slices.Max(counts)}}
		l.xs = []float64{first * step, (first + float64(len(counts))) * step}
		if len(samples) > 1 {
			l.name = "sample " + strconv.Itoa(n+1)
		}
		l.draw = func(c *canvas, l layer) {
			bars := scene.Layer{Kind: scene.Bars, Style: scene.Style{Fill: l.style.color.Fade(0.6)}}
			gap := step * float64(len(counts)) / c.box.X1 / 2 // about half a pixel
			for b, count := range counts {
				from, to := (first+float64(b))*step, (first+float64(b+1))*step
				tip := fmt.Sprintf("%s\n%s to %s: %v", l.name, number(from), number(to), count)
				c.appendBar(&bars, from+gap, to-gap, count, tip)
			}
			c.add(bars)
		}
		p.layers = append(p.layers, l)
	}
	return p
}

// Functions draws functions on the line, such as k.Section(x), from lo to hi.
// [Figure.Names] names them.
func Functions(lo, hi float64, functions ...interface{ Values([]kml.Vec) kml.Vec }) Figure {
	return newFigure(func() func(look) panel {
		requireRange(lo, hi)
		p := panel{kind: "a plot of functions", axes: [2]axis{{label: "x", tight: true}}}
		for _, f := range functions {
			if f == nil {
				failf("Functions needs functions, not nil")
			}
			x, y := sampleCurve(lo, hi, false, onLine(f.Values))
			p.layers = append(p.layers, line("", x, y))
		}
		return func(look) panel { return p }
	})
}

func guide(l layer) layer {
	l.series, l.style, l.dashed = false, neutral, true
	return l
}

// marked adds a marker at each point of a line.
func marked(l layer) layer {
	stroke, markers := l.draw, points("", l.xs, l.ys, nil).draw
	l.draw = func(c *canvas, l layer) {
		stroke(c, l)
		markers(c, l)
	}
	return l
}

// Bounds draws the true risk against the sample sizes m, with one or more series of
// margin bounds at those sizes, on logarithmic axes. [Figure.Names] names the risk
// and then the bounds.
func Bounds(m []int, risk []float64, bounds ...[]kml.Bound) Figure {
	return newFigure(func() func(look) panel {
		sizes := make([]float64, len(m))
		for i, n := range m {
			sizes[i] = float64(n)
		}
		p := panel{kind: "bounds against risk"}
		p.axes = [2]axis{{label: "sample size n", log: true}, {label: "chance of error", log: true}}
		p.layers = []layer{marked(line("risk", sizes, risk))}
		for n, series := range bounds {
			totals := make([]float64, len(series))
			for i, b := range series {
				totals[i] = b.Total()
			}
			p.layers = append(p.layers, marked(line("bound "+strconv.Itoa(n+1), sizes, totals)))
		}
		p.layers = append(p.layers, rule("vacuous above", nil, []float64{1}))
		return func(look) panel { return p }
	})
}
