package kml

import (
	"strings"
	"text/tabwriter"
)

// Summary is how a value describes itself: display.Show draws any value that
// has a Summary method. Every field but LaTeX is plain text.
type Summary struct {
	_       [0]func()
	Title   string     // what the value is
	Formula string     // its formula as text, if it has one
	LaTeX   string     // the same formula for typesetting, without delimiters
	Columns []string   // the table's header; nil when Rows are name–value pairs
	Rows    [][]string // the table
	Note    string     // a closing remark
}

// String lays the summary out for a terminal.
func (s Summary) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	line := func(text string) {
		if strings.TrimSpace(text) != "" {
			_, _ = w.Write([]byte(text + "\n")) // a strings.Builder cannot fail
		}
	}
	line(s.Title)
	line(s.Formula)
	line("  " + strings.Join(s.Columns, "\t"))
	for _, row := range s.Rows {
		line("  " + strings.Join(row, "\t"))
	}
	line(s.Note)
	_ = w.Flush()
	return strings.TrimRight(b.String(), "\n")
}

// describe is the String method of a value that may carry an error.
func describe(summary func() Summary) (text string) {
	err := Try(func() { text = summary().String() })
	if err != nil {
		return err.Error()
	}
	return text
}
