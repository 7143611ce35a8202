package display

import (
	"cmp"
	"image"
	"reflect"

	"github.com/go-echarts/go-echarts/v2/charts"
	"gonum.org/v1/plot"

	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/kml"
)

// This file is the way to and from gonum/plot's and go-echarts' own objects.

// From makes a figure of a *plot.Plot, a go-echarts chart or an image.Image, so that it
// can have a caption, stand in a [Row] and be saved. The value is not copied: it is drawn
// as it is when the figure is shown. Only a browser can draw a chart, so that has no
// picture, and is saved only as .html.
func From(value any) Figure {
	return newFigure(func() func(look) panel {
		if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && v.IsNil() {
			failf("the %T is nil", value)
		}
		var p panel
		switch v := value.(type) {
		case *plot.Plot:
			p = panel{kind: "a gonum plot", custom: func(c *canvas) { c.Plot = v }}
		case scene.Chart:
			p = panel{kind: "an ECharts chart", custom: func(c *canvas) { c.Chart = v }}
		case image.Image:
			if v.Bounds().Empty() {
				failf("the image is empty")
			}
			p = panel{kind: "an image", custom: func(c *canvas) { c.Image = v }}
		default:
			failf("From takes a *plot.Plot, a go-echarts chart or an image.Image, not a %T", value)
		}
		return func(look) panel { return p }
	})
}

// Gonum returns the figure's picture as a new gonum plot, to change and then to show, or
// to save through [From]. Notes and the caption are not part of it. It panics if the figure
// has an error, or several panels: take one with [Figure.Panel].
func (f Figure) Gonum() *plot.Plot {
	p, font := f.only("Gonum", func(p scene.Panel) bool { return p.Chart == nil })
	if p.Plot != nil {
		return p.Plot
	}
	return picture.Plot(p, font)
}

// ECharts returns the figure's live chart as a new go-echarts chart, to change and then
// to show. Its type is that of a line chart, but it holds series of any kind. It panics as
// [Figure.Gonum] does, and for a figure made by [From].
func (f Figure) ECharts() *charts.Line {
	isOurs := func(p scene.Panel) bool { return p.Plot == nil && p.Chart == nil && p.Image == nil }
	return chart.Chart(f.only("ECharts", isOurs))
}

// only returns the figure's one panel, which the method must be able to convert.
func (f Figure) only(method string, converts func(scene.Panel) bool) (p scene.Panel, font scene.Font) {
	err := try(func() {
		still := f.render().still()
		if len(still.Rows) > 1 || len(still.Rows[0]) > 1 {
			failf("%s needs a figure of one panel; take one with Panel(i)", method)
		}
		p, font = still.Rows[0][0], still.Font
		if !converts(p) {
			failf("%s cannot convert what From was given; use that value itself", method)
		}
		p.Title = cmp.Or(p.Title, still.Title)
	})
	return kml.Must(p, err), font
}
