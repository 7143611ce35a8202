// Package xlsx lets the readers of package datasets read Excel's workbooks, through excelize:
//
//	import _ "github.com/kernelbook/kernelbook/datasets/xlsx"
//
// A notebook adds that import when a cell names an .xlsx file. The option datasets.Sheet chooses the sheet.
// A number is read with all its digits, whatever the sheet shows, and a formula gives the value that was
// saved with it. A workbook may have 256 MiB once unpacked, which is about six million cells.
package xlsx

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/kernelbook/kernelbook/internal/formats"
)

const (
	maxUnpacked = 256 << 20
	maxCells    = 1 << 25 // of the rectangle that holds the sheet's values
)

func init() { formats.Readers["xlsx"] = read }

func read(file *io.SectionReader, options formats.Options) (table *formats.Table, err error) {
	err = requireSize(file)
	if err != nil {
		return nil, err
	}
	err = formats.Guard("xlsx", func() error {
		// With both limits the same, excelize writes no temporary files.
		book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
		if err != nil {
			return formats.Damaged("xlsx", err)
		}
		table, err = readSheet(book, options)
		return errors.Join(err, book.Close())
	})
	return table, err
}

// requireSize goes by the archive's directory, so it unpacks nothing.
func requireSize(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return formats.Damaged("xlsx", err)
	}
	size := 0.0
	for _, member := range archive.File {
		size += float64(member.UncompressedSize64)
	}
	return formats.RequireSize(size, maxUnpacked)
}

func readSheet(book *excelize.File, options formats.Options) (*formats.Table, error) {
	name, err := chooseSheet(book, options.Sheet)
	if err != nil {
		return nil, err
	}
	table := &formats.Table{IsSheet: true}
	rows, hidden, err := readRaw(book, name)
	if err != nil {
		return nil, err
	}
	if hidden > 0 {
		table.Notes = append(table.Notes, fmt.Sprintf("Read the sheet's hidden rows too, which number %d.", hidden))
	}
	s, err := newSpeller(book, name, options)
	if err != nil {
		return nil, formats.Damaged("xlsx", err)
	}
	width := 1
	for i, row := range rows {
		width = max(width, len(row))
		for j := range row {
			row[j], err = s.spell(row[j], i, j)
			if err != nil {
				return nil, formats.Damaged("xlsx", err)
			}
		}
	}
	repeated, err := repeatMerged(book, name, rows)
	if err != nil {
		return nil, formats.Damaged("xlsx", err)
	}
	if repeated > 0 {
		table.Notes = append(table.Notes, fmt.Sprintf("Gave the value of merged cells to each of their rows, in %d places.", repeated))
	}
	padded := make([]string, width)
	table.Next = formats.RowsOf(len(rows), func(i int) ([]string, error) {
		clear(padded)
		copy(padded, rows[i])
		return padded, nil
	})
	return table, nil
}

// repeatMerged copies the value of cells that are merged down a column into all their rows, and counts such cells.
// Those that are merged along a row are usually titles, and stay as they are.
func repeatMerged(book *excelize.File, sheet string, rows [][]string) (count int, err error) {
	merged, err := book.GetMergeCells(sheet, true)
	if err != nil {
		return 0, err
	}
	for _, m := range merged {
		column, top, startErr := excelize.CellNameToCoordinates(m.GetStartAxis())
		lastColumn, bottom, endErr := excelize.CellNameToCoordinates(m.GetEndAxis())
		if startErr != nil || endErr != nil {
			return 0, errors.Join(startErr, endErr)
		}
		if column != lastColumn || top >= min(bottom, len(rows)) || column > len(rows[top-1]) {
			continue
		}
		for i := top; i < min(bottom, len(rows)); i++ {
			for len(rows[i]) < column {
				rows[i] = append(rows[i], "")
			}
			rows[i][column-1] = rows[top-1][column-1]
		}
		count++
	}
	return count, nil
}

// readRaw returns the values as they are stored, up to the last row that has any.
func readRaw(book *excelize.File, sheet string) (rows [][]string, hidden int, err error) {
	reader, err := book.Rows(sheet)
	if err != nil {
		return nil, 0, formats.Damaged("xlsx", err)
	}
	used, width := 0, 0
	for reader.Next() {
		isHidden := reader.GetRowOpts().Hidden
		row, err := reader.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, 0, formats.Damaged("xlsx", err)
		}
		rows = append(rows, row)
		if len(row) == 0 {
			continue
		}
		used = len(rows)
		width = max(width, len(row))
		if used*width > maxCells {
			return nil, 0, fmt.Errorf("the sheet's values reach row %d and column %d, which is more than the limit of %d cells; "+
				"clear any stray cell, or save the sheet as CSV", used, width, maxCells)
		}
		if isHidden {
			hidden++
		}
	}
	return rows[:used], hidden, reader.Close()
}

// chooseSheet returns the wanted sheet, or else the only one that is visible and holds anything.
func chooseSheet(book *excelize.File, wanted string) (string, error) {
	names := book.GetSheetList()
	if wanted != "" {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		if at < 0 {
			return "", fmt.Errorf("there is no sheet %q; give Sheet one of %q", wanted, names)
		}
		return names[at], nil
	}
	used := slices.DeleteFunc(names, func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		return !visible || isEmpty(book, name)
	})
	switch len(used) {
	case 0:
		return "", errors.New("the workbook has no rows of data")
	case 1:
		return used[0], nil
	}
	return "", fmt.Errorf("the workbook has the sheets %q; choose one with Sheet", used)
}

// isEmpty reports whether a sheet holds no value, or is a chart.
func isEmpty(book *excelize.File, sheet string) bool {
	reader, err := book.Rows(sheet)
	if err != nil {
		return true
	}
	defer func() { _ = reader.Close() }() // readRaw reports any fault in the sheet that is chosen
	for reader.Next() {
		row, _ := reader.Columns(excelize.Options{RawCellValue: true})
		if len(row) > 0 {
			return false
		}
	}
	return true
}
