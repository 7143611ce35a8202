package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// MedianHeuristic returns the median distance between points that differ, a
// first guess at σ for [RBF]. Of more than 1,000 points it takes that many, at
// random with a fixed seed. If all the points are equal it returns 1. It panics
// if a point is invalid, or there is none.
func MedianHeuristic(X []Vec) float64 {
	requirePoints("MedianHeuristic", len(X))
	widthOf(X)
	if len(X) > 1000 {
		X = seq.Pick(X, newRand(0).Perm(len(X))[:1000])
	}
	var distances []float64
	for i, x := range X {
		for _, z := range X[:i] {
			if d := floats.Distance(x, z, 2); d > 0 {
				distances = append(distances, d)
			}
		}
	}
	if len(distances) == 0 {
		return 1
	}
	slices.Sort(distances)
	return distances[(len(distances)-1)/2]/2 + distances[len(distances)/2]/2
}

// LabelGram returns the ideal Gram matrix for the labels: 1 where two rows have
// the same, and 0 elsewhere. For regression, use Linear().Gram(Scalars(t...)).
func LabelGram(y []int) *Gram {
	sets := make([][]int, len(y))
	for i := range y {
		sets[i] = y[i : i+1]
	}
	K := Overlap[int]().Gram(sets)
	K.name = "the labels"
	return K
}

// frobenius returns Σ AᵢⱼBᵢⱼ.
func frobenius(A, B *linalg.Sym) (sum float64) {
	if A.N != B.N {
		failf("the Gram matrices have %d and %d rows; make both from the same sample", A.N, B.N)
	}
	for i := range A.N {
		sum += 2*simd.Dot(A.Row(i), B.Row(i)) - A.Row(i)[i]*B.Row(i)[i]
	}
	return sum
}

// centredUnit returns K centred and scaled to Frobenius norm 1, and the norm that
// it had. If nothing is left after centring, both are 0.
func (K *Gram) centredUnit() (*linalg.Sym, float64) {
	C := K.Center()
	largest := C.matrix().MaxAbs()
	if largest <= C.noise {
		return linalg.NewSym(C.sym.N), 0
	}
	C.sym.EachRow(func(_ int, row []float64) { floats.Scale(1/largest, row) })
	norm := math.Sqrt(frobenius(C.sym, C.sym))
	C.sym.EachRow(func(_ int, row []float64) { floats.Scale(1/norm, row) })
	return C.sym, norm * largest
}

// Alignment returns the centred alignment of two Gram matrices of one sample: the
// cosine between them once both are centred (Cortes, Mohri and Rostamizadeh, 2012).
// It is 0 if either is constant.
func (K *Gram) Alignment(L *Gram) float64 {
	A, _ := K.centredUnit()
	B, _ := L.centredUnit()
	return frobenius(A, B)
}

// Align returns the sum Σ wᵢkᵢ, with wᵢ ≥ 0 and Σ wᵢ = 1, whose Gram matrix on X has the
// highest [Gram.Alignment] with target, such as LabelGram(y). It also returns the
// weights, which are nil if the kernel carries an error.
func Align[T any](kernels []Kernel[T], X []T, target *Gram) (sum Kernel[T], weights []float64) {
	sum = newKernel[T](func() (e *expr) {
		requireAtLeast("the number of kernels", len(kernels), 1)
		grams := make([]*Gram, len(kernels))
		for i, k := range kernels {
			grams[i] = k.Gram(X)
		}
		weights = alignedWeights(grams, target)
		for i, w := range weights {
			if w > 0 && e == nil {
				e = scale(kernels[i].expr(), w)
			} else if w > 0 {
				e = plus(e, scale(kernels[i].expr(), w))
			}
		}
		return e
	})
	return sum, weights
}

// alignedWeights minimises ‖Σ vᵢKᵢ − target‖² over v ≥ 0, all being centred, by
// Lawson and Hanson's active-set method.
func alignedWeights(grams []*Gram, target *Gram) []float64 {
	n := len(grams)
	units, sizes, pull, M := make([]*linalg.Sym, n), make([]float64, n), make([]float64, n), linalg.NewSym(n)
	goal, _ := target.centredUnit()
	for i, K := range grams {
		units[i], sizes[i] = K.centredUnit()
		pull[i] = frobenius(units[i], goal)
		for j := range i + 1 {
			M.Row(i)[j] = frobenius(units[i], units[j])
		}
	}
	v, slope := make([]float64, n), make([]float64, n)
	var active []int
	for range 10 * n {
		M.MulVec(slope, v)
		floats.SubTo(slope, pull, slope)
		next := floats.MaxIdx(slope)
		if slope[next] < 1e-10 || slices.Contains(active, next) {
			break
		}
		for active = append(active, next); len(active) > 0; {
			L := linalg.NewSym(len(active))
			L.EachRow(func(a int, row []float64) {
				for b := range row {
					row[b] = M.At(active[a], active[b])
				}
			})
			best, step, blocker := noisyFactor(L, 1e-13, nil).Solve(seq.Pick(pull, active)), 1.0, -1
			for a, i := range active {
				if reach := v[i] / (v[i] - best[a]); best[a] < 0 && reach < step {
					step, blocker = reach, a
				}
			}
			for a, i := range active {
				v[i] += step * (best[a] - v[i])
			}
			if blocker < 0 {
				break
			}
			v[active[blocker]], active = 0, slices.Delete(active, blocker, blocker+1)
		}
	}
	// At the minimum no weight gains by growing, nor a positive one by shrinking.
	M.MulVec(slope, v)
	floats.SubTo(slope, pull, slope)
	if floats.Max(slope) > goodError || maxAbs(seq.Pick(slope, active)) > goodError {
		failf("Align did not converge, because some kernels are all but equal on this sample; drop one of them")
	}
	if len(active) == 0 {
		failf("no kernel is aligned with the target at all; check that the labels vary, or try other kernels")
	}
	for _, i := range active {
		v[i] /= sizes[i]
	}
	floats.Scale(1/floats.Sum(v), v)
	return v
}
