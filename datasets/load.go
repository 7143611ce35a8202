package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/tooling/remedy"
	"github.com/kernelbook/kernelbook/kml"
)

// The limits on a file. Within them, memory is checked before it is taken.
const (
	maxText        = 4 << 30 // bytes, once unzipped
	maxWidth       = 1 << 20 // features of a dense set
	maxSparseWidth = math.MaxInt32
)

// Load reads a classification set from a CSV, TSV or LIBSVM file, plain or gzipped.
// The label is the last column unless [Label] says otherwise. Classes are numbered in
// the sorted order of their names, or by value if all are numbers.
//
// It detects the encoding, the separator, the decimal mark, a header and a title
// above that; the set's Notes say what it left out. Where a file can be read in two
// ways, the error names the [Option] that settles it. A file may have 4 GiB of text
// and 1,048,576 features.
func Load(path string, options ...Option) (Set[[]float64, int], error) {
	return load[[]float64, int](path, true, options)
}

// LoadRegression is [Load] for a file whose last column is a number to predict.
func LoadRegression(path string, options ...Option) (Set[[]float64, float64], error) {
	return load[[]float64, float64](path, true, options)
}

// LoadUnlabeled is [Load] for a file of features alone. The set's Y is nil.
func LoadUnlabeled(path string, options ...Option) (Set[[]float64, int], error) {
	return load[[]float64, int](path, false, options)
}

// LoadText is [Load] for a table with one column of text, for string kernels. If the
// table has more than that and the label, [Columns] says which it is.
func LoadText(path string, options ...Option) (Set[string, int], error) {
	return load[string, int](path, true, options)
}

// LoadSparse is [Load] for wide data, which it keeps sparse for kml.Sparse. A LIBSVM
// file may then have 2,147,483,647 features.
func LoadSparse(path string, options ...Option) (Set[kml.SparseVec, int], error) {
	return load[kml.SparseVec, int](path, true, options)
}

// LoadSparseRegression is [LoadRegression] for wide data, as [LoadSparse] is.
func LoadSparseRegression(path string, options ...Option) (Set[kml.SparseVec, float64], error) {
	return load[kml.SparseVec, float64](path, true, options)
}

// request is what to read from a file.
type request struct {
	settings
	labelled, numeric, text bool // there are labels; they are targets; the points are strings
}

// content is what a file held. One of dense, sparse and texts is set.
type content struct {
	schema
	dense    [][]float64
	sparse   []kml.SparseVec
	texts    []string
	labels   []string
	lines    []int // of each row
	features []string
	notes    []string
	widest   string // where a LIBSVM file's largest index is
}

func load[T, Y any](path string, labelled bool, options []Option) (set Set[T, Y], err error) {
	r := request{labelled: labelled}
	_, r.numeric = any(set.Y).([]float64)
	_, r.text = any(set.X).([]string)
	c, err := r.read(path, options)
	if err == nil {
		err = c.deliver(r, &set.X, &set.Y, &set.Classes)
	}
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		return Set[T, Y]{}, err
	} else if err != nil {
		return Set[T, Y]{}, fmt.Errorf("%s: %w", path, err)
	}
	set.Name, set.Features, set.Target, set.Notes, set.schema = filepath.Base(path), c.features, c.label, c.notes, &c.schema
	return set, nil
}

func (r *request) read(path string, options []Option) (c *content, err error) {
	if r.settings, err = settle(options); err != nil {
		return nil, err
	}
	text, notes, err := readText(path, r.encoding)
	if err != nil {
		return nil, err
	}
	line := 1
	for ; line <= r.skip && text != ""; line++ {
		_, text, _ = strings.Cut(text, "\n")
	}
	if r.format == "libsvm" || r.format == "" && r.separator == 0 && !r.text && looksLikeLIBSVM(text) {
		c, err = r.readLIBSVM(text, line)
	} else {
		c, err = r.readTable(text, line)
	}
	if err != nil {
		return nil, err
	}
	if len(c.lines) == 0 {
		return nil, errors.New(strings.TrimSpace("there are no rows of data. " + strings.Join(c.notes, " ")))
	}
	c.notes = append(notes, c.notes...)
	return c, nil
}

// deliver converts the content to the types that X and y point to.
func (c *content) deliver(r request, X, y any, classes *[]string) (err error) {
	switch X := X.(type) {
	case *[]string:
		*X = c.texts
	case *[]kml.SparseVec:
		if *X = c.sparse; c.sparse == nil {
			*X = sparsify(c.dense)
		}
	case *[][]float64:
		if c.dense == nil {
			err = c.densify()
		}
		if err == nil && r.like != nil {
			err = c.keep(r.like.features)
		}
		*X = c.dense
	}
	if err != nil || !r.labelled {
		return err
	}
	if t, ok := y.(*[]float64); ok {
		*t = make([]float64, len(c.labels))
		for i, label := range c.labels {
			if (*t)[i], ok = parseNumber(label, c.decimal); !ok {
				return fmt.Errorf("line %d: the target %q is not a number; for classes use Load, or name another column with Label", c.lines[i], shorten(label, 40))
			}
		}
		return nil
	}
	*y.(*[]int), *classes, err = c.number(r.like)
	return err
}

// sortNames sorts distinct names, by value if all are numbers. It also returns the
// form in which each is compared, which makes one name of 1, +1 and 1.0.
func sortNames(distinct []string, decimal rune) (sorted []string, form map[string]string) {
	form, value := map[string]string{}, map[string]float64{}
	for _, name := range distinct {
		v, ok := parseNumber(name, decimal)
		if !ok || math.Abs(v) > 1e15 || !strings.ContainsAny(name, "0123456789") {
			value = nil
			break
		}
		form[name] = strconv.FormatFloat(v+0, 'f', -1, 64)
		value[form[name]] = v
	}
	for _, name := range distinct {
		if value == nil {
			form[name] = strings.Clone(name)
		}
		sorted = append(sorted, form[name])
	}
	slices.SortFunc(sorted, func(a, b string) int { return cmp.Or(cmp.Compare(value[a], value[b]), cmp.Compare(a, b)) })
	return slices.Compact(sorted), form
}

func indexOf(names []string) map[string]int {
	index := make(map[string]int, len(names))
	for i, name := range names {
		index[name] = i
	}
	return index
}

// number turns the labels into class numbers.
func (c *content) number(like *model) (y []int, classes []string, err error) {
	classes, form := sortNames(slices.Collect(maps.Keys(indexOf(c.labels))), c.decimal)
	fraction := func(name string) bool {
		v, ok := parseNumber(name, '.')
		return ok && v != math.Trunc(v)
	}
	if len(classes) > 20 && 4*len(classes) > len(c.labels) && slices.ContainsFunc(classes, fraction) {
		return nil, nil, remedy.Error{Kind: remedy.Measurements, Cause: fmt.Errorf("the labels are %d different numbers, so they look like measurements; use LoadRegression, or name the column of classes with Label", len(classes))}
	}
	if like != nil && like.classes != nil {
		classes = slices.Clone(like.classes)
	}
	index, folded := indexOf(classes), map[string]string{}
	for i, label := range c.labels {
		class, known := index[label]
		if !known {
			class, known = index[form[label]]
		}
		if !known {
			return nil, nil, fmt.Errorf("line %d: the class %q is not among the training set's %s; mend or remove that row", c.lines[i], shorten(label, 40), listed(classes))
		}
		y = append(y, class)
	}
	for _, name := range classes {
		plain := strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".")
		if other, seen := folded[plain]; seen {
			c.notes = append(c.notes, fmt.Sprintf("Some classes may be one, spelt in two ways, such as %q and %q.", other, name))
			break
		}
		folded[plain] = name
	}
	return y, classes, nil
}

func requireDense(rows, width int) error {
	if width > maxWidth {
		return fmt.Errorf("%s features are more than the limit of %s; use LoadSparse, or fewer columns", grouped(width), grouped(maxWidth))
	}
	if err := mem.Fits(float64(rows) * float64(8*width+80)); err != nil {
		return fmt.Errorf("a table of %s × %s %w; use LoadSparse, or fewer rows or columns", count(rows, "row"), count(width, "feature"), err)
	}
	return nil
}

// keep leaves just the training set's features, if some were selected after it was read.
func (c *content) keep(features []string) error {
	if features == nil || slices.Equal(features, c.features) {
		return nil
	}
	index, places := indexOf(c.features), []int{}
	for j, name := range features {
		at, known := index[name]
		if !known && len(features) != len(c.features) {
			return fmt.Errorf("the training set has the features %s, but this file has %s", listed(features), listed(c.features))
		}
		if !known {
			at = j
		}
		places = append(places, at)
	}
	for i, x := range c.dense {
		c.dense[i] = seq.Pick(x, places)
	}
	c.features = slices.Clone(features)
	return nil
}
