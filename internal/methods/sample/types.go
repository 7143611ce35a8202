package sample

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Model files name their point types as kml.Graph, kml.SparseVec and so on, so package
// kml must declare those types, and the packages below it cannot import them. This file
// declares twins with the same fields, and views a list of one as a list of the other.

// Vec is a point of ℝⁿ.
type Vec = []float64

// SparseVec is the twin of kml.SparseVec: coordinate Index[i] is Value[i].
type SparseVec struct {
	Index []int
	Value []float64
}

// Graph is the twin of kml.Graph.
type Graph struct {
	Labels []string
	Edges  [][2]int
}

// IsDense reports whether points of the type are dense vectors.
func IsDense(point reflect.Type) bool { return point == reflect.TypeFor[Vec]() }

// IsSparse reports whether points of the type are sparse vectors.
func IsSparse(point reflect.Type) bool { return isTwin[SparseVec](point) }

// IsText reports whether points of the type are strings.
func IsText(point reflect.Type) bool { return point == reflect.TypeFor[string]() }

// IsGraph reports whether points of the type are graphs.
func IsGraph(point reflect.Type) bool { return isTwin[Graph](point) }

// IsIndex reports whether points of the type are row numbers.
func IsIndex(point reflect.Type) bool { return isTwin[int](point) }

// IsSet reports whether points of the type are slices that can stand for sets.
func IsSet(point reflect.Type) bool {
	return point.Kind() == reflect.Slice && point.Elem().Comparable()
}

// IsPair reports whether points of the type are like kml.Pair.
func IsPair(point reflect.Type) bool {
	if point.Kind() != reflect.Struct || point.NumField() != 2 {
		return false
	}
	return point.Field(0).Name == "First" && point.Field(1).Name == "Second"
}

// Dense returns the points, which must be dense vectors.
func (s Sample) Dense() []Vec { return s.List.([]Vec) }

// Sparse returns the points, which must be sparse vectors.
func (s Sample) Sparse() []SparseVec { return view[SparseVec](s) }

// Graphs returns the points, which must be graphs.
func (s Sample) Graphs() []Graph { return view[Graph](s) }

// Indices returns the points, which must be row numbers.
func (s Sample) Indices() []int { return view[int](s) }

// isTwin reports whether a type has the underlying type of E, and so its layout in memory.
func isTwin[E any](point reflect.Type) bool {
	twin := reflect.TypeFor[E]()
	return point.Kind() == twin.Kind() && point.ConvertibleTo(twin)
}

// view returns the sample's list as a []E that shares its storage.
func view[E any](s Sample) []E {
	if !isTwin[E](s.PointType()) {
		panic(fmt.Sprintf("sample: a %T is not a list of %v", s.List, reflect.TypeFor[E]()))
	}
	list := reflect.ValueOf(s.List)
	return unsafe.Slice((*E)(list.UnsafePointer()), list.Len())
}
