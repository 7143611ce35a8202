package datasets

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// This file gets a file's text: it unzips, decodes, and makes the line ends uniform.

// The bytes with which some kinds of file start.
const (
	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04" // also .xlsx and .ods
	xlsMagic  = "\xd0\xcf\x11\xe0"

	// The byte-order marks.
	utf8Mark    = "\ufeff"
	utf16LEMark = "\xff\xfe"
	utf16BEMark = "\xfe\xff"
	utf32LEMark = "\xff\xfe\x00\x00"
	utf32BEMark = "\x00\x00\xfe\xff"
)

// startsWithAny reports whether data starts with one of the prefixes.
func startsWithAny(data []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

// readText returns a file's text as UTF-8, with "\n" for every kind of line end.
func readText(path, encodingName string) (text string, notes []string, err error) {
	data, err := readBytes(path)
	if err != nil {
		return "", nil, err
	}
	return toText(data, encodingName)
}

// toText is readText for bytes that have been read and unzipped.
func toText(data []byte, encodingName string) (text string, notes []string, err error) {
	if startsWithAny(data, zipMagic, xlsMagic) {
		return "", nil, errors.New("this is a spreadsheet or a zip archive, not text; " +
			"save the sheet as CSV, or unpack the archive")
	}
	data, notes, err = decode(data, encodingName)
	if err != nil {
		return "", nil, err
	}
	text = strings.TrimRight(string(data), "\x00\x1a") // padding, and the end mark of DOS
	if strings.Contains(text, "\x00") {
		return "", nil, errors.New("this is not a text file; give CSV, TSV or LIBSVM data, plain or gzipped")
	}
	if strings.Contains(text, "\r") || strings.Contains(text, utf8Mark) { // otherwise spare the copy
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", utf8Mark, "").Replace(text)
	}
	return text, notes, nil
}

// decode converts data to UTF-8 from the named encoding. It detects the encoding if the name is empty.
func decode(data []byte, encodingName string) (decoded []byte, notes []string, err error) {
	from, err := declaredEncoding(data, encodingName)
	switch {
	case err != nil:
		return nil, nil, err
	case from == nil && utf8.Valid(data):
		return data, nil, nil
	case from == nil:
		data = bytes.TrimPrefix(data, []byte(utf8Mark))
		from = charmap.Windows1252
		notes = []string{"The file is not UTF-8, and was read as Windows-1252."}
	}
	decoded, err = from.NewDecoder().Bytes(data)
	if err != nil {
		return nil, nil, fmt.Errorf("the text cannot be decoded (%w); name its Encoding", err)
	}
	return decoded, notes, nil
}

// declaredEncoding returns the named encoding, or else the one that the start of the data shows, or else nil.
func declaredEncoding(head []byte, encodingName string) (encoding.Encoding, error) {
	if encodingName != "" {
		return encodingNamed(encodingName)
	}
	return detectWideEncoding(head), nil
}

// detectWideEncoding returns UTF-16 or UTF-32 if data is in one of them, and otherwise nil.
func detectWideEncoding(data []byte) encoding.Encoding {
	// With UseBOM, the mark overrides the byte order that is named here.
	if startsWithAny(data, utf32LEMark, utf32BEMark) {
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	}
	if startsWithAny(data, utf16LEMark, utf16BEMark) {
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}

	// UTF-16 without a mark is known by its zeros: the high byte of each ASCII character is one.
	head := data[:min(len(data), 1000)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	even, odd := zeros[0], zeros[1]
	switch {
	case 4*odd > len(head) && 4*even < odd:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case 4*even > len(head) && 4*odd < even:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// encodingNamed finds an encoding of one byte a letter, or of Unicode. Others, such as Shift JIS,
// are left out because their large tables would be compiled into every cell.
func encodingNamed(name string) (encoding.Encoding, error) {
	spellings := strings.NewReplacer("-", "", " ", "", "_", "", "cp", "windows", "latin1", "iso88591")
	normalize := func(name string) string { return spellings.Replace(strings.ToLower(name)) }
	known := map[string]encoding.Encoding{
		"utf8":    unicode.UTF8,
		"utf16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"utf16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, e := range charmap.All {
		known[normalize(fmt.Sprint(e))] = e
	}
	if e, ok := known[normalize(name)]; ok {
		return e, nil
	}
	return nil, fmt.Errorf(`the Encoding %q is not known; `+
		`give one such as "utf-8", "utf-16le" or "windows-1250", or save the file as UTF-8`, name)
}

// readBytes returns a file's content, which it unzips if it is gzipped.
func readBytes(path string) ([]byte, error) {
	source, err := openBytes(path)
	if err != nil {
		return nil, err
	}
	defer source.close()
	return readAll(source, source.size)
}

// byteSource reads a file's content, unzipped.
type byteSource struct {
	io.Reader
	file *os.File
	size int64 // a guess at the content's length
}

func (s byteSource) close() { _ = s.file.Close() } // it was only read, so nothing can be lost

func openBytes(path string) (byteSource, error) {
	file, err := os.Open(path)
	if err != nil {
		return byteSource{}, err
	}
	buffered := bufio.NewReader(file)
	s := byteSource{Reader: buffered, file: file, size: 1 << 16}
	start, _ := buffered.Peek(len(gzipMagic)) // a shorter file is not gzipped
	if string(start) == gzipMagic {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			s.close()
			return byteSource{}, fmt.Errorf("the gzip data is damaged (%w); copy the file again", err)
		}
		s.Reader = gzipSource{unzipped}
		return s, nil
	}
	info, err := file.Stat()
	if err == nil {
		s.size = max(s.size, info.Size())
	}
	return s, nil
}

// gzipSource reads gzipped data, and says in its errors what to do.
type gzipSource struct{ reader *gzip.Reader }

func (s gzipSource) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the gzip data is damaged or cut short (%w); copy the file again", err)
	}
	return n, err
}

// readAll is io.ReadAll, but stops as soon as the text is beyond the limit or the memory.
// size is a guess at the text's length, which is doubled for as long as it proves too small.
func readAll(source io.Reader, size int64) ([]byte, error) {
	var data []byte
	for size <= maxText {
		err := mem.Fits(3 * float64(size)) // decoding makes copies
		if err != nil {
			return nil, fmt.Errorf("reading the text %w; split the file, or take a sample", err)
		}
		// One spare byte shows whether there is more than size to read.
		end := int(size) + 1
		data = slices.Grow(data, end-len(data))
		for len(data) < end {
			n, err := source.Read(data[len(data):end])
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
