package chart

import (
	"fmt"
	"image/color"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// extras is the part of a panel for which go-echarts has no options.
// The script's types.d.ts declares the same types.
type extras struct {
	Font        font                   `json:"font"`
	Theme       map[string]colors      `json:"theme"`
	Axes        []axis                 `json:"axes"` // x and y, or the three of a cube
	Aspect      float64                `json:"aspect,omitempty"`
	Shares      bool                   `json:"shares,omitempty"`
	Layers      map[string]layerExtras `json:"layers"` // by the id of their series
	Legend      []entry                `json:"legend"`
	LegendPlace scene.Place            `json:"legendPlace"`
	Scale       *scale                 `json:"scale,omitempty"`
	Cube        *cube                  `json:"cube,omitempty"`
}

// colors is a CSS colour for light themes and one for dark themes.
type colors [2]string

type font struct {
	Family string  `json:"family"`
	Size   float64 `json:"size"`
}

type axis struct {
	Label  string  `json:"label,omitempty"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	Log    bool    `json:"log,omitempty"`
	Down   bool    `json:"down,omitempty"`
	Whole  bool    `json:"whole,omitempty"`
	Hidden bool    `json:"hidden,omitempty"`
	Ticks  []tick  `json:"ticks"`
}

type tick struct {
	Value float64 `json:"value"`
	Label string  `json:"label"`
	Reach float64 `json:"reach,omitempty"`
}

type style struct {
	Fill   colors  `json:"fill"`
	Stroke colors  `json:"stroke"`
	Width  float64 `json:"width"`
	Dash   any     `json:"dash,omitempty"`
	Symbol int     `json:"symbol"`
	Size   float64 `json:"size"`
}

type entry struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Style style  `json:"style"`
	Line  *style `json:"line,omitempty"`
}

type scale struct {
	Lo   float64  `json:"lo"`
	Hi   float64  `json:"hi"`
	Ramp []colors `json:"ramp"`
}

type cube struct {
	Plane      [][]float64 `json:"plane"`
	PlaneStyle style       `json:"planeStyle"`
	Yaw        float64     `json:"yaw"`
	Pitch      float64     `json:"pitch"`
}

var theme = map[string]colors{
	"paper": newColors(scene.Paper),
	"ink":   newColors(scene.Ink),
	"muted": newColors(scene.Muted),
	"frame": newColors(scene.Frame),
	"rule":  newColors(scene.Rule),
}

func newExtras(p scene.Panel, f scene.Font) extras {
	e := extras{
		Font:        newFont(f),
		Theme:       theme,
		Axes:        []axis{newAxis(p.X), newAxis(p.Y)},
		Aspect:      p.Aspect,
		Shares:      p.Shares,
		Layers:      map[string]layerExtras{},
		Legend:      []entry{},
		LegendPlace: p.LegendPlace,
	}
	for _, item := range p.Legend {
		key := entry{Name: item.Name, Kind: kindNames[item.Kind], Style: newStyle(item.Style)}
		if item.Line != nil {
			key.Line = new(newStyle(*item.Line))
		}
		e.Legend = append(e.Legend, key)
	}
	if p.Colors != nil {
		e.Scale = &scale{Lo: p.Colors.Lo, Hi: p.Colors.Hi, Ramp: newRamp(p.Colors.Ramp)}
	}
	if c := p.Cube; c != nil {
		e.Axes = []axis{newAxis(c.Axes[0]), newAxis(c.Axes[1]), newAxis(c.Axes[2])}
		e.Cube = &cube{Plane: [][]float64{}, PlaneStyle: newStyle(c.PlaneStyle), Yaw: c.Yaw, Pitch: c.Pitch}
		for _, corner := range c.Plane {
			e.Cube.Plane = append(e.Cube.Plane, inCube(corner))
		}
	}
	return e
}

func newFont(f scene.Font) font {
	family := "Liberation Sans, Arial, Helvetica, DejaVu Sans, sans-serif"
	switch f.Family {
	case scene.Serif:
		family = "Liberation Serif, Times New Roman, Times, DejaVu Serif, serif"
	case scene.Mono:
		family = "Liberation Mono, Courier New, DejaVu Sans Mono, monospace"
	}
	if f.Size == 0 {
		f.Size = 12
	}
	return font{Family: family, Size: f.Size}
}

func newAxis(a scene.Axis) axis {
	out := axis{Label: a.Label, Min: a.Min, Max: a.Max, Log: a.Log, Down: a.Downward, Whole: a.Whole, Hidden: a.Hidden}
	if a.Ticks != nil {
		out.Ticks = []tick{}
	}
	for _, t := range a.Ticks {
		out.Ticks = append(out.Ticks, tick(t))
	}
	return out
}

func newStyle(s scene.Style) style {
	out := style{
		Fill: newColors(s.Fill), Stroke: newColors(s.Stroke), Width: s.Width, Symbol: int(s.Symbol), Size: s.Size,
	}
	if s.Dashed {
		out.Dash = scene.Dash
	}
	return out
}

func newColors(c scene.Color) colors { return colors{css(c.Light), css(c.Dark)} }

func newRamp(ramp scene.Ramp) (stops []colors) {
	for _, c := range ramp {
		stops = append(stops, newColors(c))
	}
	return stops
}

func css(c color.NRGBA) string {
	if c.A == 255 {
		return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A)
}

// inCube returns the coordinates of a point of the cube, to a small fraction of a pixel.
func inCube(p geom.Point) []float64 {
	const step = 1e-4
	return []float64{roundTo(p.X, step), roundTo(p.Y, step), roundTo(p.Z, step)}
}
