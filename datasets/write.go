package datasets

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
)

// tableWriter builds the text of a CSV or TSV file, cell by cell.
type tableWriter struct {
	out bytes.Buffer
	csv *csv.Writer // to out, which never fails
	row []string

	// quoted lists the row's cells that must have quotes, whether RFC 4180 asks for them or not.
	quoted []int
}

func newTableWriter(separator rune) *tableWriter {
	w := &tableWriter{}
	w.csv = csv.NewWriter(&w.out)
	w.csv.Comma = separator
	return w
}

func (w *tableWriter) bytes() []byte {
	w.csv.Flush()
	return w.out.Bytes()
}

func (w *tableWriter) writeNumbers(x []float64) {
	for _, v := range x {
		w.row = append(w.row, strconv.FormatFloat(v, 'g', allDigits, 64))
	}
}

// writeText writes a cell that is read back as that text, and never runs as a formula.
func (w *tableWriter) writeText(text string) {
	if isFormula(text) && !isDecimal(text) {
		text = "'" + text
	}
	if needsQuotes(text) {
		w.quoted = append(w.quoted, len(w.row))
	}
	w.row = append(w.row, text)
}

// endLine writes the row. encoding/csv cannot be told to quote a cell, so a row with such a cell is joined here.
func (w *tableWriter) endLine() {
	if len(w.quoted) == 0 {
		_ = w.csv.Write(w.row)
	} else {
		for _, at := range w.quoted {
			w.row[at] = `"` + strings.ReplaceAll(w.row[at], `"`, `""`) + `"`
		}
		w.csv.Flush()
		w.out.WriteString(strings.Join(w.row, string(w.csv.Comma)) + "\n")
	}
	w.row = w.row[:0]
	w.quoted = w.quoted[:0]
}

// isDecimal reports whether a spreadsheet takes text for a number, as it does -1.5. Go also
// parses -Inf and -0x1p2, which a spreadsheet would run.
func isDecimal(text string) bool {
	_, ok := parsePlain(text)
	return ok
}

// needsQuotes reports whether Load would split text, trim it, or take it for a comment or a missing value.
// A spreadsheet that expects semicolons would also split it, and run what follows one as a formula.
func needsQuotes(text string) bool {
	var defaults request
	return strings.ContainsAny(text, ",;|\t\"\r\n#") ||
		trimBlanks(text) != text ||
		defaults.isMissing(cell{text: text}, false)
}
