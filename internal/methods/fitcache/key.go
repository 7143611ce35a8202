package fitcache

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
)

// KeyOf returns the SHA-256 hash of this encoding of the inputs, in which different inputs give
// different bytes:
//
//	integer         8 bytes, little-endian
//	float           its 8 bytes as a float64
//	string          its length, then its bytes
//	bool            the string "true" or "false"
//	slice, array    its length, or −1 if it is nil, then each element
//	map             the same, with its keys and values in the order of their encodings
//	struct          each field in turn
//	interface       the name of the type that it holds, then that value
//	kernel          its Spec, or only its checksum if it has one
//	learner         all but its watcher
//
// ok is false if the inputs hold anything else, such as a pointer or a user's function,
// because nothing shows whether that is the same from one run to the next.
func KeyOf(inputs ...any) (key []byte, ok bool) {
	digest := sha256.New()
	e := &encoder{out: digest, ok: true}
	e.value(reflect.ValueOf(inputs))
	e.flush()
	return digest.Sum(nil), e.ok
}

type encoder struct {
	out     hash.Hash // nil to keep all the bytes in pending
	pending []byte
	ok      bool
}

func (e *encoder) flush() {
	e.out.Write(e.pending)
	e.pending = e.pending[:0]
}

func (e *encoder) word(v uint64) { e.pending = binary.LittleEndian.AppendUint64(e.pending, v) }

func (e *encoder) text(s string) {
	e.word(uint64(len(s)))
	e.pending = append(e.pending, s...)
}

var (
	kernelType  = reflect.TypeFor[*kernel.Kernel]()
	watcherType = reflect.TypeFor[progress.Watcher]()
	floatsType  = reflect.TypeFor[[]float64]()
)

func (e *encoder) value(v reflect.Value) {
	if e.out != nil && len(e.pending) > 1<<14 {
		e.flush()
	}
	switch {
	case !e.ok, v.Type() == watcherType:
	case v.Type() == kernelType && v.CanInterface():
		e.kernel(v.Interface().(*kernel.Kernel))
	case v.Kind() == reflect.Bool:
		e.text(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		e.word(uint64(v.Int()))
	case v.CanUint():
		e.word(v.Uint())
	case v.CanFloat():
		e.word(math.Float64bits(v.Float()))
	case v.Kind() == reflect.String:
		e.text(v.String())
	default:
		e.composite(v)
	}
}

func (e *encoder) composite(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			e.value(v.Field(i))
		}
	case reflect.Array:
		e.elements(v)
	case reflect.Slice, reflect.Map, reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			e.word(math.MaxUint64)
			return
		}
		e.reference(v)
	default:
		e.ok = false
	}
}

// reference encodes a slice, a map, an interface or a pointer that is not nil.
func (e *encoder) reference(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		e.elements(v)
	case reflect.Map:
		e.entries(v)
	case reflect.Interface:
		e.text(v.Elem().Type().String())
		e.value(v.Elem())
	default:
		e.ok = false
	}
}

func (e *encoder) elements(v reflect.Value) {
	e.word(uint64(v.Len()))
	if v.Type() == floatsType && v.CanInterface() { // the bulk of most inputs, so it has a faster route
		for _, x := range v.Interface().([]float64) {
			e.word(math.Float64bits(x))
		}
		return
	}
	for i := range v.Len() {
		e.value(v.Index(i))
	}
}

func (e *encoder) entries(v reflect.Value) {
	var encoded []string
	for key, value := range v.Seq2() {
		entry := &encoder{ok: true}
		entry.value(key)
		entry.value(value)
		encoded = append(encoded, string(entry.pending))
		e.ok = e.ok && entry.ok
	}
	slices.Sort(encoded)
	e.value(reflect.ValueOf(encoded))
}

func (e *encoder) kernel(k *kernel.Kernel) {
	if k == nil {
		e.ok = false
		return
	}
	checksum := k.Checksum()
	e.text(checksum)
	if checksum == "" {
		e.value(reflect.ValueOf(k.Spec()))
	}
}
