package learn

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// PCA is kernel principal component analysis (Schölkopf, Smola and Müller, 1998). Each term of its
// model is a point's coordinate along one direction.
type PCA struct {
	Components int
	Landmarks  Landmarks
}

// Traits implements Method.
func (o PCA) Traits() Traits { return o.Landmarks.traits("PCA", "") }

// Check implements Method.
func (o PCA) Check() { o.Landmarks.check() }

// PCAResult is the Result of PCA.
type PCAResult struct {
	Eigenvalues []float64 // of the centred Gram matrix, one a term
	Total       float64   // of all its eigenvalues
}

// Kind implements Result.
func (*PCAResult) Kind() string { return "PCA" }

// Summary implements Result.
func (*PCAResult) Summary(m *Model) [][]string {
	return [][]string{{"components", strconv.Itoa(len(m.Terms))}}
}

// Consistent implements Result.
func (*PCAResult) Consistent(*Model) bool { return true }

// Explained returns each direction's share of the total variance.
func (r *PCAResult) Explained() []float64 {
	return num.Scaled(1/max(r.Total, 0x1p-1000), r.Eigenvalues)
}

// Fit works on kernel values, and turns to a linear kernel's features if rounding blurs an eigenvalue.
func (o PCA) Fit(t *Training) Solution {
	if o.Components < 1 || o.Components > t.N {
		fail.Now("PCA was asked for %s of %s; give from 1 to %d",
			words.Count(o.Components, "component"), words.Count(t.N, "point"), t.N)
	}
	noise := kernel.CentringNoise * floats.Norm(t.Points.Diagonal(), 1)
	solve := o.onGram
	if o.Landmarks.Use {
		solve = o.onLandmarks
	}
	terms, result := solve(t, noise)
	if result.Eigenvalues[o.Components-1]*goodError <= noise {
		x := t.explicit(o.Landmarks)
		if x != nil {
			return o.onFeatures(t, x)
		}
	}
	t.requireSpread(result.Eigenvalues[0])
	return Solution{Terms: terms, Result: result}
}

func (o PCA) onGram(t *Training, noise float64) (terms []kernel.Term, result *PCAResult) {
	K := t.Gram(1, "use Landmarks(m)", t.Part(0, 0.3))
	means := K.RowMeans()
	shift := rkhs.CentringShifts(means)
	K.EachRow(func(i int, row []float64) { simd.Subtract(row, row, shift[i], shift) })
	values, vectors := topEigen(t.name, K, o.Components, noise, t.Part(0.3, 1))
	for c, α := range linalg.Rows(vectors) {
		if values[c] > 0 {
			floats.AddConst(-stat.Mean(α, nil), α) // so that the direction is made of centred points
			floats.Scale(num.Orientation(α)/math.Sqrt(values[c]), α)
		}
		terms = append(terms, kernel.Term{Coef: α, Bias: -simd.Dot(α, means)})
	}
	return terms, &PCAResult{Eigenvalues: values, Total: simd.Sum(K.Diagonal())}
}

// onLandmarks is ordinary PCA of the Nyström features.
func (o PCA) onLandmarks(t *Training, noise float64) (terms []kernel.Term, result *PCAResult) {
	span := t.nystrom(o.Landmarks)
	sums := span.moments(nil, false, t.Part(0.05, 0.9))
	values, vectors := topEigen(t.name, sums.scatter, o.Components, noise, t.Part(0.9, 0.95))
	for c, coordinates := range linalg.Rows(span.apply(vectors, vectors)) {
		θ := linalg.Row(vectors, c)
		floats.AddConst(-simd.Dot(θ, sums.mean), coordinates)
		floats.Scale(num.Orientation(coordinates), θ)
		terms = append(terms, span.term(θ, -simd.Dot(θ, sums.mean)))
	}
	return terms, &PCAResult{Eigenvalues: values, Total: simd.Sum(sums.scatter.Diagonal())}
}

// onFeatures reads the directions off the features' principal axes.
func (o PCA) onFeatures(t *Training, x *explicit) Solution {
	if x.losesColumn && o.Components > len(x.singular) {
		fail.Now("PCA cannot be fitted accurately: some features are lost in the rounding of far larger ones; %s",
			require.ScaleFeatures)
	}
	result := &PCAResult{Eigenvalues: make([]float64, o.Components), Total: floats.Dot(x.singular, x.singular)}
	s := Solution{Result: result}
	for c := range o.Components {
		θ := make([]float64, len(x.singular))
		α := make([]float64, t.N)
		if c < len(θ) && x.singular[c] > x.noise {
			coordinates := linalg.Row(x.Φ, c)
			result.Eigenvalues[c] = num.Square(x.singular[c])
			θ[c] = num.Orientation(coordinates)
			floats.ScaleTo(α, θ[c]/result.Eigenvalues[c], coordinates)
		}
		x.addTerm(&s, θ, α, 0)
	}
	return s
}

// topEigen returns the k largest eigenpairs of S, one vector a row. Any that is within noise
// of 0, or beyond the matrix's size, is all zeros.
func topEigen(method string, S *linalg.Sym, k int, noise float64, poll linalg.Poll) ([]float64, linalg.Matrix) {
	require.Memory(words.Count(k, "component"), 24*float64(min(S.N, 6*k+160))*float64(S.N+6*k), "ask for fewer")
	var found []float64
	var directions linalg.Matrix
	if 8*k >= S.N { // Lanczos's method gains nothing for so many
		found, directions = linalg.Eigen(S, poll)
	} else {
		multiply := func(B linalg.Matrix) linalg.Matrix { return S.MulPolling(B, progress.CancelOnly(poll)) }
		var err error
		found, directions, err = linalg.TopEigen(S.N, k, multiply, poll)
		if err != nil {
			fail.Now("%s: %w, because many eigenvalues are nearly equal; use a wider kernel", method, err)
		}
	}
	floor := noise + 8*num.Epsilon*float64(S.N)*found[0]
	values := make([]float64, k)
	vectors := linalg.NewMatrix(k, S.N)
	for c := 0; c < min(k, S.N) && found[c] > floor; c++ {
		values[c] = found[c]
		copy(linalg.Row(vectors, c), linalg.Row(directions, c))
	}
	return values, vectors
}
