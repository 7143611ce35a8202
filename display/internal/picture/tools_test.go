package picture_test

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// zoom is the resolution at which the tests look at pictures, in dots to a pixel.
const zoom = 2

var formats = []string{"png", "svg", "pdf"}

// rasterize returns the picture in a file. SVG and PDF are drawn by programs that share
// no code with ours.
func rasterize(t *testing.T, format string, file []byte) *image.RGBA {
	t.Helper()
	switch format {
	case "svg":
		file = run(t, file, "rsvg-convert", "--zoom=2", "--background-color=white")
	case "pdf":
		file = run(t, file, "pdftoppm", "-r", "192", "-png", "-")
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	return img
}

// run pipes input through a program. Outside CI, it skips the test if the program is missing.
func run(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	_, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	var complaints bytes.Buffer
	command := exec.Command(program, args...)
	command.Stdin = bytes.NewReader(input)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil || bytes.Contains(complaints.Bytes(), []byte("Syntax")) {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return output
}

// look returns the picture of f in a format. For "png" that is the preview.
func look(t *testing.T, f scene.Figure, format string) *image.RGBA {
	t.Helper()
	var file []byte
	var err error
	switch format {
	case "png":
		file, _, _, err = picture.Preview(f)
	case "svg":
		file, err = picture.SVG(f)
	case "pdf":
		file, err = picture.PDF(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	img := rasterize(t, format, file)
	keep(t, img)
	return img
}

// keep saves a picture in the folder that KERNELBOOK_PICTURES names, if any, for a person to see.
func keep(t *testing.T, img image.Image) {
	t.Helper()
	folder := os.Getenv("KERNELBOOK_PICTURES")
	if folder == "" {
		return
	}
	var file bytes.Buffer
	path := filepath.Join(folder, t.Name()+".png")
	check(t, png.Encode(&file, img))
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, file.Bytes(), 0o644))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inEachFormat runs a subtest on the picture of f in each format.
func inEachFormat(t *testing.T, f scene.Figure, test func(t *testing.T, img *image.RGBA)) {
	t.Helper()
	for _, format := range formats {
		t.Run(format, func(t *testing.T) { test(t, look(t, f, format)) })
	}
}

// gap returns the largest difference between two colours in any channel.
func gap(a, b color.RGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B))
}

func near(got color.RGBA, want scene.Color) bool { return gap(got, color.RGBA(want.Light)) <= 4 }

// extent returns the box that covers all dots of a colour.
func extent(img *image.RGBA, c scene.Color) image.Rectangle {
	var box image.Rectangle
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if gap(img.RGBAAt(x, y), color.RGBA(c.Light)) <= 1 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// shrink averages blocks of the given side.
func shrink(img *image.RGBA, side int) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, img.Rect.Dx()/side, img.Rect.Dy()/side))
	for y := range out.Rect.Dy() {
		for i := range out.Stride {
			sum := 0
			for dy := range side {
				row := img.Pix[(y*side+dy)*img.Stride:]
				for dx := range side {
					sum += int(row[(i/4*side+dx)*4+i%4])
				}
			}
			out.Pix[y*out.Stride+i] = uint8(sum / (side * side))
		}
	}
	return out
}

// requireSame fails unless two pictures of one resolution agree, but for how edges are smoothed.
func requireSame(t *testing.T, got, want *image.RGBA) {
	t.Helper()
	const block, tolerance = 6 * zoom, 40
	excess := got.Rect.Size().Sub(want.Rect.Size())
	if max(excess.X, -excess.X, excess.Y, -excess.Y) > 1 {
		t.Fatalf("the picture has the size %v, want %v", got.Rect.Size(), want.Rect.Size())
	}
	got = shrink(got, block)
	want = shrink(want, block)
	both := got.Rect.Intersect(want.Rect)
	for y := range both.Dy() {
		for x := range both.Dx() {
			if gap(got.RGBAAt(x, y), want.RGBAAt(x, y)) > tolerance {
				t.Fatalf("near dot (%d, %d) the colour is %v, want %v",
					x*block, y*block, got.RGBAAt(x, y), want.RGBAAt(x, y))
			}
		}
	}
}

// textsOf returns the texts of an SVG file, which must be well formed.
func textsOf(t *testing.T, file []byte) []string {
	t.Helper()
	type group struct {
		Texts  []string `xml:"text"`
		Groups []group  `xml:"g"`
	}
	var root group
	check(t, xml.Unmarshal(file, &root))
	var texts []string
	for pending := []group{root}; len(pending) > 0; {
		texts = append(texts, pending[0].Texts...)
		pending = append(pending[1:], pending[0].Groups...)
	}
	return texts
}
