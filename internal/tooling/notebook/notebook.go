// Package notebook reads and writes Jupyter's .ipynb format, version 4, laid
// out as Jupyter itself saves it.
package notebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
)

// The kernel that notebooks name.
const (
	KernelName  = "kernelbook"
	KernelTitle = "Go (Kernelbook)"
)

// The types of cell.
const (
	CodeCell     = "code"
	MarkdownCell = "markdown"
	RawCell      = "raw"
)

// The tags that mark an exercise's cells.
const (
	TagExercise = "exercise" // the cell that a student starts from
	TagHint     = "hint"     // a fold that student copies keep
	TagSolution = "solution" // folded in handouts, left out of student copies

	TagRunSolution = "run-solution" // beside TagSolution; see [Notebook.Solutions]
)

// TagMayFail is Jupyter's tag for a cell that is allowed to fail.
const TagMayFail = "raises-exception"

// A Notebook is a list of cells.
type Notebook struct {
	Cells    []Cell         `json:"cells"`
	Metadata map[string]any `json:"metadata"`
}

// A Cell holds code and its outputs, or prose.
type Cell struct {
	Type        string            `json:"cell_type"`
	ID          string            `json:"id"` // given by Marshal, if empty
	Source      Text              `json:"source"`
	Metadata    map[string]any    `json:"metadata"`
	Attachments map[string]Bundle `json:"attachments"`
	Count       *int              `json:"execution_count"`
	Outputs     []Output          `json:"outputs"`

	// SolutionOutputs is what the Go blocks of a solution showed, for the lecturer's handout.
	// It is never written to a file.
	SolutionOutputs []Output `json:"-"`
}

// New returns a notebook for our kernel.
func New(cells ...Cell) *Notebook {
	nb := &Notebook{Cells: cells}
	nb.UseKernel()
	return nb
}

// Code returns a cell of Go.
func Code(source string, tags ...string) Cell { return newCell(CodeCell, source, tags) }

// Markdown returns a cell of prose.
func Markdown(source string, tags ...string) Cell { return newCell(MarkdownCell, source, tags) }

func newCell(kind, source string, tags []string) Cell {
	c := Cell{Type: kind, Source: Text(source), Metadata: map[string]any{}}
	if len(tags) > 0 {
		list := make([]any, len(tags))
		for i, tag := range tags {
			list[i] = tag
		}
		c.Metadata["tags"] = list
	}
	return c
}

// HasTag reports whether the cell carries the tag. Capitals make no difference, nor does _ for -,
// since a solution whose tag went unrecognised would reach the students.
func (c Cell) HasTag(tag string) bool {
	tags, _ := c.Metadata["tags"].([]any)
	return slices.ContainsFunc(tags, func(own any) bool {
		text, _ := own.(string)
		return strings.EqualFold(strings.ReplaceAll(strings.TrimSpace(text), "_", "-"), tag)
	})
}

// WithTag returns a copy of the cell that also carries the tag.
func (c Cell) WithTag(tag string) Cell {
	tags, _ := c.Metadata["tags"].([]any)
	c.Metadata = maps.Clone(orEmpty(c.Metadata))
	if !slices.Contains(tags, any(tag)) {
		c.Metadata["tags"] = append(slices.Clone(tags), tag)
	}
	return c
}

// UseKernel makes the notebook name our kernel.
func (nb *Notebook) UseKernel() {
	nb.Metadata = orEmpty(nb.Metadata)
	nb.Metadata["kernelspec"] = map[string]any{"name": KernelName, "display_name": KernelTitle, "language": "go"}
	nb.Metadata["language_info"] = map[string]any{"name": "go", "file_extension": ".go", "mimetype": "text/x-go"}
}

// Read loads the notebook at path.
func Read(path string) (*Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	nb, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}

// Parse decodes a notebook.
func Parse(data []byte) (*Notebook, error) {
	var file struct {
		Notebook
		Format int `json:"nbformat"`
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.UseNumber() // numbers in metadata keep their digits
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("not a Jupyter notebook, or a damaged one: %w", err)
	}
	if file.Format != 4 {
		return nil, fmt.Errorf("not a Jupyter notebook of format 4 (its nbformat is %d); if it is an old one, save it again in JupyterLab", file.Format)
	}
	for i, c := range file.Cells {
		if c.Type != CodeCell && c.Type != MarkdownCell && c.Type != RawCell {
			return nil, fmt.Errorf("cell %d has the unknown type %q", i+1, c.Type)
		}
	}
	return &file.Notebook, nil
}

// Write saves the notebook at path, atomically.
func (nb *Notebook) Write(path string) error {
	data, err := nb.Marshal()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

var validID = regexp.MustCompile(`^[\w-]{1,64}$`)

// Marshal encodes the notebook. Equal notebooks give equal bytes: a cell
// that lacks an id of its own gets one from its source.
func (nb *Notebook) Marshal() ([]byte, error) {
	cells := make([]any, len(nb.Cells))
	taken := map[string]bool{}
	for i, c := range nb.Cells {
		for !validID.MatchString(c.ID) || taken[c.ID] {
			c.ID = fmt.Sprintf("%.4x", sha256.Sum256([]byte(c.ID+string(c.Source))))
		}
		taken[c.ID] = true
		cells[i] = c.fields()
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(map[string]any{"cells": cells, "metadata": orEmpty(nb.Metadata), "nbformat": 4, "nbformat_minor": 5})
	return b.Bytes(), err
}

// fields returns just the fields that the format allows for the cell's type.
func (c Cell) fields() map[string]any {
	f := map[string]any{"cell_type": c.Type, "id": c.ID, "metadata": orEmpty(c.Metadata), "source": c.Source.lines()}
	if c.Type != CodeCell {
		if len(c.Attachments) > 0 {
			f["attachments"] = c.Attachments
		}
		return f
	}
	outputs := make([]any, len(c.Outputs))
	for i, o := range c.Outputs {
		outputs[i] = o.fields()
	}
	f["execution_count"], f["outputs"] = c.Count, outputs
	return f
}

func orEmpty(m map[string]any) map[string]any {
	if m == nil {
		return map[string]any{}
	}
	return m
}
