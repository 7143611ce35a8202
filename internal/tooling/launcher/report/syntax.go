package report

import (
	"errors"
	"go/scanner"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
)

// syntaxError explains a cell that does not parse. It gives the first error only, since the
// rest mostly follow from that.
func (n *Notebook) syntaxError() Report {
	c := n.running
	var list scanner.ErrorList
	if !errors.As(c.syntax, &list) {
		return Report{Lines: []string{c.syntax.Error()}}
	}
	at := c.at(list[0].Pos.Line)
	mainLine := c.lines.MainLine()

	message, advice := list[0].Msg, ""
	unknownMagic := slices.IndexFunc(c.lines, func(line string) bool { return strings.HasPrefix(line, "%%") })
	bracket, unclosed := c.unclosed(at.line)
	switch {
	case habitAdvice(at) != "":
		advice = habitAdvice(at)
	case mainLine >= 0 && at.line > mainLine && c.lines[at.line:].MainLine() == 0:
		message, advice = "a second %%", "A cell has one %% at most. Remove this one, or split the cell here."
	case mainLine < 0 && unknownMagic >= 0:
		at.line = unknownMagic
		message, advice = "an unknown command", "The %% that starts a cell's statements stands alone on its line."
	case unclosed.cell != nil:
		at = unclosed
		message = "this " + bracket + " is never closed"
	case parsesWithMainAt(c.lines, at.line):
		message = "a statement stands outside a function"
		advice = "Move it below the %%. To keep a variable for later cells, leave it above and write var name = value."
		if mainLine < 0 {
			advice = "Put a line with %% above it. " +
				"What stands below %% is run; above it go only var, func, type, const and import."
		}
	case mainLine >= 0 && mainLine < at.line && isDeclaration(c.lines[at.line]):
		advice = "Named functions and imports go above the %%."
	}

	var r Report
	r.say("syntax error: %s", message)
	r.point("at", at, c)
	if advice != "" {
		r.say("%s", advice)
	}
	return r
}

// unclosed returns a bracket that is still open where the declarations or the cell end, if that
// is where the parser gave up.
func (c *cell) unclosed(errorLine int) (bracket string, at place) {
	start, end := 0, len(c.lines)
	switch mainLine := c.lines.MainLine(); {
	case errorLine == mainLine:
		end = mainLine
	case strings.TrimSpace(c.lines[errorLine+1:].String()) != "":
		return "", place{}
	default:
		start = mainLine + 1
	}
	opener, line := program.Unclosed(c.lines[start:end].String())
	if line == 0 {
		return "", place{}
	}
	return opener.String(), place{cell: c, line: start + line - 1}
}

// parsesWithMainAt reports whether a cell would parse up to and including a line, if its %%
// stood just above that line.
func parsesWithMainAt(lines program.Cell, line int) bool {
	mainLine := lines.MainLine()
	if mainLine >= 0 && mainLine <= line {
		return false
	}
	moved := slices.Clone(lines)
	if mainLine >= 0 {
		moved = slices.Delete(moved, mainLine, mainLine+1)
	}
	moved = slices.Insert(moved, line, "%%")

	text, cellLine := moved.Go()
	_, err := program.Parse(text)
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return true
	}
	// A later error is another mistake, unless the %% broke into a declaration and caused it.
	above, _ := slices.Clone(lines[:line]).Go()
	if _, err := program.Parse(above); err != nil {
		return false
	}
	next := (&cell{cellLine: cellLine}).at(list[0].Pos.Line)
	return next.line > line+1
}

func isDeclaration(line string) bool {
	return strings.HasPrefix(line, "func ") || strings.HasPrefix(line, "import ")
}
