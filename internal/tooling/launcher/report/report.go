// Package report explains why a cell failed: the message first, then the user's own line, and
// then what to do. It also remembers the variables that failed, so that they do not stop the
// cells that follow.
package report

import (
	"fmt"
	"strings"
)

// A Report is the account of one failure.
type Report struct {
	Lines []string // what the user sees
	Full  string   // what they see on request: the whole stack, or all the compiler's messages
}

func (r *Report) say(format string, args ...any) {
	r.Lines = append(r.Lines, fmt.Sprintf(format, args...))
}

func (r Report) String() string { return strings.Join(r.Lines, "\n") }

// A place is a line of a cell. Its cell is nil if it is not known.
type place struct {
	cell *cell
	line int // an index into the cell
}

// longestQuote is the most characters that are shown of a line of code.
const longestQuote = 160

// point adds a line that names and quotes a place. The preposition says how the place bears on the message.
func (r *Report) point(preposition string, p place, running *cell) {
	if p.cell == nil {
		return
	}
	code := strings.TrimSpace(p.cell.lines[p.line])
	if letters := []rune(code); len(letters) > longestQuote {
		code = string(letters[:longestQuote]) + "…"
	}
	r.say("  %s line %d of %s:  %s", preposition, p.line+1, p.cell.name(running), code)
}
