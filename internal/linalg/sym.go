package linalg

import (
	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/parallel"
)

// Stripe is the number of rows in a stripe of a Sym.
const Stripe = 96

// Sym is a symmetric or lower-triangular N×N matrix in little more than half
// the memory. Stripe b holds rows [96b, 96b+96) ∩ [0, N), from column 0 to the
// end of that range, row-major. Only entries (i, j) with j ≤ i mean anything.
type Sym struct {
	N    int
	data []float64
}

// stride returns the distance between the rows of stripe b. The extra cache
// line keeps it off multiples of 4096 bytes, where rows evict one another.
func stride(n, b int) int {
	if n <= Stripe {
		return n
	}
	return Stripe*(b+1) + 8
}

// offset returns where stripe b starts.
func offset(b int) int { return Stripe * (Stripe*b*(b+1)/2 + 8*b) }

// NewSym returns an n×n matrix of zeros.
func NewSym(n int) *Sym {
	b := n / Stripe
	return &Sym{N: n, data: mem.Floats(offset(b) + n%Stripe*stride(n, b))}
}

// SymBytes returns the size of NewSym(n), or a little more.
func SymBytes(n int) float64 { return 4 * float64(n) * (float64(n) + 2*Stripe + 16) }

// Stripes returns the number of stripes.
func (s *Sym) Stripes() int { return blocks(s.N, Stripe) }

// Stripe returns stripe b, sharing its storage.
func (s *Sym) Stripe(b int) Matrix {
	end := min(Stripe*(b+1), s.N)
	rows, ld := end-Stripe*b, stride(s.N, b)
	return Matrix{Rows: rows, Cols: end, Stride: ld, Data: s.data[offset(b):][:rows*ld]}
}

// Row returns entries 0 to i of row i, sharing their storage.
func (s *Sym) Row(i int) []float64 {
	b := i / Stripe
	return s.data[offset(b)+i%Stripe*stride(s.N, b):][: i+1 : i+1]
}

// At returns entry (i, j) of the symmetric matrix.
func (s *Sym) At(i, j int) float64 { return s.Row(max(i, j))[min(i, j)] }

// Clone returns a copy.
func (s *Sym) Clone() *Sym {
	c := NewSym(s.N)
	s.eachStripe(func(b int) { copy(c.Stripe(b).Data, s.Stripe(b).Data) })
	return c
}

// AddDiagonal adds v to each entry of the diagonal.
func (s *Sym) AddDiagonal(v float64) {
	for i := range s.N {
		s.Row(i)[i] += v
	}
}

// Dense writes both triangles to the N×N matrix dst.
func (s *Sym) Dense(dst Matrix) {
	for i := range s.N {
		for j, v := range s.Row(i) {
			dst.Data[i*dst.Stride+j], dst.Data[j*dst.Stride+i] = v, v
		}
	}
}

// eachStripe calls task for every stripe, in parallel, the widest first.
func (s *Sym) eachStripe(task func(b int)) {
	n := s.Stripes()
	parallel.For(n, func(i int) { task(n - 1 - i) })
}
