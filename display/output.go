package display

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/tooling/gonbout"
)

// Save writes the figure to a .png, .svg, .pdf or .html file, atomically. A slider's
// picture is its starting frame. The page's live chart loads ECharts from a CDN. A [Playground]'s
// page needs no network, but saving it needs Go and this module's source.
// In a notebook, an error is also printed under the cell.
func (f Figure) Save(path string) error {
	var data []byte
	err := try(func() { data = f.render().encode(path) })
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil && gonbout.InNotebook() {
		fmt.Fprintf(os.Stderr, "The figure was not saved to %s: %v\n", path, err)
	}
	return err
}

// encode returns the file that the name asks for.
func (d drawing) encode(path string) []byte {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		return must(picture.PNG(d.still()))
	case ".svg":
		return must(picture.SVG(d.still()))
	case ".pdf":
		return must(picture.PDF(d.still()))
	case ".html":
		if d.playground != nil {
			d.playground.Script = playgroundScript()
		}
		live, _ := d.live()
		return must(live.Page())
	}
	failf("the name %q does not say the format; end it in .png, .svg, .pdf or .html", path)
	return nil
}

func must[T any](v T, err error) T {
	if err != nil {
		failf("%w", err)
	}
	return v
}

func showFigure(f Figure) {
	d := f.render()
	if !gonbout.InNotebook() {
		fmt.Println(d.description)
		return
	}
	live, height := d.live()
	if live.Picture != nil {
		gonbout.Picture(live.Picture, live.PictureWidth, height, d.description)
	}
	onlyPictures := !hasPanel(d.still(), func(p scene.Panel) bool { return p.Plot == nil && p.Image == nil })
	if len(d.frames) > 1 || !onlyPictures {
		gonbout.HTML(must(live.Output()))
	}
}

func hasPanel(f scene.Figure, test func(scene.Panel) bool) bool {
	return slices.ContainsFunc(slices.Concat(f.Rows...), test)
}

// live returns the figure for a browser, and the height of its picture.
func (d drawing) live() (live chart.Live, height int) {
	live = chart.Live{Start: d.start, Description: d.description, Playground: d.playground}
	if !hasPanel(d.still(), func(p scene.Panel) bool { return p.Chart != nil }) {
		var err error
		live.Picture, live.PictureWidth, height, err = picture.Preview(d.still())
		if err != nil {
			failf("%w", err)
		}
	}
	for _, f := range d.frames {
		live.Frames = append(live.Frames, withPlotsAsImages(f))
	}
	return live, height
}

// withPlotsAsImages replaces a user's gonum plots, which a browser cannot draw, by their pictures.
func withPlotsAsImages(f scene.Figure) scene.Figure {
	f.Rows = slices.Clone(f.Rows)
	for r, row := range f.Rows {
		f.Rows[r] = slices.Clone(row)
		for c, p := range row {
			if p.Plot == nil {
				continue
			}
			bare := scene.Panel{Plot: p.Plot, Width: p.Width, Height: p.Height}
			data, _, _, err := picture.Preview(scene.Figure{Rows: [][]scene.Panel{{bare}}, Font: f.Font})
			f.Rows[r][c].Image = must(png.Decode(bytes.NewReader(must(data, err))))
			f.Rows[r][c].Plot = nil
		}
	}
	return f
}
