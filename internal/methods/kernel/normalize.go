package kernel

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// normalize is k(x, z) / √(k(x, x)·k(z, z)), the cosine in feature space.
type normalize struct{ k *Kernel }

func init() { register(normalize{}) }

// Normalize returns a kernel's cosines. They are 0 where k(x, x) or k(z, z) is.
func Normalize(k *Kernel) *Kernel { return newKernel(normalize{k: k}) }

func (normalize) kind() kind {
	return kind{
		name:   "normalize",
		build:  func(s Spec) *Kernel { return Normalize(s.Parts[0]) },
		parts:  1,
		psd:    true,
		sparse: true,
	}
}

func (n normalize) spec() Spec   { return Spec{Parts: []*Kernel{n.k}} }
func (n normalize) name() string { return n.k.method("Normalize") }

func (n normalize) formula() formula.Formula {
	k := n.k.formula
	norms := k.Of(formula.X, formula.X).Times(k.Of(formula.Z, formula.Z))
	return formula.Write(formula.Product,
		"%[1]v / √(%[2]v)", `\frac{%[3]v}{\sqrt{%[2]v}}`, k.Within(formula.Product), norms, k)
}

func (n normalize) prepare(X sample.Sample) points {
	inner := n.k.Prepare(X)
	return &normalizedPoints{inner: inner.points, norms: Norms(inner.Diagonal(), 0)}
}

// backward sends weights to k(x, z), and to the k(x, x) and k(z, z) that divide it.
func (n normalize) backward(t tile, g *gradient) {
	rowNorms := Norms(n.k.Prepare(t.X).Diagonal(), 0)
	columnNorms := Norms(n.k.Prepare(t.Z).Diagonal(), 0)
	values := t.values(n.k)
	inner := t
	inner.W = linalg.NewMatrix(t.W.Rows, t.W.Cols)
	ofRows := make([]float64, t.W.Rows)
	ofColumns := make([]float64, t.W.Cols)
	for i, a := range rowNorms {
		for j, b := range columnNorms {
			at := i*t.W.Cols + j
			inner.W.Data[at] = t.W.Data[at] / (a * b)
			half := inner.W.Data[at] * values[at] / 2
			ofRows[i] -= half / (a * a)
			ofColumns[j] -= half / (b * b)
		}
	}
	g.parts[0].add(inner)
	g.parts[0].addDiagonal(t.X, ofRows, t.stretch)
	g.parts[0].addDiagonal(t.Z, ofColumns, t.stretch)
}

// libsvmForm uses that an RBF kernel is 1 on the diagonal, so only its factor goes.
func (normalize) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) {
	form := parts[0]
	ok := form.Kernel.Type == libsvm.RBF && form.Factor > 0
	form.Factor = 1
	return form, ok
}

// Norms returns the square roots of a Gram matrix's diagonal, with +Inf for an entry within
// noise of 0: dividing by it then gives 0.
func Norms(diagonal []float64, noise float64) []float64 {
	norms := make([]float64, len(diagonal))
	for i, d := range diagonal {
		switch {
		case d < -noise:
			fail.Now("k(x, x) is %v at row %d, so that point has no norm to divide by; "+
				"use a positive semidefinite kernel", d, i)
		case d <= noise:
			norms[i] = math.Inf(1)
		default:
			norms[i] = math.Sqrt(d)
		}
	}
	return norms
}

// Cosine returns dot/(a·b), which is exactly 1 for a point of norm a and itself.
func Cosine(dot, a, b float64) float64 {
	if a == b && math.Sqrt(dot) == a {
		return 1
	}
	return dot / (a * b)
}

type normalizedPoints struct {
	inner points
	norms []float64
}

func (p *normalizedPoints) cost() int { return p.inner.cost() + 8 }

func (p *normalizedPoints) at(i int, z points, j int) float64 {
	other := z.(*normalizedPoints)
	return Cosine(p.inner.at(i, other.inner, j), p.norms[i], other.norms[j])
}

func (p *normalizedPoints) bind(columns []int) block {
	fill := p.inner.bind(columns)
	theirs := seq.Pick(p.norms, columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		other := x.(*normalizedPoints)
		fill(dst, ld, other.inner, rows, j0, j1)
		for r, i := range rows {
			row := dst[r*ld:][:j1-j0]
			own := other.norms[i]
			for c, norm := range theirs[j0:j1] {
				row[c] /= own * norm
			}
		}
	}
}
