package handouts

import (
	"maps"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A visibility says how much of a cell's input or output a handout has.
type visibility int

const (
	shown   visibility = iota
	hidden             // folded for the lecturer, and left off the students' pages
	removed            // on nobody's pages, and not in the students' notebook
)

// visibilityOf reads Jupyter Book's tags, and whether the cell is collapsed in JupyterLab.
func visibilityOf(c notebook.Cell) (input, output visibility) {
	collapsed, _ := c.Metadata["jupyter"].(map[string]any)
	if c.HasTag("hide-cell") || c.HasTag("hide-input") || collapsed["source_hidden"] == true {
		input = hidden
	}
	if c.HasTag("hide-cell") || c.HasTag("hide-output") ||
		collapsed["outputs_hidden"] == true || c.Metadata["collapsed"] == true {
		output = hidden
	}
	if c.HasTag("remove-cell") || c.HasTag("remove-input") {
		input = removed
	}
	if c.HasTag("remove-cell") || c.HasTag("remove-output") {
		output = removed
	}
	return input, output
}

// isWithheld reports whether students get nothing of a cell.
func isWithheld(c notebook.Cell) bool {
	input, _ := visibilityOf(c)
	return c.HasTag(notebook.TagSolution) || c.HasTag("remove-cell") || c.Type != notebook.CodeCell && input != shown
}

// withholdsCode reports whether the lecturer's outputs may depend on code that students do not get.
func withholdsCode(nb *notebook.Notebook) bool {
	return slices.ContainsFunc(nb.Cells, func(c notebook.Cell) bool { return c.Type == notebook.CodeCell && isWithheld(c) })
}

// forStudents returns a cell that is not withheld, as the students' notebook has it.
// Hidden code stays, collapsed, since later cells may need it.
func forStudents(c notebook.Cell) notebook.Cell {
	input, output := visibilityOf(c)
	if output != shown {
		c.Outputs = nil
	}
	switch input {
	case hidden:
		c.Metadata = maps.Clone(c.Metadata) // it has the tag, or the setting
		c.Metadata["jupyter"] = map[string]any{"source_hidden": true}
	case removed:
		c.Source = ""
	}
	if _, has := c.Metadata["mutations"]; has { // they are for the course's tests
		c.Metadata = maps.Clone(c.Metadata)
		delete(c.Metadata, "mutations")
	}
	return c
}
