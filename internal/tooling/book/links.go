package book

import (
	"fmt"
	"path"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A linker writes the links between the book's pages.
type linker struct {
	pages []Page
	byID  map[string]Target
	named map[*notebook.Cell]string // the cells that other notebooks link to, with their ids
}

// resolve returns a link of the page p as it should be written.
func (l linker) resolve(p Page, written string, complain complainer) string {
	parts := link.FindStringSubmatch(written)
	text, file, id := parts[1], parts[2], parts[3]
	if id == "" {
		named := path.Join(path.Dir(p.Path), file)
		if file != "" && !slices.ContainsFunc(l.pages, func(other Page) bool { return other.Path == named }) {
			complain("the link to %s is dead", file)
		}
		return written
	}
	t, known := l.byID[id]
	switch {
	case !known:
		complain("the link to #%s is dead", id)
		return written
	case numberAlone.MatchString(text) && t.Kind == "":
		complain("#%s has no number; give the link some words", id)
	case numberAlone.MatchString(text):
		text = t.Name()
	case mention.MatchString(text):
		complain("the link %q holds a number among other words; make the number a link of its own", text)
	}
	if t.Path == p.Path {
		return fmt.Sprintf("[%s](#%s)", text, id)
	}
	l.nameCell(t, complain)
	return fmt.Sprintf("[%s](%s#cell-id=%s)", text, p.linkTo(t.Path), id)
}

// nameCell gives a target's cell the target's id. When a link opens a notebook, JupyterLab looks for
// the place before it has rendered any prose. So it can find a cell, but not an anchor.
func (l linker) nameCell(t Target, complain complainer) {
	cells := l.pages[slices.IndexFunc(l.pages, func(p Page) bool { return p.Path == t.Path })].Cells
	cell := &cells[t.cell]
	if other, taken := l.named[cell]; taken && other != t.ID {
		complain("other notebooks link to #%s and #%s, which share a cell of %s; split it", other, t.ID, t.Path)
		return
	}
	l.named[cell] = t.ID
	for i := range cells {
		if cells[i].ID == t.ID {
			cells[i].ID = "" // the anchor may have moved to another cell
		}
	}
	cell.ID = t.ID
}
