// Package formats joins package datasets to the readers that stand on large libraries.
//
// A notebook links each cell afresh, so datasets must not import those libraries. Each reader is a
// package of its own that registers here, as the decoders of package image do. It only gives a file's
// rows as text. Columns, labels, categories and missing values are then handled as in a CSV file.
package formats

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// Packages gives the package below datasets that reads each of these formats.
var Packages = map[string]string{"xlsx": "xlsx", "parquet": "parquet", "npy": "npy", "npz": "npy", "fasta": "fasta"}

// Readers holds the registered readers, by format. Only init functions write to it.
var Readers = map[string]Reader{}

// Writers is the same for Set.Save.
var Writers = map[string]func(Set) ([]byte, error){}

// Encoding finds a text encoding by its name. It is nil unless datasets/charset has been imported.
var Encoding func(name string) (encoding.Encoding, error)

// Reader opens a file's table.
type Reader func(file *io.SectionReader, options Options) (*Table, error)

// Options are those of the user's that a reader must follow.
type Options struct {
	Sheet   string
	Arrays  []string
	Decimal rune // the mark to write numbers with
}

// Number spells v with every digit. A NaN is a missing value, which is an empty cell.
func (o Options) Number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	text := strconv.FormatFloat(v, 'g', -1, 64)
	if v == math.Trunc(v) && math.Abs(v) < 1e18 { // an identifier should keep its look
		text = strconv.FormatFloat(v, 'f', -1, 64)
	}
	if o.Decimal == ',' {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}

// Table is a file's rows, all of one width. Dates are spelt as in ISO 8601.
type Table struct {
	Names      []string // nil if the file does not name its columns
	IsSheet    bool     // a person laid it out, so its first rows may be titles and a header
	Categories []string // the columns that the file declares to hold categories
	RowNames   []string // the columns that only name the rows
	Notes      []string
	Cells      float64 // rows × columns, if that is known before they are read

	// Next returns the next row, which the call after it may overwrite. It ends with io.EOF.
	Next func() ([]string, error)
}

// RowsOf returns a Table's Next for n rows that can be made in any order.
func RowsOf(n int, row func(i int) ([]string, error)) func() ([]string, error) {
	next := 0
	return func() ([]string, error) {
		if next == n {
			return nil, io.EOF
		}
		next++
		return row(next - 1)
	}
}

// Set is a dense set that is to be saved.
type Set struct {
	X                 [][]float64
	Y                 any // []int or []float64, which is empty if the set has no labels
	Features, Classes []string
}

// RequireSize returns an error if a file would unpack to more bytes than the limit.
func RequireSize(size, limit float64) error {
	if size > limit {
		return fmt.Errorf("unpacked, the file has %s, and the limit is %s; split it, or take a sample",
			mem.Format(size), mem.Format(limit))
	}
	return nil
}

// Guard runs a library's decoder, and turns its panic into an error. Some trust the sizes that a
// damaged file gives.
func Guard(format string, decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Damaged(format, fmt.Errorf("%v", cause))
		}
	}()
	return decode()
}

// Damaged returns the error for a file that its format's library refuses.
func Damaged(format string, cause error) error {
	return fmt.Errorf("the %s file is damaged or cut short (%w); copy or save it again", format, cause)
}
