package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// KMeans is kernel k-means, by Lloyd's method from k-means++ starts. Its model has a term for each
// cluster, 2⟨φ(x), μ⟩ − ‖μ‖², which is largest for the nearest mean μ.
type KMeans struct {
	Clusters int
	Starts   int
	Seed     int64
}

// Traits implements Method.
func (KMeans) Traits() Traits { return Traits{Name: "KMeans", ShiftInvariant: true} }

// Check implements Method.
func (o KMeans) Check() { require.AtLeast("Starts", o.Starts, 1) }

// KMeansResult is the Result of KMeans.
type KMeansResult struct {
	Labels  []int   // the cluster of each training row
	Inertia float64 // Σ ‖φ(xᵢ) − its cluster's mean‖²
}

// Kind implements Result.
func (*KMeansResult) Kind() string { return "KMeans" }

// Summary implements Result.
func (r *KMeansResult) Summary(m *Model) [][]string {
	return [][]string{{"clusters", strconv.Itoa(len(m.Terms))}, {"inertia", words.Number(r.Inertia)}}
}

// Consistent implements Result.
func (*KMeansResult) Consistent(*Model) bool { return true }

// Fit implements Method.
func (o KMeans) Fit(t *Training) Solution {
	if o.Clusters < 1 || o.Clusters > t.N {
		fail.Now("KMeans was asked for %s of %s; give from 1 to %d",
			words.Count(o.Clusters, "cluster"), words.Count(t.N, "point"), t.N)
	}
	K := t.Gram(1+24*float64(o.Clusters)/float64(t.N), "use a subsample", t.Part(0, 0.1))
	t.requireSpread(simd.Sum(K.Diagonal()) - simd.Sum(K.RowMeans()))
	best := o.cluster(K, t.Part(0.1, 1))
	return Solution{Terms: best.terms, Iterations: best.iterations, Result: &best.KMeansResult}
}

// clustering is where one run of Lloyd's method ends.
type clustering struct {
	KMeansResult
	terms      []kernel.Term
	iterations int
}

// cluster returns the best of the starts, with its clusters in the order of their first rows.
func (o KMeans) cluster(K *linalg.Sym, poll linalg.Poll) (best clustering) {
	defer parallel.KeepAwake()()
	random := num.NewRand(o.Seed)
	for start := range o.Starts {
		done := float64(start) / float64(o.Starts)
		found := lloyd(K, seedClusters(K, o.Clusters, random), o.Clusters, progress.Part(poll, done, done))
		if start == 0 || found.Inertia < best.Inertia*(1-1e-12) {
			best = found
		}
	}
	slices.SortFunc(best.terms, func(a, b kernel.Term) int { return a.At[0] - b.At[0] })
	for c, members := range best.terms {
		for _, i := range members.At {
			best.Labels[i] = c
		}
	}
	return best
}

// seedClusters is k-means++ (Arthur and Vassilvitskii, 2007). It draws each next centre in
// proportion to its squared distance from those so far, and gives each point to the nearest.
func seedClusters(K *linalg.Sym, clusters int, random *rand.Rand) []int {
	labels := make([]int, K.N)
	nearest := num.Repeat(math.Inf(1), K.N)
	diagonal := K.Diagonal()
	centre := random.IntN(K.N)
	for c := range clusters {
		if c > 0 {
			totals := floats.CumSum(make([]float64, K.N), nearest)
			if totals[K.N-1] == 0 {
				fail.Now("KMeans was asked for %d clusters, but the kernel tells only %s apart; ask for fewer",
					clusters, words.Count(c, "point"))
			}
			centre, _ = slices.BinarySearch(totals, (1-random.Float64())*totals[K.N-1])
		}
		for i := range K.N {
			d := diagonal[i] + diagonal[centre] - 2*K.At(i, centre)
			if d <= kernel.CentringNoise*diagonal[i] {
				d = 0
			}
			if d < nearest[i] {
				labels[i] = c
				nearest[i] = d
			}
		}
	}
	return labels
}

// lloyd moves points to their nearest means until none moves. Each round computes the means
// afresh, so the last is also the check that every point is nearest to its own.
func lloyd(K *linalg.Sym, labels []int, clusters int, poll linalg.Poll) clustering {
	s := clustering{KMeansResult: KMeansResult{Labels: labels}}
	for moved := true; moved; s.iterations++ {
		poll(0)
		if s.iterations == 10_000 {
			fail.Now("KMeans did not settle in %s; %s", words.Count(s.iterations, "iteration"), require.ScaleFeatures)
		}
		scores := s.computeMeans(K, clusters)
		moved = s.reassign(scores)
	}
	return s
}

// computeMeans sets the terms and the inertia, and returns each term's value at each row.
func (s *clustering) computeMeans(K *linalg.Sym, clusters int) (scores linalg.Matrix) {
	A := averaging(s.Labels, clusters)
	scores = K.Mul(A)
	s.terms = nil
	s.Inertia = simd.Sum(K.Diagonal())
	for c, rows := range seq.Members(s.Labels, clusters) {
		size := float64(len(rows))
		row := linalg.Row(scores, c)
		squaredNorm := simd.Dot(row, linalg.Row(A, c))
		floats.Scale(2, row)
		floats.AddConst(-squaredNorm, row)
		s.Inertia = max(0, s.Inertia-size*squaredNorm)
		s.terms = append(s.terms, kernel.Term{At: rows, Coef: num.Repeat(2/size, len(rows)), Bias: -squaredNorm})
	}
	return scores
}

// reassign moves each row to the cluster that scores clearly highest. A cluster's last row
// stays, so none is ever empty.
func (s *clustering) reassign(scores linalg.Matrix) (moved bool) {
	sizes := make([]int, len(s.terms))
	for c, members := range s.terms {
		sizes[c] = len(members.At)
	}
	for i, row := range linalg.Columns(scores) {
		own := s.Labels[i]
		best := floats.MaxIdx(row)
		if row[best]-row[own] > 4*kernel.CentringNoise*math.Abs(row[best]) && sizes[own] > 1 {
			s.Labels[i] = best
			sizes[own]--
			sizes[best]++
			moved = true
		}
	}
	return moved
}
