package display

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/chart"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// drawing is a figure's scenes: one, or one for each frame of a slider.
type drawing struct {
	frames      []scene.Figure
	start       int
	description string
	playground  *chart.Playground // nil for any other figure
}

// still returns the frame that pictures show.
func (d drawing) still() scene.Figure { return d.frames[d.start] }

// frame is a figure or a row, with each plain figure built.
type frame struct {
	Figure
	leaves []Figure
	panels []panel
}

func (f Figure) render() drawing {
	var frames []frame
	for _, figure := range f.frames() {
		fr := frame{Figure: figure, leaves: figure.leaves()}
		for _, leaf := range fr.leaves {
			fr.panels = append(fr.panels, leaf.panel())
		}
		fr.noteIgnored()
		frames = append(frames, fr)
	}
	shareColors(frames)

	d := drawing{start: f.look.start}
	for _, fr := range frames {
		d.frames = append(d.frames, fr.draw())
	}
	d.description = describe(d.still())
	if f.playground != nil {
		d.playground = f.livePlayground()
	}
	if f.knob != nil {
		for i, value := range f.knob.values {
			d.frames[i].Setting = f.knob.name + " = " + value
		}
		d.description += " At " + d.still().Setting + ", of " + strings.Join(f.knob.values, ", ") + "."
	}
	return d
}

// noteIgnored says which settings had no effect. One that a whole row was given is
// not mentioned if some part of the row follows it.
func (fr frame) noteIgnored() {
	var followed settings
	for i, leaf := range fr.leaves {
		followed |= leaf.look.asked & fr.panels[i].follows
	}
	for i, leaf := range fr.leaves {
		p := &fr.panels[i]
		ignored := (leaf.look.asked &^ followed).names()
		if ignored != nil {
			p.notes = append(slices.Clip(p.notes), "Ignored in "+p.kind+": "+listed(ignored)+".")
		}
	}
}

// shareColors tells each heat map that has SharedColors the range of them all.
func shareColors(frames []frame) {
	var maps []*heatMap
	var ends []float64
	for _, fr := range frames {
		for i, p := range fr.panels {
			if p.heat != nil && fr.leaves[i].look.asked.has(askedSharedColors) {
				lo, hi := extent(p.heat.values)
				maps = append(maps, p.heat)
				ends = append(ends, lo, hi)
			}
		}
	}
	for _, h := range maps {
		h.peers = ends
	}
}

func (fr frame) draw() scene.Figure {
	across := min(len(fr.leaves), 3)
	if len(fr.leaves) == 4 {
		across = 2
	}
	across = min(cmp.Or(fr.look.columns, across), len(fr.leaves))
	sizes := [...][2]float64{{560, 370}, {410, 350}, {300, 310}}
	size := sizes[min(across, len(sizes))-1]

	out := scene.Figure{Caption: fr.look.caption}
	isRow := fr.parts != nil
	if isRow {
		out.Title = fr.look.title
	}
	var panels []scene.Panel
	for i, leaf := range fr.leaves {
		p := fr.panels[i].draw(leaf.look, size[0], size[1])
		if isRow && leaf.look.caption != "" {
			p.Notes = append(p.Notes, leaf.look.caption)
			p.Description += " " + leaf.look.caption
		}
		if out.Font != (scene.Font{}) && cmp.Or(leaf.look.font, out.Font) != out.Font {
			p.Notes = append(p.Notes, "Ignored: Font, because a row has only one.")
		}
		panels = append(panels, p)
		out.Font = cmp.Or(out.Font, leaf.look.font)
	}
	setsColumns := func(part Figure) bool { return part.parts != nil && part.look.columns > 0 }
	if slices.ContainsFunc(fr.parts, setsColumns) {
		panels[0].Notes = append(panels[0].Notes, "Ignored: Columns of a row inside a row; give it to the outer one.")
	}
	out.Font = cmp.Or(out.Font, scene.Font{Family: scene.Sans, Size: 12})
	out.Rows = slices.Collect(slices.Chunk(panels, across))
	return out
}

func describe(f scene.Figure) string {
	var sentences []string
	if f.Title != "" {
		sentences = append(sentences, f.Title+".")
	}
	for _, p := range slices.Concat(f.Rows...) {
		sentences = append(sentences, p.Description)
	}
	return strings.TrimSpace(strings.Join(append(sentences, f.Caption), " "))
}
