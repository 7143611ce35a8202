package chart

import (
	"html/template"

	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/tooling/assets"
	"github.com/kernelbook/kernelbook/internal/tooling/playground"
)

// Playground is what a [Live] figure needs to be a playground. Its one frame is then only its picture.
type Playground struct {
	State    any // a play.State
	Controls []string
	Panels   []string
	Notes    []string

	Markers           []scene.Style // of the classes in turn, or of a regression's curve
	Magnitudes, Signs scene.Ramp    // for a matrix without negative entries, and for one with them

	Script []byte // of a page that carries its own; see package playground
}

// playgroundData is stored in notebooks, and later releases' scripts must read it, so its JSON names never
// change. The script's types.d.ts declares the same type.
type playgroundData struct {
	State    any      `json:"state"`
	Controls []string `json:"controls"` // nil for all
	Panels   []string `json:"panels"`

	Title       string   `json:"title"`
	Caption     string   `json:"caption"`
	Notes       []string `json:"notes"`
	Description string   `json:"description"`

	Picture    []int             `json:"picture"`
	OwnPage    bool              `json:"ownPage"`
	Font       font              `json:"font"`
	Theme      map[string]colors `json:"theme"`
	Markers    []style           `json:"markers"`
	Magnitudes []colors          `json:"magnitudes"`
	Signs      []colors          `json:"signs"`
	Local      string            `json:"local"`
}

// playgroundFields returns the data and the script of a playground's output.
func (l Live) playgroundFields(ownPage bool) (data any, script template.JS, err error) {
	p := l.Playground
	still := l.Frames[0]
	out := playgroundData{
		State: p.State, Controls: p.Controls, Panels: p.Panels,
		Title: still.Title, Caption: still.Caption, Notes: p.Notes, Description: l.Description,
		OwnPage: ownPage, Font: newFont(still.Font), Theme: theme,
		Magnitudes: newRamp(p.Magnitudes), Signs: newRamp(p.Signs),
		Local: assets.StaticDir + playground.ScriptName,
	}
	for _, marker := range p.Markers {
		out.Markers = append(out.Markers, newStyle(marker))
	}
	out.Picture, err = l.pictureSize()
	return out, template.JS(bundle([]string{"loader"})), err
}
