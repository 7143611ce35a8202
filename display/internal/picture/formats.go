package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

func size(s scene.Scene) (w, h vg.Length) {
	return vg.Length(s.Width) * pixel, vg.Length(s.Height) * pixel
}

// rasterize draws s with zoom dots to a pixel.
func rasterize(s scene.Scene, zoom int) *image.RGBA {
	canvas := vgimg.NewWith(vgimg.UseWH(size(s)), vgimg.UseDPI(96*zoom))
	dst := canvas.Image().(*image.RGBA)
	dots := func(v float64) int { return int(math.Round(v * float64(zoom))) }
	painter{canvas: canvas, image: func(box geom.Box, cells *image.NRGBA) {
		r := image.Rect(dots(box.X0), dots(box.Y0), dots(box.X1), dots(box.Y1))
		for y := range r.Dy() {
			row := (2*y + 1) * cells.Rect.Dy() / (2 * r.Dy())
			for x := range r.Dx() {
				column := (2*x + 1) * cells.Rect.Dx() / (2 * r.Dx())
				dst.SetRGBA(r.Min.X+x, r.Min.Y+y, color.RGBA(cells.NRGBAAt(column, row))) // cells are opaque
			}
		}
	}}.paint(s)
	return dst
}

func encode(img image.Image) ([]byte, error) {
	var b bytes.Buffer
	err := png.Encode(&b, img)
	return b.Bytes(), err
}

// Preview returns a small PNG file for a notebook: 192 dots an inch, 256 colours.
func Preview(s scene.Scene) ([]byte, error) { return encode(quantize(rasterize(s, 2))) }

// PNG returns a file for print: 384 dots an inch, in full colour.
func PNG(s scene.Scene) ([]byte, error) { return encode(rasterize(s, 4)) }

// SVG returns an SVG file.
func SVG(s scene.Scene) ([]byte, error) {
	canvas := vgsvg.New(size(s))
	painter{canvas: canvas}.paint(s)
	var b bytes.Buffer
	_, err := canvas.WriteTo(&b)
	// gonum calls the PNG images that it embeds JPEG, which strict readers refuse.
	return bytes.ReplaceAll(b.Bytes(), []byte("data:image/jpg;"), []byte("data:image/png;")), err
}

// straight is a colour for the PDF canvas, which reads RGBA as not premultiplied.
type straight color.NRGBA

func (c straight) RGBA() (r, g, b, a uint32) { return color.RGBA(c).RGBA() }

var pdfDefaults sync.Mutex

// PDF returns a PDF file that does not depend on the time.
func PDF(s scene.Scene) ([]byte, error) {
	// The canvas hides its document, so fpdf's defaults are the only way to its dates.
	stamp := func(t time.Time) {
		fpdf.SetDefaultCreationDate(t)
		fpdf.SetDefaultModificationDate(t)
		fpdf.SetDefaultCatalogSort(!t.IsZero())
	}
	pdfDefaults.Lock()
	stamp(time.Unix(0, 0).UTC())
	canvas := vgpdf.New(size(s))
	stamp(time.Time{})
	pdfDefaults.Unlock()

	painter{canvas: canvas, color: func(c color.NRGBA) color.Color { return straight(c) }}.paint(s)
	var b bytes.Buffer
	_, err := canvas.WriteTo(&b)
	return b.Bytes(), err
}
