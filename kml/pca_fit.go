package kml

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

var pcaMethod = method{name: "PCA", model: modelPCA, fit: fitPCA, shiftInvariant: true, usesFeatures: true}

// topEigen returns the k largest eigenpairs of S, with 0 for any that is within
// noise of it, or beyond the matrix's size.
func topEigen(S *linalg.Sym, k int, noise float64, poll linalg.Poll) ([]float64, linalg.Matrix) {
	requireMemory(count(k, "component"), 24*float64(min(S.N, 6*k+160))*float64(S.N+6*k), "ask for fewer")
	var found []float64
	var directions linalg.Matrix
	if 8*k >= S.N {
		found, directions = linalg.Eigen(S, poll)
	} else {
		multiply := func(B linalg.Matrix) linalg.Matrix { return S.MulPolling(B, part(poll, 0, 0)) }
		var err error
		found, directions, err = linalg.TopEigen(S.N, k, multiply, poll)
		if err != nil {
			failf("PCA: %w, because many eigenvalues are nearly equal; use a wider kernel", err)
		}
	}
	values, vectors := make([]float64, k), linalg.NewMatrix(k, S.N)
	for c := 0; c < min(k, S.N) && found[c] > noise+8*epsilon*float64(S.N)*found[0]; c++ {
		values[c] = found[c]
		copy(linalg.Row(vectors, c), linalg.Row(directions, c))
	}
	return values, vectors
}

func fitPCA(t *training) state {
	if t.Count < 1 || t.Count > t.n {
		failf("PCA was asked for %s of %s; give from 1 to %d", count(t.Count, "component"), count(t.n, "point"), t.n)
	}
	noise := centringNoise * floats.Norm(t.diagonal(), 1)
	solve := gramPCA
	if t.Sketched {
		solve = landmarkPCA
	}
	s := solve(t, noise)
	if least := s.Eigenvalues[t.Count-1]; least*goodError <= noise {
		if x := t.explicit(); x != nil {
			return explicitPCA(t, x)
		}
	}
	t.requireSpread(s.Eigenvalues[0])
	return s
}

func gramPCA(t *training, noise float64) state {
	K := t.psdGram(1, "use Landmarks(m)", part(t.poll, 0, 0.3))
	means := rowMeans(K)
	shift := centringShifts(means)
	K.EachRow(func(i int, row []float64) { simd.Subtract(row, row, shift[i], shift) })
	values, vectors := topEigen(K, t.Count, noise, part(t.poll, 0.3, 1))
	s := state{Eigenvalues: values, Objective: simd.Sum(K.Diagonal())}
	for c, α := range linalg.Rows(vectors) {
		if values[c] > 0 {
			floats.AddConst(-stat.Mean(α, nil), α)
			floats.Scale(orientation(α)/math.Sqrt(values[c]), α)
		}
		s.Terms = append(s.Terms, term{Coef: α, Bias: -simd.Dot(α, means)})
	}
	return s
}

func landmarkPCA(t *training, noise float64) state {
	marks := t.landmarks(part(t.poll, 0, 0.05))
	μ, S, _ := marks.moments(make([]float64, t.n), true, part(t.poll, 0.05, 0.9))
	values, vectors := topEigen(S, t.Count, noise, part(t.poll, 0.9, 0.95))
	s := state{Eigenvalues: values, Objective: simd.Sum(S.Diagonal())}
	for c, coordinates := range linalg.Rows(marks.values(vectors, vectors)) {
		θ := linalg.Row(vectors, c)
		floats.AddConst(-simd.Dot(θ, μ), coordinates)
		floats.Scale(orientation(coordinates), θ)
		s.Terms = append(s.Terms, marks.term(θ, -simd.Dot(θ, μ)))
	}
	return s
}

// explicitPCA reads the directions off the features' principal axes.
func explicitPCA(t *training, x *explicit) state {
	if x.blind && t.Count > len(x.singular) {
		failf("PCA cannot be fitted accurately: some features are lost in the rounding of far larger ones; %s", scaleFeatures)
	}
	s := state{Eigenvalues: make([]float64, t.Count), Objective: floats.Dot(x.singular, x.singular)}
	for c := range t.Count {
		θ, α := make([]float64, len(x.singular)), make([]float64, t.n)
		if c < len(θ) && x.singular[c] > x.noise {
			coordinates := linalg.Row(x.Φ, c)
			s.Eigenvalues[c] = square(x.singular[c])
			θ[c] = orientation(coordinates)
			floats.ScaleTo(α, θ[c]/s.Eigenvalues[c], coordinates)
		}
		x.addTerm(&s, θ, α, 0)
	}
	return s
}
