package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// option is an ECharts option whose one grid is the whole scene, in pixels.
// The script finishes it: it adds the functions, and picks the theme's colours.
type option struct {
	Animation bool         `json:"animation"`
	Grid      opts.Grid    `json:"grid"`
	XAxis     opts.XAxis   `json:"xAxis"`
	YAxis     opts.YAxis   `json:"yAxis"`
	Tooltip   opts.Tooltip `json:"tooltip"`
	Series    []*series    `json:"series"`
	Cameras   []camera     `json:"cameras"`
}

type camera struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Scale float64 `json:"scale"`
	Yaw   float64 `json:"yaw"`
	Pitch float64 `json:"pitch"`
}

// series is a scatter series, or a custom one that draws Items or a Raster.
type series struct {
	Type         string          `json:"type"`
	Name         string          `json:"name,omitempty"`
	Symbol       string          `json:"symbol,omitempty"`
	SymbolSize   float64         `json:"symbolSize,omitempty"`
	SymbolRotate float64         `json:"symbolRotate,omitempty"`
	ItemStyle    *opts.ItemStyle `json:"itemStyle,omitempty"`

	Points  []float64 `json:"points,omitempty"`
	Tips    []string  `json:"tips,omitempty"`
	Items   []item    `json:"items,omitempty"`
	Raster  *raster   `json:"raster,omitempty"`
	Toggles string    `json:"toggles,omitempty"`
	Camera  int       `json:"camera,omitempty"` // from 1; points then have three coordinates
	Side    []float64 `json:"side,omitempty"`
}

// item is a path or a text, with a style in ZRender's terms.
type item struct {
	Paths    [][]float64 `json:"paths,omitempty"`
	Closed   bool        `json:"closed,omitempty"`
	At       []float64   `json:"at,omitempty"`
	Rotation float64     `json:"rotation,omitempty"`
	Tip      string      `json:"tip,omitempty"`
	Style    style       `json:"style"`
}

type style struct {
	Fill       string    `json:"fill"`
	Stroke     string    `json:"stroke,omitempty"`
	LineWidth  float64   `json:"lineWidth,omitempty"`
	LineDash   []float64 `json:"lineDash,omitempty"`
	Text       string    `json:"text,omitempty"`
	FontSize   float64   `json:"fontSize,omitempty"`
	FontWeight string    `json:"fontWeight,omitempty"`
	Align      string    `json:"align,omitempty"`
}

type raster struct {
	Box      []float64 `json:"box"`
	Rows     int       `json:"rows"`
	Cols     int       `json:"cols"`
	Values   []number  `json:"values"`
	Rounded  bool      `json:"rounded,omitempty"`
	Lo       float64   `json:"lo"`
	Hi       float64   `json:"hi"`
	Ramp     []string  `json:"ramp"`
	RowNames []string  `json:"rowNames,omitempty"`
	ColNames []string  `json:"colNames,omitempty"`
}

// number is a float64 that survives JSON when it is not finite.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(n), 'g', -1, 64)
	if n*0 != 0 {
		text = strconv.Quote(text)
	}
	return []byte(text), nil
}

// paint spells a colour as "light|dark".
func paint(c scene.Color) string {
	if !c.Visible() {
		return "none"
	}
	hex := func(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A) }
	return hex(c.Light) + "|" + hex(c.Dark)
}

func round(v, steps float64) float64 { return math.Round(v*steps)/steps + 0 } // +0 turns −0 into 0

func newOption(s scene.Scene) option {
	o := option{
		Grid:    opts.Grid{Left: "0", Top: "0", Right: "0", Bottom: "0"},
		XAxis:   opts.XAxis{Show: opts.Bool(false), Type: "value", Min: 0, Max: s.Width},
		YAxis:   opts.YAxis{Show: opts.Bool(false), Type: "value", Min: 0, Max: s.Height, Inverse: opts.Bool(true)},
		Tooltip: opts.Tooltip{Trigger: "item", BackgroundColor: paint(scene.Paper)},
		Cameras: []camera{},
	}
	for i, panel := range s.Panels {
		if c := panel.Camera; c != nil {
			at := c.Center.Add(panel.Origin)
			o.Cameras = append(o.Cameras, camera{at.X, at.Y, c.Scale, c.Yaw, c.Pitch})
		}
		for _, m := range panel.Marks {
			o.add(m, i, panel.Origin)
		}
	}
	return o
}

func (o *option) add(m scene.Mark, panel int, origin geom.Point) {
	place := func(points ...geom.Point) []float64 {
		flat := make([]float64, 0, 3*len(points))
		for _, p := range points {
			if m.Solid {
				flat = append(flat, round(p.X, 1000), round(p.Y, 1000), round(p.Z, 1000))
			} else {
				flat = append(flat, round(p.X+origin.X, 10), round(p.Y+origin.Y, 10))
			}
		}
		return flat
	}
	key := func(name string) string {
		if name == "" {
			return ""
		}
		return fmt.Sprintf("%d: %s", panel+1, name)
	}
	s := &series{Type: "custom", Name: key(m.Series), Toggles: key(m.Toggles)}
	if m.Solid {
		s.Camera, s.Side = len(o.Cameras), place(m.Side)
	}
	switch {
	case m.Dots != nil:
		s.Type, s.Points, s.Tips = "scatter", place(m.Dots.At...), m.Dots.Tips
		s.SymbolSize = round(m.Dots.Size, 10)
		s.Symbol = [scene.Symbols]string{"circle", "triangle", "rect", "diamond", "triangle"}[m.Dots.Symbol]
		if m.Dots.Symbol == scene.Wedge {
			s.SymbolRotate = 180
		}
		s.ItemStyle = &opts.ItemStyle{
			Color: paint(m.Fill), BorderColor: paint(m.Stroke), BorderWidth: float32(m.Width), Opacity: opts.Float(1),
		}
	case m.Raster != nil:
		s.Raster = newRaster(m.Raster)
		corners := m.Raster.Box.Corners()
		s.Raster.Box = place(corners[0], corners[2])
	default:
		s.Items = []item{newItem(m, place)}
		if n := len(o.Series); n > 0 && o.Series[n-1].takes(s) {
			o.Series[n-1].Items = append(o.Series[n-1].Items, s.Items...)
			return
		}
	}
	o.Series = append(o.Series, s)
}

// takes reports whether next's items can join s: few series make a quick chart.
func (s *series) takes(next *series) bool {
	return s.Items != nil && s.Name == next.Name && s.Toggles == next.Toggles && s.Camera == next.Camera &&
		slices.Equal(s.Side, next.Side) && (s.Items[0].At == nil) == (next.Items[0].At == nil)
}

func newItem(m scene.Mark, place func(...geom.Point) []float64) item {
	it := item{Closed: m.Closed, Tip: m.Tip, Style: style{Fill: paint(m.Fill)}}
	if m.Stroke.Visible() {
		it.Style.Stroke, it.Style.LineWidth = paint(m.Stroke), m.Width
	}
	if m.Dashed {
		it.Style.LineDash = scene.Dash
	}
	for _, path := range m.Paths {
		it.Paths = append(it.Paths, place(path...))
	}
	if t := m.Text; t != nil {
		it.At, it.Rotation = place(t.At), round(t.Angle, 1000)
		it.Style.Text, it.Style.FontSize = t.String, round(t.Size, 10)
		it.Style.Align = [...]string{"left", "center", "right"}[int(2*t.Align)]
		if t.Bold {
			it.Style.FontWeight = "bold"
		}
		if t.Halo {
			it.Style.Stroke, it.Style.LineWidth = paint(scene.Paper), 3
		}
	}
	return it
}

func newRaster(r *scene.Raster) *raster {
	// Large rasters keep about three digits of their scale, which is more than a colour shows.
	const exactCells = 2500
	out := &raster{
		Rows: r.Rows, Cols: r.Cols, Lo: r.Scale.Lo, Hi: r.Scale.Hi, RowNames: r.RowNames, ColNames: r.ColNames,
		Rounded: len(r.Values) > exactCells, Values: make([]number, len(r.Values)),
	}
	step := math.Pow(10, math.Floor(math.Log10((r.Scale.Hi/2-r.Scale.Lo/2)/50)))
	digits := 2 + int(math.Log10(max(math.Abs(r.Scale.Lo), math.Abs(r.Scale.Hi))/step))
	if !out.Rounded {
		digits += 2
	}
	var text []byte
	for i, v := range r.Values {
		if rounded := math.Round(v/step)*step + 0; out.Rounded && rounded*0 == 0 {
			v = rounded
		}
		text = strconv.AppendFloat(text[:0], v, 'g', digits, 64)
		if short, err := strconv.ParseFloat(string(text), 64); err == nil {
			v = short
		}
		out.Values[i] = number(v)
	}
	for _, c := range r.Scale.Ramp {
		out.Ramp = append(out.Ramp, paint(c))
	}
	return out
}
