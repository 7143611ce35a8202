package datasets

import (
	"reflect"
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/modelfile"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// This file turns a training set into the source that a model's file stores, and that back into settings.

// trainingRows is a Set without its type parameters.
type trainingRows struct {
	trainingSet
	points       sample.Sample
	target       string
	isClassified bool
}

// source describes how the set was read.
func (s trainingRows) source() *modelfile.Source {
	if s.points.Len() == 0 {
		failf("the training set has no rows; give the set that the model was trained on")
	}
	source := &modelfile.Source{Features: s.features, Classes: s.classes, Target: s.target}
	switch {
	case s.schema != nil && s.schema.columns == nil:
		source.LIBSVM = &modelfile.LIBSVMSource{Width: s.schema.width, Base: s.schema.base}
	case s.schema != nil:
		source.Table = s.schema.tableSource(s.features)
	case sample.IsSparse(s.points.PointType()):
		source.LIBSVM = &modelfile.LIBSVMSource{Base: 1}
	default:
		read := s.schemaAsSaved()
		source.Features = featureNames(read.columns)
		source.Table = read.tableSource(source.Features)
	}
	return source
}

// schemaAsSaved returns the schema of a set that came from no file: that of the table that Save would write.
func (s trainingRows) schemaAsSaved() *schema {
	means := []float64{0}
	X, isDense := s.points.List.([][]float64)
	if isDense {
		means, _ = featureMeans(X, sample.Width(X))
	}
	read := &schema{hadHeader: len(s.features) == len(means), tableWidth: len(means) + 1, labelAt: len(means)}
	names := s.features
	if !read.hadHeader {
		names = defaultNames(len(means))
	}
	for j, name := range names {
		read.columns = append(read.columns, column{name: name, at: j, mean: means[j]})
	}
	return read
}

// tableSource keeps the columns that the features come from.
func (s *schema) tableSource(features []string) *modelfile.TableSource {
	t := &modelfile.TableSource{Named: s.hadHeader, Width: s.tableWidth, LabelAt: s.labelAt, Dates: s.dates}
	if s.gaps.missing != nil {
		t.Missing = &s.gaps.missing
	}
	t.FillsMean = s.gaps.fill && s.gaps.fillMean
	if s.gaps.fill && !s.gaps.fillMean {
		t.Fill = &s.gaps.fillValue
	}

	isRead := indexOf(featureNames(s.columns))
	for _, name := range features {
		if _, ok := isRead[name]; !ok {
			failf("the feature %q comes from no column of the set's file; leave the set's Features as they were read", name)
		}
	}
	isUsed := indexOf(features)
	for _, c := range s.columns {
		used := slices.ContainsFunc(c.featureNames(), func(name string) bool {
			_, ok := isUsed[name]
			return ok
		})
		if used {
			stored := modelfile.SourceColumn{Name: c.name, At: c.at, Categories: c.categories, Unit: string(c.unit), Mean: c.mean}
			t.Columns = append(t.Columns, stored)
		}
	}
	return t
}

// requireFitted fails unless the model seems to have been fitted to rows of the set.
// It looks for a few of the points that the model keeps.
func (s trainingRows) requireFitted(m *learn.Model) {
	if s.points.PointType() != m.Points.PointType() || s.isClassified != (m.Classes != nil) {
		failf("the set's points or labels are not of the model's kind; give the set that it was trained on")
	}
	all := reflect.ValueOf(s.points.List)
	kept := reflect.ValueOf(m.Points.List)
	for _, k := range seq.Evenly(kept.Len(), 5) {
		found := false
		for i := 0; i < all.Len() && !found; i++ {
			found = samePoint(all.Index(i).Interface(), kept.Index(k).Interface())
		}
		if !found {
			failf("the model was fitted to points that are not in the set; give the whole set that it was trained on. " +
				"If you scaled the points yourself, fit again with Preprocess, so that new rows are scaled too")
		}
	}
}

// samePoint compares two points of one of the pointTypes.
func samePoint(a, b any) bool {
	switch a := a.(type) {
	case sample.Vec:
		return slices.Equal(a, b.(sample.Vec))
	case kml.SparseVec:
		other := b.(kml.SparseVec)
		return slices.Equal(a.Index, other.Index) && slices.Equal(a.Value, other.Value)
	}
	return a == b
}

// settingsOf returns the settings under which a file is read as the training set's was.
func settingsOf(source *modelfile.Source) (s settings) {
	read := &schema{}
	s.like = &trainingSet{features: source.Features, schema: read}
	if source.LIBSVM != nil {
		read.width = source.LIBSVM.Width
		read.base = source.LIBSVM.Base
		return s
	}
	t := source.Table
	read.hadHeader = t.Named
	read.tableWidth = t.Width
	read.labelAt = t.LabelAt
	read.dates = t.Dates
	for _, c := range t.Columns {
		stored := column{name: c.Name, at: c.At, categories: c.Categories, unit: unit(c.Unit), mean: c.Mean}
		read.columns = append(read.columns, stored)
	}
	if t.Missing != nil {
		s.missing = append([]string{}, *t.Missing...)
	}
	s.fill = t.FillsMean || t.Fill != nil
	s.fillMean = t.FillsMean
	if t.Fill != nil {
		s.fillValue = *t.Fill
	}
	return s
}
