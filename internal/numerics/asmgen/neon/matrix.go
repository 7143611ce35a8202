package main

import "fmt"

const (
	tileRows    = 8
	tileColumns = 24
	partRows    = 4 // of the part of a tile whose sums fit the registers

	// The registers that hold no sum.
	columns = 24 // and those after it
	x       = 30
	d       = 31
)

// sum is one of the sums over k that a tile can take.
type sum struct {
	name    string
	vectors int // of columns, in a part
	setUp   func()
	term    func(sum, z int)
}

var sums = []sum{
	{name: "products", vectors: 6, term: func(sum, z int) { addTimes(sum, x, z) }},
	{name: "distances", vectors: 6, term: func(sum, z int) {
		fsub.do(d, x, z)
		addTimes(sum, d, d)
	}},
	{name: "manhattan", vectors: 6, term: func(sum, z int) {
		fabd.do(d, x, z)
		fadd.do(sum, sum, d)
	}},
	{name: "chiSquared", vectors: 4, setUp: func() { constant(0x1p-1022, 28) }, term: func(sum, z int) {
		fsub.do(d, x, z)
		fadd.do(29, x, z)
		fmax.do(29, 29, 28) // two empty bins would give 0/0
		fdiv.do(29, d, 29)
		addTimes(sum, d, 29)
	}},
}

// tiles multiplies eight rows by panels of 24 columns. Strides are in bytes, and k ≥ 1.
func tiles(s sum) {
	start(s.name, "k rows right ldb step out ldc panels alpha add")
	if s.setUp != nil {
		s.setUp()
	}
	label("panel")
	for column := 0; column < tileColumns; column += 2 * s.vectors {
		for row := 0; row < tileRows; row += partRows {
			s.part(row, column)
		}
	}
	emit("ADD R4, R2")
	emit("ADD $%d, R5", 8*tileColumns)
	emit("SUBS $1, R7")
	emit("BGT panel")
	emit("RET")
}

// part computes four rows of some columns. The rows are at R10 to R13, and the columns at R14. R15 and R19 are scratch.
func (s sum) part(row, column int) {
	const sliceBytes = 24
	named := func(what string) string { return fmt.Sprintf("%s%d_%d", what, row, column) }
	half := s.vectors / 2 // an instruction moves at most four vectors
	loadColumns := func() {
		emit("MOVD R14, R15")
		load(15, columns, half)
		load(15, columns+half, half)
	}

	for r := range partRows {
		emit("MOVD %d(R1), R%d", (row+r)*sliceBytes, 10+r)
		for v := range s.vectors {
			zero(r*s.vectors + v)
		}
	}
	emit("ADD $%d, R2, R14", 8*column)
	emit("MOVD R0, R19")
	label(named("term"))
	loadColumns()
	emit("ADD R3, R14")
	for r := range partRows {
		emit("VLD1R.P 8(R%d), [V%d.D2]", 10+r, x)
		for v := range s.vectors {
			s.term(r*s.vectors+v, columns+v)
		}
	}
	emit("SUBS $1, R19")
	emit("BGT %s", named("term"))

	spread(8, x) // α
	emit("ADD $%d, R5, R14", 8*column)
	if row > 0 {
		emit("ADD R6<<2, R14")
	}
	eachOutputRow := func(fill func(r int)) {
		for r := range partRows {
			fill(r)
			emit("MOVD R14, R15")
			store(15, columns, half)
			store(15, columns+half, half)
			emit("ADD R6, R14")
		}
	}
	emit("CBZ R9, %s", named("set"))
	eachOutputRow(func(r int) {
		loadColumns()
		for v := range s.vectors {
			addTimes(columns+v, r*s.vectors+v, x)
		}
	})
	emit("B %s", named("stored"))
	label(named("set"))
	eachOutputRow(func(r int) {
		for v := range s.vectors {
			fmul.do(columns+v, r*s.vectors+v, x)
		}
	})
	label(named("stored"))
}
