package course

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/vec"
)

func TestDistanceBetweenMeans(t *testing.T) {
	type answer = func(k Kernel, A, B []Vec) float64
	gap := func(k Kernel, A, B []Vec) float64 {
		return blockMean(k, A, A) + blockMean(k, B, B) - 2*blockMean(k, A, B)
	}
	answers[answer]{
		right: []answer{
			gap,
		},
		wrong: map[string]answer{
			"not squared": func(k Kernel, A, B []Vec) float64 { return math.Sqrt(gap(k, A, B)) },
			"one cross term": func(k Kernel, A, B []Vec) float64 {
				return gap(k, A, B) + blockMean(k, A, B)
			},
			"another kernel": func(k Kernel, A, B []Vec) float64 { return gap(kml.Poly(2, 0), A, B) },
		},
		secrets: []string{"− 2", "‖μ"},
	}.test(t, "distance-between-means")
}

func TestVarianceFromDistances(t *testing.T) {
	type answer = func(D []Vec) float64
	square := func(d float64) float64 { return d * d }
	mean := func(D []Vec, f func(float64) float64) (sum float64) {
		for _, d := range slices.Concat(D...) {
			sum += f(d)
		}
		return sum / float64(len(D)*len(D))
	}
	answers[answer]{
		right: []answer{
			func(D []Vec) float64 { return mean(D, square) / 2 },
		},
		wrong: map[string]answer{
			"pairs counted twice": func(D []Vec) float64 { return mean(D, square) },
			"not squared":         func(D []Vec) float64 { return mean(D, math.Abs) / 2 },
			"unbiased": func(D []Vec) float64 {
				return mean(D, square) / 2 * float64(len(D)) / float64(len(D)-1)
			},
			"1 − mean(K) for an RBF kernel": func(D []Vec) float64 {
				return 1 - mean(D, func(d float64) float64 { return math.Exp(-d * d / 2) })
			},
		},
		secrets: []string{"2m", "half", "²"},
	}.test(t, "variance-from-distances")
}

func TestSpreadByHand(t *testing.T) {
	type answer = func() (float64, float64)
	pair := func(first, variance float64) answer {
		return func() (float64, float64) { return first, variance }
	}
	answers[answer]{
		right: []answer{pair(7.0/9, 8.0/9), pair(0.778, 0.889)},
		wrong: map[string]answer{
			"not squared":         pair(math.Sqrt(7.0/9), 8.0/9),
			"a sum, not a mean":   pair(7.0/9, 8.0/3),
			"1 − mean(K)":         pair(7.0/9, -1.0/9),
			"only one cross term": pair(13.0/9, 8.0/9),
		},
		secrets: []string{"7/9", "8/9"},
	}.test(t, "spread-by-hand")
}

func TestKernelKMeans(t *testing.T) {
	type answer = func(K mat.Matrix, start []int, clusters, rounds int) []int
	// lloyd scores a cluster from its size, the sum of a point's row over it and the sum of its block.
	lloyd := func(score func(size, row, block float64) float64, inPlace bool) answer {
		return func(K mat.Matrix, labels []int, clusters, rounds int) []int {
			for range rounds {
				next := labels
				if !inPlace {
					next = slices.Clone(labels)
				}
				for i := range labels {
					best, least := 0, math.Inf(1)
					for c := range clusters {
						member := make(Vec, len(labels))
						for j, label := range labels {
							if label == c {
								member[j] = 1
							}
						}
						value := score(vec.Sum(member), matrix.MulVec(K, member)[i], matrix.Quadratic(K, member))
						if value < least { // false for an empty cluster, whose score is NaN
							best, least = c, value
						}
					}
					next[i] = best
				}
				labels = next
			}
			return labels
		}
	}
	distance := func(size, row, block float64) float64 { return block/(size*size) - 2*row/size }
	answers[answer]{
		right: []answer{lloyd(distance, false)},
		wrong: map[string]answer{
			"means that move within a round": lloyd(distance, true),
			"no norm of the mean":            lloyd(func(n, row, _ float64) float64 { return -row / n }, false),
			"one cross term":                 lloyd(func(n, row, b float64) float64 { return b/(n*n) - row/n }, false),
			"the block over n":               lloyd(func(n, row, b float64) float64 { return (b - 2*row) / n }, false),
			"an empty cluster at the origin": lloyd(func(n, row, b float64) float64 {
				return distance(max(n, 1), row, b)
			}, false),
			"ties to the higher number": func(K mat.Matrix, start []int, clusters, rounds int) []int {
				reverse := func(labels []int) []int {
					reversed := make([]int, len(labels))
					for i, label := range labels {
						reversed[i] = clusters - 1 - label
					}
					return reversed
				}
				return reverse(lloyd(distance, false)(K, reverse(start), clusters, rounds))
			},
			"one round": func(K mat.Matrix, start []int, clusters, _ int) []int {
				return lloyd(distance, false)(K, start, clusters, 1)
			},
			"the start": func(_ mat.Matrix, start []int, _, _ int) []int { return start },
		},
		secrets: []string{"− 2", "‖μ"},
	}.test(t, "kernel-k-means")
}

func TestWideRBFGap(t *testing.T) {
	type answer = func(X []Vec, sigma float64) float64
	largest := func(scale float64, A, B mat.Matrix) float64 {
		difference := matrix.Sub(matrix.Scale(scale, A), B)
		return max(mat.Max(difference), -mat.Min(difference))
	}
	linear := func(X []Vec) *kml.Gram { return kml.Linear().Gram(X) }
	rbf := func(X []Vec, σ float64) *kml.Gram { return kml.RBF(σ).Gram(X).Center() }
	answers[answer]{
		right: []answer{
			func(X []Vec, σ float64) float64 { return largest(σ*σ, rbf(X, σ), linear(X).Center()) },
		},
		wrong: map[string]answer{
			"scaled by σ": func(X []Vec, σ float64) float64 { return largest(σ, rbf(X, σ), linear(X).Center()) },
			"one centred": func(X []Vec, σ float64) float64 { return largest(σ*σ, rbf(X, σ), linear(X)) },
			"signed": func(X []Vec, σ float64) float64 {
				return mat.Max(matrix.Sub(matrix.Scale(σ*σ, rbf(X, σ)), linear(X).Center()))
			},
		},
		secrets: []string{"Center()"},
	}.test(t, "wide-rbf-gap")
}
