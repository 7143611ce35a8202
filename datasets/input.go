package datasets

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// This file gets a file's bytes, unzipped.

// headBytes is how much of a file is looked at to tell its format.
const headBytes = 1 << 16

var bzip2Magic = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

// input is a file that is being read.
type input struct {
	*bufio.Reader
	file    *os.File // nil for the option From
	size    int64    // the content's length if isWhole, and otherwise a guess
	isWhole bool     // the content is that of the file as it lies on the disk
}

// openInput opens the file at path, unless from stands for it.
func openInput(path string, from io.Reader) (*input, error) {
	in := &input{}
	if from != nil {
		in.readFrom(from)
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		in.file = file
		in.readFrom(file)
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() {
			in.size = info.Size()
			in.isWhole = true
		}
	}
	err := in.unzip()
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

func (in *input) close() {
	if in.file != nil {
		_ = in.file.Close() // it was only read, so nothing can be lost
	}
}

// readFrom makes the content that of source, which usually decodes the content so far.
func (in *input) readFrom(source io.Reader) {
	in.Reader = bufio.NewReaderSize(&stickyReader{source: source}, headBytes)
	in.isWhole = false
}

// head returns the start of the content. An error comes again with the next read.
func (in *input) head() []byte {
	head, _ := in.Peek(headBytes)
	return head
}

// stickyReader repeats its source's first error. A bufio.Reader forgets one that Peek has returned.
type stickyReader struct {
	source io.Reader
	err    error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.source.Read(p)
	}
	return n, r.err
}

// unzip takes off gzip's or bzip2's compression.
func (in *input) unzip() error {
	head := in.head()
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			return fmt.Errorf("the gzip data is damaged (%w); copy the file again", err)
		}
		in.readFrom(unzipper{source: unzipped, method: "gzip"})
	case bzip2Magic.Match(head):
		in.readFrom(unzipper{source: bzip2.NewReader(in.Reader), method: "bzip2"})
	}
	return nil
}

// unzipper reads compressed data, and says in its errors what to do.
type unzipper struct {
	source io.Reader
	method string
}

func (u unzipper) Read(p []byte) (int, error) {
	n, err := u.source.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the %s data is damaged or cut short (%w); copy the file again", u.method, err)
	}
	return n, err
}

// section gives the content to a reader that jumps about in it.
func (in *input) section() (*io.SectionReader, error) {
	if in.isWhole {
		return io.NewSectionReader(in.file, 0, in.size), nil
	}
	data, err := in.readAll()
	return sectionOf(data), err
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// readAll is io.ReadAll, but stops as soon as the content is beyond the limit or the memory.
// Its guess at the length is doubled for as long as that proves too small.
func (in *input) readAll() ([]byte, error) {
	var data []byte
	size := max(in.size, headBytes)
	for size <= maxText {
		err := mem.Fits(3 * float64(size)) // decoding makes copies
		if err != nil {
			return nil, fmt.Errorf("reading the text %w; split the file, or take a sample", err)
		}
		// One spare byte shows whether there is more than size to read.
		end := int(size) + 1
		data = append(mem.Bytes(end)[:0], data...)
		if in.isWhole && in.size > partBytes && len(data) == 0 && in.readInParts(data[:end]) {
			return data[:in.size], nil
		}
		for len(data) < end {
			n, err := in.Read(data[len(data):end])
			data = data[:len(data)+n]
			if errors.Is(err, io.EOF) {
				return data, nil
			}
			if err != nil {
				return nil, err
			}
		}
		if size == maxText {
			break
		}
		size = min(2*size, maxText)
	}
	return nil, fmt.Errorf("the file has more than %s of text, the limit; split it, or take a sample",
		mem.Format(maxText))
}

// partBytes is how much of a large file one core reads, or checks, at a time.
const partBytes = 1 << 20

// readInParts reads a whole file on every core, since most of the time goes to mapping fresh memory.
// It reports whether the file had just the length that was expected.
func (in *input) readInParts(data []byte) bool {
	parts := slices.Collect(slices.Chunk(data, partBytes))
	var total atomic.Int64
	parallel.For(len(parts), func(i int) {
		n, _ := in.file.ReadAt(parts[i], int64(i)*partBytes) // any error comes again when the file is read in order
		total.Add(int64(n))
	})
	return total.Load() == in.size
}
