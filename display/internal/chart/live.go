package chart

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"image/png"
	"strings"
	"sync"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/tooling/assets"
)

// Live is a figure for a browser. No panel has a Plot: it has that plot's Image instead.
type Live struct {
	Frames      []scene.Figure // several for a slider, each with its Setting
	Start       int
	Description string

	Picture      []byte // the starting frame as a PNG file; nil if it has a user's Chart
	PictureWidth int

	Playground *Playground // nil for any other figure
}

// Output returns the cell's output that follows the picture's: a script that hides
// the picture once the charts have drawn. It does not hold the picture again.
func (l Live) Output() (string, error) { return l.execute(false) }

// Page returns the figure as a page of its own, with its picture.
func (l Live) Page() ([]byte, error) {
	page, err := l.execute(true)
	return []byte(page), err
}

//go:embed figure.html
var figureHTML string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(figureHTML))
})

// figureData is what the script is given. Its types.d.ts declares the same types.
type figureData struct {
	Frames      []frameData       `json:"frames"`
	Start       int               `json:"start"`
	Description string            `json:"description"`
	Picture     []int             `json:"picture"` // its width and height in pixels; nil for none
	OwnPage     bool              `json:"ownPage"`
	Font        font              `json:"font"`
	Theme       map[string]colors `json:"theme"`
	Local       string            `json:"local"`
	CDN         string            `json:"cdn"`
	Integrity   string            `json:"integrity"`

	hasPanel, hasScale, hasCube bool // which files of the script are needed
}

type frameData struct {
	Title   string        `json:"title"`
	Setting string        `json:"setting"`
	Caption string        `json:"caption"`
	Rows    [][]panelData `json:"rows"`
}

type panelData struct {
	Title       string   `json:"title,omitempty"` // unless it is among the options
	Notes       []string `json:"notes,omitempty"`
	Description string   `json:"description"`
	Width       float64  `json:"width"`
	Height      float64  `json:"height"`
	Sized       bool     `json:"sized,omitempty"`
	Option      any      `json:"option,omitempty"`
	Image       string   `json:"image,omitempty"`
}

func (l Live) execute(ownPage bool) (string, error) {
	fieldsOf := l.chartFields
	if l.Playground != nil {
		fieldsOf = l.playgroundFields
	}
	data, script, err := fieldsOf(ownPage)
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(data) // it escapes "<", so no text can end the script
	if err != nil {
		return "", fmt.Errorf("the chart's options cannot be written: %w", err)
	}
	// Some notebook viewers look for mathematics even within a script.
	encoded = bytes.ReplaceAll(encoded, []byte("$"), []byte(`\u0024`))

	fields := map[string]any{
		"Description": l.Description,
		"HasPicture":  l.Picture != nil,
		"Width":       l.PictureWidth,
		"Style":       template.CSS(compact("figure.css")),
		"Script":      script,
		"Data":        template.JS(encoded),
	}
	if l.Playground != nil {
		fields["IsPlayground"] = true
		fields["PlaygroundScript"] = template.JS(l.Playground.Script)
	}
	name := "figure"
	if ownPage {
		name = "page"
		fields["Picture"] = template.URL(dataURL(l.Picture))
	}
	var b strings.Builder
	err = templates().ExecuteTemplate(&b, name, fields)
	return b.String(), err
}

// chartFields returns the data and the script of an ordinary figure's output.
func (l Live) chartFields(ownPage bool) (any, template.JS, error) {
	data, err := l.data()
	if err != nil {
		return nil, "", err
	}
	data.OwnPage = ownPage
	return data, template.JS(data.script()), nil
}

// pictureSize returns the picture's width and height in pixels, or nil if there is none.
func (l Live) pictureSize() ([]int, error) {
	if l.Picture == nil {
		return nil, nil
	}
	size, err := png.DecodeConfig(bytes.NewReader(l.Picture))
	return []int{size.Width, size.Height}, err
}

func (l Live) data() (*figureData, error) {
	size, err := l.pictureSize()
	if err != nil {
		return nil, err
	}
	data := &figureData{
		Start:       l.Start,
		Picture:     size,
		Description: l.Description,
		Font:        newFont(l.Frames[l.Start].Font),
		Theme:       theme,
		Local:       assets.StaticDir + assets.ECharts.Name,
		CDN:         assets.ECharts.URL,
		Integrity:   assets.ECharts.Integrity,
	}
	for _, f := range l.Frames {
		frame := frameData{Title: f.Title, Setting: f.Setting, Caption: f.Caption}
		for _, row := range f.Rows {
			panels := []panelData{}
			for _, p := range row {
				panel, err := data.panel(p, f.Font)
				if err != nil {
					return nil, err
				}
				panels = append(panels, panel)
			}
			frame.Rows = append(frame.Rows, panels)
		}
		data.Frames = append(data.Frames, frame)
	}
	return data, nil
}

// panel converts p, and notes which files of the script it needs.
func (d *figureData) panel(p scene.Panel, f scene.Font) (panelData, error) {
	out := panelData{
		Title: p.Title, Notes: p.Notes, Description: p.Description, Width: p.Width, Height: p.Height, Sized: p.Sized,
	}
	if p.Image != nil {
		var file bytes.Buffer
		err := png.Encode(&file, p.Image)
		out.Image = dataURL(file.Bytes())
		return out, err
	}

	chart := p.Chart
	if chart == nil {
		chart = Chart(p, f)
		out.Title = ""
	}
	chart.Validate()
	options, _ := plain(chart.JSON()).(map[string]any)
	out.Option = mapStrings("", options, markFunction)
	if more, ours := options["kernelbook"].(map[string]any); ours {
		d.hasPanel = true
		d.hasScale = d.hasScale || more["scale"] != nil
		d.hasCube = d.hasCube || more["cube"] != nil
	}
	return out, nil
}

func (d *figureData) script() string {
	groups := [][]string{figureFiles}
	if d.hasPanel {
		groups = append(groups, panelFiles)
	}
	if d.hasScale {
		groups = append(groups, scaleFiles)
	}
	if d.hasCube {
		groups = append(groups, cubeFiles)
	}
	return bundle(groups...)
}

func dataURL(file []byte) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file)
}
