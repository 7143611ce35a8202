package datasets

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/kml"
)

// Save writes the set to a file, atomically and with every digit. The name chooses
// the format: .csv or .tsv, with a header and the label last; or .libsvm or .svm, with
// class numbers for labels unless the names are numbers; or .npy or .npz, as package
// [github.com/kernelbook/kernelbook/datasets/npy] says. A further .gz compresses it.
// [ExportLIBSVM] gives a model the labels of such a file.
//
// In a table, text that a spreadsheet would run as a formula gets a leading
// apostrophe, which [Load] takes off again.
func (s Set[T, Y]) Save(path string) error {
	if s.Y != nil && len(s.Y) != len(s.X) {
		return fmt.Errorf("%s: the set has %d points but %d labels; give each point one", path, len(s.X), len(s.Y))
	}
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	data, err := s.encode(filepath.Ext(name))
	if err == nil && zipped {
		data, err = compress(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

// encode returns the set in the format that a file's extension stands for.
func (s Set[T, Y]) encode(extension string) ([]byte, error) {
	switch extension {
	case ".csv":
		return s.encodeTable(',')
	case ".tsv":
		return s.encodeTable('\t')
	case ".libsvm", ".svm":
		return s.encodeLIBSVM()
	case ".npy", ".npz":
		return encodeArrays(extension[1:], s.X, formats.Set{Y: s.Y, Features: s.Features, Classes: s.Classes})
	}
	return nil, errors.New("the name does not say the format; " +
		"end it in .csv, .tsv, .libsvm, .npy or .npz, perhaps followed by .gz")
}

// encodeArrays returns a set with the given points in one of NumPy's formats.
func encodeArrays(format string, points any, set formats.Set) ([]byte, error) {
	write, isRegistered := formats.Writers[format]
	if !isRegistered {
		return nil, notImported(format)
	}
	X, isDense := points.([][]float64)
	if !isDense || len(X) == 0 || len(X[0]) == 0 {
		return nil, fmt.Errorf("an %s file needs at least one dense vector; save other sets as .csv or .libsvm", format)
	}
	for i, x := range X {
		err := checkRow(x, i, len(X[0]))
		if err != nil {
			return nil, err
		}
	}
	set.X = X
	return write(set)
}

func compress(data []byte) ([]byte, error) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, writeErr := z.Write(data)
	closeErr := z.Close()
	return packed.Bytes(), cmp.Or(writeErr, closeErr)
}

// allDigits is the precision at which strconv writes a number so that it is read back exactly.
const allDigits = -1

// encodeTable returns a header, and then a line for each row.
func (s Set[T, Y]) encodeTable(separator rune) ([]byte, error) {
	X, isDense := any(s.X).([][]float64)
	texts, isText := any(s.X).([]string)
	if !isDense && !isText {
		return nil, fmt.Errorf("a table holds vectors or strings, not %T; save sparse vectors as .libsvm", s.X)
	}
	width := 1
	if len(X) > 0 {
		width = len(X[0])
	}
	features := s.Features
	if len(features) != width {
		features = defaultNames(width)
	}
	labelled := len(s.Y) > 0

	w := newTableWriter(separator)
	for _, name := range features {
		w.writeText(name)
	}
	if labelled {
		w.writeText(s.targetName())
	}
	w.endLine()

	for i := range s.X {
		if isText {
			w.writeText(texts[i])
		} else {
			err := checkRow(X[i], i, width)
			if err != nil {
				return nil, err
			}
			w.writeNumbers(X[i])
		}
		if labelled {
			w.writeText(s.labelText(i, allDigits))
		}
		w.endLine()
	}
	return w.bytes(), nil
}

// checkRow returns an error if x, which is row i, cannot be a row of a table of the given width.
// A NaN is allowed, since it is read back as a missing value.
func checkRow(x []float64, i, width int) error {
	if len(x) != width {
		return fmt.Errorf("row %d has %s but row 0 has %d", i, plural(len(x), "value"), width)
	}
	for j, v := range x {
		if math.IsInf(v, 0) {
			return fmt.Errorf("row %d, column %d is %v, which could not be read back", i, j, v)
		}
	}
	return nil
}

// encodeLIBSVM returns a line for each row: its label, and its entries with indices from 1.
func (s Set[T, Y]) encodeLIBSVM() ([]byte, error) {
	var X []kml.SparseVec
	switch points := any(s.X).(type) {
	case []kml.SparseVec:
		X = points
	case [][]float64:
		X = sparsifyKeepingWidth(points)
	default:
		return nil, fmt.Errorf("a LIBSVM file holds vectors, not %T; save strings as .csv", s.X)
	}
	useNames := allNumbers(s.Classes)
	var out []byte
	for i, x := range X {
		if len(x.Index) != len(x.Value) || slices.ContainsFunc(x.Value, notFinite) {
			return nil, fmt.Errorf("row %d does not have one finite value for each index", i)
		}
		switch {
		case s.Y == nil: // the format needs a label all the same
			out = append(out, '0')
		case useNames:
			out = append(out, s.labelText(i, allDigits)...)
		default:
			out = fmt.Append(out, s.Y[i])
		}
		for k, j := range x.Index {
			out = fmt.Appendf(out, " %d:%v", j+1, x.Value[k])
		}
		out = append(out, '\n')
	}
	return out, nil
}

// sparsifyKeepingWidth is sparsify, but the first row keeps its last entry even if that is 0.
// A reader takes the width from the largest index in the file.
func sparsifyKeepingWidth(dense [][]float64) []kml.SparseVec {
	X := sparsify(dense)
	if len(dense) == 0 {
		return X
	}
	last := len(dense[0]) - 1
	if last >= 0 && dense[0][last] == 0 {
		X[0].Index = append(X[0].Index, last)
		X[0].Value = append(X[0].Value, 0)
	}
	return X
}

// allNumbers reports whether class names can be the labels of a LIBSVM file.
func allNumbers(names []string) bool {
	for _, name := range names {
		_, err := strconv.ParseFloat(name, 64)
		if err != nil {
			return false
		}
	}
	return true
}
