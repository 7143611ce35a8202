package display

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// ROC draws the receiver operating characteristic of a score, such as a model's
// Decision, that is higher for the larger of the two labels in y. [Figure.Positive] names another.
func ROC(y []int, score []float64) Figure {
	return curveOfClass(y, score, func(y []int, score []float64) panel {
		falses, trues := kml.ROC(y, score)
		curve := line(fmt.Sprintf("AUC %.3f", kml.AUC(y, score)), falses, trues)
		return unitSquare("a ROC curve", "false positive rate", "true positive rate", curve)
	})
}

// Calibration draws how often the larger of the two labels in y occurs, against the
// probability p that was given to it, in ten bins. [Figure.Positive] names another label.
func Calibration(y []int, p []float64) Figure {
	return curveOfClass(y, p, func(y []int, p []float64) panel {
		predicted, observed, _ := kml.Calibration(y, p, 10)
		curve := marked(line("", predicted, observed))
		return unitSquare("a calibration curve", "predicted probability", "observed share", curve)
	})
}

// unitSquare is a plot of shares against shares, with its diagonal.
func unitSquare(kind, xLabel, yLabel string, curve layer) panel {
	diagonal := guide(line("", []float64{0, 1}, []float64{0, 1}))
	return panel{kind: kind, axes: [2]axis{{label: xLabel}, {label: yLabel}}, layers: []layer{diagonal, curve}}
}

// PrecisionRecall draws precision against recall, for a score that is higher for the larger of the two
// labels in y. [Figure.Positive] names another. The area under its steps is the average precision.
func PrecisionRecall(y []int, score []float64) Figure {
	f := curveOfClass(y, score, func(y []int, score []float64) panel {
		curve := kml.Thresholds(y, score)
		var recalls, precisions []float64
		last := 0.0
		for _, t := range curve.Points {
			recalls = append(recalls, last, t.Recall)
			precisions = append(precisions, t.Precision, t.Precision)
			last = t.Recall
		}
		chance := precisions[len(precisions)-1]
		return panel{
			kind:  "a precision–recall curve",
			axes:  [2]axis{{label: "recall"}, {label: "precision"}},
			notes: []string{"The dashed line is the share of positive rows, which guessing would give."},
			layers: []layer{
				guide(line("", []float64{0, 1}, []float64{chance, chance})),
				line(fmt.Sprintf("AP %.3f", curve.AveragePrecision), recalls, precisions),
			},
		}
	})
	classes := seq.Distinct(y)
	if len(classes) == 2 {
		f.look.positive = &classes[1] // so that a note names it
	}
	return f
}

// Positive names the positive class of a [ROC], [PrecisionRecall] or [Calibration], against all the
// others. The scores must be higher for that class.
func (f Figure) Positive(label int) Figure {
	return f.ask(askedPositive, func(l *look) { l.positive = &label })
}

// curveOfClass returns a figure that follows Positive. draw takes the larger of two labels as positive.
func curveOfClass(y []int, score []float64, draw func(y []int, score []float64) panel) Figure {
	y = slices.Clone(y)
	score = slices.Clone(score)
	build := func(l look) panel {
		if l.positive == nil {
			return draw(y, score)
		}
		indicator, label := metrics.Positive{Label: *l.positive, Named: true}.Indicator("Positive", y)
		p := draw(indicator, score)
		p.follows |= askedPositive
		p.notes = append(p.notes, positiveNotes(strconv.Itoa(label))...)
		return p
	}
	return newFigure(func() func(look) panel { return build })
}

// Thresholds draws precision, recall and F1 against the threshold, and marks that of the best F1.
func Thresholds(c kml.ThresholdCurve) Figure {
	return newFigure(func() func(look) panel {
		best := c.Best(kml.ByF1)
		var values, precision, recall, f1 []float64
		for _, t := range slices.Backward(c.Points) {
			values = append(values, t.Value)
			precision = append(precision, t.Precision)
			recall = append(recall, t.Recall)
			f1 = append(f1, t.F1)
		}
		p := panel{kind: "scores against the threshold", axes: [2]axis{{label: "threshold"}, {}}}
		p.layers = []layer{
			line("precision", values, precision),
			line("recall", values, recall),
			line("F1", values, f1),
			rule("best F1", []float64{best.Value}, nil),
		}
		p.notes = positiveNotes(strconv.Itoa(c.Positive))
		p.notes = append(p.notes, "The best F1 is "+number(best.F1)+", for scores of "+number(best.Value)+" or more.")
		return func(look) panel { return p }
	})
}
