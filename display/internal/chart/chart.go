// Package chart turns scenes into HTML: a picture, and a script that swaps in a live
// ECharts chart once that has drawn.
package chart

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
	"sync"

	"github.com/kernelbook/kernelbook/display/internal/picture"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/assets"
)

// Drawing is a finished figure.
type Drawing struct {
	Frames      []scene.Scene
	Captions    []string // of a slider's frames; nil for none
	Start       int
	Still       scene.Scene // for the picture
	Description string
}

var (
	//go:embed figure.html
	figureHTML string
	//go:embed figure.js
	figureJS string
)

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(figureHTML)) })

// script is figureJS without its comments and indentation, since every figure carries it.
var script = sync.OnceValue(func() template.JS {
	var lines []string
	for line := range strings.Lines(figureJS) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			lines = append(lines, line)
		}
	}
	return template.JS(strings.Join(lines, " ")) // our own file
})

// HTML returns the figure as a cell's output.
func (d Drawing) HTML() (string, error) { return d.execute("figure") }

// Page returns the figure as a page of its own.
func (d Drawing) Page() ([]byte, error) {
	page, err := d.execute("page")
	return []byte(page), err
}

func (d Drawing) execute(name string) (string, error) {
	png, err := picture.Preview(d.Still)
	if err != nil {
		return "", err
	}
	var frames []option
	for _, s := range d.Frames {
		frames = append(frames, newOption(s))
	}
	var b strings.Builder
	err = templates().ExecuteTemplate(&b, name, map[string]any{
		"Picture":     template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png)), // our own picture
		"Width":       int(d.Still.Width),
		"Description": d.Description,
		"Script":      script(),
		"Data": map[string]any{
			"frames": frames, "captions": d.Captions, "start": d.Start,
			"local": assets.StaticDir + assets.ECharts.Name, "cdn": assets.ECharts.URL, "integrity": assets.ECharts.Integrity,
		},
	})
	// In a base 64 attribute the template escapes "+", which some notebook viewers do not undo.
	return strings.ReplaceAll(b.String(), "&#43;", "+"), err
}
