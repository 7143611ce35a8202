package rkhs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// frobenius returns Σ AᵢⱼBᵢⱼ.
func frobenius(A, B *linalg.Sym) (sum float64) {
	if A.N != B.N {
		fail.Now("the Gram matrices have %d and %d rows; make both from the same sample", A.N, B.N)
	}
	for i := range A.N {
		sum += 2*simd.Dot(A.Row(i), B.Row(i)) - A.Row(i)[i]*B.Row(i)[i]
	}
	return sum
}

// centredUnit returns K centred and scaled to Frobenius norm 1, and the norm that
// it had. If nothing is left after centring, both are 0.
func (K *Gram) centredUnit() (*linalg.Sym, float64) {
	centred := K.Center()
	C := centred.Sym
	largest := C.MaxAbs()
	if largest <= centred.noise {
		return linalg.NewSym(C.N), 0
	}
	C.EachRow(func(_ int, row []float64) { floats.Scale(1/largest, row) }) // so that no square overflows
	norm := math.Sqrt(frobenius(C, C))
	C.EachRow(func(_ int, row []float64) { floats.Scale(1/norm, row) })
	return C, norm * largest
}

// Alignment returns the cosine between K and L once both are centred (Cortes, Mohri and
// Rostamizadeh, 2012).
func (K *Gram) Alignment(L *Gram) float64 {
	A, _ := K.centredUnit()
	B, _ := L.centredUnit()
	return frobenius(A, B)
}

// Align returns the convex combination of the kernels that is best aligned with target on X,
// and its weights. By the same paper, they minimise ‖Σ vᵢKᵢ − target‖² over v ≥ 0, all being centred.
func Align(kernels []*kernel.Kernel, X sample.Sample, target *Gram) (sum *kernel.Kernel, weights []float64) {
	n := len(kernels)
	require.AtLeast("the number of kernels", n, 1)
	goal, _ := target.centredUnit()
	units := make([]*linalg.Sym, n)
	norms := make([]float64, n)
	problem := leastSquares{M: linalg.NewSym(n), b: make([]float64, n), v: make([]float64, n)}
	for i, k := range kernels {
		units[i], norms[i] = NewGram(k, X).centredUnit()
		problem.b[i] = frobenius(units[i], goal)
		for j := range i + 1 {
			problem.M.Row(i)[j] = frobenius(units[i], units[j])
		}
	}
	if !problem.solve() {
		fail.Now("Align did not converge, because some kernels are all but equal on this sample; drop one of them")
	}
	if len(problem.active) == 0 {
		fail.Now("no kernel is aligned with the target at all; check that the labels vary, or try other kernels")
	}
	weights = problem.v
	for _, i := range problem.active {
		weights[i] /= norms[i]
	}
	floats.Scale(1/floats.Sum(weights), weights)
	for i, w := range weights {
		if w > 0 {
			sum = kernel.SumOf(sum, kernel.Scale(kernels[i], w))
		}
	}
	return sum, weights
}

// leastSquares minimises ½vᵀMv − bᵀv over v ≥ 0, by Lawson and Hanson's active-set method.
type leastSquares struct {
	M      *linalg.Sym
	b, v   []float64
	active []int // the variables that may be above 0
}

// descent returns b − Mv, the rate at which raising each variable gains.
func (p *leastSquares) descent() []float64 {
	rates := make([]float64, len(p.v))
	p.M.MulVec(rates, p.v)
	return floats.SubTo(rates, p.b, rates)
}

// solve reports whether it reached the minimum.
func (p *leastSquares) solve() bool {
	for range 10 * len(p.v) {
		rates := p.descent()
		next := floats.MaxIdx(rates)
		if rates[next] < 1e-10 || slices.Contains(p.active, next) {
			break
		}
		p.active = append(p.active, next)
		if !p.minimiseActive() {
			return false
		}
	}
	// At the minimum no weight gains by growing, nor a positive one by shrinking.
	const tolerance = 1e-6
	rates := p.descent()
	return floats.Max(rates) <= tolerance && num.MaxAbs(seq.Pick(rates, p.active)) <= tolerance
}

// minimiseActive steps towards the minimum over the active variables. Whenever one of them
// reaches 0 on the way, it drops that one and aims again. It returns false if they are dependent.
func (p *leastSquares) minimiseActive() bool {
	for len(p.active) > 0 {
		L := linalg.NewSym(len(p.active))
		L.EachRow(func(a int, row []float64) {
			for b := range row {
				row[b] = p.M.At(p.active[a], p.active[b])
			}
		})
		L.AddDiagonal(1e-13)
		err := linalg.Cholesky(L, nil)
		if err != nil {
			return false
		}
		best := L.Solve(seq.Pick(p.b, p.active))
		step, blocker := 1.0, -1
		for a, i := range p.active {
			reach := p.v[i] / (p.v[i] - best[a])
			if best[a] < 0 && reach < step {
				step, blocker = reach, a
			}
		}
		for a, i := range p.active {
			p.v[i] += step * (best[a] - p.v[i])
		}
		if blocker < 0 {
			break
		}
		p.v[p.active[blocker]] = 0
		p.active = slices.Delete(p.active, blocker, blocker+1)
	}
	return true
}
