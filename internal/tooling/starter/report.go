package starter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/tooling/dataflags"
)

// report says what was decided for each column and why, and which flag overrides it.
// It is empty if the plan did not get as far as the columns.
func (p *plan) report() string {
	if p.label == nil || slices.ContainsFunc(p.columns, func(c column) bool { return c.role == "" }) {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s has %d rows.\n\n", printable(p.profile.Name), p.profile.Rows)
	if p.isLIBSVM() {
		fmt.Fprintf(&out, "It is a LIBSVM file, with %d features.\n", p.profile.Width)
	} else {
		p.writeColumns(&out)
		out.WriteString("\n")
	}

	task := fmt.Sprintf("one of %d classes", p.label.Distinct)
	if p.Regression {
		task = "a number"
	}
	fmt.Fprintf(&out, "The notebook predicts %q, which is %s.\n", p.label.Name, task)
	if p.Time != "" {
		fmt.Fprintf(&out, "The rows are a time series in the order of %q, so it is tested on later rows.\n", p.Time)
	}
	for _, note := range p.notes {
		fmt.Fprintln(&out, dataflags.Advise(note, p.request.Data, func(string) bool { return true }))
	}
	out.WriteString("\nTo decide otherwise, delete the notebook or name another with -o, and add:\n")
	p.writeFlags(&out)
	return out.String()
}

// writeColumns gives each column a line, except that a long run of like ones shares one.
func (p *plan) writeColumns(out *strings.Builder) {
	const longRun = 12
	lines := []string{"  \tColumn\tUse\tWhy"}
	for rest := p.columns; len(rest) > 0; {
		c := rest[0]
		run := 1
		for run < len(rest) && rest[run].role == c.role && rest[run].Kind == c.Kind && rest[run].Unit == c.Unit {
			run++
		}
		if run >= longRun && c.role == asNumber {
			last := rest[run-1]
			line := fmt.Sprintf("%d–%d\t%s … %s\tfeatures\t%s", c.at, last.at, printable(c.Name), printable(last.Name), c.Kind)
			lines = append(lines, line)
			rest = rest[run:]
			continue
		}
		why := c.why
		if c.Missing > 0 && c.role != leftOut {
			why += fmt.Sprintf(" (%d missing)", c.Missing)
		}
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s\t%s", c.at, printable(c.Name), c.role, why))
		rest = rest[1:]
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(lines, "\n")) // to a strings.Builder, which never fails
	_ = table.Flush()
}

// writeFlags lists those that bear on this file.
func (p *plan) writeFlags(out *strings.Builder) {
	add := func(flag, effect string) { fmt.Fprintf(out, "  %-18s %s\n", flag, effect) }
	has := func(is func(*column) bool) bool { return p.names(is) != "" }
	if !p.isLIBSVM() {
		others := p.names(func(c *column) bool { return c != p.label && c.isCategorical() })
		if others != "" {
			others = ", such as " + others
		}
		add("-label COLUMN", "to predict another column"+others)
	}
	if p.Regression {
		add("-task classes", "if the label's numbers name classes")
	} else if p.label.NonNumeric == 0 {
		add("-task number", "if the label's numbers are amounts")
	}
	if p.isLIBSVM() {
		return
	}
	add("-ignore COLUMN", "to leave one out; or -keep or -one-hot to use it")
	if has(func(c *column) bool { return c.role == leftOut && c.Kind == datasets.TextColumn }) {
		add("-text COLUMN", "to learn from one column of text alone")
	}
	if p.Time != "" {
		add("-time none", "if the rows are independent")
	} else if !p.Strings {
		add("-time COLUMN", "if the rows are a time series")
	}
	if has(func(c *column) bool { return c.Missing > 0 && c.isFeature() }) && !p.request.DropMissing {
		add("-drop-missing", "to leave out the rows that lack a value")
	}
	add("-h", "for the flags that say how the file is written")
}

// names lists the first few of the columns that pass a test.
func (p *plan) names(is func(*column) bool) string {
	const most = 8
	var names []string
	for i := range p.columns {
		if c := &p.columns[i]; is(c) {
			names = append(names, quote(c.Name))
		}
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	return strings.Join(names, ", ")
}

// quote cuts a user's text short, and quotes it.
func quote(text string) string { return fmt.Sprintf("%.40q", text) }

// printable returns a name as it is, unless it could act on a terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}
