// Package grade marks the submitted copies of a notebook.
//
// For each exercise and student it makes one small program, out of the lecturer's checker and
// the student's declarations that the answer needs. It builds that program against the library
// that cells import, and runs it under a secret seed. No kernel is started.
//
// The work runs through the files in this order: assignment.go and submission.go read the
// notebooks, with declaration.go; link.go chooses the declarations, rules.go vets them, and
// source.go writes them out; build.go and run.go give a result; csv.go and pages.go report it.
package grade

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// The files and the folder that a marking writes.
const (
	MarksName    = "marks.csv"
	ReportName   = "report.html"
	feedbackName = "feedback"
)

// A Job says what to mark, and how.
type Job struct {
	Notebook    string // the lecturer's
	Submissions string // a folder, with a file or a folder for each student
	Output      string // a folder that is new or empty

	Seed   string        // "" for a new one
	Time   time.Duration // for each answer
	Memory int           // for each answer, in MiB
	Jobs   int           // how many answers are marked at once; 0 to choose
	Log    io.Writer
}

// A Class is a job whose notebooks have been read.
type Class struct {
	job         Job
	assignment  *assignment
	submissions []*submission
}

// Read checks the job and reads its notebooks. It runs nothing.
func (j Job) Read() (*Class, error) {
	switch {
	case j.Time <= 0:
		return nil, errors.New("-time must be more than 0, as in -time 20s")
	case j.Memory < 32 || j.Memory > 1<<30:
		return nil, errors.New("-memory is in MiB, and must be at least 32, as in -memory 1024")
	case j.Jobs < 0:
		return nil, errors.New("-jobs cannot be negative")
	}
	j.Seed = cmp.Or(j.Seed, rand.Text())
	j.Jobs = cmp.Or(j.Jobs, min(runtime.GOMAXPROCS(0), 4))

	// Earlier marks are never replaced, because the lecturer may have added to them by hand.
	entries, err := os.ReadDir(j.Output)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; name a new folder with -o", j.Output)
	}

	a, err := readAssignment(j.Notebook)
	if err != nil {
		return nil, err
	}
	submissions, err := a.readSubmissions(j.Submissions, j.Notebook, j.Output)
	if err != nil {
		return nil, err
	}
	return &Class{job: j, assignment: a, submissions: submissions}, nil
}

// Mark runs the solutions and then the answers, and writes the marks and the pages.
// library is the folder of the module that cells import.
func (c *Class) Mark(ctx context.Context, goCommand, library string) error {
	err := os.MkdirAll(c.job.Output, 0o755) // now, so that a bad path wastes no work
	if err != nil {
		return err
	}
	c.say("This runs the students' code as you. docs/marking.md shows how to run it in a container.")
	c.say("The seed is %s. Keep it from the students; -seed repeats this marking.", c.job.Seed)

	b, err := newBuilder(ctx, goCommand, library)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	defer b.close()
	m := &marker{job: c.job, assignment: c.assignment, builder: b}

	err = c.trySolutions(ctx, m)
	if err != nil {
		return err
	}
	err = c.markAnswers(ctx, m)
	if err != nil {
		return err
	}
	return c.write()
}

// trySolutions finds out which exercises can be marked by their checkers.
func (c *Class) trySolutions(ctx context.Context, m *marker) error {
	exercises := c.assignment.exercises
	err := c.inParallel(ctx, len(exercises), func(i int) error { return m.trySolution(ctx, exercises[i]) })
	if err != nil {
		return err
	}
	for _, e := range exercises {
		for _, warning := range e.Warnings {
			c.say("warning: %s: %s", e.Label, warning)
		}
	}
	return nil
}

func (c *Class) markAnswers(ctx context.Context, m *marker) error {
	var saying sync.Mutex
	return c.inParallel(ctx, len(c.submissions), func(i int) error {
		s := c.submissions[i]
		err := m.markSubmission(ctx, s)
		if err != nil {
			return err
		}
		saying.Lock()
		defer saying.Unlock()
		if !s.Unread {
			c.say("%5s of %s  %q", number(s.Total()), number(c.assignment.checkedPoints()), s.Name)
		}
		for _, note := range s.Notes {
			c.say("warning: %q: %s", s.Name, note)
		}
		return nil
	})
}

// inParallel calls do for 0, 1, …, n−1. It starts no more calls after one has failed.
func (c *Class) inParallel(ctx context.Context, n int, do func(i int) error) error {
	starting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	slots := make(chan struct{}, c.job.Jobs)
	var running sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		if starting.Err() != nil {
			break
		}
		running.Go(func() {
			err := do(i)
			if err != nil {
				stop(err)
			}
			<-slots
		})
	}
	running.Wait()
	return cmp.Or(ctx.Err(), context.Cause(starting))
}

// write writes the marks last, so that a folder which has them is complete.
func (c *Class) write() error {
	err := c.writePages()
	if err != nil {
		return err
	}
	return c.writeMarks(filepath.Join(c.job.Output, MarksName))
}

func (c *Class) say(format string, args ...any) { _, _ = fmt.Fprintf(c.job.Log, format+"\n", args...) }
