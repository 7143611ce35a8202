package display

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/kml"
)

// Histogram counts each sample's values in the same bins. [Figure.Names] names the samples.
func Histogram(samples ...[]float64) Figure {
	if len(samples) == 0 {
		return Figure{err: errors.New("display: Histogram needs at least one sample")}
	}
	return flat(histograms(samples))
}

func histograms(samples [][]float64) plot {
	all := slices.Concat(samples...)
	lo, hi := widen(extent(all))
	bins := min(40, max(8, math.Ceil(2*math.Sqrt(float64(len(all))))))
	step := roundStep(hi/bins - lo/bins)
	first := math.Floor(lo / step)
	p := plot{kind: "a histogram", axes: [2]axis{{}, {label: "count", whole: true, tight: true}}}
	for n, values := range samples {
		counts := make([]float64, int(math.Floor(hi/step)-first)+1)
		for _, v := range values {
			if finite(v) {
				counts[int(math.Floor(v/step)-first)]++
			} else {
				p.notes = []string{"Values that are not finite are left out."}
			}
		}
		l := layer{series: true, key: keyPatch, xs: []float64{first * step, (first + float64(len(counts))) * step}, ys: []float64{0, 1.05 * slices.Max(counts)}}
		if len(samples) > 1 {
			l.name = "sample " + strconv.Itoa(n+1)
		}
		l.draw = func(c *canvas, l layer) {
			for b, count := range counts {
				from, to := (first+float64(b))*step, (first+float64(b+1))*step
				if bar := (geom.Box{X0: c.x.at(from) + 0.5, Y0: c.y.at(count), X1: c.x.at(to) - 0.5, Y1: c.box.Y1}); count > 0 && finite(bar.X0) {
					c.fill(bar.Corners(), l.style.color.Fade(0.6), strings.TrimSpace(fmt.Sprintf("%s\n%s to %s: %v", l.name, number(from), number(to), count)))
				}
			}
		}
		p.layers = append(p.layers, l)
	}
	return p
}

// Functions draws functions on the line, such as k.Section(x), from lo to hi.
// [Figure.Names] names them.
func Functions(lo, hi float64, functions ...interface{ Values([]kml.Vec) kml.Vec }) Figure {
	return newFigure(func() func(look) plot {
		requireRange(lo, hi)
		p, x := plot{kind: "a plot of functions", axes: [2]axis{{label: "x", tight: true}}}, kml.LinSpace(lo, hi, curvePoints)
		for _, f := range functions {
			if f == nil {
				failf("Functions needs functions, not nil")
			}
			p.layers = append(p.layers, line("", x, f.Values(kml.Scalars(x...))))
		}
		return func(look) plot { return p }
	})
}

// unitSquare is a plot of shares against shares, with its diagonal.
func unitSquare(kind, xLabel, yLabel string, layers ...layer) func(look) plot {
	diagonal := guide(line("", []float64{0, 1}, []float64{0, 1}))
	return func(look) plot {
		return plot{kind: kind, axes: [2]axis{{label: xLabel}, {label: yLabel}}, layers: append([]layer{diagonal}, layers...)}
	}
}

func guide(l layer) layer {
	l.series, l.style, l.dashed = false, neutral, true
	return l
}

// ROC draws the receiver operating characteristic of a score, such as a model's
// Decision, that is higher for the larger of the two labels in y.
func ROC(y []int, score []float64) Figure {
	return newFigure(func() func(look) plot {
		falses, trues := kml.ROC(y, score)
		return unitSquare("a ROC curve", "false positive rate", "true positive rate", line(fmt.Sprintf("AUC %.3f", kml.AUC(y, score)), falses, trues))
	})
}

// Calibration draws how often the larger of the two labels in y occurs, against the
// probability p that was given to it, in ten bins.
func Calibration(y []int, p []float64) Figure {
	return newFigure(func() func(look) plot {
		predicted, observed, _ := kml.Calibration(y, p, 10)
		return unitSquare("a calibration curve", "predicted probability", "observed share", marked(line("", predicted, observed)))
	})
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

// Regression draws a regression model with the points X and their targets t. On a
// line it draws the fit, for a Gaussian process with bands of two standard deviations.
// With more features it draws the predictions against the targets.
func Regression(m interface{ Predict([]kml.Vec) kml.Vec }, X []kml.Vec, t []float64) Figure {
	return newFigure(func() func(look) plot {
		s := newSample("Regression", X, nil)
		if requireLengths("Regression", len(X), len(t)); m == nil {
			failf("Regression needs a model, not nil")
		}
		p := plot{kind: "a regression"}
		if len(X[0]) > 1 {
			lo, hi := widen(extent(t))
			p.axes = [2]axis{{label: "target"}, {label: "prediction"}}
			p.layers = []layer{guide(line("", []float64{lo, hi}, []float64{lo, hi})), points("", t, m.Predict(s.X), nil)}
			return func(look) plot { return p }
		}
		lo, hi := widen(extent(kml.Column(X, 0)))
		x := kml.LinSpace(lo-(hi-lo)/20, hi+(hi-lo)/20, curvePoints)
		mean := m.Predict(kml.Scalars(x...))
		if gp, ok := m.(interface {
			Variance([]kml.Vec) kml.Vec
			Noise() float64
		}); ok {
			variance := gp.Variance(kml.Scalars(x...))
			p.layers = []layer{spread(x, mean, variance, gp.Noise()), spread(x, mean, variance, 0)}
			p.notes = []string{"Bands: two standard deviations of f (inner) and of a new observation (outer)."}
		}
		data := points("data", kml.Column(X, 0), t, nil)
		data.series, data.style = false, neutral
		p.axes, p.layers = [2]axis{{label: "x", tight: true}, {label: "t"}}, append(p.layers, data, line("fit", x, mean))
		return func(look) plot { return p }
	})
}

func spread(x, mean, variance []float64, noise float64) layer {
	lo, hi := slices.Clone(mean), slices.Clone(mean)
	for i, v := range variance {
		lo[i] -= 2 * math.Sqrt(v+noise)
		hi[i] += 2 * math.Sqrt(v+noise)
	}
	return band("fit", x, lo, hi)
}

// Bounds draws the true risk against the sample sizes m, with one or more series of
// margin bounds at those sizes, on logarithmic axes. [Figure.Names] names the risk
// and then the bounds.
func Bounds(m []int, risk []float64, bounds ...[]kml.Bound) Figure {
	return newFigure(func() func(look) plot {
		sizes := make([]float64, len(m))
		for i, n := range m {
			sizes[i] = float64(n)
		}
		p := plot{kind: "bounds against risk", axes: [2]axis{{label: "sample size m", log: true}, {label: "chance of error", log: true}}}
		p.layers = []layer{marked(line("risk", sizes, risk))}
		for n, series := range bounds {
			totals := make([]float64, len(series))
			for i, b := range series {
				totals[i] = b.Total()
			}
			p.layers = append(p.layers, marked(line("bound "+strconv.Itoa(n+1), sizes, totals)))
		}
		p.layers = append(p.layers, rule("vacuous above", nil, []float64{1}))
		return func(look) plot { return p }
	})
}
