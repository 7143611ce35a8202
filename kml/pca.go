package kml

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/simd"
)

var pcaMethod = method{"PCA", modelPCA, "", fitPCA}

// PCA returns kernel principal component analysis, which finds the directions of
// most variance in feature space. By default it finds two.
//
// A direction's sign is arbitrary, so it is fixed by a rule: the training row that
// lies farthest along it, the first if several do, gets a positive coordinate.
func PCA[T any](k Kernel[T]) PCALearner[T] {
	return PCALearner[T]{recipe{method: &pcaMethod, kernel: k.kernel, opt: options{Count: 2}}}
}

// PCALearner is made by [PCA]. Each option returns a copy.
type PCALearner[T any] struct{ recipe }

// Components sets the number of directions. Any beyond the rank of the centred
// Gram matrix have the eigenvalue 0, and give every point the coordinate 0.
func (l PCALearner[T]) Components(n int) PCALearner[T] {
	l.opt.Count = n
	return l
}

// Landmarks restricts the model to the span of m training rows drawn at random
// (Nyström's method). Time then grows linearly in the rows, and memory as m².
func (l PCALearner[T]) Landmarks(m int) PCALearner[T] {
	l.opt.Sketched, l.opt.Landmarks = true, m
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l PCALearner[T]) Seed(seed int64) PCALearner[T] {
	l.opt.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l PCALearner[T]) Preprocess(s Scaler[T]) PCALearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l PCALearner[T]) Context(ctx context.Context) PCALearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l PCALearner[T]) Progress(report func(done float64)) PCALearner[T] {
	l.watch.progress = report
	return l
}

// Fit finds the directions of the points X.
func (l PCALearner[T]) Fit(X []T) *PCAModel[T] {
	return &PCAModel[T]{model[T]{outcome: l.fit(sample{X}, nil)}}
}

// PCAModel is a fitted [PCA].
type PCAModel[T any] struct{ model[T] }

// Transform returns each point's coordinates along the directions, measured from
// the training rows' mean.
func (m *PCAModel[T]) Transform(X []T) []Vec { return m.core().outputs(sample{X}) }

// Eigenvalues returns those of the centred Gram matrix that belong to the
// directions, descending. Each is the sum of the training rows' squared coordinates.
func (m *PCAModel[T]) Eigenvalues() []float64 { return slices.Clone(m.core().Eigenvalues) }

// Explained returns each direction's share of the total variance; with
// Landmarks, of the variance within their span.
func (m *PCAModel[T]) Explained() []float64 {
	shares := m.Eigenvalues()
	floats.Scale(1/max(m.core().Objective, 0x1p-1000), shares)
	return shares
}

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *PCAModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*PCAModel[T]) kind() string { return modelPCA }

// topEigen returns the k largest eigenpairs of S, with 0 for any that is within
// noise of it, or beyond the matrix's size.
func topEigen(S *linalg.Sym, k int, noise float64, poll linalg.Poll) ([]float64, linalg.Matrix) {
	requireMemory(count(k, "component"), 24*float64(min(S.N, 6*k+160))*float64(S.N+6*k), "ask for fewer")
	var found []float64
	var directions linalg.Matrix
	if 8*k >= S.N {
		found, directions = linalg.Eigen(S, poll)
	} else {
		var err error
		if found, directions, err = linalg.TopEigen(S.N, k, S.Mul, poll); err != nil {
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
	if t.Sketched {
		return sketchedPCA(t, noise)
	}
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

func sketchedPCA(t *training, noise float64) state {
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
