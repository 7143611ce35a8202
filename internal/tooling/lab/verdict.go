package lab

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// cellReport is what files/execute.py says became of one cell. It rests on the kernel's
// reply to the cell, which arrives even if the cell's outputs do not.
type cellReport struct {
	Status   string `json:"status"`
	Error    string `json:"error"`    // the message in a reply that is not "ok"
	Complete bool   `json:"complete"` // the kernel's last message for the cell has arrived
}

// The statuses of a cell. Any other means that the cell did not run.
const (
	statusSkipped = "skipped" // it is prose, is empty, or is tagged skip-execution
	statusStarted = "started" // it was sent to the kernel, which never replied
	statusOK      = "ok"
	statusError   = "error"
)

// A Warning is a fault in a cell that does not fail its notebook.
type Warning struct {
	Text string // names the notebook and the cell
	Lost bool   // some of the cell's output is missing
}

// ranCell is a cell as it came back from the runner.
type ranCell struct {
	notebook.Cell // its outputs are as they arrived, one for each of the kernel's messages
	report        cellReport
	name          string // for messages: the notebook, the cell's number and its first line
}

// judge returns the warnings about the cells, up to the first that failed or did not
// run, and an error that names that cell. log is what the runner wrote to standard error.
func judge(names []string, cells []notebook.Cell, reports []cellReport, log string) ([]Warning, error) {
	var warnings []Warning
	shown := shownMarks(cells)
	for i, cell := range cells {
		c := ranCell{
			Cell:   cell,
			report: reports[i],
			name:   names[i],
		}
		if c.report.Status == statusSkipped {
			continue
		}
		if err := c.failure(log); err != nil {
			return warnings, err
		}
		warnings = append(warnings, c.shellWarnings()...)
		warnings = append(warnings, c.outputWarnings(shown)...)
	}
	return warnings, nil
}

// firstLine returns the line by which a reader knows a cell.
func firstLine(c notebook.Cell) string {
	source := strings.TrimPrefix(string(c.Source), "%%\n")
	line, _, _ := strings.Cut(strings.TrimSpace(source), "\n")
	return line
}

// failure returns why the cell fails its notebook, or nil.
func (c ranCell) failure(log string) error {
	switch c.report.Status {
	case statusOK:
		// After an interrupt, GoNB leaves out the cell's Go code and still replies "ok".
		if slices.ContainsFunc(c.stream("stderr"), interruptNotice.MatchString) {
			return fmt.Errorf("%s was interrupted; run the notebook again", c.name)
		}
		return nil
	case statusError:
		if c.HasTag(notebook.TagMayFail) {
			return nil
		}
		return c.errorWith("failed", c.report.Error)
	case statusStarted:
		const what = "did not finish, because the kernel stopped; check whether it was killed or ran out of memory"
		return c.errorWith(what, tail(log))
	}
	return c.errorWith("did not run, because the kernel stopped or did not start", tail(log))
}

// errorWith returns an error that says what the cell did. What the cell wrote to
// standard error follows, and then the detail.
func (c ranCell) errorWith(what, detail string) error {
	stderr := strings.Join(c.stream("stderr"), "")
	// When a program fails, GoNB writes its exit status to standard error too.
	if !strings.HasSuffix(stderr, detail+"\n") {
		stderr += detail
	}
	message := strings.TrimSpace(shorten(notebook.Text(stderr).Plain()))
	if c.report.Status == statusError && !c.report.Complete {
		message += "\n(The end of the cell's output never arrived.)"
	}
	if message == "" {
		return fmt.Errorf("%s %s", c.name, what)
	}
	return fmt.Errorf("%s %s:\n%s", c.name, what, message)
}

// shorten leaves out the middle of a message that would flood a terminal.
func shorten(message string) string {
	const kept = 16 << 10 // bytes at each end
	if len(message) <= 2*kept {
		return message
	}
	start := strings.ToValidUTF8(message[:kept], "")
	end := strings.ToValidUTF8(message[len(message)-kept:], "")
	return fmt.Sprintf("%s\n(%d bytes are left out here.)\n%s", start, len(message)-len(start)-len(end), end)
}

// stream returns the pieces in which the cell's "stdout" or "stderr" arrived.
func (c ranCell) stream(name string) []string {
	var pieces []string
	for _, o := range c.Outputs {
		if o.Name == name {
			pieces = append(pieces, string(o.Text))
		}
	}
	return pieces
}

var (
	// shellCommand matches a line that makes GoNB run another program.
	shellCommand = regexp.MustCompile(`(?m)^(//gonb:)?(!|%%(bash|sh|script)\b)`)

	// GoNB replies "ok" even if such a program fails. The only trace is one of
	// these, in a message of its own on standard error.
	exitNotice      = regexp.MustCompile(`^(exit status \d+|signal: .+)\n$`)
	interruptNotice = regexp.MustCompile(`^\^C\n(exit status \d+|signal: .+)\n$`)
)

// shellWarnings has a warning for each of the cell's shell commands that failed. They
// are not errors, because working notebooks hold such commands: a grep that finds
// nothing, or a diff that finds something.
func (c ranCell) shellWarnings() []Warning {
	if c.HasTag(notebook.TagMayFail) || !shellCommand.MatchString(string(c.Source)) {
		return nil
	}
	var warnings []Warning
	for _, piece := range c.stream("stderr") {
		if exitNotice.MatchString(piece) {
			const format = `%s: a shell command failed (%s); if it may, add "|| true" to it, or tag the cell %s`
			text := fmt.Sprintf(format, c.name, strings.TrimSpace(piece), notebook.TagMayFail)
			warnings = append(warnings, Warning{Text: text})
		}
	}
	return warnings
}

// outputWarnings says where the cell's outputs are not what its program wrote. shown
// holds the marks of the rich outputs that arrived.
func (c ranCell) outputWarnings(shown map[string]bool) []Warning {
	if !c.report.Complete {
		text := c.name + ": the output is cut, because its end never arrived; print less, or run it again"
		return []Warning{{Text: text, Lost: true}}
	}
	var warnings []Warning
	stdout := c.stream("stdout")
	announced := batch.Marks.FindAllString(strings.Join(stdout, ""), -1)
	if slices.ContainsFunc(announced, func(mark string) bool { return !shown[mark] }) {
		text := c.name + ": the output is cut, because something that it showed never arrived; " +
			"wait for goroutines that show things before the cell ends"
		warnings = append(warnings, Warning{Text: text, Lost: true})
	}
	if splitsACharacter(stdout) || splitsACharacter(c.stream("stderr")) {
		text := c.name + ": the kernel cut a character of a long output in two, and wrote U+FFFD for it; " +
			"print less, or write the text to a file"
		warnings = append(warnings, Warning{Text: text})
	}
	return warnings
}

// shownMarks returns the marks that the cells' rich outputs carry. See package batch.
func shownMarks(cells []notebook.Cell) map[string]bool {
	marks := map[string]bool{}
	for _, c := range cells {
		for _, o := range c.Outputs {
			if mark, isMarked := o.Metadata[batch.MarkKey].(string); isMarked {
				marks[mark] = true
			}
		}
	}
	return marks
}

// splitsACharacter reports whether a character fell across two pieces of a stream. GoNB
// encodes each piece of up to 32 KiB by itself, so both halves then become U+FFFD.
func splitsACharacter(pieces []string) bool {
	for i := 1; i < len(pieces); i++ {
		if strings.HasSuffix(pieces[i-1], "\uFFFD") && strings.HasPrefix(pieces[i], "\uFFFD") {
			return true
		}
	}
	return false
}
