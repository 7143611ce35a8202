package kml_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/kml"
)

// vectorKernels are all the kinds of kernel on vectors that are not negative.
func vectorKernels(width int) []kml.Kernel[vec] {
	k := kml.RBF(math.Sqrt(float64(width)))
	return []kml.Kernel[vec]{
		kml.Linear(), kml.Poly(3, 1), kml.Poly(2, 0), k, kml.RBFGamma(0.1), kml.Laplacian(9), kml.Matern(1.5, 4), kml.Matern(4.2, 4),
		kml.RationalQuadratic(2, 3), kml.Periodic(2, 5), kml.ChiSquared(0.1), kml.Intersection(), kml.Constant[vec](2),
		kml.LengthScales(k, kml.LinSpace(1, 2, width)...), k.Plus(kml.Linear()), k.Times(kml.Poly(2, 1)), k.Scale(3), k.Pow(3), k.Exp(),
		k.Series(1, 0, 2), k.Scale(0.5).PowerSeries(func(int) float64 { return 1 }, 1), kml.Poly(2, 1).Normalize(), k.CenterOn(gaussian(9, width, 5)),
	}
}

func TestEveryKernelConforms(t *testing.T) {
	for _, path := range simd.Paths() {
		restore := simd.Use(path)
		for _, shape := range [][2]int{{1, 2}, {27, 3}, {50, 131}} {
			X := mapped(gaussian(shape[0], shape[1], 1), func(x vec) vec { return mapped(x, math.Abs) })
			for _, k := range vectorKernels(shape[1]) {
				if err := k.Conforms(X); err != nil {
					t.Errorf("%v, %v: %v", path, shape, err)
				}
			}
		}
		restore()
	}
	words := append(datasets.Promoters().X[:30], "", "é", "aé😀é\xff")
	sets := mapped(words, func(s string) []rune { return []rune(s)[:min(4, len([]rune(s)))] })
	pairs := mapped(words, func(s string) kml.Pair[string, vec] {
		return kml.Pair[string, vec]{First: s, Second: vec{float64(len(s))}}
	})
	if err := errors.Join(
		kml.KMer(3).Conforms(words), kml.Subsequence(3, 0.5).Normalize().Conforms(words), kml.Overlap[rune]().Conforms(sets),
		kml.WeisfeilerLehmanEdges(2).Conforms([]kml.LabeledGraph{chain("-", "="), chain("-"), {}}),
		kml.TFIDF().Fit(reviews[:4]).Kernel(kml.RBF(1)).Conforms(reviews),
		kml.Jaccard[rune]().Conforms(sets), kml.Tensor(kml.KMer(2), kml.RBF(9)).Conforms(pairs),
		kml.WeisfeilerLehman(2).Conforms([]kml.Graph{path3, triangle, {}}), kml.Precomputed(kml.KMer(2).Gram(words)).Conforms(kml.Indices(20)),
	); err != nil {
		t.Error(err)
	}
}

func TestConformsFindsFaults(t *testing.T) {
	X, calls := kml.Scalars(0, 1, 2), 0.0
	for fault, f := range map[string]func(x, z vec) float64{
		"not symmetric":             func(x, z vec) float64 { return 1 + x[0] - z[0] },
		"not positive semidefinite": func(x, z vec) float64 { return math.Abs(x[0] - z[0]) },
		"changes its arguments":     func(x, _ vec) float64 { x[0]++; return 1 },
		"different values":          func(_, _ vec) float64 { calls++; return calls },
		"finite":                    func(_, _ vec) float64 { return math.NaN() },
	} {
		says(t, kml.Custom("mine", f).Conforms(X), fault)
	}
}

func TestBlocksAgreeWithFormulas(t *testing.T) {
	for _, width := range []int{3, 150} {
		X := gaussian(250, width, 2)
		rbf := func(x, z vec) float64 { return math.Exp(-math.Pow(floats.Distance(x, z, 2), 2) / 200) }
		k, lin := kml.RBF(10), kml.Linear()
		for _, c := range []struct {
			k kml.Kernel[vec]
			f func(x, z vec) float64
		}{
			{k.Scale(2).Plus(lin).Times(k.Pow(2)), func(x, z vec) float64 { return (2*rbf(x, z) + floats.Dot(x, z)) * rbf(x, z) * rbf(x, z) }},
			{lin.Normalize(), func(x, z vec) float64 { return floats.Dot(x, z) / floats.Norm(x, 2) / floats.Norm(z, 2) }},
			{k.Exp(), func(x, z vec) float64 { return math.Exp(rbf(x, z)) }},
			{k.PowerSeries(func(n int) float64 { return 1 / math.Gamma(float64(n+1)) }, math.Inf(1)), func(x, z vec) float64 { return math.Exp(rbf(x, z)) }},
			{k.Series(1, 0, 2), func(x, z vec) float64 { return 1 + 2*rbf(x, z)*rbf(x, z) }},
		} {
			want := table(X, c.f)
			near(t, c.k.Name(), entries(c.k.Gram(X)), want, 1e-13)
			near(t, c.k.Name(), entries(c.k.Cross(X, X)), want, 1e-13)
		}
	}
}

func TestSparseEqualsDense(t *testing.T) {
	X := gaussian(40, 30, 3)
	S := mapped(X, func(x vec) (s kml.SparseVec) {
		for j, v := range x {
			if x[j] = 0; v > 0.5 {
				x[j] = v + 1e7*float64(j/29)
				s.Index, s.Value = append(s.Index, j), append(s.Value, x[j])
			}
		}
		return s
	})
	for _, k := range []kml.Kernel[vec]{kml.RBF(3), kml.Poly(2, 1).Normalize().Plus(kml.Matern(1.5, 2))} {
		near(t, k.Name(), entries(kml.Sparse(k).Gram(S)), entries(k.Gram(X)), 1e-13)
	}
	says(t, kml.Sparse(kml.Laplacian(1)).Err(), "no sparse form")
	says(t, kml.Sparse(kml.Linear()).Gram([]kml.SparseVec{{Index: []int{2, 1}, Value: vec{1, 1}}}).Err(), "row 0", "ascend")
}

var (
	path3    = kml.Graph{Labels: []string{"C", "C", "C"}, Edges: [][2]int{{0, 1}, {1, 2}}}
	triangle = kml.Graph{Labels: []string{"C", "C", "C"}, Edges: [][2]int{{0, 1}, {1, 2}, {2, 0}}}
)

// gappedFeatures writes out the subsequence kernel's features of two letters.
func gappedFeatures(s string, λ float64) map[string]float64 {
	features, letters := map[string]float64{}, []rune(s)
	for j := range letters {
		for i := range j {
			features[string([]rune{letters[i], letters[j]})] += math.Pow(λ, float64(j-i+1))
		}
	}
	return features
}

func TestKernelsOnOtherData(t *testing.T) {
	near(t, "counted by hand", vec{
		kml.KMer(2).Eval("abab", "bab"), kml.KMer(1).Eval("é", "è"), kml.KMer(5).Eval("abc", "abc"),
		kml.Overlap[int]().Eval([]int{1, 2, 2, 3}, []int{3, 2}), kml.Jaccard[int]().Eval([]int{1, 2, 3}, []int{3, 4}),
		kml.WeisfeilerLehman(1).Eval(path3, triangle), kml.WeisfeilerLehman(2).Eval(path3, path3),
		kml.Intersection().Eval(vec{1, 5}, vec{2, 3}), kml.Subsequence(3, 0.5).Eval("abxc", "abc"),
	}, vec{3, 0, 0, 2, 0.25, 9 + 3, 9 + 5 + 5, 4, 1.0 / 128}, 1e-15)
	words := []string{"cat", "cart", "naïve café", "aaaa", ""}
	near(t, "Subsequence", entries(kml.Subsequence(2, 0.7).Gram(words)), table(words, func(x, z string) (sum float64) {
		for u, v := range gappedFeatures(x, 0.7) {
			sum += v * gappedFeatures(z, 0.7)[u]
		}
		return sum
	}), 1e-14)
	says(t, kml.WeisfeilerLehman(1).Gram([]kml.Graph{path3, {Edges: [][2]int{{0, 1}}}}).Err(), "row 1", "edge")
}

func TestFormulas(t *testing.T) {
	k := kml.Poly(2, 1).Plus(kml.RBFGamma(1e-5).Scale(3)).Times(kml.Linear())
	equal(t, "name, text and LaTeX", []string{k.Name(), k.String(), k.LaTeX()}, []string{
		"(Poly(2, 1) + 3 × RBFGamma(1e-05)) × Linear()",
		"((⟨x, z⟩ + 1)^2 + 3·exp(−1e−05·‖x − z‖²))·⟨x, z⟩",
		`\left(\left(\langle x, z\rangle + 1\right)^{2} + 3\cdot \exp\left(-1\cdot 10^{-5}\,\lVert x - z\rVert^2\right)\right)\cdot \langle x, z\rangle`,
	})
	odd := kml.Custom(`$x%d\end{`, func(_, _ int) float64 { return 1 })
	equal(t, "a name with markup", []string{odd.String(), odd.LaTeX()}, []string{`$x%d\end{(x, z)`, `\kappa(x, z)`})
}

func TestBadKernels(t *testing.T) {
	nan := math.NaN()
	for _, k := range []kml.Kernel[vec]{
		{}, kml.RBF(0), kml.RBF(nan), kml.RBF(1e-200), kml.RBFGamma(-1), kml.Poly(0, 1), kml.Poly(2, -1), kml.Sigmoid(nan, 0), kml.Matern(0, 1),
		kml.Linear().Scale(-1), kml.Linear().Pow(-1), kml.Linear().Series(1, -1), kml.Constant[vec](-1), kml.Linear().CenterOn(nil),
		kml.LengthScales(kml.Linear(), 0), kml.Custom[vec]("nil", nil), kml.Periodic(0, 1),
	} {
		first := k.Err()
		if first == nil {
			t.Fatalf("%v has no error", k)
		}
		chained := k.Plus(kml.RBF(-7)).Normalize()
		says(t, chained.Gram(kml.Scalars(1)).Center().Err(), first.Error())
		says(t, kml.SVM(chained).Fit(kml.Scalars(1, 2), []int{0, 1}).Function().Err(), first.Error())
		says(t, kml.Try(func() { chained.Eval(vec{1}, vec{1}) }), first.Error())
	}
	for _, k := range vectorKernels(2) {
		says(t, k.Gram([]vec{{1, 2}, {3}}).Err(), "row 1")
		says(t, k.Gram([]vec{{1, 2}, {3, nan}}).Err(), "row 1, column 1")
		says(t, k.Gram(nil).Err(), "empty")
	}
	says(t, kml.ChiSquared(1).Gram(kml.Scalars(1, -1)).Err(), "row 1", "0 or more")
	geometric := kml.Linear().PowerSeries(func(int) float64 { return 1 }, 1)
	says(t, geometric.Gram(kml.Scalars(2)).Err(), "radius of convergence")
	says(t, geometric.Gram(kml.Scalars(0.99999)).Err(), "too slowly")
	says(t, kml.Custom("tilt", func(x, z vec) float64 { return 1 + x[0] - z[0] }).Gram(kml.Scalars(0, 1)).Err(), "not symmetric")
}

func TestAUsersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if r := recover(); r != "mine" {
			t.Errorf("recovered %v", r)
		}
	}()
	kml.Custom("boom", func(_, _ vec) float64 { panic("mine") }).Gram(gaussian(500, 1, 1))
}

func TestGramOperationsAgainstExplicitFeatures(t *testing.T) {
	X := gaussian(120, 2, 4)
	Φ := mapped(X, func(x vec) vec { return vec{x[0] * x[0], math.Sqrt2 * x[0] * x[1], x[1] * x[1]} })
	μ := vec{stat.Mean(kml.Column(Φ, 0), nil), stat.Mean(kml.Column(Φ, 1), nil), stat.Mean(kml.Column(Φ, 2), nil)}
	centred := mapped(Φ, func(φ vec) vec { return floats.SubTo(make(vec, 3), φ, μ) })
	K := kml.Poly(2, 0).Gram(X)
	near(t, "Center", entries(K.Center()), table(centred, floats.Dot), 1e-13)
	near(t, "Normalize", entries(K.Normalize()), table(Φ, func(a, b vec) float64 { return floats.Dot(a, b) / floats.Norm(a, 2) / floats.Norm(b, 2) }), 1e-13)
	near(t, "Features", table(K.Features(), floats.Dot), table(Φ, floats.Dot), 1e-13)
	near(t, "lengths", vec{K.Distance(3, 7), K.MeanNorm(), K.DistanceToMean(5), K.TotalVariance(), K.Trace() / 120, float64(K.Rank())},
		vec{floats.Distance(Φ[3], Φ[7], 2), floats.Norm(μ, 2), floats.Norm(centred[5], 2), floats.Dot(flat(centred), flat(centred)) / 120, floats.Dot(flat(Φ), flat(Φ)) / 120, 3}, 1e-13)
	var eigen mat.EigenSym
	eigen.Factorize(K, false)
	want := eigen.Values(nil)
	slices.Reverse(want)
	near(t, "Eigenvalues", K.Eigenvalues(), want, 1e-13)
	if C := kml.Linear().Gram(kml.Scalars(0.1, 0.1, 0.1)).Center(); !C.IsPSD() || C.Rank() != 0 || C.Normalize().Trace() != 0 {
		t.Errorf("what rounding leaves of a centred constant matrix counts: %v", C)
	}
	says(t, kml.Try(func() { K.At(120, 0) }), "no row 120")
}
