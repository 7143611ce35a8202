package kml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/seq"
)

// ExportLIBSVM writes an SVM in the model format of LIBSVM, for its svm-predict. The
// kernel must be [Linear], [Poly], [RBF], [RBFGamma] or [Sigmoid], perhaps made [Sparse];
// feature j has LIBSVM's index j + 1. LIBSVM gives tied votes to the first class, where
// this package compares margins.
//
// If the model scales its features, that scaling goes to path + ".range", and data
// must pass through "svm-scale -r" with that file first.
func ExportLIBSVM[T Vec | SparseVec](path string, model *SVMModel[T]) error {
	var text, ranges []byte
	if err := Try(func() {
		if model == nil {
			failf("ExportLIBSVM needs a model, not nil")
		}
		text, ranges = model.core().libsvm()
	}); err != nil {
		return err
	}
	if ranges != nil {
		if err := atomicfile.Write(path+".range", ranges); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, text)
}

func (m *fitted) libsvm() (text, ranges []byte) {
	e, points := m.basis.kernel, m.points
	if e.kind == kindScaled {
		a := affineOf(e.numbers)
		ranges = fmt.Appendf(nil, "x\n%v %v\n", a.offset, a.offset+1)
		for j, shift := range a.shift {
			ranges = fmt.Appendf(ranges, "%d %v %v\n", j+1, shift, shift+a.divisor[j])
		}
		e, points = e.parts[0], sample{a.apply(points.list.([]Vec))}
	}
	if slices.ContainsFunc(m.Classes, func(label int) bool { return label != int(int32(label)) }) {
		failf("LIBSVM's labels have 32 bits, but the model's are %v; number the classes from 0", m.Classes)
	}

	// LIBSVM's decision is positive for a pair's first class, and it lists the
	// support vectors by class, each with a coefficient against every other class.
	c := len(m.Classes)
	class, coef := make([]int, m.basis.n), linalg.Rows(linalg.NewMatrix(m.basis.n, c-1))
	var rho, slopes, offsets []float64
	for n, pair := range pairsOf(c) {
		t := m.Terms[n]
		for k, β := range t.Coef {
			i := t.place(k)
			if β < 0 {
				class[i], coef[i][pair[1]-1] = pair[0], -β
			} else {
				class[i], coef[i][pair[0]] = pair[1], -β
			}
		}
		rho, slopes, offsets = append(rho, t.Bias), append(slopes, -m.Pairs[n].Slope), append(offsets, m.Pairs[n].Offset)
	}
	words := func(list any) string { return strings.Trim(fmt.Sprint(list), "[]") }
	text = fmt.Appendf(nil, "svm_type c_svc\nkernel_type %s\nnr_class %d\ntotal_sv %d\nrho %s\nlabel %s\n", libsvmKernel(e), c, m.basis.n, words(rho), words(m.Classes))
	if m.Calibrated {
		text = fmt.Appendf(text, "probA %s\nprobB %s\n", words(slopes), words(offsets))
	}
	text = append(text, "nr_sv"...)
	for _, rows := range groups(class, c) {
		text = fmt.Appendf(text, " %d", len(rows))
	}
	text = append(text, "\nSV\n"...)
	for _, i := range seq.Argsort(class) {
		var x SparseVec
		if rows, ok := points.list.([]Vec); ok {
			x = SparseVec{seq.UpTo(len(rows[i])), rows[i]}
		} else {
			x = points.list.([]SparseVec)[i]
		}
		text = append(text, words(coef[i])...)
		for k, v := range x.Value {
			if v != 0 {
				text = fmt.Appendf(text, " %d:%v", x.Index[k]+1, v)
			}
		}
		text = append(text, '\n')
	}
	return text, ranges
}

func libsvmKernel(e *expr) string {
	switch p := e.numbers; e.kind {
	case kindSparse:
		return libsvmKernel(e.parts[0])
	case kindLinear:
		return "linear"
	case kindPoly:
		return fmt.Sprintf("polynomial\ndegree %d\ngamma 1\ncoef0 %v", int(p[0]), p[1])
	case kindRBF:
		return fmt.Sprintf("rbf\ngamma %v", 1/(2*p[0]*p[0]))
	case kindRBFGamma:
		return fmt.Sprintf("rbf\ngamma %v", p[0])
	case kindSigmoid:
		return fmt.Sprintf("sigmoid\ngamma %v\ncoef0 %v", p[0], p[1])
	}
	failf("LIBSVM has no kernel like %s; it takes Linear, Poly, RBF and Sigmoid. Use Save instead", e.label)
	return ""
}
