package datasets

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/modelfile"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/kml"
)

// SaveModel is [kml.Save], but the file also holds how train was read: its columns, categories and
// fill values, and the names of its classes. With that file alone, [LoadModel] and the command
// "kernelbook predict" predict from a raw data file. [kml.Load] still opens it.
//
// The model must have been fitted to rows of train as they are, so give it any scaling by Preprocess.
func SaveModel[T, Y any](path string, model any, train Set[T, Y]) error {
	_, isClassified := any(train.Y).([]int)
	set := trainingRows{points: sample.Of(train.X), target: train.Target, isClassified: isClassified}
	set.trainingSet = trainingSet{features: train.Features, classes: train.Classes, schema: train.schema}
	return saveModel(path, model, set)
}

func saveModel(path string, model any, train trainingRows) error {
	data, err := marshal(model)
	if err != nil {
		return err
	}
	err = fail.Try(func() {
		source := train.source()
		data = modelfile.WithSource(data, source)
		train.requireFitted(decodeModel(data).core) // which also shows that the file will open
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

func marshal(model any) ([]byte, error) {
	m, isModel := model.(interface {
		Err() error
		MarshalBinary() ([]byte, error)
	})
	value := reflect.ValueOf(model)
	if !isModel || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, fmt.Errorf("SaveModel needs a model from a learner's Fit or a search's Model, not a %T", model)
	}
	return m.MarshalBinary()
}

// Model is a model with its training set's columns. It predicts from a raw data file.
type Model struct {
	core   *learn.Model
	source *modelfile.Source
}

// LoadModel reads a file that [SaveModel] wrote.
func LoadModel(path string) (m *Model, err error) {
	err = modelfile.ReadFile(path, func(data []byte) { m = decodeModel(data) })
	return m, err
}

// pointTypes are those that a data file can be read as.
var pointTypes = []reflect.Type{reflect.TypeFor[kml.Vec](), reflect.TypeFor[kml.SparseVec](), reflect.TypeFor[string]()}

func decodeModel(data []byte) *Model {
	outline := modelfile.OutlineOf(data)
	pointType, source := outline.PointType, outline.Source
	at := slices.IndexFunc(pointTypes, func(t reflect.Type) bool { return t.String() == pointType })
	if at < 0 {
		failf("the model's points are of the type %s, which no data file holds; use kml.Save and kml.Load", pointType)
	}
	if source == nil {
		failf("the model does not know its columns, because kml.Save wrote it; " +
			"load it and its training set, and save it with datasets.SaveModel(path, model, train)")
	}
	if outline.NeedsParts {
		failf("the model's kernel holds a Go function, which a file cannot; use kml.Save, and kml.Load with its parts")
	}
	m := &Model{core: modelfile.Decode(data, pointTypes[at], nil), source: source}
	if !m.isClassifier() && !m.isRegressor() {
		failf("a %s model predicts neither a class nor one target; use kml.Save and kml.Load", m.core.Result.Kind())
	}
	for _, label := range m.core.Classes {
		if source.Classes != nil && (label < 0 || label >= len(source.Classes)) {
			failf("the model has the class %d, but the set's are numbered 0 to %d; give the set that it was trained on",
				label, len(source.Classes)-1)
		}
	}
	if m.readsText() && (source.Table == nil || len(source.Table.Columns) != 1) {
		failf("a model of strings needs a set with one column of text")
	}
	return m
}

func (m *Model) isClassifier() bool { return m.core.Classes != nil }

func (m *Model) isRegressor() bool {
	return slices.Contains([]string{"Ridge", "SVR", "GP"}, m.core.Result.Kind())
}

func (m *Model) readsText() bool { return m.core.Points.PointType() == reflect.TypeFor[string]() }

func (m *Model) readsSparse() bool { return sample.IsSparse(m.core.Points.PointType()) }

var errNoModel = errors.New("there is no model; get one from LoadModel, and check its error")

// Columns returns the names of the columns that a table must have. It is nil if the model reads LIBSVM files.
func (m *Model) Columns() (names []string) {
	if m.source.Table == nil {
		return nil
	}
	for _, c := range m.source.Table.Columns {
		names = append(names, c.Name)
	}
	return names
}

// Classes returns the names of the classes that the model can predict, or nil if it predicts a number.
func (m *Model) Classes() (names []string) {
	for _, label := range m.core.Classes {
		if m.source.Classes == nil {
			names = append(names, fmt.Sprint(label))
		} else {
			names = append(names, m.source.Classes[label])
		}
	}
	return names
}

// Summary says what the model is, what it reads and what it predicts.
func (m *Model) Summary() kml.Summary {
	s := kml.Summary{Title: m.core.Learner}
	add := func(name, value string) {
		if value != "" {
			s.Rows = append(s.Rows, []string{name, value})
		}
	}
	add("predicts", m.source.Target)
	if m.isClassifier() {
		add("classes", quoteList(m.Classes()))
	}
	if m.source.Table != nil {
		add("columns", quoteList(m.Columns()))
	} else {
		add("reads", "a LIBSVM file with "+plural(m.source.LIBSVM.Width, "feature"))
	}
	add("training rows", withCommas(m.core.Rows))
	return s
}

// String lays the summary out for a terminal.
func (m *Model) String() string { return m.Summary().String() }
