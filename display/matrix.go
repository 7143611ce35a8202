package display

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/parallel"
	"github.com/kernelbook/kernelbook/internal/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// mostCells is how many cells a heat map has each way, at most.
const mostCells = 160

// Matrix draws a heat map, with the numbers written in while they fit. A large matrix
// is binned, and says so. Entries that are not finite stay blank.
func Matrix(m mat.Matrix) Figure {
	return newFigure(func() func(look) plot {
		if m == nil {
			failf("Matrix needs a matrix, not nil")
		}
		rows, cols := m.Dims()
		if rows == 0 || cols == 0 {
			failf("the matrix is empty")
		}
		if _, fixed := m.(*kml.Gram); !fixed && rows*cols <= 1<<22 {
			m = mat.DenseCopyOf(m)
		}
		return func(l look) plot { return matrixPlot(m, l) }
	})
}

// ByClass sorts a matrix's rows, and the columns of a square one, by the labels y, and
// marks the classes.
func (f Figure) ByClass(y []int) Figure {
	return f.change(func(f *Figure) { f.look.order = slices.Clone(y) })
}

// side is the rows or the columns of a heat map.
type side struct {
	order []int    // of the matrix's own
	size  int      // how many of them make a cell
	names []string // of the cells, for tooltips
	marks []mark
	cuts  []float64 // between classes, in cells
}

// mark is a label at a place along a side, in cells.
type mark struct {
	at   float64
	text string
}

func newSide(noun string, n int, y []int, classes []string) side {
	s := side{order: seq.UpTo(n), size: (n + mostCells - 1) / mostCells}
	labels := seq.Distinct(y)
	names := classNames(labels, classes)
	if y != nil {
		s.order = seq.Argsort(y)
	}
	for from := 0; from < n; from += s.size {
		name := fmt.Sprint(noun, " ", s.order[from])
		if s.size > 1 {
			name = fmt.Sprintf("%ss %d–%d", noun, from, min(from+s.size, n)-1)
		}
		if y != nil {
			name += " (" + names[slices.Index(labels, y[s.order[from]])] + ")"
		}
		s.names = append(s.names, name)
	}
	for from, to, k := 0, 0, 0; k < len(labels); from, k = to, k+1 {
		for to < n && y[s.order[to]] == labels[k] {
			to++
		}
		s.marks = append(s.marks, mark{float64(from+to) / 2 / float64(s.size), names[k]})
		if to < n {
			s.cuts = append(s.cuts, float64(to)/float64(s.size))
		}
	}
	for i, step := 0, max(1, int(roundStep(float64(n)/7))); y == nil && i < n; i += step {
		s.marks = append(s.marks, mark{(float64(i) + 0.5) / float64(s.size), strconv.Itoa(i)})
	}
	return s
}

// namedSide has one cell for each name.
func namedSide(prefix string, names []string) (s side) {
	for i, name := range names {
		s.names, s.marks = append(s.names, prefix+name), append(s.marks, mark{float64(i) + 0.5, name})
	}
	return s
}

func matrixPlot(m mat.Matrix, l look) plot {
	r, c := m.Dims()
	if l.order != nil && len(l.order) != r {
		failf("ByClass has %d labels for a matrix of %d rows; give one a row", len(l.order), r)
	}
	h := heatMap{rows: newSide("row", r, l.order, l.names), cols: newSide("column", c, nil, nil), square: r == c}
	if r == c {
		h.cols = newSide("column", c, l.order, l.names)
	} else if l.order == nil && len(l.names) == r && r <= mostCells {
		h.rows.marks = namedSide("", l.names).marks
	}
	if r == c && l.order == nil && len(l.names) == r && r <= mostCells {
		h.rows.marks, h.cols.marks = namedSide("", l.names).marks, namedSide("", l.names).marks
	}
	across := len(h.cols.names)
	h.values = make([]float64, len(h.rows.names)*across)
	parallel.ForSized(len(h.rows.names), 64*r*c, func(a int) {
		rows := h.rows.order[a*h.rows.size : min(r, (a+1)*h.rows.size)]
		for b := range across {
			cols := h.cols.order[b*h.cols.size : min(c, (b+1)*h.cols.size)]
			share, mean := 1/float64(len(rows)*len(cols)), 0.0
			for _, i := range rows {
				for _, j := range cols {
					mean += share * m.At(i, j)
				}
			}
			h.values[a*across+b] = mean
		}
	})
	copy(h.labels[:], l.axes)
	p := h.plot(fmt.Sprintf("a %d × %d matrix", r, c), colourScale(h.values, diverging))
	if h.rows.size*h.cols.size > 1 {
		p.notes = []string{fmt.Sprintf("%d × %d, binned: each cell is the mean of %d × %d entries.", r, c, h.rows.size, h.cols.size)}
	}
	return p
}

// Confusion draws how many rows of each class y were predicted as each class.
func Confusion(y, predicted []int) Figure {
	return newFigure(func() func(look) plot {
		classes, counts := kml.Confusion(y, predicted)
		if len(classes) > mostCells {
			failf("there are %d classes, too many for a confusion matrix", len(classes))
		}
		var values []float64
		for _, n := range slices.Concat(counts...) {
			values = append(values, float64(n))
		}
		note := fmt.Sprintf("Accuracy %.1f%% on %d rows.", 100*kml.Accuracy(y, predicted), len(y))
		return func(l look) plot {
			names := classNames(classes, l.names)
			h := heatMap{rows: namedSide("true: ", names), cols: namedSide("predicted: ", names), values: values, labels: [2]string{"predicted", "true"}, square: true}
			p := h.plot("a confusion matrix", scene.Scale{Hi: slices.Max(values), Ramp: scene.Ramp{diverging[2], diverging[1], diverging[0]}})
			p.notes = []string{note}
			return p
		}
	})
}

// Grid draws the scores of a search as a heat map, with the best setting outlined.
// Settings that failed are marked, and their reasons follow as a note.
func Grid(g kml.Grid) Figure {
	return newFigure(func() func(look) plot {
		values := slices.Concat(g.Mean...)
		if len(values) == 0 || len(values) != len(g.Kernels)*len(g.Regularizers) {
			failf("the grid has %d scores for %d kernels and %d regularisers; take it from a search's Grid", len(values), len(g.Kernels), len(g.Regularizers))
		}
		var names []string
		for _, v := range g.Regularizers {
			names = append(names, number(v))
		}
		h := heatMap{
			rows: namedSide("", g.Kernels), cols: namedSide(g.Regularizer+" = ", names), values: values,
			labels: [2]string{g.Regularizer}, best: &[2]int{g.BestKernel, g.BestRegularizer}, missing: "failed",
		}
		lo, hi := widen(extent(values))
		p := h.plot("a grid search", scene.Scale{Lo: lo, Hi: hi, Ramp: viridis})
		p.title, p.notes = "Cross-validated "+g.Metric, []string{"The best setting is outlined."}
		for _, reason := range slices.Concat(g.Failures...) {
			if reason != "" {
				p.notes = append(p.notes, "Failed: "+reason+".")
			}
		}
		return func(look) plot { return p }
	})
}
