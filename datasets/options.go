package datasets

import (
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// Option adjusts how a file is read. A column is given by its name, or by its
// number counted from 0; a negative number counts from the end.
type Option struct{ apply func(*settings) }

// settings is what the options say. A zero field stands for the default.
type settings struct {
	// Which columns are read.
	label                   any
	columns, ignore, oneHot []any
	id                      any

	gaps

	// How the file is written.
	separator, decimal rune
	hasHeader          *bool
	skip               int  // lines
	skipLast           *int // lines; nil if it was not given
	quotes             *bool
	encoding           encoding.Encoding
	format, dates      string
	sheet              string
	arrays             []string
	width              int  // of a LIBSVM file
	base               *int // of a LIBSVM file's indices

	like *trainingSet
	from io.Reader
	err  error // of an option's argument
}

// gaps is what is done about missing values.
type gaps struct {
	missing   []string // the words that stand for one; nil for the usual words
	drop      bool     // leave out the row
	fill      bool     // put in fillValue, or the column's mean if fillMean is set
	fillMean  bool
	fillValue float64
}

// Label names the column of labels or targets. By default it is the last.
func Label(column any) Option { return Option{func(s *settings) { s.label = column }} }

// Columns names the columns that hold the features, in the order wanted. By
// default they are all but the label's.
func Columns(columns ...any) Option {
	return Option{func(s *settings) { s.columns = append(s.columns, columns...) }}
}

// Ignore leaves columns out, such as an identifier.
func Ignore(columns ...any) Option {
	return Option{func(s *settings) { s.ignore = append(s.ignore, columns...) }}
}

// OneHot turns each of the columns into one feature for each of its values, 1 in
// the rows that have that value and 0 elsewhere.
func OneHot(columns ...any) Option {
	return Option{func(s *settings) { s.oneHot = append(s.oneHot, columns...) }}
}

// DropMissing leaves out the rows that lack a value. With a way to fill values
// in, it leaves out only those that lack a label.
func DropMissing() Option { return Option{func(s *settings) { s.drop = true }} }

// FillMissing puts v for each missing number. A missing category is all zeros.
func FillMissing(v float64) Option {
	return Option{func(s *settings) {
		s.fill = true
		s.fillMean = false
		s.fillValue = v
	}}
}

// FillMean is FillMissing with each column's mean; with Like, the training file's.
func FillMean() Option {
	return Option{func(s *settings) {
		s.fill = true
		s.fillMean = true
	}}
}

// Missing says which words, beside an empty cell, stand for a missing value. By
// default they are NA, N/A, #N/A, NaN, null and ?, and among numbers None, - and ".".
func Missing(words ...string) Option {
	return Option{func(s *settings) { s.missing = append([]string{}, words...) }}
}

// Separator sets the character between cells; ' ' stands for any run of spaces and
// tabs. By default a tab, semicolon, bar, comma or space is detected.
func Separator(r rune) Option { return Option{func(s *settings) { s.separator = r }} }

// Decimal sets the decimal mark, '.' or ','. The other may then group thousands.
func Decimal(r rune) Option { return Option{func(s *settings) { s.decimal = r }} }

// Header says whether the table's first row names its columns.
func Header(present bool) Option { return Option{func(s *settings) { s.hasHeader = &present }} }

// SkipLines passes over the file's first n lines.
func SkipLines(n int) Option { return Option{func(s *settings) { s.skip = n }} }

// SkipLast passes over the file's last n lines that are not empty, such as a row of totals.
func SkipLast(n int) Option { return Option{func(s *settings) { s.skipLast = &n }} }

// Quotes says whether a cell may stand in double quotes, as it may by default. With false, a quote is
// a character like any other, and each line is a row.
func Quotes(special bool) Option { return Option{func(s *settings) { s.quotes = &special }} }

// Dates gives the order of day, month and year in dates such as 01/02/2024: "dmy", "mdy" or "ymd".
// It is never guessed. A date that starts with a year of four digits, or names its month, needs no option.
func Dates(order string) Option { return Option{func(s *settings) { s.dates = order }} }

// Encoding names the text's encoding, such as "windows-1250" or "koi8-r"; package charset adds more.
// By default UTF-8 and UTF-16 are detected, and anything else is Windows-1252.
func Encoding(name string) Option {
	return Option{func(s *settings) {
		s.encoding = nil
		if name != "" {
			s.encoding, s.err = encodingNamed(name)
		}
	}}
}

// Format says whether the file is "csv", with any separator, "libsvm", "arff", "fasta", "xlsx",
// "parquet", "npy" or "npz". By default its content decides.
func Format(name string) Option { return Option{func(s *settings) { s.format = name }} }

// Sheet names the sheet of an xlsx workbook. It is needed if several hold anything.
func Sheet(name string) Option { return Option{func(s *settings) { s.sheet = name }} }

// Arrays names the arrays of an npz archive that are laid side by side to make the table, the labels last.
// By default they are X and y, or the archive's only matrix and only vector.
func Arrays(names ...string) Option {
	return Option{func(s *settings) { s.arrays = append(s.arrays, names...) }}
}

// From reads the content from r, and not from a file. The path then only names the set, and its errors.
func From(r io.Reader) Option { return Option{func(s *settings) { s.from = r }} }

// Width sets the number of features in a LIBSVM file. By default it is the largest index.
func Width(n int) Option { return Option{func(s *settings) { s.width = n }} }

// IndexBase says whether a LIBSVM file counts its features from 0 or from 1, the
// default. It is never guessed, since two files could then disagree.
func IndexBase(first int) Option { return Option{func(s *settings) { s.base = &first }} }

// Like reads a test file as train was read: the same columns, matched by name, the
// same categories, width and index base, and the same numbers for the classes.
func Like[T, Y any](train Set[T, Y]) Option {
	return Option{func(s *settings) {
		s.like = &trainingSet{features: train.Features, classes: train.Classes, schema: train.schema}
	}}
}

// linesToSkipLast follows the option SkipLast.
func (s *settings) linesToSkipLast() int {
	if s.skipLast == nil {
		return 0
	}
	return *s.skipLast
}

// newSettings applies the options to s in order, and checks their values.
func newSettings(s settings, options []Option) (_ settings, err error) {
	for _, o := range options {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	switch {
	case s.err != nil:
		err = s.err
	case s.decimal != 0 && s.decimal != '.' && s.decimal != ',':
		err = fmt.Errorf("the option Decimal takes '.' or ',', not %q", s.decimal)
	case s.separator == '"' || s.separator == '\n' || s.separator == '\r' || !utf8.ValidRune(s.separator):
		err = fmt.Errorf("%q cannot be a Separator", s.separator)
	case s.format != "" && !slices.Contains(formatNames, s.format):
		err = fmt.Errorf("the option Format takes one of %s, not %q", quoteList(formatNames), s.format)
	case dateLayouts[s.dates] == nil:
		err = fmt.Errorf(`the option Dates takes "dmy", "mdy" or "ymd", not %q`, s.dates)
	case s.skipLast != nil && *s.skipLast < 0:
		err = fmt.Errorf("the option SkipLast takes a number of lines, not %d", *s.skipLast)
	case s.base != nil && *s.base != 0 && *s.base != 1:
		err = fmt.Errorf("the option IndexBase takes 0 or 1, not %d", *s.base)
	case s.width < 0 || s.width > maxSparseWidth || s.skip < 0:
		err = fmt.Errorf("the options Width and SkipLines take a number from 0 to %d", maxSparseWidth)
	case notFinite(s.fillValue):
		err = fmt.Errorf("the option FillMissing takes a finite number, not %v", s.fillValue)
	}
	return s, err
}
