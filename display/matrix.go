package display

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// mostCells is how many cells a heat map has each way, at most.
const mostCells = 160

// Matrix draws a heat map, with the numbers written in while they fit. A large matrix
// is binned, and says so. Entries that are not finite stay blank.
func Matrix(m mat.Matrix) Figure {
	f := newFigure(func() func(look) panel {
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
		return func(l look) panel { return matrixPanel(m, l) }
	})
	f.isMatrix = true
	return f
}

// ByClass sorts a matrix's rows, and the columns of a square one, by the labels y, and
// marks the classes.
func (f Figure) ByClass(y []int) Figure {
	return f.change(func(f *Figure) {
		f.look.asked |= askedByClass
		f.look.order = slices.Clone(y)
		f.hasClasses = f.hasClasses || f.isMatrix
	})
}

// matrixSide is the rows or the columns of a matrix that a heat map shows.
type matrixSide struct {
	side
	cells [][]int // the matrix's own rows that make each cell
}

// newMatrixSide shows those of n rows whose places are within the range, which may be
// nil. y, unless nil, sorts them by class. names are the classes', or else the rows'.
func newMatrixSide(noun string, n int, y []int, names []string, within *[2]float64) matrixSide {
	order, first, last := seq.UpTo(n), 0, n-1
	if y != nil {
		order = seq.Argsort(y)
	}
	if within != nil {
		first = int(min(max(math.Ceil(within[0]), 0), float64(n-1)))
		last = int(min(max(math.Floor(within[1]), float64(first)), float64(n-1)))
	}
	shown := order[first : last+1]
	s := matrixSide{}
	s.axis = scene.Axis{Min: float64(first) - 0.5, Max: float64(last) + 0.5, Whole: true}
	size := (len(shown) + mostCells - 1) / mostCells
	count := (len(shown) + size - 1) / size
	for k := range count {
		s.cells = append(s.cells, shown[k*len(shown)/count:(k+1)*len(shown)/count])
	}

	labels := seq.Distinct(y)
	nameOf := map[int]string{}
	for k, name := range classNames(labels, names) {
		nameOf[labels[k]] = name
	}
	for _, rows := range s.cells {
		s.names = append(s.names, cellName(noun, rows, y, nameOf))
	}
	if y != nil {
		s.markClasses(seq.Pick(y, shown), nameOf)
	} else if len(names) == n && size == 1 {
		s.axis.Ticks = namedTicks(names)[first : last+1]
	}
	return s
}

// cellName says which of the matrix's own rows a cell stands for, and of what class they are.
func cellName(noun string, rows, y []int, nameOf map[int]string) string {
	var numbers []string
	for _, i := range rows[:min(len(rows), 4)] {
		numbers = append(numbers, strconv.Itoa(i))
	}
	first, last := rows[0], rows[len(rows)-1]
	var name string
	switch {
	case len(rows) == 1:
		name = noun + " " + numbers[0]
	case slices.IsSorted(rows) && last-first == len(rows)-1:
		name = fmt.Sprintf("%ss %d–%d", noun, first, last)
	case len(rows) > len(numbers):
		name = fmt.Sprintf("%ss %s and %d more", noun, strings.Join(numbers, ", "), len(rows)-len(numbers))
	default:
		name = noun + "s " + listed(numbers)
	}
	if y == nil {
		return name
	}
	var classes []string
	for _, label := range seq.Distinct(seq.Pick(y, rows)) {
		classes = append(classes, nameOf[label])
	}
	return name + " (" + listed(classes) + ")"
}

// markClasses names each run of the sorted labels at its middle, and cuts between the runs.
func (s *side) markClasses(sorted []int, nameOf map[int]string) {
	from := 0
	for to := 1; to <= len(sorted); to++ {
		if to < len(sorted) && sorted[to] == sorted[from] {
			continue
		}
		middle := s.axis.Min + float64(from+to)/2
		tick := scene.Tick{Value: middle, Label: nameOf[sorted[from]], Reach: float64(to-from) / 2}
		s.axis.Ticks = append(s.axis.Ticks, tick)
		if to < len(sorted) {
			s.cuts = append(s.cuts, s.axis.Min+float64(to))
		}
		from = to
	}
}

func matrixPanel(m mat.Matrix, l look) panel {
	r, c := m.Dims()
	if l.order != nil && len(l.order) != r {
		failf("ByClass has %d labels for a matrix of %d rows; give one a row", len(l.order), r)
	}
	rows := newMatrixSide("row", r, l.order, l.names, l.ranges[1])
	cols := newMatrixSide("column", c, nil, nil, l.ranges[0])
	if r == c {
		cols = newMatrixSide("column", c, l.order, l.names, l.ranges[0])
	}
	h := &heatMap{rows: rows.side, cols: cols.side, values: cellMeans(m, rows.cells, cols.cells), signed: diverging}
	h.scale = func(values []float64) scene.Scale { return colourScale(values, diverging) }
	if l.asked.has(askedEqualAxes) || rows.length() == cols.length() {
		h.aspect = cols.length() / rows.length()
	}
	p := h.panel(fmt.Sprintf("a %d × %d matrix", r, c))
	p.follows |= askedByClass | askedXRange | askedYRange | askedEqualAxes
	high, wide := len(rows.cells[len(rows.cells)-1]), len(cols.cells[len(cols.cells)-1])
	if high*wide > 1 {
		p.notes = []string{fmt.Sprintf("%d × %d, binned: each cell is the mean of up to %d × %d entries.", r, c, high, wide)}
	}
	return p
}

// cellMeans returns the mean of each block of the matrix, row by row.
func cellMeans(m mat.Matrix, rows, cols [][]int) []float64 {
	r, c := m.Dims()
	means := make([]float64, len(rows)*len(cols))
	parallel.ForSized(len(rows), 64*r*c, func(a int) {
		for b := range cols {
			share, mean := 1/float64(len(rows[a])*len(cols[b])), 0.0
			for _, i := range rows[a] {
				for _, j := range cols[b] {
					mean += share * m.At(i, j)
				}
			}
			means[a*len(cols)+b] = mean
		}
	})
	return means
}
