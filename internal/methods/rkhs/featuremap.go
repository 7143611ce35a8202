package rkhs

import (
	"math"
	"reflect"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// FeatureMap is an explicit map φ from points to vectors.
type FeatureMap struct {
	Name      string
	Dim       int
	Landmarks []int // the rows that a Nyström map kept

	transform func(X sample.Sample) []sample.Vec
}

// Transform returns φ of each point.
func (φ *FeatureMap) Transform(X sample.Sample) []sample.Vec {
	what := words.Count(X.Len(), "row") + " of " + words.Count(φ.Dim, "feature")
	require.Memory(what, 16*float64(X.Len())*float64(φ.Dim),
		"transform the points in batches, or use a learner's Landmarks(m)")
	out := φ.transform(X)
	for i, features := range out {
		if !simd.Finite(features) {
			fail.Now("%s overflowed at row %d; scale the features down", φ.Name, i)
		}
	}
	return out
}

// Kernel returns ⟨φ(x), φ(z)⟩ on points of the given type.
func (φ *FeatureMap) Kernel(point reflect.Type) *kernel.Kernel {
	return kernel.Compose(kernel.Linear(), &kernel.Function{
		Name: φ.Name,
		From: point,
		To:   reflect.TypeFor[sample.Vec](),
		Map:  func(X sample.Sample) sample.Sample { return sample.Of(φ.Transform(X)) },
	})
}

// Nystrom returns the map that projects onto the span of the landmarks (Williams and Seeger, 2001).
func Nystrom(k *kernel.Kernel, landmarks sample.Sample) *FeatureMap {
	require.Points("Nystrom", landmarks.Len())
	factor := Factorize("Nystrom", k.Prepare(landmarks), seq.UpTo(landmarks.Len()), progress.Ignore)
	return projection("Nystrom", k, landmarks, factor)
}

// PivotedCholesky returns the Nyström map whose landmarks are the pivots of an incomplete
// Cholesky factorisation of X's Gram matrix (Fine and Scheinberg, 2001).
func PivotedCholesky(k *kernel.Kernel, X sample.Sample, rank int, tol float64) (φ *FeatureMap) {
	n := X.Len()
	require.Points("PivotedCholesky", n)
	require.AtLeast("the rank", rank, 1)
	require.NonNegative("the tolerance", tol)
	rank = min(rank, n)
	points := k.Prepare(X)
	require.Memory("PivotedCholesky", 8*float64(n)*float64(rank+8), "lower the rank, or use a subsample")
	diagonal := points.Diagonal()
	size := num.MaxAbs(diagonal)
	fill := points.Bind(seq.UpTo(n))
	fetch := func(dst []float64, i int) { fill(dst, n, points, []int{i}, 0, n) }
	progress.Run("Pivoted Cholesky", func(poll linalg.Poll) {
		factor := linalg.PivotedCholesky(diagonal, fetch, rank, size*max(tol, 4*num.Epsilon*float64(rank)), poll)
		if floats.Min(factor.Residual) < -1e-6*size {
			fail.Now("PivotedCholesky needs a positive semidefinite kernel, but %s is not one on this sample", k.Name())
		}
		φ = projection("PivotedCholesky", k, X, factor)
	})
	return φ
}

// projection returns φ(x) = L⁻¹k(pivots, x), where LLᵀ is the pivots' Gram matrix.
func projection(name string, k *kernel.Kernel, X sample.Sample, factor linalg.Pivoted) *FeatureMap {
	if len(factor.Pivots) == 0 {
		fail.Now("%s found no landmark, because %s is 0 on every point or the tolerance is 1 or more", name, k.Name())
	}
	basis := k.Prepare(X.Pick(factor.Pivots).Clone())
	L := factor.Triangle()
	transform := func(X sample.Sample) []sample.Vec {
		Φ := k.Prepare(X).Cross(basis, progress.Ignore)
		L.SolveRows(Φ, nil)
		return linalg.Rows(Φ)
	}
	return &FeatureMap{Name: words.Call(name, k.Name(), L.N), Dim: L.N, Landmarks: factor.Pivots, transform: transform}
}

// Fourier returns random Fourier features for points of ℝⁿ (Rahimi and Recht, 2007).
func Fourier(k *kernel.Kernel, n, frequencies int, seed int64) *FeatureMap {
	require.AtLeast("the points' dimension", n, 1)
	require.AtLeast("the number of frequencies", frequencies, 1)
	require.Memory(words.Count(frequencies, "frequency vector"), 8*float64(n+3)*float64(frequencies), "ask for fewer")
	Ω := linalg.NewMatrix(frequencies, n)
	random := num.NewRand(seed)
	for _, ω := range linalg.Rows(Ω) {
		k.DrawFrequency(ω, random)
	}
	size := 1 / math.Sqrt(float64(frequencies))
	transform := func(X sample.Sample) []sample.Vec {
		sample.RequireRows(X.Dense(), n)
		angles := linalg.Mul(sample.Matrix(X.Dense()), Ω, true)
		out := linalg.Rows(linalg.NewMatrix(X.Len(), 2*frequencies))
		parallel.ForSized(len(out), 200*len(angles.Data), func(i int) {
			for j, angle := range linalg.Row(angles, i) {
				sin, cos := math.Sincos(angle)
				out[i][2*j] = size * cos
				out[i][2*j+1] = size * sin
			}
		})
		return out
	}
	name := words.Call("Fourier", k.Name(), frequencies, seed)
	return &FeatureMap{Name: name, Dim: 2 * frequencies, transform: transform}
}
