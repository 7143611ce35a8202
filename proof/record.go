package proof

import (
	"fmt"
	"math/rand/v2"

	"github.com/kernelbook/kernelbook/internal/origin"
	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
)

// record is the state of one run of a claim. The copies of a Proof that Within, Relative and Hint
// return all share it.
type record struct {
	source *rand.PCG // of random
	random *rand.Rand
	rows   []*row
	round  *round // the inputs of the next step
	fault  string // why the claim can be neither held nor refuted
	todo   bool   // the steps called Todo

	panicked bool         // the fault is a panic
	blamed   origin.Stack // of the panic, or else of the first false step
}

// unanswered is what Todo panics with.
type unanswered struct{}

func (unanswered) Error() string { return "proof: an exercise is not answered yet; replace proof.Todo" }

// run runs the steps of a claim. It recovers any panic in them, and records it as the fault.
func run(steps func(*Proof)) (r *record) {
	source := newSource()
	r = &record{source: source, random: rand.New(source), round: new(round)}
	defer func() {
		cause := recover()
		if cause != nil {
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

// problems says what is wrong with the claim, if anything.
func (r *record) problems() (list []string) {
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
