package kernel

import (
	"sync"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Evaluate binds the new points as columns, which suits many of them. A service asks about one point at
// a time, and would then pay for a whole tile of columns, or for a pass over every basis point's keys. So a model also
// binds its basis, once. Both ways give the same bits, so that a prediction does not depend on its batch.

// fewPoints is the most that are evaluated against the bound basis.
const fewPoints = 4

// column sets dst to the kernel's value at each point of a basis and point j of z.
type column func(dst []float64, z points, j int)

// basisPoints is points that can be bound as a basis.
type basisPoints interface {
	// bindBasis returns nil if some part of the kernel cannot be.
	bindBasis(n int) column
}

func bindBasis(p points, n int) column {
	basis, ok := p.(basisPoints)
	if !ok {
		return nil
	}
	return basis.bindBasis(n)
}

// AsBasis returns p, ready for many calls of Evaluate with few points. The first such call binds it.
func (p Prepared) AsBasis() Prepared {
	p.basis = sync.OnceValue(func() column { return bindBasis(p.points, p.N) })
	return p
}

// evaluateFew is Evaluate against the bound basis. It returns false if there is none, or if a value is
// not finite, which the usual way then reports.
func (p Prepared) evaluateFew(terms []Term, z Prepared, use func(j int, values linalg.Matrix)) bool {
	if p.basis == nil || z.N == 0 || z.N > fewPoints || p.basis() == nil {
		return false
	}
	sums := linalg.Matrix{Rows: len(terms), Cols: z.N, Stride: z.N, Data: make([]float64, len(terms)*z.N)}
	finite := true
	mem.WithScratch(p.N, func(values []float64) {
		for j := range z.N {
			p.basis()(values, z.points, j)
			finite = finite && (p.Kernel.bounded || simd.Finite(values))
			for t, term := range terms {
				linalg.Row(sums, t)[j] = simd.Chain(term.Coef, values, term.At) + term.Bias
			}
		}
	})
	if !finite || !simd.Finite(sums.Data) {
		return false
	}
	use(0, sums)
	return true
}

func (p *vectorPoints) bindBasis(n int) column {
	bound := p.Columns(seq.UpTo(n))
	return func(dst []float64, z points, j int) {
		other := z.(*vectorPoints)
		sample.RequireWidth(other.width, p.width)
		if p.op == simd.Distances {
			bound.DistancesTo(dst, &other.Sample, j)
		} else {
			bound.Sums(p.op, dst, 0, &other.Sample, []int{j}, 0, n)
		}
	}
}

// mirrored is bindBasis for points whose blocks are symmetric to the bit.
func mirrored(p points, n int) column {
	fill := p.bind(seq.UpTo(n))
	return func(dst []float64, z points, j int) { fill(dst, 0, z, []int{j}, 0, n) }
}

// A bag's keys ascend, or else its values are counts, whose sums are exact in any order.
func (p *bagPoints[K]) bindBasis(n int) column { return mirrored(p, n) }

func (p *sparseDistances) bindBasis(n int) column { return mirrored(p, n) }

func (p *mappedPoints) bindBasis(n int) column {
	inner := bindBasis(p.inner, n)
	if inner == nil {
		return nil
	}
	return func(dst []float64, z points, j int) {
		inner(dst, z.(*mappedPoints).inner, j)
		p.apply(dst)
	}
}

func (p *joinedPoints) bindBasis(n int) column {
	a, b := bindBasis(p.a, n), bindBasis(p.b, n)
	if a == nil || b == nil {
		return nil
	}
	return func(dst []float64, z points, j int) {
		other := z.(*joinedPoints)
		a(dst, other.a, j)
		mem.WithScratch(n, func(second []float64) {
			b(second, other.b, j)
			p.join(dst, second)
		})
	}
}

func (p *normalizedPoints) bindBasis(n int) column {
	inner := bindBasis(p.inner, n)
	if inner == nil {
		return nil
	}
	return func(dst []float64, z points, j int) {
		other := z.(*normalizedPoints)
		inner(dst, other.inner, j)
		for i, norm := range p.norms {
			dst[i] /= norm * other.norms[j]
		}
	}
}
