package proof

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/marking"
)

// newSource returns the source of a claim's draws. Its seed is fixed, unless an answer is
// being marked or KERNELBOOK_SEED is set.
func newSource() *rand.PCG {
	if marking.Seed() == "" {
		return rand.NewPCG(2008, 2022)
	}
	hash := sha256.Sum256([]byte(marking.Seed()))
	high := binary.BigEndian.Uint64(hash[:8])
	low := binary.BigEndian.Uint64(hash[8:16])
	return rand.NewPCG(high, low)
}

// reportToGrader tells "kernelbook grade" the outcome of a claim, if that command runs the program.
// isExercise means that the left side of each step is the student's value, and may be shown.
func (r *record) reportToGrader(title string, holds, isExercise bool) {
	if !marking.On() {
		return
	}
	drew := *r.source != *newSource() // any draw changes the state of the source
	claim := marking.Claim{Title: title, Holds: holds, ToDo: r.todo, Drew: drew}
	for _, row := range r.rows {
		if row.failures == 0 {
			continue
		}
		claim.Mistakes = append(claim.Mistakes, row.feedback(isExercise))
		hint := row.worst.hint
		if hint != "" && !slices.Contains(claim.Hints, hint) {
			claim.Hints = append(claim.Hints, hint)
		}
	}
	if r.panicked {
		claim.Mistakes = append(claim.Mistakes, r.fault)
	}
	marking.Record(claim)
}

// feedback is [row.mistake] without the expected value, which may be the solution itself.
func (r *row) feedback(isExercise bool) string {
	text := fmt.Sprintf("“%s” is wrong", r.label)
	if r.trials > 1 {
		text += fmt.Sprintf(" in %d of %d trials", r.failures, r.trials)
	}
	if !isExercise {
		return text + "."
	}
	yours, _ := r.worst.yoursAndExpected()
	switch {
	case r.worst.measure == eigenvalue:
		text += ": your least eigenvalue is " + yours
	case r.worst.entry != "":
		text += fmt.Sprintf(": at %s, yours is %s", r.worst.entry, yours)
	default:
		text += ": yours is " + yours
	}
	if inputs := r.inputs(); len(inputs) > 0 {
		text += ", for " + describe(inputs)
	}
	return text + "."
}
