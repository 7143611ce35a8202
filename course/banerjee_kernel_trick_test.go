package course

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/vec"
)

func TestDistanceIsNoKernel(t *testing.T) {
	type answer = func(x float64) float64
	answers[answer]{
		right: []answer{
			func(x float64) float64 { return x },
			func(x float64) float64 { return math.Cos(math.Pi * x) },
		},
		wrong: map[string]answer{
			"never negative":  func(x float64) float64 { return x * x },
			"mostly positive": func(x float64) float64 { return x + 1.9 },
		},
		secrets: []string{"g(x) = x", "odd"},
	}.test(t, "distance-is-no-kernel")
}

func TestNarrowAlignment(t *testing.T) {
	type answer = func(positives, negatives int) float64
	answers[answer]{
		right: []answer{func(a, b int) float64 { return 1 / math.Sqrt(float64(a+b-1)) }},
		wrong: map[string]answer{
			"not centred":    func(a, b int) float64 { return 1 / math.Sqrt(float64(a+b)) },
			"no square root": func(a, b int) float64 { return 1 / float64(a+b-1) },
			"equal classes":  func(a, _ int) float64 { return 1 / math.Sqrt(float64(2*a-1)) },
		},
		secrets: []string{"n − 1", "√"},
	}.test(t, "narrow-alignment")
}

func TestKernelisedStep(t *testing.T) {
	type answer = func(K *kml.Gram, y, alpha Vec, eta, lambda float64) Vec
	below := func(level float64) answer {
		return func(K *kml.Gram, y, alpha Vec, eta, lambda float64) Vec {
			next := vec.Scale(1-eta*lambda, alpha)
			for i, f := range K.MulVec(alpha) {
				if y[i]*f < level {
					next[i] += eta * y[i]
				}
			}
			return next
		}
	}
	answers[answer]{
		right: []answer{below(1)},
		wrong: map[string]answer{
			"mistakes only": below(0),
			"at most 1":     below(math.Nextafter(1, 2)),
			"every point":   below(math.Inf(1)),
			"no shrinking": func(K *kml.Gram, y, alpha Vec, eta, _ float64) Vec {
				return below(1)(K, y, alpha, eta, 0)
			},
			"margins after shrinking": func(K *kml.Gram, y, alpha Vec, eta, lambda float64) Vec {
				return below(1)(K, y, vec.Scale(1-eta*lambda, alpha), eta, 0)
			},
		},
		secrets: []string{"MulVec", "Kα"},
	}.test(t, "kernelised-step")
}

func TestCrossValidationExercise(t *testing.T) {
	type answer = func(k Kernel, X []Vec, labels []int, folds int) float64
	type mistake struct{ leak, blocks, meanOfFolds bool }
	with := func(m mistake) answer {
		return func(k Kernel, X []Vec, labels []int, folds int) float64 {
			total := 0.0
			for v := range folds {
				var train, held []Vec
				var trainLabels, heldLabels []int
				for i, x := range X {
					fold := i % folds
					if m.blocks {
						fold = i * folds / len(X)
					}
					if fold == v {
						held, heldLabels = append(held, x), append(heldLabels, labels[i])
					}
					if fold != v || m.leak {
						train, trainLabels = append(train, x), append(trainLabels, labels[i])
					}
				}
				share := float64(len(held)) / float64(len(X))
				if m.meanOfFolds {
					share = 1 / float64(folds)
				}
				total += share * (1 - kml.SVM(k).Fit(train, trainLabels).Accuracy(held, heldLabels))
			}
			return total
		}
	}
	answers[answer]{
		right: []answer{with(mistake{})},
		wrong: map[string]answer{
			"training error":  with(mistake{leak: true}),
			"other folds":     with(mistake{blocks: true}),
			"unweighted mean": with(mistake{meanOfFolds: true}),
			"accuracy": func(k Kernel, X []Vec, labels []int, folds int) float64 {
				return 1 - with(mistake{})(k, X, labels, folds)
			},
		},
		secrets: []string{"append", "Predict"},
	}.test(t, "cross-validation")
}

func TestWinnersCurse(t *testing.T) {
	type rule struct {
		cost                        float64
		byTest, lastWins, laterTies bool
	}
	with := func(r rule) winnerAnswer {
		return func(widths Vec, X []Vec, labels []int, Z []Vec, truth []int) (promised, delivered float64) {
			best := -1.0
			for _, width := range widths {
				svm := kml.SVM(kml.RBF(width)).C(r.cost)
				cv := kml.CrossValidate(svm).Run(X, labels).Mean()
				test := svm.Fit(X, labels).Accuracy(Z, truth)
				score := cv
				if r.byTest {
					score = test
				}
				if score > best || r.lastWins || r.laterTies && score == best {
					best, promised, delivered = score, cv, test
				}
			}
			return promised, delivered
		}
	}
	answers[winnerAnswer]{
		right: []winnerAnswer{with(rule{cost: 10})},
		wrong: map[string]winnerAnswer{
			"the default cost":       with(rule{cost: 1}),
			"chosen on the test set": with(rule{cost: 10, byTest: true}),
			"the last width":         with(rule{cost: 10, lastWins: true}),
			"the later of a tie":     with(rule{cost: 10, laterTies: true}),
		},
		secrets: []string{"CrossValidate(", "Search("},
	}.test(t, "winners-curse")
}
