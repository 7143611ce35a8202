package main

import (
	"fmt"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	a "github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

// symmetric takes four rows of a triangle through one pass of a product with
// x: each row's dot product goes to dots, and its multiple is added to y. With
// update, a rank-two term is first subtracted from the rows. own holds the
// rows' own entries of x, v and w.
func symmetric(s a.ISA, name string, update bool) {
	s.Func(name, "func(n int, a *float64, lda int, x, y, v, w *float64, own *[12]float64, dots *[4]float64)")
	n := a.Arg("n")
	lda := a.Arg("lda")
	own := a.Arg("own")
	i := a.Counter()
	x := a.Arg("x")
	y := a.Arg("y")
	v := a.Arg("v")
	w := a.Arg("w")
	rows := []reg.Register{a.Arg("a")}
	for r := 1; r < 4; r++ {
		rows = append(rows, b.GP64())
		b.LEAQ(s.At(rows[r-1], lda, 0), rows[r])
	}
	s.Zero(0, 1, 2, 3)
	scalar := func(j int) reg.Register {
		if s.Wide() {
			return s.V(16 + j)
		}
		b.VBROADCASTSD(op.Mem{Base: own, Disp: 8 * j}, s.V(4))
		return s.V(4)
	}
	for j := 0; j < 12 && s.Wide(); j++ {
		b.VBROADCASTSD(op.Mem{Base: own, Disp: 8 * j}, s.V(16+j))
	}
	type column struct{ x, y, v, w, entry reg.Register }
	for _, vectors := range []int{2, 1} {
		each := func(step func(c column, at func(reg.Register) op.Mem)) {
			for k := range vectors {
				first := 5 + 5*k // each column has five registers
				c := column{
					x:     s.V(first),
					y:     s.V(first + 1),
					v:     s.V(first + 2),
					w:     s.V(first + 3),
					entry: s.V(first + 4),
				}
				step(c, func(p reg.Register) op.Mem { return s.At(p, i, k) })
			}
		}
		a.Loop(fmt.Sprint("by", vectors), i, n, vectors*s.Lanes, func() {
			each(func(c column, at func(reg.Register) op.Mem) {
				b.VMOVUPD(at(x), c.x)
				b.VMOVUPD(at(y), c.y)
				if update {
					b.VMOVUPD(at(v), c.v)
					b.VMOVUPD(at(w), c.w)
				}
			})
			for r, row := range rows {
				each(func(c column, at func(reg.Register) op.Mem) { b.VMOVUPD(at(row), c.entry) })
				if update {
					ownV := scalar(4 + r)
					each(func(c column, _ func(reg.Register) op.Mem) { b.VFNMADD231PD(ownV, c.w, c.entry) })
					ownW := scalar(8 + r)
					each(func(c column, at func(reg.Register) op.Mem) {
						b.VFNMADD231PD(ownW, c.v, c.entry)
						b.VMOVUPD(c.entry, at(row))
					})
				}
				ownX := scalar(r)
				each(func(c column, _ func(reg.Register) op.Mem) {
					b.VFMADD231PD(c.entry, c.x, s.V(r))
					b.VFMADD231PD(ownX, c.entry, c.y)
				})
			}
			each(func(c column, at func(reg.Register) op.Mem) { b.VMOVUPD(c.y, at(y)) })
		})
	}
	dots := a.Arg("dots")
	for r := range rows {
		b.VMOVSD(s.Reduce(b.VADDPD, r, 4), op.Mem{Base: dots, Disp: 8 * r})
	}
	a.End()
}

// bothWays adds AX to ownY and AᵀownX to Y, for a block A of a triangle. Each
// row of X and Y is a bundle of eight numbers. A's rows come in fours and its
// columns in eights; its stride is in bytes.
func bothWays(s a.ISA) {
	s.Func("bothWays", "func(rows, columns int, a *float64, lda int, x, y, ownX, ownY *float64)")
	const bundle = 64 // bytes
	together, vectors := s.Lanes/2, 8/s.Lanes
	first := a.Arg("a")
	lda := a.Arg("lda")
	ownX := a.Arg("ownX")
	ownY := a.Arg("ownY")
	eachOwn := func(do func(x, y reg.Register, at int)) {
		for k := range together * vectors {
			do(s.V(k), s.V(4+k), k*s.Bytes())
		}
	}
	b.Label("rows")
	eachOwn(func(x, y reg.Register, at int) {
		b.VMOVUPD(op.Mem{Base: ownX, Disp: at}, x)
		b.VMOVUPD(op.Mem{Base: ownY, Disp: at}, y)
	})
	rows := make([]reg.Register, together)
	for r := range rows {
		rows[r] = b.GP64()
		b.MOVQ(first, rows[r])
		b.ADDQ(lda, first)
	}
	x := a.Arg("x")
	y := a.Arg("y")
	left := a.Arg("columns")
	b.Label("columns")
	for _, row := range rows {
		b.PREFETCHT0(op.Mem{Base: row, Index: lda, Scale: uint8(together)})
	}
	for j := range 8 {
		for v := range vectors {
			b.VMOVUPD(op.Mem{Base: x, Disp: j*bundle + v*s.Bytes()}, s.V(8+v))
			b.VMOVUPD(op.Mem{Base: y, Disp: j*bundle + v*s.Bytes()}, s.V(10+v))
		}
		for r, row := range rows {
			b.VBROADCASTSD(op.Mem{Base: row, Disp: 8 * j}, s.V(12))
			for v := range vectors {
				b.VFMADD231PD(s.V(12), s.V(8+v), s.V(4+r*vectors+v))
				b.VFMADD231PD(s.V(12), s.V(r*vectors+v), s.V(10+v))
			}
		}
		for v := range vectors {
			b.VMOVUPD(s.V(10+v), op.Mem{Base: y, Disp: j*bundle + v*s.Bytes()})
		}
	}
	for _, row := range rows {
		b.ADDQ(op.U8(bundle), row)
	}
	b.ADDQ(op.U32(8*bundle), x)
	b.ADDQ(op.U32(8*bundle), y)
	b.SUBQ(op.U8(8), left)
	b.JG(op.LabelRef("columns"))
	eachOwn(func(_, y reg.Register, at int) { b.VMOVUPD(y, op.Mem{Base: ownY, Disp: at}) })
	b.ADDQ(op.U32(uint32(together*bundle)), ownX)
	b.ADDQ(op.U32(uint32(together*bundle)), ownY)
	b.SUBQ(op.U8(uint8(together)), a.Place("rows"))
	b.JG(op.LabelRef("rows"))
	a.End()
}
