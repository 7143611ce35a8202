package sample

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// CheckSparse fails unless every vector has ascending indices and a finite value for each.
func CheckSparse(X []SparseVec) {
	const rowsInTask = 1024
	parallel.For((len(X)+rowsInTask-1)/rowsInTask, func(task int) {
		for i := task * rowsInTask; i < min(len(X), (task+1)*rowsInTask); i++ {
			X[i].check(i)
		}
	})
}

// check fails if x, which is row i, is not well formed.
func (x SparseVec) check(i int) {
	if len(x.Index) != len(x.Value) {
		fail.Now("row %d has %d indices but %d values; give one value for each index", i, len(x.Index), len(x.Value))
	}
	previous := -1
	for k, j := range x.Index {
		if j <= previous {
			fail.Now("row %d has index %d in place %d; indices count from 0 and must ascend", i, j, k)
		}
		previous = j
	}
	if !simd.Finite(x.Value) {
		k := slices.IndexFunc(x.Value, func(v float64) bool { return !num.Finite(v) })
		failNotFinite(i, x.Index[k], x.Value[k])
	}
}

// AsSparse checks dense or sparse vectors, and returns them as sparse ones that share their values.
func (s Sample) AsSparse() []SparseVec {
	dense, isDense := s.List.([]Vec)
	if !isDense {
		CheckSparse(s.Sparse())
		return s.Sparse()
	}
	columns := seq.UpTo(Width(dense))
	rows := make([]SparseVec, len(dense))
	for i, x := range dense {
		rows[i] = SparseVec{Index: columns, Value: x}
	}
	return rows
}

// Gather sets dst to the given coordinates of x, which ascend, and returns it.
func (x SparseVec) Gather(dst []float64, columns []int) []float64 {
	at := 0
	for k, j := range columns {
		for at < len(x.Index) && x.Index[at] < j {
			at++
		}
		dst[k] = 0
		if at < len(x.Index) && x.Index[at] == j {
			dst[k] = x.Value[at]
		}
	}
	return dst
}

// Minus returns x − z.
func (x SparseVec) Minus(z SparseVec) SparseVec {
	columns := seq.Distinct(slices.Concat(x.Index, z.Index))
	values := x.Gather(make([]float64, len(columns)), columns)
	floats.Sub(values, z.Gather(make([]float64, len(columns)), columns))
	return SparseVec{Index: columns, Value: values}
}

// Dot returns ⟨x, z⟩.
func (x SparseVec) Dot(z SparseVec) float64 {
	return floats.Dot(x.Gather(make([]float64, len(z.Index)), z.Index), z.Value)
}

// Combination returns Σ coef[k]·rows[k].
func Combination(rows []SparseVec, coef []float64) SparseVec {
	width, entries := 0, 0
	for _, x := range rows {
		entries += len(x.Index)
		if len(x.Index) > 0 {
			width = max(width, x.Index[len(x.Index)-1]+1)
		}
	}
	if width <= 4*entries {
		return denseCombination(rows, coef, width)
	}
	sums := map[int]float64{}
	for k, x := range rows {
		for at, j := range x.Index {
			sums[j] += coef[k] * x.Value[at]
		}
	}
	sum := SparseVec{Index: slices.Sorted(maps.Keys(sums))}
	for _, j := range sum.Index {
		sum.Value = append(sum.Value, sums[j])
	}
	return sum
}

// denseCombination is Combination for rows whose indices are few enough to add up in an array.
func denseCombination(rows []SparseVec, coef []float64, width int) (sum SparseVec) {
	sums := make([]float64, width)
	occurs := make([]bool, width)
	for k, x := range rows {
		for at, j := range x.Index {
			sums[j] += coef[k] * x.Value[at]
			occurs[j] = true
		}
	}
	for j, v := range sums {
		if occurs[j] {
			sum.Index = append(sum.Index, j)
			sum.Value = append(sum.Value, v)
		}
	}
	return sum
}
