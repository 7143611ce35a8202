package course

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
)

func TestHighestValue(t *testing.T) {
	type answer = func(k Kernel, x Vec) *kml.Function[Vec]
	answers[answer]{
		right: []answer{
			func(k Kernel, x Vec) *kml.Function[Vec] {
				return k.Section(x).Scale(1 / math.Sqrt(k.Eval(x, x)))
			},
		},
		wrong: map[string]answer{
			"not scaled": func(k Kernel, x Vec) *kml.Function[Vec] { return k.Section(x) },
			"no root": func(k Kernel, x Vec) *kml.Function[Vec] {
				return k.Section(x).Scale(1 / k.Eval(x, x))
			},
			"negated": func(k Kernel, x Vec) *kml.Function[Vec] {
				return k.Section(x).Scale(-1 / math.Sqrt(k.Eval(x, x)))
			},
			"zero": func(k Kernel, x Vec) *kml.Function[Vec] { return k.Span(nil, nil) },
			"another space": func(k Kernel, x Vec) *kml.Function[Vec] {
				return k.Scale(4).Section(x).Scale(0.5 / math.Sqrt(k.Eval(x, x)))
			},
		},
		secrets: []string{"√", "k(·, x)", "k(x, x)"},
	}.test(t, "highest-value")
}

func TestMinEigenpairs(t *testing.T) {
	type answer = func(j int, x float64) (float64, float64)
	sine := func(shift, height, power float64) answer {
		return func(j int, x float64) (float64, float64) {
			omega := (float64(j) + shift) * math.Pi
			return math.Pow(omega, power), height * math.Sin(omega*x)
		}
	}
	answers[answer]{
		right: []answer{sine(-0.5, math.Sqrt2, -2), sine(-0.5, -math.Sqrt2, -2)},
		wrong: map[string]answer{
			"zero at both ends":      sine(0, math.Sqrt2, -2),
			"counted from 0":         sine(0.5, math.Sqrt2, -2),
			"not normalised":         sine(-0.5, 1, -2),
			"an inverted eigenvalue": sine(-0.5, math.Sqrt2, 2),
		},
		secrets: []string{"sin", "π", "√2"},
	}.test(t, "min-eigenpairs")
}

func TestNystromEigenpairs(t *testing.T) {
	type answer = func(k Kernel, nodes []Vec, w Vec, j int, x Vec) (float64, float64)
	// The right powers are 1/2 of the weights, both in the matrix and in the extension, and −1 of λ.
	method := func(inMatrix, inExtension, ofLambda float64, first int) answer {
		return func(k Kernel, nodes []Vec, w Vec, j int, x Vec) (lambda, psi float64) {
			values, vectors := matrix.Eigen(matrix.Build(len(w), len(w), func(l, i int) float64 {
				return math.Pow(w[l]*w[i], inMatrix) * k.Eval(nodes[l], nodes[i])
			}))
			for i, z := range nodes {
				psi += math.Pow(w[i], inExtension) * vectors[j-first][i] * k.Eval(x, z)
			}
			return values[j-first], psi * math.Pow(values[j-first], ofLambda)
		}
	}
	answers[answer]{
		right: []answer{method(0.5, 0.5, -1, 1)},
		wrong: map[string]answer{
			"no weights":                 method(0, 0, -1, 1),
			"weights without their root": method(1, 1, -1, 1),
			"u taken for ψ":              method(0.5, 1, -1, 1),
			"not divided by λ":           method(0.5, 0.5, 0, 1),
			"norm 1 in the RKHS":         method(0.5, 0.5, -0.5, 1),
			"counted from 0":             method(0.5, 0.5, -1, 0),
		},
		secrets: []string{"√", "root", "/λ"},
	}.test(t, "nystrom-eigenpairs")
}

func TestBumpNorm(t *testing.T) {
	type answer = func(tau float64, D int) float64
	normal := kml.GaussHermite(1, 150)
	expansion := kml.RBF(1).Mercer(normal)
	series := func(power, divisor float64, extra int) answer {
		return func(tau float64, D int) (sum float64) {
			for j, lambda := range expansion.Eigenvalues()[:D+extra] {
				psi := expansion.Eigenfunction(j)
				c := normal.Integrate(func(x Vec) float64 {
					return math.Exp(-x[0]*x[0]/(divisor*tau*tau)) * psi.Eval(x)
				})
				sum += c * c * math.Pow(lambda, power)
			}
			return sum
		}
	}
	answers[answer]{
		right: []answer{series(-1, 2, 0)},
		wrong: map[string]answer{
			"the norm of L²":       series(0, 2, 0),
			"multiplied":           series(1, 2, 0),
			"a bump without its 2": series(-1, 1, 0),
			"a term too many":      series(-1, 2, 1),
			"a term too few":       series(-1, 2, -1),
		},
		secrets: []string{"Eigenfunction", "Integrate("},
	}.test(t, "bump-norm")
}
