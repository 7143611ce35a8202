package play

import (
	"encoding/json"

	"github.com/kernelbook/kernelbook/kml"
)

// request is what the page asks for: by default, the state's [Answer].
type request struct {
	State   State  `json:"state"`
	Section *int   `json:"section"` // or the kernel's section at this point
	DataSet string `json:"dataSet"` // or the state with these points
}

// DataSet is some points that the reader can pick.
type DataSet struct {
	Name         string
	IsRegression bool
	State        func() State
}

// DataSets is filled in by the browser's program, so that cells need not link the data.
var DataSets []DataSet

func (s State) dataSetNames() (names []string) {
	for _, set := range DataSets {
		if set.IsRegression == s.IsRegression() {
			names = append(names, set.Name)
		}
	}
	return names
}

// withDataSet keeps the settings, except for σ, which must suit the new points.
func (s State) withDataSet(name string) State {
	for _, set := range DataSets {
		if set.Name == name {
			fresh := set.State()
			fresh.Settings = s.with("sigma", fresh.number("sigma")).Settings
			return fresh
		}
	}
	return s
}

// Reply answers a request from the page. Both are JSON.
func Reply(text []byte) ([]byte, error) {
	var r request
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, err
	}
	switch {
	case r.DataSet != "":
		return json.Marshal(r.State.withDataSet(r.DataSet))
	case r.Section != nil:
		var section struct {
			Shapes []Shape `json:"shapes"`
			Key    string  `json:"key"`
		}
		// A kernel that overflows has no section to show, and the answer has said why.
		_ = kml.Try(func() { section.Shapes, section.Key = r.State.Section(*r.Section) })
		return json.Marshal(section)
	}
	return json.Marshal(r.State.Answer())
}
