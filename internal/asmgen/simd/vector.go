package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"

	a "github.com/kernelbook/kernelbook/internal/asmgen"
)

// Every routine here takes a whole number of vectors.

func reductions(s a.ISA) {
	reduction := func(name string, add func(x, y, sum op.Op)) {
		s.Func(name, "func(n int, x, y *float64) float64")
		n, x, y, i := a.Arg("n"), a.Arg("x"), a.Arg("y"), a.Counter()
		s.Zero(0, 1, 2, 3)
		one := func(v int) {
			b.VMOVUPD(s.At(x, i, v), s.V(4+v))
			add(s.V(4+v), s.At(y, i, v), s.V(v))
		}
		a.Loop("four", i, n, 4*s.Lanes, func() { one(0); one(1); one(2); one(3) })
		a.Loop("one", i, n, s.Lanes, func() { one(0) })
		b.VADDPD(s.V(1), s.V(0), s.V(0))
		b.VADDPD(s.V(3), s.V(2), s.V(2))
		b.VADDPD(s.V(2), s.V(0), s.V(0))
		a.Return(s.Reduce(b.VADDPD, 0, 1), 0)
		a.End()
	}
	reduction("dot", func(x, y, sum op.Op) { b.VFMADD231PD(y, x, sum) })
	reduction("sqDist", func(x, y, sum op.Op) {
		b.VSUBPD(y, x, x)
		b.VFMADD231PD(x, x, sum)
	})
	reduction("sum", func(x, _, sum op.Op) { b.VADDPD(x, sum, sum) })
}

func axpy(s a.ISA) {
	s.Func("axpy", "func(n int, alpha float64, x, y *float64)")
	n, x, y, i, alpha := a.Arg("n"), a.Arg("x"), a.Arg("y"), a.Counter(), s.Spread("alpha", 4)
	one := func(v int) {
		b.VMOVUPD(s.At(y, i, v), s.V(v))
		b.VFMADD231PD(s.At(x, i, v), alpha, s.V(v))
		b.VMOVUPD(s.V(v), s.At(y, i, v))
	}
	a.Loop("four", i, n, 4*s.Lanes, func() { one(0); one(1); one(2); one(3) })
	a.Loop("one", i, n, s.Lanes, func() { one(0) })
	a.End()
}

func expand(s a.ISA) {
	s.Func("expand", "func(n int, x, norms *float64, own, share float64) float64")
	n, x, norms, i := a.Arg("n"), a.Arg("x"), a.Arg("norms"), a.Counter()
	own, share, size, d := s.Spread("own", 2), s.Spread("share", 3), s.V(4), s.V(5)
	s.Zero(0)
	a.Loop("one", i, n, s.Lanes, func() {
		b.VADDPD(s.At(norms, i, 0), own, size)
		b.VADDPD(s.At(x, i, 0), size, d)
		b.VMOVUPD(d, s.At(x, i, 0))
		b.VFNMADD231PD(share, size, d)
		b.VMINPD(d, s.V(0), s.V(0))
	})
	a.Return(s.Reduce(b.VMINPD, 0, 1), 0)
	a.End()
}

// exp computes 2ᵐ·eʳ with m = round(y/ln 2) and |r| ≤ ½ ln 2, where Taylor's
// series of degree 13 is exact to 5e-18.
func exp(s a.ISA) {
	const ln2Hi = 0x1.62e42feep-1 // m·ln2Hi is exact
	s.Func("exp", "func(n int, dst, x *float64, scale float64)")
	n, dst, x, i, scale := a.Arg("n"), a.Arg("dst"), a.Arg("x"), a.Counter(), s.Spread("scale", 15)
	least, most, coefficient := s.V(14), s.V(13), s.V(12)
	b.VMOVUPD(a.Constant(-750), least)
	b.VMOVUPD(a.Constant(710), most)
	round := func(v op.Op) {
		if s.Wide() {
			b.VRNDSCALEPD(op.U8(8), v, v)
		} else {
			b.VROUNDPD(op.U8(8), v, v)
		}
	}
	// Several vectors go through each step together, to hide its latency.
	group := func(count int) func() {
		each := func(step func(v int, r, m, p op.Op)) {
			for v := range count {
				step(v, s.V(3*v), s.V(3*v+1), s.V(3*v+2))
			}
		}
		return func() {
			each(func(v int, r, m, p op.Op) {
				b.VMULPD(s.At(x, i, v), scale, r)
				b.VMAXPD(r, least, r) // in this order, NaN passes through
				b.VMINPD(r, most, r)
				b.VMULPD(a.Constant(math.Log2E), r, m)
				round(m)
				b.VFNMADD231PD(a.Constant(ln2Hi), m, r)
				b.VFNMADD231PD(a.Constant(math.Ln2-ln2Hi), m, r)
				b.VMOVUPD(a.Constant(1/math.Gamma(14)), p)
			})
			for degree := 12.0; degree >= 0; degree-- {
				b.VMOVUPD(a.Constant(1/math.Gamma(degree+1)), coefficient)
				each(func(_ int, r, _, p op.Op) { b.VFMADD213PD(coefficient, r, p) })
			}
			each(func(v int, r, m, p op.Op) {
				if s.Wide() {
					b.VSCALEFPD(m, p, p)
				} else { // 2ᵐ in two halves, each of which has an exponent in range
					b.VMULPD(a.Constant(0.5), m, r)
					round(r)
					b.VSUBPD(r, m, m)
					for _, half := range []op.Op{r, m} {
						b.VADDPD(a.Constant(1<<52+1023), half, half)
						b.VPSLLQ(op.U8(52), half, half)
						b.VMULPD(half, p, p)
					}
				}
				b.VMOVUPD(p, s.At(dst, i, v))
			})
		}
	}
	a.Loop("four", i, n, 4*s.Lanes, group(4))
	a.Loop("one", i, n, s.Lanes, group(1))
	a.End()
}

// peak runs 12n fused multiply-adds on registers.
func peak(s a.ISA) {
	b.TEXT("peak"+s.Name, b.NOSPLIT, "func(n int)")
	n, i := a.Arg("n"), a.Counter()
	s.Zero(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	a.Loop("all", i, n, 1, func() {
		for v := range 12 {
			b.VFMADD231PD(s.V(12), s.V(12), s.V(v))
		}
	})
	a.End()
}
