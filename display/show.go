package display

import (
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
	"github.com/kernelbook/kernelbook/internal/tooling/markup"
	"github.com/kernelbook/kernelbook/kml"
)

// Show draws each value in its natural view: a figure; a matrix or a sample of vectors
// as a heat map; a gonum plot, a go-echarts chart or an image; a kernel's formula; a
// search's grid, thresholds, a learning curve or importances as their figures; the
// summary of a model, a data set or anything else that has one; and any other value as
// text. A value that carries an error, or is one, fails the cell with it. Outside a
// notebook Show prints text, and panics on an error.
func Show(values ...any) {
	for _, v := range values {
		if err := try(func() { show(v) }); err != nil {
			gonbout.FailAt(blame(v, err), err.Error())
		}
	}
}

func show(value any) {
	switch v := value.(type) {
	case Figure:
		showFigure(v)
	case error:
		raise(v)
	case mat.Matrix:
		if f := Matrix(v); gonbout.InNotebook() || f.err != nil {
			showFigure(f)
		} else {
			fmt.Printf("%.4g\n", mat.Formatted(v, mat.Squeeze(), mat.Excerpt(5)))
		}
	case *plot.Plot, scene.Chart, image.Image:
		showFigure(From(v))
	case []kml.Vec:
		show(kml.Dense(v))
	case kml.Grid:
		showFigure(Grid(v))
	case kml.ThresholdCurve:
		showFigure(Thresholds(v))
	case *kml.LearningCurve:
		showFigure(LearningCurve(v))
	case *kml.Importances:
		showFigure(Importances(v))
	case kml.Summary:
		showSummary(v)
	case interface{ Summary() kml.Summary }:
		showSummary(v.Summary())
	case interface{ Eigenvalues() []float64 }:
		showFigure(Spectrum(v))
	default:
		showSummary(kml.Summary{Note: text(v)})
	}
}

func showSummary(s kml.Summary) {
	if !gonbout.InNotebook() {
		fmt.Println(s)
		return
	}
	t := markup.Table{Title: s.Title, Columns: s.Columns, Rows: s.Rows}
	if s.Formula != "" && s.LaTeX == "" {
		t.Notes = append(t.Notes, s.Formula)
	}
	if s.Note != "" {
		t.Notes = append(t.Notes, s.Note)
	}
	gonbout.Table(t.HTML(), s.String())
	if s.LaTeX != "" {
		gonbout.Markdown("$$" + s.LaTeX + "$$")
	}
}

// Table is rows of values under a header, for results that a loop collects.
type Table struct{ summary kml.Summary }

// NewTable returns a table with the given columns and no rows.
func NewTable(columns ...string) *Table { return &Table{kml.Summary{Columns: slices.Clone(columns)}} }

// Add appends a row. Numbers get five digits, and kernels and learners their names.
func (t *Table) Add(cells ...any) *Table {
	row := make([]string, len(cells))
	for j, cell := range cells {
		row[j] = text(cell)
	}
	t.summary.Rows = append(t.summary.Rows, row)
	return t
}

// Title sets the text above the table.
func (t *Table) Title(s string) *Table {
	t.summary.Title = s
	return t
}

// Summary returns the table as text.
func (t *Table) Summary() kml.Summary { return t.summary }

// String lays the table out for a terminal.
func (t *Table) String() string { return t.summary.String() }

// Show draws the table under the cell.
func (t *Table) Show() { Show(t) }
