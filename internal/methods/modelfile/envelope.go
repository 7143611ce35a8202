// Package modelfile reads and writes the model format, which docs/model-format.md describes.
// It also turns an SVM into the model format of LIBSVM.
//
// A file is an envelope round two sections: a description in JSON, and the coordinates of
// vectors. The structs in description.go are the JSON. They are used for nothing else, so that
// renaming a field of a model cannot change a file. Bad input fails by package fail.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
)

const (
	magic         = "\x89KML\r\n\x1a\n"
	version       = 1
	headerBytes   = 28
	checksumBytes = 4
)

// header gives the lengths of a file's two sections.
type header struct {
	textBytes uint64
	numbers   uint64
}

func (h header) fileSize() uint64 { return headerBytes + h.textBytes + 8*h.numbers + checksumBytes }

func readHeader(data []byte) header {
	start := string(data[:min(len(data), len(magic))])
	if len(data) == 0 || !strings.HasPrefix(magic, start) {
		fail.Now("this is not a Kernelbook model; only files that kml.Save wrote can be loaded")
	}
	if len(data) < headerBytes {
		requireSize(uint64(len(data)), headerBytes)
	}
	written := binary.LittleEndian.Uint32(data[8:])
	if written > version {
		fail.Now("the model has format %d, which is newer than this release's %d; update Kernelbook", written, version)
	}
	h := header{textBytes: binary.LittleEndian.Uint64(data[12:]), numbers: binary.LittleEndian.Uint64(data[20:])}
	require.Intact(h.textBytes < 1<<50 && h.numbers < 1<<50, "its header is wrong")
	return h
}

func requireSize(got, want uint64) {
	if got < want {
		fail.Now("the model is truncated: it has %d bytes of %d; copy or save it again", got, want)
	}
	require.Intact(got == want, "something follows its end")
}

// seal puts a header and a checksum round the two sections.
func seal(text, numbers []byte) []byte {
	data := binary.LittleEndian.AppendUint32([]byte(magic), version)
	data = binary.LittleEndian.AppendUint64(data, uint64(len(text)))
	data = binary.LittleEndian.AppendUint64(data, uint64(len(numbers)/8))
	data = slices.Concat(data, text, numbers)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// unseal checks a file, and returns its two sections.
func unseal(data []byte) (text, numbers []byte) {
	h := readHeader(data)
	requireSize(uint64(len(data)), h.fileSize())
	body := data[:len(data)-checksumBytes]
	require.Intact(crc32.ChecksumIEEE(body) == binary.LittleEndian.Uint32(data[len(body):]), "its checksum is wrong")
	sections := body[headerBytes:]
	return sections[:h.textBytes], sections[h.textBytes:]
}

// ReadFile calls decode with a file's bytes, and returns what that fails with, under the
// file's name. It reads no more of a foreign or oversized file than its start.
func ReadFile(path string, decode func(data []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	start, err := io.ReadAll(io.LimitReader(file, headerBytes))
	if err != nil {
		return err
	}
	err = fail.Try(func() { decode(readRest(file, start)) })
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// readRest returns the whole of a file whose header has been read.
func readRest(file *os.File, start []byte) []byte {
	size := readHeader(start).fileSize()
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		requireSize(uint64(info.Size()), size)
	}
	require.Memory("the model", 4*float64(size), "load it on a larger machine")
	whole := bytes.NewBuffer(start)
	_, err = whole.ReadFrom(io.LimitReader(file, int64(size)))
	fail.If(err)
	return whole.Bytes()
}
