package datasets

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/formats"
)

// This file tells a file's format from its content, and turns every kind of table into CSV text.

// formatNames are those that the option Format takes.
var formatNames = []string{"csv", "libsvm", "arff", "fasta", "xlsx", "parquet", "npy", "npz"}

// signatures are the bytes with which binary files start. Those with no format cannot be read.
var signatures = []struct{ start, format, refusal string }{
	{start: "PK\x03\x04", format: "zip"},
	{start: "PAR1\x15", format: "parquet"},
	{start: "\x93NUMPY", format: "npy"},
	{start: "\xd0\xcf\x11\xe0", refusal: "an old xls workbook, or one with a password; save the sheet as CSV or xlsx"},
	{start: "\xfd7zXZ\x00", refusal: "compressed by xz; unpack it"},
	{start: "\x28\xb5\x2f\xfd", refusal: "compressed by zstd; unpack it"},
	{start: "7z\xbc\xaf", refusal: "a 7z archive; unpack it"},
	{start: "\x89HDF", refusal: "an HDF5 file; save the data as npz or Parquet"},
	{start: "ARROW1\x00", refusal: "a Feather file; save the data as Parquet"},
	{start: "MATLAB 5.0", refusal: "a MAT file; save the data as CSV"},
	{start: "SQLite format 3\x00", refusal: "an SQLite database; export the table as CSV"},
}

var (
	arffStart  = regexp.MustCompile(`(?i)^(\s*%[^\r\n]*)*\s*@relation\s`)
	fastaStart = regexp.MustCompile(`^\s*>[^\r\n]*\s*[\r\n][A-Za-z*-]+[ \t]*([\r\n]|$)`)
	jsonStart  = regexp.MustCompile(`^\s*(\[\s*\{\s*"|\{\s*\n\s*")`)
)

// open returns a file's content as CSV or LIBSVM text that is not in a wide encoding. For a file of
// any other format, it also changes the request to say how that text is written.
func (r *request) open(path string) (*input, error) {
	in, err := openInput(path, r.from)
	if err != nil {
		return nil, err
	}
	err = r.convertInput(in)
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

func (r *request) convertInput(in *input) error {
	format, file, err := in.binaryFormat()
	if err != nil {
		return err
	}
	if format == "" {
		in.decodeFrom(r.encoding)
		format, err = r.textFormat(in.head())
	}
	switch {
	case err != nil:
		return err
	case r.format != "" && r.format != format:
		return fmt.Errorf("the file is not %s; leave out Format", r.format)
	case r.sheet != "" && format != "xlsx":
		return errors.New("only an xlsx workbook has sheets; leave out Sheet")
	case r.arrays != nil && format != "npz":
		return errors.New("only an npz archive has arrays; leave out Arrays")
	case format == "" || format == "csv" || format == "libsvm":
		return nil
	}

	if file == nil {
		text, notes, err := in.readText()
		if err != nil {
			return err
		}
		r.notes = append(r.notes, notes...)
		file = io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
	}
	read, err := readerOf(format)
	if err != nil {
		return err
	}
	r.decimal = cmp.Or(r.decimal, '.')
	table, err := read(file, formats.Options{Sheet: r.sheet, Arrays: r.arrays, Decimal: r.decimal})
	if err != nil {
		return err
	}
	r.format = format
	r.expectCSVOf(table)
	in.readFrom(newCSVStream(table))
	return nil
}

// binaryFormat returns the format of a binary file, with its content; or "" for text.
func (in *input) binaryFormat() (format string, file *io.SectionReader, err error) {
	for _, s := range signatures {
		if !bytes.HasPrefix(in.head(), []byte(s.start)) {
			continue
		}
		if s.format == "" {
			return "", nil, errors.New("this is " + s.refusal)
		}
		file, err = in.section()
		if err != nil || s.format != "zip" {
			return s.format, file, err
		}
		format, err = zipFormat(file)
		return format, file, err
	}
	return "", nil, nil
}

// zipFormat tells the formats that are zip archives apart, by the names inside.
func zipFormat(file *io.SectionReader) (string, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return "", errors.New("this zip archive or workbook is damaged or cut short; copy it again, or save the sheet as CSV")
	}
	var names []string
	for _, member := range archive.File {
		names = append(names, member.Name)
	}
	has := func(suffix string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case has("workbook.xml"):
		return "xlsx", nil
	case len(names) > 0 && path.Ext(names[0]) == ".npy":
		return "npz", nil
	case has(graphIndicatorFile):
		return "", errors.New("this zip archive holds graphs in the TU format; read it with LoadGraphs")
	case has("content.xml"):
		return "", errors.New("this is an OpenDocument (ods) file; save the sheet as CSV or xlsx")
	}
	return "", fmt.Errorf("this is a zip archive of %s; unpack it, and name the file that you want", quoteList(names))
}

// textFormat follows the option Format, or returns the format that a text starts with.
// It returns "" for CSV and LIBSVM, which are told apart later.
func (r *request) textFormat(head []byte) (string, error) {
	head = bytes.TrimPrefix(head, []byte(byteOrderMark))
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case slices.Contains([]string{"csv", "libsvm", "arff", "fasta"}, r.format):
		return r.format, nil
	case arffStart.Match(head):
		return "arff", nil
	case fastaStart.Match(head):
		return "fasta", nil
	case r.separator != 0:
		return "", nil
	case jsonStart.Match(head) || bytes.HasPrefix(firstLine, []byte("{")) && json.Valid(firstLine):
		return "", errors.New("this is JSON or JSON Lines, which is not read; save the data as CSV or Parquet")
	}
	return "", nil
}

func readerOf(format string) (formats.Reader, error) {
	if format == "arff" {
		return readARFF, nil
	}
	read, isRegistered := formats.Readers[format]
	if !isRegistered {
		return nil, notImported(format)
	}
	return read, nil
}

func notImported(format string) error {
	return fmt.Errorf(`the %s format has a package of its own; add: import _ "github.com/kernelbook/kernelbook/datasets/%s"`,
		format, formats.Packages[format])
}

// expectCSVOf says how a table's CSV is written, so that nothing is guessed that its file has settled.
func (r *request) expectCSVOf(t *formats.Table) {
	r.converted = t
	r.notes = append(r.notes, t.Notes...)
	r.separator = ','
	r.quotes = new(true)
	if !t.IsSheet {
		r.hasHeader = new(t.Names != nil)
		r.noTitles = true
	}
}

// firstLine returns the number that messages give the first line of the text. In a converted table
// they count rows, and a header that the conversion adds is row 0.
func (r *request) firstLine() int {
	if r.converted != nil && r.converted.Names != nil {
		return 0
	}
	return 1
}

// place names a line for a message.
func (r *request) place(line int) string {
	if r.converted != nil {
		return fmt.Sprint("row ", line)
	}
	return fmt.Sprint("line ", line)
}

// csvStream reads a table as CSV text, which it writes a row at a time.
type csvStream struct {
	table   *formats.Table
	pending bytes.Buffer
	writer  *csv.Writer // to pending, which never fails
}

func newCSVStream(t *formats.Table) *csvStream {
	s := &csvStream{table: t}
	s.writer = csv.NewWriter(&s.pending)
	if t.Names != nil {
		_ = s.writer.Write(t.Names)
	}
	return s
}

func (s *csvStream) Read(p []byte) (int, error) {
	for s.pending.Len() == 0 {
		row, err := s.table.Next()
		if errors.Is(err, io.EOF) {
			s.writer.Flush()
			break
		}
		if err != nil {
			return 0, err
		}
		_ = s.writer.Write(row)
	}
	return s.pending.Read(p)
}
