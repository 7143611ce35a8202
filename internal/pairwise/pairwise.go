// Package pairwise computes blocks of dot products or squared distances
// between the rows of two samples.
//
// Distances are sums of squared differences. The usual ‖x‖² + ‖z‖² − 2⟨x,z⟩
// takes fewer instructions but cancels for points far from the origin.
package pairwise

import (
	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/simd"
)

// Align divides the first column of every block.
const Align = simd.TileColumns

// Pack lays out the rows of Z, which are equally long, as the columns of a
// product. It uses buffer if that is large enough.
func Pack(Z [][]float64, buffer []float64) simd.Panels {
	if len(Z) == 0 {
		return simd.Panels{Data: buffer}
	}
	k := len(Z[0])
	p := simd.Panels{Data: buffer, Stride: Align, Step: k * Align}
	if size := (len(Z) + Align - 1) / Align * p.Step; size > len(buffer) {
		p.Data = mem.Floats(size)
	}
	for j := 0; j < len(Z) && k > 0; j += 4 {
		last := len(Z) - 1
		a, b, c, d := Z[j][:k], Z[min(j+1, last)][:k], Z[min(j+2, last)][:k], Z[min(j+3, last)][:k]
		out := p.From(j).Data[j%Align:]
		for i := range a {
			four := (*[4]float64)(out[i*Align:])
			four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
		}
	}
	return p
}

// Fill sets dst[i*ld+j-j0] = op(X[i], Z[j]) for j0 ≤ j < j1, Z being packed.
func Fill(op simd.Op, dst []float64, ld int, X [][]float64, Z simd.Panels, j0, j1 int) {
	if j0%Align != 0 {
		panic("pairwise: unaligned block")
	}
	const cached = 40 << 10 // floats of Z that stay in the second-level cache while X goes by
	width := Align * max(1, cached/max(Z.Step, 1))
	for j := j0; j < j1; j += width {
		simd.Multiply(op, 1, X, Z.From(j), false, dst[j-j0:], ld, min(width, j1-j))
	}
}
