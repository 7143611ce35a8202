package datasets

import (
	"fmt"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// content is what a file held, before it is converted to the types of a Set.
type content struct {
	schema

	// The points. A reader sets one of these.
	dense  [][]float64
	sparse []kml.SparseVec
	texts  []string

	labels   []string
	targets  []float64 // a table's, in place of its labels
	place    func(line int) string
	lines    []int // of each row, for messages
	features []string
	notes    []string
	widest   string // where a LIBSVM file's largest index is, as the start of a message
}

// notef adds a sentence to the set's Notes.
func (c *content) notef(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// sparsePoints returns the points as sparse vectors.
func (c *content) sparsePoints() []kml.SparseVec {
	if c.sparse != nil {
		return c.sparse
	}
	return sparsify(c.dense)
}

// densePoints returns the points as vectors, with the training set's features if like is not nil.
func (c *content) densePoints(like *trainingSet) ([][]float64, error) {
	if c.dense == nil {
		err := c.densify()
		if err != nil {
			return nil, err
		}
	}
	if like != nil {
		err := c.selectFeatures(like.features)
		if err != nil {
			return nil, err
		}
	}
	return c.dense, nil
}

// parseTargets returns the labels as numbers, for regression.
func (c *content) parseTargets() ([]float64, error) {
	if c.targets != nil {
		return c.targets, nil
	}
	targets := make([]float64, len(c.labels))
	for i, label := range c.labels {
		v, ok := parseNumber(label, c.decimal)
		if !ok {
			return nil, fmt.Errorf("line %d: the target %q is not a number; "+
				"for classes use Load, or name another column with Label", c.lines[i], shorten(label, maxQuoted))
		}
		targets[i] = v
	}
	return targets, nil
}

// selectFeatures leaves just the training set's features, of which some may have been selected
// after it was read. A name that this file lacks is matched by position, if the widths agree.
func (c *content) selectFeatures(features []string) error {
	if features == nil || slices.Equal(features, c.features) {
		return nil
	}
	index := indexOf(c.features)
	var kept []int
	for j, name := range features {
		at, known := index[name]
		if !known && len(features) != len(c.features) {
			return fmt.Errorf("the training set has the features %s, but this file has %s",
				quoteList(features), quoteList(c.features))
		}
		if !known {
			at = j
		}
		kept = append(kept, at)
	}
	for i, x := range c.dense {
		c.dense[i] = seq.Pick(x, kept)
	}
	c.features = slices.Clone(features)
	return nil
}

// densify makes the dense points from the sparse ones.
func (c *content) densify() error {
	err := requireDense(len(c.sparse), c.width)
	if err != nil {
		return fmt.Errorf("%s%w", c.widest, err)
	}
	c.dense = newRows(len(c.sparse), c.width)
	c.features = defaultNames(c.width)
	for i, x := range c.sparse {
		for k, j := range x.Index {
			c.dense[i][j] = x.Value[k]
		}
	}
	return nil
}

// sparsify returns the vectors without their zeros.
func sparsify(X [][]float64) []kml.SparseVec {
	out := make([]kml.SparseVec, len(X))
	for i, x := range X {
		for j, v := range x {
			if v != 0 {
				out[i].Index = append(out[i].Index, j)
				out[i].Value = append(out[i].Value, v)
			}
		}
	}
	return out
}

// requireDense returns an error if a dense set of this size is too wide, or would not fit in memory.
func requireDense(rows, width int) error {
	if width > maxWidth {
		return fmt.Errorf("%s features are more than the limit of %s; use LoadSparse, or fewer columns",
			withCommas(width), withCommas(maxWidth))
	}
	const rowOverhead = 80 // bytes, for a row's slice, label and line number
	err := mem.Fits(float64(rows) * float64(8*width+rowOverhead))
	if err != nil {
		return fmt.Errorf("a table of %s × %s %w; use LoadSparse, or fewer rows or columns",
			plural(rows, "row"), plural(width, "feature"), err)
	}
	return nil
}
