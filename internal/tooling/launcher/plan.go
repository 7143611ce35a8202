package launcher

import (
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
)

// A plan is what the launcher does with a cell.
type plan struct {
	code       string // for GoNB, which gets even an empty cell, so that it counts it
	showsStack bool   // the cell has %stack
	refusal    string // why the cell is not run, or ""
}

const wasmRefusal = "%wasm does not work in this kernel. Remove that line, and the cell runs as an ordinary program."

// planCell takes the special commands out of a cell that are the launcher's own, or that would
// harm GoNB. No line moves.
func planCell(cell program.Cell, batch bool) plan {
	var p plan
	sent := slices.Clone(cell)
	for _, command := range cell.Commands() {
		sign, text := command.Text[:1], strings.TrimSpace(command.Text[1:])
		name, _, _ := strings.Cut(text, " ")
		switch {
		case text == "": // GoNB crashes on a sign that only spaces follow
			sent[command.First] = ignoredCommand
		case sign == "%" && name == "wasm":
			return plan{refusal: wasmRefusal}
		case sign == "%" && text == "stack":
			p.showsStack = true
			sent[command.First] = ignoredCommand
		case sign == "!" && batch:
			sent[command.First] = withoutInput(text)
		}
	}
	p.code = sent.String()
	return p
}

// ignoredCommand does nothing. Unlike a blank line, it stays out of the cell's Go code, as the
// command that it replaces would.
const ignoredCommand = "!:"

// withoutInput returns a shell command that reads the end of the file, where it would wait for ever.
func withoutInput(command string) string {
	prefix := "!"
	if rest, inTempDir := strings.CutPrefix(command, "*"); inTempDir {
		prefix, command = "!*", rest
	}
	return prefix + "exec </dev/null; " + command
}
