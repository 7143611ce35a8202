package datasets

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// This file turns bytes into text with uniform line ends.

const byteOrderMark = "\ufeff"

// decodeFrom makes the content UTF-8, if it is in the given encoding or else in a wide form of Unicode.
func (in *input) decodeFrom(given encoding.Encoding) {
	from := given
	if from == nil {
		from = wideEncoding(in.head())
	}
	if from != nil {
		in.readFrom(from.NewDecoder().Reader(in.Reader))
	}
}

// wideEncoding returns UTF-16 or UTF-32 if a file starts in one of them, and otherwise nil.
func wideEncoding(head []byte) encoding.Encoding {
	// With ExpectBOM, the mark chooses the byte order, and a decoder fails without one.
	for _, marked := range []encoding.Encoding{
		utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM),
	} {
		_, err := marked.NewDecoder().Bytes(head[:min(len(head), 4)])
		if err == nil && len(head) >= 4 {
			return marked
		}
	}

	// UTF-16 without a mark is known by its zeros: the high byte of each ASCII character is one.
	head = head[:min(len(head), 1000)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	even, odd := zeros[0], zeros[1]
	switch {
	case 4*odd > len(head) && 4*even < odd:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case 4*even > len(head) && 4*odd < even:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// readText returns all of the content as text.
func (in *input) readText() (text string, notes []string, err error) {
	data, err := in.readAll()
	if err != nil {
		return "", nil, err
	}
	return toText(data)
}

// toText returns UTF-8 or Windows-1252 as a string with "\n" for every kind of line end.
// The string may share the memory of data, which must not change afterwards.
func toText(data []byte) (text string, notes []string, err error) {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	if needsNoChange(data) {
		return unsafe.String(unsafe.SliceData(data), len(data)), nil, nil
	}
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data) // every byte stands for something
		notes = []string{"The file is not UTF-8, and was read as Windows-1252."}
	}
	text = unsafe.String(unsafe.SliceData(data), len(data))
	text = strings.TrimRight(text, "\x00\x1a") // padding, and the end mark of DOS
	if strings.Contains(text, "\x00") {
		return "", nil, errors.New("this is not a text file, or of any format that can be read; save the data as CSV")
	}
	for _, lineEnd := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, lineEnd, "\n")
	}
	return strings.ReplaceAll(text, byteOrderMark, ""), notes, nil // files that were joined have several
}

// needsNoChange reports whether data is text that toText would leave as it is. It looks at a large file on every core.
// It may say no to such a text, when a part ends within a letter.
func needsNoChange(data []byte) bool {
	parts := slices.Collect(slices.Chunk(data, partBytes))
	isOdd := make([]bool, len(parts))
	parallel.For(len(parts), func(i int) {
		has := func(b byte) bool { return bytes.IndexByte(parts[i], b) >= 0 }
		isOdd[i] = has('\r') || has(0) || has(byteOrderMark[0]) || !utf8.Valid(parts[i])
	})
	return !slices.Contains(isOdd, true) && !bytes.HasSuffix(data, []byte("\x1a"))
}

// encodingNamed finds an encoding through package charset, if that has been imported.
func encodingNamed(name string) (encoding.Encoding, error) {
	if formats.Encoding != nil {
		found, _ := formats.Encoding(name)
		if found != nil {
			return found, nil
		}
	}

	// Otherwise go by what the small encodings call themselves, spelt loosely, as in "cp1250" or "utf8".
	spellings := strings.NewReplacer("-", "", " ", "", "_", "", "cp", "windows", "latin1", "iso88591")
	loosely := func(name string) string {
		name, _, _ = strings.Cut(name, " (") // as in "UTF-16LE (Ignore BOM)"
		return spellings.Replace(strings.ToLower(name))
	}
	for _, family := range [][]encoding.Encoding{charmap.All, unicode.All} {
		for _, e := range family {
			if loosely(fmt.Sprint(e)) == loosely(name) {
				return e, nil
			}
		}
	}
	return nil, fmt.Errorf(`the Encoding %q is not known; `+
		`give one such as "utf-8" or "windows-1250", or save the file as UTF-8. `+
		`For one such as "shift_jis", a program must import the package "datasets/charset"`, name)
}

// cutFirstLines returns text without its first n lines, and how many it took off.
func cutFirstLines(text string, n int) (rest string, cut int) {
	for cut < n && text != "" {
		_, text, _ = strings.Cut(text, "\n")
		cut++
	}
	return text, cut
}

// cutLastLines cuts text before the last n of its lines that hold more than separators.
func cutLastLines(text string, n int) (before, last string) {
	before = text
	for ; n > 0 && before != ""; n-- {
		before = strings.TrimRight(before, "\n\t ,;|")
		before = before[:strings.LastIndexByte(before, '\n')+1]
	}
	return before, text[len(before):]
}

// trimBlankLines takes the empty lines off the end of a text. They are not rows, even empty ones.
func trimBlankLines(text string) string {
	for strings.HasSuffix(text, "\n\n") {
		text = text[:len(text)-1]
	}
	return text
}
