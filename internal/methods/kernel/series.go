package kernel

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// series is the polynomial a[0] + a[1]·k + a[2]·k² + … in a kernel k.
type series struct {
	k *Kernel
	a []float64
}

func init() { register(series{}) }

// Series returns a polynomial in a kernel.
func Series(k *Kernel, a []float64) *Kernel {
	requireCoefficients(a)
	return newKernel(series{k: k, a: slices.Clone(a)})
}

func requireCoefficients(a []float64) {
	require.AtLeast("the number of a series' coefficients", len(a), 1)
	for n, v := range a {
		requireMultiplier(fmt.Sprintf("coefficient %d of the series", n), v)
	}
}

func (series) kind() kind {
	return kind{
		name:    "series",
		build:   func(s Spec) *Kernel { return Series(s.Parts[0], s.Numbers) },
		numbers: []number{{name: "a", max: math.Inf(1), fixed: true}},
		isList:  true,
		parts:   1,
		psd:     true,
		sparse:  true,
	}
}

func (s series) spec() Spec               { return Spec{Numbers: s.a, Parts: []*Kernel{s.k}} }
func (s series) name() string             { return s.k.method("Series", words.Count(len(s.a), "term")) }
func (s series) formula() formula.Formula { return seriesFormula(s.k.formula, s.a, 5) }

func (s series) prepare(X sample.Sample) points {
	return mapped(s.k.def.prepare(X), func(row []float64) { horner(s.a, row) })
}

func (s series) backward(t tile, g *gradient) {
	values := t.values(s.k)
	if slices.Contains(g.wanted, true) {
		powers := num.Repeat(1, len(values))
		for n := range s.a {
			g.own[n] += t.sum(powers)
			floats.Mul(powers, values)
		}
	}
	horner(derivativeOf(s.a), values)
	g.parts[0].add(t.times(values))
}

// derivativeOf returns the coefficients of a polynomial's derivative.
func derivativeOf(a []float64) (derivative []float64) {
	for n := 1; n < len(a); n++ {
		derivative = append(derivative, float64(n)*a[n])
	}
	return derivative
}

// horner replaces each v by Σ a[n]·vⁿ.
func horner(a, row []float64) {
	for i, v := range row {
		sum := 0.0
		for n := len(a) - 1; n >= 0; n-- {
			sum = sum*v + a[n]
		}
		row[i] = sum
	}
}

// seriesFormula writes up to most of the terms that are not zero.
func seriesFormula(k formula.Formula, a []float64, most int) formula.Formula {
	sum := formula.Number(0)
	written := 0
	for n, c := range a {
		if c == 0 {
			continue
		}
		if written == most {
			return sum.Plus(formula.Literal("…", `\cdots`))
		}
		term := formula.Number(c)
		if n == 1 {
			term = term.Times(k)
		} else if n > 1 {
			term = term.Times(k.Pow(n))
		}
		if written == 0 {
			sum = term
		} else {
			sum = sum.Plus(term)
		}
		written++
	}
	return sum
}
