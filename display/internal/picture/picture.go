// Package picture draws a scene with gonum/plot, on white paper.
//
// Every panel is a *plot.Plot. The library draws its axes, grid, lines, markers, polygons
// and error bars, and writes the files. This package adds the theme, the parts that the
// library lacks, and repairs to its canvases.
package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// pixel is the unit of a scene's lengths.
const pixel = vg.Inch / 96

// Resolutions, in dots to a pixel.
const (
	previewZoom = 2
	printZoom   = 4
)

// pixels converts a scene's length.
func pixels(n float64) vg.Length { return vg.Length(n) * pixel }

// Preview returns a small PNG file for a notebook, of two dots to a pixel, and its size in pixels.
func Preview(f scene.Figure) (png []byte, width, height int, err error) {
	img, err := rasterize(f, previewZoom)
	if err != nil {
		return nil, 0, 0, err
	}
	png, err = encodeSmall(img, f)
	return png, img.Rect.Dx() / previewZoom, img.Rect.Dy() / previewZoom, err
}

// PNG returns a file for print, of 384 dots an inch.
func PNG(f scene.Figure) ([]byte, error) {
	img, err := rasterize(f, printZoom)
	if err != nil {
		return nil, err
	}
	file, err := encode(img)
	if err != nil {
		return nil, err
	}
	return withResolution(file, 96*printZoom), nil
}

// withResolution adds the chunk that tells other programs a PNG file's printed size.
// Package image/png cannot write it.
func withResolution(file []byte, dotsPerInch float64) []byte {
	const headerEnd = 8 + 25 // the signature and the IHDR chunk
	dotsPerMetre := uint32(math.Round(dotsPerInch / 0.0254))
	chunk := binary.BigEndian.AppendUint32([]byte("\x00\x00\x00\x09pHYs"), dotsPerMetre)
	chunk = binary.BigEndian.AppendUint32(chunk, dotsPerMetre)
	chunk = append(chunk, 1) // the unit is the metre
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Concat(file[:headerEnd], chunk, file[headerEnd:])
}

// SVG returns an SVG file whose text can be edited.
func SVG(f scene.Figure) ([]byte, error) {
	canvas, err := render(f, func(width, height vg.Length) svgCanvas {
		return svgCanvas{Canvas: vgsvg.New(width, height), relabelled: true}
	})
	if err != nil {
		return nil, err
	}
	var file strings.Builder
	_, err = canvas.WriteTo(&file)
	if err != nil {
		return nil, err
	}
	// No label can match these patterns, since each has a character that labels escape.
	repairs := strings.NewReplacer(
		// Corners are round in the other formats.
		`<svg `, `<svg stroke-linejoin="round" `,
		// An image fills its rectangle, and its cells keep their edges at any magnification.
		`<image `, `<image preserveAspectRatio="none" style="image-rendering:pixelated" `,
		// The library calls its PNG images JPEG, which strict readers refuse.
		`"data:image/jpg;`, `"data:image/png;`,
		// A reader without the Liberation fonts has others of the same widths.
		`"font-family:Liberation Sans;`, `"font-family:'Liberation Sans',Arial,Helvetica,'DejaVu Sans',sans-serif;`,
		`"font-family:Liberation Serif;`, `"font-family:'Liberation Serif','Times New Roman',Times,serif,'DejaVu Sans';`,
		`"font-family:Liberation Mono;`, `"font-family:'Liberation Mono','Courier New',Courier,monospace,'DejaVu Sans';`,
	)
	return []byte(repairs.Replace(file.String())), nil
}

// PDF returns a PDF file that does not depend on the time. Its letters are outlines.
func PDF(f scene.Figure) ([]byte, error) {
	canvas, err := render(f, newUndatedPDF)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	_, err = canvas.WriteTo(&file)
	return file.Bytes(), err
}

// pdfDefaults guards the global defaults of package fpdf.
var pdfDefaults sync.Mutex

// newUndatedPDF returns a canvas whose file has a fixed date and a fixed order. The canvas
// hides its document, so fpdf's defaults are the only way to set them.
func newUndatedPDF(width, height vg.Length) *vgpdf.Canvas {
	pdfDefaults.Lock()
	defer pdfDefaults.Unlock()
	setDefaults := func(date time.Time, sorted bool) {
		fpdf.SetDefaultCreationDate(date)
		fpdf.SetDefaultModificationDate(date)
		fpdf.SetDefaultCatalogSort(sorted)
	}
	setDefaults(time.Unix(0, 0).UTC(), true)
	defer setDefaults(time.Time{}, false)
	return vgpdf.New(width, height)
}

// render lays f out, and draws it on a new canvas of the size that it needs.
func render[C vg.Canvas](f scene.Figure, newCanvas func(width, height vg.Length) C) (canvas C, err error) {
	// gonum/plot panics on a plot that it cannot draw, as a user's own may be.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("gonum/plot cannot draw the figure: %v", cause)
		}
	}()
	page, err := layOut(f)
	if err != nil {
		return canvas, err
	}
	canvas = newCanvas(page.width, page.height)
	page.draw(canvas)
	return canvas, nil
}

// rasterize draws f with zoom dots to a pixel.
func rasterize(f scene.Figure, zoom int) (*image.RGBA, error) {
	canvas, err := render(f, func(width, height vg.Length) *vgimg.Canvas {
		return vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(96*zoom))
	})
	if err != nil {
		return nil, err
	}
	return canvas.Image().(*image.RGBA), nil
}

func encode(img image.Image) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, img)
	return file.Bytes(), err
}
