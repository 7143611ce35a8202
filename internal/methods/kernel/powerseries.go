package kernel

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// powerSeries is Σₙ a[n]·kⁿ for a kernel k, where a is the start of an endless series.
type powerSeries struct {
	k       *Kernel
	numbers []float64 // the radius of convergence, then all the coefficients that were given
	a, logs []float64 // the coefficients up to the last that is not 0, and their logarithms
	cutOff  bool      // the series may go on beyond a
}

func init() { register(powerSeries{}) }

// PowerSeries returns a power series in a kernel. It calls a at once, for n up to 4095.
func PowerSeries(k *Kernel, a func(n int) float64, radius float64) *Kernel {
	if a == nil {
		fail.Now("PowerSeries needs a function for the coefficients, not nil")
	}
	numbers := []float64{min(radius, math.MaxFloat64)}
	for n := range 4096 {
		v := a(n)
		if n >= 64 && (math.IsInf(v, 1) || math.IsNaN(v)) {
			break // the formula has left float64's range
		}
		numbers = append(numbers, v)
	}
	return tabulatedSeries(k, numbers)
}

func tabulatedSeries(k *Kernel, numbers []float64) *Kernel {
	require.Positive("the radius of convergence", numbers[0])
	given := numbers[1:]
	requireCoefficients(given)
	known := len(given)
	for given[known-1] == 0 && known > 1 {
		known--
	}
	s := powerSeries{k: k, numbers: numbers, a: given[:known]}
	// Coefficients that underflowed are not known to be 0, nor are those beyond the table.
	s.cutOff = given[known-1] < 1e-250 || known > len(given)-16
	s.logs = slices.Clone(s.a)
	num.Apply(s.logs, math.Log)
	return newKernel(s)
}

func (powerSeries) kind() kind {
	return kind{
		name:    "power-series",
		build:   func(s Spec) *Kernel { return tabulatedSeries(s.Parts[0], s.Numbers) },
		numbers: []number{{}},
		isList:  true,
		parts:   1,
		psd:     true,
		sparse:  true,
	}
}

func (s powerSeries) spec() Spec               { return Spec{Numbers: s.numbers, Parts: []*Kernel{s.k}} }
func (s powerSeries) name() string             { return s.k.method("PowerSeries", "…") }
func (s powerSeries) formula() formula.Formula { return seriesFormula(s.k.formula, s.a, 3) }

func (s powerSeries) prepare(X sample.Sample) points {
	return mapped(s.k.def.prepare(X), func(row []float64) {
		largest := max(slices.Max(row), -slices.Min(row), math.SmallestNonzeroFloat64)
		horner(s.neededAt(largest), row)
	})
}

// neededAt returns the coefficients that matter where |k| is at most largest.
func (s powerSeries) neededAt(largest float64) []float64 {
	radius := s.numbers[0]
	if !(largest < radius) {
		fail.Now("%s reaches %v, outside the series' radius of convergence %v; scale the kernel down first",
			s.k.name, largest, radius)
	}
	const negligible = 45 // a term that is e⁴⁵ times smaller than an earlier one changes no digit
	slope := math.Log(largest)
	peak := math.Inf(-1)
	last := 0
	for n, logCoefficient := range s.logs {
		size := logCoefficient + float64(n)*slope
		peak = max(peak, size)
		if size > peak-negligible {
			last = n
		}
	}
	if s.cutOff && last > 0 && last == len(s.a)-1 {
		fail.Now("the power series converges too slowly where %s is %v; scale the kernel down first", s.k.name, largest)
	}
	return s.a[:last+1]
}

func (s powerSeries) backward(t tile, g *gradient) {
	values := t.values(s.k)
	needed := len(s.neededAt(max(num.MaxAbs(values), math.SmallestNonzeroFloat64)))
	horner(derivativeOf(s.a[:min(needed+1, len(s.a))]), values)
	g.parts[0].add(t.times(values))
}
