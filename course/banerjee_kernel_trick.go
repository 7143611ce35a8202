package course

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	add("distance-is-no-kernel", "A distance is not a kernel", checkMercerWitness)
	add("narrow-alignment", "The alignment of a very narrow kernel", checkNarrowAlignment)
	add("kernelised-step", "A step without the features", checkKernelisedStep)
	add("cross-validation", "Cross-validation", checkCrossValidation)
	add("winners-curse", "The score of the winner", checkWinnersCurse)
}

func checkMercerWitness(p *proof.Proof, g func(x float64) float64) {
	k := kml.Custom("|x − z|", func(x, z kml.Vec) float64 { return math.Abs(x[0] - z[0]) })
	integral := k.Integral(kml.GaussLegendre(-2, 2, 400), func(x kml.Vec) float64 { return g(x[0]) })
	p.Hint("The distance is never negative, so g has to change its sign.").Less("I(g)", integral, -0.01)
}

func checkNarrowAlignment(p *proof.Proof, limit func(positives, negatives int) float64) {
	cases := [][2]int{{2, 2}, {1, 4}, {7, 3}, {1, 1}, {10, 16}}
	for range 5 {
		cases = append(cases, [2]int{drawInt(p, 1, 40), drawInt(p, 1, 40)})
	}
	for _, sizes := range cases {
		positives, negatives := sizes[0], sizes[1]
		labels := append(slices.Repeat([]int{1}, positives), make([]int, negatives)...)
		want := kml.GramOf(matrix.Identity(len(labels))).Alignment(kml.LabelGram(labels))
		p.Given("positives", positives)
		p.Given("negatives", negatives)
		p.Hint("Find the limit of K first, and remember to centre it.").
			Equal("the limit", limit(positives, negatives), want)
	}
}

// checkKernelisedStep takes the step on w itself. There are more features than points,
// so only one α gives the new w.
func checkKernelisedStep(p *proof.Proof, step func(K *kml.Gram, y, alpha kml.Vec, eta, lambda float64) kml.Vec) {
	const n, features = 4, 6
	for trial := range 30 {
		X := p.Sample(n, features)
		y := p.Signs(n)
		alpha := vec.Build(n, func(int) float64 { return 0.3 * p.Rand().NormFloat64() })
		eta := p.Float(0.1, 0.5)
		lambda := p.Float(0.2, 1)
		if trial == 29 { // the first point has a margin of exactly 1
			X[0] = kml.Vec{1, 0, 0, 0, 0, 0}
			alpha = kml.Vec{y[0], 0, 0, 0}
		}
		K := kml.Linear().Gram(X)

		w := vec.Combine(alpha, X)
		next := vec.Scale(1-eta*lambda, w)
		for i, x := range X {
			if y[i]*vec.Dot(w, x) < 1 {
				next = vec.Add(next, vec.Scale(eta*y[i], x))
			}
		}
		want := matrix.Solve(K, matrix.MulVec(kml.Dense(X), next))

		p.Given("the feature vectors", X)
		p.Given("y", y)
		p.Given("alpha", alpha)
		p.Given("eta", eta)
		p.Given("lambda", lambda)
		p.Hint("Every margin is that of the old w, before it shrinks or moves, and only those below 1 count.").
			EqualVec("the new coefficients", step(K, slices.Clone(y), slices.Clone(alpha), eta, lambda), want)
	}
}

// checkCrossValidation never forms the folds. It fits one SVM for each point, and leaves
// that point's fold out by giving it weight 0.
func checkCrossValidation(p *proof.Proof, cv func(kml.Kernel[kml.Vec], []kml.Vec, []int, int) float64) {
	const n = 23 // a prime, so that the folds differ in size
	for _, folds := range []int{2, 3, 5, n} {
		X, labels := make([]kml.Vec, n), make([]int, n)
		for i := range labels {
			labels[i] = i / 4 % 2
			X[i] = kml.Vec{p.Rand().NormFloat64() + float64(labels[i]), p.Rand().NormFloat64()}
		}
		k := kml.RBF(0.4 + 0.6*p.Rand().Float64())

		mistakes := 0.0
		for i := range X {
			weights := vec.Fill(n, 1)
			for j := i % folds; j < n; j += folds {
				weights[j] = 0
			}
			if kml.SVM(k).Weights(weights).Fit(X, labels).Predict(X[i : i+1])[0] != labels[i] {
				mistakes++
			}
		}
		p.Given("X", X)
		p.Given("k", k.Name())
		p.Given("labels", labels)
		p.Given("folds", folds)
		p.Hint("No point may be judged by a model that has seen it, and every point counts equally.").
			Equal("the error", cv(k, slices.Clone(X), slices.Clone(labels), folds), mistakes/n)
	}
}

// winnerAnswer returns the cross-validated and the test accuracy of the best of some RBF widths.
type winnerAnswer = func(widths kml.Vec, X []kml.Vec, labels []int, Z []kml.Vec, truth []int) (float64, float64)

func checkWinnersCurse(p *proof.Proof, winner winnerAnswer) {
	coins := func(n int) []int {
		labels := make([]int, n)
		for i, place := range p.Rand().Perm(n) {
			labels[place] = i % 2
		}
		return labels
	}
	widths := kml.Vec{0.2, 0.5, 1, 3}
	for range 8 {
		X, labels := p.Sample(40, 2), coins(40)
		Z, truth := p.Sample(100, 2), coins(100)
		search := kml.Search(kml.SVM(kml.Linear())).Kernels(kml.Family(kml.RBF, widths...)...).
			Regularizers(10).Fit(X, labels)
		p.Given("widths", widths)
		p.Given("X", X)
		p.Given("y", labels)
		p.Given("Z", Z)
		p.Given("truth", truth)
		promised, delivered := winner(slices.Clone(widths), X, labels, Z, truth)
		p.Hint("Use C = 10 and the default folds, and report the winner's own score.").
			Equal("the cross-validated accuracy", promised, search.Score())
		p.Hint("Refit the winner to all of X. In a tie the earlier width wins.").
			Equal("the test accuracy", delivered, search.Model().Accuracy(Z, truth))
	}
}
