package learn

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// GPResult is the Result of GP. The model's one term is the posterior mean.
type GPResult struct {
	Noise         float64 // its variance, on the scaled targets
	Scale         float64 // by which the targets were divided
	LogLikelihood float64 // of the scaled targets

	factor func() *linalg.Sym // of K + Noise·I; it is not stored, but computed on first use
}

// Kind implements Result.
func (*GPResult) Kind() string { return "GP" }

// Summary implements Result.
func (r *GPResult) Summary(*Model) [][]string {
	return [][]string{
		{"noise variance", words.Number(r.Noise * r.Scale * r.Scale)},
		{"log marginal likelihood", words.Number(r.LogLikelihood)},
	}
}

// Consistent implements Result.
func (*GPResult) Consistent(m *Model) bool { return m.isOneFunction() }

func (r *GPResult) attach(m *Model) {
	r.factor = parallel.Lazy(func() *linalg.Sym {
		L := m.Basis.Gram(progress.Ignore)
		L.AddDiagonal(r.Noise)
		err := linalg.Cholesky(L, nil)
		if err != nil {
			failSingular(r.Noise)
		}
		return L
	})
}

// explained returns L⁻¹k(basis, x) for the given points of z, one row each. The dot products
// of those rows are what the data takes from the prior covariance.
func (r *GPResult) explained(m *Model, z kernel.Prepared, rows []int) linalg.Matrix {
	V := linalg.NewMatrix(len(rows), m.Basis.N)
	z.CrossInto(V, rows, m.Basis, seq.UpTo(m.Basis.N), progress.Ignore)
	r.factor().SolveRows(V, nil)
	return V
}

// Variance returns the posterior variance of f at each point.
func (r *GPResult) Variance(m *Model, X sample.Sample) []float64 {
	z := m.Basis.Kernel.Prepare(X)
	variance := z.Diagonal()
	progress.Run("Predicting", func(poll linalg.Poll) {
		for rows := range slices.Chunk(seq.UpTo(z.N), 8*kernel.BlockRows) {
			poll(float64(rows[0]) / float64(z.N))
			for n, v := range linalg.Rows(r.explained(m, z, rows)) {
				i := rows[n]
				variance[i] = max(variance[i]-simd.Dot(v, v), 0) * num.Square(r.Scale)
			}
		}
	})
	return variance
}

// Covariance returns the posterior covariance matrix of f at the points.
func (r *GPResult) Covariance(m *Model, X sample.Sample) *linalg.Sym {
	z := m.Basis.Kernel.Prepare(X)
	bytes := 5*linalg.SymBytes(z.N) + 8*float64(z.N)*float64(m.Basis.N)
	require.Memory("the covariance of "+words.Count(z.N, "point"), bytes, "use Variance, or fewer points")
	C := z.Gram(progress.Ignore)
	C.AddOuter(-1, r.explained(m, z, seq.UpTo(z.N)), nil)
	C.EachRow(func(i int, row []float64) {
		row[i] = max(row[i], 0) // a variance of 0 may round to below it
		floats.Scale(num.Square(r.Scale), row)
	})
	return C
}

// Sample returns n draws of f from the posterior. A pivoted Cholesky factor needs no jitter.
func (r *GPResult) Sample(m *Model, X sample.Sample, n int, seed int64) []sample.Vec {
	require.AtLeast("the number of draws", n, 0)
	require.Memory(words.Count(n, "draw"), 16*float64(n)*float64(X.Len()+3), "ask for fewer")
	if X.Len() == 0 {
		return make([]sample.Vec, n)
	}
	root := r.Covariance(m, X).Root(1e-12, nil).Factor
	random := num.NewRand(seed)
	normal := linalg.NewMatrix(n, root.Rows)
	for i := range normal.Data {
		normal.Data[i] = random.NormFloat64()
	}
	draws := linalg.Rows(linalg.Mul(normal, root, false))
	mean := m.Output(X)
	for _, f := range draws {
		floats.Add(f, mean)
	}
	return draws
}
