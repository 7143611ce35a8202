package linalg

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// counting returns the matrix with the rows (1, 2, 3), (4, 5, 6) and (7, 8, 9).
func counting() Matrix {
	return Matrix{Rows: 3, Cols: 3, Stride: 3, Data: []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}}
}

func TestAsColumn(t *testing.T) {
	x := []float64{1, 0, -2}
	column := AsColumn(x)
	x[1] = 10 // the column shares x's storage
	same(t, "a product with AsColumn", Mul(counting(), column, false), mat.NewVecDense(3, []float64{15, 42, 69}))
}

func TestColumns(t *testing.T) {
	m := counting()
	got := Columns(View(m, 0, 1, 3, 2))
	clear(m.Data) // the columns are copies
	want := [][]float64{{2, 5, 8}, {3, 6, 9}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDense(t *testing.T) {
	m := counting()
	got := Dense(View(m, 1, 1, 2, 2))
	m.Data[8] = -1 // the result shares m's storage
	if !mat.Equal(got, mat.NewDense(2, 2, []float64{5, 6, 8, -1})) {
		t.Errorf("got\n%v", mat.Formatted(got))
	}
	for _, empty := range []Matrix{NewMatrix(0, 3), NewMatrix(3, 0)} {
		if !Dense(empty).IsEmpty() {
			t.Errorf("a %d×%d matrix does not give an empty one", empty.Rows, empty.Cols)
		}
	}
}

func TestOuterRowMeansAndScaledBy(t *testing.T) {
	for _, n := range []int{1, 5, Stripe + 7} {
		A := random(n, 4)
		s := Outer(A, nil)
		want := product(dense(A), dense(A).T())
		same(t, "Outer", s.Dense(), want)

		means := mat.NewDense(1, n, nil)
		for i := range n {
			means.Set(0, i, mat.Sum(want.RowView(i))/float64(n))
		}
		same(t, "RowMeans", AsRow(s.RowMeans()), means)

		r := Row(random(1, n), 0)
		R := mat.NewDiagDense(n, r)
		same(t, "ScaledBy", s.ScaledBy(r).Dense(), product(R, product(want, R)))
		same(t, "the matrix after ScaledBy", s.Dense(), want)
	}
}

func TestRootFindsTheRank(t *testing.T) {
	const rank = 6
	A := random(Stripe+7, rank)
	want := product(dense(A), dense(A).T())
	p := Outer(A, nil).Root(1e-12, nil)
	if len(p.Pivots) != rank {
		t.Fatalf("it took %d pivots, want %d", len(p.Pivots), rank)
	}
	same(t, "FᵀF", Mul(Transpose(p.Factor), p.Factor, false), want)

	atPivots := mat.NewSymDense(rank, nil)
	for a, i := range p.Pivots {
		for b, j := range p.Pivots {
			atPivots.SetSym(a, b, want.At(i, j))
		}
	}
	var cholesky mat.Cholesky
	ok := cholesky.Factorize(atPivots)
	if !ok {
		t.Fatal("the block at the pivots is singular")
	}
	triangle := p.Triangle()
	L := NewMatrix(rank, rank)
	for i := range rank {
		copy(Row(L, i), triangle.Row(i))
	}
	same(t, "Triangle", L, cholesky.RawU().T())
}

func TestRootStopsAtAShareOfTheLargestEntry(t *testing.T) {
	s := NewSym(4)
	for i, v := range []float64{4, 100, 0.5, 25} {
		s.Row(i)[i] = v
	}
	p := s.Root(0.1, nil)
	if !slices.Equal(p.Pivots, []int{1, 3}) || !slices.Equal(p.Residual, []float64{4, 0, 0.5, 0}) {
		t.Errorf("got the pivots %v and the residual %v", p.Pivots, p.Residual)
	}
}

// Evenly spaced eigenvalues converge so slowly that the basis fills up several times.
func TestTopEigenAcrossRestarts(t *testing.T) {
	const n, k = 400, 3
	multiplied := 0
	timesDiagonal := func(B Matrix) Matrix { // the matrix is diag(0, 1, …, n−1)
		multiplied += B.Rows
		out := NewMatrix(B.Rows, n)
		for r := range B.Rows {
			for j, v := range Row(B, r) {
				Row(out, r)[j] = float64(j) * v
			}
		}
		return out
	}
	values, vectors, err := TopEigen(n, k, timesDiagonal, nil)
	if err != nil {
		t.Fatal(err)
	}
	if multiplied <= leastBasis {
		t.Errorf("only %d vectors were multiplied, so there was no restart", multiplied)
	}
	if !floats.EqualApprox(values, []float64{n - 1, n - 2, n - 3}, 1e-12) {
		t.Errorf("got the eigenvalues %v", values)
	}
	for r := range k {
		axis := make([]float64, n)
		axis[n-1-r] = math.Copysign(1, Row(vectors, r)[n-1-r])
		if !floats.EqualApprox(Row(vectors, r), axis, 1e-7) {
			t.Errorf("eigenvector %d is not axis %d", r, n-1-r)
		}
	}
}

func TestInverse(t *testing.T) {
	const n = 4*Stripe + 37 // more than one band
	s, dense := positive(n)
	var want mat.Dense
	err := errors.Join(want.Inverse(dense), Cholesky(s, nil))
	if err != nil {
		t.Fatal(err)
	}
	inverse := s.Inverse(nil)
	for i := range n {
		if !floats.EqualApprox(inverse.Row(i)[:i+1], want.RawRowView(i)[:i+1], 1e-10) {
			t.Fatalf("row %d differs from gonum's", i)
		}
	}
}
