package matrix_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/vec"
)

func Example() {
	A := kml.Dense([]kml.Vec{{1, 2}, {3, 4}})
	x := kml.Vec{1, -1}
	fmt.Println(matrix.MulVec(A, x), matrix.Quadratic(A, kml.Vec{1, 2}))
	fmt.Printf("%.3g\n", matrix.Solve(A, kml.Vec{5, 11}))
	fmt.Println(kml.Rows(matrix.Mul(A, A.T(), matrix.Diagonal(x))))
	fmt.Println(kml.Rows(matrix.Sub(matrix.AddDiagonal(A, 10), matrix.Outer(x, kml.Vec{1, 2}))))
	fmt.Println(kml.Rows(A), x) // they have not changed
	// Output:
	// [-1 -1] 27
	// [1 2]
	// [[5 -11] [11 -25]]
	// [[10 0] [4 16]]
	// [[1 2] [3 4]] [1 -1]
}

func TestEigenOfAGramMatrix(t *testing.T) {
	K := kml.Linear().Gram([]kml.Vec{{1, 1, 0}, {0, 1, 1}}) // 2 on the diagonal, and 1 beside it
	values, vectors := matrix.Eigen(K)
	if vec.Distance(values, kml.Vec{3, 1}) > 1e-14 {
		t.Errorf("the eigenvalues are %v, want 3 and 1", values)
	}
	for i, want := range []kml.Vec{{1, 1}, {1, -1}} {
		if got := math.Abs(vec.Dot(vectors[i], want)); math.Abs(got-math.Sqrt2) > 1e-14 {
			t.Errorf("eigenvector %d is %v, want the unit vector along %v", i, vectors[i], want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	I, wide := matrix.Identity(2), kml.Dense([]kml.Vec{{1, 2, 3}})
	two := kml.Vec{1, 2}
	for want, mistake := range map[string]func(){
		"of 2 × 2 and of 1 × 3":   func() { matrix.Add(I, wide) },
		"multiply 2 × 2 by 1 × 3": func() { matrix.Mul(I, wide) },
		"for each column":         func() { matrix.MulVec(wide, two) },
		"a square one":            func() { matrix.Solve(wide, two) },
		"for each row":            func() { matrix.Quadratic(I, nil) },
		"singular":                func() { matrix.Solve(matrix.Outer(two, two), two) },
		"symmetric":               func() { matrix.Eigen(matrix.Outer(two, kml.Vec{1, 0})) },
		"finite":                  func() { matrix.Eigen(matrix.Scale(math.NaN(), I)) },
		"cannot be 0 × 0":         func() { matrix.Identity(0) },
	} {
		t.Run(want, func(t *testing.T) {
			got := fmt.Sprint(kml.Try(mistake))
			if !strings.HasPrefix(got, "matrix: ") || !strings.Contains(got, want) {
				t.Errorf("kml.Try returned %q", got)
			}
		})
	}
}
