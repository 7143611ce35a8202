package picture_test

import (
	"cmp"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/kernelbook/kernelbook/display/internal/gallery"
	"github.com/kernelbook/kernelbook/display/internal/picture"
)

func TestEveryFigureIsTheSameInEveryFormat(t *testing.T) {
	folder := cmp.Or(os.Getenv("KERNELBOOK_PICTURES"), t.TempDir())
	for name, f := range gallery.Figures() {
		if testing.Short() && name != "row" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			save := func(t *testing.T, format string) []byte {
				path := filepath.Join(folder, name+"."+format)
				check(t, f.Save(path))
				file, err := os.ReadFile(path)
				check(t, err)
				return file
			}
			// A PNG file has twice the resolution at which the others are drawn.
			want := shrink(rasterize(t, "png", save(t, "png")), 2)
			if share := inked(want); share < 0.01 {
				t.Errorf("only %.2g of the picture is not blank", share)
			}
			for _, format := range []string{"svg", "pdf"} {
				t.Run(format, func(t *testing.T) {
					file := save(t, format)
					requireSame(t, rasterize(t, format, file), want)
					if format == "svg" && len(textsOf(t, file)) == 0 {
						t.Error("the file has no text")
					}
				})
			}
		})
	}
}

// inked returns the share of a picture that is not white.
func inked(img *image.RGBA) float64 {
	count := 0
	for i := 0; i < len(img.Pix); i += 4 {
		if min(img.Pix[i], img.Pix[i+1], img.Pix[i+2]) < 250 {
			count++
		}
	}
	return float64(count) / float64(len(img.Pix)/4)
}

// A Gram matrix is binned to 160 cells a side, and notebooks store dozens of previews.
func TestPreviewOfALargeHeatMapIsSmall(t *testing.T) {
	const side = 160
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, side*side)
	for i := range values {
		values[i] = random.Float64()
	}
	file, width, height, err := picture.Preview(figureOf(heatPanel(side, side, values)))
	check(t, err)
	size := rasterize(t, "png", file).Rect.Size()
	if len(file) > 100_000 || width != 400 || size != image.Pt(zoom*width, zoom*height) {
		t.Errorf("the preview has %d bytes and %v dots, for %d × %d pixels", len(file), size, width, height)
	}
}
