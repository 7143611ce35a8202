// Package fasta reads sequences in the FASTA format, through biogo, for the string kernels.
//
// [Load] reads a file for each class. With this package imported, the readers of package datasets
// also take a FASTA file, as a table with the columns "id", "sequence" and "description". So
// datasets.LoadText takes the words after each id for its class, and a model predicts for such a file.
// A notebook adds the import when a cell names a .fasta, .fa, .fna or .faa file.
//
// Letters are put in upper case. A file may have 4 GiB once unpacked.
package fasta

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/io/seqio/fasta"
	"github.com/biogo/biogo/seq/linear"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/formats"
)

func init() { formats.Readers["fasta"] = read }

// Load reads one file for each class, which is named after the file. The classes are numbered in the order given.
func Load(paths ...string) (datasets.Set[string, int], error) {
	var all datasets.Set[string, int]
	if len(paths) == 0 {
		return all, errors.New("fasta.Load needs a file for each class")
	}
	for class, path := range paths {
		// Every sequence has an id, so that stands in for the label.
		one, err := datasets.LoadText(path, datasets.Format("fasta"), datasets.Label("id"), datasets.Columns("sequence"))
		if err != nil {
			return datasets.Set[string, int]{}, err
		}
		name := stem(path)
		if slices.Contains(all.Classes, name) {
			return datasets.Set[string, int]{}, fmt.Errorf("two files would name the class %q; rename one", name)
		}
		if class == 0 {
			all = one.Head(0) // this keeps how the file was read, for datasets.SaveModel
			all.Classes = nil
			all.Notes = nil
			all.Target = ""
		}
		all.Classes = append(all.Classes, name)
		all.X = append(all.X, one.X...)
		all.Y = append(all.Y, slices.Repeat([]int{class}, one.Len())...)
		for _, note := range one.Notes {
			all.Notes = append(all.Notes, one.Name+": "+note)
		}
	}
	all.Name = strings.Join(all.Classes, ", ")
	return all, nil
}

// stem returns a file's name without its extensions.
func stem(path string) string {
	name := filepath.Base(path)
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".bz2")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func read(file *io.SectionReader, _ formats.Options) (*formats.Table, error) {
	table := &formats.Table{Names: []string{"id", "sequence", "description"}, RowNames: []string{"id"}}
	reader := fasta.NewReader(file, linear.NewSeq("", nil, alphabet.Protein)) // it checks no letter against the alphabet
	var rows [][]string
	recased := 0
	for {
		entry, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, errors.New("a FASTA file must start with a line such as >name; mend it")
		}
		letters := entry.(*linear.Seq).Seq.String()
		if letters == "" {
			return nil, fmt.Errorf("the entry %q has no sequence; give it one, or remove it", entry.Name())
		}
		upper := strings.ToUpper(letters)
		if upper != letters {
			recased++
		}
		id, description := entry.Name(), strings.TrimSpace(entry.Description())
		if id == "" { // there was a space after the >
			id, description, _ = strings.Cut(description, " ")
		}
		rows = append(rows, []string{cmp.Or(id, fmt.Sprint(len(rows)+1)), upper, description})
	}
	if recased > 0 {
		table.Notes = []string{fmt.Sprintf("Put %d of the %d sequences in upper case.", recased, len(rows))}
	}
	table.Next = formats.RowsOf(len(rows), func(i int) ([]string, error) { return rows[i], nil })
	return table, nil
}
