package kernel

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// sparse is a kernel of dense vectors, on sparse ones. The kernels that it takes already
// prepare both, so it only changes the type of point.
type sparse struct{ k *Kernel }

func init() { register(sparse{}) }

// Sparse returns k on sparse vectors.
func Sparse(k *Kernel) *Kernel {
	requireSparse("Sparse", k)
	return newKernel(sparse{k: k})
}

// requireSparse fails unless k can prepare sparse vectors, which is what the named caller gives it.
func requireSparse(caller string, k *Kernel) {
	k.Walk(func(node *Kernel) {
		if !node.def.kind().sparse {
			fail.Now("%s has no sparse form; %s takes kernels of dot products or Euclidean distances, "+
				"such as Linear, Poly, RBF and Matern, and their sums and products", node.name, caller)
		}
	})
}

func (sparse) kind() kind {
	return kind{
		name:    "sparse",
		build:   func(s Spec) *Kernel { return Sparse(s.Parts[0]) },
		accepts: sample.IsSparse,
		parts:   1,
		psd:     true,
		bounded: true,
	}
}

func (s sparse) spec() Spec                     { return Spec{Parts: []*Kernel{s.k}} }
func (s sparse) name() string                   { return words.Call("Sparse", s.k.name) }
func (s sparse) formula() formula.Formula       { return s.k.formula }
func (s sparse) prepare(X sample.Sample) points { return s.k.def.prepare(X) }

func (s sparse) splitLinear(*Kernel) Split { return s.k.SplitLinear() }

func (sparse) distributes() {}

func (sparse) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) { return parts[0], true }

func (sparse) backward(t tile, g *gradient) { g.parts[0].add(t) }
