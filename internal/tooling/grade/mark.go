package grade

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/marking"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A verdict is the outcome of an answer, in the words of the pages.
type verdict string

const (
	correct    verdict = "correct"
	wrong      verdict = "wrong"
	unanswered verdict = "not answered"
	missing    verdict = "not found"
	uncompiled verdict = "does not compile"
	crashed    verdict = "crashed"
	tooSlow    verdict = "out of time"
	tooLarge   verdict = "out of memory"
	refused    verdict = "not run"
	byHand     verdict = "marked by hand"
)

// A result is a verdict with its reasons.
type result struct {
	Verdict  verdict
	Messages []string
	Hints    []string
}

func failed(v verdict, messages ...string) result {
	r := result{Verdict: v}
	for _, message := range messages[:min(len(messages), 6)] {
		r.Messages = append(r.Messages, clip(madeUp.ReplaceAllString(message, ""), 1000))
	}
	return r
}

// A marker marks answers. It is safe for concurrent use.
type marker struct {
	job        Job
	assignment *assignment
	builder    *builder
	outcomes   sync.Map // for each source, a func() (outcome, error) that runs it once
}

// An outcome is what came of building and running a program.
type outcome struct {
	objections []string // the compiler's
	trace      trace
}

// trySolution marks the lecturer's solution. If the checker cannot be relied on, it leaves the
// exercise to be marked by hand.
func (m *marker) trySolution(ctx context.Context, e *exercise) error {
	warn := func(format string, args ...any) { e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...)) }
	if e.ByHand {
		if cell := m.assignment.untaggedStub(e); cell >= 0 {
			warn("It is marked by hand. To have its checker mark it, tag cell %d %q.", cell+1, notebook.TagExercise)
		}
		return nil
	}
	l := link(m.assignment, e, m.assignment.model)
	if l.answers == nil && l.missing == nil {
		e.ByHand = true
		warn("It is marked by hand: its %%%% part uses nothing that calls proof.Todo or that a solution changes.")
		return nil
	}
	if !slices.ContainsFunc(l.chosen, (*declaration).isChecker) {
		e.ByHand = true
		warn("It is marked by hand: its %%%% part calls no checker.")
		return nil
	}
	r, t, err := m.mark(ctx, l)
	if err != nil {
		return err
	}
	isSolution := func(d *declaration) bool { return d.role == solution && d.exercise == e }
	switch {
	case !slices.ContainsFunc(m.assignment.code.declarations, isSolution) && r.Verdict == unanswered:
		warn("It has no solution in Go, so its checker is untested.")
		return nil
	case r.Verdict != correct:
		e.ByHand = true
		warn("It is marked by hand, because your solution fails (%s). %s", r.Verdict, strings.Join(r.Messages, " "))
		return nil
	}
	for _, c := range t.claims {
		e.claims = append(e.claims, c.Title)
	}
	if !slices.ContainsFunc(t.claims, func(c marking.Claim) bool { return c.Drew }) {
		warn("Its checker draws nothing at random, so an answer that returns the values it shows gets the marks.")
	}
	if t.took > m.job.Time/4 {
		took := t.took.Round(time.Millisecond)
		warn("Your solution takes %v of the %v allowed; consider a longer -time.", took, m.job.Time)
	}
	return nil
}

func (m *marker) markSubmission(ctx context.Context, s *submission) (err error) {
	for _, a := range s.Answers {
		if a.Exercise.ByHand {
			a.Verdict = byHand
			continue
		}
		l := link(m.assignment, a.Exercise, s.code)
		a.result, _, err = m.mark(ctx, l)
		if err != nil {
			return err
		}
		a.describe(l)
		// These verdicts may be an accident, which the lecturer may want to forgive.
		if slices.Contains([]verdict{missing, uncompiled, refused, tooSlow, tooLarge}, a.Verdict) {
			s.Notes = append(s.Notes, fmt.Sprintf("%s: %s. %s", a.Exercise.Label, a.Verdict, a.Messages[0]))
		}
	}
	return nil
}

// describe notes which of the student's code was marked.
func (a *answer) describe(l *linker) {
	var texts []string
	for _, d := range l.studentsPart() {
		texts = append(texts, d.text)
	}
	a.Code = clip(strings.Join(texts, "\n\n"), 50_000)
	for _, name := range l.repeated {
		cell := l.findAnswer(name).cell
		remark := fmt.Sprintf("%s has several versions. The last, in cell %d, was taken.", name, cell)
		a.Remarks = append(a.Remarks, remark)
	}
	// The code is shown once, as it was marked.
	a.Writings = slices.DeleteFunc(a.Writings, func(w writing) bool { return w.IsCode && a.Verdict != missing })
}

// mark judges a linked answer. An error means that the marking cannot go on.
func (m *marker) mark(ctx context.Context, l *linker) (result, trace, error) {
	if l.missing != nil {
		message := fmt.Sprintf("No cell declares %s above its %%%%. Was it renamed?", strings.Join(l.missing, " or "))
		return failed(missing, message), trace{}, nil
	}
	for _, d := range l.chosen {
		if d.fault != "" {
			return failed(uncompiled, d.fault), trace{}, nil
		}
	}
	if objection := l.objection(m.builder.packages); objection != "" {
		return failed(refused, objection), trace{}, nil
	}

	// Equal programs, such as untouched stubs, are run only once.
	s := l.source(m.builder.packages)
	once, _ := m.outcomes.LoadOrStore(s, sync.OnceValues(func() (outcome, error) { return m.execute(ctx, s) }))
	o, err := once.(func() (outcome, error))()
	if err != nil {
		return result{}, trace{}, err
	}
	if o.objections != nil {
		return failed(uncompiled, o.objections...), trace{}, nil
	}
	return m.job.result(o.trace, l.exercise.claims), o.trace, nil
}

func (m *marker) execute(ctx context.Context, s source) (o outcome, err error) {
	dir, err := os.MkdirTemp(m.builder.dir, "answer")
	if err != nil {
		return o, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	o.objections, err = m.builder.build(ctx, dir, s)
	if err != nil || o.objections != nil {
		return o, err
	}
	o.trace, err = m.job.run(ctx, dir)
	return o, err
}
