package rkhs

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// MMDWitness returns μ_X − μ_Z, the difference of the samples' means in feature space. Among
// functions of its norm, it is the one whose means on X and on Z differ most (Gretton and
// others, 2012). It keeps copies of the points.
func MMDWitness(k *kernel.Kernel, X, Z sample.Sample) *Function {
	m, n := X.Len(), Z.Len()
	require.AtLeast("the size of the smaller sample", min(m, n), 1)
	if sample.IsDense(X.PointType()) { // before they are joined, so that an error has each one's own rows
		sample.RequireWidth(sample.Width(Z.Dense()), sample.Width(X.Dense()))
	}
	both := X.Concat(Z).Clone()
	α := slices.Concat(num.Repeat(1/float64(m), m), num.Repeat(-1/float64(n), n))
	return Span(k.Learn(both), both, α)
}
