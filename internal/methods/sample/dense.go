package sample

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Width returns the length of X's rows. It fails unless they all have that length
// and hold only finite numbers.
func Width(X []Vec) int {
	if len(X) == 0 {
		return 0
	}
	width := len(X[0])
	for i, x := range X {
		if len(x) != width {
			fail.Now("row %d has %s but row 0 has %d; give every row the same features",
				i, words.Count(len(x), "value"), width)
		}
		if !simd.Finite(x) {
			j := slices.IndexFunc(x, func(v float64) bool { return !num.Finite(v) })
			failNotFinite(i, j, x[j])
		}
	}
	if width == 0 {
		fail.Now("row 0 has no values; a point needs at least one feature")
	}
	return width
}

func failNotFinite(row, column int, v float64) {
	fail.Now("row %d, column %d is %v; drop that row or fill the value in", row, column, v)
}

// CheckIfDense fails if the points are dense vectors that differ in length or are not finite.
func (s Sample) CheckIfDense() {
	X, isDense := s.List.([]Vec)
	if isDense {
		Width(X)
	}
}

// RequireWidth fails if points with got features meet something made for want.
func RequireWidth(got, want int) {
	if got != want {
		fail.Now("points with %s meet a kernel, model or sample made for %d; give the same features throughout",
			words.Count(got, "feature"), want)
	}
}

// RequireRows fails unless the points are valid and have the given width.
func RequireRows(X []Vec, width int) {
	if len(X) > 0 {
		RequireWidth(Width(X), width)
	}
}

// CloneRows copies X into one block of memory.
func CloneRows(X []Vec) []Vec {
	rest := slices.Concat(X...)
	rows := make([]Vec, len(X))
	for i, x := range X {
		rows[i] = rest[:len(x):len(x)]
		rest = rest[len(x):]
	}
	return rows
}

// MapRows returns a new row of the given width for each row of X, which f fills in.
func MapRows(X []Vec, width int, f func(dst, x Vec)) []Vec {
	what := words.Count(len(X), "row") + " of " + words.Count(width, "feature")
	require.Memory(what, float64(len(X))*(8*float64(width)+24), require.UseBatches)
	flat := make([]float64, len(X)*width)
	out := make([]Vec, len(X))
	for i, x := range X {
		out[i] = flat[i*width:][:width:width]
		f(out[i], x)
	}
	return out
}

// Matrix checks X and copies it into a matrix, one row a point.
func Matrix(X []Vec) linalg.Matrix {
	m := linalg.NewMatrix(len(X), Width(X))
	for i, x := range X {
		copy(linalg.Row(m, i), x)
	}
	return m
}

// Scalars returns a point on the line for each number.
func Scalars(values []float64) []Vec { return CloneRows(slices.Collect(slices.Chunk(values, 1))) }

// ColumnRanges returns the least and the largest value of each feature.
func ColumnRanges(X []Vec) (lo, hi Vec) {
	lo = slices.Clone(X[0])
	hi = slices.Clone(X[0])
	for _, x := range X {
		for j, v := range x {
			lo[j] = min(lo[j], v)
			hi[j] = max(hi[j], v)
		}
	}
	return lo, hi
}

// MedianDistance returns the median distance between points that differ, or 1 if none do.
// Of more than 1,000 points it takes that many, at random with a fixed seed.
func MedianDistance(X []Vec) float64 {
	const most = 1000
	if len(X) > most {
		X = seq.Pick(X, num.NewRand(0).Perm(len(X))[:most])
	}
	var distances []float64
	for i, x := range X {
		for _, z := range X[:i] {
			d := floats.Distance(x, z, 2)
			if d > 0 {
				distances = append(distances, d)
			}
		}
	}
	n := len(distances)
	if n == 0 {
		return 1
	}
	slices.Sort(distances)
	return distances[(n-1)/2]/2 + distances[n/2]/2
}
