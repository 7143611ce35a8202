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
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/markup"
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

// Verify runs the steps and returns what is wrong, if anything. It shows nothing.
func Verify(title string, steps func(*Proof)) error {
	wrong := run(steps).problems()
	if wrong != nil {
		return errors.New(failureMessage(title, wrong))
	}
	return nil
}

// failureMessage says that a claim fails, and lists what is wrong with it.
func failureMessage(title string, wrong []string) string {
	return "proof: “" + title + "” fails. " + strings.Join(wrong, "\n")
}

// Check runs the steps and shows them. If one is false it fails the cell, and
// outside a notebook it panics.
func Check(title string, steps func(*Proof)) {
	r := run(steps)
	wrong := r.problems()
	r.reportToGrader(title, wrong == nil, false)
	if wrong == nil {
		r.show(title, "checked", markup.Good, nil)
		return
	}
	r.show(title, "fails", markup.Bad, nil)
	r.fail(failureMessage(title, wrong))
}

// Refute runs the steps of a claim that should be false, and shows a counterexample.
// If there is none it fails the cell, and outside a notebook it panics.
func Refute(title string, steps func(*Proof)) {
	r := run(steps)
	wrong := r.problems()
	refuted := wrong != nil && r.fault == ""
	r.reportToGrader(title, refuted, false)
	if refuted {
		r.show(title, "refuted", markup.Found, wrong)
		return
	}
	r.show(title, "not refuted", markup.Bad, nil)
	r.fail("proof: “" + title + "” was not refuted. " + cmp.Or(r.fault, "Every step held."))
}
