package num

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// check compares to a relative 1e-14, so a 0 must be exact.
func check(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-14*math.Abs(want)) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func checkSlice(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestScalars(t *testing.T) {
	check(t, "Epsilon", Epsilon, math.Nextafter(1, 2)-1)
	check(t, "Square", Square(-3), 9)
	for n := range 20 {
		check(t, "Power", Power(-1.5, n), math.Pow(-1.5, float64(n)))
	}
	if !Finite(0) || !Finite(-math.MaxFloat64) {
		t.Error("Finite refuses a finite number")
	}
	if Finite(math.NaN()) || Finite(math.Inf(1)) || Finite(math.Inf(-1)) {
		t.Error("Finite accepts NaN or an infinity")
	}
}

func TestSlices(t *testing.T) {
	values := []float64{4, 9, 0}
	checkSlice(t, "Repeat", Repeat(2, 3), []float64{2, 2, 2})
	checkSlice(t, "Scaled", Scaled(-2, values), []float64{-8, -18, 0})
	checkSlice(t, "Products", Products(values, []float64{1, 2, 3}), []float64{4, 18, 0})
	checkSlice(t, "SquareRoots", SquareRoots(values), []float64{2, 3, 0})
	checkSlice(t, "Scatter", Scatter([]float64{1, 1, 1, 1}, []int{3, 0, 1}, values), []float64{9, 0, 1, 4})
	checkSlice(t, "the argument", values, []float64{4, 9, 0})

	Apply(values, func(v float64) float64 { return v + 1 })
	checkSlice(t, "Apply", values, []float64{5, 10, 1})

	check(t, "MaxAbs", MaxAbs([]float64{2, -5, 3}), 5)
	check(t, "MaxAbs of nothing", MaxAbs(nil), 0)
}

func TestSpread(t *testing.T) {
	check(t, "Spread", Spread([]float64{1, 2, 6}), math.Sqrt(4+1+9))
	check(t, "Spread far from 0", Spread([]float64{1e15 + 1, 1e15 + 2, 1e15 + 6}), math.Sqrt(4+1+9))
	check(t, "Spread of equal values", Spread([]float64{0.1, 0.1, 0.1}), 0)
}

func TestOrientation(t *testing.T) {
	check(t, "a negative largest entry", Orientation([]float64{1, -3, 2}), -1)
	check(t, "a positive largest entry", Orientation([]float64{-1, -1.001, 1.002}), 1)
	check(t, "a tie but for rounding", Orientation([]float64{0.5, -1, 1 + 1e-12}), -1)
	check(t, "zeros", Orientation([]float64{0, 0}), 1)
}

func TestExponentialsDoNotOverflow(t *testing.T) {
	check(t, "Logistic(log 3)", Logistic(math.Log(3)), 0.75)
	check(t, "Logistic(1000)", Logistic(1000), 1)
	check(t, "Logistic(−1000)", Logistic(-1000), 0)
	check(t, "Softplus(log 3)", Softplus(math.Log(3)), math.Log(4))
	check(t, "Softplus(1000)", Softplus(1000), 1000)
	check(t, "Softplus(−50)", Softplus(-50), math.Exp(-50))
	for _, shift := range []float64{0, 1000, -1000} {
		scores := []float64{shift, shift + math.Log(3), shift + math.Log(4)}
		Softmax(scores)
		checkSlice(t, "Softmax", scores, []float64{1.0 / 8, 3.0 / 8, 4.0 / 8})
	}
}

func TestNewRand(t *testing.T) {
	const n = 2000
	draw := func(r *rand.Rand) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = r.Float64()
		}
		return values
	}
	first := draw(NewRand(1))
	if !slices.Equal(first, draw(NewRand(1))) {
		t.Error("one seed gives two streams")
	}
	// The correlation of independent streams has the standard deviation 1/√n.
	correlation := stat.Correlation(first, draw(NewRand(2)), nil)
	if math.Abs(correlation) > 4/math.Sqrt(n) {
		t.Errorf("the streams of neighbouring seeds have the correlation %v", correlation)
	}
}
