package main

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	a "github.com/kernelbook/kernelbook/internal/asmgen"
)

const sliceBytes = 24

// tiles multiplies as many rows as a vector has lanes by panels of 24 columns,
// three vectors of columns at a time. Strides are in bytes, and k ≥ 1.
func tiles(s a.ISA, name string, distance bool) {
	s.Func(name, "func(k int, rows *[]float64, right *float64, ldb, step int, out *float64, ldc, panels int, alpha float64, add int)")
	list := a.Arg("rows")
	rows := make([]reg.Register, s.Lanes)
	for r := range rows {
		rows[r] = b.GP64()
		b.MOVQ(op.Mem{Base: list, Disp: r * sliceBytes}, rows[r])
	}
	sums := 3 * s.Lanes
	sum := func(r, v int) reg.Register { return s.V(3*r + v) }
	k := a.Arg("k")

	b.Label("panel")
	for part := range 8 / s.Lanes {
		label := func(name string) string { return name + string(rune('0'+part)) }
		column := func(p reg.Register, v int) op.Mem { return op.Mem{Base: p, Disp: (3*part + v) * s.Bytes()} }
		eachOutput := func(do func(r, v int, at op.Mem)) {
			out := a.Arg("out")
			for r := range rows {
				for v := range 3 {
					do(r, v, column(out, v))
				}
				b.ADDQ(a.Place("ldc"), out)
			}
		}
		eachOutput(func(r, v int, at op.Mem) {
			b.PREFETCHT0(at)
			s.Zero(3*r + v)
		})
		right, ldb, i := a.Arg("right"), a.Arg("ldb"), a.Counter()
		b.Label(label("depth"))
		inMemory := distance && !s.Wide() // AVX2 has no registers left for the columns
		for v := 0; v < 3 && !inMemory; v++ {
			b.VMOVUPD(column(right, v), s.V(sums+1+v))
		}
		for r, row := range rows {
			x := s.V(sums)
			b.VBROADCASTSD(s.At(row, i, 0), x)
			for v := range 3 {
				var z op.Op = s.V(sums + 1 + v)
				var d op.Op
				switch {
				case !distance:
					b.VFMADD231PD(z, x, sum(r, v))
					continue
				case inMemory:
					z, d = column(right, v), z
				default:
					d = s.V(sums + 4 + v)
				}
				b.VSUBPD(z, x, d)
				b.VFMADD231PD(d, d, sum(r, v))
			}
		}
		b.ADDQ(ldb, right)
		b.INCQ(i)
		b.CMPQ(i, k)
		b.JL(op.LabelRef(label("depth")))

		alpha := s.Spread("alpha", sums)
		b.CMPQ(a.Place("add"), op.U8(0))
		b.JE(op.LabelRef(label("set")))
		eachOutput(func(r, v int, at op.Mem) {
			b.VFMADD213PD(at, alpha, sum(r, v))
			b.VMOVUPD(sum(r, v), at)
		})
		b.JMP(op.LabelRef(label("stored")))
		b.Label(label("set"))
		eachOutput(func(r, v int, at op.Mem) {
			b.VMULPD(alpha, sum(r, v), sum(r, v))
			b.VMOVUPD(sum(r, v), at)
		})
		b.Label(label("stored"))
	}
	b.ADDQ(a.Arg("step"), a.Place("right"))
	b.ADDQ(op.U32(8*24), a.Place("out"))
	b.DECQ(a.Place("panels"))
	b.JNZ(op.LabelRef("panel"))
	a.End()
}

// symmetric takes four rows of a triangle through one pass of a product with
// x: each row's dot product goes to dots, and its multiple is added to y. With
// update, a rank-two term is first subtracted from the rows. own holds the
// rows' own entries of x, v and w.
func symmetric(s a.ISA, name string, update bool) {
	s.Func(name, "func(n int, a *float64, lda int, x, y, v, w *float64, own *[12]float64, dots *[4]float64)")
	n, lda, own, i := a.Arg("n"), a.Arg("lda"), a.Arg("own"), a.Counter()
	x, y, v, w := a.Arg("x"), a.Arg("y"), a.Arg("v"), a.Arg("w")
	rows := []reg.Register{a.Arg("a")}
	for r := 1; r < 4; r++ {
		rows = append(rows, b.GP64())
		b.LEAQ(s.At(rows[r-1], lda, 0), rows[r])
	}
	s.Zero(0, 1, 2, 3)
	xs, ys, vs, ws, entry := s.V(4), s.V(5), s.V(6), s.V(7), s.V(8)
	scalar := func(j int) reg.Register {
		if s.Wide() {
			return s.V(16 + j)
		}
		b.VBROADCASTSD(op.Mem{Base: own, Disp: 8 * j}, s.V(9))
		return s.V(9)
	}
	for j := 0; j < 12 && s.Wide(); j++ {
		b.VBROADCASTSD(op.Mem{Base: own, Disp: 8 * j}, s.V(16+j))
	}
	a.Loop("columns", i, n, s.Lanes, func() {
		b.VMOVUPD(s.At(x, i, 0), xs)
		b.VMOVUPD(s.At(y, i, 0), ys)
		if update {
			b.VMOVUPD(s.At(v, i, 0), vs)
			b.VMOVUPD(s.At(w, i, 0), ws)
		}
		for r, row := range rows {
			b.VMOVUPD(s.At(row, i, 0), entry)
			if update {
				b.VFNMADD231PD(scalar(4+r), ws, entry)
				b.VFNMADD231PD(scalar(8+r), vs, entry)
				b.VMOVUPD(entry, s.At(row, i, 0))
			}
			b.VFMADD231PD(entry, xs, s.V(r))
			b.VFMADD231PD(scalar(r), entry, ys)
		}
		b.VMOVUPD(ys, s.At(y, i, 0))
	})
	dots := a.Arg("dots")
	for r := range rows {
		b.VMOVSD(s.Reduce(b.VADDPD, r, 4), op.Mem{Base: dots, Disp: 8 * r})
	}
	a.End()
}
