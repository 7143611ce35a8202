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

// This file has the steps that a claim can take. Each judges one trial, and adds it to its label's row.

// Hint returns p with advice to show if a step taken through it is false. An [Exercise]
// shows it folded.
func (p *Proof) Hint(advice string) *Proof {
	return &Proof{record: p.record, tolerance: p.tolerance, hint: advice}
}

// formatSide writes one side of a comparison, to eight digits.
func formatSide(v float64) string {
	return strconv.FormatFloat(v+0, 'g', 8, 64) // adding 0 turns −0 into 0
}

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
		left:      formatSide(c.left),
		right:     formatSide(c.right),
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
	p.addTrial(label, t)
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func largerSize(a, b float64) float64 { return max(math.Abs(a), math.Abs(b)) }

// Equal is the step a = b.
func (p *Proof) Equal(label string, a, b float64) {
	excess := math.Abs(a - b)
	size := largerSize(a, b)
	p.compare(label, comparison{measure: residual, left: a, right: b, excess: excess, size: size})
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
	p.addTrial(label, trial{
		left:      strconv.Itoa(a),
		right:     strconv.Itoa(b),
		excess:    math.Abs(float64(a) - float64(b)),
		holds:     a == b,
		tolerance: "exact",
	})
}

// True is the step that something holds. A comparison of numbers says more.
func (p *Proof) True(label string, holds bool) {
	p.addTrial(label, trial{left: strconv.FormatBool(holds), right: "true", holds: holds, tolerance: "exact"})
}

// EqualVec is the step a = b, entry by entry. The table shows the pair that differs most.
func (p *Proof) EqualVec(label string, a, b []float64) { p.equalEntries(label, a, b, strconv.Itoa) }

// equalEntries is EqualVec, with a function that writes an entry's index.
func (p *Proof) equalEntries(label string, a, b []float64, index func(int) string) {
	if len(a) != len(b) || len(a) == 0 {
		p.shapeMismatch(label, fmt.Sprintf("%d values", len(a)), fmt.Sprintf("%d values", len(b)))
		return
	}
	worst := worstEntry(a, b)
	size := 0.0
	for i := range a {
		size = max(size, largerSize(a[i], b[i]))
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

// worstEntry returns the index at which a and b differ most. A difference that is NaN counts as the
// largest, and among equal differences the larger entry of a is chosen.
func worstEntry(a, b []float64) int {
	worst := 0
	for i := range a {
		gap := math.Abs(a[i] - b[i])
		worstGap := math.Abs(a[worst] - b[worst])
		winsTie := gap == worstGap && math.Abs(a[i]) > math.Abs(a[worst])
		if gap > worstGap || math.IsNaN(gap) || winsTie {
			worst = i
		}
	}
	return worst
}

// shapeMismatch records a step whose sides cannot be compared, so that the claim can be neither
// held nor refuted. left and right describe their shapes.
func (p *Proof) shapeMismatch(label, left, right string) {
	p.fault = cmp.Or(p.fault, fmt.Sprintf("The step “%s” compares %s with %s.", label, left, right))
	p.addTrial(label, trial{left: left, right: right, badness: math.Inf(1)})
}

// EqualMatrix is [Proof.EqualVec] for matrices.
func (p *Proof) EqualMatrix(label string, A, B mat.Matrix) {
	shape := func(m mat.Matrix) string {
		r, c := m.Dims()
		return fmt.Sprintf("%d × %d", r, c)
	}
	if shape(A) != shape(B) {
		p.shapeMismatch(label, shape(A), shape(B))
		return
	}
	_, columns := A.Dims()
	index := func(i int) string { return fmt.Sprintf("(%d, %d)", i/columns, i%columns) }
	a := slices.Concat(kml.Rows(A)...)
	b := slices.Concat(kml.Rows(B)...)
	p.equalEntries(label, a, b, index)
}

// PSD is the step that a symmetric matrix is positive semidefinite: 0 ≤ its least
// eigenvalue. A relative tolerance is a share of the largest.
func (p *Proof) PSD(label string, K mat.Matrix) {
	λ := kml.GramOf(K).Eigenvalues() // largest first
	least := λ[len(λ)-1]
	spectralNorm := max(λ[0], -least)
	p.compare(label, comparison{measure: eigenvalue, left: 0, right: least, excess: -least, size: spectralNorm})
}
