package modelfile

import (
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// storedSums is part of the format. See learn.SumsResult for its fields.
type storedSums struct {
	Count                      int
	Mean, Cross                []float64
	Scatter                    [][]float64 // the rows of the lower triangle
	TargetMean, Squares, Prior float64
}

func writeSums(r *learn.SumsResult, d *description) {
	d.Sums = &storedSums{
		Count: r.Count, Mean: r.Mean, Cross: r.Cross, TargetMean: r.TargetMean, Squares: r.Squares, Prior: r.Prior,
	}
	for i := range r.Scatter.N {
		d.Sums.Scatter = append(d.Sums.Scatter, r.Scatter.Row(i))
	}
}

func readSums(d *description) *learn.SumsResult {
	s := d.Sums
	require.Intact(s != nil, "it lacks its sums")
	for i, row := range s.Scatter {
		require.Intact(len(row) == i+1, "its sums are not a triangle")
	}
	r := &learn.SumsResult{
		Count: s.Count, Mean: s.Mean, Cross: s.Cross, TargetMean: s.TargetMean, Squares: s.Squares, Prior: s.Prior,
	}
	r.Scatter = linalg.NewSym(len(s.Scatter))
	for i, row := range s.Scatter {
		copy(r.Scatter.Row(i), row)
	}
	return r
}
