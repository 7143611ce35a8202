package course

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/vec"
)

func TestRidgeOnOnePoint(t *testing.T) {
	type answer = func(kappa, y, lambda float64) float64
	answers[answer]{
		right: []answer{
			func(kappa, y, lambda float64) float64 { return lambda * y * y / (kappa + lambda) },
		},
		wrong: map[string]answer{
			"the coefficient": func(kappa, y, lambda float64) float64 { return y / (kappa + lambda) },
			"κ taken as 1":    func(kappa, y, lambda float64) float64 { return lambda * y * y / (1 + lambda) },
			"the loss alone": func(kappa, y, lambda float64) float64 {
				residual := lambda * y / (kappa + lambda)
				return residual * residual
			},
			"a penalty on α²": func(kappa, y, lambda float64) float64 {
				return lambda * y * y / (kappa*kappa + lambda)
			},
		},
		secrets: []string{"κ + λ", "λ + κ", "y²"},
	}.test(t, "ridge-on-one-point")
}

func TestRidgeWithBias(t *testing.T) {
	type answer = func(K *kml.Gram, y Vec, lambda float64) (Vec, float64)
	coefficients := func(K *kml.Gram, y Vec, lambda, b float64) Vec {
		return matrix.Solve(matrix.AddDiagonal(K, lambda), vec.Sub(y, vec.Fill(len(y), b)))
	}
	bias := func(K *kml.Gram, y Vec, lambda float64) float64 {
		return vec.Sum(coefficients(K, y, lambda, 0)) / vec.Sum(coefficients(K, vec.Fill(len(y), 1), lambda, 0))
	}
	answers[answer]{
		right: []answer{
			func(K *kml.Gram, y Vec, lambda float64) (Vec, float64) {
				b := bias(K, y, lambda)
				return coefficients(K, y, lambda, b), b
			},
		},
		wrong: map[string]answer{
			"no bias": func(K *kml.Gram, y Vec, lambda float64) (Vec, float64) {
				return coefficients(K, y, lambda, 0), 0
			},
			"the mean as the bias": func(K *kml.Gram, y Vec, lambda float64) (Vec, float64) {
				return coefficients(K, y, lambda, vec.Mean(y)), vec.Mean(y)
			},
			"α ignores the bias": func(K *kml.Gram, y Vec, lambda float64) (Vec, float64) {
				return coefficients(K, y, lambda, 0), bias(K, y, lambda)
			},
			"a penalised bias": func(K *kml.Gram, y Vec, lambda float64) (Vec, float64) {
				ones := vec.Fill(len(y), 1)
				alpha := matrix.Solve(matrix.AddDiagonal(matrix.Add(K, matrix.Outer(ones, ones)), lambda), y)
				return alpha, vec.Sum(alpha)
			},
		},
		secrets: []string{"⁻¹", "Σα", "sum to"},
	}.test(t, "ridge-with-bias")
}

func TestRidgeLeaveOneOut(t *testing.T) {
	type answer = func(K *kml.Gram, y Vec, lambda float64) Vec
	right := func(K *kml.Gram, y Vec, lambda float64) Vec {
		var B mat.Dense
		if err := B.Inverse(matrix.AddDiagonal(K, lambda)); err != nil {
			t.Fatal(err)
		}
		alpha := matrix.MulVec(&B, y)
		return vec.Build(len(y), func(i int) float64 { return alpha[i] / B.At(i, i) })
	}
	answers[answer]{
		right: []answer{right},
		wrong: map[string]answer{
			"the predictions": func(K *kml.Gram, y Vec, lambda float64) Vec { return vec.Sub(y, right(K, y, lambda)) },
			"the other sign": func(K *kml.Gram, y Vec, lambda float64) Vec {
				return vec.Scale(-1, right(K, y, lambda))
			},
			"no penalty": func(K *kml.Gram, y Vec, _ float64) Vec { return right(K, y, 0) },
			"the training residuals": func(K *kml.Gram, y Vec, lambda float64) Vec {
				return vec.Scale(lambda, matrix.Solve(matrix.AddDiagonal(K, lambda), y))
			},
		},
		secrets: []string{"⁻¹", "diagonal", "αᵢ/"},
	}.test(t, "ridge-leave-one-out")
}

func TestRidgeFewerCentres(t *testing.T) {
	type answer = func(k Kernel, X []Vec, y Vec, Z []Vec, lambda float64) float64
	// fit returns the loss and the penalty at the best β, when the penalty is βᵀPβ.
	fit := func(A, P mat.Matrix, y Vec) (loss, penalty float64) {
		beta := matrix.Solve(matrix.Add(matrix.Mul(A.T(), A), P), matrix.MulVec(A.T(), y))
		residuals := vec.Sub(y, matrix.MulVec(A, beta))
		return vec.Dot(residuals, residuals), matrix.Quadratic(P, beta)
	}
	right := func(k Kernel, X []Vec, y Vec, Z []Vec, lambda float64) float64 {
		loss, penalty := fit(k.Cross(X, Z), matrix.Scale(lambda, k.Gram(Z)), y)
		return loss + penalty
	}
	answers[answer]{
		right: []answer{right},
		wrong: map[string]answer{
			"the data as centres": func(k Kernel, X []Vec, y Vec, _ []Vec, lambda float64) float64 {
				return right(k, X, y, X, lambda)
			},
			"the loss alone": func(k Kernel, X []Vec, y Vec, Z []Vec, lambda float64) float64 {
				loss, _ := fit(k.Cross(X, Z), matrix.Scale(lambda, k.Gram(Z)), y)
				return loss
			},
			"a penalty on ‖β‖²": func(k Kernel, X []Vec, y Vec, Z []Vec, lambda float64) float64 {
				loss, penalty := fit(k.Cross(X, Z), matrix.Scale(lambda, matrix.Identity(len(Z))), y)
				return loss + penalty
			},
		},
		secrets: []string{"ᵀ", "⁻¹"},
	}.test(t, "ridge-fewer-centres")
}
