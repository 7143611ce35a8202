package display

import (
	"fmt"
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// LearningCurve draws the training and held-out scores against the number of training rows.
func LearningCurve(c *kml.LearningCurve) Figure {
	return newFigure(func() func(look) panel {
		requireResult("LearningCurve", c == nil)
		raise(c.Err())
		var sizes []float64
		for _, size := range c.Sizes {
			sizes = append(sizes, float64(size))
		}
		p := panel{kind: "a learning curve", axes: [2]axis{{label: "training rows", whole: true}, {label: c.Metric}}}
		p.layers = slices.Concat(
			bandedLine("training", sizes, c.Train, c.TrainStdErr),
			bandedLine("held out", sizes, c.HeldOut, c.HeldOutStdErr))
		p.notes = append([]string{"Bands are ± a standard error over folds."}, positiveNotes(c.PositiveClass)...)
		return func(look) panel { return p }
	})
}

func requireResult(figure string, isNil bool) {
	if isNil {
		failf("%s needs a result from CrossValidate, not nil", figure)
	}
}

// bandedLine is a marked line, within a band of ± an error.
func bandedLine(name string, x, y, errors []float64) []layer {
	requireLengths("a learning curve", len(x), len(y), len(errors))
	var lo, hi []float64
	for i, v := range y {
		lo = append(lo, v-errors[i])
		hi = append(hi, v+errors[i])
	}
	shade := band("", x, lo, hi)
	shade.series, shade.echo = false, true
	return []layer{marked(line(name, x, y)), shade}
}

// Importances draws how much worse the score gets with each feature shuffled, for the 15 that matter most.
func Importances(r *kml.Importances) Figure {
	return newFigure(func() func(look) panel {
		requireResult("Importances", r == nil)
		order := r.Ranking()
		requireLengths("Importances", len(order), len(r.Features), len(r.StdErr))
		order = order[:min(len(order), 15)]
		p := estimates(seq.Pick(r.Features, order), seq.Pick(r.Mean, order), seq.Pick(r.StdErr, order))
		p.kind = "permutation importances"
		p.axes[0].label = r.Metric + " worse by, when shuffled"
		p.layers = slices.Insert(p.layers, 0, rule("", []float64{0}, nil))
		p.notes = append(p.notes, positiveNotes(r.PositiveClass)...)
		if len(order) < len(r.Mean) {
			p.notes = append(p.notes, fmt.Sprintf("These are the first %d of %d features.", len(order), len(r.Mean)))
		}
		return func(look) panel { return p }
	})
}

// Comparison draws each learner's mean score, and its score on each fold.
func Comparison(c *kml.Comparison) Figure {
	return newFigure(func() func(look) panel {
		requireResult("Comparison", c == nil)
		raise(c.Err())
		requireLengths("Comparison", len(c.Learners), len(c.Scores), len(c.Mean), len(c.StdErr))
		var scores, heights []float64
		for n, byFold := range c.Scores {
			for _, score := range byFold {
				scores = append(scores, score)
				heights = append(heights, -float64(n)-0.2) // just below the mean, which it would hide
			}
		}
		folds := points("one fold", scores, heights, nil)
		p := estimates(c.Learners, c.Mean, c.StdErr)
		p.kind = "a comparison of learners"
		p.axes[0].label = "cross-validated " + c.Metric
		p.layers[0].name = "mean"
		p.layers = append(p.layers, folds)
		p.notes = append(p.notes, positiveNotes(c.PositiveClass)...)
		return func(look) panel { return p }
	})
}

// estimates has a row for each name, from the top, with a marker at its mean and a line for ± its
// standard error. The markers are the first layer.
func estimates(names []string, means, stdErrs []float64) panel {
	var p panel
	var heights, endsX, endsY []float64
	for n, name := range slices.Backward(names) {
		p.axes[1].ticks = append(p.axes[1].ticks, scene.Tick{Value: -float64(n), Label: name})
	}
	for n, mean := range means {
		height := -float64(n)
		heights = append(heights, height)
		endsX = append(endsX, mean-stdErrs[n], mean+stdErrs[n], math.NaN())
		endsY = append(endsY, height, height, math.NaN())
	}
	spans := layer{echo: true, xs: endsX, ys: endsY, draw: func(c *canvas, l layer) {
		c.stroke(scene.Outline, l.stroke(), c.path(l.xs, l.ys))
	}}
	p.axes[1].fixed = &[2]float64{0.4 - float64(len(names)), 0.6}
	p.layers = []layer{points("", means, heights, nil), spans}
	p.notes = []string{"Lines are ± a standard error over folds."}
	return p
}
