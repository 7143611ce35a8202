package kml

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// ExportLIBSVM writes an SVM in the model format of LIBSVM, for its svm-predict.
//
// The file's labels are the ints that Fit was given. For a set of package datasets those
// are class numbers from 0, and not the labels in its file, so svm-predict would count
// right answers as wrong: export such a model with datasets.ExportLIBSVM.
//
// The kernel must be [Linear], [Poly], [RBF], [RBFGamma] or [Sigmoid], perhaps made
// [Sparse], and perhaps multiplied by [Kernel.Scale]. Sums, products and powers that come
// to such a kernel are exported too. Feature j has LIBSVM's index j + 1. LIBSVM gives
// tied votes to the first class, where this package compares margins.
//
// If the model scales its features, that scaling goes to path + ".range", and data
// must pass through "svm-scale -r" with that file first.
func ExportLIBSVM[T Vec | SparseVec](path string, model *SVMModel[T]) error {
	converted, err := model.toLIBSVM()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(converted.Labels, func(label int) bool { return label != int(int32(label)) }) {
		return errorf("LIBSVM's labels have 32 bits, but the model's are %v; number the classes from 0",
			converted.Labels)
	}
	return converted.Write(path)
}

func init() {
	type convertible interface{ toLIBSVM() (*libsvm.Model, error) }
	libsvm.Convert = func(model any) (*libsvm.Model, error) { return model.(convertible).toLIBSVM() }
}

func (m *SVMModel[T]) toLIBSVM() (converted *libsvm.Model, err error) {
	if m == nil {
		return nil, errorf("ExportLIBSVM needs a model, not nil")
	}
	err = Try(func() { converted = m.core().libsvm() })
	return converted, err
}

func (m *fitted) libsvm() *libsvm.Model {
	form := libsvmFormOf(m.basis.kernel)
	m.requirePlainSums()
	out := &libsvm.Model{Kernel: form.written(), Labels: slices.Clone(m.Classes)}
	points := m.points
	if form.scaled != nil {
		a := affineOf(form.scaled.numbers)
		points = sample{a.apply(points.list.([]Vec))}
		out.Scaling = &libsvm.Scaling{Lower: a.offset, Upper: a.offset + 1, Min: a.shift}
		for j, shift := range a.shift {
			out.Scaling.Max = append(out.Scaling.Max, shift+a.divisor[j])
		}
	}
	for n, t := range m.Terms {
		// LIBSVM's decision is the negative of ours, and it subtracts rho.
		out.Rho = append(out.Rho, t.Bias)
		if m.Calibrated {
			out.ProbA = append(out.ProbA, -m.Pairs[n].Slope)
			out.ProbB = append(out.ProbB, m.Pairs[n].Offset)
		}
	}
	class, coef := m.libsvmCoefficients(form.factor)
	out.Vectors = make([][]libsvm.Vector, len(m.Classes))
	for i, c := range class {
		x := sparseRow(points, i)
		out.Vectors[c] = append(out.Vectors[c], libsvm.Vector{Coef: coef[i], Index: x.Index, Value: x.Value})
	}
	return out
}

// requirePlainSums fails if the model needs its shifted form, which LIBSVM lacks.
func (m *fitted) requirePlainSums() {
	if m.Shifted == nil {
		return
	}
	diagonal := m.basis.diagonal()
	for n := range m.Terms {
		if roundingError(diagonal, m.function(n).coef) > worstError {
			failf("some features lie so far from 0, as dates do, that svm-predict's sums would be lost in rounding; "+
				"%s, and fit again", scaleFeatures)
		}
	}
}

// libsvmCoefficients returns the class of each support vector, and its coefficient against
// each of the other classes. LIBSVM's kernels have no factor, so the coefficients take it.
func (m *fitted) libsvmCoefficients(factor float64) (class []int, coef []Vec) {
	class = make([]int, m.basis.n)
	coef = linalg.Rows(linalg.NewMatrix(m.basis.n, len(m.Classes)-1))
	for n, pair := range pairsOf(len(m.Classes)) {
		t := m.Terms[n]
		for k, β := range t.Coef {
			// A vector's list leaves its own class out, so later classes move up one place.
			own, column := pair[1], pair[0]
			if β < 0 {
				own, column = pair[0], pair[1]-1
			}
			i := t.place(k)
			class[i] = own
			coef[i][column] = productInRange(-β, factor)
		}
	}
	return class, coef
}

// sparseRow returns point i of a sample of dense or sparse vectors.
func sparseRow(points sample, i int) SparseVec {
	if rows, isDense := points.list.([]Vec); isDense {
		return SparseVec{Index: seq.UpTo(len(rows[i])), Value: rows[i]}
	}
	return points.list.([]SparseVec)[i]
}
