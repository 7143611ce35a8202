package linalg

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

func random(r, c int) Matrix {
	m := NewMatrix(r, c)
	source := rand.New(rand.NewPCG(uint64(r), uint64(c)))
	for i := range m.Data {
		m.Data[i] = source.NormFloat64()
	}
	return m
}

func dense(m Matrix) *mat.Dense {
	var d mat.Dense
	d.SetRawMatrix(m)
	return &d
}

func product(a, b mat.Matrix) *mat.Dense {
	var d mat.Dense
	d.Mul(a, b)
	return &d
}

// positive returns AAᵀ + I, both as ours and as gonum computes it.
func positive(n int) (*Sym, *mat.SymDense) {
	A := random(n, 300)
	s := NewSym(n)
	s.AddOuter(1, A, nil)
	s.AddDiagonal(1)
	var want mat.SymDense
	want.SymOuterK(1, dense(A))
	for i := range n {
		want.SetSym(i, i, want.At(i, i)+1)
	}
	return s, &want
}

func same(t *testing.T, what string, got Matrix, want mat.Matrix) {
	t.Helper()
	var d mat.Dense
	d.Sub(dense(got), want)
	if e := mat.Norm(&d, 2) / mat.Norm(want, 2); !(e < 1e-11) {
		t.Errorf("%s differs from gonum's by %g", what, e)
	}
}

func TestAgainstGonum(t *testing.T) {
	for _, path := range simd.Paths() {
		for _, n := range []int{1, 2, 7, 8, 9, 17, 96, 97, 192, 301} {
			t.Run(fmt.Sprint(path, n), func(t *testing.T) {
				defer simd.Use(path)()
				s, want := positive(n)
				same(t, "AddOuter", s.Dense(), want)
				for _, rows := range []int{1, 9, 100} {
					B := random(rows, n)
					same(t, "Sym.Mul", s.Mul(B), product(dense(B), want))
					same(t, "Mul", Mul(B, s.Dense(), false), product(dense(B), want))
					same(t, "Mul by a transpose", Mul(s.Dense(), B, true), product(want, dense(B).T()))
				}

				var eigen mat.EigenSym
				eigen.Factorize(want, false)
				values := eigen.Values(nil)
				slices.Reverse(values)
				same(t, "Eigenvalues", AsRow(Eigenvalues(s, nil)), dense(AsRow(values)))
				got, V := Eigen(s, nil)
				same(t, "Eigen", s.Dense(), product(dense(V).T(), product(mat.NewDiagDense(n, got), dense(V))))
				k := min(n, 5)
				got, V, err := TopEigen(n, k, s.Mul, nil)
				if err != nil {
					t.Fatal(err)
				}
				same(t, "TopEigen", AsRow(got), dense(AsRow(values[:k])))
				same(t, "TopEigen's vectors", Mul(s.Mul(V), V, true), mat.NewDiagDense(k, values[:k]))

				D := s.Dense()
				p := PivotedCholesky(s.Diagonal(), func(dst []float64, i int) { copy(dst, Row(D, i)) }, n, 0, nil)
				same(t, "PivotedCholesky", D, product(dense(p.Factor).T(), dense(p.Factor)))

				var inverse mat.Dense
				err = errors.Join(Cholesky(s, nil), inverse.Inverse(want))
				if err != nil {
					t.Fatal(err)
				}
				R := s.InverseRoot(nil)
				B := random(100, n)
				same(t, "InverseRoot", Mul(R, R, true), &inverse)
				same(t, "Solve", AsRow(s.Solve(Row(B, 0))), product(dense(AsRow(Row(B, 0))), &inverse))
				solved := product(dense(B), dense(R))
				s.SolveRows(B, nil)
				same(t, "SolveRows", B, solved)
			})
		}
	}
}

// The matrix min(i, j), counted from 1, has its eigenvalues in closed form.
func TestEigenvaluesOfALargeMatrix(t *testing.T) {
	for _, n := range []int{255, 513, 800, 1030} {
		s := NewSym(n)
		want := make([]float64, n)
		for i := range n {
			for j := range s.Row(i) {
				s.Row(i)[j] = float64(j + 1)
			}
			want[i] = 1 / square(2*math.Sin(float64(2*i+1)*math.Pi/float64(4*n+2)))
		}
		if worst := floats.Distance(Eigenvalues(s, nil), want, math.Inf(1)); !(worst < 1e-14*want[0]) {
			t.Errorf("n = %d: an eigenvalue is off by %g of the largest", n, worst/want[0])
		}
	}
}

func TestAddOuterInBandsOfBothWidths(t *testing.T) {
	s, want := positive(700)
	same(t, "AddOuter", s.Dense(), want)
}

func TestCholeskyRefusesAnIndefiniteMatrix(t *testing.T) {
	s, _ := positive(200)
	s.Row(150)[150] = -1
	err := Cholesky(s, nil)
	if !errors.Is(err, ErrNotPositiveDefinite) {
		t.Fatalf("got %v", err)
	}
}

func TestRepeatedZeroAndExtremeEigenvalues(t *testing.T) {
	for _, scale := range []float64{1, 1e-200, 1e200} {
		s := NewSym(400)
		for i := range 3 {
			s.Row(7 * i)[7*i] = scale
		}
		want := []float64{scale, scale, scale, 0, 0}
		top, _, err := TopEigen(400, 5, s.Mul, nil)
		for _, got := range [][]float64{top, Eigenvalues(s, nil)[:5]} {
			if err != nil || floats.Distance(got, want, math.Inf(1)) > 1e-12*scale {
				t.Errorf("scale %g: got %v, %v", scale, got, err)
			}
		}
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results [2][]float64
	for i, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		s, _ := positive(1100)
		results[i] = slices.Concat(Eigenvalues(s, nil), s.Mul(random(9, 1100)).Data)
		err := Cholesky(s, nil)
		if err != nil {
			t.Fatal(err)
		}
		results[i] = append(results[i], s.Row(1099)...)
	}
	if !slices.Equal(results[0], results[1]) {
		t.Error("one core and five give different bits")
	}
}

func BenchmarkCholesky5000(b *testing.B) {
	s, _ := positive(5000)
	for b.Loop() {
		err := Cholesky(s.Clone(), nil)
		if err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEigenvalues2000(b *testing.B) {
	s, _ := positive(2000)
	for b.Loop() {
		Eigenvalues(s, nil)
	}
}

func BenchmarkAddOuter2000(b *testing.B) {
	s := NewSym(2000)
	A := random(2000, 2000)
	for b.Loop() {
		s.AddOuter(1, A, nil)
	}
}

func BenchmarkSymMul5000(b *testing.B) {
	s, _ := positive(5000)
	for _, rows := range []int{1, 8} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			B := random(rows, 5000)
			for b.Loop() {
				s.Mul(B)
			}
		})
	}
}
