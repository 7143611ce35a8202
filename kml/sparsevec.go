package kml

// SparseVec is a vector that lists only its non-zero coordinates: coordinate
// Index[i] is Value[i]. Indices count from 0 and ascend. [Sparse] lifts a kernel
// to such vectors.
type SparseVec struct {
	Index []int
	Value []float64
}
