package course

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	add("limit-of-bias", "A very large penalty", checkLimitOfBias)
	add("stable-logistic-loss", "A loss that cannot overflow", checkStableLogLoss)
	add("damped-newton", "Damped Newton", checkDampedNewton)
	add("spectrum-kernel", "The spectrum kernel", checkSpectrumKernel)
	add("overconfidence", "Too sure, or not sure enough?", checkOverconfidence)
}

func checkLimitOfBias(p *proof.Proof, limit func(negatives, positives float64) float64) {
	type trial struct{ negatives, positives int }
	cases := []trial{{18, 2}, {7, 5}, {3, 14}}
	for range 4 {
		cases = append(cases, trial{drawInt(p, 2, 30), drawInt(p, 2, 30)})
	}
	for _, c := range cases {
		X := datasets.Moons(c.negatives+c.positives, 0.3, 2).X
		y := append(make([]int, c.negatives), slices.Repeat([]int{1}, c.positives)...)
		want := kml.KLR(kml.RBF(1)).Lambda(1e9).Fit(X, y).Bias()
		p.Given("negatives", c.negatives)
		p.Given("positives", c.positives)
		p.Within(1e-6).Hint("b is not a probability, but the log-odds of class +1.").
			Equal("the limit of b", limit(float64(c.negatives), float64(c.positives)), want)
	}
}

func checkStableLogLoss(p *proof.Proof, loss func(y, t float64) float64) {
	for _, y := range []float64{-1, 1} {
		for _, t := range append(kml.Vec{-19, -7, -1.5, 0, 0.3, 4, 12, 19}, drawVec(p, 6, -19, 19)...) {
			p.Given("y", y)
			p.Given("t", t)
			p.Within(1e-9).Equal("the loss of a moderate score", loss(y, t), math.Log(1+math.Exp(-y*t)))
		}
	}
	type trial struct{ y, t, want float64 }
	extremes := []trial{
		{y: -1, t: 1000, want: 1000},
		{y: 1, t: 1000, want: 0},
		{y: -1, t: -1000, want: 0},
		{y: 1, t: -1000, want: 1000},
		{y: -1, t: 750, want: 750}, // just past where exp overflows
	}
	for _, y := range []float64{-1, 1} {
		size := drawFloat(p, 750, 1000)
		extremes = append(extremes, trial{y: y, t: -y * size, want: size}, trial{y: y, t: y * size, want: 0})
	}
	for _, c := range extremes {
		p.Given("y", c.y)
		p.Given("t", c.t)
		p.Within(1e-9).Hint("math.Exp overflows above 709, so never give it a large positive number.").
			Equal("the loss of an extreme score", loss(c.y, c.t), c.want)
	}
}

// klrSolver is the signature of the damped Newton exercise.
type klrSolver = func(K mat.Matrix, y kml.Vec, lambda float64, theta kml.Vec, steps int) kml.Vec

// klrStart is a problem for the damped Newton exercise, without its data.
type klrStart struct {
	k            kml.Kernel[kml.Vec]
	lambda, α, b float64 // coefficient i starts at α·yᵢ
	hint         string
}

func checkDampedNewton(p *proof.Proof, solve klrSolver) {
	fixed := []klrStart{
		{k: kml.RBF(0.7), lambda: 0.1, hint: "Every full step lowers J here. Check the system, and its factor of λ."},
		{k: kml.Linear(), lambda: 0.3, α: 0.1, b: -0.5, hint: "K is singular here, and the start is not 0."},
		{k: kml.RBF(0.7), lambda: 1, b: 5, hint: "From this start, the full step raises J."},
		{k: kml.Linear(), lambda: 0.05, b: -4, hint: "From this start, the full step raises J."},
		{k: kml.RBF(0.7), lambda: 5, α: 1, hint: "The J that decides on a step includes the penalty."},
	}
	tryDampedNewton(p, solve, datasets.Moons(7, 0.4, 3), fixed)

	// These starts are mild, so that no probability rounds to 0 or 1.
	var drawn []klrStart
	for _, k := range []kml.Kernel[kml.Vec]{kml.RBF(0.7), kml.Linear()} {
		drawn = append(drawn, klrStart{
			k:      k,
			lambda: drawFloat(p, 0.2, 1),
			α:      drawFloat(p, 0, 0.1),
			b:      drawFloat(p, -1.5, 1.5),
			hint:   "Use the K, the labels, the λ and the start that you are given.",
		})
	}
	tryDampedNewton(p, solve, datasets.Moons(drawInt(p, 5, 7), 0.4, drawSeed(p)), drawn)
}

func tryDampedNewton(p *proof.Proof, solve klrSolver, data datasets.Set[kml.Vec, int], starts []klrStart) {
	y, n := data.Signs(), data.Len()
	for _, c := range starts {
		K := c.k.Gram(data.X).Dense()
		start := append(vec.Scale(c.α, y), c.b)
		first := klrStepByRidge(c.k, data.X, y, c.lambda, start)
		second := klrStepByRidge(c.k, data.X, y, c.lambda, first)
		for _, stage := range []struct {
			steps int
			want  kml.Vec
		}{
			{1, klrScores(K, first)},
			{2, klrScores(K, second)},
			{20, kml.KLR(c.k).Lambda(c.lambda).Fit(data.X, data.Y).Decision(data.X)},
		} {
			p.Given("kernel", c.k.Name())
			p.Given("y", y)
			p.Given("lambda", c.lambda)
			p.Given("theta", start)
			got := solve(mat.DenseCopyOf(K), slices.Clone(y), c.lambda, slices.Clone(start), stage.steps)
			if len(got) != n+1 {
				p.Hint("Return the coefficients followed by the bias.").EqualInt("the result's length", len(got), n+1)
				return
			}
			label := fmt.Sprint("the scores after step ", stage.steps)
			p.Within(1e-5).Hint(c.hint).EqualVec(label, klrScores(K, got), stage.want)
		}
	}
}

// klrScores returns Kα + b, where θ holds α followed by b.
func klrScores(K mat.Matrix, θ kml.Vec) kml.Vec {
	n := len(θ) - 1
	return vec.Add(matrix.MulVec(K, θ[:n]), vec.Fill(n, θ[n]))
}

// klrObjective returns λαᵀKα plus the summed log-loss.
func klrObjective(K mat.Matrix, y kml.Vec, λ float64, θ kml.Vec) float64 {
	total := λ * matrix.Quadratic(K, θ[:len(y)])
	for i, f := range klrScores(K, θ) {
		total += math.Log1p(math.Exp(-y[i] * f))
	}
	return total
}

// klrStepByRidge takes one damped Newton step. It gets the full step from a weighted ridge
// regression, so it shares no linear system with the reader's answer.
func klrStepByRidge(k kml.Kernel[kml.Vec], X []kml.Vec, y kml.Vec, λ float64, θ kml.Vec) kml.Vec {
	K := k.Gram(X)
	var weights, targets kml.Vec
	for i, f := range klrScores(K, θ) {
		weights = append(weights, 1/(2+2*math.Cosh(f)))
		targets = append(targets, f+y[i]*(1+math.Exp(-y[i]*f)))
	}
	ridge := kml.Ridge(k).Lambda(2*λ).Weights(weights).Fit(X, targets)
	move := vec.Sub(append(ridge.Coef(), ridge.Bias()), θ)
	for halvings := range 30 {
		trial := vec.Add(θ, vec.Scale(math.Ldexp(1, -halvings), move))
		if klrObjective(K, y, λ, trial) <= klrObjective(K, y, λ, θ) {
			return trial
		}
	}
	return θ
}

func checkSpectrumKernel(p *proof.Proof, kernel func(x, z string, m int) float64) {
	const long = "GATTACAGGCTTAACGTCATGCA"
	type trial struct {
		x, z string
		m    int
		hint string
	}
	cases := []trial{
		{"GATTACA", "TACCA", 1, "A letter may occur several times in each string."},
		{"GATTACA", "CATTAC", 3, "Remember the first and the last word of each string."},
		{"CCGT", "AAGT", 2, "Remember the last word of each string."},
		{"AAAAA", "AAAC", 2, "Occurrences may overlap."},
		{"ACGT", "TTTT", 2, "These strings share no word."},
		{"AC", "ACGTAC", 4, "A short string has no words."},
		{"ACGTAC", "", 2, "A short string has no words."},
		{long + long, "TT" + long, 20, "Visit only the words that occur."},
	}
	for range 8 {
		// A common piece gives the strings words to share.
		m := drawInt(p, 1, 5)
		common := drawDNA(p, m+drawInt(p, 0, 5))
		x := drawDNA(p, drawInt(p, 3, 12)) + common
		z := common + drawDNA(p, drawInt(p, 3, 12))
		cases = append(cases, trial{x, z, m, "Every pair of occurrences of a word counts."})
	}
	for _, c := range cases {
		want := kml.KMer(c.m).Eval(c.x, c.z)
		p.Given("x", c.x)
		p.Given("z", c.z)
		p.Given("m", c.m)
		p.Hint(c.hint).Equal("k(x, z)", kernel(c.x, c.z, c.m), want)
	}
}

// drawDNA draws a string of n bases.
func drawDNA(p *proof.Proof, n int) string {
	bases := make([]byte, n)
	for i := range bases {
		bases[i] = "ACGT"[p.Rand().IntN(4)]
	}
	return string(bases)
}

// klrExperiment is the signature of the overconfidence exercise.
type klrExperiment = func(k kml.Kernel[kml.Vec], lambda float64, train, test datasets.Set[kml.Vec, int]) float64

func checkOverconfidence(p *proof.Proof, measure klrExperiment) {
	type trial struct {
		σ, lambda           float64
		trainSeed, testSeed int64
	}
	cases := []trial{{0.6, 0.001, 0, 9}, {1, 0.1, 1, 9}, {0.4, 3, 2, 9}}
	for range 3 {
		cases = append(cases, trial{drawFloat(p, 0.6, 1.2), drawFloat(p, 0.02, 1), drawSeed(p), drawSeed(p)})
	}
	for _, c := range cases {
		k := kml.RBF(c.σ)
		train, test := datasets.Moons(40, 0.3, c.trainSeed), datasets.Moons(200, 0.3, c.testSeed)
		scores := kml.KLR(k).Lambda(c.lambda).Fit(train.X, train.Y).Decision(test.X)
		total := 0.0
		for i, y := range test.Signs() {
			total += 1 / (1 + math.Exp(-math.Abs(scores[i])))
			if y*scores[i] > 0 {
				total--
			}
		}
		p.Given("kernel", k.Name())
		p.Given("lambda", c.lambda)
		p.Within(1e-6).Hint("Measure both on the test set. The predicted class need not be class 1, or the true one.").
			Equal("confidence minus accuracy", measure(k, c.lambda, train, test), total/float64(test.Len()))
	}
}
