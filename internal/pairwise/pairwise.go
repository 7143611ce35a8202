// Package pairwise computes blocks of dot products or squared distances
// between the rows of two samples.
package pairwise

import "github.com/kernelbook/kernelbook/internal/simd"

// Align divides the first column of every block.
const Align = 24

// Op is a function of two rows.
type Op int

// The functions of two rows.
const (
	Dot Op = iota
	SqDist
)

// Packed is a sample laid out for Fill.
type Packed struct {
	rows [][]float64
	op   Op
}

// Pack prepares Z.
func Pack(Z [][]float64, op Op) *Packed { return &Packed{Z, op} }

// Fill sets dst[i*ld+j-j0] = op(X[i], Z[j]) for j0 ≤ j < j1.
func (p *Packed) Fill(dst []float64, ld int, X [][]float64, j0, j1 int) {
	if j0%Align != 0 {
		panic("pairwise: unaligned block")
	}
	f := simd.Dot
	if p.op == SqDist {
		f = simd.SqDist
	}
	for i, x := range X {
		for j, z := range p.rows[j0:j1] {
			dst[i*ld+j] = f(x, z)
		}
	}
}

// FillExp is Fill followed by exp(−γ·).
func (p *Packed) FillExp(dst []float64, ld int, X [][]float64, j0, j1 int, γ float64) {
	p.Fill(dst, ld, X, j0, j1)
	for i := range X {
		row := dst[i*ld:][:j1-j0]
		simd.Exp(row, row, -γ)
	}
}
