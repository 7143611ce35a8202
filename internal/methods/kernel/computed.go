package kernel

import (
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// computed is a kernel that the library makes for its own calculations. It is not registered,
// because no user sees it and no file holds it.
type computed func(X sample.Sample) points

func (computed) kind() kind                       { return kind{} }
func (computed) spec() Spec                       { return Spec{} }
func (computed) name() string                     { return "" }
func (computed) formula() formula.Formula         { return formula.Formula{} }
func (c computed) prepare(X sample.Sample) points { return c(X) }

// standIn returns a kernel that prepares points in another way than k does, but goes by k's
// name in messages, and is positive semidefinite if k is.
func (k *Kernel) standIn(prepare computed) *Kernel {
	return &Kernel{def: prepare, name: k.name, psd: k.psd, opaque: k.opaque}
}

// SquaredDistances returns the matrix of ‖xᵢ − xⱼ‖² for dense vectors. See Kernel.Profile.
func SquaredDistances(X sample.Sample, poll linalg.Poll) *linalg.Sym {
	k := &Kernel{def: computed(squaredDistances), name: "distance", bounded: true}
	return k.Prepare(X).Gram(poll)
}
