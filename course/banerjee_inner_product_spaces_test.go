package course

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
)

func TestSectionDistance(t *testing.T) {
	type answer = func(k Kernel, x, z Vec) float64
	answers[answer]{
		right: []answer{
			func(k Kernel, x, z Vec) float64 {
				return math.Sqrt(k.Eval(x, x) - 2*k.Eval(x, z) + k.Eval(z, z))
			},
		},
		wrong: map[string]answer{
			"squared": func(k Kernel, x, z Vec) float64 {
				return k.Eval(x, x) - 2*k.Eval(x, z) + k.Eval(z, z)
			},
			"a unit diagonal":    func(k Kernel, x, z Vec) float64 { return math.Sqrt(2 - 2*k.Eval(x, z)) },
			"in the input space": func(k Kernel, x, z Vec) float64 { return floats.Distance(x, z, 2) },
		},
		secrets: []string{"2k(", "k(z, z)"},
	}.test(t, "section-distance")
}

func TestGramSchmidt(t *testing.T) {
	type answer = func(k Kernel, x, z Vec) *kml.Function[Vec]
	right := func(k Kernel, x, z Vec) *kml.Function[Vec] {
		return k.Span([]Vec{z, x}, Vec{1, -k.Eval(x, z) / k.Eval(x, x)})
	}
	answers[answer]{
		right: []answer{
			right,
		},
		wrong: map[string]answer{
			"negated": func(k Kernel, x, z Vec) *kml.Function[Vec] { return right(k, x, z).Scale(-1) },
			"doubled": func(k Kernel, x, z Vec) *kml.Function[Vec] { return right(k, x, z).Scale(2) },
			"zero":    func(k Kernel, x, z Vec) *kml.Function[Vec] { return k.Span(nil, nil) },
			"not divided": func(k Kernel, x, z Vec) *kml.Function[Vec] {
				return k.Span([]Vec{z, x}, Vec{1, -k.Eval(x, z)})
			},
		},
		secrets: []string{"k(x, z)", "k(x, x)", "Φ(", "f(x)"},
	}.test(t, "gram-schmidt")
}
