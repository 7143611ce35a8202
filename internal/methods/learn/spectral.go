package learn

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// SpectralClustering is the method of Ng, Jordan and Weiss (2002). The affinity A is the Gram matrix
// without its diagonal, and D holds its row sums, the degrees. Each row of the leading eigenvectors
// of D^−½ A D^−½ is scaled to length 1, and k-means clusters those rows.
//
// Each term of its model extends one eigenvector to new points, up to a factor that all share.
type SpectralClustering struct {
	Clusters int
	Starts   int
	Seed     int64
}

// Traits implements Method.
func (SpectralClustering) Traits() Traits { return Traits{Name: "SpectralClustering"} }

// Check implements Method.
func (o SpectralClustering) Check() { require.AtLeast("Starts", o.Starts, 1) }

// leastAffinity is the size below which a sum of affinities has lost digits to underflow.
const leastAffinity = 1e-290

// Fit implements Method.
func (o SpectralClustering) Fit(t *Training) Solution {
	if o.Clusters < 1 || o.Clusters > t.N {
		fail.Now("SpectralClustering was asked for %s of %s; give from 1 to %d",
			words.Count(o.Clusters, "cluster"), words.Count(t.N, "point"), t.N)
	}
	matrices := 2 + 24*float64(o.Clusters)/float64(t.N)
	require.Memory(t.name+" on "+words.Count(t.N, "point"), matrices*linalg.SymBytes(t.N), "use a subsample")
	g := newAffinityGraph(t)
	values, vectors := g.eigen(o.Clusters, t.Part(0.1, 0.7))
	terms := g.extend(values, vectors)

	embedding := linalg.Transpose(vectors)
	for _, row := range linalg.Rows(embedding) {
		normalize(row)
	}
	best := KMeans(o).cluster(linalg.Outer(embedding, t.Part(0.7, 0.75)), t.Part(0.75, 1))
	centres := linalg.Mul(averaging(best.Labels, o.Clusters), embedding, false)
	result := &SpectralResult{Labels: best.Labels, Centres: linalg.Rows(centres), Eigenvalues: values}
	return Solution{Terms: terms, Iterations: best.iterations, Result: result}
}

// normalize scales a vector to length 1, unless it is too short to have a direction.
func normalize(v []float64) {
	length := floats.Norm(v, 2)
	if length < leastAffinity {
		clear(v)
		return
	}
	floats.Scale(1/length, v)
}

// affinityGraph is the graph on the training rows whose weights are the kernel's values.
type affinityGraph struct {
	name   string      // of the kernel
	M      *linalg.Sym // D^−½ A D^−½
	scales []float64   // the diagonal of D^−½
	loops  []float64   // k(xᵢ, xᵢ), which A leaves out
}

func newAffinityGraph(t *Training) affinityGraph {
	A := t.Points.Gram(t.Part(0, 0.1))
	g := affinityGraph{name: t.kernel.Name(), M: A, loops: A.Diagonal()}
	for i := range A.N {
		row := A.Row(i)
		row[i] = 0
		j := floats.MinIdx(row)
		if row[j] < 0 {
			failNegative(g.name, row[j], fmt.Sprintf("rows %d and %d", j, i))
		}
	}
	degrees := make([]float64, A.N)
	A.MulVec(degrees, num.Repeat(1, A.N))
	for i, degree := range degrees {
		if !num.Finite(degree) {
			fail.Now("a sum of the kernel %s overflowed; scale the features down", g.name)
		}
		if degree < leastAffinity {
			fail.Now("row %d is isolated: its affinity to every other row is 0 under %s; "+
				"use a wider kernel, or drop that row", i, g.name)
		}
		g.scales = append(g.scales, 1/math.Sqrt(degree))
	}
	A.EachRow(func(i int, row []float64) {
		floats.Mul(row, g.scales[:len(row)])
		floats.Scale(g.scales[i], row)
	})
	return g
}

func failNegative(kernelName string, value float64, rows string) {
	fail.Now("SpectralClustering needs affinities of 0 or more, but %s is %s for %s; "+
		"use a kernel that is never negative, such as RBF", kernelName, words.Number(value), rows)
}

// eigen returns the k leading eigenpairs of M, one vector a row.
func (g affinityGraph) eigen(k int, poll linalg.Poll) ([]float64, linalg.Matrix) {
	n := g.M.N
	values, vectors := leadingEigen(g.M, min(k+1, n), "use a wider kernel or a subsample", poll)

	// Each connected group has the eigenvalue 1. With too many, rounding would choose among them.
	if k < n && values[k] > 1-1e-12 {
		fail.Now("under %s the rows fall into more than %s with no affinity between them; "+
			"use a wider kernel, or ask for more clusters", g.name, words.Count(k, "group"))
	}
	values = values[:k:k]
	vectors = linalg.View(vectors, 0, 0, k, n)

	// An outlier's entries are as small as the root of its degree, and so drown in the solver's
	// error. The equation u = Mu/λ gives them again from its neighbours'.
	images := g.M.Mul(vectors)
	for i, entries := range linalg.Columns(vectors) {
		isFaint := floats.Norm(entries, 2) < 1e-6
		for c, λ := range values {
			if isFaint && math.Abs(λ) > 1e-6 {
				linalg.Row(vectors, c)[i] = linalg.Row(images, c)[i] / λ
			}
		}
	}
	for _, u := range linalg.Rows(vectors) {
		floats.Scale(num.Orientation(u), u)
	}
	return values, vectors
}

// extend returns Nyström's extension of each eigenvector (Bengio and others, 2004),
//
//	u(x) = Σ k(x, xᵢ) uᵢ/√dᵢ / (λ √d(x)),
//
// without the factor √d(x), which scaling to length 1 removes. A new point meets the whole kernel,
// with no entry left out, so λ here is u's Rayleigh quotient with the diagonal put back. The
// eigenvalue itself is smaller, and under a wide kernel can even be negative.
func (g affinityGraph) extend(values []float64, vectors linalg.Matrix) (terms []kernel.Term) {
	for c, u := range linalg.Rows(vectors) {
		α := num.Products(u, g.scales)
		λ := values[c] + simd.Dot(num.Products(α, g.loops), α)
		if λ <= 1e-10 {
			fail.Now("SpectralClustering was asked for %d clusters, but %s shows only %d; "+
				"ask for fewer, or use a narrower kernel", len(values), g.name, c)
		}
		floats.Scale(1/λ, α)
		terms = append(terms, kernel.Term{Coef: α})
	}
	return terms
}

// SpectralResult is the Result of SpectralClustering.
type SpectralResult struct {
	Labels      []int       // the cluster of each training row
	Centres     [][]float64 // each cluster's mean in the embedding
	Eigenvalues []float64   // of D^−½ A D^−½, one a term
}

// Kind implements Result.
func (*SpectralResult) Kind() string { return "SpectralClustering" }

// Summary implements Result.
func (r *SpectralResult) Summary(*Model) [][]string {
	return [][]string{{"clusters", strconv.Itoa(len(r.Centres))}}
}

// Consistent implements Result.
func (r *SpectralResult) Consistent(m *Model) bool {
	k := len(m.Terms)
	isRagged := slices.ContainsFunc(r.Centres, func(centre []float64) bool { return len(centre) != k })
	hasLabels := len(r.Labels) == m.Rows && allBelow(r.Labels, k)
	return len(r.Centres) == k && !isRagged && len(r.Eigenvalues) == k && hasLabels
}

// Embed returns each point's place on the unit sphere where the clusters were found.
func (*SpectralResult) Embed(m *Model, X sample.Sample) []sample.Vec {
	rows := m.Outputs(X)
	if !m.Basis.Kernel.IsGaussian() { // which is never negative
		progress.Run("Checking affinities", func(poll linalg.Poll) { requireAffinities(m.Basis, X, poll) })
	}
	for i, row := range rows {
		normalize(row)
		if num.MaxAbs(row) == 0 {
			fail.Now("row %d is isolated: its affinity to every training row is 0 under %s, so it has no cluster; "+
				"use a wider kernel, or drop that row", i, m.Basis.Kernel.Name())
		}
	}
	return rows
}

// requireAffinities fails if the kernel is negative between a point of X and one of the basis.
func requireAffinities(basis kernel.Prepared, X sample.Sample, poll linalg.Poll) {
	z := basis.Kernel.Prepare(X)
	fill := basis.Bind(seq.UpTo(basis.N))
	parallel.ForSized(z.N, basis.Work(z.N*basis.N), func(i int) {
		poll(float64(i) / float64(z.N))
		mem.WithScratch(basis.N, func(row []float64) {
			fill(row, basis.N, z, []int{i}, 0, basis.N)
			j := floats.MinIdx(row)
			if row[j] < 0 {
				failNegative(basis.Kernel.Name(), row[j], fmt.Sprintf("row %d and training row %d", i, j))
			}
		})
	})
}

// Predict returns the cluster whose centre is nearest to each point in the embedding.
func (r *SpectralResult) Predict(m *Model, X sample.Sample) []int {
	labels := make([]int, X.Len())
	distances := make([]float64, len(r.Centres))
	for i, row := range r.Embed(m, X) {
		for c, centre := range r.Centres {
			distances[c] = simd.SqDist(row, centre)
		}
		labels[i] = floats.MinIdx(distances)
	}
	return labels
}
