package simd

import "math"

// The size of a tile, which is the block of a product that the assembly computes at once.
const (
	TileRows    = 8
	TileColumns = 24
)

// Op says which sum is taken over a row a and a column b.
type Op int

// The sums over k.
const (
	Products   Op = iota // Σ aₖbₖ
	Distances            // Σ (aₖ − bₖ)², which unlike its expanded form cannot cancel
	Manhattan            // Σ |aₖ − bₖ|
	ChiSquared           // Σ (aₖ − bₖ)² / (aₖ + bₖ), for numbers of 0 or more; 0/0 counts as 0
)

// Panels is the right-hand matrix of a product, cut into panels of TileColumns
// columns: entry (k, j) is Data[j/24*Step + k*Stride + j%24]. The last panel
// must be whole, whatever its spare columns hold.
type Panels struct {
	Data         []float64
	Stride, Step int
}

// From returns the panels from column j on, a multiple of TileColumns.
func (p Panels) From(j int) Panels {
	p.Data = p.Data[j/TileColumns*p.Step:]
	return p
}

// Multiply sets c[r*ldc+j] = α·op(rows[r], column j of b) for j < columns, or
// adds that if add is true. The rows are equally long. Each sum runs in the order of
// k, so an entry does not depend on the shape of the block that it is part of.
func Multiply(op Op, α float64, rows [][]float64, b Panels, add bool, c []float64, ldc, columns int) {
	for r := 0; r < len(rows) && columns > 0; r += TileRows {
		group := rows[r:min(r+TileRows, len(rows))]
		out := c[r*ldc:]
		whole := 0 // the number of whole tiles
		if len(group) == TileRows && columns >= TileColumns {
			whole = columns / TileColumns
			tiles(op, α, (*[TileRows][]float64)(group), b, add, out, ldc, whole)
		} else if len(group) <= TileRows/2 && columns >= TileColumns {
			whole = fewRows(op, α, group, b, add, out, ldc, columns/TileColumns)
		}
		for j := whole * TileColumns; j < columns; j += TileColumns {
			partialTile(op, α, group, b.From(j), add, out[j:], ldc, min(TileColumns, columns-j))
		}
	}
}

// fewRows does whole panels a row at a time, if there is assembly for that. It returns how many it has done.
func fewRows(op Op, α float64, group [][]float64, b Panels, add bool, c []float64, ldc, panels int) int {
	for r, x := range group {
		if len(x) == 0 || !rowAssembly(op, α, x, b, add, c[r*ldc:], panels) {
			return 0 // on the first row, since all are alike
		}
	}
	return panels
}

// partialTile is Multiply for a block smaller than a tile. It computes a whole tile
// in scratch space, repeating the last row to fill it, and copies out the part wanted.
func partialTile(op Op, α float64, group [][]float64, b Panels, add bool, c []float64, ldc, columns int) {
	var rows [TileRows][]float64
	var tile [TileRows * TileColumns]float64
	for r := range rows {
		rows[r] = group[min(r, len(group)-1)]
	}
	if add {
		for r := range group {
			copy(tile[r*TileColumns:], c[r*ldc:][:columns])
		}
	}
	tiles(op, α, &rows, b, add, tile[:], TileColumns, 1)
	for r := range group {
		copy(c[r*ldc:][:columns], tile[r*TileColumns:])
	}
}

// tiles is Multiply for TileRows rows and a number of whole panels.
func tiles(op Op, α float64, rows *[TileRows][]float64, b Panels, add bool, c []float64, ldc, panels int) {
	k := len(rows[0])
	_ = c[(TileRows-1)*ldc+panels*TileColumns-1] // the assembly checks no bounds
	if k > 0 {
		_ = b.Data[(panels-1)*b.Step+(k-1)*b.Stride+TileColumns-1]
		for r := range rows {
			_ = rows[r][k-1]
		}
		done := tilesAssembly(op, α, rows, b, add, c, ldc, panels)
		if done {
			return
		}
	}
	for j := 0; j < panels*TileColumns; j += 4 {
		at := j/TileColumns*b.Step + j%TileColumns
		for r := 0; r < TileRows; r += 2 {
			sums := twoByFour(op, rows[r], rows[r+1][:k], b.Data, at, b.Stride)
			for n, s := range sums {
				out := &c[(r+n/4)*ldc+j+n%4]
				if add {
					*out += α * s
				} else {
					*out = α * s
				}
			}
		}
	}
}

// twoByFour returns the sums of the rows x and y with the four columns that start at
// b[at]: x's four, then y's. The loops are written out, so that the sums stay in registers.
func twoByFour(op Op, x, y, b []float64, at, stride int) [8]float64 {
	var x0, x1, x2, x3, y0, y1, y2, y3 float64
	y = y[:len(x)]
	if op > Distances {
		return termByTerm(op, x, y, b, at, stride)
	}
	if op == Products {
		for k, u := range x {
			v := y[k]
			z := (*[4]float64)(b[at+k*stride:])
			x0, x1, x2, x3 = x0+u*z[0], x1+u*z[1], x2+u*z[2], x3+u*z[3]
			y0, y1, y2, y3 = y0+v*z[0], y1+v*z[1], y2+v*z[2], y3+v*z[3]
		}
	} else {
		for k, u := range x {
			v := y[k]
			z := (*[4]float64)(b[at+k*stride:])
			x0 += square(u - z[0])
			y0 += square(v - z[0])
			x1 += square(u - z[1])
			y1 += square(v - z[1])
			x2 += square(u - z[2])
			y2 += square(v - z[2])
			x3 += square(u - z[3])
			y3 += square(v - z[3])
		}
	}
	return [8]float64{x0, x1, x2, x3, y0, y1, y2, y3}
}

func square(v float64) float64 { return v * v }

// termByTerm is twoByFour for the other sums.
func termByTerm(op Op, x, y, b []float64, at, stride int) (sums [8]float64) {
	for k := range x {
		for j, z := range b[at+k*stride:][:4] {
			sums[j] += op.Term(x[k], z)
			sums[4+j] += op.Term(y[k], z)
		}
	}
	return sums
}

// Term returns one term of the sum.
func (op Op) Term(a, b float64) float64 {
	d := a - b
	switch {
	case op == Products:
		return a * b
	case op == Distances:
		return d * d
	case op == Manhattan || d == 0:
		return math.Abs(d)
	}
	return d * (d / (a + b))
}
