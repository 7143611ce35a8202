package kml

import (
	"fmt"
	"math"
	"slices"
)

// Series returns the kernel a[0] + a[1]·k + a[2]·k² + …, for coefficients that
// are not negative. [Kernel.PowerSeries] takes infinitely many.
func (k Kernel[T]) Series(a ...float64) Kernel[T] {
	return newKernel[T](func() *expr { return series(k.expr(), slices.Clone(a)) })
}

// PowerSeries returns the kernel Σₙ a(n)·kⁿ, n running from 0, for coefficients
// that are not negative and a series with the given radius of convergence,
// which may be +Inf. It calls a at once, for n up to 4095. It is an error to
// evaluate it where |k| is not within the radius, or so near it that those terms
// are too few.
func (k Kernel[T]) PowerSeries(a func(n int) float64, radius float64) Kernel[T] {
	return newKernel[T](func() *expr {
		if a == nil {
			failf("PowerSeries needs a function for the coefficients, not nil")
		}
		table := []float64{min(radius, math.MaxFloat64)}
		for n := range 4096 {
			v := a(n)
			if n >= 64 && (math.IsInf(v, 1) || math.IsNaN(v)) {
				break // the formula has left float64's range
			}
			table = append(table, v)
		}
		return powerSeries(k.expr(), table)
	})
}

func requireCoefficients(a []float64) {
	requireAtLeast("the number of a series' coefficients", len(a), 1)
	for n, v := range a {
		requireMultiplier(fmt.Sprintf("coefficient %d of the series", n), v)
	}
}

func horner(a, row []float64) {
	for i, v := range row {
		sum := 0.0
		for n := len(a) - 1; n >= 0; n-- {
			sum = sum*v + a[n]
		}
		row[i] = sum
	}
}

// seriesFormula writes the first few terms that are not zero.
func seriesFormula(k formula, a []float64, most int) formula {
	var f formula
	for n, c := range a {
		if c == 0 {
			continue
		}
		if most--; most < 0 {
			return write(sumLevel, "%[1]v + …", `%[1]v + \cdots`, f)
		}
		next := write(atomLevel, "%[1]v", "%[1]v", c)
		if n == 1 {
			next = product(next, k)
		} else if n > 1 {
			next = product(next, write(productLevel, "%[1]v^%[2]v", "{%[1]v}^{%[2]v}", k.within(atomLevel), n))
		}
		if f.text != "" {
			next = write(sumLevel, "%[1]v + %[2]v", "%[1]v + %[2]v", f, next)
		}
		f = next
	}
	if f.text == "" {
		return write(atomLevel, "0", "0")
	}
	return f
}

func series(k *expr, a []float64) *expr {
	requireCoefficients(a)
	label := call(k.receiver()+".Series", count(len(a), "term"))
	return derive(kindSeries, label, seriesFormula(k.formula, a, 5), k).applying(func(row []float64) { horner(a, row) }, a...)
}

// powerSeries takes the radius, then the coefficients.
func powerSeries(k *expr, numbers []float64) *expr {
	radius, a := numbers[0], numbers[1:]
	requirePositive("the radius of convergence", radius)
	requireCoefficients(a)
	known := len(a) // coefficients that underflowed are not known to be zero
	for a[known-1] == 0 && known > 1 {
		known--
	}
	unfinished := a[known-1] < 1e-250 || known > len(a)-16
	a = a[:known]
	logs := make([]float64, len(a))
	for n, c := range a {
		logs[n] = math.Log(c)
	}
	apply := func(row []float64) {
		largest := max(slices.Max(row), -slices.Min(row), math.SmallestNonzeroFloat64)
		if !(largest < radius) {
			failf("%s reaches %v, outside the series' radius of convergence %v; scale the kernel down first", k.label, largest, radius)
		}
		last, peak, slope := 0, math.Inf(-1), math.Log(largest)
		for n, size := range logs {
			size += float64(n) * slope
			if peak = max(peak, size); size > peak-45 {
				last = n
			}
		}
		if unfinished && last > 0 && last == len(a)-1 {
			failf("the power series converges too slowly where %s is %v; scale the kernel down first", k.label, largest)
		}
		horner(a[:last+1], row)
	}
	return derive(kindPowerSeries, k.receiver()+".PowerSeries(…)", seriesFormula(k.formula, a, 3), k).applying(apply, numbers...)
}
