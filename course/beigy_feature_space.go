package course

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	type answer = func(k kml.Kernel[kml.Vec], A, B []kml.Vec) float64
	add("distance-between-means", "The distance between two means", func(p *proof.Proof, meanGap answer) {
		for _, e := range explicitKernels() {
			for m := 1; m <= 4; m++ {
				p.Given("k", e.k.Name())
				A := p.Sample(m, 2)
				B := p.Sample(3, 2)
				p.Given("A", A)
				p.Given("B", B)
				want := squaredDistance(e.mean(A), e.mean(B))
				p.Hint("There are three blocks, and each has its own number of entries.").
					Equal("the squared distance", meanGap(e.k, A, B), want)
			}
		}
	})
}

func init() {
	// The answer gets distances and no Gram matrix, which would tell it the variance.
	type answer = func(distances []kml.Vec) float64
	add("variance-from-distances", "Variance from distances", func(p *proof.Proof, variance answer) {
		for m := 2; m <= 5; m++ {
			X := make([]kml.Vec, m)
			for i := range X {
				X[i] = kml.Vec{p.Rand().NormFloat64(), p.Rand().NormFloat64()}
			}
			D := make([]kml.Vec, m)
			for i := range X {
				for j := range X {
					D[i] = append(D[i], floats.Distance(X[i], X[j], 2))
				}
			}
			p.Given("distances", D)
			want := stat.PopVariance(kml.Column(X, 0), nil) + stat.PopVariance(kml.Column(X, 1), nil)
			p.Hint("Try two points by hand. How often does your sum count each pair?").
				Equal("the total variance", variance(D), want)
		}
	})
}

func init() {
	type answer = func() (first, variance float64)
	add("spread-by-hand", "Three points by hand", func(p *proof.Proof, byHand answer) {
		features := []kml.Vec{{1, 0, 0}, {0, 0, 1}, {1, math.Sqrt2, 1}}
		mean := vec.Combine(vec.Fill(3, 1.0/3), features)
		squares := vec.Map(features, func(φ kml.Vec) float64 { return squaredDistance(φ, mean) })
		first, variance := byHand()
		p.Within(1e-3).Hint("Start with the mean of each row. In Go, 1/3 is 0: write 1.0/3.").
			Equal("the first point's squared distance to the mean", first, squares[0])
		p.Within(1e-3).Hint("The variance is an average over all the points.").
			Equal("the total variance", variance, vec.Mean(squares))
	})
}

func init() {
	type answer = func(K mat.Matrix, start []int, clusters, rounds int) []int
	add("kernel-k-means", "Kernel k-means", func(p *proof.Proof, kMeans answer) {
		asVec := func(labels []int) kml.Vec {
			return vec.Map(labels, func(label int) float64 { return float64(label) })
		}
		for trial := range 40 {
			e := explicitKernels()[trial%2]
			clusters := 2 + trial%3
			rounds := 1 + trial%5
			X := p.Sample(8, 2)
			var features []kml.Vec
			var start []int
			for i, x := range X {
				features = append(features, e.features(x))
				start = append(start, i%clusters)
			}
			if trial%4 == 3 {
				clusters++ // the last cluster starts empty
			}
			want := start
			for range rounds {
				want = lloydRoundOnFeatures(features, want, clusters)
			}
			p.Given("k", e.k.Name())
			p.Given("X", X)
			p.Given("start", start)
			p.Given("clusters", clusters)
			p.Given("rounds", rounds)
			got := kMeans(e.k.Gram(X), slices.Clone(start), clusters, rounds)
			p.Hint("Within a round, every point must see the same means. Do you skip empty clusters?").
				EqualVec("the labels", asVec(got), asVec(want))
		}

		// Random points never tie. Here the means are −1 and 1, and the arithmetic is exact.
		X := kml.Scalars(-2, 0, 0, 2)
		for _, c := range []struct {
			start, want []int
			clusters    int
			hint        string
		}{
			{[]int{0, 0, 1, 1}, []int{0, 0, 0, 1}, 2, "Two points are equally near both means. Where do ties go?"},
			{[]int{1, 1, 2, 2}, []int{1, 1, 1, 2}, 3, "Cluster 0 is empty. Do you still try the others?"},
		} {
			p.Given("k", kml.Linear().Name())
			p.Given("X", X)
			p.Given("start", c.start)
			p.Given("clusters", c.clusters)
			p.Given("rounds", 1)
			got := kMeans(kml.Linear().Gram(X), slices.Clone(c.start), c.clusters, 1)
			p.Hint(c.hint).EqualVec("the labels", asVec(got), asVec(c.want))
		}
	})
}

// lloydRoundOnFeatures returns, for each feature vector, the non-empty cluster with the nearest mean.
func lloydRoundOnFeatures(features []kml.Vec, labels []int, clusters int) []int {
	members := make([][]kml.Vec, clusters)
	for i, label := range labels {
		members[label] = append(members[label], features[i])
	}
	next := make([]int, len(labels))
	for i, φ := range features {
		distances := vec.Map(members, func(cluster []kml.Vec) float64 {
			if len(cluster) == 0 {
				return math.Inf(1)
			}
			weights := vec.Fill(len(cluster), 1/float64(len(cluster)))
			return vec.Distance(φ, vec.Combine(weights, cluster))
		})
		next[i] = floats.MinIdx(distances)
	}
	return next
}

func init() {
	type answer = func(X []kml.Vec, sigma float64) float64
	add("wide-rbf-gap", "A very wide kernel", func(p *proof.Proof, gap answer) {
		for trial := range 12 {
			X := p.Sample(3+trial%4, 2)
			σ := p.Float(0.5, 4)
			p.Given("X", X)
			p.Given("sigma", σ)
			// Centring is linear, so centre the difference, one pair of contrasts at a time.
			n := len(X)
			difference := matrix.Build(n, n, func(i, j int) float64 {
				return σ*σ*math.Exp(-squaredDistance(X[i], X[j])/(2*σ*σ)) - vec.Dot(X[i], X[j])
			})
			contrasts := kml.Rows(matrix.Identity(n))
			for i := range contrasts {
				contrasts[i] = vec.Sub(contrasts[i], vec.Fill(n, 1/float64(n)))
			}
			want := 0.0
			for _, a := range contrasts {
				for _, b := range contrasts {
					want = max(want, math.Abs(vec.Dot(a, matrix.MulVec(difference, b))))
				}
			}
			p.Within(1e-9).Hint("Are both matrices centred, and only one of them scaled? Entries can be negative.").
				Equal("the largest difference", gap(X, σ), want)
		}
	})
}
