package chart

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

var kindNames = map[scene.Kind]string{
	scene.Line:      "line",
	scene.Outline:   "outline",
	scene.Points:    "points",
	scene.Area:      "area",
	scene.Bars:      "bars",
	scene.ErrorBars: "errorBars",
	scene.Arrow:     "arrow",
	scene.Label:     "label",
	scene.HeatMap:   "heatMap",
}

// layerExtras is the part of a layer that its series cannot hold.
type layerExtras struct {
	Kind  string        `json:"kind"`
	Owner string        `json:"owner,omitempty"`
	Style style         `json:"style"`
	Paths [][][]float64 `json:"paths"` // of a custom series
	Tips  []string      `json:"tips,omitempty"`
	Text  string        `json:"text,omitempty"`
	Cells *cells        `json:"cells,omitempty"`
	Side  []float64     `json:"side,omitempty"`
}

type cells struct {
	Rows     int       `json:"rows"`
	Cols     int       `json:"cols"`
	Values   []float64 `json:"values"`
	Labels   []string  `json:"labels,omitempty"`
	RowNames []string  `json:"rowNames,omitempty"`
	ColNames []string  `json:"colNames,omitempty"`
}

// newSeries returns a layer as a line, scatter or custom series.
func newSeries(p scene.Panel, l scene.Layer) (charts.SingleSeries, layerExtras) {
	look := newStyle(l.Style)
	series := charts.SingleSeries{Name: l.Name}
	if l.OnShares {
		series.YAxisIndex = 1
	}
	more := layerExtras{
		Kind: kindNames[l.Kind], Owner: l.Owner, Style: look, Paths: [][][]float64{}, Tips: l.Tips, Text: l.Text,
	}
	if p.Cube != nil {
		more.Side = inCube(l.Side)
	}

	paths := roundPaths(p, l)
	switch l.Kind {
	case scene.Line, scene.Outline:
		series.Type = "line"
		series.Data = joinPaths(paths)
		series.ShowSymbol = opts.Bool(false)
		series.LineStyle = &opts.LineStyle{Color: look.Stroke[0], Width: float32(look.Width)}
	case scene.Points:
		series.Type = "scatter"
		series.Data = joinPaths(paths)
		series.SymbolSize = look.Size
		series.ItemStyle = &opts.ItemStyle{
			Color: look.Fill[0], BorderColor: look.Stroke[0], BorderWidth: float32(look.Width), Opacity: opts.Float(1),
		}
	default:
		series.Type = "custom"
		series.RenderItem = opts.FuncOpts("function () {}") // the script puts the real one in its place
		more.Paths = paths
	}
	if l.Cells != nil {
		more.Cells = newCells(l.Cells, p.Colors)
	}
	return series, more
}

// joinPaths returns the points of all the paths, with an empty point for each gap.
func joinPaths(paths [][][]float64) [][]float64 {
	points := [][]float64{}
	for i, path := range paths {
		if i > 0 {
			points = append(points, []float64{})
		}
		points = append(points, path...)
	}
	return points
}

// roundPaths returns a layer's coordinates without the digits that no zoom could show.
func roundPaths(p scene.Panel, l scene.Layer) [][][]float64 {
	share := 1e-6
	if l.Kind == scene.Area || l.Kind == scene.Outline {
		share = 1e-5 // these have many points, and no values to read
	}
	y := p.Y
	if l.OnShares {
		y = scene.Axis{Min: 0, Max: 1}
	}
	round := func(at geom.Point) []float64 {
		return []float64{roundOnAxis(at.X, p.X, share), roundOnAxis(at.Y, y, share)}
	}
	if p.Cube != nil {
		round = inCube
	}

	paths := make([][][]float64, len(l.Paths))
	for i, path := range l.Paths {
		paths[i] = make([][]float64, len(path))
		for j, at := range path {
			paths[i][j] = round(at)
		}
	}
	return paths
}

func newCells(c *scene.Cells, s *scene.Scale) *cells {
	values := make([]float64, len(c.Values))
	for i, v := range c.Values {
		values[i] = roundCell(v, s)
	}
	return &cells{
		Rows: c.Rows, Cols: c.Cols, Values: values, Labels: c.Labels, RowNames: c.RowNames, ColNames: c.ColNames,
	}
}
