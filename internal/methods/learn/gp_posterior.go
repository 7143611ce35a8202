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
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Posterior is what a GP believes of f, or of the part of f that one summand of its kernel
// stands for (Rasmussen and Williams, 2006, section 5.4.3).
type Posterior struct {
	model  *Model
	result *GPResult
	prior  kernel.Prepared // the model's basis, under the kernel or that summand
}

// Kernel returns the prior covariance, on the scaled targets.
func (p Posterior) Kernel() *kernel.Kernel { return p.prior.Kernel }

// Name returns the name of the prior covariance, in the targets' units.
func (p Posterior) Name() string { return p.result.shownKernel(p.prior.Kernel).Name() }

// Mean returns the posterior mean at each point, without the model's bias.
func (p Posterior) Mean(X sample.Sample) []float64 {
	f := p.model.Terms[0]
	f.Bias = 0
	return p.prior.ValuesOf(f, p.prior.Kernel.Prepare(X), progress.Ignore)
}

// corrections returns two matrices with a row for each of the given points of z. The posterior
// covariance is the prior's, less the dot products of the first's rows, plus those of the second's.
// The second is empty unless there are landmarks, whose own values are uncertain.
func (p Posterior) corrections(z kernel.Prepared, rows []int) (explained, uncertain linalg.Matrix) {
	p.prior.Admit(z)
	explained = linalg.NewMatrix(len(rows), p.prior.N)
	z.CrossInto(explained, rows, p.prior, seq.UpTo(p.prior.N), progress.Ignore)
	p.result.factor().SolveRows(explained, nil)
	if p.result.Precision == nil {
		return explained, linalg.NewMatrix(len(rows), 0)
	}
	uncertain = explained
	uncertain.Data = slices.Clone(explained.Data)
	p.result.Precision.SolveRows(uncertain, nil)
	return explained, uncertain
}

// Variance returns the posterior variance at each point.
func (p Posterior) Variance(X sample.Sample) []float64 {
	return num.Scaled(num.Square(p.result.Scales[0]), p.scaledVariance(X))
}

func (p Posterior) scaledVariance(X sample.Sample) []float64 {
	z := p.prior.Kernel.Prepare(X)
	variance := z.Diagonal()
	inBlocks(z.N, func(rows []int) {
		explained, uncertain := p.corrections(z, rows)
		for n, i := range rows {
			variance[i] = max(variance[i]-squaredNorm(linalg.Row(explained, n)), 0) + squaredNorm(linalg.Row(uncertain, n))
		}
	})
	return variance
}

// inBlocks goes through n points, some at a time, under a progress bar.
func inBlocks(n int, predict func(rows []int)) {
	progress.Run("Predicting", func(poll linalg.Poll) {
		for rows := range slices.Chunk(seq.UpTo(n), 8*kernel.BlockRows) {
			poll(float64(rows[0]) / float64(n))
			predict(rows)
		}
	})
}

func squaredNorm(v []float64) float64 { return simd.Dot(v, v) }

// Covariance returns the posterior covariance matrix at the points.
func (p Posterior) Covariance(X sample.Sample) *linalg.Sym {
	z := p.prior.Kernel.Prepare(X)
	bytes := 5*linalg.SymBytes(z.N) + 16*float64(z.N)*float64(p.prior.N)
	require.Memory("the covariance of "+words.Count(z.N, "point"), bytes, "use Variance, or fewer points")
	C := z.Gram(progress.Ignore)
	explained, uncertain := p.corrections(z, seq.UpTo(z.N))
	C.AddOuter(-1, explained, nil)
	C.AddOuter(1, uncertain, nil)
	C.EachRow(func(i int, row []float64) {
		row[i] = max(row[i], 0) // a variance of 0 may round to below it
		floats.Scale(num.Square(p.result.Scales[0]), row)
	})
	return C
}

// Sample returns n draws of the model's f, with its bias. A pivoted Cholesky factor needs no jitter.
func (p Posterior) Sample(X sample.Sample, n int, seed int64) []sample.Vec {
	require.AtLeast("the number of draws", n, 0)
	require.Memory(words.Count(n, "draw"), 16*float64(n)*float64(X.Len()+3), "ask for fewer")
	if X.Len() == 0 {
		return make([]sample.Vec, n)
	}
	root := p.Covariance(X).Root(1e-12, nil).Factor
	random := num.NewRand(seed)
	normal := linalg.NewMatrix(n, root.Rows)
	for i := range normal.Data {
		normal.Data[i] = random.NormFloat64()
	}
	draws := linalg.Rows(linalg.Mul(normal, root, false))
	mean := p.model.Output(X)
	for _, f := range draws {
		floats.Add(f, mean)
	}
	return draws
}
