package main

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"

	a "github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

// row is tiles for a single row, and gives the same bits. Reading the panels is all of its time.
func row(s a.ISA, name string, distance bool) {
	const vectors = tileColumns / 4
	s.Func(name, "func(k int, x, right *float64, ldb, step int, out *float64, panels int, alpha float64, add int)")
	k := a.Arg("k")
	x := a.Arg("x")
	ldb := a.Arg("ldb")
	out := a.Arg("out")
	alpha := s.Spread("alpha", 15)
	value, difference := s.V(14), s.V(13)
	eachOutput := func(do func(sum op.Op, at op.Mem)) {
		for v := range vectors {
			at := op.Mem{Base: out, Disp: v * s.Bytes()}
			do(s.V(v), at)
			b.VMOVUPD(s.V(v), at)
		}
	}

	b.Label("panel")
	s.Zero(0, 1, 2, 3, 4, 5)
	right := a.Arg("right")
	i := a.Counter()
	a.Loop("term", i, k, 1, func() {
		b.VBROADCASTSD(s.At(x, i, 0), value)
		for v := range vectors {
			z := op.Mem{Base: right, Disp: v * s.Bytes()}
			if distance {
				b.VSUBPD(z, value, difference)
				b.VFMADD231PD(difference, difference, s.V(v))
			} else {
				b.VFMADD231PD(z, value, s.V(v))
			}
		}
		b.ADDQ(ldb, right)
	})
	b.CMPQ(a.Place("add"), op.U8(0))
	b.JE(op.LabelRef("set"))
	eachOutput(func(sum op.Op, at op.Mem) { b.VFMADD213PD(at, alpha, sum) })
	b.JMP(op.LabelRef("stored"))
	b.Label("set")
	eachOutput(func(sum op.Op, _ op.Mem) { b.VMULPD(alpha, sum, sum) })
	b.Label("stored")
	b.ADDQ(a.Arg("step"), a.Place("right"))
	b.ADDQ(op.U32(8*tileColumns), out)
	b.DECQ(a.Place("panels"))
	b.JNZ(op.LabelRef("panel"))
	a.End()
}
