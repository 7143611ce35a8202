package course

import (
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/vec"
)

func TestPositiveShare(t *testing.T) {
	type answer = func(x Vec) float64
	countAbove := func(x Vec, level float64) int {
		count := 0
		for _, v := range x {
			if v > level {
				count++
			}
		}
		return count
	}
	answers[answer]{
		right: []answer{
			func(x Vec) float64 { return float64(countAbove(x, 0)) / float64(len(x)) },
		},
		wrong: map[string]answer{
			"integer division": func(x Vec) float64 { return float64(countAbove(x, 0) / len(x)) },
			"the count":        func(x Vec) float64 { return float64(countAbove(x, 0)) },
			"0 is counted":     func(x Vec) float64 { return float64(countAbove(x, -1e-9)) / float64(len(x)) },
			"indices, not entries": func(x Vec) float64 {
				return float64(len(x)-1) / float64(len(x))
			},
		},
		secrets: []string{"float64(", "len("},
	}.test(t, "positive-share")
}

func TestCentredCopy(t *testing.T) {
	type answer = func(x Vec) Vec
	subtractMeanInPlace := func(x Vec) Vec {
		mean := vec.Mean(x)
		for i := range x {
			x[i] -= mean
		}
		return x
	}
	answers[answer]{
		right: []answer{
			func(x Vec) Vec { return subtractMeanInPlace(slices.Clone(x)) },
			func(x Vec) Vec { return vec.Sub(x, vec.Fill(len(x), vec.Mean(x))) },
		},
		wrong: map[string]answer{
			"changes its argument": subtractMeanInPlace,
			"only a copy":          slices.Clone[Vec],
			"the sum":              func(x Vec) Vec { return vec.Sub(x, vec.Fill(len(x), vec.Sum(x))) },
			"a mean that moves": func(x Vec) Vec {
				result := slices.Clone(x)
				for i := range result {
					result[i] -= vec.Mean(result)
				}
				return result
			},
		},
		secrets: []string{"Clone", "vec."},
	}.test(t, "centred-copy")
}

func TestPolynomialClosure(t *testing.T) {
	type function = func(float64) float64
	type answer = func(c Vec) function
	horner := func(c Vec) function {
		return func(x float64) float64 {
			sum := 0.0
			for _, coefficient := range slices.Backward(c) {
				sum = sum*x + coefficient
			}
			return sum
		}
	}
	answers[answer]{
		right: []answer{horner},
		wrong: map[string]answer{
			"highest power first": func(c Vec) function {
				slices.Reverse(c)
				return horner(c)
			},
			"powers from 1": func(c Vec) function { return horner(slices.Concat(Vec{0}, c)) },
			"a constant":    func(c Vec) function { return horner(c[:1]) },
			"a sum kept between calls": func(c Vec) function {
				sum := 0.0
				return func(x float64) float64 {
					sum += horner(c)(x)
					return sum
				}
			},
		},
		secrets: []string{"Pow", "*="},
	}.test(t, "polynomial-closure")
}
