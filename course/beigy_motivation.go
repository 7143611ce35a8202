package course

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	add("xor-feature", "A feature for XOR", func(p *proof.Proof, feature func(x kml.Vec) float64) {
		for range 100 {
			x := p.Vec(2)
			p.Given("x", x)
			hinted := p.Hint("Try your feature by hand on one point of each quadrant.")
			if (x[0] < 0) != (x[1] < 0) {
				hinted.Greater("the feature where the signs differ", feature(x), 0)
			} else {
				hinted.Less("the feature where the signs agree", feature(x), 0)
			}
		}
	})
}

func init() {
	add("sample-size", "The sample size", func(p *proof.Proof, size func(r, rho, epsilon float64) int) {
		compare := func(r, rho, epsilon float64) {
			p.Given("r", r)
			p.Given("rho", rho)
			p.Given("epsilon", epsilon)
			least := 1
			for 2*r/(rho*math.Sqrt(float64(least))) > epsilon {
				least++
			}
			p.Hint("If you are off by one, look at which way you round.").
				EqualInt("the least n", size(r, rho, epsilon), least)
		}
		compare(1, 0.5, 0.5) // the term equals epsilon at a whole n, with no rounding error
		for range 20 {
			compare(p.Float(1, 2), p.Float(0.2, 1), p.Float(0.1, 0.5))
		}
	})
}

func init() {
	type answer = func(X []kml.Vec, y kml.Vec) (w kml.Vec, updates int)
	add("perceptron", "The perceptron", func(p *proof.Proof, perceptron answer) {
		compare := func(X []kml.Vec, y kml.Vec) {
			p.Given("X", X)
			p.Given("y", y)
			counts := motivationUpdateCounts(X, y)
			wantW := vec.Combine(vec.Mul(counts, y), X)
			w, updates := perceptron(motivationCopy(X), slices.Clone(y))
			p.Hint("A margin of exactly 0 is a mistake. After an update, go on to the next point.").
				EqualVec("the final w", w, wantW)
			p.Hint("Count every update of every pass.").
				EqualInt("the number of updates", updates, int(vec.Sum(counts)))
		}
		// The coordinates are whole numbers, so that rounding cannot decide whether a margin is 0.
		compare([]kml.Vec{{2, 1}, {1, 2}, {1, 1}}, kml.Vec{1, -1, -1})
		for trial := range 20 {
			compare(motivationSeparable(p.Rand(), 6, 2+trial%3))
		}
	})
}

func init() {
	add("fitted-labellings", "The labellings that are fitted", func(p *proof.Proof, share func(X []kml.Vec) float64) {
		compare := func(X []kml.Vec) {
			p.Given("X", X)
			want := motivationFittedShare(X)
			p.Hint("Each labelling has its own w, and counts only if every margin is strictly positive.").
				Within(1e-12).Equal("the share of the labellings", share(motivationCopy(X)), want)
		}
		compare([]kml.Vec{{1, 0}, {1, 1}}) // two of the four labellings leave a margin of exactly 0
		for _, d := range []int{2, 3, 5, 8, 20} {
			compare(p.Sample(4, d))
			compare(p.Sample(7, d))
		}
	})
}

// motivationCopy returns a deep copy of X, so that an answer cannot change the checker's points.
func motivationCopy(X []kml.Vec) []kml.Vec {
	copied := make([]kml.Vec, len(X))
	for i, x := range X {
		copied[i] = slices.Clone(x)
	}
	return copied
}

// motivationSeparable draws n points with d whole coordinates, labelled by a hyperplane through the origin.
func motivationSeparable(random *rand.Rand, n, d int) (X []kml.Vec, y kml.Vec) {
	normal := kml.Vec{2, -3, 1, -1}[:d]
	for len(X) < n {
		x := vec.Build(d, func(int) float64 { return float64(random.IntN(9) - 4) })
		if side := vec.Dot(normal, x); side != 0 {
			X = append(X, x)
			y = append(y, math.Copysign(1, side))
		}
	}
	return X, y
}

// motivationUpdateCounts returns how often the perceptron updates on each point of a separable sample.
// It works from the points' inner products and never forms w, which makes it independent of the solution.
func motivationUpdateCounts(X []kml.Vec, y kml.Vec) kml.Vec {
	counts := make(kml.Vec, len(X))
	for i, streak := 0, 0; streak < len(X); i = (i + 1) % len(X) {
		score := 0.0
		for j := range X {
			score += counts[j] * y[j] * vec.Dot(X[j], X[i])
		}
		if y[i]*score > 0 {
			streak++
		} else {
			counts[i]++
			streak = 0
		}
	}
	return counts
}

// motivationFittedShare returns the share of the labellings y for which w = Σ yᵢxᵢ gives every point a
// positive margin. Those margins are the entries of y times Ky, where K is the Gram matrix.
func motivationFittedShare(X []kml.Vec) float64 {
	K := kml.Linear().Gram(X)
	labellings := vec.SignPatterns(len(X))
	fitted := 0
	for _, y := range labellings {
		if slices.Min(vec.Mul(y, K.MulVec(y))) > 0 {
			fitted++
		}
	}
	return float64(fitted) / float64(len(labellings))
}
