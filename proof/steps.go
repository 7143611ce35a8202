package proof

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
)

const (
	defaultTolerance = 1e-9
	eigenvalue       = "eigenvalue"
)

// tolerance is either a share of the larger side, or an absolute amount.
type tolerance struct{ relative, absolute float64 }

func (t tolerance) String() string {
	switch {
	case t.relative > 0:
		return fmt.Sprintf("%.2g × size", t.relative)
	case t.absolute > 0:
		return fmt.Sprintf("%.2g", t.absolute)
	}
	return "exact"
}

func (p *Proof) with(t tolerance) *Proof {
	if size := t.relative + t.absolute; !(size >= 0) || math.IsInf(size, 0) || t.relative >= 1 {
		panic(fmt.Sprintf("a tolerance of %v lets anything or nothing pass", size))
	}
	return &Proof{p.record, t, p.hint}
}

// Within returns p with an absolute tolerance for the steps taken through it:
// p.Within(1e-12).Equal(…). A comparison with zero needs one, as does a solver's
// result or a Monte Carlo estimate. The default is [Proof.Relative] of 1e-9.
func (p *Proof) Within(amount float64) *Proof { return p.with(tolerance{absolute: amount}) }

// Relative returns p with a tolerance that is a share of the larger side; for
// vectors and matrices, of their largest entry.
func (p *Proof) Relative(share float64) *Proof { return p.with(tolerance{relative: share}) }

// Hint returns p with advice to show if a step taken through it is false.
func (p *Proof) Hint(advice string) *Proof { return &Proof{p.record, p.tolerance, advice} }

// trial is one comparison.
type trial struct {
	left, right string
	measure     string // what amount is: a residual, a slack or an eigenvalue
	amount      float64
	badness     float64 // orders the trials of a row; the worst is shown
	holds       bool
	tolerance   string
	hint        string
	inputs      []input
}

// row is the trials of one label.
type row struct {
	label            string
	trials, failures int
	worst            trial
}

func (p *Proof) add(label string, t trial) {
	at := slices.IndexFunc(p.rows, func(r *row) bool { return r.label == label })
	if at < 0 {
		at, p.rows = len(p.rows), append(p.rows, &row{label: label})
	}
	r := p.rows[at]
	t.hint, t.inputs, p.used = p.hint, p.inputs, true
	if r.trials++; r.trials == 1 || r.worst.holds && !t.holds || r.worst.holds == t.holds && t.badness > r.worst.badness {
		r.worst = t
	}
	if !t.holds {
		r.failures++
	}
}

func number(v float64) string { return strconv.FormatFloat(v+0, 'g', 8, 64) }

// compare records that excess, by which a step is off, is within the tolerance.
func (p *Proof) compare(label, measure string, a, b, excess, size float64) {
	allowed := p.tolerance.absolute + p.tolerance.relative*size
	t := trial{left: number(a), right: number(b), measure: measure, amount: math.Abs(excess), holds: excess <= allowed, tolerance: p.tolerance.String()}
	if t.badness = excess - allowed; p.tolerance.relative > 0 {
		t.badness = excess / max(size, math.SmallestNonzeroFloat64)
	}
	if measure != "residual" {
		t.amount = -excess
	}
	if 0*a+0*b != 0 {
		t.holds, t.badness = false, math.Inf(1)
		p.fault = cmp.Or(p.fault, fmt.Sprintf("The step “%s” compares %v with %v, which are not both finite.", label, a, b))
	}
	p.add(label, t)
}

// Equal is the step a = b.
func (p *Proof) Equal(label string, a, b float64) {
	p.compare(label, "residual", a, b, math.Abs(a-b), max(math.Abs(a), math.Abs(b)))
}

// AtMost is the step a ≤ b.
func (p *Proof) AtMost(label string, a, b float64) {
	p.compare(label, "slack", a, b, a-b, max(math.Abs(a), math.Abs(b)))
}

// Less is the step a < b, by more than the tolerance.
func (p *Proof) Less(label string, a, b float64) {
	strict := &Proof{&record{}, p.tolerance, ""}
	strict.AtMost(label, b, a)
	t := strict.rows[0].worst
	t.left, t.right, t.amount, t.badness, t.holds = t.right, t.left, -t.amount, -t.badness, !t.holds && strict.fault == ""
	p.fault = cmp.Or(p.fault, strict.fault)
	p.add(label, t)
}

// EqualInt is the step a = b, exactly.
func (p *Proof) EqualInt(label string, a, b int) {
	p.add(label, trial{left: strconv.Itoa(a), right: strconv.Itoa(b), holds: a == b, tolerance: "exact"})
}

// True is the step that something holds. A comparison of numbers says more.
func (p *Proof) True(label string, holds bool) {
	p.add(label, trial{left: strconv.FormatBool(holds), right: "true", holds: holds, tolerance: "exact"})
}

// EqualVec is the step a = b, entry by entry. The table shows the pair that differs most.
func (p *Proof) EqualVec(label string, a, b []float64) {
	if len(a) != len(b) || len(a) == 0 {
		p.misfit(label, fmt.Sprintf("%d values", len(a)), fmt.Sprintf("%d values", len(b)))
		return
	}
	worst, size := 0, 0.0
	for i := range a {
		gap, most := math.Abs(a[i]-b[i]), math.Abs(a[worst]-b[worst])
		if size = max(size, math.Abs(a[i]), math.Abs(b[i])); gap > most || math.IsNaN(gap) || gap == most && math.Abs(a[i]) > math.Abs(a[worst]) {
			worst = i
		}
	}
	p.compare(label, "residual", a[worst], b[worst], math.Abs(a[worst]-b[worst]), size)
}

func (p *Proof) misfit(label, left, right string) {
	p.fault = cmp.Or(p.fault, fmt.Sprintf("The step “%s” compares %s with %s.", label, left, right))
	p.add(label, trial{left: left, right: right, badness: math.Inf(1)})
}

// EqualMatrix is [Proof.EqualVec] for matrices.
func (p *Proof) EqualMatrix(label string, A, B mat.Matrix) {
	shape := func(m mat.Matrix) string {
		r, c := m.Dims()
		return fmt.Sprintf("%d × %d", r, c)
	}
	if shape(A) != shape(B) {
		p.misfit(label, shape(A), shape(B))
		return
	}
	p.EqualVec(label, slices.Concat(kml.Rows(A)...), slices.Concat(kml.Rows(B)...))
}

// PSD is the step that a symmetric matrix is positive semidefinite: 0 ≤ its least
// eigenvalue. A relative tolerance is a share of the largest.
func (p *Proof) PSD(label string, K mat.Matrix) {
	λ := kml.GramOf(K).Eigenvalues()
	least := λ[len(λ)-1]
	p.compare(label, eigenvalue, 0, least, -least, max(λ[0], -least))
}

func (r *row) cells() []string {
	t, mark, trials, worst := r.worst, "✓", strconv.Itoa(r.trials), ""
	if r.failures > 0 {
		mark = "✗"
	}
	if t.measure != "" {
		worst = fmt.Sprintf("%s %.2g", t.measure, t.amount+0)
	}
	return []string{mark, r.label, t.left, t.right, trials, worst, t.tolerance}
}

func (r *row) counterexample() string {
	t := r.worst
	text := fmt.Sprintf("“%s” is false", r.label)
	if r.trials > 1 {
		text += fmt.Sprintf(" in %d of %d trials", r.failures, r.trials)
	}
	if t.measure == eigenvalue {
		text += ": its least eigenvalue is " + t.right
	} else if t.right != "true" {
		text += fmt.Sprintf(": the left is %s and the right is %s", t.left, t.right)
	}
	if len(t.inputs) > 0 {
		text += ", for " + describe(t.inputs)
	}
	if t.hint != "" {
		return text + ".\nHint: " + t.hint
	}
	return text + "."
}
