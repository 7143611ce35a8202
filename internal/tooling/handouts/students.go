package handouts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A numberedCell knows its place in the lecturer's notebook, counted from 1, for messages.
type numberedCell struct {
	notebook.Cell
	number int
}

func numbered(cells []notebook.Cell) []numberedCell {
	var list []numberedCell
	for i, c := range cells {
		list = append(list, numberedCell{Cell: c, number: i + 1})
	}
	return list
}

// studentCells returns the cells that students get, with outputs that owe nothing to the others.
func (b *build) studentCells(ctx context.Context, s source) ([]numberedCell, error) {
	cells := slices.DeleteFunc(numbered(s.notebook.Cells), func(c numberedCell) bool { return isWithheld(c.Cell) })
	if withholdsCode(s.notebook) {
		if err := b.runAgain(ctx, s, cells); err != nil {
			return nil, err
		}
	}
	for i, c := range cells {
		switch input, _ := visibilityOf(c.Cell); {
		case input == hidden:
			b.warn(s, c.number, "its code is off the students' page, but their notebook has it, collapsed; "+
				"if it is secret and no cell of theirs needs it, tag it solution or remove-cell")
		case input == removed && !strings.HasPrefix(strings.TrimSpace(string(c.Source)), "%%"):
			b.warn(s, c.number, "the students' notebook lacks what it declares; if they need that, tag it hide-input")
		}
		cells[i].Cell = forStudents(c.Cell)
	}
	return cells, nil
}

// runAgain gives the cells the outputs of a run that has them alone. A cell that fails for want of
// a solution gets none.
func (b *build) runAgain(ctx context.Context, s source, cells []numberedCell) error {
	alone := &notebook.Notebook{Metadata: s.notebook.Metadata}
	for _, c := range cells {
		alone.Cells = append(alone.Cells, c.WithTag(notebook.TagMayFail))
	}
	ran, err := b.Execute(ctx, s.path, alone)
	if err != nil {
		return fmt.Errorf("without its solutions, %w", err)
	}
	for i, c := range ran.Cells {
		cells[i].Outputs = c.Outputs
		cells[i].Count = c.Count
		failed := slices.ContainsFunc(c.Outputs, func(o notebook.Output) bool { return o.Type == notebook.Error })
		if failed && !cells[i].HasTag(notebook.TagMayFail) {
			cells[i].Outputs = nil
			b.warn(s, cells[i].number, "it fails without the cells that students do not get, "+
				"so they cannot run it, and their copy shows no output")
		}
	}
	return nil
}
