package picture

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// repaired wraps a canvas of gonum/plot so that all formats show the same picture. Any
// other canvas, and one that is already wrapped, is returned as it is.
//
// Each plotter calls it for itself, because a plot's own Save method makes a bare canvas.
func repaired(c vg.Canvas) vg.Canvas {
	switch c := c.(type) {
	case draw.Canvas:
		return repaired(c.Canvas)
	case *draw.Canvas:
		return repaired(c.Canvas)
	case *vgimg.Canvas:
		return rasterCanvas{Canvas: c}
	case vgimg.PngCanvas:
		return rasterCanvas{Canvas: c.Canvas}
	case vgimg.JpegCanvas:
		return rasterCanvas{Canvas: c.Canvas}
	case vgimg.TiffCanvas:
		return rasterCanvas{Canvas: c.Canvas}
	case *vgsvg.Canvas:
		return svgCanvas{Canvas: c}
	case *vgpdf.Canvas:
		return &pdfCanvas{Canvas: c}
	}
	return c
}

// rasterCanvas adds glyph fallback to vgimg, and stops it from smoothing images.
type rasterCanvas struct{ *vgimg.Canvas }

func (c rasterCanvas) FillString(face font.Face, at vg.Point, line string) {
	c.Fill(outlines(face, at, line))
}

// DrawImage moves the image's edges to whole dots and gives it a pixel for each dot, which
// leaves the library nothing to interpolate. An image that has more is left to be averaged.
func (c rasterCanvas) DrawImage(rect vg.Rectangle, img image.Image) {
	dot := vg.Inch / vg.Length(c.DPI())
	round := func(l vg.Length) vg.Length { return dot * vg.Length(math.Round(float64(l/dot))) }
	snap := func(p vg.Point) vg.Point { return vg.Point{X: round(p.X), Y: round(p.Y)} }
	rect = vg.Rectangle{Min: snap(rect.Min), Max: snap(rect.Max)}
	width := int(math.Round(float64(rect.Size().X / dot)))
	height := int(math.Round(float64(rect.Size().Y / dot)))
	if width == 0 || height == 0 || img.Bounds().Empty() {
		return
	}
	size := image.Pt(max(width, img.Bounds().Dx()), max(height, img.Bounds().Dy()))
	c.Canvas.DrawImage(rect, resample(img, size))
}

// svgCanvas keeps the text of vgsvg well formed, and its images sharp.
type svgCanvas struct {
	*vgsvg.Canvas
	// relabelled says that the file will be corrected where vgsvg calls its PNG images JPEG.
	// Strict readers leave such images out.
	relabelled bool
}

func (c svgCanvas) FillString(face font.Face, at vg.Point, line string) {
	c.Canvas.FillString(face, at, printable(line))
}

func (c svgCanvas) DrawImage(rect vg.Rectangle, img image.Image) {
	if img.Bounds().Empty() {
		return
	}
	if !c.relabelled && drawRectangles(c, rect, resample(img, img.Bounds().Size())) {
		return
	}
	c.Canvas.DrawImage(rect, resample(img, enlarged(img, rect.Size())))
}

// pdfCanvas repairs the text, translucent colours, corners and images of vgpdf.
type pdfCanvas struct {
	*vgpdf.Canvas
	dashed      bool
	imageWidths []int // so far
}

// FillString draws outlines, because vgpdf garbles text outside Latin-1.
func (c *pdfCanvas) FillString(face font.Face, at vg.Point, line string) {
	path := outlines(face, at, line)
	if len(path) > 0 {
		c.Fill(path)
	}
}

// SetColor undoes the multiplication by alpha, which vgpdf does not expect.
func (c *pdfCanvas) SetColor(clr color.Color) {
	if clr == nil {
		clr = color.Black
	}
	straight := color.NRGBAModel.Convert(clr).(color.NRGBA)
	c.Canvas.SetColor(color.RGBA(straight))
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.dashed = len(pattern) > 0
	c.Canvas.SetLineDash(pattern, offset)
}

// Stroke lifts the pen at the sharp corners of a solid polyline. vgpdf would mitre them,
// and so draw each peak of a jagged line higher than it is.
func (c *pdfCanvas) Stroke(path vg.Path) {
	const sharp = 0.6 // the cosine of a corner of 53°
	var blunt vg.Path
	for i, step := range path {
		isCorner := i >= 2 && step.Type == vg.LineComp && path[i-1].Type == vg.LineComp
		if isCorner && !c.dashed && path[len(path)-1].Type != vg.CloseComp {
			back := path[i-2].Pos.Sub(path[i-1].Pos)
			ahead := step.Pos.Sub(path[i-1].Pos)
			if back.Dot(ahead) > sharp*length(back)*length(ahead) {
				blunt.Move(path[i-1].Pos)
			}
		}
		blunt = append(blunt, step)
	}
	c.Canvas.Stroke(blunt)
}

// DrawImage turns the image over, because vgpdf draws it upside down.
func (c *pdfCanvas) DrawImage(rect vg.Rectangle, img image.Image) {
	if img.Bounds().Empty() {
		return
	}
	// fpdf writes images in order of width, and those of one width in a random order.
	size := enlarged(img, rect.Size())
	for slices.Contains(c.imageWidths, size.X) {
		size.X++
	}
	c.imageWidths = append(c.imageWidths, size.X)

	c.Push()
	defer c.Pop()
	c.SetColor(color.Black) // an image takes the opacity of the last colour
	c.Translate(vg.Point{Y: rect.Min.Y + rect.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(rect, resample(img, size))
}

// length returns the distance of p from the origin.
func length(p vg.Point) vg.Length { return vg.Length(math.Hypot(float64(p.X), float64(p.Y))) }
