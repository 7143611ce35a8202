// Package libsvm writes a classifier in the model format of LIBSVM.
package libsvm

import (
	"fmt"
	"math"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Convert returns a *kml.SVMModel in LIBSVM's terms, with the labels that it was trained
// on. Package kml sets it. It lets package datasets give an export other labels, without
// a public function in kml that only datasets would call.
var Convert func(model any) (*Model, error)

// Model is a support vector classifier as LIBSVM stores it. It has a machine for each
// pair of classes, in the order (0, 1), (0, 2), …, (1, 2), …, whose decision
// Σ coef·k(vector, x) − rho is positive for the pair's first class.
type Model struct {
	Kernel       Kernel
	Labels       []int      // of each class, in any order; each fits in 32 bits
	Vectors      [][]Vector // of each class
	Rho          []float64  // of each pair
	ProbA, ProbB []float64  // Platt's sigmoid for each pair; nil without probabilities
	Scaling      *Scaling   // nil if the features are taken as they are
}

// The types of kernel, as a model file names them.
const (
	Linear     = "linear"     // ⟨x, z⟩
	Polynomial = "polynomial" // (Gamma·⟨x, z⟩ + Coef0)^Degree
	RBF        = "rbf"        // exp(−Gamma·‖x − z‖²)
	Sigmoid    = "sigmoid"    // tanh(Gamma·⟨x, z⟩ + Coef0)
)

// Kernel is one of LIBSVM's kernels. A parameter that its type lacks is not written.
type Kernel struct {
	Type         string
	Degree       int
	Gamma, Coef0 float64
}

// Vector is a support vector.
type Vector struct {
	Coef  []float64 // against each of the other classes
	Index []int     // counted from 0; the file counts from 1
	Value []float64
}

// Scaling maps the range from Min[j] to Max[j] of each feature j onto that from Lower to Upper.
type Scaling struct {
	Lower, Upper float64
	Min, Max     []float64
}

// Write writes the model for svm-predict, and any scaling to path + ".range" for svm-scale.
func (m *Model) Write(path string) error {
	if m.Scaling != nil {
		if err := atomicfile.Write(path+".range", m.Scaling.text()); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, m.text())
}

func (m *Model) text() []byte {
	total := 0
	var counts []int
	for _, vectors := range m.Vectors {
		total += len(vectors)
		counts = append(counts, len(vectors))
	}
	text := fmt.Appendf(nil, "svm_type c_svc\n%s", m.Kernel.text())
	text = fmt.Appendf(text, "nr_class %d\ntotal_sv %d\n", len(m.Labels), total)
	text = fmt.Appendf(text, "rho %s\nlabel %s\n", words(m.Rho), words(m.Labels))
	if m.ProbA != nil {
		text = fmt.Appendf(text, "probA %s\nprobB %s\n", words(m.ProbA), words(m.ProbB))
	}
	text = fmt.Appendf(text, "nr_sv %s\nSV\n", words(counts))
	for _, vectors := range m.Vectors {
		for _, v := range vectors {
			text = v.appendLine(text)
		}
	}
	return text
}

func (k Kernel) text() string {
	text := "kernel_type " + k.Type + "\n"
	if k.Type == Polynomial {
		text += fmt.Sprintf("degree %d\n", k.Degree)
	}
	if k.Type != Linear {
		text += fmt.Sprintf("gamma %v\n", k.Gamma)
	}
	if k.Type == Polynomial || k.Type == Sigmoid {
		text += fmt.Sprintf("coef0 %v\n", k.Coef0)
	}
	return text
}

func (v Vector) appendLine(text []byte) []byte {
	text = append(text, words(v.Coef)...)
	for k, value := range v.Value {
		if value != 0 {
			text = fmt.Appendf(text, " %d:%v", v.Index[k]+1, value)
		}
	}
	return append(text, '\n')
}

func (s *Scaling) text() []byte {
	text := fmt.Appendf(nil, "x\n%v %v\n", s.Lower, s.Upper)
	for j := range s.Min {
		text = fmt.Appendf(text, "%d %v %v\n", j+1, s.Min[j], s.Max[j])
	}
	return text
}

// words writes numbers with every digit, and a space between them.
func words[N int | float64](numbers []N) string { return strings.Trim(fmt.Sprint(numbers), "[]") }

// Product returns a·b, and fails if that overflows or underflows. LIBSVM's kernels have no
// factor, so the coefficients take it. The product may be out of range even where the
// kernel's own values are not, as those are multiplied in another order.
func Product(a, b float64) float64 {
	const leastNormal = 0x1p-1022
	product := a * b
	underflows := a != 0 && b != 0 && math.Abs(product) < leastNormal
	if underflows || !num.Finite(product) {
		fail.Now("LIBSVM needs the kernel's factors as one number, which is out of range; scale the features instead")
	}
	return product
}
