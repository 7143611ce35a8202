package kernel

import (
	"math/big"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// poly is (⟨x, z⟩ + c)ᵈ.
type poly struct {
	d int
	c float64
}

func init() { register(poly{}) }

// Poly returns the polynomial kernel of degree d and offset c.
func Poly(d int, c float64) *Kernel {
	require.AtLeast("Poly's degree", d, 1)
	if c < 0 {
		fail.Now("Poly's constant is %v; below 0 the polynomial is not a kernel, so give 0 or more", c)
	}
	require.Finite("Poly's constant", c)
	return newKernel(poly{d: d, c: c})
}

func (poly) kind() kind {
	return kind{
		name:    "poly",
		build:   func(s Spec) *Kernel { return Poly(whole(s.Numbers[0]), s.Numbers[1]) },
		accepts: sample.IsDense,
		numbers: []number{{}, tunable("offset")},
		psd:     true,
		sparse:  true,
	}
}

func (k poly) spec() Spec   { return Spec{Numbers: []float64{float64(k.d), k.c}} }
func (k poly) name() string { return words.Call("Poly", k.d, k.c) }

func (k poly) formula() formula.Formula {
	if k.c == 0 {
		return formula.Write(formula.Product, "⟨$x, $z⟩^%[1]v", `\langle $x, $z\rangle^{%[1]v}`, k.d)
	}
	return formula.Write(formula.Product,
		"(⟨$x, $z⟩ + %[2]v)^%[1]v", `\left(\langle $x, $z\rangle + %[2]v\right)^{%[1]v}`, k.d, k.c)
}

func (k poly) prepare(X sample.Sample) points {
	return mapped(dots(X), func(row []float64) {
		for i, v := range row {
			row[i] = num.Power(v+k.c, k.d)
		}
	})
}

func (k poly) backward(t tile, g *gradient) {
	slopes := t.fill(dots)
	num.Apply(slopes, func(v float64) float64 { return float64(k.d) * num.Power(v+k.c, k.d-1) })
	t = t.times(slopes)
	g.own[1] += simd.Sum(t.W.Data)
	t.stretchDots()
}

func (k poly) splitLinear(self *Kernel) Split {
	if k.d > 1 {
		return Split{Rest: self}
	}
	return plainDots(k.c)
}

// vcDimension counts the monomials, and the bias if no monomial is constant.
func (k poly) vcDimension(n int) *big.Int {
	dimension := PolyDim(n, k.d, k.c)
	if k.c == 0 {
		dimension.Add(dimension, big.NewInt(1))
	}
	return dimension
}

func (k poly) libsvmForm([]LIBSVMForm) (LIBSVMForm, bool) { return polynomialForm(1, k.d, k.c), true }

// PolyDim returns the dimension of the feature space of Poly(d, c) on ℝⁿ.
func PolyDim(n, d int, c float64) *big.Int {
	Poly(d, c) // checks them
	require.AtLeast("the points' dimension", n, 1)
	if n > 1<<30 || d > 1<<30 || min(n, d) > 1e5 {
		fail.Now("the dimension for n = %d and d = %d has too many digits to compute", n, d)
	}
	if c > 0 { // the offset acts as one more coordinate
		n++
	}
	return new(big.Int).Binomial(int64(n)+int64(d)-1, int64(d))
}
