package kml_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
)

type vec = kml.Vec

// near fails unless got is want, to within the share tol of want's largest entry.
func near(t *testing.T, what string, got, want []float64, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	size := floats.Norm(want, math.Inf(1))
	if size == 0 {
		size = 1
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tol*size) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
			return
		}
	}
}

func equal[E comparable](t *testing.T, what string, got, want []E) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// says fails unless err holds all the words.
func says(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one that says %q", err, word)
		}
	}
}

func flat(rows []vec) vec { return slices.Concat(rows...) }

func entries(m mat.Matrix) vec { return flat(kml.Rows(m)) }

func gaussian(n, width int, seed uint64) []vec {
	r, X := rand.New(rand.NewPCG(seed, 0)), make([]vec, n)
	for i := range X {
		for range width {
			X[i] = append(X[i], r.NormFloat64())
		}
	}
	return X
}

func mapped[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = f(a)
	}
	return out
}

func every[E any](list []E, step int) (out []E) {
	for i := 0; i < len(list); i += step {
		out = append(out, list[i])
	}
	return out
}

// table returns f of every pair, row by row.
func table[T any](X []T, f func(x, z T) float64) (out vec) {
	for _, x := range X {
		for _, z := range X {
			out = append(out, f(x, z))
		}
	}
	return out
}
