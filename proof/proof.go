// Package proof checks the steps of an argument on numbers. One call runs a claim
// and judges it, so a claim cannot be left unchecked:
//
//	proof.Check("Cauchy–Schwarz", func(p *proof.Proof) {
//		for range 1000 {
//			x, z := p.Vec(3), p.Vec(3)
//			p.AtMost("K(x,z)² ≤ K(x,x) K(z,z)", k.Eval(x, z)*k.Eval(x, z), k.Eval(x, x)*k.Eval(z, z))
//		}
//	})
//
// A check is evidence, not proof. It is worth most when its two sides are reached
// by independent routes. A value that is not finite, a panic, or no steps at all is
// a failure, for [Check] and [Refute] alike.
package proof

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/kernelbook/kernelbook/internal/origin"
	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
	"github.com/kernelbook/kernelbook/internal/tooling/markup"
	"github.com/kernelbook/kernelbook/kml"
)

// Proof records the steps of one claim, and draws its random inputs from a fixed
// seed. Steps with one label make one row of the table, which shows the worst of
// them. Under a relative tolerance that is judged by the share of the larger side,
// and among equal shares, as in comparisons with zero, by the amount itself.
//
// A Proof is not safe for concurrent use.
type Proof struct {
	*record
	tolerance tolerance
	hint      string
}

type record struct {
	source *rand.PCG // of random
	random *rand.Rand
	rows   []*row
	round  *round // the inputs of the next step
	fault  string // why the claim can be neither held nor refuted
	todo   bool

	panicked bool         // the fault is a panic
	blamed   origin.Stack // of the panic, or else of the first false step
}

type unanswered struct{}

func (unanswered) Error() string { return "proof: an exercise is not answered yet; replace proof.Todo" }

func run(steps func(*Proof)) (r *record) {
	source := newSource()
	r = &record{source: source, random: rand.New(source), round: new(round)}
	defer func() {
		if cause := recover(); cause != nil {
			r.panicked = true
			r.fault = fmt.Sprint("It panicked: ", cause)
			r.todo = cause == unanswered{}
			err, _ := cause.(error)
			r.blamed = origin.Of(err)
		} else if len(r.rows) == 0 {
			r.fault = "It has no steps; compare something with Equal, AtMost or their kin."
		}
	}()
	steps(&Proof{record: r, tolerance: tolerance{relative: defaultTolerance}})
	return r
}

// blame notes the stack of a mistake, unless there was an earlier one.
func (r *record) blame() {
	if r.blamed == nil {
		r.blamed = origin.Here()
	}
}

// fail fails the cell, at the line of the first mistake, or else at the caller's.
func (r *record) fail(message string) {
	r.blame()
	gonbout.FailAt(r.blamed, message)
}

// objections says what is wrong with the claim, if anything.
func (r *record) objections() (list []string) {
	if r.fault != "" {
		list = append(list, r.fault)
	}
	for _, row := range r.rows {
		if row.failures > 0 {
			list = append(list, row.counterexample())
		}
	}
	return list
}

// Verify runs the steps and returns what is wrong, if anything. It shows nothing.
func Verify(title string, steps func(*Proof)) error {
	if wrong := run(steps).objections(); wrong != nil {
		return errors.New(failure(title, wrong))
	}
	return nil
}

func failure(title string, wrong []string) string {
	return "proof: “" + title + "” fails. " + strings.Join(wrong, "\n")
}

// Check runs the steps and shows them. If one is false it fails the cell, and
// outside a notebook it panics.
func Check(title string, steps func(*Proof)) {
	r := run(steps)
	wrong := r.objections()
	r.mark(title, wrong == nil, false)
	if wrong == nil {
		r.show(title, "checked", markup.Good, nil)
		return
	}
	r.show(title, "fails", markup.Bad, nil)
	r.fail(failure(title, wrong))
}

// Refute runs the steps of a claim that should be false, and shows a counterexample.
// If there is none it fails the cell, and outside a notebook it panics.
func Refute(title string, steps func(*Proof)) {
	r := run(steps)
	wrong := r.objections()
	refuted := wrong != nil && r.fault == ""
	r.mark(title, refuted, false)
	if refuted {
		r.show(title, "refuted", markup.Found, wrong)
		return
	}
	r.show(title, "not refuted", markup.Bad, nil)
	r.fail("proof: “" + title + "” was not refuted. " + cmp.Or(r.fault, "Every step held."))
}

func (r *record) show(title, badge string, tone markup.Tone, notes []string) {
	t := markup.Table{Title: title, Badge: badge, Tone: tone, Notes: notes}
	t.Columns = []string{"", "step", "left", "right", "trials", "at worst", "tolerance"}
	for _, row := range r.rows {
		t.Rows = append(t.Rows, row.cells())
	}
	showTable(t)
}

// showTable shows t under the cell, or prints it. Its plain text leaves the hints out.
func showTable(t markup.Table) {
	plain := kml.Summary{
		Title:   t.Badge + ": " + t.Title,
		Columns: t.Columns,
		Rows:    t.Rows,
		Note:    strings.Join(t.Notes, "\n"),
	}
	if gonbout.InNotebook() {
		gonbout.Table(t.HTML(), plain.String())
		return
	}
	fmt.Println(plain)
}
