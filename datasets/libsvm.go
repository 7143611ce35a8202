package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// This file reads the sparse format of LIBSVM, with the query ids and comments of SVMlight:
//
//	label qid:7 index:value index:value … # comment

// libsvmLine matches the start of a line of that format. The label and the query id may be absent.
var libsvmLine = regexp.MustCompile(`^([^\s:;]+\s+)?(qid:\d+\s+)?-?\d+:[^\s:;]*(\s+\S+:\S*|\s*$)`)

// labelList matches the labels of a row in the format's multi-label variant.
var labelList = regexp.MustCompile(`^\d+(,\d+)+$`)

// serialNumbers matches the start of a precomputed kernel's file, where index 0 numbers the rows.
var serialNumbers = regexp.MustCompile(`^\s*\S+\s+0:1\s+1:.*\n\s*\S+\s+0:2\s+1:`)

// looksLikeLIBSVM judges by the first line that has more than a label.
func looksLikeLIBSVM(text string) bool {
	head := text[:min(len(text), headBytes)]
	for line := range strings.Lines(head) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		_, numeric := parseNumber(line, '.')
		onlyLabel := numeric && !strings.Contains(line, ",")
		if line == "" || onlyLabel {
			continue
		}
		// A comma in the first field suggests a CSV file with a time, such as 12:30, in a later cell.
		label := strings.Fields(line)[0]
		return libsvmLine.MatchString(line) && (!strings.Contains(label, ",") || labelList.MatchString(label))
	}
	return false
}

// readLIBSVM reads LIBSVM text, which starts on the given line of its file.
func (r *request) readLIBSVM(text string, firstLine int) (*content, error) {
	if r.textPoints || r.label != nil || r.columns != nil || r.ignore != nil || r.oneHot != nil {
		return nil, errors.New("a LIBSVM file has only numbers, and its label first, " +
			"so LoadText, Label, Columns, Ignore and OneHot do not apply; use the set's Select")
	}
	if r.base == nil && r.like == nil && serialNumbers.MatchString(text) {
		return nil, errors.New("this is LIBSVM's variant for a precomputed kernel, whose index 0 numbers the rows. " +
			"It holds no features; save the Gram matrix as npy, and read it with npy.Load and kml.GramOf")
	}
	const bytesPerEntry, bytesPerRow = 24, 120
	entries := float64(strings.Count(text, ":"))
	rows := float64(strings.Count(text, "\n"))
	err := mem.Fits(bytesPerEntry*entries + bytesPerRow*rows)
	if err != nil {
		return nil, fmt.Errorf("the data %w; split the file, or take a sample", err)
	}

	base, limit := r.indexRange()
	c := &content{schema: schema{base: base, width: limit, decimal: '.'}}
	line := firstLine - 1
	for row := range strings.Lines(text) {
		line++
		row, _, _ = strings.Cut(row, "#")
		tokens := strings.Fields(row)
		if len(tokens) == 0 {
			continue
		}
		if r.labelled && labelList.MatchString(tokens[0]) {
			return nil, fmt.Errorf("line %d has the labels %q, so this is LIBSVM's multi-label variant. "+
				"A row can have only one class; write a file for each label", line, shorten(tokens[0], maxQuoted))
		}
		if !strings.Contains(tokens[0], ":") {
			c.labels = append(c.labels, tokens[0])
			tokens = tokens[1:]
		} else if r.labelled {
			return nil, fmt.Errorf("line %d starts with %q, not with a label; add one, or use LoadUnlabeled",
				line, shorten(tokens[0], maxQuoted))
		}
		x, err := c.parseRow(tokens, limit, line)
		if err != nil {
			return nil, err
		}
		c.sparse = append(c.sparse, x)
		c.lines = append(c.lines, line)
	}
	return c, nil
}

// indexRange returns the index of the first feature, and the number of features or 0 if that is
// not fixed. The options IndexBase and Width take precedence over Like.
func (r *request) indexRange() (base, limit int) {
	base = 1
	training := r.like.fileSchema()
	switch {
	case training != nil && training.columns == nil: // it was a LIBSVM file too
		base = training.base
		limit = training.width
	case r.like != nil:
		limit = len(r.like.features)
	}
	if r.base != nil {
		base = *r.base
	}
	return base, cmp.Or(r.width, limit)
}

// parseRow returns the vector of a line's entries, and widens c to hold it.
func (c *content) parseRow(tokens []string, limit, line int) (kml.SparseVec, error) {
	var x kml.SparseVec
	for _, token := range tokens {
		key, number, _ := strings.Cut(token, ":")
		if key == "qid" {
			continue
		}
		index, v, fault := parseEntry(key, number, c.base, limit)
		if fault != "" {
			return x, fmt.Errorf("line %d: %q %s", line, shorten(token, maxQuoted), fault)
		}
		if index >= c.width {
			c.width = index + 1
			c.widest = fmt.Sprintf("line %d: %q: ", line, shorten(token, maxQuoted))
		}
		x.Index = append(x.Index, index)
		x.Value = append(x.Value, v)
	}
	if !slices.IsSorted(x.Index) {
		order := seq.Argsort(x.Index)
		x.Index = seq.Pick(x.Index, order)
		x.Value = seq.Pick(x.Value, order)
	}
	for k := 1; k < len(x.Index); k++ {
		if x.Index[k] == x.Index[k-1] {
			return x, fmt.Errorf(`line %d: "%d:%v" repeats an index; keep one value for it`,
				line, x.Index[k]+c.base, x.Value[k])
		}
	}
	return x, nil
}

// parseEntry reads the two halves of an entry such as 3:0.5, and counts its index from 0.
// If the entry is not valid, fault is the rest of a sentence that says why.
func parseEntry(key, number string, base, limit int) (index int, value float64, fault string) {
	written, err := strconv.ParseInt(key, 10, 64)
	isIndex := err == nil || errors.Is(err, strconv.ErrRange) // one that is too large gets its own message
	value, isValue := parseNumber(number, '.')
	fromZero := written - int64(base)
	switch {
	case !isIndex || !isValue || strings.Contains(number, ","):
		fault = "is not an index and a finite number, such as 3:0.5"
	case written == 0 && base == 1:
		fault = "has index 0, but indices count from 1; use IndexBase(0), for the training and the test file alike"
	case fromZero < 0 || fromZero >= maxSparseWidth:
		fault = fmt.Sprintf("has an index beyond the limit of %s features, or below 0; number the features afresh",
			withCommas(maxSparseWidth))
	case limit > 0 && fromZero >= int64(limit):
		fault = fmt.Sprintf("is beyond the %d features that were given; read the training file with a larger Width", limit)
	}
	return int(fromZero), value, fault
}
