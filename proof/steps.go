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

	// The measures that the column "at worst" shows.
	residual   = "residual"
	slack      = "slack"
	eigenvalue = "eigenvalue"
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

// badness says how near a comparison is to failing, or how far past it. allowed is
// the excess at which it fails, and size is that of the larger side.
func (t tolerance) badness(excess, allowed, size float64) float64 {
	if t.relative == 0 {
		return excess - allowed
	}
	if size == 0 {
		return 0
	}
	// The share is ±1 if one side is zero. Sides of opposite signs count the same, so
	// that the sign of a rounding error in that zero does not choose the worst trial.
	return min(max(excess/size, -1), 1)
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

// Hint returns p with advice to show if a step taken through it is false. An [Exercise]
// shows it folded.
func (p *Proof) Hint(advice string) *Proof { return &Proof{p.record, p.tolerance, advice} }

// trial is one comparison.
type trial struct {
	left, right string
	measure     string  // how the excess is shown: as a residual, a slack or an eigenvalue
	excess      float64 // by how much the step is off; negative if it has room to spare
	badness     float64 // the excess as the tolerance sees it; see [tolerance.badness]
	holds       bool
	tolerance   string
	hint        string
	relation    string // of an inequality, in words: "at most"
	entry       string // the part of a vector or a matrix that was compared: "index 2"
	round       *round
}

// worseThan orders the trials of a row. A failure is worse than any success. Trials
// that are equally bad, as all are against zero, are ordered by their excess.
func (t trial) worseThan(other trial) bool {
	if t.holds != other.holds {
		return !t.holds
	}
	if t.badness != other.badness {
		return t.badness > other.badness
	}
	return t.excess > other.excess
}

// row is the trials of one label.
type row struct {
	label            string
	trials, failures int
	worst            trial
	first, last      *round // of its first and last trials
}

func (p *Proof) add(label string, t trial) {
	at := slices.IndexFunc(p.rows, func(r *row) bool { return r.label == label })
	if at < 0 {
		at, p.rows = len(p.rows), append(p.rows, &row{label: label, first: p.round})
	}
	r := p.rows[at]
	if p.round.opener == nil {
		p.round.opener = r
	}
	r.last = p.round
	t.hint = p.hint
	t.round = p.round
	r.trials++
	if r.trials == 1 || t.worseThan(r.worst) {
		r.worst = t
	}
	if !t.holds {
		r.failures++
		p.blame()
	}
}

func number(v float64) string { return strconv.FormatFloat(v+0, 'g', 8, 64) }

// comparison is a step between two numbers.
type comparison struct {
	measure     string
	left, right float64
	excess      float64 // by how much the step is off; negative if it has room to spare
	size        float64 // what a relative tolerance is a share of
	strict      bool    // the room to spare must be more than the tolerance
	relation    string  // see [trial]
	entry       string  // see [trial]
}

// compare judges a comparison by the tolerance, and records it as a trial.
func (p *Proof) compare(label string, c comparison) {
	allowed := p.tolerance.absolute + p.tolerance.relative*c.size
	holds := c.excess <= allowed
	if c.strict {
		allowed = -allowed
		holds = c.excess < allowed
	}
	t := trial{
		left:      number(c.left),
		right:     number(c.right),
		measure:   c.measure,
		excess:    c.excess,
		badness:   p.tolerance.badness(c.excess, allowed, c.size),
		holds:     holds,
		tolerance: p.tolerance.String(),
		relation:  c.relation,
		entry:     c.entry,
	}
	if !finite(c.left) || !finite(c.right) {
		t.holds = false
		t.badness = math.Inf(1)
		fault := fmt.Sprintf("The step “%s” compares %v with %v, which are not both finite.", label, c.left, c.right)
		p.fault = cmp.Or(p.fault, fault)
	}
	p.add(label, t)
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func largerSize(a, b float64) float64 { return max(math.Abs(a), math.Abs(b)) }

// Equal is the step a = b.
func (p *Proof) Equal(label string, a, b float64) {
	p.compare(label, comparison{measure: residual, left: a, right: b, excess: math.Abs(a - b), size: largerSize(a, b)})
}

// inequality returns the comparison of a with b that is off by excess.
func inequality(a float64, relation string, b, excess float64) comparison {
	size := largerSize(a, b)
	return comparison{measure: slack, left: a, relation: relation, right: b, excess: excess, size: size}
}

// AtMost is the step a ≤ b.
func (p *Proof) AtMost(label string, a, b float64) {
	p.compare(label, inequality(a, "at most", b, a-b))
}

// AtLeast is the step a ≥ b.
func (p *Proof) AtLeast(label string, a, b float64) {
	p.compare(label, inequality(a, "at least", b, b-a))
}

// Less is the step a < b, by more than the tolerance.
func (p *Proof) Less(label string, a, b float64) {
	c := inequality(a, "less than", b, a-b)
	c.strict = true
	p.compare(label, c)
}

// Greater is the step a > b, by more than the tolerance.
func (p *Proof) Greater(label string, a, b float64) {
	c := inequality(a, "more than", b, b-a)
	c.strict = true
	p.compare(label, c)
}

// EqualInt is the step a = b, exactly.
func (p *Proof) EqualInt(label string, a, b int) {
	p.add(label, trial{
		left:      strconv.Itoa(a),
		right:     strconv.Itoa(b),
		excess:    math.Abs(float64(a) - float64(b)),
		holds:     a == b,
		tolerance: "exact",
	})
}

// True is the step that something holds. A comparison of numbers says more.
func (p *Proof) True(label string, holds bool) {
	p.add(label, trial{left: strconv.FormatBool(holds), right: "true", holds: holds, tolerance: "exact"})
}

// EqualVec is the step a = b, entry by entry. The table shows the pair that differs most.
func (p *Proof) EqualVec(label string, a, b []float64) { p.equalEntries(label, a, b, strconv.Itoa) }

// equalEntries is EqualVec, with a function that writes an entry's index.
func (p *Proof) equalEntries(label string, a, b []float64, index func(int) string) {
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
	p.compare(label, comparison{
		measure: residual,
		left:    a[worst],
		right:   b[worst],
		excess:  math.Abs(a[worst] - b[worst]),
		size:    size,
		entry:   "index " + index(worst),
	})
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
	_, columns := A.Dims()
	index := func(i int) string { return fmt.Sprintf("(%d, %d)", i/columns, i%columns) }
	p.equalEntries(label, slices.Concat(kml.Rows(A)...), slices.Concat(kml.Rows(B)...), index)
}

// PSD is the step that a symmetric matrix is positive semidefinite: 0 ≤ its least
// eigenvalue. A relative tolerance is a share of the largest.
func (p *Proof) PSD(label string, K mat.Matrix) {
	λ := kml.GramOf(K).Eigenvalues()
	least := λ[len(λ)-1]
	p.compare(label, comparison{measure: eigenvalue, left: 0, right: least, excess: -least, size: max(λ[0], -least)})
}

func (r *row) cells() []string {
	t, mark, trials, worst := r.worst, "✓", strconv.Itoa(r.trials), ""
	if r.failures > 0 {
		mark = "✗"
	}
	switch t.measure {
	case residual:
		worst = fmt.Sprintf("%s %.2g", t.measure, t.excess)
	case slack, eigenvalue:
		worst = fmt.Sprintf("%s %.2g", t.measure, 0-t.excess) // -t.excess would turn 0 into -0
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
	if inputs := r.inputs(); len(inputs) > 0 {
		text += ", for " + describe(inputs)
	}
	if t.hint != "" {
		return text + ".\nHint: " + t.hint
	}
	return text + "."
}
