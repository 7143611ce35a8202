package chart

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

func throughJSON(t *testing.T, v any) any {
	t.Helper()
	encoded, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	var decoded any
	err = json.Unmarshal(encoded, &decoded)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestPlainAgreesWithEncodingJSON(t *testing.T) {
	pie := charts.NewPie().AddSeries("shares", []opts.PieData{{Name: "a", Value: float32(0.1)}, {Value: 0}},
		charts.WithLabelOpts(opts.Label{Show: opts.Bool(false)}),
		charts.WithMarkLineNameTypeItemOpts(opts.MarkLineNameTypeItem{Name: "mean", Type: "average"}))
	got := throughJSON(t, plain(pie.JSON()))
	want := throughJSON(t, pie.JSON())
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRoundingIsTooSmallToSee(t *testing.T) {
	cases := []struct {
		axis        scene.Axis
		value, want float64
	}{
		{axis: scene.Axis{Max: 5}, value: math.Pi, want: 3.142},
		{axis: scene.Axis{Min: 1e9, Max: 1e9 + 5}, value: 1e9 + math.Pi, want: 1000000003.142},
		{axis: scene.Axis{Min: 1e-20, Max: 1, Log: true}, value: math.Pi * 1e-18, want: 3.1e-18},
		{axis: scene.Axis{Max: math.Pi}, value: math.Pi, want: math.Pi},
	}
	for _, c := range cases {
		got := roundOnAxis(c.value, c.axis, 1e-3)
		if got != c.want {
			t.Errorf("%v on %+v became %v, want %v", c.value, c.axis, got, c.want)
		}
	}
}
