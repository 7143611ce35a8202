// Package book keeps the notebooks of the course in step as one book: the numbers of its statements,
// figures, equations and exercises, and the links between them. docs/writing.md gives the forms.
package book

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A Part is a notebook in the book's folder.
type Part struct {
	Path   string
	Prefix string // of its numbers: "4" gives Theorem 4.2; "" if it has none
}

// Chapters are the lectures' sections, in reading order.
var Chapters = []Part{
	{"beigy/1-motivation.ipynb", "1"},
	{"beigy/2-kernel-methods.ipynb", "2"},
	{"beigy/3-feature-space.ipynb", "3"},
	{"beigy/4-algorithms.ipynb", "4"},
	{"banerjee/1-nonlinear-svm.ipynb", "5"},
	{"banerjee/2-kernel-trick.ipynb", "6"},
	{"banerjee/3-inner-product-spaces.ipynb", "7"},
	{"banerjee/4-rkhs.ipynb", "8"},
	{"banerjee/5-representer-theorem.ipynb", "9"},
	{"banerjee/6-logistic-regression.ipynb", "10"},
	{"banerjee/7-fisher-discriminant.ipynb", "11"},
}

// Parts are the chapters and all that stands round them, in reading order.
var Parts = slices.Concat(
	[]Part{
		{Path: "tour.ipynb"},
		{Path: "start/reading-order.ipynb"},
		{"start/go-for-python-users.ipynb", "0"},
	},
	Chapters,
	[]Part{
		{"appendix/a-background.ipynb", "A"},
		{Path: "appendix/b-notation.ipynb"},
		{Path: "appendix/c-errata.ipynb"},
		{Path: "appendix/d-bibliography.ipynb"},
		{Path: "research/1-your-own-data.ipynb"},
		{Path: "research/2-choosing-a-kernel.ipynb"},
		{Path: "research/3-regression.ipynb"},
		{Path: "research/4-pca-and-tests.ipynb"},
		{Path: "research/5-strings-and-graphs.ipynb"},
		{Path: "research/6-scaling-up.ipynb"},
	},
)

// A Page is a part, with its notebook.
type Page struct {
	Part
	*notebook.Notebook
}

// Read reads the parts from the book's folder.
func Read(folder fs.FS, parts []Part) ([]Page, error) {
	var pages []Page
	for _, part := range parts {
		data, err := fs.ReadFile(folder, part.Path)
		if err != nil {
			return nil, err
		}
		nb, err := notebook.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.Path, err)
		}
		pages = append(pages, Page{Part: part, Notebook: nb})
	}
	return pages, nil
}

// linkTo returns the path by which p names another part.
func (p Part) linkTo(other string) string {
	switch {
	case other == p.Path:
		return ""
	case path.Dir(p.Path) == path.Dir(other):
		return path.Base(other)
	case path.Dir(p.Path) == ".":
		return other
	}
	return "../" + other // the folders are one deep
}
