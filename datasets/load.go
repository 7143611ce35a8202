package datasets

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/kml"
)

// The limits on a file. Within them, memory is checked before it is taken.
const (
	maxText        = 4 << 30 // bytes, once unzipped
	maxWidth       = 1 << 20 // features of a dense set
	maxSparseWidth = math.MaxInt32
)

// Load reads a classification set from a CSV, TSV, LIBSVM or ARFF file, plain or compressed by gzip or bzip2.
// It also reads xlsx, Parquet, npy, npz and FASTA files, once their packages below this one are imported.
// The label is the last column unless [Label] says otherwise. Classes are numbered in
// the sorted order of their names, or by value if all are numbers.
//
// It detects the encoding, the separator, the decimal mark, a header and a title
// above that. Percentages, money and dates become numbers. The set's Notes say what it left out,
// converted or guessed. Where a file can be read in two ways, the error names the [Option] that
// settles it. A file may have 4 GiB of text and 1,048,576 features.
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

// request is what to read from a file: the options, and what the choice of Load function implies.
type request struct {
	settings
	labelled   bool // the rows have labels
	regression bool // the labels are numbers to predict
	textPoints bool // the points are strings
	noTitles   bool // every record is a row of the table
	forModel   bool // a model is to predict for the rows

	converted *formats.Table // what the text was made from, unless the file is CSV or LIBSVM
	notes     []string       // from opening the file
}

// load is every Load function. Its errors name the file.
func load[T, Y any](path string, labelled bool, options []Option) (Set[T, Y], error) {
	set, err := readSet[T, Y](path, labelled, options)
	if err != nil {
		return Set[T, Y]{}, inFile(path, err)
	}
	return set, nil
}

// inFile makes an error name the file, unless it is nil or does so already.
func inFile(path string, err error) error {
	_, namesFile := errors.AsType[*fs.PathError](err)
	if err == nil || namesFile {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// readSet reads a file, and converts its content to points of type T and labels of type Y.
func readSet[T, Y any](path string, labelled bool, options []Option) (set Set[T, Y], err error) {
	r := request{labelled: labelled}
	_, r.regression = any(set.Y).([]float64)
	_, r.textPoints = any(set.X).([]string)
	r.settings, err = newSettings(settings{}, options)
	if err != nil {
		return set, err
	}
	if r.id != nil {
		return set, errors.New("the option ID is for a Model's predictions; to leave a column out, use Ignore")
	}
	c, err := r.read(path)
	if err != nil {
		return set, err
	}

	switch X := any(&set.X).(type) {
	case *[]string:
		*X = c.texts
	case *[]kml.SparseVec:
		*X = c.sparsePoints()
	case *[][]float64:
		*X, err = c.densePoints(r.like)
	}
	if err != nil {
		return set, err
	}
	if labelled {
		switch y := any(&set.Y).(type) {
		case *[]float64:
			*y, err = c.parseTargets()
		case *[]int:
			*y, set.Classes, err = c.encodeLabels(r.like)
		}
		if err != nil {
			return set, err
		}
	}

	set.Name = filepath.Base(path)
	set.Features = c.features
	set.Target = c.label
	set.Notes = c.notes
	set.schema = &c.schema
	return set, nil
}

// readAll returns a file's text without the lines to skip, and the line on which that starts.
func (r *request) readAll(path string) (text string, line int, err error) {
	in, err := r.open(path)
	if err != nil {
		return "", 0, err
	}
	defer in.close()
	if r.converted != nil {
		err = formats.RequireSize(8*r.converted.Cells, maxText)
		if err != nil {
			return "", 0, err
		}
	}
	text, notes, err := in.readText()
	r.notes = append(r.notes, notes...)
	text, skipped := cutFirstLines(text, r.skip)
	text, _ = cutLastLines(text, r.linesToSkipLast())
	return trimBlankLines(text), r.firstLine() + skipped, err
}

// read returns the content of a file of any format.
func (r *request) read(path string) (*content, error) {
	text, line, err := r.readAll(path)
	if err != nil {
		return nil, err
	}
	var c *content
	if r.isLIBSVM(text) {
		c, err = r.readLIBSVM(text, line)
	} else {
		c, err = r.readTable(text, line)
	}
	if err != nil {
		return nil, err
	}
	if len(c.lines) == 0 {
		// The notes may say why: every row was dropped, for instance.
		message := "there are no rows of data. " + strings.Join(c.notes, " ")
		return nil, errors.New(strings.TrimSpace(message))
	}
	c.notes = append(r.notes, c.notes...)
	c.place = r.place
	return c, nil
}

// isLIBSVM follows the option Format. Without it, a Separator or LoadText implies a table,
// and otherwise the text decides.
func (r *request) isLIBSVM(text string) bool {
	if r.format != "" {
		return r.format == "libsvm"
	}
	return r.separator == 0 && !r.textPoints && looksLikeLIBSVM(text)
}
