package simd

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

func BenchmarkMultiply(b *testing.B) {
	const m, n = 96, 192
	for op, name := range []string{"products", "distances"} {
		for _, k := range []int{8, 16, 64, 128, 192} {
			b.Run(fmt.Sprint(name, k), func(b *testing.B) {
				rows := slices.Collect(slices.Chunk(mem.Floats(m*(k+8)), k+8))
				for i := range rows {
					rows[i] = rows[i][:k]
				}
				right := Panels{Data: mem.Floats(n * k), Stride: TileColumns, Step: TileColumns * k}
				c := mem.Floats(m * n)
				clear(right.Data) // pages of its own, not the system's one page of zeros
				for b.Loop() {
					Multiply(Op(op), 1, rows, right, true, c, n, n)
				}
				b.ReportMetric(2*m*n*float64(k*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

func BenchmarkExp(b *testing.B) {
	x := slices.Repeat([]float64{1.5}, 192)
	dst := make([]float64, 192)
	for b.Loop() {
		Exp(dst, x, -1)
	}
}
