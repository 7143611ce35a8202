package kml

import (
	"reflect"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/modelfile"
)

// slot is where a public model keeps its outcome, and what may go there.
type slot struct {
	outcome *outcome
	point   reflect.Type
	like    learn.Result // a nil pointer of the right type
}

// storable is a pointer to any public model.
type storable interface{ slot() slot }

// newModel returns a zero model if M is a pointer, and otherwise M's zero value.
func newModel[M any]() (m M) {
	t := reflect.TypeFor[M]()
	if t.Kind() == reflect.Pointer {
		return reflect.New(t.Elem()).Convert(t).Interface().(M)
	}
	return m
}

// decode reads a model with the parts that a user handed back.
func decode(data []byte, point reflect.Type, parts []any) *learn.Model {
	var kernels []*kernel.Kernel
	for i, part := range parts {
		k, isKernel := part.(interface{ core() *kernel.Kernel })
		if !isKernel {
			fail.Now("part %d is a %T; a part is a kernel made by Custom or Compose", i, part)
		}
		kernels = append(kernels, k.core())
	}
	return modelfile.Decode(data, point, kernels)
}

// restore fills the slot from a file's bytes.
func (s slot) restore(data []byte, parts []any) {
	m := decode(data, s.point, parts)
	if m.Result.Kind() != s.like.Kind() {
		fail.Now("the model is a *kml.%sModel, not a *kml.%sModel; load it as that type", m.Result.Kind(), s.like.Kind())
	}
	*s.outcome = outcome{fitted: m}
}

// unmarshal is every model's UnmarshalBinary.
func (s slot) unmarshal(data []byte) error { return Try(func() { s.restore(data, nil) }) }

// Save writes a model to a file, with its kernel and its scaling. It replaces the
// file atomically. On the same kind of CPU, the loaded model's results are the
// same to the bit. Points of a type of your own must survive encoding/json.
func Save(path string, model any) error {
	m, isModel := model.(interface {
		core() *learn.Model
		MarshalBinary() ([]byte, error)
	})
	v := reflect.ValueOf(model)
	if !isModel || v.Kind() == reflect.Pointer && v.IsNil() {
		return fail.Errorf("Save needs a model from a learner's Fit or a search's Model, but got a %T that is none", model)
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
	target, isModel := any(m).(storable)
	if !isModel {
		return none, fail.Errorf("Load needs a pointer to a model's type, such as *kml.SVMModel[kml.Vec], not %v; "+
			"for any classifier, use LoadClassifier", reflect.TypeFor[M]())
	}
	err := modelfile.ReadFile(path, func(data []byte) { target.slot().restore(data, parts) })
	if err != nil {
		return none, err
	}
	return m, nil
}

// LoadClassifier is [Load] for any kind of classifier, whichever the file holds.
func LoadClassifier[T any](path string, parts ...any) (c Classifier[T], err error) {
	candidates := []storable{new(SVMModel[T]), new(KLRModel[T]), new(KFDModel[T]), new(GPClassifierModel[T])}
	err = modelfile.ReadFile(path, func(data []byte) {
		m := decode(data, reflect.TypeFor[T](), parts)
		for _, candidate := range candidates {
			s := candidate.slot()
			if s.like.Kind() == m.Result.Kind() {
				*s.outcome = outcome{fitted: m}
				c = candidate.(Classifier[T])
				return
			}
		}
		fail.Now("the model is a *kml.%sModel, which is not a classifier; use Load", m.Result.Kind())
	})
	return c, err
}
