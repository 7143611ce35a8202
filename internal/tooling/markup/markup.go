// Package markup sets plain text as an HTML table, for summaries and for proofs.
package markup

import (
	_ "embed"
	"html/template"
	"regexp"
	"strings"
	"sync"
)

// Tone colours a table's badge and edge.
type Tone string

// The tones. Each is legible on light and dark paper.
const (
	Good    Tone = "#007a5a"
	Bad     Tone = "#c23b00"
	Found   Tone = "#8a4fbf"
	Pending Tone = "#6b727a"
)

// ToDo is the badge of an exercise that is not answered yet. The runner looks for it in
// the output of a solution.
const ToDo = "to do"

// Table is plain text throughout.
type Table struct {
	Title, Badge string
	Tone         Tone
	Columns      []string // nil when the rows are names and values
	Rows         [][]string
	Notes        []string
	Hints        []string // each is folded
}

//go:embed table.html
var source string

var (
	numeric = regexp.MustCompile(`^[-−+]?[\d.,]+(e[-+]?\d+)?%?$`)
	page    = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("table").Parse(strings.NewReplacer("\n", "", "\t", "").Replace(source)))
	})
)

// Align returns how a column is set: to the right if it holds only numbers.
func (t Table) Align(column int) string {
	for _, row := range t.Rows {
		if t.Columns == nil || column >= len(row) || row[column] != "" && row[column] != "…" && !numeric.MatchString(row[column]) {
			return "left"
		}
	}
	return "right"
}

// HTML returns the table's markup, which needs no script or style sheet.
func (t Table) HTML() string {
	var b strings.Builder
	if err := page().Execute(&b, t); err != nil {
		panic(err) // the template is fixed, and its data is all text
	}
	return b.String()
}
