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

func TestCubicMap(t *testing.T) {
	type answer = func(x float64) Vec
	s := math.Sqrt(3)
	answers[answer]{
		right: []answer{
			func(x float64) Vec { return Vec{1, s * x, s * x * x, x * x * x} },
			func(x float64) Vec { return Vec{x * x * x, -s * x, s * x * x, -1} },
		},
		wrong: map[string]answer{
			"no roots":       func(x float64) Vec { return Vec{1, 3 * x, 3 * x * x, x * x * x} },
			"five features":  func(x float64) Vec { return Vec{1, s * x, s * x * x, x * x * x, 0} },
			"only for x > 0": func(x float64) Vec { return Vec{1, s * math.Abs(x), s * x * x, x * x * x} },
			"empty":          func(x float64) Vec { return nil },
		},
		secrets: []string{"√", "root", "binomial"},
	}.test(t, "cubic-map")
}

func TestMaxIsNoKernel(t *testing.T) {
	type answer = func() (Vec, Vec)
	answers[answer]{
		right: []answer{
			func() (Vec, Vec) { return Vec{1, 2}, Vec{1, -1} },
			func() (Vec, Vec) { return Vec{1, 3, 9}, Vec{2, 0, -1} },
		},
		wrong: map[string]answer{
			"a negative point": func() (Vec, Vec) { return Vec{-1}, Vec{1} },
			"one sign":         func() (Vec, Vec) { return Vec{1, 3}, Vec{1, 1} },
			"a form of zero":   func() (Vec, Vec) { return Vec{3, 3}, Vec{2, -2} },
			"lengths differ":   func() (Vec, Vec) { return Vec{1, 3}, Vec{1} },
			"empty":            func() (Vec, Vec) { return nil, nil },
		},
		secrets: []string{"(1, -1)", "(1, −1)"},
	}.test(t, "max-is-no-kernel")
}

func TestRBFFromParts(t *testing.T) {
	type answer = func(s float64) Kernel
	answers[answer]{
		right: []answer{
			func(s float64) Kernel { return kml.Linear().Scale(1 / (s * s)).Exp().Normalize() },
			func(s float64) Kernel {
				return kml.Linear().Scale(1 / s).Scale(1 / s).Exp().Scale(1e-30).Normalize()
			},
		},
		wrong: map[string]answer{
			"ready made":              kml.RBF,
			"ready made, in disguise": func(s float64) Kernel { return kml.RBF(s).Scale(2).Normalize() },
			"custom":                  func(s float64) Kernel { return kml.Custom("mine", kml.RBF(s).Eval) },
			"a factor of 2": func(s float64) Kernel {
				return kml.Linear().Scale(0.5 / (s * s)).Exp().Normalize()
			},
			"not normalised": func(s float64) Kernel {
				return kml.Linear().Scale(1 / (s * s)).Exp()
			},
		},
		secrets: []string{"σ²", "sigma²"},
	}.test(t, "rbf-from-parts")
}

// perceptronVariant is the kernel perceptron, with the mistakes that its fields switch on.
type perceptronVariant struct {
	forgiveTies, dropLabels, signed, once, batch, bias bool
}

func (v perceptronVariant) train(K mat.Matrix, y Vec, passes int) Vec {
	alpha := make(Vec, len(y))
	for range passes {
		seen := alpha
		if v.batch {
			seen = slices.Clone(alpha)
		}
		for i := range y {
			score := 0.0
			for j := range y {
				term := seen[j] * K.At(j, i)
				if v.bias {
					term += seen[j]
				}
				if !v.dropLabels {
					term *= y[j]
				}
				score += term
			}
			if y[i]*score < 0 || score == 0 && !v.forgiveTies {
				alpha[i]++
			}
		}
		if v.once {
			break
		}
	}
	if v.signed {
		return vec.Mul(alpha, y)
	}
	return alpha
}

func TestKernelPerceptron(t *testing.T) {
	type answer = func(K mat.Matrix, y Vec, passes int) Vec
	answers[answer]{
		right: []answer{perceptronVariant{}.train},
		wrong: map[string]answer{
			"a tie is no mistake":     perceptronVariant{forgiveTies: true}.train,
			"no labels in the score":  perceptronVariant{dropLabels: true}.train,
			"signed counts":           perceptronVariant{signed: true}.train,
			"one pass":                perceptronVariant{once: true}.train,
			"updates after each pass": perceptronVariant{batch: true}.train,
			"a bias":                  perceptronVariant{bias: true}.train,
			"empty":                   func(mat.Matrix, Vec, int) Vec { return nil },
		},
		secrets: []string{"K.At", "alpha[i]"},
	}.test(t, "kernel-perceptron")
}

func TestRBFNumericalRank(t *testing.T) {
	type answer = func(n int, sigma float64) int
	gram := func(n int, sigma float64) *kml.Gram {
		return kml.RBF(sigma).Gram(kml.Scalars(kml.LinSpace(0, 1, n)...))
	}
	count := func(K *kml.Gram, relative bool) (rank int) {
		values, _ := matrix.Eigen(K)
		threshold := 1e-6
		if relative {
			threshold *= values[0]
		}
		for _, value := range values {
			if value > threshold {
				rank++
			}
		}
		return rank
	}
	answers[answer]{
		right: []answer{func(n int, s float64) int { return count(gram(n, s), true) }},
		wrong: map[string]answer{
			"the exact rank":        func(n int, s float64) int { return n },
			"the library's rank":    func(n int, s float64) int { return gram(n, s).Rank() },
			"an absolute threshold": func(n int, s float64) int { return count(gram(n, s), false) },
			"no 2 in the exponent":  func(n int, s float64) int { return count(gram(n, s/math.Sqrt2), true) },
		},
		secrets: []string{"matrix.Eigen"},
	}.test(t, "rbf-numerical-rank")
}
