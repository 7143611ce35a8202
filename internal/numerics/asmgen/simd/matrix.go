package main

import (
	"fmt"
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	a "github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

const (
	sliceBytes  = 24
	tileRows    = 8
	tileColumns = 24
)

// kind is the sum over k that a tile takes, by the name of its routine.
type kind string

const (
	products   kind = "products"
	distances  kind = "distances"
	manhattan  kind = "manhattan"
	chiSquared kind = "chiSquared"
)

// tiles multiplies eight rows by panels of 24 columns. Strides are in bytes, and k ≥ 1.
func tiles(s a.ISA, k kind) {
	s.Func(string(k), "func(k int, rows *[]float64, right *float64, ldb, step int, "+
		"out *float64, ldc, panels int, alpha float64, add int)")
	b.Label("panel")
	for column := 0; column < tileColumns; column += 3 * s.Lanes {
		for row := 0; row < tileRows; row += s.Lanes {
			tile{ISA: s, kind: k, row: row, column: column}.write()
		}
	}
	b.ADDQ(a.Arg("step"), a.Place("right"))
	b.ADDQ(op.U32(8*tileColumns), a.Place("out"))
	b.DECQ(a.Place("panels"))
	b.JNZ(op.LabelRef("panel"))
	a.End()
}

// tile is the part of a panel's product whose sums fit the registers: as many
// rows as a vector has lanes, by three vectors of columns.
type tile struct {
	a.ISA
	kind        kind
	row, column int // its first
}

func (t tile) label(name string) string { return fmt.Sprintf("%s%d_%d", name, t.row, t.column) }

func (t tile) sum(r, v int) reg.Register { return t.V(3*r + v) }

// spare returns the ith register that holds no sum.
func (t tile) spare(i int) reg.Register { return t.V(3*t.Lanes + i) }

// vector addresses the tile's vth vector of columns, in a row that starts at p.
func (t tile) vector(p reg.Register, v int) op.Mem {
	return op.Mem{Base: p, Disp: 8*t.column + v*t.Bytes()}
}

func (t tile) eachOutput(do func(r, v int, at op.Mem)) {
	out := a.Arg("out")
	ldc := a.Arg("ldc")
	if t.row > 0 {
		b.LEAQ(op.Mem{Base: out, Index: ldc, Scale: uint8(t.row)}, out)
	}
	for r := range t.Lanes {
		for v := range 3 {
			do(r, v, t.vector(out, v))
		}
		b.ADDQ(ldc, out)
	}
}

func (t tile) write() {
	t.eachOutput(func(r, v int, at op.Mem) {
		if v != 1 || t.Wide() {
			b.PREFETCHT0(at)
		}
		t.Zero(3*r + v)
	})
	list := a.Arg("rows")
	rows := make([]reg.Register, t.Lanes)
	for r := range rows {
		rows[r] = b.GP64()
		b.MOVQ(op.Mem{Base: list, Disp: (t.row + r) * sliceBytes}, rows[r])
	}
	k := a.Arg("k")
	right := a.Arg("right")
	ldb := a.Arg("ldb")
	i := a.Counter()
	for _, terms := range []int{4, 1} {
		a.Loop(t.label(fmt.Sprint("by", terms, "at")), i, k, terms, func() {
			for ahead := range terms {
				t.term(rows, i, ahead, right, ldb)
				b.ADDQ(ldb, right)
			}
		})
	}

	b.VBROADCASTSD(a.Place("alpha"), t.spare(0))
	b.CMPQ(a.Place("add"), op.U8(0))
	b.JE(op.LabelRef(t.label("set")))
	t.eachOutput(func(r, v int, at op.Mem) {
		b.VFMADD213PD(at, t.spare(0), t.sum(r, v))
		b.VMOVUPD(t.sum(r, v), at)
	})
	b.JMP(op.LabelRef(t.label("stored")))
	b.Label(t.label("set"))
	t.eachOutput(func(r, v int, at op.Mem) {
		b.VMULPD(t.spare(0), t.sum(r, v), t.sum(r, v))
		b.VMOVUPD(t.sum(r, v), at)
	})
	b.Label(t.label("stored"))
}

// term adds term i+ahead to every sum.
func (t tile) term(rows []reg.Register, i reg.Register, ahead int, right, ldb reg.Register) {
	if t.row == 0 { // the tile below then finds the columns in the cache
		for line := (t.column + 7) / 8; 8*line < t.column+3*t.Lanes; line++ {
			b.PREFETCHT0(op.Mem{Base: right, Index: ldb, Scale: 8, Disp: 64 * line})
		}
	}
	x, columns := t.spare(0), [3]op.Op{}
	for v := range columns {
		columns[v] = t.vector(right, v)
		// AVX2 needs the last register for a difference, so it leaves that vector in memory.
		// χ² needs two more, and its divisions take long enough to hide any load.
		if t.kind != chiSquared && (v < 2 || t.Wide() || t.kind == products) {
			b.VMOVUPD(columns[v], t.spare(1+v))
			columns[v] = t.spare(1 + v)
		}
	}
	for r, row := range rows {
		b.VBROADCASTSD(t.At(row, i, 0).Offset(8*ahead), x)
		for v, z := range columns {
			t.addTerm(x, z, t.sum(r, v))
		}
	}
}

func (t tile) addTerm(x, z, sum op.Op) {
	d := t.spare(3)
	if t.Wide() {
		d = t.spare(4)
	}
	switch t.kind {
	case products:
		b.VFMADD231PD(z, x, sum)
	case distances:
		b.VSUBPD(z, x, d)
		b.VFMADD231PD(d, d, sum)
	case manhattan:
		b.VSUBPD(z, x, d)
		b.VANDPD(a.Constant(math.Float64frombits(math.MaxInt64)), d, d) // clears the sign
		b.VADDPD(d, sum, sum)
	case chiSquared:
		share := t.spare(1)
		b.VSUBPD(z, x, d)
		b.VADDPD(z, x, share)
		b.VMAXPD(a.Constant(0x1p-1022), share, share) // two empty bins would give 0/0
		b.VDIVPD(share, d, share)
		b.VFMADD231PD(d, share, sum)
	}
}
