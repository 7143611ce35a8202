package play

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// Answer is what a playground shows of a state. web/types.d.ts declares the same type.
type Answer struct {
	Controls   []Control `json:"controls"`
	DataSets   []string  `json:"dataSets"`
	MostPoints int       `json:"mostPoints"`
	Call       string    `json:"call"`
	Cell       string    `json:"cell"`

	Problem string  `json:"problem"` // why there is no Drawing; "" if there is one
	Drawing Drawing `json:"drawing"`
	Matrix  *Matrix `json:"matrix"` // nil if the kernel has no finite values
}

// Drawing is a fitted model on the plot.
type Drawing struct {
	Shapes  []Shape  `json:"shapes"`
	Support []int    `json:"support"` // the points that are support vectors
	Facts   []string `json:"facts"`
	Tips    []string `json:"tips"` // what the model makes of each point
}

// Matrix is the Gram matrix and its spectrum.
type Matrix struct {
	Order []int `json:"order"` // the point of each row
	// Cells holds the entries row by row, as little-endian float32 shares of Size. Writing and
	// reading them as text would take longer than the fit.
	Cells []byte  `json:"cells"`
	Size  float64 `json:"size"` // the largest magnitude of an entry

	Eigenvalues []float64 `json:"eigenvalues"` // descending, with 0 for those that are only rounding
	Verdict     string    `json:"verdict"`
}

// Answer fits the model, and returns what to show.
func (s State) Answer() Answer {
	a := Answer{
		Controls: s.controls(), DataSets: s.dataSetNames(), MostPoints: MostPoints, Call: s.Call(), Cell: s.Cell(),
	}
	model := s.Fit()
	err := model.Err()
	if err == nil {
		err = kml.Try(func() { a.Drawing = s.draw(model) })
	}
	if err != nil {
		a.Problem = err.Error()
	}
	// If the matrix fails, so has the fit, and the problem is known.
	_ = kml.Try(func() { a.Matrix = s.matrix() })
	return a
}

func (s State) draw(model Model) Drawing {
	if s.IsRegression() {
		return s.drawRegression(model.(Regressor))
	}
	return s.drawClassification(model.(Classifier))
}

// Order returns the points by class, or in a regression from left to right.
func (s State) Order() []int {
	if s.IsRegression() {
		return seq.Argsort(kml.Column(s.X(), 0))
	}
	return seq.Argsort(s.Labels)
}

func (s State) matrix() *Matrix {
	m := &Matrix{Order: s.Order()}
	K := s.Kernel().Gram(seq.Pick(s.X(), m.Order))
	entries := K.Dense().RawMatrix().Data
	m.Size = max(slices.Max(entries), -slices.Min(entries))
	m.Cells = make([]byte, 0, 4*len(entries))
	for _, entry := range entries {
		share := float32(entry / cmp.Or(m.Size, 1))
		m.Cells = binary.LittleEndian.AppendUint32(m.Cells, math.Float32bits(share))
	}

	m.Eigenvalues = K.Eigenvalues()
	tolerance := K.Tolerance()
	rank, negative := 0, 0
	for i, λ := range m.Eigenvalues {
		switch {
		case λ > tolerance:
			rank++
		case λ < -tolerance:
			negative++
		default:
			m.Eigenvalues[i] = 0
		}
	}
	m.Verdict = fmt.Sprintf("PSD, with rank %d of %d", rank, len(m.Order))
	if negative > 0 {
		m.Verdict = fmt.Sprintf("Not PSD: %d negative, down to %s", negative, number(slices.Min(m.Eigenvalues)))
	}
	return m
}

// number writes a value for the reader.
func number(v float64) string {
	return strings.Replace(strconv.FormatFloat(v+0, 'g', 4, 64), "-", "−", 1)
}
