package report

import (
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// A cause is why a program ended.
type cause struct {
	message string
	lines   []int  // of main.go: the calls that led to the mistake, innermost first
	full    string // the stacks
	crashed bool
}

func findCause(ending Ending, outcome session.Outcome, notes program.Notes) cause {
	recorded := outcome.Error
	made := "The error was made here:\n\n" + recorded.Stack
	if recorded.Final {
		return cause{message: recorded.Message, lines: cellFrames(recorded.Stack), full: recorded.Message + "\n\n" + made}
	}
	if c, isCrash := parseCrash(ending.Crash); isCrash {
		found := cause{message: c.message, lines: cellFrames(c.stacks), full: ending.Crash, crashed: true}
		if c.message == "stack overflow" && len(found.lines) > 1 { // the innermost call had not begun
			found.lines = found.lines[1:]
		}
		// The library may have recorded an error that the program then handled.
		if recorded.Stack != "" && strings.HasSuffix(c.message, recorded.Message) {
			found.lines = cellFrames(recorded.Stack)
			found.full += "\n" + made
		}
		return found
	}
	switch {
	case ending.Interrupted:
		return cause{message: "Interrupted."}
	case ending.Error == "signal: killed":
		return cause{message: "The cell's program was killed, most likely because it ran out of memory. Try less data."}
	}
	found := cause{message: "The cell's program ended with " + ending.Error + "."}
	if notes.ExitLine > 0 {
		found.lines = []int{notes.ExitLine}
	}
	return found
}

// runError explains a program that was built, and then failed or was interrupted.
func (n *Notebook) runError(file *program.File, ending Ending, outcome session.Outcome) Report {
	notes := program.ParseNotes(outcome.Notes)
	n.forgive(file, notes)
	c := findCause(ending, outcome, notes)

	var variable *program.Decl
	if index, found := notes.Unfinished(outcome.Build.Order); found {
		variable = file.Decls[index]
		n.failed[variable.Key] = true
		if c.lines == nil {
			c.lines = []int{variable.Line}
		}
	}

	r := Report{Full: c.full}
	r.say("%s", c.message)
	if c.lines != nil {
		inner := n.locate(file, c.lines[0])
		r.point("at", inner, n.running)
		// A function from another cell may be right, and its caller wrong.
		outer := n.locate(file, c.lines[len(c.lines)-1])
		if file.DeclOnLine(c.lines[0]) != file.DeclOnLine(c.lines[len(c.lines)-1]) && outer.cell != inner.cell {
			r.point("called from", outer, n.running)
		}
		n.adviseOnInit(&r, file.DeclOnLine(c.lines[len(c.lines)-1]))
	}
	if variable != nil {
		n.adviseOnVariable(&r, variable)
	}
	if c.crashed {
		r.say("%s", n.MoreHint)
	}
	return r
}

// adviseOnVariable says what becomes of a variable that failed or was interrupted.
func (n *Notebook) adviseOnVariable(r *Report, variable *program.Decl) {
	s, known := n.sites[variable.Key]
	if !known {
		return
	}
	name := "var " + strings.Join(variable.Names, ", ")
	if s.cell == n.running {
		r.say("%s has no value. Correct this cell and run it again; cells that do not use it still work.", name)
		return
	}
	advice := name + " of " + s.cell.name(n.running) + " has no value. Every cell computes it again, " +
		"but from now on only those that use it."
	if slices.ContainsFunc(variable.Names, func(name string) bool { return name != "_" }) {
		advice += " Correct that cell and run it, or forget the variable with " + removal(variable)
	}
	r.say("%s", advice)
}

// adviseOnInit says how to be rid of an earlier cell's init function, if that is what failed.
func (n *Notebook) adviseOnInit(r *Report, outermost *program.Decl) {
	if outermost == nil || outermost.Names[0] != "init" {
		return
	}
	if s, known := n.sites[outermost.Key]; known && s.cell != n.running {
		r.say("That init function runs before every cell. Correct it, or forget it with %s", removal(s.decl))
	}
}
