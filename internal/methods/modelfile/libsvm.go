package modelfile

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// ToLIBSVM returns an SVM's model in LIBSVM's terms. It fails if LIBSVM cannot compute it.
func ToLIBSVM(m *learn.Model) *libsvm.Model {
	result := m.Result.(*learn.SVMResult)
	form := m.Basis.Kernel.LIBSVMForm()
	if m.PlainSumsCancel() {
		fail.Now("some features lie so far from 0, as dates do, that svm-predict's sums would be lost in rounding; "+
			"%s, and fit again", require.ScaleFeatures)
	}
	out := &libsvm.Model{Kernel: form.Kernel, Labels: slices.Clone(m.Classes)}
	points := m.Points
	if form.Scaling != nil {
		points = sample.Of(form.Scaling.Apply(points.Dense()))
		out.Scaling = libsvmScaling(form.Scaling)
	}
	for n, t := range m.Terms {
		// LIBSVM's decision is the negative of ours, and it subtracts rho.
		out.Rho = append(out.Rho, t.Bias)
		if result.Calibrated {
			out.ProbA = append(out.ProbA, -result.Pairs[n].Platt.Slope)
			out.ProbB = append(out.ProbB, result.Pairs[n].Platt.Offset)
		}
	}
	class, coef := libsvmCoefficients(m, form.Factor)
	out.Vectors = make([][]libsvm.Vector, len(m.Classes))
	for i, x := range points.AsSparse() {
		vector := libsvm.Vector{Coef: coef[i], Index: x.Index, Value: x.Value}
		out.Vectors[class[i]] = append(out.Vectors[class[i]], vector)
	}
	return out
}

// libsvmScaling writes a as the map of one range of each feature onto a range of length 1.
func libsvmScaling(a *kernel.Affine) *libsvm.Scaling {
	upperEnds := floats.AddTo(make([]float64, len(a.Shift)), a.Shift, a.Divisor)
	return &libsvm.Scaling{Lower: a.Offset, Upper: a.Offset + 1, Min: a.Shift, Max: upperEnds}
}

// libsvmCoefficients returns the class of each support vector, and its coefficient against
// each of the other classes. LIBSVM's kernels have no factor, so the coefficients take it.
func libsvmCoefficients(m *learn.Model, factor float64) (class []int, coef []sample.Vec) {
	class = make([]int, m.Basis.N)
	coef = linalg.Rows(linalg.NewMatrix(m.Basis.N, len(m.Classes)-1))
	for n, pair := range learn.PairsOf(len(m.Classes)) {
		t := m.Terms[n]
		for k, β := range t.Coef {
			// A vector's list leaves its own class out, so later classes move up one place.
			own, column := pair[1], pair[0]
			if β < 0 {
				own, column = pair[0], pair[1]-1
			}
			i := t.Place(k)
			class[i] = own
			coef[i][column] = libsvm.Product(-β, factor)
		}
	}
	return class, coef
}
