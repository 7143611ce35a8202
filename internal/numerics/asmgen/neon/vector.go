package main

import (
	"fmt"
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/asmgen"
)

// Each routine here takes four vectors of two lanes at a time, so n is a positive multiple of 8.
const (
	group = 4
	step  = 2 * group
)

func each(do func(v int)) {
	for v := range group {
		do(v)
	}
}

// reductions keeps its sums in V0 to V3, x in V4 to V7, and y in V8 to V11.
func reductions() {
	reduction := func(name, arguments string, term func(sum, x, y int)) {
		start(name, arguments)
		each(zero)
		loop(func() {
			load(1, 4, group)
			if _, hasY := places["y"]; hasY {
				load(2, 8, group)
			}
			each(func(v int) { term(v, 4+v, 8+v) })
		})
		fadd.do(0, 0, 1)
		fadd.do(2, 2, 3)
		fadd.do(0, 0, 2)
		faddp.do(0, 0, 0)
		finish(0)
	}
	reduction("dot", "n x y ret", addTimes)
	reduction("sum", "n x ret", func(sum, x, _ int) { fadd.do(sum, sum, x) })
	reduction("sqDist", "n x y ret", func(sum, x, y int) {
		fsub.do(x, x, y)
		addTimes(sum, x, x)
	})
}

func axpy() {
	start("axpy", "n a x y")
	spread(1, 16)
	loop(func() {
		peek(3, 0, group)
		load(2, 4, group)
		each(func(v int) { addTimes(v, 4+v, 16) })
		store(3, 0, group)
	})
	emit("RET")
}

func axpy4() {
	const sliceBytes = 24
	start("axpy4", "n weights rows from y")
	for r := range 4 {
		emit("VLD1R.P 8(R1), [V%d.D2]", 16+r)
		emit("MOVD %d(R2), R%d", r*sliceBytes, 8+r)
		emit("ADD R3<<3, R%d", 8+r)
	}
	loop(func() {
		peek(4, 0, group)
		for r := range 4 {
			load(8+r, 4, group)
			each(func(v int) { addTimes(v, 4+v, 16+r) })
		}
		store(4, 0, group)
	})
	emit("RET")
}

func subtract() {
	start("subtract", "n dst x theirs own")
	spread(4, 16)
	loop(func() {
		load(2, 0, group)
		load(3, 4, group)
		each(func(v int) {
			fadd.do(4+v, 4+v, 16)
			fsub.do(v, v, 4+v)
		})
		store(1, 0, group)
	})
	emit("RET")
}

// expand returns the least of result − share·size, or 0 if that is less.
func expand() {
	const own, share, least = 16, 17, 18
	start("expand", "n x norms own share ret")
	spread(3, own)
	spread(4, share)
	zero(least)
	loop(func() {
		peek(1, 0, group)
		load(2, 4, group)
		each(func(v int) {
			fadd.do(4+v, 4+v, own)
			fadd.do(v, v, 4+v)
		})
		store(1, 0, group)
		each(func(v int) {
			subTimes(v, 4+v, share)
			fmin.do(least, least, v)
		})
	})
	fminp.do(least, least, least)
	finish(least)
}

// exp takes the steps of the x86 routine's slower way, and so gives the same bits: eʸ is 2ᵐ·eʳ, and 2ᵐ is
// applied in two halves, each of which has an exponent in range.
func exp() {
	const (
		y, m, p, spare = 0, 4, 8, 12 // the first of four registers each

		scale, low, high, rounder, log2E, ln2Hi, ln2Lo, biases, coefficient = 16, 17, 18, 19, 20, 21, 22, 23, 24
	)
	series := asmgen.ExpSeries()
	start("exp", "n dst x scale")
	spread(3, scale)
	constant(-750, low)
	constant(710, high)
	constant(asmgen.Rounder, rounder)
	constant(math.Log2E, log2E)
	constant(asmgen.Ln2Hi, ln2Hi)
	constant(math.Ln2-asmgen.Ln2Hi, ln2Lo)
	constant(2*1023, biases)
	loop(func() {
		load(2, y, group)
		each(func(v int) {
			fmul.do(y+v, y+v, scale)
			fmax.do(y+v, y+v, low)
			fmin.do(y+v, y+v, high)
			move(m+v, rounder)
			addTimes(m+v, y+v, log2E)
			fsub.do(spare+v, m+v, rounder)
			subTimes(y+v, spare+v, ln2Hi)
			subTimes(y+v, spare+v, ln2Lo)
		})

		// Horner's rule. FMLA adds to its result, so the value goes back and forth between two sets of registers.
		emit("MOVD $expSeries<>(SB), R4")
		value, next := p, spare
		for degree := range series {
			emit("VLD1R.P 8(R4), [V%d.D2]", coefficient)
			each(func(v int) {
				move(next+v, coefficient)
				if degree > 0 {
					addTimes(next+v, value+v, y+v)
				}
			})
			value, next = next, value
		}

		each(func(v int) {
			fadd.do(m+v, m+v, biases)
			emit("VUSHR $1, V%d.D2, V%d.D2", m+v, next+v)
			emit("VSUB V%d.D2, V%d.D2, V%d.D2", next+v, m+v, m+v)
			for _, half := range []int{next + v, m + v} {
				emit("VSHL $52, V%[1]d.D2, V%[1]d.D2", half)
				fmul.do(value+v, value+v, half)
			}
		})
		store(1, value, group)
	})
	emit("RET")

	out.WriteString("\n")
	for k := range series { // the highest degree first
		fmt.Fprintf(&out, "DATA expSeries<>+%d(SB)/8, $0x%016x\n", 8*k, math.Float64bits(series[len(series)-1-k]))
	}
	fmt.Fprintf(&out, "GLOBL expSeries<>(SB), RODATA|NOPTR, $%d\n", 8*len(series))
}
