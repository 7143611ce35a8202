// Package npy reads and writes NumPy's npy and npz files, through npyio.
//
// Its functions take matrices, among them a kml.Gram; kml.GramOf makes one of a matrix that was read.
// With this package imported, the readers of package datasets and a set's Save take both formats too.
// A notebook adds the import when a cell names an .npy or .npz file.
//
// An npy file is a table with its labels last. An npz archive holds the arrays X and y, and may name X's
// columns in "features" and y's numbers in "classes". The option datasets.Arrays chooses others.
//
// An array may hold real numbers, truth values or fixed-width strings, but not pickled objects. Any axes after
// the first are flattened, so that an image is a row. A file's arrays may have 4 GiB, counting eight bytes or more a value.
package npy

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npz"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/fail"
)

// Load reads the array in an npy file. A vector becomes a matrix of one column.
func Load(path string) (m *mat.Dense, err error) {
	err = withFile(path, func(file *io.SectionReader) error {
		a, err := readArray(file, file.Size())
		if err != nil {
			return err
		}
		m, err = a.matrix()
		return err
	})
	return m, err
}

// LoadArchive reads the named arrays of an npz archive, or all of them if none is named.
func LoadArchive(path string, names ...string) (matrices map[string]*mat.Dense, err error) {
	err = withFile(path, func(file *io.SectionReader) error {
		z, err := openArchive(file)
		if err != nil {
			return err
		}
		if names == nil {
			names = z.names
		}
		matrices = map[string]*mat.Dense{}
		for _, name := range names {
			a, err := z.read(name)
			if err != nil {
				return err
			}
			matrices[name], err = a.matrix()
			if err != nil {
				return fmt.Errorf("%q: %w", name, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return matrices, nil
}

// withFile calls read with the file's content. Its errors name the file.
func withFile(path string, read func(*io.SectionReader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	err = read(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Save writes a matrix to an npy file, atomically. A mat.Vector gets one axis.
func Save(path string, m mat.Matrix) error {
	value, err := valueOf(m)
	if err != nil {
		return err
	}
	return stream(path, func(w io.Writer) error { return npy.Write(w, value) })
}

// SaveArchive writes named matrices to an npz archive, atomically.
func SaveArchive(path string, matrices map[string]mat.Matrix) error {
	arrays := map[string]any{}
	for name, m := range matrices {
		value, err := valueOf(m)
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		arrays[name] = value
	}
	return stream(path, func(w io.Writer) error { return writeArchive(w, arrays) })
}

// stream gives write a buffer, because npyio writes a number at a time.
func stream(path string, write func(io.Writer) error) error {
	return atomicfile.Stream(path, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 1<<16)
		err := write(buffered)
		if err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// valueOf returns a matrix in a form that npyio writes. A Gram matrix that carries an error gives that.
func valueOf(m mat.Matrix) (value any, err error) {
	if m == nil {
		return nil, errors.New("there is no matrix to save")
	}
	err = fail.Try(func() {
		switch m := m.(type) {
		case mat.Vector:
			numbers := make([]float64, m.Len())
			for i := range numbers {
				numbers[i] = m.AtVec(i)
			}
			value = numbers
		case *mat.Dense:
			value = m
		default:
			value = mat.DenseCopyOf(m)
		}
	})
	return value, err
}

func writeArchive(w io.Writer, arrays map[string]any) error {
	archive := npz.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		err := archive.Write(name+".npy", arrays[name])
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
