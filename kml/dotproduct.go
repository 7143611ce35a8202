package kml

import "math"

// Linear returns k(x, z) = ⟨x, z⟩.
func Linear() Kernel[Vec] { return newKernel[Vec](linear) }

func linear() *expr {
	return &expr{
		kind: kindLinear, label: "Linear()", psd: true,
		formula: write(atomLevel, "⟨$x, $z⟩", `\langle $x, $z\rangle`),
		prepare: func(X sample) points { return geometry(X, false) },
	}
}

// Poly returns k(x, z) = (⟨x, z⟩ + c)ᵈ, for d ≥ 1 and c ≥ 0; with c < 0 it would
// not be positive semidefinite. In scikit-learn it is degree=d, coef0=c, gamma=1.
func Poly(d int, c float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return poly(d, c) })
}

func poly(d int, c float64) *expr {
	requireAtLeast("Poly's degree", d, 1)
	if c < 0 {
		failf("Poly's constant is %v; below 0 the polynomial is not a kernel, so give 0 or more", c)
	}
	requireFinite("Poly's constant", c)
	e := &expr{kind: kindPoly, numbers: []float64{float64(d), c}, label: call("Poly", d, c), psd: true}
	e.formula = write(productLevel, "(⟨$x, $z⟩ + %[2]v)^%[1]v", `\left(\langle $x, $z\rangle + %[2]v\right)^{%[1]v}`, d, c)
	if c == 0 {
		e.formula = write(productLevel, "⟨$x, $z⟩^%[1]v", `\langle $x, $z\rangle^{%[1]v}`, d)
	}
	return e.ofDots(func(row []float64) {
		for i, v := range row {
			row[i] = power(v+c, d)
		}
	})
}

func power(v float64, n int) float64 {
	p := 1.0
	for ; n > 0; n, v = n>>1, v*v {
		if n&1 == 1 {
			p *= v
		}
	}
	return p
}

// Sigmoid returns k(x, z) = tanh(β0⟨x, z⟩ + β1), scikit-learn's gamma=β0,
// coef0=β1. Unless it is constant it is not positive semidefinite on all of ℝⁿ,
// though it is on some samples. Only the support vector machines accept it on
// a sample where it is not.
func Sigmoid(β0, β1 float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return sigmoid(β0, β1) })
}

func sigmoid(β0, β1 float64) *expr {
	requireFinite("Sigmoid's β0", β0)
	requireFinite("Sigmoid's β1", β1)
	e := &expr{kind: kindSigmoid, numbers: []float64{β0, β1}, label: call("Sigmoid", β0, β1)}
	sign := formula{text: "+", latex: "+"}
	if β1 < 0 {
		sign = formula{text: "−", latex: "-"}
	}
	e.formula = write(atomLevel, "tanh(%[1]v·⟨$x, $z⟩ %[2]v %[3]v)", `\tanh\left(%[1]v\,\langle $x, $z\rangle %[2]v %[3]v\right)`, β0, sign, math.Abs(β1))
	return e.ofDots(each(func(v float64) float64 { return math.Tanh(β0*v + β1) }))
}

func (e *expr) ofDots(apply func(row []float64)) *expr {
	e.prepare = func(X sample) points { return &mappedPoints{geometry(X, false), apply} }
	return e
}
