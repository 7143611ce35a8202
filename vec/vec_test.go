package vec_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/vec"
)

func Example() {
	a, b := []float64{3, 4}, []float64{1, -2}
	fmt.Println(vec.Add(a, b), vec.Sub(a, b), vec.Mul(a, b), vec.Scale(2, a))
	fmt.Println(vec.Dot(a, b), vec.Norm(a), vec.Distance(a, []float64{0, 8}), vec.Sum(a), vec.Mean(a))
	fmt.Println(vec.Combine([]float64{2, -1}, [][]float64{a, b}), vec.Map(b, math.Abs), vec.Fill(2, 7))
	fmt.Println(vec.SignPatterns(2))
	fmt.Println(a, b) // they have not changed
	// Output:
	// [4 2] [2 6] [3 -8] [6 8]
	// -5 5 5 7 3.5
	// [5 10] [1 2] [7 7]
	// [[-1 -1] [-1 1] [1 -1] [1 1]]
	// [3 4] [1 -2]
}

func TestRosenbrocksValley(t *testing.T) {
	f := func(x []float64) float64 {
		along, across := 1-x[0], x[1]-x[0]*x[0]
		return along*along + 100*across*across
	}
	start := []float64{-1.2, 1}
	if got := vec.Gradient(f, start); vec.Distance(got, []float64{-215.6, -88}) > 1e-6 {
		t.Errorf("the gradient is %v, want [-215.6 -88]", got)
	}
	if got := vec.Minimize(f, start); vec.Distance(got, []float64{1, 1}) > 1e-6 {
		t.Errorf("the minimiser is %v, want [1 1]", got)
	}
	if !slices.Equal(start, []float64{-1.2, 1}) {
		t.Errorf("the start has become %v", start)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	one, two := []float64{1}, []float64{1, 2}
	for want, mistake := range map[string]func(){
		"Add has vectors of 1 and of 2":     func() { vec.Add(one, two) },
		"Dot has vectors of 2 and of 1":     func() { vec.Dot(two, one) },
		"Combine has vectors of 1 and of 2": func() { vec.Combine(two, [][]float64{one, two}) },
		"2 coefficients for 1 vectors":      func() { vec.Combine(two, [][]float64{one}) },
		"at least one entry":                func() { vec.Mean(nil) },
		"-1 entries":                        func() { vec.Fill(-1, 0) },
		"from 0 to 20":                      func() { vec.SignPatterns(40) },
		"falls without end":                 func() { vec.Minimize(vec.Sum, one) },
		"not finite":                        func() { vec.Minimize(vec.Sum, []float64{math.NaN()}) },
	} {
		t.Run(want, func(t *testing.T) {
			got := fmt.Sprint(kml.Try(mistake))
			if !strings.HasPrefix(got, "vec: ") || !strings.Contains(got, want) {
				t.Errorf("kml.Try returned %q", got)
			}
		})
	}
}
