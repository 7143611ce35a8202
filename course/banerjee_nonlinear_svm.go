package course

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	add("svm-two-points", "Two points", checkSoftTwoPoints)
	add("svm-bias", "The bias", checkSoftBias)
	add("svm-smo", "Sequential minimal optimisation", checkSoftSMO)
	add("svm-leave-one-out", "The leave-one-out error and its bound", checkSoftLeaveOneOut)
}

func checkSoftTwoPoints(p *proof.Proof, answer func(k11, k22, k12, C float64) float64) {
	pairs := [][]kml.Vec{kml.Scalars(1, 3), kml.Scalars(-1, 2), kml.Scalars(0.5, 1), kml.Scalars(2, 2)}
	for range 4 {
		x := drawFloat(p, -2, 1)
		pairs = append(pairs, kml.Scalars(x, x+drawFloat(p, 0.5, 3)))
	}
	for _, X := range pairs {
		for _, C := range []float64{0.3, 1, 20} {
			K := kml.Linear().Gram(X)
			want := kml.SVM(kml.Linear()).C(C).Tol(1e-11).Fit(X, []int{1, 0}).Alpha()[0]
			p.Given("k11", K.At(0, 0))
			p.Given("k22", K.At(1, 1))
			p.Given("k12", K.At(0, 1))
			p.Given("C", C)
			p.Within(1e-7).Hint("Is the top of the parabola always feasible?").
				Equal("the multiplier", answer(K.At(0, 0), K.At(1, 1), K.At(0, 1), C), want)
		}
	}
}

// softProblem is a sample, with the kernel and the cost of an SVM.
type softProblem struct {
	set datasets.Set[kml.Vec, int]
	k   kml.Kernel[kml.Vec]
	C   float64
}

// drawSoftProblem draws a problem with n points in which no multiplier is near 0 or C without being equal
// to it, so that all answers agree on the support vectors, and on which of them are free.
func drawSoftProblem(p *proof.Proof, k kml.Kernel[kml.Vec], n int, C float64) softProblem {
	borderline := func(a float64) bool { return a != 0 && a != C && min(a, C-a) < 1e-3*C }
	for {
		set := datasets.Moons(n, 0.4, drawSeed(p))
		if !slices.ContainsFunc(kml.SVM(k).C(C).Tol(1e-11).Fit(set.X, set.Y).Alpha(), borderline) {
			return softProblem{set, k, C}
		}
	}
}

// checkSoftBias compares losses, not biases, since the optimal bias need not be unique.
func checkSoftBias(p *proof.Proof, answer func(alpha, y, g kml.Vec, C float64) float64) {
	var problems []softProblem
	for seed := range int64(8) {
		// At the smaller costs, some of these samples have no free support vector.
		for _, C := range []float64{0.05, 0.5, 2, 20} {
			problems = append(problems, softProblem{datasets.Moons(7+int(seed%2), 0.4, seed), kml.Linear(), C})
		}
	}
	for _, scale := range []float64{0.05, 0.5, 2, 5} {
		problems = append(problems, drawSoftProblem(p, kml.Linear(), drawInt(p, 7, 8), scale*drawFloat(p, 1, 2)))
	}
	for _, problem := range problems {
		set, C := problem.set, problem.C
		model := kml.SVM(problem.k).C(C).Tol(1e-11).Fit(set.X, set.Y)
		y, g := set.Signs(), model.Function().Values(set.X)
		loss := func(b float64) float64 {
			return vec.Sum(vec.Build(len(y), func(i int) float64 { return max(0, 1-y[i]*(g[i]+b)) }))
		}
		p.Given("alpha", model.Alpha())
		p.Given("y", y)
		p.Given("g", g)
		p.Given("C", C)
		b := answer(model.Alpha(), slices.Clone(y), slices.Clone(g), C)
		p.Within(1e-7).Hint("A point whose multiplier is 0 or C need not lie on an edge of the street.").
			Equal("the total hinge loss at your bias", loss(b), loss(model.Bias()))
	}
}

// checkSoftSMO compares objectives, not multipliers, since a singular K allows several solutions.
func checkSoftSMO(p *proof.Proof, answer func(K []kml.Vec, y kml.Vec, C float64) kml.Vec) {
	contradictory := datasets.Set[kml.Vec, int]{X: kml.Scalars(1, 1, -2, 3, 4), Y: []int{1, 0, 0, 1, 1}}
	sets := []datasets.Set[kml.Vec, int]{datasets.Moons(7, 0.4, 1), contradictory, datasets.Moons(30, 0.3, 2)}
	var problems []softProblem
	for _, set := range sets {
		for _, k := range []kml.Kernel[kml.Vec]{kml.Linear(), kml.RBF(0.7)} {
			for _, C := range []float64{0.3, 5} {
				problems = append(problems, softProblem{set, k, C})
			}
		}
	}
	for range 4 {
		// A singular K can take SMO very many steps, so only the fixed cases have one.
		k := kml.RBF(0.7)
		problems = append(problems, softProblem{drawSpreadSet(p, k, drawInt(p, 5, 8)), k, drawFloat(p, 0.3, 5)})
	}
	for _, problem := range problems {
		set, k, C := problem.set, problem.k, problem.C
		K, y := k.Gram(set.X), set.Signs()
		want := kml.SVM(k).C(C).Tol(1e-11).Fit(set.X, set.Y).Dual()
		p.Given("k", k.Name()) // K itself would fill the message
		p.Given("X", set.X)
		p.Given("y", y)
		p.Given("C", C)
		alpha := answer(kml.Rows(K), slices.Clone(y), C)
		p.EqualInt("the number of multipliers", len(alpha), len(y))
		if len(alpha) != len(y) {
			return
		}
		box := p.Within(1e-8).Hint("A step must stop as soon as either multiplier reaches an end.")
		box.AtLeast("the smallest multiplier", slices.Min(alpha), 0)
		box.AtMost("the largest multiplier", slices.Max(alpha), C)
		p.Within(1e-8).Hint("Both multipliers must move by the same amount.").
			Equal("Σ αᵢyᵢ", vec.Dot(alpha, y), 0)
		if math.IsNaN(vec.Sum(alpha)) || math.IsInf(vec.Sum(alpha), 0) {
			return
		}
		p.Within(1e-6).Hint("Go on until no pair helps, even a pair of equal points.").
			Equal("W(α)", vec.Sum(alpha)-K.Quadratic(vec.Mul(alpha, y))/2, want)
	}
}

func checkSoftLeaveOneOut(
	p *proof.Proof, answer func(k kml.Kernel[kml.Vec], X []kml.Vec, labels []int, C float64) (float64, float64),
) {
	var problems []softProblem
	for _, n := range []int{9, 12, 15} {
		for _, k := range []kml.Kernel[kml.Vec]{kml.Linear(), kml.RBF(0.7)} {
			for _, C := range []float64{2, 50} {
				problems = append(problems, softProblem{datasets.Moons(n, 0.4, int64(n)), k, C})
			}
		}
	}
	for _, k := range []kml.Kernel[kml.Vec]{kml.Linear(), kml.RBF(0.7), kml.RBF(1)} {
		problems = append(problems, drawLeaveOneOutProblem(p, k))
	}
	for _, problem := range problems {
		set, k, C, n := problem.set, problem.k, problem.C, problem.set.Len()
		svm := kml.SVM(k).C(C).Tol(1e-9)
		support := svm.Fit(set.X, set.Y).Support()
		// Only a support vector can be misclassified once it is left out.
		mistakes := 0
		for _, i := range support {
			model := svm.Fit(slices.Concat(set.X[:i], set.X[i+1:]), slices.Concat(set.Y[:i], set.Y[i+1:]))
			if model.Predict(set.X[i : i+1])[0] != set.Y[i] {
				mistakes++
			}
		}
		p.Given("k", k.Name())
		p.Given("X", set.X)
		p.Given("labels", set.Y)
		p.Given("C", C)
		rate, bound := answer(k, set.X, set.Y, C)
		p.Within(1e-9).Hint("Each point is judged by a machine that has not seen it.").
			Equal("the error", rate, float64(mistakes)/float64(n))
		p.Within(1e-9).Hint("A multiplier that has reached C counts too, and the answer is a rate.").
			Equal("the bound", bound, float64(len(support))/float64(n))
	}
}

// drawLeaveOneOutProblem draws a problem in which no point, once left out, lies near the boundary.
func drawLeaveOneOutProblem(p *proof.Proof, k kml.Kernel[kml.Vec]) softProblem {
	for {
		problem := drawSoftProblem(p, k, drawInt(p, 9, 15), drawFloat(p, 1, 10))
		X, Y, svm := problem.set.X, problem.set.Y, kml.SVM(k).C(problem.C).Tol(1e-9)
		distances := vec.Build(len(X), func(i int) float64 {
			model := svm.Fit(slices.Concat(X[:i], X[i+1:]), slices.Concat(Y[:i], Y[i+1:]))
			return math.Abs(model.Decision(X[i : i+1])[0])
		})
		if slices.Min(distances) > 1e-3 {
			return problem
		}
	}
}
