package kml_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// The support vector machines' part of differential_test.go.

// programme is the dual of a machine: minimise ½βᵀKβ − tᵀβ + ε‖β‖₁ within the bounds.
type programme struct {
	K            exactMatrix
	t            vec
	ε            float64
	lower, upper vec
	sum          float64 // of β
}

// optimal checks a machine's coefficients β and its values at the training rows
// against the Karush–Kuhn–Tucker conditions, to within tol. It returns the
// interval of biases that the conditions allow, measured from the machine's.
func (j judge) optimal(q programme, β, values vec, tol float64) (lo, hi float64) {
	j.Helper()
	coefficients := mapped(β, exactly)
	biases := make(vec, len(β))
	lo, hi = math.Inf(-1), math.Inf(1)
	for i, b := range β {
		j.atMost("a coefficient", b, q.upper[i]*(1+1e-9))
		j.atMost("minus a coefficient", -b, -q.lower[i]*(1+1e-9))
		biases[i] = rounded(sub(exactly(values[i]), exactDot(coefficients, q.K[i])))

		// Neither raising nor lowering βᵢ may gain, where its bounds allow that.
		residual := q.t[i] - values[i]
		rise, fall := residual-q.ε, residual+q.ε
		if b < 0 {
			rise = fall
		}
		if b > 0 {
			fall = rise
		}
		if b < 0 && q.upper[i] == 0 || b < q.upper[i]*(1-1e-12) {
			lo = max(lo, rise)
		}
		if b > 0 && q.lower[i] == 0 || b > q.lower[i]*(1-1e-12) {
			hi = min(hi, fall)
		}
	}
	// Rounding leaves Σβ a little off, and by that much Kβ depends on where the origin is.
	size := largest(mapped(seq.UpTo(len(β)), func(i int) float64 { return rounded(q.K[i][i]) }))
	imbalance := math.Abs(rounded(exactMean(coefficients))*float64(len(β)) - q.sum)
	j.atMost("the imbalance", imbalance, 1e-10*floats.Norm(β, 1))
	j.atMost("the spread of the values less Kβ", extent(biases), tol+4*imbalance*size)
	j.atMost("the gain from raising a coefficient", lo, tol)
	j.atMost("the gain from lowering a coefficient", -hi, tol)
	return lo, hi
}

// machineTolerance is Tol, or what rounding allows instead, which is at most a fiftieth.
func machineTolerance(tol, condition float64) float64 { return 2 * min(0.02, tol+1e-13*condition) }

// firstPair keeps the first class, and makes one class of the others. It returns their signs.
func (p *problem) firstPair() vec {
	p.y = mapped(p.y, func(c int) int { return min(c, 1) })
	return mapped(p.y, func(c int) float64 { return float64(2*c - 1) })
}

// marginProgramme returns a classifier's dual, in which |βᵢ| ≤ cost·wᵢ.
func (p *problem) marginProgramme(signs vec, cost float64) programme {
	q := programme{K: p.K.centred(p.n), t: signs}
	for i, y := range signs {
		q.lower = append(q.lower, min(0, y*cost*p.w[i]))
		q.upper = append(q.upper, max(0, y*cost*p.w[i]))
	}
	return q
}

// hasFree reports whether some coefficient is clearly away from 0 and from its bounds.
func (q programme) hasFree(β vec) bool {
	return slices.ContainsFunc(seq.UpTo(len(β)), func(i int) bool {
		return min(math.Abs(β[i]), q.upper[i]-β[i], β[i]-q.lower[i]) > 1e-15*floats.Norm(β, 1)
	})
}

func TestDifferentialSVM(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		signs, tol := p.firstPair(), p.power(-7, -3)
		svm := kml.SVM(p.k).C(1 / p.λ).Weights(p.w).Tol(tol).MaxIterations(200_000)
		if p.random.IntN(3) == 0 {
			svm = svm.Balanced()
			total, positive := floats.Sum(p.w), floats.Dot(p.w, targets(p.y))
			for i, c := range p.y {
				p.w[i] *= total / (2 * []float64{total - positive, positive}[c])
			}
		}
		m := svm.Fit(p.X, p.y)
		if !j.accepts(m.Err(), p.shiftedCondition()) {
			return
		}
		q, amount := p.marginProgramme(signs, 1/p.λ), machineTolerance(tol, p.shiftedCondition())
		lo, hi := j.optimal(q, m.Coef(), m.Decision(p.X), amount)
		if !q.hasFree(m.Coef()) {
			j.atMost("the bias's distance from the middle of its interval", math.Abs(lo+hi)/2, amount)
		}
	})
}

func TestDifferentialHardMargin(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		signs := p.firstPair()
		m := kml.SVM(p.k).HardMargin().MaxIterations(200_000).Fit(p.X, p.y)
		if m.Err() == nil {
			j.optimal(p.marginProgramme(signs, math.Inf(1)), m.Coef(), m.Decision(p.X), 0.04)
			return
		}
		// A classifier that gets every row right shows that the classes can be separated.
		soft := kml.SVM(p.k).C(100).MaxIterations(200_000).Fit(p.X, p.y)
		if strings.Contains(m.Err().Error(), "cannot be separated with") && soft.Err() == nil && soft.Accuracy(p.X, p.y) == 1 {
			j.accepts(m.Err(), p.shiftedCondition()*p.λ*100)
		}
	})
}

func TestDifferentialNuSVM(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		signs := p.firstPair()
		positive := floats.Dot(p.w, targets(p.y)) / floats.Sum(p.w)
		ν := (0.05 + 0.9*p.random.Float64()) * 2 * min(positive, 1-positive)
		m := kml.NuSVM(p.k).Nu(ν).Weights(p.w).MaxIterations(200_000).Fit(p.X, p.y)
		if m.Err() != nil {
			// An SVM that has a smaller share, and still a margin, shows that ν is large enough.
			soft := kml.SVM(p.k).Weights(p.w).Tol(1e-6).MaxIterations(200_000).Fit(p.X, p.y)
			if soft.Err() == nil && floats.Sum(soft.Alpha()) < ν*floats.Sum(p.w) && extent(soft.Decision(p.X)) > 0.1 {
				j.accepts(m.Err(), p.shiftedCondition()*p.λ)
			}
			return
		}
		// The machine is an SVM whose Σ|βᵢ| is the share ν of the sum of the bounds.
		cost := floats.Norm(m.Coef(), 1) / (ν * floats.Sum(p.w))
		j.optimal(p.marginProgramme(signs, cost), m.Coef(), m.Decision(p.X), 0.04)
	})
}

func TestDifferentialCalibration(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		if p.n < 20 || slices.Contains(p.traits, "imbalanced") {
			return
		}
		m := kml.SVM(p.k).C(1/p.λ).Weights(p.w).Calibrated().MaxIterations(200_000).Fit(p.X, p.y)
		if j.accepts(m.Err(), p.shiftedCondition()) {
			j.within("a sum of probabilities", mapped(m.Proba(p.X), floats.Sum), slices.Repeat(vec{1}, p.n), 1e-12)
		}
	})
}

func TestDifferentialSVR(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		ε, tol := float64(p.random.IntN(3))/4, p.power(-7, -3)
		m := kml.SVR(p.k).C(1/p.λ).Epsilon(ε).Weights(p.w).Tol(tol).MaxIterations(200_000).Fit(p.X, p.t)
		if !j.accepts(m.Err(), p.shiftedCondition()) {
			return
		}
		q := programme{K: p.K.centred(p.n), t: p.t, ε: ε}
		q.lower = floats.ScaleTo(make(vec, p.n), -1/p.λ, p.w)
		q.upper = floats.ScaleTo(make(vec, p.n), 1/p.λ, p.w)
		amount := machineTolerance(tol, p.shiftedCondition())
		lo, hi := j.optimal(q, m.Coef(), m.Predict(p.X), amount)
		if !q.hasFree(m.Coef()) {
			j.atMost("the bias's distance from the middle of its interval", math.Abs(lo+hi)/2, amount)
		}
	})
}

func TestDifferentialOneClass(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		ν := p.power(-2.5, 0)
		m := kml.OneClass(p.k).Nu(ν).Weights(p.w).MaxIterations(200_000).Fit(p.X)
		if !j.accepts(m.Err(), 0) {
			return
		}
		mass, outside, size := ν*floats.Sum(p.w), 0.0, 0.0
		for i, side := range m.Predict(p.X) {
			size += rounded(p.K[i][i]) / float64(p.n) * min(mass, floats.Max(p.w))
			if side < 0 {
				outside += p.w[i]
			}
		}
		q := programme{K: p.K, t: make(vec, p.n), lower: make(vec, p.n), upper: p.w, sum: mass}
		j.optimal(q, m.Coef(), m.Decision(p.X), 1.001e-3*size)
		j.atMost("the weight outside", outside, mass*(1+1e-12))
	})
}
