package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"

	a "github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

// exp computes eʸ as 2ᵐ·eʳ, with m = round(y/ln 2) and |r| ≤ ½ ln 2.
//
// Groups of vectors go through each step together, to hide its latency. While
// every result is a normal number, m is simply added to the exponent's bits. A
// group with any other result takes a slower way, which gives the same bits
// wherever both work.
func exp(s a.ISA) {
	const normal = 708 // |y| up to this has a normal result
	s.Func("exp", "func(n int, dst, x *float64, scale float64)")
	n := a.Arg("n")
	dst := a.Arg("dst")
	x := a.Arg("x")
	i := a.Counter()
	scale := s.Spread("scale", 15)
	shared := s.V(14)
	largest := s.V(13)
	series := a.ExpSeries()
	group := func(name string, count int) {
		each := func(step func(r, p op.Op, out op.Mem)) {
			for v := range count {
				step(s.V(2*v), s.V(2*v+1), s.At(dst, i, v))
			}
		}
		with := func(constant float64, step func(r, p op.Op, out op.Mem)) {
			b.VMOVUPD(a.Constant(constant), shared)
			each(step)
		}
		// reduce turns y into r, leaves eʳ in p, and parks m + rounder in out.
		reduce := func() {
			with(math.Log2E, func(y, m op.Op, out op.Mem) {
				b.VMOVUPD(a.Constant(a.Rounder), m)
				b.VFMADD231PD(shared, y, m)
				b.VMOVUPD(m, out)
				b.VSUBPD(a.Constant(a.Rounder), m, m)
			})
			for _, piece := range []float64{a.Ln2Hi, math.Ln2 - a.Ln2Hi} {
				with(piece, func(y, m op.Op, _ op.Mem) { b.VFNMADD231PD(shared, m, y) })
			}
			with(series[len(series)-1], func(_, p op.Op, _ op.Mem) { b.VMOVAPD(shared, p) })
			for degree := len(series) - 2; degree >= 0; degree-- {
				with(series[degree], func(r, p op.Op, _ op.Mem) { b.VFMADD213PD(shared, r, p) })
			}
		}
		a.Loop(name, i, n, count*s.Lanes, func() {
			for v := range count {
				b.VMULPD(s.At(x, i, v), scale, s.V(2*v))
			}
			s.Zero(13)
			with(math.Float64frombits(math.MaxInt64), func(y, size op.Op, _ op.Mem) {
				b.VANDPD(shared, y, size)
				b.VPMAXUD(size, largest, largest) // the upper halves of the bits order the sizes, NaN last
			})
			s.JumpUnlessBelow(largest, a.Constant(normal), name+"Extreme")
			reduce()
			each(func(m, p op.Op, out op.Mem) {
				b.VMOVUPD(out, m)
				b.VPSLLQ(op.U8(52), m, m)
				b.VPADDQ(m, p, p)
				b.VMOVUPD(p, out)
			})
			b.JMP(op.LabelRef(name + "Done"))

			b.Label(name + "Extreme")
			with(-750, func(y, _ op.Op, _ op.Mem) { b.VMAXPD(y, shared, y) }) // in this order, NaN passes through
			with(710, func(y, _ op.Op, _ op.Mem) { b.VMINPD(y, shared, y) })
			reduce()
			each(func(m, p op.Op, out op.Mem) { // 2ᵐ in two halves, each of which has an exponent in range
				b.VMOVUPD(out, m)
				b.VADDPD(a.Constant(2*1023), m, m)
				b.VPSRLQ(op.U8(1), m, shared)
				b.VPSUBQ(shared, m, m)
				for _, half := range []op.Op{shared, m} {
					b.VPSLLQ(op.U8(52), half, half)
					b.VMULPD(half, p, p)
				}
				b.VMOVUPD(p, out)
			})
			b.Label(name + "Done")
		})
	}
	group("six", 6)
	group("one", 1)
	a.End()
}
