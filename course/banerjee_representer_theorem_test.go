package course

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
)

func TestRidgeOnOnePoint(t *testing.T) {
	type answer = func(kappa, y, lambda float64) float64
	answers[answer]{
		right: []answer{
			func(kappa, y, lambda float64) float64 { return y / (kappa + lambda) },
		},
		wrong: map[string]answer{
			"no penalty":   func(kappa, y, lambda float64) float64 { return y / kappa },
			"κ taken as 1": func(kappa, y, lambda float64) float64 { return y / (1 + lambda) },
			"the value f(x)": func(kappa, y, lambda float64) float64 {
				return y * kappa / (kappa + lambda)
			},
			"a penalty on α²": func(kappa, y, lambda float64) float64 {
				return y * kappa / (kappa*kappa + lambda)
			},
		},
		secrets: []string{"κ + λ", "λ + κ", "t/"},
	}.test(t, "ridge-on-one-point")
}

func TestLeastNorm(t *testing.T) {
	type answer = func(K *kml.Gram, y Vec) float64
	solve := func(K *kml.Gram, y Vec) Vec {
		var alpha mat.VecDense
		if err := alpha.SolveVec(K, mat.NewVecDense(len(y), y)); err != nil {
			t.Fatal(err)
		}
		return alpha.RawVector().Data
	}
	answers[answer]{
		right: []answer{
			func(K *kml.Gram, y Vec) float64 { return floats.Dot(y, solve(K, y)) },
		},
		wrong: map[string]answer{
			"no inverse": func(K *kml.Gram, y Vec) float64 { return K.Quadratic(y) },
			"the norm of α": func(K *kml.Gram, y Vec) float64 {
				return floats.Dot(solve(K, y), solve(K, y))
			},
			"not squared": func(K *kml.Gram, y Vec) float64 {
				return math.Sqrt(floats.Dot(y, solve(K, y)))
			},
		},
		secrets: []string{"⁻¹", "Kα", "ᵀ"},
	}.test(t, "least-norm")
}
