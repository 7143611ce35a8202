package kernel

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
)

// LIBSVMForm is a kernel written as a factor times one of LIBSVM's kernels.
//
// So that forms can be combined, a polynomial's Gamma is always 1. The linear kernel is
// the polynomial of degree 1, and a constant is a multiple of that of degree 0.
type LIBSVMForm struct {
	Factor  float64
	Kernel  libsvm.Kernel
	Scaling *Affine // what the points go through first, or nil
}

// LIBSVMForm returns the kernel as a model file of LIBSVM should name it. It fails if there is no such form.
func (k *Kernel) LIBSVMForm() LIBSVMForm {
	form := k.combinedForm()
	if form.hasDegree(1) && form.Kernel.Coef0 == 0 {
		form.Kernel = libsvm.Kernel{Type: libsvm.Linear}
	}
	return form
}

func (k *Kernel) combinedForm() LIBSVMForm {
	var parts []LIBSVMForm
	for _, part := range k.spec.Parts {
		parts = append(parts, part.combinedForm())
	}
	var form LIBSVMForm
	def, ok := k.def.(exportable)
	if ok {
		form, ok = def.libsvmForm(parts)
	}
	if !ok {
		fail.Now("LIBSVM has no kernel like %s; it takes multiples of Linear, Poly, RBF and Sigmoid. Use Save instead",
			k.name)
	}
	return form
}

func polynomialForm(factor float64, degree int, coef0 float64) LIBSVMForm {
	polynomial := libsvm.Kernel{Type: libsvm.Polynomial, Degree: degree, Gamma: 1, Coef0: coef0}
	return LIBSVMForm{Factor: factor, Kernel: polynomial}
}

func constantForm(c float64) LIBSVMForm { return polynomialForm(c, 0, 0) }

func rbfForm(γ float64) LIBSVMForm {
	return LIBSVMForm{Factor: 1, Kernel: libsvm.Kernel{Type: libsvm.RBF, Gamma: γ}}
}

func (f LIBSVMForm) hasDegree(d int) bool {
	return f.Kernel.Type == libsvm.Polynomial && f.Kernel.Degree == d
}

// times returns the form of f·g, if there is one.
func (f LIBSVMForm) times(g LIBSVMForm) (LIBSVMForm, bool) {
	if f.hasDegree(0) {
		f, g = g, f
	}
	alike := f.Kernel.Type == g.Kernel.Type && f.Scaling == g.Scaling
	switch {
	case g.hasDegree(0): // only the factor changes
	case alike && f.Kernel.Type == libsvm.RBF:
		f.Kernel.Gamma += g.Kernel.Gamma
	case alike && f.Kernel.Type == libsvm.Polynomial && f.Kernel.Coef0 == g.Kernel.Coef0:
		f.Kernel.Degree += g.Kernel.Degree
	default:
		return LIBSVMForm{}, false
	}
	f.Factor = libsvm.Product(f.Factor, g.Factor)
	return f, true
}

// pow returns the form of fⁿ, if there is one. It squares and multiplies.
func (f LIBSVMForm) pow(n int) (LIBSVMForm, bool) {
	if n == 0 {
		return constantForm(1), true
	}
	half, ok := f.pow(n / 2)
	if !ok {
		return LIBSVMForm{}, false
	}
	squared, ok := half.times(half)
	if !ok || n%2 == 0 {
		return squared, ok
	}
	return squared.times(f)
}

// plus returns the form of f + g, if there is one.
func (f LIBSVMForm) plus(g LIBSVMForm) (LIBSVMForm, bool) {
	if f.hasDegree(0) {
		f, g = g, f
	}
	switch {
	case f.Kernel == g.Kernel && f.Scaling == g.Scaling:
		f.Factor += g.Factor
	case f.hasDegree(1) && g.hasDegree(0) && f.Factor > 0:
		// a(⟨x, z⟩ + c) + b = a(⟨x, z⟩ + c + b/a)
		f.Kernel.Coef0 += libsvm.Product(g.Factor, 1/f.Factor)
	default:
		return LIBSVMForm{}, false
	}
	return f, true
}
