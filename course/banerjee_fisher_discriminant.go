package course

import (
	"slices"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	add("fisher-xor", "The quotient of XOR", checkFisherXOR)
	add("fisher-norm-penalty", "The discriminant with a penalty on the norm", checkFisherNormPenalty)
	add("fisher-threshold", "The error at a threshold", checkFisherThreshold)
	add("fisher-several-classes", "The quotients of several classes", checkFisherSeveralClasses)
}

func checkFisherXOR(p *proof.Proof, quotient func(a, lambda float64) float64) {
	for range 6 {
		a := p.Float(0.5, 1.5)
		lambda := p.Float(0.5, 4)
		p.Given("a", a)
		p.Given("lambda", lambda)
		X := []kml.Vec{{a, a}, {-a, -a}, {a, -a}, {-a, a}}
		model := kml.KFD(kml.Poly(2, 1)).Lambda(lambda).Fit(X, []int{1, 1, 0, 0})
		p.Relative(1e-7).Hint("Each class mean averages two columns of K, and the gap is squared.").
			Equal("the greatest quotient", quotient(a, lambda), model.Rayleigh())
	}
}

// fisherOnFeatures solves the problem with the penalty λ‖w‖² in feature space, with no Gram matrix.
// The class means of the function that it returns are −1 and +1.
func fisherOnFeatures(features []kml.Vec, y kml.Vec, lambda float64) func(feature kml.Vec) float64 {
	classes := map[float64][]kml.Vec{}
	for i, feature := range features {
		classes[y[i]] = append(classes[y[i]], feature)
	}
	means := map[float64]kml.Vec{}
	for label, members := range classes {
		means[label] = vec.Combine(vec.Fill(len(members), 1/float64(len(members))), members)
	}
	scatter := matrix.Scale(lambda, matrix.Identity(len(features[0])))
	for i, feature := range features {
		deviation := vec.Sub(feature, means[y[i]])
		scatter = matrix.Add(scatter, matrix.Outer(deviation, deviation))
	}
	w := matrix.Solve(scatter, vec.Sub(means[+1], means[-1]))
	low := vec.Dot(w, means[-1])
	high := vec.Dot(w, means[+1])
	return func(feature kml.Vec) float64 { return -1 + 2*(vec.Dot(w, feature)-low)/(high-low) }
}

func checkFisherNormPenalty(
	p *proof.Proof,
	decide func(k kml.Kernel[kml.Vec], X []kml.Vec, y kml.Vec, lambda float64, Z []kml.Vec) kml.Vec,
) {
	// K is invertible for the first two degrees. The last has three features, so there it is singular.
	for _, degree := range []int{3, 2, 1} {
		k := kml.Poly(degree, 1)
		features := kml.PolyMap(2, degree, 1)
		X := p.Sample(5, 2)
		Z := p.Sample(4, 2)
		y := kml.Vec{1, -1, -1, 1, -1}
		lambda := p.Float(0.2, 3)
		p.Given("k", k)
		p.Given("X", X)
		p.Given("y", y)
		p.Given("lambda", lambda)
		p.Given("Z", Z)
		want := vec.Map(features.Transform(Z), fisherOnFeatures(features.Transform(X), y, lambda))
		p.Within(1e-6).Hint("Try Z = X: are the class means −1 and +1? If so, look again at the penalty.").
			EqualVec("f at the points of Z", decide(k, X, y, lambda, Z), want)
	}
}

// fisherRareClass returns two overlapping clouds, of which class 1 has a third as many points.
func fisherRareClass(n int, seed int64) datasets.Set[kml.Vec, int] {
	set := datasets.Blobs(n, 1, seed, kml.Vec{0, 0}, kml.Vec{2, 0})
	var kept []int
	for i, class := range set.Y {
		if class == 0 || i%6 == 1 {
			kept = append(kept, i)
		}
	}
	return set.Rows(kept...)
}

func checkFisherThreshold(p *proof.Proof, errorRate func(train, test datasets.Set[kml.Vec, int], t float64) float64) {
	type trial struct {
		t                   float64
		trainSeed, testSeed int64
	}
	cases := []trial{{0.1, 1, 2}, {0.5, 1, 2}, {0.8, 1, 2}, {1.2, 1, 2}}
	for range 4 {
		cases = append(cases, trial{drawFloat(p, 0.25, 1.25), drawSeed(p), drawSeed(p)})
	}
	for _, c := range cases {
		t := c.t
		train := fisherRareClass(48, c.trainSeed)
		test := fisherRareClass(300, c.testSeed)
		p.Given("t", t)
		model := kml.KFD(kml.Linear()).Fit(train.X, train.Y)
		// The model's zero is midway, so the class means are at −halfGap and +halfGap.
		halfGap := vec.Dot(model.Coef(), model.Means()[1]) + model.Bias()
		predicted := make([]int, test.Len())
		for i, value := range model.Decision(test.X) {
			if value > (2*t-1)*halfGap {
				predicted[i] = 1
			}
		}
		want := 1 - kml.Accuracy(test.Y, predicted)
		p.Within(1e-9).Hint("The threshold comes from the training set, and the mistakes from the test set.").
			Equal("the share of mistakes", errorRate(train, test, t), want)
	}
}

func checkFisherSeveralClasses(p *proof.Proof, quotients func(K *kml.Gram, y []int, q int, lambda float64) kml.Vec) {
	for _, y := range [][]int{{0, 1, 2, 0, 0, 1, 2}, {3, 0, 1, 2, 0, 0, 1, 3}, {0, 1, 0, 0, 1}} {
		q := slices.Max(y) + 1
		X := p.Sample(len(y), 2)
		K := kml.RBF(1).Gram(X)
		lambda := p.Float(0.05, 0.5)
		p.Given("K", K)
		p.Given("y", y)
		p.Given("lambda", lambda)
		want := kml.KFD(kml.RBF(1)).Lambda(lambda).Fit(X, y).Eigenvalues()
		if q == 2 {
			// For two classes the library leaves the sizes out of M.
			n := float64(len(y))
			ones := vec.Sum(vec.Map(y, func(class int) float64 { return float64(class) }))
			want = vec.Scale(ones*(n-ones)/n, want)
		}
		p.Within(1e-6).Hint("Each class counts by its size, in both matrices and in the overall mean.").
			EqualVec("the eigenvalues", quotients(K, y, q, lambda), want)
	}
}
