package course

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

func TestMercerNorm(t *testing.T) {
	type answer = func(c, lambda Vec) float64
	weighted := func(power float64) answer {
		return func(c, lambda Vec) (sum float64) {
			for i := range c {
				sum += c[i] * c[i] * math.Pow(lambda[i], power)
			}
			return sum
		}
	}
	answers[answer]{
		right: []answer{
			weighted(-1),
		},
		wrong: map[string]answer{
			"the norm of L²": weighted(0),
			"multiplied":     weighted(1),
			"a root":         weighted(-0.5),
		},
		secrets: []string{"/λ", "√", "divide"},
	}.test(t, "mercer-norm")
}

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
