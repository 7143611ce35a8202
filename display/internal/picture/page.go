package picture

import (
	"errors"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// page is a figure that is laid out.
type page struct {
	width, height vg.Length // in whole pixels

	// Its parts, from the top.
	setting, title paragraph
	rows           [][]*tile
	caption        paragraph
}

// paragraph is wrapped text that spans the page.
type paragraph struct {
	text  string
	style text.Style
}

func (p paragraph) height() vg.Length {
	if p.text == "" {
		return 0
	}
	return p.style.Height(p.text) + margin
}

// draw centres the paragraph on c, with its top at the given height.
func (p paragraph) draw(c draw.Canvas, top vg.Length) {
	c.FillText(aligned(p.style, text.XCenter, text.YTop), vg.Point{X: c.Center().X, Y: top}, p.text)
}

func layOut(f scene.Figure) (page, error) {
	s := newStyles(f.Font)
	var p page
	for _, panels := range f.Rows {
		var row []*tile
		var width vg.Length
		for _, panel := range panels {
			if panel.Chart != nil {
				return page{}, errors.New("only a browser can draw a go-echarts chart; save it as .html")
			}
			row = append(row, newTile(panel, s))
			width += pixels(panel.Width)
		}
		p.rows = append(p.rows, row)
		p.width = max(p.width, width)
	}
	if p.width <= 0 {
		return page{}, errors.New("the figure has no panels")
	}
	arrange(p.rows)

	room := p.width - 4*margin
	p.setting = paragraph{text: wrap(f.Setting, s.label, room, 2), style: s.label}
	p.title = paragraph{text: wrap(f.Title, s.title, room, 3), style: s.title}
	p.caption = paragraph{text: wrap(f.Caption, s.legend, room, 100), style: s.legend}
	p.height = p.setting.height() + p.title.height() + p.caption.height()
	for _, row := range p.rows {
		p.height += rowHeight(row)
	}
	p.width = wholePixels(p.width)
	p.height = wholePixels(p.height)
	return p, nil
}

func wholePixels(l vg.Length) vg.Length { return pixels(math.Ceil(float64(l/pixel) - 1e-6)) }

func rowHeight(row []*tile) vg.Length {
	var height vg.Length
	for _, t := range row {
		height = max(height, t.height())
	}
	return height
}

func (p page) draw(canvas vg.Canvas) {
	c := draw.NewCanvas(repaired(canvas), p.width, p.height)
	// A raster starts out white, and filling it again would be slow.
	if _, isRaster := c.Canvas.(rasterCanvas); !isRaster {
		c.SetColor(scene.Paper.Light)
		c.Fill(c.Path())
	}
	y := p.height
	for _, heading := range []paragraph{p.setting, p.title} {
		heading.draw(c, y-margin)
		y -= heading.height()
	}
	for _, row := range p.rows {
		var x vg.Length
		for _, t := range row {
			t.draw(c, vg.Point{X: x, Y: y})
			x += t.size.X
		}
		y -= rowHeight(row)
	}
	p.caption.draw(c, y)
}
