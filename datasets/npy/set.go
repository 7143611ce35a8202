package npy

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/formats"
)

// This file lets package datasets read and save sets in both formats.

func init() {
	formats.Readers["npy"] = readTable
	formats.Readers["npz"] = readArchiveTable
	formats.Writers["npy"] = encodeTable
	formats.Writers["npz"] = encodeArchive
}

func readTable(file *io.SectionReader, options formats.Options) (*formats.Table, error) {
	a, err := readArray(file, file.Size())
	if err != nil {
		return nil, err
	}
	return tableOf([]*array{a}, options), nil
}

// tableOf lays arrays with the same number of rows side by side.
func tableOf(arrays []*array, options formats.Options) *formats.Table {
	table := &formats.Table{}
	for _, a := range arrays {
		table.Cells += float64(a.rows) * float64(a.columns)
		if a.axes > 2 {
			table.Notes = append(table.Notes, fmt.Sprintf("Flattened an array of %d axes into %d columns.", a.axes, a.columns))
		}
	}
	var row []string
	table.Next = formats.RowsOf(arrays[0].rows, func(i int) ([]string, error) {
		row = row[:0]
		for _, a := range arrays {
			for j := range a.columns {
				row = append(row, a.text(i, j, options))
			}
		}
		return row, nil
	})
	return table
}

func readArchiveTable(file *io.SectionReader, options formats.Options) (*formats.Table, error) {
	z, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	names := options.Arrays
	if names == nil {
		names, err = z.defaultArrays()
		if err != nil {
			return nil, err
		}
	}
	var arrays []*array
	for _, name := range names {
		a, err := z.read(name)
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, a)
		if a.rows != arrays[0].rows {
			return nil, fmt.Errorf("the array %q has %d rows, but %q has %d; choose from %q with Arrays",
				names[0], arrays[0].rows, name, a.rows, z.names)
		}
	}
	if options.Arrays == nil && len(arrays) == 2 && !z.has("y") {
		if (arrays[0].axes == 1) == (arrays[1].axes == 1) {
			return nil, z.chooseError()
		}
		if arrays[0].axes == 1 {
			slices.Reverse(arrays)
			slices.Reverse(names)
		}
	}

	table := tableOf(arrays, options)
	used := slices.Clone(names)
	if names[0] == "X" && z.has("features") {
		err = z.nameColumns(table, names, arrays)
		used = append(used, "features")
	}
	if err == nil && names[len(names)-1] == "y" && z.has("classes") {
		err = z.nameClasses(table)
		used = append(used, "classes")
	}
	unused := slices.DeleteFunc(slices.Clone(z.names), func(name string) bool { return slices.Contains(used, name) })
	if len(unused) > 0 && options.Arrays == nil {
		table.Notes = append(table.Notes, fmt.Sprintf("Left out the arrays %q.", unused))
	}
	return table, err
}

// defaultArrays returns X and y if there are such arrays, or else the only one or two.
func (z *archive) defaultArrays() ([]string, error) {
	for _, points := range []string{"X", "x"} {
		if z.has(points) && z.has("y") {
			return []string{points, "y"}, nil
		}
	}
	switch {
	case len(z.names) == 1 || len(z.names) == 2 && z.has("X") && z.has("features"):
		return []string{slices.Min(z.names)}, nil
	case len(z.names) != 2:
		return nil, z.chooseError()
	case z.names[0] == "y":
		return []string{z.names[1], "y"}, nil
	}
	return slices.Clone(z.names), nil
}

func (z *archive) chooseError() error {
	return fmt.Errorf("the archive has the arrays %q; name the points and then the labels with Arrays", z.names)
}

// strings returns the values of a vector as text.
func (z *archive) strings(name string) ([]string, error) {
	a, err := z.read(name)
	if err != nil {
		return nil, err
	}
	texts := make([]string, a.rows)
	for i := range texts {
		texts[i] = a.text(i, 0, formats.Options{})
	}
	return texts, nil
}

// nameColumns names X's columns by the array "features", and the others after their arrays.
func (z *archive) nameColumns(table *formats.Table, names []string, arrays []*array) error {
	features, err := z.strings("features")
	if err != nil {
		return err
	}
	if len(features) != arrays[0].columns {
		return fmt.Errorf(`the array "features" should name the %d columns of X, but has %d rows; mend or rename it`,
			arrays[0].columns, len(features))
	}
	table.Names = features
	for k, a := range arrays[1:] {
		table.Names = append(table.Names, slices.Repeat(names[k+1:k+2], a.columns)...)
	}
	return nil
}

// nameClasses puts a name from the array "classes" for each number in the table's last column.
func (z *archive) nameClasses(table *formats.Table) error {
	classes, err := z.strings("classes")
	next := table.Next
	table.Next = func() ([]string, error) {
		row, err := next()
		if err != nil {
			return nil, err
		}
		label := &row[len(row)-1]
		class, err := strconv.Atoi(*label)
		if err != nil || class < 0 || class >= len(classes) {
			return nil, fmt.Errorf(`the label %q is not a position in the array "classes"; mend y, or rename that array`, *label)
		}
		*label = classes[class]
		return row, nil
	}
	return err
}

// matrixOf returns the points, with room for more columns.
func matrixOf(X [][]float64, more int) *mat.Dense {
	m := mat.NewDense(len(X), len(X[0])+more, nil)
	for i, x := range X {
		copy(m.RawRowView(i), x)
	}
	return m
}

// encodeTable returns one matrix, with the targets or the classes' numbers in its last column.
func encodeTable(s formats.Set) ([]byte, error) {
	last, _ := s.Y.([]float64)
	labels, _ := s.Y.([]int)
	for _, label := range labels {
		last = append(last, float64(label))
	}
	m := matrixOf(s.X, min(len(last), 1))
	if len(last) > 0 {
		m.SetCol(len(s.X[0]), last)
	}
	var out bytes.Buffer
	err := npy.Write(&out, m)
	return out.Bytes(), err
}

func encodeArchive(s formats.Set) ([]byte, error) {
	arrays := map[string]any{"X": matrixOf(s.X, 0)}
	if targets, _ := s.Y.([]float64); len(targets) > 0 {
		arrays["y"] = targets
	}
	if labels, _ := s.Y.([]int); len(labels) > 0 {
		y := make([]int64, len(labels))
		for i, label := range labels {
			y[i] = int64(label)
		}
		arrays["y"] = y
		if len(s.Classes) > 0 {
			arrays["classes"] = s.Classes
		}
	}
	if len(s.Features) == len(s.X[0]) {
		arrays["features"] = s.Features
	}
	var out bytes.Buffer
	err := writeArchive(&out, arrays)
	return out.Bytes(), err
}
