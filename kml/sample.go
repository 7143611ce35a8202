package kml

import (
	"reflect"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// sample holds a []T for some T. The work in this package is done by code that
// is not generic, because a notebook compiles generic code anew for every cell.
type sample struct{ list any }

func (s sample) len() int {
	if s.list == nil {
		return 0
	}
	return reflect.ValueOf(s.list).Len()
}

// pick returns the points at the given places, sharing their storage.
func (s sample) pick(at []int) sample {
	if X, ok := s.list.([]Vec); ok {
		return sample{seq.Pick(X, at)}
	}
	from := reflect.ValueOf(s.list)
	out := reflect.MakeSlice(from.Type(), len(at), len(at))
	for k, i := range at {
		out.Index(k).Set(from.Index(i))
	}
	return sample{out.Interface()}
}

// checkVectors fails if the points are vectors that differ in length or are not finite.
func (s sample) checkVectors() {
	if rows, ok := s.list.([]Vec); ok {
		widthOf(rows)
	}
}

func (s sample) concat(t sample) sample {
	from := reflect.ValueOf(s.list)
	return sample{reflect.AppendSlice(from.Slice3(0, from.Len(), from.Len()), reflect.ValueOf(t.list)).Interface()}
}

// clone returns a copy that shares nothing but what lies behind pointers,
// interfaces and unexported fields.
func (s sample) clone() sample {
	if X, ok := s.list.([]Vec); ok {
		return sample{cloneRows(X)}
	}
	list := reflect.New(reflect.TypeOf(s.list)).Elem()
	list.Set(reflect.ValueOf(s.list))
	detach(list)
	return sample{list.Interface()}
}

// detach replaces the slices and maps in v by copies.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		if v.IsNil() {
			return
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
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

// cloneRows copies X into one block of memory.
func cloneRows(X []Vec) []Vec {
	flat, rows := slices.Concat(X...), make([]Vec, len(X))
	for i, x := range X {
		rows[i], flat = flat[:len(x):len(x)], flat[len(x):]
	}
	return rows
}

func repeat(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }
