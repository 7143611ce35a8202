package modelfile

import (
	"encoding/json"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
)

// The structs in this file are part of the format too. Package datasets fills and reads them.

// Source says how a data file becomes a model's points, and what its answers are called.
type Source struct {
	Features []string `json:",omitempty"` // a point's coordinates, in order
	Classes  []string `json:",omitempty"` // the names of the labels 0, 1, …
	Target   string   `json:",omitempty"`

	// One of these is set.
	Table  *TableSource  `json:",omitempty"`
	LIBSVM *LIBSVMSource `json:",omitempty"`
}

// TableSource describes the training set's table.
type TableSource struct {
	Columns []SourceColumn // those that the model uses
	Named   bool           // a header named them
	Width   int            // the number of all the table's columns
	LabelAt int            // the label's place among them, or −1

	Missing   *[]string `json:",omitempty"` // the words for no value, unless they are the usual ones
	FillsMean bool      `json:",omitempty"`
	Fill      *float64  `json:",omitempty"` // the constant that replaces a missing number
	Dates     string    `json:",omitempty"` // the order of day, month and year: "dmy", "mdy" or "ymd"
}

// SourceColumn is a column of numbers, of categories or of texts.
type SourceColumn struct {
	Name       string
	At         int
	Categories []string `json:",omitempty"`
	Unit       string   `json:",omitempty"` // "%", "date", "time" or a currency's symbol
	Mean       float64  `json:",omitempty"`
}

// LIBSVMSource describes the training set's LIBSVM file.
type LIBSVMSource struct{ Width, Base int }

// WithSource returns a model's file with the source added.
func WithSource(data []byte, source *Source) []byte {
	d, numbers := describe(data)
	d.Source = source
	text, err := json.Marshal(d)
	if err != nil {
		fail.Now("the model cannot be saved: %w", err)
	}
	return seal(text, numbers)
}

// Outline is what must be known of a file before it is decoded.
type Outline struct {
	PointType  string
	NeedsParts bool    // its kernel holds a user's function
	Source     *Source // or nil
}

// OutlineOf returns a file's outline.
func OutlineOf(data []byte) Outline {
	d, _ := describe(data)
	if d.Source != nil {
		d.Source.check()
	}
	return Outline{PointType: d.PointType, NeedsParts: len(d.Probe) > 0, Source: d.Source}
}

func (s *Source) check() {
	const fault = "its columns are not valid"
	require.Intact((s.Table == nil) != (s.LIBSVM == nil), fault)
	if s.LIBSVM != nil {
		require.Intact(s.LIBSVM.Width >= 0 && (s.LIBSVM.Base == 0 || s.LIBSVM.Base == 1), fault)
		return
	}
	t := s.Table
	require.Intact(len(t.Columns) > 0 && t.LabelAt >= -1 && t.LabelAt < t.Width, fault)
	for _, c := range t.Columns {
		require.Intact(c.At >= 0 && c.At < t.Width, fault)
	}
}
