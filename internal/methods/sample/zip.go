package sample

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/fail"
)

// Zip returns the pairs (first[i], second[i]), which share the points' storage. pair is their type.
func Zip(pair reflect.Type, first, second Sample) Sample {
	n := first.Len()
	if second.Len() != n {
		fail.Now("the two views have %d and %d points; give one of each for every pair", n, second.Len())
	}
	pairs := reflect.MakeSlice(reflect.SliceOf(pair), n, n)
	for field, half := range []Sample{first, second} {
		list := reflect.ValueOf(half.List)
		for i := range n {
			pairs.Index(i).Field(field).Set(list.Index(i))
		}
	}
	return Of(pairs.Interface())
}
