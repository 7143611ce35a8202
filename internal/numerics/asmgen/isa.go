package asmgen

import (
	"fmt"
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// ISA is an instruction set. One description of a routine serves both.
type ISA struct {
	Name  string
	Lanes int
}

// Sets lists the instruction sets that have assembly.
var Sets = []ISA{{Name: "AVX2", Lanes: 4}, {Name: "AVX512", Lanes: 8}}

// Wide reports whether s is AVX-512.
func (s ISA) Wide() bool { return s.Lanes == 8 }

// Bytes is the size of a vector.
func (s ISA) Bytes() int { return 8 * s.Lanes }

// physical names registers outright: avo's allocator would give AVX2 code the
// upper sixteen, which only AVX-512 has.
func physical(i, bytes int) reg.Register {
	for _, r := range reg.Vector.Registers() {
		if int(r.PhysicalIndex()) == i && int(r.Size()) == bytes {
			return r
		}
	}
	panic("no such register")
}

// V returns vector register i.
func (s ISA) V(i int) reg.Register { return physical(i, s.Bytes()) }

// X returns the low 128 bits of vector register i.
func X(i int) reg.Register { return physical(i, 16) }

// Func starts a routine.
func (s ISA) Func(name, signature string) {
	b.TEXT(name+s.Name, b.NOSPLIT, signature)
	b.Pragma("noescape")
}

// End finishes a routine.
func End() {
	b.VZEROUPPER()
	b.RET()
}

// Arg loads an integer or pointer argument.
func Arg(name string) reg.Register { return b.Load(b.Param(name), b.GP64()) }

// Place returns where an argument lies in the frame.
func Place(name string) op.Mem {
	basic, err := b.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// Spread fills register i with a float64 argument.
func (s ISA) Spread(name string, i int) reg.Register {
	b.VBROADCASTSD(Place(name), s.V(i))
	return s.V(i)
}

// Zero clears the given registers.
func (s ISA) Zero(registers ...int) {
	for _, i := range registers {
		b.VXORPD(s.V(i), s.V(i), s.V(i))
	}
}

var constants = map[uint64]op.Mem{}

// Constant returns a vector in memory that holds v in every lane.
func Constant(v float64) op.Mem {
	bits := math.Float64bits(v)
	if _, ok := constants[bits]; !ok {
		constants[bits] = Data(fmt.Sprintf("c%016x", bits), v, v, v, v, v, v, v, v)
	}
	return constants[bits]
}

// Data declares read-only numbers.
func Data(name string, values ...float64) op.Mem {
	m := b.GLOBL(name, b.RODATA|b.NOPTR)
	for i, v := range values {
		b.DATA(8*i, op.U64(math.Float64bits(v)))
	}
	return m
}

// At addresses the vector that lies the given number of vectors after p[i].
func (s ISA) At(p, i reg.Register, vectors int) op.Mem {
	return op.Mem{Base: p, Index: i, Scale: 8, Disp: vectors * s.Bytes()}
}

// Loop runs body while i+step ≤ n, adding step to i each time.
func Loop(label string, i, n reg.Register, step int, body func()) {
	next := b.GP64()
	b.Label(label)
	b.LEAQ(op.Mem{Base: i, Disp: step}, next)
	b.CMPQ(next, n)
	b.JG(op.LabelRef(label + "End"))
	body()
	b.ADDQ(op.U32(uint32(step)), i)
	b.JMP(op.LabelRef(label))
	b.Label(label + "End")
}

// Counter returns a register that holds 0.
func Counter() reg.Register {
	i := b.GP64()
	b.XORQ(i, i)
	return i
}

// Reduce folds the lanes of register i into its lowest, overwriting register
// spare. Both are below 16.
func (s ISA) Reduce(fold func(...op.Op), i, spare int) reg.Register {
	if s.Wide() {
		b.VEXTRACTF64X4(op.U8(1), s.V(i), physical(spare, 32))
		fold(physical(spare, 32), physical(i, 32), physical(i, 32))
	}
	b.VEXTRACTF128(op.U8(1), physical(i, 32), X(spare))
	fold(X(spare), X(i), X(i))
	b.VUNPCKHPD(X(i), X(i), X(spare))
	fold(X(spare), X(i), X(i))
	return X(i)
}

// Return stores the lowest lane of x as result i. It avoids the SSE move that
// avo would choose, which stalls some CPUs amid AVX code.
func Return(x reg.Register, i int) {
	basic, err := b.ReturnIndex(i).Resolve()
	if err != nil {
		panic(err)
	}
	b.VMOVSD(x, basic.Addr)
}

// JumpUnlessBelow jumps to the label unless every lane of x is less than
// limit's. It overwrites x.
func (s ISA) JumpUnlessBelow(x reg.Register, limit op.Op, label string) {
	const notLess = op.U8(0x15) // true of NaN
	if s.Wide() {
		b.VCMPPD(notLess, limit, x, reg.K1)
		b.KORTESTB(reg.K1, reg.K1)
	} else {
		b.VCMPPD(notLess, limit, x, x)
		b.VTESTPD(x, x)
	}
	b.JNZ(op.LabelRef(label))
}
