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

// readText returns a file's text as UTF-8, with "\n" for every kind of line end.
func readText(path, encodingName string) (text string, notes []string, err error) {
	data, err := readBytes(path)
	if err != nil {
		return "", nil, err
	}
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	if starts("PK\x03\x04") || starts("\xd0\xcf\x11\xe0") {
		return "", nil, errors.New("this is a spreadsheet or a zip archive, not text; save the sheet as CSV, or unpack the archive")
	}
	var zeros [2]int // at even and odd places
	head := data[:min(len(data), 1000)]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	var from encoding.Encoding
	switch {
	case encodingName != "":
		if from, err = named(encodingName); err != nil {
			return "", nil, err
		}
	case starts("\xff\xfe\x00\x00") || starts("\x00\x00\xfe\xff"):
		from = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe") || starts("\xfe\xff") || 4*zeros[1] > len(head) && 4*zeros[0] < zeros[1]:
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case 4*zeros[0] > len(head) && 4*zeros[1] < zeros[0]:
		from = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		from, notes = charmap.Windows1252, []string{"The file is not UTF-8, and was read as Windows-1252."}
	}
	if from != nil {
		if data, err = from.NewDecoder().Bytes(data); err != nil {
			return "", nil, fmt.Errorf("the text cannot be decoded (%w); name its Encoding", err)
		}
	}
	text = strings.TrimRight(string(data), "\x00\x1a") // padding, and the end mark of DOS
	if strings.Contains(text, "\x00") {
		return "", nil, errors.New("this is not a text file; give CSV, TSV or LIBSVM data, plain or gzipped")
	}
	if strings.Contains(text, "\r") || strings.Contains(text, "\ufeff") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text)
	}
	return text, notes, nil
}

// readBytes unzips if it must, and stops as soon as the text is too large.
func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	buffered := bufio.NewReader(file)
	var source io.Reader = buffered
	room := int64(1 << 16)
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" {
		if source, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("the gzip data is damaged (%w); copy the file again", err)
		}
	} else if info, err := file.Stat(); err == nil {
		room = max(room, info.Size())
	}
	for data := []byte(nil); ; room += min(room, max(maxText-room, 1)) {
		if room > maxText {
			return nil, fmt.Errorf("the file has more than %s of text, the limit; split it, or take a sample", mem.Format(maxText))
		}
		if err := mem.Fits(3 * float64(room)); err != nil {
			return nil, fmt.Errorf("reading the text %w; split the file, or take a sample", err)
		}
		for data = slices.Grow(data, int(room)+1-len(data)); int64(len(data)) <= room; {
			n, err := source.Read(data[len(data) : room+1])
			switch data = data[:len(data)+n]; {
			case errors.Is(err, io.EOF):
				return data, nil
			case err != nil && source != buffered:
				return nil, fmt.Errorf("the gzip data is damaged or cut short (%w); copy the file again", err)
			case err != nil:
				return nil, err
			}
		}
	}
}

// named finds an encoding of one byte a letter, or of Unicode. The others' tables
// would be compiled into every cell.
func named(name string) (encoding.Encoding, error) {
	plain := strings.NewReplacer("-", "", " ", "", "_", "", "cp", "windows", "latin1", "iso88591").Replace
	known := map[string]encoding.Encoding{
		"utf8": unicode.UTF8, "utf16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, e := range charmap.All {
		known[plain(strings.ToLower(fmt.Sprint(e)))] = e
	}
	if e, ok := known[plain(strings.ToLower(name))]; ok {
		return e, nil
	}
	return nil, fmt.Errorf(`the Encoding %q is not known; give one such as "utf-8", "utf-16le" or "windows-1250", or save the file as UTF-8`, name)
}
