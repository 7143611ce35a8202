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

var libsvmLine = regexp.MustCompile(`^([^\s:;]+\s+)?(qid:\d+\s+)?-?\d+:[^\s:;]*(\s+\S+:\S*|\s*$)`)

// looksLikeLIBSVM judges by the first line that has more than a label.
func looksLikeLIBSVM(text string) bool {
	for line := range strings.Lines(text[:min(len(text), 1<<16)]) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if _, isLabel := parseNumber(line, '.'); line != "" && (!isLabel || strings.Contains(line, ",")) {
			return libsvmLine.MatchString(line) && !strings.Contains(strings.Fields(line)[0], ",")
		}
	}
	return false
}

func (r *request) readLIBSVM(text string, line int) (*content, error) {
	if r.text || r.label != nil || r.columns != nil || r.ignore != nil || r.oneHot != nil {
		return nil, errors.New("a LIBSVM file has only numbers, and its label first, so LoadText, Label, Columns, Ignore and OneHot do not apply; use the set's Select")
	}
	c, limit := &content{schema: schema{base: 1, decimal: '.'}}, r.width
	if r.like != nil && r.like.schema != nil && r.like.schema.columns == nil {
		c.base, limit = r.like.schema.base, cmp.Or(limit, r.like.schema.width)
	} else if r.like != nil {
		limit = cmp.Or(limit, len(r.like.features))
	}
	if r.base != nil {
		c.base = *r.base
	}
	if err := mem.Fits(24*float64(strings.Count(text, ":")) + 120*float64(strings.Count(text, "\n"))); err != nil {
		return nil, fmt.Errorf("the data %w; split the file, or take a sample", err)
	}
	c.width, line = limit, line-1
	for text := range strings.Lines(text) {
		line++
		text, _, _ = strings.Cut(text, "#")
		tokens := strings.Fields(text)
		if len(tokens) == 0 {
			continue
		}
		if !strings.Contains(tokens[0], ":") {
			c.labels, tokens = append(c.labels, tokens[0]), tokens[1:]
		} else if r.labelled {
			return nil, fmt.Errorf("line %d starts with %q, not with a label; add one, or use LoadUnlabeled", line, shorten(tokens[0], 40))
		}
		x, err := c.parseRow(tokens, limit, line)
		if err != nil {
			return nil, err
		}
		c.sparse, c.lines = append(c.sparse, x), append(c.lines, line)
	}
	return c, nil
}

func (c *content) parseRow(tokens []string, limit, line int) (x kml.SparseVec, err error) {
	for _, token := range tokens {
		key, number, _ := strings.Cut(token, ":")
		if key == "qid" {
			continue
		}
		index, keyErr := strconv.ParseInt(key, 10, 64)
		v, ok := parseNumber(number, '.')
		var fault string
		switch index -= int64(c.base); {
		case keyErr != nil && !errors.Is(keyErr, strconv.ErrRange) || !ok || strings.Contains(number, ","):
			fault = "is not an index and a finite number, such as 3:0.5"
		case index == -1 && c.base == 1:
			fault = "has index 0, but indices count from 1; use IndexBase(0), for the training and the test file alike"
		case index < 0 || index >= maxSparseWidth:
			fault = "has an index beyond the limit of " + grouped(maxSparseWidth) + " features, or below 0; number the features afresh"
		case limit > 0 && index >= int64(limit):
			fault = fmt.Sprintf("is beyond the %d features that were given; read both files with a larger Width", limit)
		}
		if fault != "" {
			return x, fmt.Errorf("line %d: %q %s", line, shorten(token, 40), fault)
		}
		if int(index) >= c.width {
			c.width, c.widest = int(index)+1, fmt.Sprintf("line %d: %q: ", line, shorten(token, 40))
		}
		x.Index, x.Value = append(x.Index, int(index)), append(x.Value, v)
	}
	if !slices.IsSorted(x.Index) {
		order := seq.Argsort(x.Index)
		x = kml.SparseVec{Index: seq.Pick(x.Index, order), Value: seq.Pick(x.Value, order)}
	}
	for k := 1; k < len(x.Index); k++ {
		if x.Index[k] == x.Index[k-1] {
			return x, fmt.Errorf(`line %d: "%d:%v" repeats an index; keep one value for it`, line, x.Index[k]+c.base, x.Value[k])
		}
	}
	return x, nil
}

func (c *content) densify() error {
	if err := requireDense(len(c.sparse), c.width); err != nil {
		return fmt.Errorf("%s%w", c.widest, err)
	}
	c.dense, c.features = newRows(len(c.sparse), c.width), numbered(c.width)
	for i, x := range c.sparse {
		for k, j := range x.Index {
			c.dense[i][j] = x.Value[k]
		}
	}
	return nil
}

func sparsify(X [][]float64) []kml.SparseVec {
	out := make([]kml.SparseVec, len(X))
	for i, x := range X {
		for j, v := range x {
			if v != 0 {
				out[i].Index, out[i].Value = append(out[i].Index, j), append(out[i].Value, v)
			}
		}
	}
	return out
}
