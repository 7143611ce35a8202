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
	"github.com/kernelbook/kernelbook/kml"
)

// Save writes the set to a file, atomically and with every digit. The name chooses
// the format: .csv or .tsv, with a header and the label last; or .libsvm or .svm, with
// class numbers for labels unless the names are numbers. A further .gz compresses it.
// [ExportLIBSVM] gives a model the labels of such a file.
//
// In a table, text that a spreadsheet would run as a formula gets a leading
// apostrophe, which [Load] takes off again.
func (s Set[T, Y]) Save(path string) error {
	if s.Y != nil && len(s.Y) != len(s.X) {
		return fmt.Errorf("%s: the set has %d points but %d labels; give each point one", path, len(s.X), len(s.Y))
	}
	w := writer{points: s.X, features: s.Features, target: s.targetName()}
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	format := filepath.Ext(name)
	sparse := format == ".libsvm" || format == ".svm"
	byNumber := sparse && !allNumbers(s.Classes)
	for i, y := range s.Y {
		if w.labels = append(w.labels, s.labelText(i, -1)); byNumber {
			w.labels[i] = fmt.Sprint(y)
		}
	}
	var err error
	switch {
	case sparse:
		err = w.libsvm()
	case format == ".csv":
		err = w.table(',')
	case format == ".tsv":
		err = w.table('\t')
	default:
		err = errors.New("the name does not say the format; end it in .csv, .tsv or .libsvm, perhaps followed by .gz")
	}
	if err == nil && zipped {
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		_, err = z.Write(w.out)
		err, w.out = cmp.Or(err, z.Close()), packed.Bytes()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, w.out)
}

// allNumbers reports whether class names can be the labels of a LIBSVM file.
func allNumbers(names []string) bool {
	for _, name := range names {
		if _, err := strconv.ParseFloat(name, 64); err != nil {
			return false
		}
	}
	return true
}

type writer struct {
	points           any
	features, labels []string
	target           string
	out              []byte
}

// text writes a cell that is read back as that text, and never runs as a formula.
func (w *writer) text(text string) {
	if _, err := strconv.ParseFloat(text, 64); isFormula(text) && (err != nil || strings.ContainsAny(text, "iInNxX")) {
		text = "'" + text
	}
	if strings.ContainsAny(text, ",;|\t\"\r\n#") || strings.TrimFunc(text, blank) != text || new(settings).isMissing(cell{text: text}, false) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	w.out = append(w.out, text...)
}

func (w *writer) table(separator byte) error {
	X, isDense := w.points.([][]float64)
	texts, isText := w.points.([]string)
	width := 1
	switch {
	case !isDense && !isText:
		return fmt.Errorf("a table holds vectors or strings, not %T; save sparse vectors as .libsvm", w.points)
	case len(X) > 0:
		width = len(X[0])
	}
	if len(w.features) != width {
		w.features = numbered(width)
	}
	for i := -1; i < len(X)+len(texts); i++ {
		if i >= 0 && isDense && len(X[i]) != width {
			return fmt.Errorf("row %d has %s but row 0 has %d", i, count(len(X[i]), "value"), width)
		}
		for j := range width {
			switch {
			case i < 0:
				w.text(w.features[j])
			case isText:
				w.text(texts[i])
			case math.IsInf(X[i][j], 0):
				return fmt.Errorf("row %d, column %d is %v, which could not be read back", i, j, X[i][j])
			default:
				w.out = strconv.AppendFloat(w.out, X[i][j], 'g', -1, 64)
			}
			w.out = append(w.out, separator)
		}
		switch {
		case w.labels == nil:
			w.out = bytes.TrimSuffix(w.out, []byte{separator})
		case i < 0:
			w.text(w.target)
		default:
			w.text(w.labels[i])
		}
		w.out = append(w.out, '\n')
	}
	return nil
}

func (w *writer) libsvm() error {
	X, ok := w.points.([]kml.SparseVec)
	if dense, isDense := w.points.([][]float64); isDense {
		X, ok = sparsify(dense), true
		if len(X) > 0 && len(dense[0]) > 0 && dense[0][len(dense[0])-1] == 0 { // so that the width is read back
			X[0].Index, X[0].Value = append(X[0].Index, len(dense[0])-1), append(X[0].Value, 0)
		}
	}
	if !ok {
		return fmt.Errorf("a LIBSVM file holds vectors, not %T; save strings as .csv", w.points)
	}
	for i, x := range X {
		if len(x.Index) != len(x.Value) || slices.ContainsFunc(x.Value, notFinite) {
			return fmt.Errorf("row %d does not have one finite value for each index", i)
		}
		label := "0"
		if w.labels != nil {
			label = w.labels[i]
		}
		w.out = append(w.out, label...)
		for k, j := range x.Index {
			w.out = fmt.Appendf(w.out, " %d:%v", j+1, x.Value[k])
		}
		w.out = append(w.out, '\n')
	}
	return nil
}
