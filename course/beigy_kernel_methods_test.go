package course

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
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
