// Package testkit holds the assertions and the random data that the tests of the
// internal packages share.
package testkit

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// Near fails the test unless got is want, to within the share tol of want's largest entry.
func Near(t testing.TB, what string, got, want []float64, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	size := cmp.Or(floats.Norm(want, math.Inf(1)), 1)
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tol*size) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
			return
		}
	}
}

// Equal fails the test unless got and want are deeply equal.
func Equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Succeeds ends the test if f fails by package fail.
func Succeeds(t testing.TB, f func()) {
	t.Helper()
	err := fail.Try(f)
	if err != nil {
		t.Fatal(err)
	}
}

// Fails checks that f fails by package fail, with a message that holds all the phrases.
func Fails(t testing.TB, f func(), phrases ...string) {
	t.Helper()
	err := fail.Try(f)
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one that says %q", err, phrase)
		}
	}
}

// Gaussian returns n vectors of standard normal numbers.
func Gaussian(n, width int, seed uint64) [][]float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	X := make([][]float64, n)
	for i := range X {
		for range width {
			X[i] = append(X[i], random.NormFloat64())
		}
	}
	return X
}
