package main

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	a "github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

// Every routine here takes a whole number of vectors.

func reductions(s a.ISA) {
	// body writes all but the start of a routine, whose first arguments are n, x and y.
	body := func(add func(x, y, sum op.Op)) {
		n := a.Arg("n")
		x := a.Arg("x")
		y := a.Arg("y")
		i := a.Counter()
		s.Zero(0, 1, 2, 3)
		one := func(v int) {
			b.VMOVUPD(s.At(x, i, v), s.V(4+v))
			add(s.V(4+v), s.At(y, i, v), s.V(v))
		}
		a.Loop("four", i, n, 4*s.Lanes, func() {
			for v := range 4 {
				one(v)
			}
		})
		a.Loop("one", i, n, s.Lanes, func() { one(0) })
		b.VADDPD(s.V(1), s.V(0), s.V(0))
		b.VADDPD(s.V(3), s.V(2), s.V(2))
		b.VADDPD(s.V(2), s.V(0), s.V(0))
		a.Return(s.Reduce(b.VADDPD, 0, 1), 0)
		a.End()
	}
	reduction := func(name string, add func(x, y, sum op.Op)) {
		s.Func(name, "func(n int, x, y *float64) float64")
		body(add)
	}
	reduction("dot", func(x, y, sum op.Op) { b.VFMADD231PD(y, x, sum) })
	reduction("sqDist", func(x, y, sum op.Op) {
		b.VSUBPD(y, x, x)
		b.VFMADD231PD(x, x, sum)
	})
	reduction("sum", func(x, _, sum op.Op) { b.VADDPD(x, sum, sum) })

	s.Func("weightedSquares", "func(n int, x, y *float64, centre float64) float64")
	centre := s.Spread("centre", 8)
	body(func(x, y, sum op.Op) {
		b.VSUBPD(centre, x, x)
		b.VMULPD(x, x, x)
		b.VFMADD231PD(y, x, sum)
	})
}

func axpy(s a.ISA) {
	s.Func("axpy", "func(n int, alpha float64, x, y *float64)")
	n := a.Arg("n")
	x := a.Arg("x")
	y := a.Arg("y")
	i := a.Counter()
	alpha := s.Spread("alpha", 4)
	one := func(v int) {
		b.VMOVUPD(s.At(y, i, v), s.V(v))
		b.VFMADD231PD(s.At(x, i, v), alpha, s.V(v))
		b.VMOVUPD(s.V(v), s.At(y, i, v))
	}
	a.Loop("four", i, n, 4*s.Lanes, func() {
		for v := range 4 {
			one(v)
		}
	})
	a.Loop("one", i, n, s.Lanes, func() { one(0) })
	a.End()
}

// axpy4 adds multiples of four rows to y, one after the other.
func axpy4(s a.ISA) {
	s.Func("axpy4", "func(n int, weights *float64, rows *[]float64, from int, y *float64)")
	n := a.Arg("n")
	weights := a.Arg("weights")
	list := a.Arg("rows")
	from := a.Arg("from")
	y := a.Arg("y")
	i := a.Counter()
	var rows [4]reg.Register
	for r := range rows {
		rows[r] = b.GP64()
		b.MOVQ(op.Mem{Base: list, Disp: r * sliceBytes}, rows[r])
		b.LEAQ(s.At(rows[r], from, 0), rows[r])
		b.VBROADCASTSD(op.Mem{Base: weights, Disp: 8 * r}, s.V(4+r))
	}
	one := func(v int) {
		b.VMOVUPD(s.At(y, i, v), s.V(v))
		for r, row := range rows {
			b.VFMADD231PD(s.At(row, i, v), s.V(4+r), s.V(v))
		}
		b.VMOVUPD(s.V(v), s.At(y, i, v))
	}
	a.Loop("two", i, n, 2*s.Lanes, func() {
		one(0)
		one(1)
	})
	a.Loop("one", i, n, s.Lanes, func() { one(0) })
	a.End()
}

func subtract(s a.ISA) {
	s.Func("subtract", "func(n int, dst, x, theirs *float64, own float64)")
	n := a.Arg("n")
	dst := a.Arg("dst")
	x := a.Arg("x")
	theirs := a.Arg("theirs")
	i := a.Counter()
	own := s.Spread("own", 2)
	a.Loop("one", i, n, s.Lanes, func() {
		b.VADDPD(s.At(theirs, i, 0), own, s.V(0))
		b.VMOVUPD(s.At(x, i, 0), s.V(1))
		b.VSUBPD(s.V(0), s.V(1), s.V(1))
		b.VMOVUPD(s.V(1), s.At(dst, i, 0))
	})
	a.End()
}

func expand(s a.ISA) {
	s.Func("expand", "func(n int, x, norms *float64, own, share float64) float64")
	n := a.Arg("n")
	x := a.Arg("x")
	norms := a.Arg("norms")
	i := a.Counter()
	own := s.Spread("own", 2)
	share := s.Spread("share", 3)
	size := s.V(4)
	d := s.V(5)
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

func sqrt(s a.ISA) {
	s.Func("sqrt", "func(n int, dst, x *float64, scale, limit float64)")
	n := a.Arg("n")
	dst := a.Arg("dst")
	x := a.Arg("x")
	i := a.Counter()
	scale := s.Spread("scale", 2)
	limit := s.Spread("limit", 3)
	v := s.V(0)
	a.Loop("one", i, n, s.Lanes, func() {
		b.VMULPD(s.At(x, i, 0), scale, v)
		b.VMINPD(v, limit, v) // in this order a NaN stays
		b.VSQRTPD(v, v)
		b.VMOVUPD(v, s.At(dst, i, 0))
	})
	a.End()
}

// timesQuadratic multiplies y by c0 + c1·x + c2·x².
func timesQuadratic(s a.ISA) {
	s.Func("timesQuadratic", "func(n int, y, x *float64, c0, c1, c2 float64)")
	n := a.Arg("n")
	y := a.Arg("y")
	x := a.Arg("x")
	i := a.Counter()
	c0 := s.Spread("c0", 2)
	c1 := s.Spread("c1", 3)
	c2 := s.Spread("c2", 4)
	v := s.V(0)
	a.Loop("one", i, n, s.Lanes, func() {
		b.VMULPD(s.At(x, i, 0), c2, v)
		b.VADDPD(c1, v, v)
		b.VMULPD(s.At(x, i, 0), v, v)
		b.VADDPD(c0, v, v)
		b.VMULPD(s.At(y, i, 0), v, v)
		b.VMOVUPD(v, s.At(y, i, 0))
	})
	a.End()
}

// peak runs 12n fused multiply-adds on registers.
func peak(s a.ISA) {
	b.TEXT("peak"+s.Name, b.NOSPLIT, "func(n int)")
	n := a.Arg("n")
	i := a.Counter()
	s.Zero(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	a.Loop("all", i, n, 1, func() {
		for v := range 12 {
			b.VFMADD231PD(s.V(12), s.V(12), s.V(v))
		}
	})
	a.End()
}
