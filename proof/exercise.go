package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
	"github.com/kernelbook/kernelbook/internal/tooling/markup"
)

// Exercise is [Check] for a reader's answer. While the answer still calls [Todo] it
// only says so, and the cell does not fail.
//
// In each step, pass the reader's value first: it is shown as "yours", and the second as
// "expected". In a notebook, the hints of false steps are folded.
func Exercise(title string, steps func(*Proof)) {
	r := run(steps)
	mistakes := r.mistakes()
	r.reportToGrader(title, mistakes == nil, true)
	table := r.exerciseTable(title)
	showTable(table)
	if r.todo || mistakes == nil {
		return
	}
	if !gonbout.InNotebook() { // a terminal has no folds
		for _, hint := range table.Hints {
			mistakes = append(mistakes, "Hint: "+hint)
		}
	}
	r.fail("proof: “" + title + "” fails.\n" + strings.Join(mistakes, "\n"))
}

// Todo stands for an answer that is yet to be written: return proof.Todo[float64]().
// It panics, in a way that [Exercise] understands.
func Todo[T any]() T { panic(unanswered{}) }

// exerciseTable returns the verdict on an answer, with its steps and their hints.
func (r *record) exerciseTable(title string) markup.Table {
	if r.todo {
		note := "Replace the whole of proof.Todo[…]() with your answer, and run the cell again."
		return markup.Table{Title: title, Badge: markup.ToDo, Tone: markup.Pending, Notes: []string{note}}
	}
	t := markup.Table{Title: title, Badge: "correct", Tone: markup.Good}
	if r.mistakes() != nil {
		t.Badge = "fails"
		t.Tone = markup.Bad
	}
	t.Columns = []string{"", "step", "yours", "expected", "trials", "at worst", "tolerance"}
	for _, row := range r.rows {
		cells := row.cells()
		cells[2], cells[3] = row.worst.yoursAndExpected()
		t.Rows = append(t.Rows, cells)

		hint := row.worst.hint
		if row.failures > 0 && hint != "" && !slices.Contains(t.Hints, hint) {
			t.Hints = append(t.Hints, hint)
		}
	}
	return t
}

// mistakes says what is wrong with an answer, if anything.
func (r *record) mistakes() (list []string) {
	for _, row := range r.rows {
		if row.failures > 0 {
			list = append(list, row.mistake())
		}
	}
	// Any other fault is a value that is not finite or has the wrong shape, which its row has reported.
	if r.panicked || len(r.rows) == 0 {
		list = append(list, r.fault)
	}
	// Inputs that no step has followed yet are those on which the answer panicked.
	if r.panicked && r.round.opener == nil && len(r.round.inputs) > 0 {
		list = append(list, "That was for "+describe(r.round.inputs)+".")
	}
	return list
}

// mistake describes the row's worst trial to the reader whose answer it is.
func (r *row) mistake() string {
	var b strings.Builder
	fmt.Fprintf(&b, "“%s” is wrong", r.label)
	if r.trials > 1 {
		fmt.Fprintf(&b, " in %d of %d trials", r.failures, r.trials)
	}
	b.WriteString(": ")
	if r.worst.measure == eigenvalue {
		b.WriteString("at the least eigenvalue, ")
	}
	if r.worst.entry != "" {
		fmt.Fprintf(&b, "at %s, ", r.worst.entry)
	}
	yours, expected := r.worst.yoursAndExpected()
	fmt.Fprintf(&b, "yours is %s, expected %s", yours, expected)
	if inputs := r.inputs(); len(inputs) > 0 {
		b.WriteString(",\n  for " + describe(inputs))
	}
	return b.String() + "."
}

// yoursAndExpected returns the reader's value, and what it should have been.
func (t trial) yoursAndExpected() (yours, expected string) {
	switch {
	case t.measure == eigenvalue: // PSD records 0 ≤ λ
		return t.right, "at least 0"
	case t.relation != "":
		return t.left, t.relation + " " + t.right
	}
	return t.left, t.right
}
