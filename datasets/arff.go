package datasets

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/formats"
)

// This file reads Weka's attribute-relation file format, in its dense and its sparse form.

// arffWord matches a name or a value: in single or double quotes, or else bare.
const arffWord = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}%'"][^\s,{}%]*`

var (
	arffAttribute = regexp.MustCompile(`(?i)^@attribute\s+(` + arffWord + `)\s*(.+)`)
	arffQuoted    = regexp.MustCompile(`^(?:` + arffWord + `)`)
	arffEscapes   = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\%`, `%`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

// arffFile is the state of reading one.
type arffFile struct {
	table   formats.Table
	options formats.Options
	rest    string
	line    int
	numeric []bool
	zeros   []string // what a sparse row leaves out: 0, or a nominal attribute's first value
}

func readARFF(file *io.SectionReader, options formats.Options) (*formats.Table, error) {
	var text strings.Builder
	_, err := io.Copy(&text, file)
	if err != nil {
		return nil, err
	}
	f := &arffFile{rest: text.String(), options: options}
	for {
		line, ok := f.nextLine()
		keyword := strings.ToLower(line)
		switch {
		case !ok || strings.HasPrefix(keyword, "@data") && f.zeros == nil:
			return nil, errors.New("an ARFF file needs @attribute lines, and then @data")
		case strings.HasPrefix(keyword, "@data"):
			f.table.Cells = float64(strings.Count(f.rest, "\n")) * float64(len(f.zeros))
			f.table.Next = f.nextRow
			return &f.table, nil
		case !strings.HasPrefix(keyword, "@relation"):
			err := f.declare(line)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", f.line, err)
			}
		}
	}
}

// nextLine returns the next that is neither empty nor a comment.
func (f *arffFile) nextLine() (line string, ok bool) {
	for f.rest != "" {
		line, f.rest, _ = strings.Cut(f.rest, "\n")
		f.line++
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '%' {
			return line, true
		}
	}
	return "", false
}

// declare adds the attribute that a line of the header describes.
func (f *arffFile) declare(line string) error {
	found := arffAttribute.FindStringSubmatch(line)
	if found == nil {
		return fmt.Errorf("%q is not a line such as @attribute size numeric; mend it", shorten(line, maxQuoted))
	}
	name, _, _ := cutARFFValue(found[1])
	kind := strings.ToLower(strings.Fields(found[2])[0])
	zero := "0"
	switch {
	case kind == "relational":
		return fmt.Errorf("the attribute %q is relational, which a table cannot hold; flatten it first", name)
	case kind[0] == '{':
		f.table.Categories = append(f.table.Categories, name)
		zero, _, _ = cutARFFValue(strings.TrimSpace(found[2][1:]))
	case kind == "string" || kind == "date":
		zero = ""
	}
	f.table.Names = append(f.table.Names, name)
	f.numeric = append(f.numeric, zero == "0" && kind[0] != '{')
	f.zeros = append(f.zeros, zero)
	return nil
}

// cutARFFValue cuts the first value and its comma off a list. A ? without quotes is a missing value, or "".
func cutARFFValue(list string) (value, rest string, ok bool) {
	if strings.HasPrefix(list, "'") || strings.HasPrefix(list, `"`) {
		quoted := arffQuoted.FindString(list)
		if quoted == "" {
			return "", "", false
		}
		value = arffEscapes.Replace(quoted[1 : len(quoted)-1])
		rest = list[len(quoted):]
	} else {
		end := strings.IndexAny(list, ", \t{}%")
		if end < 0 {
			end = len(list)
		}
		value = list[:end]
		rest = list[end:]
		if value == "?" {
			value = ""
		}
	}
	rest = strings.TrimPrefix(strings.TrimSpace(rest), ",")
	return value, strings.TrimSpace(rest), len(rest) < len(list)
}

func (f *arffFile) nextRow() ([]string, error) {
	line, ok := f.nextLine()
	if !ok {
		return nil, io.EOF
	}
	row, err := f.parseRow(line)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", f.line, err)
	}
	for j, value := range row {
		if f.numeric[j] && f.options.Decimal == ',' {
			row[j] = strings.Replace(value, ".", ",", 1)
		}
	}
	return row, nil
}

func (f *arffFile) parseRow(line string) ([]string, error) {
	rest, isSparse := strings.CutPrefix(line, "{")
	rest = strings.TrimSpace(rest)
	var values []string
	for rest != "" && !strings.ContainsAny(rest[:1], "{}%") {
		value, after, ok := cutARFFValue(rest)
		if !ok {
			return nil, errors.New("a quotation never ends; close it")
		}
		values = append(values, value)
		rest = after
	}
	if strings.HasPrefix(strings.TrimLeft(rest, "}, \t"), "{") {
		return nil, errors.New("the row has a weight in braces, which a set cannot hold; remove it, and use the learner's Weights")
	}
	if isSparse {
		return f.expand(values)
	}
	if len(values) != len(f.zeros) {
		return nil, fmt.Errorf("the row has %s, but the header declares %d; mend it, or quote a value that has spaces",
			plural(len(values), "value"), len(f.zeros))
	}
	return values, nil
}

// expand makes a whole row from a sparse one, which has an index before each value.
func (f *arffFile) expand(entries []string) ([]string, error) {
	row := slices.Clone(f.zeros)
	for entry := range slices.Chunk(entries, 2) {
		j, err := strconv.Atoi(entry[0])
		if err != nil || j < 0 || j >= len(row) || len(entry) < 2 {
			return nil, fmt.Errorf("%q is not an index from 0 to %d with a value after it; mend it",
				shorten(entry[0], maxQuoted), len(row)-1)
		}
		row[j] = entry[1]
	}
	return row, nil
}
