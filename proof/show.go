package proof

import (
	"fmt"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
	"github.com/kernelbook/kernelbook/internal/tooling/markup"
	"github.com/kernelbook/kernelbook/kml"
)

// show shows the table of a claim's steps, with its verdict as the badge.
func (r *record) show(title, badge string, tone markup.Tone, notes []string) {
	t := markup.Table{Title: title, Badge: badge, Tone: tone, Notes: notes}
	t.Columns = []string{"", "step", "left", "right", "trials", "at worst", "tolerance"}
	for _, row := range r.rows {
		t.Rows = append(t.Rows, row.cells())
	}
	showTable(t)
}

// showTable shows t under the cell, or prints it. Its plain text leaves the hints out.
func showTable(t markup.Table) {
	plain := kml.Summary{
		Title:   t.Badge + ": " + t.Title,
		Columns: t.Columns,
		Rows:    t.Rows,
		Note:    strings.Join(t.Notes, "\n"),
	}
	if gonbout.InNotebook() {
		gonbout.Table(t.HTML(), plain.String())
		return
	}
	fmt.Println(plain)
}
