package kml

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/methods/libsvm"
)

// libsvmForm is a kernel written as a factor times one of LIBSVM's kernels.
//
// So that forms can be combined, a polynomial's Gamma is always 1. The linear kernel is
// the polynomial of degree 1, and a constant is a multiple of that of degree 0.
type libsvmForm struct {
	factor float64
	kernel libsvm.Kernel
	scaled *expr // the node of kindScaled whose scaling the points go through first, if any
}

func polynomialForm(factor float64, degree int, coef0 float64) libsvmForm {
	kernel := libsvm.Kernel{Type: libsvm.Polynomial, Degree: degree, Gamma: 1, Coef0: coef0}
	return libsvmForm{factor: factor, kernel: kernel}
}

func constantForm(c float64) libsvmForm { return polynomialForm(c, 0, 0) }

func rbfForm(γ float64) libsvmForm {
	return libsvmForm{factor: 1, kernel: libsvm.Kernel{Type: libsvm.RBF, Gamma: γ}}
}

func (f libsvmForm) hasDegree(d int) bool {
	return f.kernel.Type == libsvm.Polynomial && f.kernel.Degree == d
}

// written returns the kernel as the file should name it.
func (f libsvmForm) written() libsvm.Kernel {
	if f.hasDegree(1) && f.kernel.Coef0 == 0 {
		return libsvm.Kernel{Type: libsvm.Linear}
	}
	return f.kernel
}

// libsvmFormOf returns the form of a kernel, and fails if it has none.
func libsvmFormOf(e *expr) libsvmForm {
	parts := make([]libsvmForm, len(e.parts))
	for i, part := range e.parts {
		parts[i] = libsvmFormOf(part)
	}
	form, ok := libsvmFormOfNode(e, parts)
	if !ok {
		failf("LIBSVM has no kernel like %s; it takes multiples of Linear, Poly, RBF and Sigmoid. Use Save instead",
			e.label)
	}
	return form
}

// libsvmFormOfNode returns the form of a kernel, given the forms of its parts.
func libsvmFormOfNode(e *expr, parts []libsvmForm) (form libsvmForm, ok bool) {
	p := e.numbers
	switch e.kind {
	case kindConstant:
		return constantForm(p[0]), true
	case kindLinear:
		return polynomialForm(1, 1, 0), true
	case kindPoly:
		return polynomialForm(1, int(p[0]), p[1]), true
	case kindRBF:
		return rbfForm(1 / (2 * p[0] * p[0])), true
	case kindRBFGamma:
		return rbfForm(p[0]), true
	case kindSigmoid:
		return libsvmForm{factor: 1, kernel: libsvm.Kernel{Type: libsvm.Sigmoid, Gamma: p[0], Coef0: p[1]}}, true
	case kindSparse:
		return parts[0], true
	case kindScale:
		return parts[0].times(constantForm(p[0]))
	case kindTimes:
		return parts[0].times(parts[1])
	case kindPlus:
		return parts[0].plus(parts[1])
	case kindPow:
		return parts[0].pow(int(p[0]))
	case kindNormalize: // an RBF kernel is 1 on the diagonal, so only its factor goes
		form = parts[0]
		form.factor = 1
		return form, form.kernel.Type == libsvm.RBF && parts[0].factor > 0
	case kindScaled: // svm-scale applies one scaling
		form = parts[0]
		form.scaled = e
		return form, parts[0].scaled == nil
	}
	return libsvmForm{}, false
}

// times returns the form of f·g, if there is one.
func (f libsvmForm) times(g libsvmForm) (libsvmForm, bool) {
	if f.hasDegree(0) {
		f, g = g, f
	}
	alike := f.kernel.Type == g.kernel.Type && f.scaled == g.scaled
	switch {
	case g.hasDegree(0): // only the factor changes
	case alike && f.kernel.Type == libsvm.RBF:
		f.kernel.Gamma += g.kernel.Gamma
	case alike && f.kernel.Type == libsvm.Polynomial && f.kernel.Coef0 == g.kernel.Coef0:
		f.kernel.Degree += g.kernel.Degree
	default:
		return libsvmForm{}, false
	}
	f.factor = productInRange(f.factor, g.factor)
	return f, true
}

// pow returns the form of fⁿ, if there is one. It squares and multiplies.
func (f libsvmForm) pow(n int) (libsvmForm, bool) {
	if n == 0 {
		return constantForm(1), true
	}
	half, ok := f.pow(n / 2)
	if !ok {
		return libsvmForm{}, false
	}
	squared, ok := half.times(half)
	if !ok || n%2 == 0 {
		return squared, ok
	}
	return squared.times(f)
}

// plus returns the form of f + g, if there is one.
func (f libsvmForm) plus(g libsvmForm) (libsvmForm, bool) {
	if f.hasDegree(0) {
		f, g = g, f
	}
	switch {
	case f.kernel == g.kernel && f.scaled == g.scaled:
		f.factor += g.factor
	case f.hasDegree(1) && g.hasDegree(0) && f.factor > 0:
		// a(⟨x, z⟩ + c) + b = a(⟨x, z⟩ + c + b/a)
		f.kernel.Coef0 += productInRange(g.factor, 1/f.factor)
	default:
		return libsvmForm{}, false
	}
	return f, true
}

// productInRange returns a·b, and fails if that overflows or underflows. The kernel's own
// values may not, as they are multiplied in another order.
func productInRange(a, b float64) float64 {
	const leastNormal = 0x1p-1022
	product := a * b
	underflows := a != 0 && b != 0 && math.Abs(product) < leastNormal
	if underflows || !finite(product) {
		failf("LIBSVM needs the kernel's factors as one number, which is out of range; scale the features instead")
	}
	return product
}
