package course

import (
	"math"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/vec"
)

func TestParabolaFromSections(t *testing.T) {
	type answer = func(a, b, c float64) Vec
	answers[answer]{
		right: []answer{func(a, b, c float64) Vec { return Vec{c/2 - b/4, a - c, c/2 + b/4} }},
		wrong: map[string]answer{
			"reversed":           func(a, b, c float64) Vec { return Vec{c/2 + b/4, a - c, c/2 - b/4} },
			"the values":         func(a, b, c float64) Vec { return Vec{a - b + c, a, a + b + c} },
			"no 2 in the square": func(a, b, c float64) Vec { return Vec{c/2 - b/2, a - c, c/2 + b/2} },
			"the constant alone": func(a, b, c float64) Vec { return Vec{c/2 - b/4, a, c/2 + b/4} },
			"empty":              func(a, b, c float64) Vec { return nil },
		},
		secrets: []string{"b/4", "a − c"},
	}.test(t, "parabola-from-sections")
}

func TestPivotedCholesky(t *testing.T) {
	type answer = func(k Kernel, X []Vec, steps int) []Vec
	// with returns the algorithm with the named mistake in it, or with none.
	with := func(mistake string) answer {
		return func(k Kernel, X []Vec, steps int) []Vec {
			squaredNorms := vec.Map(X, func(x Vec) float64 { return k.Eval(x, x) })
			if mistake == "K formed" {
				k.Gram(X)
			}
			var E []Vec
			for j := range steps {
				pivot := slices.Index(squaredNorms, slices.Max(squaredNorms))
				if mistake == "no pivoting" {
					pivot = j
				}
				earlier := E
				if mistake == "only the last direction removed" && j > 0 {
					earlier = E[j-1:]
				}
				residual := k.Section(X[pivot]).Values(X)
				for _, e := range earlier {
					residual = vec.Sub(residual, vec.Scale(e[pivot], e))
				}
				norm := math.Sqrt(squaredNorms[pivot])
				switch mistake {
				case "negated":
					norm = -norm
				case "no square root":
					norm = squaredNorms[pivot]
				case "normalised as a list of values":
					norm = vec.Norm(residual)
				}
				next := vec.Scale(1/norm, residual)
				if mistake == "norms not updated" {
					squaredNorms[pivot] = 0
				} else {
					squaredNorms = vec.Sub(squaredNorms, vec.Mul(next, next))
				}
				E = append(E, next)
			}
			return E
		}
	}
	wrong := map[string]answer{"empty": func(Kernel, []Vec, int) []Vec { return nil }}
	for _, mistake := range []string{
		"no pivoting", "only the last direction removed", "negated", "no square root",
		"normalised as a list of values", "norms not updated", "K formed",
	} {
		wrong[mistake] = with(mistake)
	}
	answers[answer]{
		right:   []answer{with("")},
		wrong:   wrong,
		secrets: []string{"k(x, x)", "e[pivot]"},
	}.test(t, "pivoted-cholesky")
}

func TestZigzagNorm(t *testing.T) {
	type answer = func(k Kernel, n int, h float64) float64
	signs := func(n int) Vec { return vec.Build(n, func(i int) float64 { return math.Pow(-1, float64(i)) }) }
	centres := func(n int, h float64) []Vec {
		return kml.Scalars(vec.Build(n, func(i int) float64 { return float64(i) * h })...)
	}
	alpha := func(k Kernel, n int, h float64) Vec { return matrix.Solve(k.Gram(centres(n, h)), signs(n)) }
	answers[answer]{
		right: []answer{
			func(k Kernel, n int, h float64) float64 { return math.Sqrt(vec.Dot(alpha(k, n, h), signs(n))) },
			func(k Kernel, n int, h float64) float64 { return k.Span(centres(n, h), alpha(k, n, h)).Norm() },
		},
		wrong: map[string]answer{
			"squared":        func(k Kernel, n int, h float64) float64 { return vec.Dot(alpha(k, n, h), signs(n)) },
			"Euclidean norm": func(k Kernel, n int, h float64) float64 { return vec.Norm(alpha(k, n, h)) },
			"signs as coefficients": func(k Kernel, n int, h float64) float64 {
				return k.Span(centres(n, h), signs(n)).Norm()
			},
		},
		secrets: []string{"Solve", "Kα"},
	}.test(t, "zigzag-norm")
}
