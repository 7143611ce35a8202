package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// This file reads a model's points from a data file, a block at a time.

// A block has at most so many rows, and about so many numbers.
const (
	maxBlockRows    = 4096
	maxBlockNumbers = 1 << 21
)

// block is some rows of a file.
type block struct {
	points sample.Sample
	lines  []int
	start  string // the first row's place, for a message
	ids    []string
	idName string
}

// locate adds the block's place in the file to a model's error, which counts the block's rows from 0.
func (b block) locate(err error) error {
	return fmt.Errorf("among the rows from %s on, which are counted from 0: %w", b.start, err)
}

// eachBlock calls use with the file's rows, and returns the notes. Its errors name the file.
func (m *Model) eachBlock(ctx context.Context, path string, options []Option, use func(block) error) ([]string, error) {
	if m == nil || m.core == nil {
		return nil, errNoModel
	}
	rows := 0
	notes, err := m.read(path, options, func(b block) error {
		rows += len(b.lines)
		return errors.Join(use(b), ctx.Err())
	})
	if err == nil && rows == 0 {
		err = errors.New("there are no rows of data")
	}
	return notes, inFile(path, err)
}

func (m *Model) read(path string, options []Option, use func(block) error) (notes []string, err error) {
	r, err := m.request(options)
	if err != nil {
		return nil, err
	}
	source, err := r.open(path)
	if err != nil {
		return nil, err
	}
	defer source.close()
	text := newBlocks(source)
	in := &rowReader{request: r, model: m, blocks: text, line: r.firstLine(), toSkip: r.skip, use: use}
	if m.source.LIBSVM != nil {
		err = in.readLIBSVMFile()
	} else {
		err = in.readTableFile()
	}
	return slices.Concat(text.notes, r.notes), err
}

// request starts from the training set's settings, and applies the options that suit a model.
func (m *Model) request(options []Option) (*request, error) {
	given, err := newSettings(settings{}, options)
	if err != nil {
		return nil, err
	}
	choosesColumns := given.label != nil || given.columns != nil || given.ignore != nil || given.oneHot != nil
	if choosesColumns || given.like != nil || given.drop || given.format != "" || given.width != 0 {
		return nil, errors.New("a model knows its columns, and predicts for every row; " +
			"leave out Label, Columns, Ignore, OneHot, Like, DropMissing, Format and Width")
	}
	if given.id != nil && m.source.LIBSVM != nil {
		return nil, errors.New("the model reads LIBSVM files, which have no columns; leave out ID")
	}
	s, err := newSettings(settingsOf(m.source), options)
	return &request{settings: s, textPoints: m.readsText(), forModel: true}, err
}

// rowReader is the state of reading one file for a model.
type rowReader struct {
	*request
	model  *Model
	blocks *blocks
	line   int    // on which the next block starts
	toSkip int    // the lines at the top that have yet to be passed over
	held   string // the lines that may turn out to be the last ones, which are passed over too
	use    func(block) error
}

// nextText returns the next block's text after the lines to skip, and its first line. It ends with io.EOF.
func (in *rowReader) nextText() (text string, line int, err error) {
	for text == "" && err == nil {
		text, err = in.blocks.next()
		var skipped int
		text, skipped = cutFirstLines(text, in.toSkip)
		in.toSkip -= skipped
		in.line += skipped
		text, in.held = cutLastLines(in.held+text, in.linesToSkipLast())
	}
	line = in.line
	in.line += strings.Count(text, "\n")
	return text, line, err
}

func (in *rowReader) readLIBSVMFile() error {
	if in.model.readsSparse() {
		in.like.schema.width = maxSparseWidth // a feature that no training row had is no trouble
	}
	for isFirst := true; ; isFirst = false {
		text, line, err := in.nextText()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if isFirst && !looksLikeLIBSVM(text) { // each line of a table would pass for a label alone
			return errors.New(`the model was trained on a LIBSVM file, and needs another, with lines such as "1 3:0.5 7:2"`)
		}
		c, err := in.readLIBSVM(text, line)
		if err != nil {
			return err
		}
		err = in.useSparse(c)
		if err != nil {
			return err
		}
	}
}

// useSparse hands on the rows of a LIBSVM text.
func (in *rowReader) useSparse(c *content) error {
	size := maxBlockRows
	if !in.model.readsSparse() {
		size = blockRows(c.width)
	}
	for from := 0; from < len(c.lines); from += size {
		to := min(from+size, len(c.lines))
		err := in.usePoints(&content{schema: c.schema, sparse: c.sparse[from:to]}, block{lines: c.lines[from:to]})
		if err != nil {
			return err
		}
	}
	return nil
}

func blockRows(width int) int { return max(min(maxBlockNumbers/max(width, 1), maxBlockRows), 1) }

// usePoints gives the block the points of c, in the model's type, and hands it on.
func (in *rowReader) usePoints(c *content, b block) error {
	var err error
	var points any
	switch {
	case in.textPoints:
		points = c.texts
	case in.model.readsSparse():
		points = c.sparsePoints()
	default:
		points, err = c.densePoints(in.like)
	}
	if err != nil {
		return err
	}
	b.points = sample.Of(points)
	b.start = in.place(b.lines[0])
	return in.use(b)
}

func (in *rowReader) readTableFile() error {
	text, line, err := in.nextText()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return err
	}
	t, err := in.openTable(text, line)
	if err != nil {
		return err
	}
	err = in.eachPart(t.table, t.readRows)
	in.notes = append(in.notes, t.finalNotes()...)
	return err
}

// eachPart gives a table one part of the file's text after another, and calls read for each. A part ends with a whole record.
func (in *rowReader) eachPart(t *table, read func() error) error {
	for {
		whole, rest := cutRecords(t.data)
		t.data.text = whole
		err := read()
		if err != nil {
			return err
		}
		t.data.line = t.found.nextLine
		text, _, err := in.nextText()
		t.data.text = rest + text
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if len(rest) > maxRecord {
			return fmt.Errorf("line %d opens a quotation that does not end within %s; close it",
				t.data.line, mem.Format(maxRecord))
		}
	}
	return read() // anything that is left has a fault, which this reports
}
