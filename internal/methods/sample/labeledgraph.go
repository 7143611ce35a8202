package sample

import "reflect"

// LabeledGraph holds the fields of a kml.LabeledGraph. That type has a blank field, so no type
// of another package can be its twin, and its fields are read by name.
type LabeledGraph struct {
	Graph
	EdgeLabels []string
}

// IsLabeledGraph reports whether points of the type are like kml.LabeledGraph.
func IsLabeledGraph(point reflect.Type) bool {
	if point.Kind() != reflect.Struct {
		return false
	}
	has := func(name string, want reflect.Type) bool {
		field, found := point.FieldByName(name)
		return found && field.Type == want
	}
	labels := reflect.TypeFor[[]string]()
	return has("Labels", labels) && has("Edges", reflect.TypeFor[[][2]int]()) && has("EdgeLabels", labels)
}

// LabeledGraphs returns the points, which must be graphs with labelled edges. It shares their storage.
func (s Sample) LabeledGraphs() []LabeledGraph {
	list := reflect.ValueOf(s.List)
	graphs := make([]LabeledGraph, list.Len())
	for i := range graphs {
		point := list.Index(i)
		graphs[i].Labels = point.FieldByName("Labels").Interface().([]string)
		graphs[i].Edges = point.FieldByName("Edges").Interface().([][2]int)
		graphs[i].EdgeLabels = point.FieldByName("EdgeLabels").Interface().([]string)
	}
	return graphs
}
