package kml

import (
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// Model files hold the names of the types in this file. Package internal/methods/sample has a
// twin of each, which must keep the same fields.

// Vec is a point of ℝⁿ.
type Vec = []float64

// SparseVec is a vector that lists only its non-zero coordinates: coordinate
// Index[i] is Value[i]. Indices count from 0 and ascend. [Sparse] lifts a kernel
// to such vectors.
type SparseVec struct {
	Index []int
	Value []float64
}

// Graph is an undirected graph with labelled nodes.
type Graph struct {
	Labels []string // one a node; give them all "" if there are none
	Edges  [][2]int // pairs of nodes, counted from 0; list each edge once
}

// LabeledGraph is an undirected graph with labelled nodes and labelled edges, such as a
// molecule's atoms and bonds. See [WeisfeilerLehmanEdges].
type LabeledGraph struct {
	_          [0]func()
	Labels     []string // one a node; give them all "" if there are none
	Edges      [][2]int // pairs of nodes, counted from 0; list each edge once
	EdgeLabels []string // one an edge
}

// Pair is a point with two parts, for [Tensor].
type Pair[A, B any] struct {
	First  A
	Second B
}

// Index is a row number of a [Precomputed] matrix.
type Index int

// Indices returns the sample 0, 1, …, n−1 for a [Precomputed] kernel.
func Indices(n int) []Index {
	X := make([]Index, max(n, 0))
	for i := range X {
		X[i] = Index(i)
	}
	return X
}

// Rows copies a gonum matrix into a sample, one point a row. [Dense] is the way back.
func Rows(m mat.Matrix) []Vec {
	K, isGram := m.(*Gram)
	if isGram {
		return linalg.Rows(K.core().Dense())
	}
	X := linalg.Rows(linalg.NewMatrix(m.Dims()))
	for i, x := range X {
		mat.Row(x, i, m)
	}
	return X
}

// Dense copies a sample into a gonum matrix, one row a point. It panics if the
// rows differ in length or hold NaN or ±Inf.
func Dense(X []Vec) *mat.Dense { return linalg.Dense(sample.Matrix(X)) }

// Scalars returns a sample of points on the line, one for each number.
func Scalars(values ...float64) []Vec { return sample.Scalars(values) }

// Column returns feature j of each point. It panics if a point has no such feature.
func Column(X []Vec, j int) Vec {
	column := make(Vec, len(X))
	for i, x := range X {
		if j < 0 || j >= len(x) {
			fail.Now("row %d has no column %d; it has %s, counted from 0", i, j, words.Count(len(x), "value"))
		}
		column[i] = x[j]
	}
	return column
}

// LogSpace returns n numbers from lo to hi, each a fixed multiple of the last,
// rounded to 12 digits. It panics unless both are above 0 and n ≥ 2.
func LogSpace(lo, hi float64, n int) []float64 {
	require.Positive("LogSpace's first number", lo)
	require.Positive("LogSpace's last number", hi)
	values := floats.LogSpan(spaceFor("LogSpace", n), lo, hi)
	for i, v := range values {
		values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64) // just written, so valid
	}
	return values
}

// LinSpace returns n evenly spaced numbers from lo to hi. It panics unless both
// are finite and n ≥ 2.
func LinSpace(lo, hi float64, n int) []float64 {
	require.Numbers("LinSpace's ends", []float64{lo, hi})
	return floats.Span(spaceFor("LinSpace", n), lo, hi)
}

func spaceFor(name string, n int) []float64 {
	require.AtLeast(name+"'s count", n, 2)
	require.Memory(name+" of "+words.Count(n, "number"), 8*float64(n), "ask for fewer")
	return make([]float64, n)
}
