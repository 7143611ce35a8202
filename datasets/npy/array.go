package npy

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/x448/float16"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

const maxUnpacked = 4 << 30

// simpleType matches NumPy's description of a type that can be read.
var simpleType = regexp.MustCompile(`^'?[<>|=](b1|[iuf][1248]|[US][1-9]\d*)'?$`)

// array is an array with any axes after the first flattened.
type array struct {
	rows, columns int
	axes          int
	values        reflect.Value // a slice, in the file's order
	rowStride     int
	offsets       []int // of each column's first value
}

// readArray reads an npy file of the given size.
func readArray(source io.Reader, size int64) (a *array, err error) {
	buffered := bufio.NewReader(source)
	magic, _ := buffered.Peek(len(npy.Magic))
	if string(magic) != string(npy.Magic[:]) {
		return nil, errors.New("this is not an npy file; for an npz archive, use LoadArchive")
	}
	err = formats.Guard("npy", func() error {
		reader, err := npy.NewReader(buffered)
		if err != nil {
			return formats.Damaged("npy", err)
		}
		a, err = newArray(reader.Header, size)
		if err != nil {
			return err
		}
		var all npy.Array
		err = reader.Read(&all)
		if err != nil {
			return formats.Damaged("npy", err)
		}
		a.values = reflect.ValueOf(all.Data())
		if a.values.Kind() != reflect.Slice || a.values.Len() < a.rows*a.columns {
			return formats.Damaged("npy", io.ErrUnexpectedEOF)
		}
		return nil
	})
	return a, err
}

// newArray checks a header before any value is read.
func newArray(header npy.Header, size int64) (*array, error) {
	shape := header.Descr.Shape
	if !simpleType.MatchString(header.Descr.Type) {
		return nil, fmt.Errorf("the array's type is %.60s, and not a real number or a string of fixed width; "+
			"convert it with astype(float) or astype(str)", header.Descr.Type)
	}
	if len(shape) == 0 || slices.Min(shape) < 1 {
		return nil, fmt.Errorf("the array has the shape %v, and so no rows of data", shape)
	}
	count := 1.0
	for _, length := range shape {
		count *= float64(length)
	}
	unpacked := max(8*count, float64(size))
	err := formats.RequireSize(unpacked, maxUnpacked)
	if err != nil {
		return nil, err
	}
	if count > float64(size) {
		return nil, formats.Damaged("npy", io.ErrUnexpectedEOF)
	}
	err = mem.Fits(3 * unpacked) // the bytes, the values and the result
	if err != nil {
		return nil, fmt.Errorf("the array %w; take a sample", err)
	}

	a := &array{rows: shape[0], columns: int(count) / shape[0], axes: len(shape), offsets: []int{0}}
	strides := stridesOf(shape, header.Descr.Fortran)
	a.rowStride = strides[0]
	for axis := 1; axis < len(shape); axis++ {
		var offsets []int
		for _, start := range a.offsets {
			for k := range shape[axis] {
				offsets = append(offsets, start+k*strides[axis])
			}
		}
		a.offsets = offsets
	}
	return a, nil
}

// stridesOf returns the distance between neighbours along each axis. In Fortran's order the first is the nearest.
func stridesOf(shape []int, fortran bool) []int {
	strides := make([]int, len(shape))
	stride := 1
	for k := range shape {
		axis := len(shape) - 1 - k
		if fortran {
			axis = k
		}
		strides[axis] = stride
		stride *= shape[axis]
	}
	return strides
}

func (a *array) at(i, j int) reflect.Value { return a.values.Index(i*a.rowStride + a.offsets[j]) }

func (a *array) holdsStrings() bool { return a.values.Type().Elem().Kind() == reflect.String }

// number returns a value that is not a string.
func (a *array) number(i, j int) float64 {
	v := a.at(i, j)
	switch {
	case v.CanFloat():
		return v.Float()
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.Kind() == reflect.Struct: // npyio's own conversion of half precision loses the subnormal numbers
		bits := v.Interface().(interface{ Uint16() uint16 }).Uint16()
		return float64(float16.Frombits(bits).Float32())
	case v.Bool():
		return 1
	}
	return 0
}

// text returns a value as a CSV file would have it.
func (a *array) text(i, j int, options formats.Options) string {
	v := a.at(i, j)
	switch {
	case v.Kind() == reflect.String:
		return strings.TrimRight(v.String(), "\x00")
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	}
	return options.Number(a.number(i, j))
}

func (a *array) matrix() (*mat.Dense, error) {
	if a.holdsStrings() {
		return nil, errors.New("the array holds strings, which a matrix cannot; read it with datasets.Load or datasets.LoadText")
	}
	m := mat.NewDense(a.rows, a.columns, nil)
	for i := range a.rows {
		row := m.RawRowView(i)
		for j := range row {
			row[j] = a.number(i, j)
		}
	}
	return m, nil
}

// archive is an npz file, which is a zip archive of npy files.
type archive struct {
	members []*zip.File
	names   []string
}

func openArchive(file *io.SectionReader) (*archive, error) {
	zipped, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, formats.Damaged("npz", err)
	}
	z := &archive{members: zipped.File}
	size := 0.0
	for _, member := range zipped.File {
		z.names = append(z.names, strings.TrimSuffix(member.Name, ".npy"))
		size += float64(member.UncompressedSize64)
	}
	if z.has("indptr") && z.has("format") {
		return nil, errors.New("the archive holds a sparse matrix of SciPy's; " +
			"write it with scikit-learn's dump_svmlight_file and zero_based=False, and use LoadSparse")
	}
	return z, formats.RequireSize(size, maxUnpacked)
}

func (z *archive) has(name string) bool { return slices.Contains(z.names, name) }

func (z *archive) read(name string) (*array, error) {
	at := slices.Index(z.names, name)
	if at < 0 {
		return nil, fmt.Errorf("there is no array %q; the archive has %q", name, z.names)
	}
	member, err := z.members[at].Open()
	if err != nil {
		return nil, formats.Damaged("npz", err)
	}
	defer func() { _ = member.Close() }() // it was only read
	a, err := readArray(member, int64(z.members[at].UncompressedSize64))
	if err != nil {
		return nil, fmt.Errorf("%q: %w", name, err)
	}
	return a, nil
}
