package kml

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
)

// storable is a pointer to any model.
type storable interface {
	kind() string
	set(outcome)
	restore(data []byte, kind string, parts []any) error
}

func (o *outcome) set(to outcome) { *o = to }

// newModel returns a zero model if M is a pointer, and otherwise M's zero value.
func newModel[M any]() (m M) {
	if t := reflect.TypeFor[M](); t.Kind() == reflect.Pointer {
		return reflect.New(t.Elem()).Convert(t).Interface().(M)
	}
	return m
}

// MarshalBinary returns what [Save] writes.
func (o outcome) MarshalBinary() (data []byte, err error) {
	err = Try(func() { data = encodeModel(o.core()) })
	return data, err
}

func (m *model[T]) restore(data []byte, kind string, parts []any) error {
	return Try(func() {
		f := decodeModel(data, reflect.TypeFor[T](), parts)
		if f.Model != kind {
			failf("the model is a *kml.%sModel, not a *kml.%sModel; load it as that type", f.Model, kind)
		}
		m.set(outcome{fitted: f})
	})
}

// Save writes a model to a file, with its kernel and its scaling. It replaces the
// file atomically. On the same kind of CPU, the loaded model's results are the
// same to the bit. Points of a type of your own must survive encoding/json.
func Save(path string, model any) error {
	m, ok := model.(interface {
		core() *fitted
		MarshalBinary() ([]byte, error)
	})
	if v := reflect.ValueOf(model); !ok || v.Kind() == reflect.Pointer && v.IsNil() {
		return errorf("Save needs a model from a learner's Fit or a search's Model, but got a %T that is none", model)
	}
	data, err := m.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// Load reads a model that [Save] wrote. M is its type:
//
//	svm, err := kml.Load[*kml.SVMModel[kml.Vec]]("svm.kml")
//
// A file cannot hold a function, so the parts hand back the model's [Custom] and
// [Compose] kernels, or any kernels that contain them. They are matched by name.
func Load[M any](path string, parts ...any) (M, error) {
	var none M
	m := newModel[M]()
	target, ok := any(m).(storable)
	if !ok {
		return none, errorf("Load needs a pointer to a model's type, such as *kml.SVMModel[kml.Vec], not %v; for any classifier, use LoadClassifier", reflect.TypeFor[M]())
	}
	if err := readModel(path, func(data []byte) error { return target.restore(data, target.kind(), parts) }); err != nil {
		return none, err
	}
	return m, nil
}

// LoadClassifier is [Load] for an SVM, KLR or KFD model, whichever the file holds.
func LoadClassifier[T any](path string, parts ...any) (c Classifier[T], err error) {
	err = readModel(path, func(data []byte) error {
		return Try(func() {
			m := newClassifier[T](outcome{fitted: decodeModel(data, reflect.TypeFor[T](), parts)})
			switch kind := m.fitted.Model; kind {
			case modelSVM:
				c = &SVMModel[T]{m}
			case modelKLR:
				c = &KLRModel[T]{m}
			case modelKFD:
				c = &KFDModel[T]{m}
			default:
				failf("the model is a *kml.%sModel, which is not a classifier; use Load", kind)
			}
		})
	})
	return c, err
}

// readModel hands a file to decode, but reads no more of a foreign or oversized
// one than its start.
func readModel(path string, decode func(data []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	data, err := io.ReadAll(io.LimitReader(file, headerBytes))
	if err != nil {
		return err
	}
	var size uint64
	if err = Try(func() {
		size = readHeader(data).size()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			requireSize(uint64(info.Size()), size)
		}
		requireMemory("the model", 4*float64(size), "load it on a larger machine")
	}); err == nil {
		whole := bytes.NewBuffer(data)
		if _, err = whole.ReadFrom(io.LimitReader(file, int64(size))); err == nil {
			err = decode(whole.Bytes())
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
