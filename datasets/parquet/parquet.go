// Package parquet lets the readers of package datasets read Parquet files, through parquet-go:
//
//	import _ "github.com/kernelbook/kernelbook/datasets/parquet"
//
// A notebook adds that import when a cell names a .parquet file. A null or a NaN is a missing value. The
// fields of a struct are columns such as "size.width", and a list cannot be a feature. The index of a pandas
// frame is left out if it has no name. A file may have 4 GiB once unpacked, counting eight bytes or more a cell.
package parquet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kernelbook/kernelbook/internal/formats"
)

const maxUnpacked = 4 << 30

func init() { formats.Readers["parquet"] = read }

func read(source *io.SectionReader, options formats.Options) (table *formats.Table, err error) {
	err = formats.Guard("Parquet", func() error {
		file, err := parquet.OpenFile(source, source.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return formats.Damaged("Parquet", err)
		}
		size := 0.0
		for _, group := range file.Metadata().RowGroups {
			for _, chunk := range group.Columns {
				size += float64(chunk.MetaData.TotalUncompressedSize)
			}
		}
		table = tableOf(file, options)
		return formats.RequireSize(size, maxUnpacked)
	})
	return table, err
}

func tableOf(file *parquet.File, options formats.Options) *formats.Table {
	table := &formats.Table{Names: []string{}}
	r := &rowReader{groups: file.RowGroups(), buffer: make([]parquet.Row, 64)}
	elements := slices.DeleteFunc(slices.Clone(file.Metadata().Schema), func(e format.SchemaElement) bool {
		return !e.Type.Valid // a group
	})
	for j, column := range leaves(file.Root()) {
		name := strings.Join(column.Path(), ".")
		name = strings.TrimSuffix(name, ".list.element")
		if strings.HasPrefix(name, "__index_level_") {
			table.RowNames = append(table.RowNames, name)
		}
		table.Names = append(table.Names, name)
		r.spellers = append(r.spellers, spellerOf(column, elements[j], options))
	}
	table.Notes = pandasNotes(file)
	r.cells = make([]string, len(table.Names))
	table.Cells = float64(file.NumRows()) * float64(len(table.Names))
	table.Next = func() (row []string, err error) {
		err = formats.Guard("Parquet", r.next)
		return r.cells, err
	}
	return table
}

// pandasNotes names the columns that pandas stores as whole numbers, whose unit Parquet does not know.
func pandasNotes(file *parquet.File) (notes []string) {
	var frame struct {
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"numpy_type"`
		}
	}
	description, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(description), &frame) // other programs write none
	for _, c := range frame.Columns {
		if strings.HasPrefix(c.Type, "timedelta") || strings.HasPrefix(c.Type, "period") {
			notes = append(notes, fmt.Sprintf("Read the column %q as whole numbers, in the unit of its pandas type %q.", c.Name, c.Type))
		}
	}
	return notes
}

// leaves returns the columns that hold values, in the file's order.
func leaves(column *parquet.Column) (found []*parquet.Column) {
	if column.Leaf() {
		return []*parquet.Column{column}
	}
	for _, field := range column.Columns() {
		found = append(found, leaves(field)...)
	}
	return found
}

// rowReader reads one group of rows after another.
type rowReader struct {
	groups   []parquet.RowGroup // those that have not been opened
	rows     parquet.Rows       // nil between groups
	finished bool               // rows has no more than what is pending
	buffer   []parquet.Row
	pending  []parquet.Row
	spellers []func(parquet.Value) string
	cells    []string
}

// next puts the next row into cells.
func (r *rowReader) next() error {
	for len(r.pending) == 0 {
		err := r.refill()
		if err != nil {
			return err
		}
	}
	for _, value := range r.pending[0] {
		j := value.Column()
		r.cells[j] = ""
		if !value.IsNull() {
			r.cells[j] = r.spellers[j](value)
		}
	}
	r.pending = r.pending[1:]
	return nil
}

// refill reads some rows. Their values point into the group's pages, so it stays open until they have been used.
func (r *rowReader) refill() error {
	if r.finished {
		_ = r.rows.Close() // it was only read
		r.rows = nil
		r.finished = false
	}
	if r.rows == nil {
		if len(r.groups) == 0 {
			return io.EOF
		}
		r.rows = r.groups[0].Rows()
		r.groups = r.groups[1:]
	}
	n, err := r.rows.ReadRows(r.buffer)
	r.pending = r.buffer[:n]
	r.finished = errors.Is(err, io.EOF)
	if err != nil && !r.finished {
		return formats.Damaged("Parquet", err)
	}
	return nil
}
