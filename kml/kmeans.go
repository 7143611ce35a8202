package kml

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

var kMeansMethod = method{name: "KMeans", model: modelKMeans, fit: fitKMeans, shiftInvariant: true}

// KMeans returns kernel k-means, which groups the points so as to minimise
// Σ ‖φ(xᵢ) − the mean of its cluster‖². It runs Lloyd's method from several
// k-means++ starts and keeps the best. By default it finds two clusters, from ten starts.
func KMeans[T any](k Kernel[T]) KMeansLearner[T] {
	return KMeansLearner[T]{recipe{method: &kMeansMethod, kernel: k.kernel, opt: options{Count: 2, Restarts: 10}}}
}

// KMeansLearner is made by [KMeans]. Each option returns a copy.
type KMeansLearner[T any] struct{ recipe }

// Clusters sets the number of clusters.
func (l KMeansLearner[T]) Clusters(n int) KMeansLearner[T] {
	l.opt.Count = n
	return l
}

// Starts sets the number of random starts.
func (l KMeansLearner[T]) Starts(n int) KMeansLearner[T] {
	l.opt.Restarts = n
	return l
}

// Seed sets the seed of the learner's random choices. The default is 0.
func (l KMeansLearner[T]) Seed(seed int64) KMeansLearner[T] {
	l.opt.Seed = seed
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l KMeansLearner[T]) Preprocess(s Scaler[T]) KMeansLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l KMeansLearner[T]) Context(ctx context.Context) KMeansLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l KMeansLearner[T]) Progress(report func(done float64)) KMeansLearner[T] {
	l.watch.progress = report
	return l
}

// Fit clusters the points X.
func (l KMeansLearner[T]) Fit(X []T) *KMeansModel[T] {
	return &KMeansModel[T]{model[T]{outcome: l.fit(sample{X}, nil)}}
}

// KMeansModel is a fitted [KMeans]. Clusters are numbered from 0, in the order of
// their first training rows.
type KMeansModel[T any] struct{ model[T] }

// Labels returns the cluster of each training row.
func (m *KMeansModel[T]) Labels() []int { return slices.Clone(m.core().Groups) }

// Predict returns the cluster whose mean is nearest to each point.
func (m *KMeansModel[T]) Predict(X []T) []int { return tops(m.core().outputs(sample{X})) }

// Inertia returns the sum that was minimised.
func (m *KMeansModel[T]) Inertia() float64 { return m.core().Objective }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *KMeansModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*KMeansModel[T]) kind() string { return modelKMeans }

func fitKMeans(t *training) state {
	if t.Count < 1 || t.Count > t.n {
		failf("KMeans was asked for %s of %s; give from 1 to %d", count(t.Count, "cluster"), count(t.n, "point"), t.n)
	}
	requireAtLeast("Starts", t.Restarts, 1)
	K, random := t.psdGram(1+24*float64(t.Count)/float64(t.n), "use a subsample", part(t.poll, 0, 0.1)), newRand(t.Seed)
	t.requireSpread(simd.Sum(K.Diagonal()) - simd.Sum(rowMeans(K)))
	var best state
	for start := range t.Restarts {
		done := 0.1 + 0.9*float64(start)/float64(t.Restarts)
		s := lloyd(K, seedClusters(K, t.Count, random), t.Count, part(t.poll, done, done))
		if start == 0 || s.Objective < best.Objective*(1-1e-12) {
			best = s
		}
	}
	slices.SortFunc(best.Terms, func(a, b term) int { return a.At[0] - b.At[0] })
	for c, cluster := range best.Terms {
		for _, i := range cluster.At {
			best.Groups[i] = c
		}
	}
	return best
}

// seedClusters draws each next centre in proportion to its squared distance from
// those so far, and gives each point to the nearest.
func seedClusters(K *linalg.Sym, clusters int, random *rand.Rand) []int {
	group, nearest, diagonal := make([]int, K.N), repeat(math.Inf(1), K.N), K.Diagonal()
	centre := random.IntN(K.N)
	for c := range clusters {
		if c > 0 {
			totals := floats.CumSum(make([]float64, K.N), nearest)
			if totals[K.N-1] == 0 {
				failf("KMeans was asked for %d clusters, but the kernel tells only %s apart; ask for fewer", clusters, count(c, "point"))
			}
			centre, _ = slices.BinarySearch(totals, (1-random.Float64())*totals[K.N-1])
		}
		for i := range K.N {
			d := diagonal[i] + diagonal[centre] - 2*K.At(i, centre)
			if d <= centringNoise*diagonal[i] {
				d = 0
			}
			if d < nearest[i] {
				group[i], nearest[i] = c, d
			}
		}
	}
	return group
}

// lloyd moves points to their nearest means until none moves. A cluster's last
// point stays, so none is ever empty. Each round computes the means afresh, so the
// last is also the check that every point is nearest to its own.
func lloyd(K *linalg.Sym, group []int, clusters int, poll linalg.Poll) state {
	s := state{Groups: group}
	for moved := true; moved; s.Iterations++ {
		poll(0)
		if s.Iterations == 10_000 {
			failf("KMeans did not settle in %s; %s", count(s.Iterations, "iteration"), scaleFeatures)
		}
		A := averaging(group, clusters)
		scores, sizes := K.Mul(A), make([]int, clusters)
		s.Terms, s.Objective = nil, simd.Sum(K.Diagonal())
		for c, rows := range groups(group, clusters) { // a score is 2⟨φ(x), μ⟩ − ‖μ‖²
			row := linalg.Row(scores, c)
			norm := simd.Dot(row, linalg.Row(A, c))
			floats.Scale(2, row)
			floats.AddConst(-norm, row)
			sizes[c], s.Objective = len(rows), max(0, s.Objective-float64(len(rows))*norm)
			s.Terms = append(s.Terms, term{rows, repeat(2/float64(len(rows)), len(rows)), -norm})
		}
		moved = false
		for i, row := range byPoint(scores) {
			c, own := floats.MaxIdx(row), group[i]
			if row[c]-row[own] > 4*centringNoise*math.Abs(row[c]) && sizes[own] > 1 {
				group[i], sizes[own], sizes[c], moved = c, sizes[own]-1, sizes[c]+1, true
			}
		}
	}
	return s
}
