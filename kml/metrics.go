package kml

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Accuracy returns the share of rows where predicted equals y.
//
// Like every metric it takes the truth first, and panics if there are no rows,
// if the two lengths differ, or if a number is NaN or infinite.
func Accuracy(y, predicted []int) float64 {
	checkMetricRows("Accuracy", len(y), len(predicted))
	right := 0
	for i, label := range y {
		if label == predicted[i] {
			right++
		}
	}
	return float64(right) / float64(len(y))
}

// Confusion returns the labels that occur in either argument, ascending, and
// counts[a][b], the number of rows of classes[a] predicted as classes[b].
func Confusion(y, predicted []int) (classes []int, counts [][]int) {
	checkMetricRows("Confusion", len(y), len(predicted))
	classes = seq.Distinct(slices.Concat(y, predicted))
	requireMemory("the table of "+count(len(classes), "class label"), 8*square(float64(len(classes))), "if they are measurements, use RMSE")
	counts = make([][]int, len(classes))
	for a := range counts {
		counts[a] = make([]int, len(classes))
	}
	for i, label := range y {
		a, _ := slices.BinarySearch(classes, label)
		b, _ := slices.BinarySearch(classes, predicted[i])
		counts[a][b]++
	}
	return classes, counts
}

// F1 returns 2·TP / (2·TP + FP + FN), the harmonic mean of precision and
// recall. With two classes it is that of the larger label; otherwise it is the
// plain mean over the labels that occur (scikit-learn's "macro").
func F1(y, predicted []int) float64 {
	checkMetricRows("F1", len(y), len(predicted))
	hits, mentions := map[int]float64{}, map[int]float64{}
	for i, label := range y {
		mentions[label]++
		mentions[predicted[i]]++
		if label == predicted[i] {
			hits[label]++
		}
	}
	classes := seq.Distinct(slices.Concat(y, predicted))
	if len(classes) == 2 {
		classes = classes[1:]
	}
	sum := 0.0
	for _, c := range classes {
		sum += 2 * hits[c] / mentions[c]
	}
	return sum / float64(len(classes))
}

// ROC returns the false and true positive rates of the rule score ≥ θ as θ
// falls through the distinct scores, from (0, 0) to (1, 1). The larger label
// is the positive class. It panics unless y has exactly two classes.
func ROC(y []int, score []float64) (fpr, tpr []float64) {
	return rocCurve("ROC", y, score)
}

// AUC returns the area under the [ROC] curve: the chance that a row of the
// larger label scores above a row of the smaller, a tie counting half. It
// panics unless y has exactly two classes.
func AUC(y []int, score []float64) float64 {
	return min(integrate.Trapezoidal(rocCurve("AUC", y, score)), 1)
}

func rocCurve(metric string, y []int, score []float64) (fpr, tpr []float64) {
	checkMetricValues(metric, "score", len(y), score)
	positive := positiveLabel(metric, y)
	order, positives := seq.Argsort(score), make([]bool, len(y))
	for k, i := range order {
		positives[k] = y[i] == positive
	}
	tpr, fpr, _ = stat.ROC(nil, seq.Pick(score, order), positives, nil)
	return fpr, tpr
}

// LogLoss returns −(1/n) Σ log P(yᵢ|xᵢ), where proba[i][c] is the probability
// that row i is of classes[c], as a model's Proba and Classes give them. A
// probability below 2⁻⁵² counts as 2⁻⁵², so the loss is finite. It panics if a
// row is not a probability distribution or a label is not among the classes.
func LogLoss(y, classes []int, proba []Vec) float64 {
	checkMetricRows("LogLoss", len(y), len(proba))
	sum := 0.0
	for i, p := range proba {
		c := slices.Index(classes, y[i])
		switch {
		case c < 0:
			failf("LogLoss: row %d has label %d, which is not among the classes %v", i, y[i], classes)
		case len(p) != len(classes):
			failf("LogLoss: row %d has %d probabilities for %d classes", i, len(p), len(classes))
		case !(math.Abs(floats.Sum(p)-1) <= 1e-6) || floats.Min(p) < 0:
			failf("LogLoss: row %d is %v, not probabilities that sum to 1; pass a model's Proba, not its Scores", i, p)
		}
		sum -= math.Log(max(p[c], 0x1p-52))
	}
	return sum / float64(len(y))
}

// Calibration sorts rows into equal bins of [0, 1] by p, the probability given
// to the larger of the two labels; a p on an edge goes to the lower bin. For
// each bin that has rows it returns their mean p, the share that do have that
// label, and their number. It panics unless y has exactly two classes, every p
// is in [0, 1] and bins ≥ 1.
func Calibration(y []int, p []float64, bins int) (predicted, observed []float64, counts []int) {
	checkMetricValues("Calibration", "probability", len(y), p)
	positive := positiveLabel("Calibration", y)
	if bins < 1 {
		failf("Calibration needs at least 1 bin; got %d", bins)
	}
	type tally struct{ p, hits, rows float64 }
	tallies := map[int]tally{}
	for i, v := range p {
		if v < 0 || v > 1 {
			failf("Calibration: row %d has probability %v, outside [0, 1]; pass a column of Proba, not Decision", i, v)
		}
		bin := int(v * float64(bins))
		if bin > 0 && v <= float64(bin)/float64(bins) {
			bin--
		}
		t := tallies[bin]
		t.p += v
		t.rows++
		if y[i] == positive {
			t.hits++
		}
		tallies[bin] = t
	}
	for _, bin := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[bin]
		predicted, observed, counts = append(predicted, t.p/t.rows), append(observed, t.hits/t.rows), append(counts, int(t.rows))
	}
	return predicted, observed, counts
}

// RMSE returns the root mean squared error √(Σ(tᵢ − predictedᵢ)² / n).
func RMSE(t, predicted []float64) float64 {
	return residualNorm("RMSE", t, predicted) / math.Sqrt(float64(len(t)))
}

// R2 returns R² = 1 − Σ(tᵢ − predictedᵢ)² / Σ(tᵢ − mean t)². If all the targets
// are equal it is 1 for a perfect prediction and 0 otherwise, as in scikit-learn.
func R2(t, predicted []float64) float64 {
	residual := residualNorm("R2", t, predicted)
	if residual == 0 {
		return 1
	}
	total := spreadOf(t)
	if total == 0 {
		return 0
	}
	return 1 - (residual/total)*(residual/total)
}

// spreadOf returns √Σ(tᵢ − mean t)².
func spreadOf(t []float64) float64 {
	deviations := slices.Clone(t)
	floats.AddConst(-t[0], deviations) // exact for equal targets, which a rounded mean is not
	floats.AddConst(-stat.Mean(deviations, nil), deviations)
	return floats.Norm(deviations, 2)
}

func residualNorm(metric string, t, predicted []float64) float64 {
	checkMetricValues(metric, "prediction", len(t), predicted)
	checkMetricValues(metric, "target", len(t), t)
	return floats.Distance(t, predicted, 2)
}

func checkMetricRows(metric string, truths, predictions int) {
	if truths != predictions {
		failf("%s: %d true values but %d predicted; predict on the rows that the true values belong to", metric, truths, predictions)
	}
	if truths == 0 {
		failf("%s needs at least one row", metric)
	}
}

func checkMetricValues(metric, noun string, truths int, values []float64) {
	checkMetricRows(metric, truths, len(values))
	for i, v := range values {
		if !finite(v) {
			failf("%s: the %s of row %d is %v", metric, noun, i, v)
		}
	}
}

func positiveLabel(metric string, y []int) int {
	classes := seq.Distinct(y)
	if len(classes) != 2 {
		failf("%s needs rows of exactly two classes, but there are %d; score one class against the rest", metric, len(classes))
	}
	return classes[1]
}
