// Command smo writes the assembly of package smo: the vector twins of the
// loops in its scan.go. Each takes a whole number of pairs of vectors, and
// keeps places as float64 values.
package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	a "github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

// The predicates of VCMPPD. Both are false for NaN.
const (
	equal   = op.U8(0x00)
	greater = op.U8(0x1e)
)

var lanes op.Mem

func main() {
	lanes = a.Data("lanes", 0, 1, 2, 3, 4, 5, 6, 7)
	for _, s := range a.Sets {
		extremes(s)
		advance(s)
		partner(s)
	}
	b.Generate()
}

func fill(s a.ISA, v float64, registers ...int) {
	for _, i := range registers {
		b.VMOVUPD(a.Constant(v), s.V(i))
	}
}

// choose copies from to dst in the lanes where x stands in the relation to y.
func choose(s a.ISA, relation op.U8, x, y, from, dst op.Op) {
	if s.Wide() {
		b.VCMPPD(relation, y, x, reg.K1)
		b.VMOVAPD(from, reg.K1, dst)
		return
	}
	b.VCMPPD(relation, y, x, s.V(15))
	b.VBLENDVPD(s.V(15), from, dst, dst)
}

// argmax loops over pairs of vectors, and returns the largest value above
// least with its first place. It owns registers 0 to 5 and 15.
func argmax(s a.ISA, least float64, value func(i reg.Register, v int) op.Op) {
	n := a.Arg("n")
	i := a.Counter()
	place := s.V(4)
	stride := s.V(5)
	fill(s, least, 0, 1)
	fill(s, -1, 2, 3)
	fill(s, float64(s.Lanes), 5)
	b.VMOVUPD(lanes, place)
	a.Loop("pairs", i, n, 2*s.Lanes, func() {
		for v := range 2 {
			x := value(i, v)
			choose(s, greater, x, s.V(v), place, s.V(2+v))
			b.VMAXPD(s.V(v), x, s.V(v))
			b.VADDPD(stride, place, place)
		}
	})
	b.VMAXPD(s.V(0), s.V(1), s.V(4))
	a.Return(s.Reduce(b.VMAXPD, 4, 5), 0)
	b.VBROADCASTSD(a.X(4), s.V(4))
	for v := range 2 {
		fill(s, math.Inf(1), 5)
		choose(s, equal, s.V(v), s.V(4), s.V(2+v), s.V(5))
		b.VMOVAPD(s.V(5), s.V(2+v))
	}
	b.VMINPD(s.V(3), s.V(2), s.V(2))
	a.Return(s.Reduce(b.VMINPD, 2, 3), 1)
}

func extremes(s a.ISA) {
	s.Func("extremes", "func(n int, residual, up, down *float64) (top, low float64)")
	n := a.Arg("n")
	g := a.Arg("residual")
	up := a.Arg("up")
	down := a.Arg("down")
	i := a.Counter()
	fill(s, math.Inf(-1), 0, 1)
	fill(s, math.Inf(1), 2, 3)
	a.Loop("pairs", i, n, 2*s.Lanes, func() {
		for v := range 2 {
			b.VMOVUPD(s.At(g, i, v), s.V(4))
			b.VADDPD(s.At(up, i, v), s.V(4), s.V(5))
			b.VADDPD(s.At(down, i, v), s.V(4), s.V(6))
			b.VMAXPD(s.V(v), s.V(5), s.V(v))
			b.VMINPD(s.V(2+v), s.V(6), s.V(2+v))
		}
	})
	b.VMAXPD(s.V(1), s.V(0), s.V(0))
	b.VMINPD(s.V(3), s.V(2), s.V(2))
	a.Return(s.Reduce(b.VMAXPD, 0, 1), 0)
	a.Return(s.Reduce(b.VMINPD, 2, 3), 1)
	a.End()
}

func advance(s a.ISA) {
	s.Func("advance", "func(n int, residual, up, ki, kj *float64, step float64) (top, place float64)")
	g := a.Arg("residual")
	up := a.Arg("up")
	ki := a.Arg("ki")
	kj := a.Arg("kj")
	step := s.Spread("step", 6)
	argmax(s, math.Inf(-1), func(i reg.Register, v int) op.Op {
		d := s.V(7)
		x := s.V(8)
		b.VMOVUPD(s.At(ki, i, v), d)
		b.VSUBPD(s.At(kj, i, v), d, d)
		b.VMULPD(step, d, d)
		b.VMOVUPD(s.At(g, i, v), x)
		b.VSUBPD(d, x, x)
		b.VMOVUPD(x, s.At(g, i, v))
		b.VADDPD(s.At(up, i, v), x, x)
		return x
	})
	a.End()
}

func partner(s a.ISA) {
	s.Func("partner", "func(n int, residual, down, diag, ki *float64, top, kii, floor float64) "+
		"(gain, place, gap float64)")
	g := a.Arg("residual")
	down := a.Arg("down")
	diag := a.Arg("diag")
	ki := a.Arg("ki")
	top := s.Spread("top", 6)
	kii := s.Spread("kii", 7)
	floor := s.Spread("floor", 8)
	zero := s.V(9)
	gap := s.V(10)
	s.Zero(9, 10)
	argmax(s, 0, func(i reg.Register, v int) op.Op {
		slope := s.V(11)
		curvature := s.V(12)
		x := s.V(13)
		b.VMOVUPD(s.At(g, i, v), slope)
		b.VADDPD(s.At(down, i, v), slope, slope)
		b.VSUBPD(slope, top, slope)
		b.VMAXPD(zero, slope, slope)
		b.VMAXPD(slope, gap, gap)
		b.VADDPD(s.At(diag, i, v), kii, curvature)
		b.VMOVUPD(s.At(ki, i, v), x)
		b.VADDPD(x, x, x)
		b.VSUBPD(x, curvature, curvature)
		b.VMAXPD(floor, curvature, curvature)
		b.VDIVPD(curvature, slope, x)
		b.VMULPD(slope, x, x)
		return x
	})
	a.Return(s.Reduce(b.VMAXPD, 10, 11), 2)
	a.End()
}
