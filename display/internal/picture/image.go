package picture

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// enlarged returns the least multiple of img's size that has the resolution of print when it
// is drawn at the given size. A reader that smooths such an image blurs only its cells' edges.
func enlarged(img image.Image, size vg.Point) image.Point {
	multiple := func(count int, extent vg.Length) int {
		dots := printZoom * math.Abs(float64(extent/pixel))
		return count * max(1, int(math.Ceil(dots/float64(count))))
	}
	return image.Pt(multiple(img.Bounds().Dx(), size.X), multiple(img.Bounds().Dy(), size.Y))
}

// resample stretches img to the given size, giving each pixel the colour of the nearest.
func resample(img image.Image, size image.Point) *image.RGBA {
	width, height := size.X, size.Y
	bounds := img.Bounds()
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	lastRow := -1
	for y := range height {
		row := (2*y + 1) * bounds.Dy() / (2 * height)
		if row == lastRow {
			copy(out.Pix[y*out.Stride:], out.Pix[(y-1)*out.Stride:y*out.Stride])
			continue
		}
		lastRow = row
		lastColumn := -1
		var shade color.RGBA
		for x := range width {
			column := (2*x + 1) * bounds.Dx() / (2 * width)
			if column != lastColumn {
				shade = color.RGBAModel.Convert(img.At(bounds.Min.X+column, bounds.Min.Y+row)).(color.RGBA)
				lastColumn = column
			}
			out.SetRGBA(x, y, shade)
		}
	}
	return out
}

// drawRectangles draws an image as rectangles, unless it would take too many, and reports
// whether it did. Each reaches under its neighbours on the right and below, so no seams show.
func drawRectangles(c vg.Canvas, rect vg.Rectangle, img *image.RGBA) bool {
	const most = 200 * 200
	blocks := blocksOf(img)
	if len(blocks) > most {
		return false
	}
	width := rect.Size().X / vg.Length(img.Rect.Dx())
	height := rect.Size().Y / vg.Length(img.Rect.Dy())
	for _, block := range blocks {
		shade := img.RGBAAt(block.Min.X, block.Min.Y)
		if shade.A == 0 {
			continue
		}
		var cell vg.Rectangle
		cell.Min.X = rect.Min.X + vg.Length(block.Min.X)*width
		cell.Max.X = min(rect.Min.X+vg.Length(block.Max.X)*width+pixel, rect.Max.X)
		cell.Max.Y = rect.Max.Y - vg.Length(block.Min.Y)*height
		cell.Min.Y = max(rect.Max.Y-vg.Length(block.Max.Y)*height-pixel, rect.Min.Y)
		c.SetColor(shade)
		c.Fill(cell.Path())
	}
	return true
}

// blocksOf divides an image into rectangles of one colour, in reading order.
func blocksOf(img *image.RGBA) []image.Rectangle {
	row := func(y int) []byte { return img.Pix[y*img.Stride : (y+1)*img.Stride] }
	var blocks []image.Rectangle
	for top, bottom := 0, 0; top < img.Rect.Dy(); top = bottom {
		for bottom < img.Rect.Dy() && slices.Equal(row(top), row(bottom)) {
			bottom++
		}
		for left, right := 0, 0; left < img.Rect.Dx(); left = right {
			for right < img.Rect.Dx() && img.RGBAAt(left, top) == img.RGBAAt(right, top) {
				right++
			}
			blocks = append(blocks, image.Rect(left, top, right, bottom))
		}
	}
	return blocks
}
