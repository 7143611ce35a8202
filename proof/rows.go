package proof

import (
	"fmt"
	"slices"
	"strconv"
)

// This file gathers the trials of a claim into the rows of its table.

// The measures that the column "at worst" shows.
const (
	residual   = "residual"   // of an equation
	slack      = "slack"      // of an inequality
	eigenvalue = "eigenvalue" // the least, of a matrix that should be positive semidefinite
)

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
	round       *round // the inputs that it had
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

// rowFor returns the row with the given label, which it adds if there is none yet.
func (r *record) rowFor(label string) *row {
	at := slices.IndexFunc(r.rows, func(other *row) bool { return other.label == label })
	if at >= 0 {
		return r.rows[at]
	}
	added := &row{label: label, first: r.round}
	r.rows = append(r.rows, added)
	return added
}

// addTrial counts a trial in its label's row, and keeps it if it is the worst so far.
func (p *Proof) addTrial(label string, t trial) {
	r := p.rowFor(label)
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

// cells returns the row as the table shows it.
func (r *row) cells() []string {
	t := r.worst
	mark := "✓"
	if r.failures > 0 {
		mark = "✗"
	}
	worst := ""
	switch t.measure {
	case residual:
		worst = fmt.Sprintf("%s %.2g", t.measure, t.excess)
	case slack, eigenvalue:
		worst = fmt.Sprintf("%s %.2g", t.measure, 0-t.excess) // -t.excess would turn 0 into -0
	}
	return []string{mark, r.label, t.left, t.right, strconv.Itoa(r.trials), worst, t.tolerance}
}

// counterexample describes the row's worst trial, with the inputs that led to it.
func (r *row) counterexample() string {
	t := r.worst
	text := fmt.Sprintf("“%s” is false", r.label)
	if r.trials > 1 {
		text += fmt.Sprintf(" in %d of %d trials", r.failures, r.trials)
	}
	if t.measure == eigenvalue {
		text += ": its least eigenvalue is " + t.right
	} else if t.right != "true" { // a step of True has no sides to show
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
