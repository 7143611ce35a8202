package datasets

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// blockBytes is about how much of a file is read at a time. Tests lower it.
var blockBytes = 1 << 20

// maxRecord bounds one line, or one record whose quoted cell spans several.
const maxRecord = 64 << 20

// blocks reads a file's text some whole lines at a time, in memory that does not grow with the file.
type blocks struct {
	lines *bufio.Scanner
	notes []string
}

func newBlocks(source io.Reader) *blocks {
	b := &blocks{lines: bufio.NewScanner(source)}
	b.lines.Buffer(make([]byte, 2*blockBytes), maxRecord)
	b.lines.Split(splitBlock)
	return b
}

// splitBlock is a bufio.SplitFunc that cuts after a line end, once it has blockBytes.
func splitBlock(data []byte, atEOF bool) (advance int, block []byte, err error) {
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	if len(data) < blockBytes {
		return 0, nil, nil
	}
	end := bytes.LastIndexByte(data, '\n')
	if end < 0 {
		end = bytes.LastIndexByte(bytes.TrimRight(data, "\r"), '\r') // a last one may start a "\r\n"
	}
	if end < 0 {
		return 0, nil, nil
	}
	return end + 1, data[:end+1], nil
}

// next returns the next block, or io.EOF.
func (b *blocks) next() (string, error) {
	more := b.lines.Scan()
	err := b.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("a line is longer than %s, the limit; check that this is the right file", mem.Format(maxRecord))
	case err != nil:
		return "", err
	case !more:
		return "", io.EOF
	}
	text, notes, err := toText(bytes.Clone(b.lines.Bytes()))
	if b.notes == nil {
		b.notes = notes
	}
	return text, err
}

// cutRecords cuts a text after its last whole record. The rest starts with one whose quotation is still open.
func cutRecords(from cursor) (whole, rest string) {
	s := from.scan()
	text := s.text
	if !strings.Contains(text, `"`) {
		return text, ""
	}
	for s.text != "" {
		rest = s.text
		_, err := s.readRecord()
		if err != nil {
			return text[:len(text)-len(rest)], rest
		}
	}
	return text, ""
}
