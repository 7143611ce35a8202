// Package chart draws a scene with ECharts.
//
// [Chart] turns a panel into a go-echarts chart. Whatever go-echarts has no field for
// travels in one more option, named "kernelbook". In the browser, the files in the folder
// script add what depends on the reader: the theme, the room, the zoom and the pointer.
package chart

import (
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// Chart returns one panel as a chart that a user may change.
func Chart(p scene.Panel, font scene.Font) *charts.Line {
	c := charts.NewLine()
	c.SetGlobalOptions(
		charts.WithInitializationOpts(opts.Initialization{
			Width:     fmt.Sprintf("%.0fpx", p.Width),
			Height:    fmt.Sprintf("%.0fpx", p.Height),
			PageTitle: p.Title,
		}),
		charts.WithAnimation(false),
		charts.WithTitleOpts(opts.Title{Title: p.Title}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true)}),
		// The script opens the tooltip, since ECharts would only do so at data points.
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), TriggerOn: "none"}),
		charts.WithToolboxOpts(opts.Toolbox{Show: opts.Bool(true)}),
	)
	addAxes(c, p)
	if p.Colors != nil {
		// The bar measures shares of the scale, whose ends may not fit a float32.
		c.SetGlobalOptions(charts.WithVisualMapOpts(opts.VisualMap{Type: "continuous", Max: 1}))
	}

	more := newExtras(p, font)
	for i, layer := range p.Layers {
		series, details := newSeries(p, layer)
		series.Id = fmt.Sprint("layer", i)
		c.MultiSeries = append(c.MultiSeries, series)
		more.Layers[series.Id] = details
	}
	c.Accept(visitor{extras: more})
	c.AddJSFuncs(adoptScript())
	return c
}

func addAxes(c *charts.Line, p scene.Panel) {
	if p.Cube != nil {
		hidden := opts.Bool(false)
		c.XAxisList[0] = opts.XAxis{Type: "value", Show: hidden}
		c.YAxisList[0] = opts.YAxis{Type: "value", Show: hidden}
		return
	}
	c.XAxisList[0] = opts.XAxis{
		Type: axisType(p.X), Name: p.X.Label, Min: p.X.Min, Max: p.X.Max, Inverse: opts.Bool(p.X.Downward),
	}
	c.YAxisList[0] = opts.YAxis{
		Type: axisType(p.Y), Name: p.Y.Label, Min: p.Y.Min, Max: p.Y.Max, Inverse: opts.Bool(p.Y.Downward),
	}
	if p.Shares {
		c.ExtendYAxis(opts.YAxis{Type: "value", Position: "right", Min: 0, Max: 1})
	}
}

func axisType(a scene.Axis) string {
	if a.Log {
		return "log"
	}
	return "value"
}

// visitor has the last word on a chart's options, whenever its JSON method is called.
type visitor struct {
	charts.BaseConfigurationVisitor
	extras extras
}

// Visit adds the extras, and makes the options safe for go-echarts' own Render.
func (v visitor) Visit(options map[string]any) {
	options["kernelbook"] = v.extras
	for key, value := range options {
		options[key] = mapStrings(key, plain(value), protectText)
	}
}
