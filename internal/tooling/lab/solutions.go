package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/markup"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A plan is what the kernel runs for a notebook: its cells, and then its solutions. They come
// last so that no cell's stored output can depend on one.
type plan struct {
	cells     []notebook.Cell
	names     []string // of the cells, for messages
	own       int      // how many of the cells are the notebook's own
	solutions []notebook.Solution
}

func newPlan(path string, nb *notebook.Notebook) plan {
	p := plan{cells: slices.Clone(nb.Cells), own: len(nb.Cells), solutions: nb.Solutions()}
	for i, c := range nb.Cells {
		p.names = append(p.names, fmt.Sprintf("%s: cell %d (%s)", path, i+1, firstLine(c)))
	}
	for _, s := range p.solutions {
		name := fmt.Sprintf("%s: the solution in cell %d (%s)", path, s.Index+1, firstLine(s.Code))
		p.cells = append(p.cells, s.Code)
		p.names = append(p.names, name)
	}
	return p
}

// unanswered returns an error that names the first solution whose checker still says
// "to do", or nil. ran is the plan's cells as they came back.
func (p plan) unanswered(ran []notebook.Cell) error {
	saysToDo := func(o notebook.Output) bool {
		return strings.HasPrefix(o.Data.Text("text/plain"), markup.ToDo+": ")
	}
	for i := p.own; i < len(ran); i++ {
		if slices.ContainsFunc(ran[i].Outputs, saysToDo) {
			const advice = "it must declare the function that the exercise's cell checks, without proof.Todo. " +
				"If you renamed that function, give it its name back"
			return fmt.Errorf("%s leaves its exercise at %q: %s", p.names[i], markup.ToDo, advice)
		}
	}
	return nil
}

// store gives nb the outputs of ran, which is the plan's cells as they came back.
func (p plan) store(ran []notebook.Cell, nb *notebook.Notebook) {
	for i, c := range ran[:p.own] {
		nb.Cells[i].Outputs = inOrder(c.Outputs)
		nb.Cells[i].Count = c.Count
	}
	for i, c := range ran[p.own:] {
		cell := &nb.Cells[p.solutions[i].Index]
		cell.SolutionOutputs = append(cell.SolutionOutputs, inOrder(c.Outputs)...)
	}
}
