// Package sample holds a list of points of any type, and checks dense and sparse vectors.
//
// A notebook compiles generic code anew for every cell. So kml's generic types only wrap
// their []T in a Sample, and the work is done by code that is not generic.
package sample

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Sample holds a []T for some T. The zero value has no points and no type.
type Sample struct{ List any }

// Of wraps a slice without copying it.
func Of(list any) Sample { return Sample{List: list} }

// Len returns the number of points.
func (s Sample) Len() int {
	if s.List == nil {
		return 0
	}
	return reflect.ValueOf(s.List).Len()
}

// PointType returns T.
func (s Sample) PointType() reflect.Type { return reflect.TypeOf(s.List).Elem() }

// Pick returns the points at the given places, sharing their storage.
func (s Sample) Pick(at []int) Sample {
	X, isDense := s.List.([]Vec)
	if isDense {
		return Of(seq.Pick(X, at))
	}
	from := reflect.ValueOf(s.List)
	out := reflect.MakeSlice(from.Type(), len(at), len(at))
	for k, i := range at {
		out.Index(k).Set(from.Index(i))
	}
	return Of(out.Interface())
}

// Concat returns the points of s followed by those of t, sharing their storage.
func (s Sample) Concat(t Sample) Sample {
	first := reflect.ValueOf(s.List)
	clipped := first.Slice3(0, first.Len(), first.Len()) // so that appending does not write into s
	return Of(reflect.AppendSlice(clipped, reflect.ValueOf(t.List)).Interface())
}

// Field returns one field of each point of a sample of structs.
func (s Sample) Field(which int) Sample {
	structs := reflect.ValueOf(s.List)
	listType := reflect.SliceOf(s.PointType().Field(which).Type)
	out := reflect.MakeSlice(listType, structs.Len(), structs.Len())
	for i := range structs.Len() {
		out.Index(i).Set(structs.Index(i).Field(which))
	}
	return Of(out.Interface())
}

// Clone returns a copy that shares nothing but what lies behind pointers,
// interfaces and unexported fields.
func (s Sample) Clone() Sample {
	X, isDense := s.List.([]Vec)
	if isDense {
		return Of(CloneRows(X))
	}
	list := reflect.New(reflect.TypeOf(s.List)).Elem()
	list.Set(reflect.ValueOf(s.List))
	detach(list)
	return Of(list.Interface())
}

// detach replaces the slices and maps in v by copies.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		if v.IsNil() {
			return
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		element := v.Type().Elem().Kind()
		if element <= reflect.Complex128 { // booleans and numbers hold nothing more to copy
			return
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				detach(v.Field(i))
			}
		}
	case reflect.Map:
		if v.IsNil() {
			return
		}
		out := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, old := range v.Seq2() {
			value := reflect.New(old.Type()).Elem()
			value.Set(old)
			detach(value)
			out.SetMapIndex(key, value)
		}
		v.Set(out)
	}
}
