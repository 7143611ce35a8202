package learn

import (
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// GPResult is the Result of GP. The model has a term for each target, its posterior mean.
// The kernel and the noise are those of the scaled targets.
type GPResult struct {
	Noise         float64   // its variance, or the mean of RowNoise
	RowNoise      []float64 // the variance at each training row, or nil
	Scales        []float64 // by which each target was divided
	LogLikelihood float64   // or the bound on it
	Warnings      []string  // of tuning

	Landmarks Landmarks
	Precision *linalg.Sym // with landmarks, the Cholesky factor of B: see gp_sparse.go

	factor func() *linalg.Sym // of the basis's covariance; it is not stored, but computed on first use
}

// Kind implements Result.
func (*GPResult) Kind() string { return "GP" }

// Summary implements Result.
func (r *GPResult) Summary(*Model) [][]string {
	return r.summary(words.Number(r.Noise * r.Scales[0] * r.Scales[0]))
}

func (r *GPResult) summary(noise string) [][]string {
	noiseName, likelihoodName := "noise variance", "log marginal likelihood"
	if r.RowNoise != nil {
		noiseName = "mean " + noiseName
	}
	var rows [][]string
	if r.Precision != nil {
		likelihoodName = "bound on the " + likelihoodName
		rows = append(rows, []string{"landmarks", strconv.Itoa(r.Precision.N)})
	}
	rows = append(rows, []string{noiseName, noise}, []string{likelihoodName, words.Number(r.LogLikelihood)})
	return append(rows, warningRows(r.Warnings)...)
}

// shownKernel gives the summary the kernel in the targets' units, in which it has the noise.
func (r *GPResult) shownKernel(k *kernel.Kernel) *kernel.Kernel {
	if r.Scales[0] == 1 {
		return k
	}
	return k.Magnified(num.Square(r.Scales[0]))
}

// Consistent implements Result.
func (r *GPResult) Consistent(m *Model) bool { return len(m.Terms) == 1 && r.fits(m) }

func (r *GPResult) fits(m *Model) bool {
	hasNoise := r.RowNoise == nil || len(r.RowNoise) == m.Rows
	hasPrecision := r.Precision == nil || r.Precision.N == m.Basis.N
	return len(m.Classes) == 0 && len(r.Scales) == len(m.Terms) && len(m.Support) == m.Basis.N && hasNoise && hasPrecision
}

func (r *GPResult) attach(m *Model) {
	r.factor = parallel.Lazy(func() *linalg.Sym {
		if r.Precision != nil {
			return landmarkFactor(m.Basis, progress.Ignore)
		}
		L := m.Basis.Gram(progress.Ignore)
		for i, row := range m.Support {
			if r.RowNoise == nil {
				L.Row(i)[i] += r.Noise
			} else {
				L.Row(i)[i] += r.RowNoise[row]
			}
		}
		err := linalg.Cholesky(L, nil)
		if err != nil {
			failSingular(r.Noise)
		}
		return L
	})
}

// Learner returns the learner that gives the model again without tuning.
func (r *GPResult) Learner(m *Model) (Setup, GP) {
	setup := Setup{Kernel: m.Basis.Kernel}
	o := GP{Noise: r.Noise, Tuning: DefaultTuning, Landmarks: r.Landmarks, RowNoise: r.RowNoise != nil}
	for c, t := range m.Terms { // a scaling that changed nothing need not be repeated
		o.ScaleTargets = o.ScaleTargets || t.Bias != 0 || r.Scales[c] != 1
	}
	if o.RowNoise {
		o.Noise = 0
		setup.Weights = Weights{Rows: r.RowVariances(), AreVariances: true}
	}
	return setup, o
}

// RowVariances returns RowNoise in the targets' units.
func (r *GPResult) RowVariances() []float64 {
	if r.RowNoise == nil {
		return nil
	}
	return num.Scaled(num.Square(r.Scales[0]), r.RowNoise)
}

// Posterior returns that of the first target's f.
func (r *GPResult) Posterior(m *Model) Posterior {
	return Posterior{model: m, result: r, prior: m.Basis}
}

// Terms returns the posterior of each summand of the kernel.
func (r *GPResult) Terms(m *Model) (terms []Posterior) {
	for _, k := range m.Basis.Kernel.Summands() {
		terms = append(terms, Posterior{model: m, result: r, prior: k.Prepare(m.Points)})
	}
	return terms
}

// MultiGPResult is the Result of GP for several targets.
type MultiGPResult struct{ GPResult }

// Kind implements Result.
func (*MultiGPResult) Kind() string { return "MultiGP" }

// Summary implements Result.
func (r *MultiGPResult) Summary(m *Model) [][]string {
	noise := words.Number(r.Noise)
	if slices.ContainsFunc(r.Scales, func(scale float64) bool { return scale != 1 }) {
		noise += ", as is the kernel for standardised targets"
	}
	return append([][]string{{"targets", strconv.Itoa(len(m.Terms))}}, r.summary(noise)...)
}

// shownKernel keeps the kernel as it is, because each target has its own unit.
func (*MultiGPResult) shownKernel(k *kernel.Kernel) *kernel.Kernel { return k }

// Consistent implements Result.
func (r *MultiGPResult) Consistent(m *Model) bool { return r.fits(m) }

// InUnits returns a variance of the scaled targets in each target's units.
func (r *MultiGPResult) InUnits(variance float64) []float64 {
	return num.Scaled(variance, num.Products(r.Scales, r.Scales))
}

// Variances returns a row for each point, with the posterior variance of each target's f.
func (r *MultiGPResult) Variances(m *Model, X sample.Sample) []sample.Vec {
	rows := make([]sample.Vec, X.Len())
	for i, variance := range r.Posterior(m).scaledVariance(X) {
		rows[i] = r.InUnits(variance)
	}
	return rows
}
