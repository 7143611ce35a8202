package metrics

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// largerOfTwo returns the positive class, and fails unless y has exactly two.
func largerOfTwo(metric string, y []int) int {
	classes := seq.Distinct(y)
	if len(classes) != 2 {
		fail.Now("%s needs rows of exactly two classes, but there are %d; score one class against the rest",
			metric, len(classes))
	}
	return classes[1]
}

// ROC returns the false and true positive rates as a threshold falls through the scores.
func ROC(y []int, score []float64) (fpr, tpr []float64) { return rocCurve("ROC", y, score) }

// AUC returns the area under the ROC curve.
func AUC(y []int, score []float64) float64 {
	return min(integrate.Trapezoidal(rocCurve("AUC", y, score)), 1)
}

func rocCurve(metric string, y []int, score []float64) (fpr, tpr []float64) {
	requireValues(metric, "score", len(y), score)
	positive := largerOfTwo(metric, y)
	order := seq.Argsort(score)
	isPositive := make([]bool, len(y))
	for k, i := range order {
		isPositive[k] = y[i] == positive
	}
	tpr, fpr, _ = stat.ROC(nil, seq.Pick(score, order), isPositive, nil)
	return fpr, tpr
}

// LogLoss returns −(1/n) Σ log P(yᵢ|xᵢ), where proba[i][c] is the probability of classes[c].
func LogLoss(y, classes []int, proba [][]float64) float64 {
	requireRows("LogLoss", len(y), len(proba))
	sum := 0.0
	for i, p := range proba {
		c := slices.Index(classes, y[i])
		switch {
		case c < 0:
			fail.Now("LogLoss: row %d has label %d, which is not among the classes %v", i, y[i], classes)
		case len(p) != len(classes):
			fail.Now("LogLoss: row %d has %d probabilities for %d classes", i, len(p), len(classes))
		case !(math.Abs(floats.Sum(p)-1) <= 1e-6) || floats.Min(p) < 0:
			fail.Now("LogLoss: row %d is %v, not probabilities that sum to 1; pass a model's Proba, not its Scores",
				i, p)
		}
		sum -= math.Log(max(p[c], num.Epsilon))
	}
	return sum / float64(len(y))
}

// Calibration sorts rows into equal bins by their probability p of the larger label. For each
// bin that has rows it returns their mean p, the share that have that label, and their number.
func Calibration(y []int, p []float64, bins int) (predicted, observed []float64, counts []int) {
	requireValues("Calibration", "probability", len(y), p)
	positive := largerOfTwo("Calibration", y)
	if bins < 1 {
		fail.Now("Calibration needs at least 1 bin; got %d", bins)
	}
	type tally struct{ p, hits, rows float64 }
	tallies := map[int]tally{}
	for i, v := range p {
		if v < 0 || v > 1 {
			fail.Now("Calibration: row %d has probability %v, outside [0, 1]; pass a column of Proba, not Decision",
				i, v)
		}
		bin := int(v * float64(bins))
		if bin > 0 && v <= float64(bin)/float64(bins) { // an edge belongs to the lower bin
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
		predicted = append(predicted, t.p/t.rows)
		observed = append(observed, t.hits/t.rows)
		counts = append(counts, int(t.rows))
	}
	return predicted, observed, counts
}

// MarginLoss returns the mean over the margins of the ramp that is 1 up to 0 and falls to 0 at ρ.
func MarginLoss(margins []float64, ρ float64) float64 {
	require.Points("MarginLoss", len(margins))
	require.Numbers("margins", margins)
	require.Positive("ρ", ρ)
	total := 0.0
	for _, v := range margins {
		total += min(1, max(0, 1-v/ρ))
	}
	return total / float64(len(margins))
}
