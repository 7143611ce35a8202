package linalg

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// Stripe is the number of rows in a stripe of a Sym.
const Stripe = 96

// lineFloats is the number of floats in a line of the CPU's cache.
const lineFloats = 8

// Sym is a symmetric or lower-triangular N×N matrix in little more than half
// the memory. Stripe b holds rows [96b, 96b+96) ∩ [0, N), from column 0 to the
// end of that range, row-major. Only entries (i, j) with j ≤ i mean anything.
type Sym struct {
	N    int
	data []float64
	size int // the N that data was laid out for, which is larger in a leading block
}

// stride returns the distance between the rows of stripe b. The extra cache
// line keeps it off multiples of 4096 bytes, where rows evict one another.
func stride(n, b int) int {
	if n <= Stripe {
		return n
	}
	return Stripe*(b+1) + lineFloats
}

// offset returns where stripe b starts: after Stripe rows of each earlier stride.
func offset(b int) int { return Stripe * (Stripe*b*(b+1)/2 + lineFloats*b) }

// NewSym returns an n×n matrix of zeros.
func NewSym(n int) *Sym {
	wholeStripes := n / Stripe
	rowsLeft := n % Stripe
	length := offset(wholeStripes) + rowsLeft*stride(n, wholeStripes)
	return &Sym{N: n, size: n, data: mem.Floats(length)}
}

// leading returns the first n rows and columns, sharing their storage.
func (s *Sym) leading(n int) *Sym { return &Sym{N: n, data: s.data, size: s.size} }

// SymBytes returns the size of NewSym(n), or a little more.
func SymBytes(n int) float64 {
	// A triangle has n²/2 entries of 8 bytes, and each row is padded by less than a
	// stripe and a cache line.
	return 4 * float64(n) * (float64(n) + 2*Stripe + 2*lineFloats)
}

// Stripes returns the number of stripes.
func (s *Sym) Stripes() int { return blocks(s.N, Stripe) }

// Stripe returns stripe b, sharing its storage.
func (s *Sym) Stripe(b int) Matrix {
	end := min(Stripe*(b+1), s.N)
	rows := end - Stripe*b
	ld := stride(s.size, b)
	return Matrix{Rows: rows, Cols: end, Stride: ld, Data: s.data[offset(b):][:rows*ld]}
}

// Row returns entries 0 to i of row i, sharing their storage.
func (s *Sym) Row(i int) []float64 {
	b := i / Stripe
	start := offset(b) + i%Stripe*stride(s.size, b)
	return s.data[start:][: i+1 : i+1]
}

// At returns entry (i, j) of the symmetric matrix.
func (s *Sym) At(i, j int) float64 { return s.Row(max(i, j))[min(i, j)] }

// Clone returns a copy.
func (s *Sym) Clone() *Sym { return s.Map(func(_ int, dst, row []float64) { copy(dst, row) }) }

// AddDiagonal adds v to each entry of the diagonal.
func (s *Sym) AddDiagonal(v float64) {
	for i := range s.N {
		s.Row(i)[i] += v
	}
}

// SymOf returns the symmetric matrix that has m's lower triangle.
func SymOf(m Matrix) *Sym {
	s := NewSym(m.Rows)
	for i := range s.N {
		copy(s.Row(i), Row(m, i))
	}
	return s
}

// Diagonal returns the entries (i, i).
func (s *Sym) Diagonal() []float64 {
	d := make([]float64, s.N)
	for i := range d {
		d[i] = s.Row(i)[i]
	}
	return d
}

// MaxAbs returns the largest magnitude of an entry.
func (s *Sym) MaxAbs() float64 {
	largest := make([]float64, s.N+1) // of each row; the extra 0 serves an empty matrix
	s.EachRow(func(i int, row []float64) {
		top := 0.0
		for _, v := range row {
			if a := math.Abs(v); a > top {
				top = a
			}
		}
		largest[i] = top
	})
	return slices.Max(largest)
}

// Map returns a matrix of s's size whose rows, up to the diagonal, are written
// by f from those of s. It calls f from several goroutines.
func (s *Sym) Map(f func(i int, dst, row []float64)) *Sym {
	c := NewSym(s.N)
	s.EachRow(func(i int, row []float64) { f(i, c.Row(i), row) })
	return c
}

// EachRow calls f, from several goroutines, with each row up to the diagonal.
func (s *Sym) EachRow(f func(i int, row []float64)) {
	s.eachStripe(func(b int) {
		for i := b * Stripe; i < min(s.N, (b+1)*Stripe); i++ {
			f(i, s.Row(i))
		}
	})
}

// Dense returns both triangles in a new matrix.
func (s *Sym) Dense() Matrix { return s.DenseInto(NewMatrix(s.N, s.N)) }

// DenseInto writes both triangles to dst, and returns it.
func (s *Sym) DenseInto(dst Matrix) Matrix {
	s.eachStripe(func(b int) {
		S := s.Stripe(b)
		i := b * Stripe
		for r := range S.Rows {
			copy(Row(dst, i+r), Row(S, r)[:i])
		}
		TransposeInto(View(dst, 0, i, i, S.Rows), View(S, 0, 0, S.Rows, i))
		s.mirror(View(dst, i, i, S.Rows, S.Rows), b)
	})
	return dst
}

// mirror writes both triangles of stripe b's block on the diagonal to dst.
func (s *Sym) mirror(dst Matrix, b int) {
	for i := range s.Stripe(b).Rows {
		for j, v := range s.Row(b*Stripe + i)[b*Stripe:] {
			dst.Data[i*dst.Stride+j] = v
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

// eachStripe calls task for every stripe, in parallel, the widest first.
func (s *Sym) eachStripe(task func(b int)) {
	n := s.Stripes()
	parallel.ForSized(n, 32*s.N*s.N, func(i int) { task(n - 1 - i) })
}

// RowMeans returns the mean of each row of the symmetric matrix.
func (s *Sym) RowMeans() []float64 {
	means := make([]float64, s.N)
	weights := slices.Repeat([]float64{1 / float64(s.N)}, s.N)
	s.MulVec(means, weights)
	return means
}

// ScaledBy returns the matrix of rᵢ·s[i, j]·rⱼ.
func (s *Sym) ScaledBy(r []float64) *Sym {
	return s.Map(func(i int, dst, row []float64) {
		for j, v := range row {
			dst[j] = r[i] * v * r[j]
		}
	})
}
