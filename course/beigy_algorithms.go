package course

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	add("margin-from-multipliers", "The margin from α", checkMarginFromMultipliers)
	add("two-point-complexity", "The complexity on two points", checkTwoPointComplexity)
	add("dual-coordinate-ascent", "Dual coordinate ascent", checkDualCoordinateAscent)
	add("symmetrisation-factor", "The two sides of symmetrisation", checkSymmetrisationFactor)
}

func checkMarginFromMultipliers(p *proof.Proof, margin func(alpha kml.Vec) float64) {
	k := kml.RBF(0.5)
	var sets []datasets.Set[kml.Vec, int]
	for seed := range int64(5) {
		sets = append(sets, datasets.Moons(8, 0.1, seed))
	}
	for range 4 {
		sets = append(sets, drawSpreadSet(p, k, drawInt(p, 4, 8)))
	}
	for _, set := range sets {
		model := kml.SVM(k).HardMargin().Tol(1e-12).Fit(set.X, set.Y)
		p.Given("alpha", model.Alpha())
		want := 1 / model.Function().Norm()
		p.Relative(1e-7).Hint("At the optimum, the primal and the dual objective are equal.").
			Equal("the margin", margin(model.Alpha()), want)
	}
}

func checkTwoPointComplexity(p *proof.Proof, complexity func(c, Lambda float64) float64) {
	for _, c := range []float64{0.6, 0, -0.3, 1, -1} {
		Lambda := p.Float(1.5, 3)
		p.Given("Lambda", Lambda)
		p.Given("c", c)
		unitVectors := []kml.Vec{{1, 0}, {c, math.Sqrt(1 - c*c)}}
		want := kml.Linear().Gram(unitVectors).Rademacher(Lambda).Value
		p.Hint("Find the best score for each of the four patterns of signs, and only then average.").
			Equal("the complexity", complexity(c, Lambda), want)
	}
}

func checkDualCoordinateAscent(p *proof.Proof, ascend func(K *kml.Gram, y kml.Vec) kml.Vec) {
	// The linear part makes the diagonal uneven, and leaves some multipliers at 0.
	k := kml.RBF(0.7).Plus(kml.Linear())
	var sets []datasets.Set[kml.Vec, int]
	for seed, n := range []int{4, 8, 8, 8} {
		sets = append(sets, datasets.Moons(n, 0.1, int64(seed)))
	}
	for range 3 {
		sets = append(sets, drawSpreadSet(p, k, drawInt(p, 4, 6)))
	}
	for _, set := range sets {
		K, y := k.Gram(set.X), set.Signs()
		p.Given("K", K)
		p.Given("y", y)
		want := unbiasedDualOptimum(K, y)
		p.Within(1e-6).Hint("Check the slope and the curvature of your parabola, and that no multiplier is negative.").
			EqualVec("the multipliers", ascend(K, slices.Clone(y)), want)
	}
}

// unbiasedDualOptimum solves the dual of the hard-margin SVM without a bias, for a small positive
// definite K. It tries every set of support vectors, and keeps the best feasible solution.
func unbiasedDualOptimum(K *kml.Gram, y kml.Vec) kml.Vec {
	n := len(y)
	best := vec.Fill(n, 0)
	for _, pattern := range vec.SignPatterns(n) {
		// Row i says that yᵢf(xᵢ) = 1 for a support vector, and that αᵢ = 0 for any other point.
		system := matrix.Build(n, n, func(i, j int) float64 {
			switch {
			case pattern[i] > 0 && pattern[j] > 0:
				return y[i] * y[j] * K.At(i, j)
			case i == j:
				return 1
			}
			return 0
		})
		alpha := matrix.Solve(system, vec.Map(pattern, func(sign float64) float64 { return max(0, sign) }))
		// Each such solution has the dual objective Σαᵢ/2.
		if slices.Min(alpha) >= 0 && vec.Sum(alpha) > vec.Sum(best) {
			best = alpha
		}
	}
	return best
}

func checkSymmetrisationFactor(p *proof.Proof, estimate func(m, n int) (gap, complexity float64)) {
	type trial struct{ m, n int }
	sizes := []trial{{4, 2}, {3, 30}, {10, 10}, {50, 5}}
	for range 3 {
		// From n = 8 on, the tolerance is more than seven standard errors of 20,000 trials.
		sizes = append(sizes, trial{drawInt(p, 2, 30), drawInt(p, 8, 25)})
	}
	for _, size := range sizes {
		p.Given("m", size.m)
		p.Given("n", size.n)
		wantGap, wantComplexity := exactSymmetrisation(size.m, size.n)
		gap, complexity := estimate(size.m, size.n)
		p.Within(0.01).Hint("Values that were drawn too seldom count, as well as those never drawn.").
			Equal("the mean gap", gap, wantGap)
		p.Within(0.01).Hint("The functions take the values 0 and 1, and equal draws get equal values.").
			Equal("the mean complexity", complexity, wantComplexity)
	}
}

// exactSymmetrisation returns the expected largest gap and Rademacher complexity of all functions from
// m equally likely values to {0, 1}, on n draws. Each value contributes alike, so it follows just one:
// the number of draws that hit it is binomial, and so is the number of those whose sign is positive.
func exactSymmetrisation(m, n int) (gap, complexity float64) {
	share := 1 / float64(m)
	for hits := range n + 1 {
		chance := distuv.Binomial{N: float64(n), P: share}.Prob(float64(hits))
		gap += chance * max(0, share-float64(hits)/float64(n))
		for positive := hits/2 + 1; positive <= hits; positive++ {
			split := distuv.Binomial{N: float64(hits), P: 0.5}.Prob(float64(positive))
			complexity += chance * split * float64(2*positive-hits) / float64(n)
		}
	}
	return float64(m) * gap, float64(m) * complexity
}
