package report

import (
	"errors"
	"go/scanner"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/launcher/program"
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

	var r Report
	switch {
	case parsesWithMainAt(c.lines, at.line):
		r.say("syntax error: a statement stands outside a function")
		r.point("at", at, c)
		if mainLine < 0 {
			r.say("Put a line with %%%% above it. " +
				"What stands below %%%% is run; above it go only var, func, type, const and import.")
		} else {
			r.say("Move it below the %%%%. " +
				"To keep a variable for later cells, leave it above and write var name = value.")
		}
	case mainLine >= 0 && mainLine < at.line && isDeclaration(c.lines[at.line]):
		r.say("syntax error: %s", list[0].Msg)
		r.point("at", at, c)
		r.say("Named functions and imports go above the %%%%.")
	default:
		r.say("syntax error: %s", list[0].Msg)
		r.point("at", at, c)
	}
	return r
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
