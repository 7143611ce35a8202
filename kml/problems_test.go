package kml_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

var (
	problemCount = flag.Int("problems", 250, "the number of random problems for each learner")
	firstProblem = flag.Int("first-problem", 0, "the seed of the first random problem")
)

// problem is a small random task, with some of the traits that break solvers.
type problem struct {
	random *rand.Rand
	traits []string

	n       int
	X, all  []vec // the training rows; and those, followed by a few new points
	y       []int
	classes int
	t, w    vec
	λ       float64 // for C, take its inverse

	k       kml.Kernel[vec]
	linear  bool
	bounded bool
	K       exactMatrix // of all the points
}

func (p *problem) has(trait string, chance float64) bool {
	if p.random.Float64() >= chance {
		return false
	}
	p.traits = append(p.traits, trait)
	return true
}

// power draws 10ᵘ, for u uniform between lo and hi.
func (p *problem) power(lo, hi float64) float64 { return math.Pow(10, lo+(hi-lo)*p.random.Float64()) }

func newProblem(seed int) *problem {
	p := &problem{random: rand.New(rand.NewPCG(uint64(seed), 11))}
	p.n = 4 + p.random.IntN(24)
	p.drawPoints()
	p.drawLabels()
	p.distortColumns()
	p.all = slices.Clone(p.X)
	for range 2 {
		midpoint := floats.AddTo(make(vec, len(p.X[0])), p.X[p.random.IntN(p.n)], p.X[p.random.IntN(p.n)])
		p.all = append(p.all, floats.ScaleTo(midpoint, 0.5, midpoint))
	}
	p.w = slices.Repeat(vec{1}, p.n)
	if p.has("weights", 0.3) {
		p.w = mapped(p.w, func(float64) float64 { return p.power(-2, 2) })
	}
	p.λ = p.power(-3, 1)
	if p.has("extreme regulariser", 0.3) {
		p.λ = p.power(-13, 9)
	}
	p.drawKernel()
	return p
}

func (p *problem) drawPoints() {
	width := 1 + p.random.IntN(4)
	if p.has("wide", 0.15) {
		width = p.n + p.random.IntN(10)
	}
	p.X = gaussian(p.n, width, p.random.Uint64())
	if p.has("rounded", 0.3) {
		for _, x := range p.X {
			copy(x, mapped(x, func(v float64) float64 { return math.Round(5*v) / 5 }))
		}
	}
	if p.has("collinear", 0.2) {
		for i, x := range p.X {
			p.X[i] = append(x, -2*x[0])
		}
	}
	if p.has("duplicates", 0.3) {
		for i := 2; i < p.n; i += 2 {
			p.X[i] = slices.Clone(p.X[p.random.IntN(i)])
		}
	}
}

// drawLabels makes targets that follow the first and last columns, and cuts them into classes.
func (p *problem) drawLabels() {
	noise := []float64{0, 0.3, 3}[p.random.IntN(3)]
	p.t = mapped(p.X, func(x vec) float64 { return x[0] + math.Sin(2*x[len(x)-1]) + noise*p.random.NormFloat64() })
	p.classes = 2
	if p.has("many classes", 0.3) {
		p.classes = 3 + p.random.IntN(2)
	}
	imbalanced := p.has("imbalanced", 0.25)
	p.y = make([]int, p.n)
	for rank, i := range seq.Argsort(p.t) {
		p.y[i] = rank * p.classes / p.n
		if imbalanced {
			p.y[i] = min(rank, p.classes-1)
		}
	}
}

func (p *problem) distortColumns() {
	unscaled, offset := p.has("unscaled", 0.25), p.has("offset", 0.25)
	for j := range min(len(p.X[0]), 2) {
		scale, shift := 1.0, 0.0
		if unscaled {
			scale = p.power(-3, 7)
		}
		if offset && (j == 0 || p.random.IntN(2) == 0) {
			shift = math.Round(p.power(1, 9.5))
		}
		for _, x := range p.X {
			x[j] = shift + scale*x[j]
		}
	}
}

func (p *problem) drawKernel() {
	points := mapped(p.all, func(x vec) []exact { return mapped(x, exactly) })
	σ := kml.MedianHeuristic(p.X) * p.power(-0.7, 0.7)
	linear := func(i, j int) exact { return exactDot(points[i], points[j]) }
	rbf := func(i, j int) exact {
		difference := make([]exact, len(points[i]))
		for c := range difference {
			difference[c] = div(sub(points[i][c], points[j][c]), exactly(σ))
		}
		return exactDecay(mul(exactDot(difference, difference), exactly(0.5)))
	}
	var entry func(i, j int) exact
	switch p.random.IntN(6) {
	case 0, 1:
		p.k, p.linear, entry = kml.Linear(), true, linear
	case 2:
		p.k, p.linear = kml.Poly(1, 3).Scale(0.25), true
		entry = func(i, j int) exact { return mul(add(linear(i, j), exactly(3)), exactly(0.25)) }
	case 3:
		p.k = kml.Poly(2, 1)
		entry = func(i, j int) exact {
			base := add(linear(i, j), exactly(1))
			return mul(base, base)
		}
	case 4:
		p.k, p.bounded, entry = kml.RBF(σ), true, rbf
	default:
		p.k = kml.RBF(σ).Plus(kml.Linear())
		entry = func(i, j int) exact { return add(rbf(i, j), linear(i, j)) }
	}
	p.K = symmetricOf(len(points), entry)
}

// condition returns max k(x, x)·w/λ, about the factor by which a fit magnifies rounding.
func (p *problem) condition(K exactMatrix) float64 {
	largest := 0.0
	for i := range p.n {
		largest = max(largest, rounded(K[i][i]))
	}
	return largest * floats.Max(p.w) / p.λ
}

// shiftedCondition is the condition of a fit that the offset of a linear kernel must not harm.
func (p *problem) shiftedCondition() float64 {
	if p.linear {
		return p.condition(p.K.centred(p.n))
	}
	return p.condition(p.K)
}

// features returns the coordinates of all the points under K, centred on the training rows.
func (p *problem) features(K exactMatrix) []vec {
	return mapped(K.centred(p.n).features(seq.UpTo(p.n)), func(φ []exact) vec {
		return append(mapped(φ, rounded), 0) // at least one coordinate
	})
}

// judge compares one fit with the truth.
type judge struct {
	*testing.T
	name    string
	refused *int
}

// accepts reports whether there is a model to judge. A fit may be refused, with advice,
// only if the problem's condition is at least 1e8.
func (j judge) accepts(err error, condition float64) bool {
	j.Helper()
	if err == nil {
		return true
	}
	*j.refused++
	if condition < 1e8 || !strings.Contains(err.Error(), "scale the features") {
		j.Errorf("%s: refused at the condition %.2g: %v", j.name, condition, err)
	}
	return false
}

// within fails unless got is want to within the given amount.
func (j judge) within(what string, got, want vec, amount float64) {
	j.Helper()
	if distance := floats.Distance(got, want, math.Inf(1)); !(distance <= amount) {
		j.Errorf("%s: %s is off by %.2g, and may be by %.2g", j.name, what, distance, amount)
	}
}

// atMost fails unless a ≤ b.
func (j judge) atMost(what string, a, b float64) {
	j.Helper()
	if !(a <= b) {
		j.Errorf("%s: %s is %.6g, and may be %.6g", j.name, what, a, b)
	}
}

// allowance is the share of their size by which a model's values may be wrong: what
// rounding explains at that condition, but never more than a hundredth.
func allowance(condition float64) float64 { return min(1e-2, 1e-7+1e-13*condition) }

// eachProblem judges a learner on the seeded problems.
func eachProblem(t *testing.T, test func(j judge, p *problem)) {
	t.Parallel()
	count, refused := *problemCount, 0
	if testing.Short() {
		count /= 10
	}
	for seed := *firstProblem; seed < *firstProblem+count; seed++ {
		p := newProblem(seed)
		name := fmt.Sprintf("problem %d (%d × %d, %s, λ = %.2g, %s)",
			seed, p.n, len(p.X[0]), p.k.Name(), p.λ, strings.Join(p.traits, ", "))
		test(judge{T: t, name: name, refused: &refused}, p)
	}
	t.Logf("%d of %d fits were refused", refused, count)
}

func largest(values vec) float64 { return floats.Norm(values, math.Inf(1)) }

func extent(values vec) float64 { return floats.Max(values) - floats.Min(values) }
