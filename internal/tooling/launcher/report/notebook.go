package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

// A Notebook is the cells that a kernel has been sent.
type Notebook struct {
	// MoreHint ends a report that has more to show. It says how to see that.
	MoreHint string

	running *cell
	sites   map[string]site  // where each declaration was last written, by its key
	locals  map[string]*cell // the last cell that declared a name below its %%
	failed  map[string]bool  // the keys of the variables that failed or were interrupted
}

// A cell is one run of a code cell.
type cell struct {
	count    int // the number in its prompt, or 0 if it has none
	lines    program.Cell
	cellLine []int // see program.Cell.Go
	syntax   error // why it does not parse, or nil
	unshown  []int // see program.File.UnshownFigures
}

// name returns what a report about the running cell calls c.
func (c *cell) name(running *cell) string {
	switch {
	case c == running:
		return "this cell"
	case c.count == 0:
		return "an earlier cell"
	}
	return fmt.Sprintf("cell [%d]", c.count)
}

// at returns the place of a line, counted from 1, of the Go file that was made of c.
func (c *cell) at(line int) place {
	index := min(max(line-1, 0), len(c.cellLine)-1)
	return place{cell: c, line: c.cellLine[index]}
}

// A site is a declaration in its cell.
type site struct {
	cell *cell
	decl *program.Decl
}

// NewNotebook returns a notebook in which nothing has run.
func NewNotebook() *Notebook {
	return &Notebook{sites: map[string]site{}, locals: map[string]*cell{}, failed: map[string]bool{}}
}

// Begin records the cell that is about to run, and returns what its build needs to know.
func (n *Notebook) Begin(lines program.Cell) session.Request {
	n.running = &cell{lines: lines}
	request := session.Request{Failed: slices.Sorted(maps.Keys(n.failed))}
	if !lines.IsGo() {
		return request
	}
	text, cellLine := lines.Go()
	file, err := program.Parse(text)
	n.running.cellLine = cellLine
	n.running.syntax = err
	if err != nil {
		return request
	}
	for _, d := range file.Decls {
		n.sites[d.Key] = site{cell: n.running, decl: d}
		request.Declared = append(request.Declared, d.Key)
	}
	n.running.unshown = file.UnshownFigures()
	for _, name := range file.Locals() {
		n.locals[name] = n.running
	}
	return request
}

// Warnings returns remarks on the running cell's slips: lines that are valid, and do nothing.
func (n *Notebook) Warnings() []string {
	var r Report
	c := n.running
	for _, line := range c.unshown {
		r.say("This is not drawn. End it with .Show()")
		r.point("at", c.at(line), c)
	}
	commands := c.lines.Commands()
	for i, command := range commands {
		isShell := func(other program.Command) bool { return other.Text[0] == '!' }
		switch {
		case command.Name() == "%%" && (strings.Contains(command.Text, "(") || strings.Contains(command.Text, ":=")):
			r.say("What follows %%%% on its line is not run. Put the code on the next line")
		case command.Name() == "%with_inputs" && !slices.ContainsFunc(commands[i:], isShell):
			r.say("%%with_inputs gives a prompt only to a !command. A Go program that reads waits until you interrupt it")
		default:
			continue
		}
		r.point("at", place{cell: c, line: command.First}, c)
	}
	return r.Lines
}

// Number records the number in the running cell's prompt.
func (n *Notebook) Number(count int) { n.running.count = count }

// An Ending is how GoNB saw a cell fail.
type Ending struct {
	Error       string // GoNB's message, such as "exit status 2"
	Crash       string // what Go's runtime printed, if the program crashed
	Interrupted bool
}

// Succeeded records that the running cell ended well.
func (n *Notebook) Succeeded(outcome session.Outcome) {
	if len(n.failed) == 0 {
		return
	}
	if file, err := program.Parse(outcome.Build.Source); err == nil {
		n.forgive(file, program.ParseNotes(outcome.Notes))
	}
}

// forgive takes the variables that were computed off the list of those that failed.
func (n *Notebook) forgive(file *program.File, notes program.Notes) {
	for index := range notes.Computed {
		delete(n.failed, file.Decls[index].Key)
	}
}

const noReport = "Kernelbook could not make its report"

// Failed records that the running cell failed, and explains why.
func (n *Notebook) Failed(ending Ending, outcome session.Outcome) (r Report) {
	// A fault in explaining must not kill the kernel, and lose the user's declarations.
	defer func() {
		if cause := recover(); cause != nil {
			r = Report{Lines: []string{ending.Error}, Full: fmt.Sprintf("%s\n\n%s: %v", ending.Crash, noReport, cause)}
		}
	}()
	if n.running.syntax != nil {
		return n.syntaxError()
	}
	file, err := program.Parse(outcome.Build.Source)
	switch {
	case err != nil: // nothing was built, as when a special command is wrong
		return Report{Lines: []string{ending.Error}}
	case outcome.Build.Errors != "":
		return n.compileErrors(file, outcome.Build.Errors)
	}
	return n.runError(file, ending, outcome)
}

// locate returns the place in a cell of a line of main.go.
func (n *Notebook) locate(file *program.File, line int) place {
	d := file.DeclOnLine(line)
	if d == nil {
		return place{}
	}
	s, known := n.sites[d.Key]
	if !known { // such as an import that goimports added
		return place{}
	}
	return s.cell.at(s.decl.Line + line - d.Line)
}
