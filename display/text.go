package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// Sizes of text, in pixels.
const (
	titleSize = 14.0
	labelSize = 13.0
	tickSize  = 12.0
)

func label(s string, x, y, size float64, align scene.Align, color scene.Color) scene.Mark {
	return scene.Mark{Text: &scene.Text{At: geom.Point{X: x, Y: y}, String: s, Size: size, Align: align}, Fill: color}
}

// clip puts text on one line, and cuts it short if it is wider than width.
func clip(s string, width, size float64) string {
	letters := []rune(strings.Join(strings.Fields(s), " "))
	used := 0.0
	for n, r := range letters {
		if used += scene.Width(string(r), size, false); used > width {
			return string(letters[:max(n-1, 0)]) + "…"
		}
	}
	return string(letters)
}

// wrap breaks text into at most so many lines.
func wrap(s string, width, size float64, bold bool, most int) (lines []string) {
	if bold {
		size *= 1.08 // about how much wider bold letters are
	}
	for _, word := range strings.Fields(s) {
		if n := len(lines); n > 0 && (n == most || scene.Width(lines[n-1]+" "+word, size, false) <= width) {
			lines[n-1] = clip(lines[n-1]+" "+word, width, size)
		} else {
			lines = append(lines, clip(word, width, size))
		}
	}
	return lines
}

func titleMarks(title string, width float64) (marks []scene.Mark, bottom float64) {
	bottom = 6
	for _, line := range wrap(title, width-16, titleSize, true, 3) {
		m := label(line, width/2, bottom+9, titleSize, scene.Center, scene.Ink)
		m.Text.Bold = true
		marks, bottom = append(marks, m), bottom+18
	}
	return marks, bottom
}

// entries lists the layers that the legend names. Of those that share a name, the
// last stands for all.
func (p plot) entries() (list []layer) {
	for _, l := range p.layers {
		if at := slices.IndexFunc(list, func(other layer) bool { return other.name == l.name }); at >= 0 {
			list[at] = l
		} else if l.name != "" {
			list = append(list, l)
		}
	}
	return list
}

// heading returns the title and the legend, and where they end.
func (p plot) heading() (marks []scene.Mark, bottom float64) {
	const keyWidth, gap, mostLines = 22.0, 12.0, 5
	marks, bottom = titleMarks(p.title, p.width)
	name := func(l layer) string { return clip(l.name, p.width-60, tickSize) }
	room := func(l layer) float64 { return keyWidth + scene.Width(name(l), tickSize, false) + gap }
	entries := p.entries()
	for line := 0; len(entries) > 0; line, bottom = line+1, bottom+17 {
		if line == mostLines {
			marks = append(marks, label(fmt.Sprintf("and %d more", len(entries)), p.width/2, bottom+9, tickSize, scene.Center, scene.Muted))
			return marks, bottom + 23
		}
		n, width := 1, room(entries[0])
		for ; n < len(entries) && width+room(entries[n]) <= p.width; n++ {
			width += room(entries[n])
		}
		x := (p.width - width + gap) / 2
		for _, l := range entries[:n] {
			for _, m := range []scene.Mark{l.sample(geom.Point{X: x + 9, Y: bottom + 9}), label(name(l), x+keyWidth, bottom+9, tickSize, scene.Left, scene.Ink)} {
				m.Toggles = l.name
				marks = append(marks, m)
			}
			x += room(l)
		}
		entries = entries[n:]
	}
	return marks, bottom + 6
}

// sample draws the layer's key.
func (l layer) sample(at geom.Point) scene.Mark {
	switch l.key {
	case keyDot:
		return dots(l.style, []geom.Point{at}, nil, 9)
	case keyRing:
		return rings([]geom.Point{at})
	case keyHollow:
		return hollow([]geom.Point{at})
	case keyPatch:
		return scene.Mark{Paths: [][]geom.Point{geom.Empty().Cover(at).Grow(5.5).Corners()}, Fill: l.style.color.Fade(0.45)}
	}
	return l.stroke([][]geom.Point{{at.Add(geom.Point{X: -9}), at.Add(geom.Point{X: 9})}})
}

func (l layer) stroke(paths [][]geom.Point) scene.Mark {
	m := scene.Mark{Paths: paths, Stroke: l.style.color, Width: 2, Dashed: l.dashed}
	if !l.series {
		m.Width = 1.3
	}
	return m
}

func dots(s style, at []geom.Point, tips []string, size float64) scene.Mark {
	if s.symbol == scene.Square {
		size *= 0.85
	}
	return scene.Mark{Dots: &scene.Dots{At: at, Tips: tips, Symbol: s.symbol, Size: size}, Fill: s.color, Stroke: scene.Paper.Fade(0.8), Width: 0.6}
}

func rings(at []geom.Point) scene.Mark {
	return scene.Mark{Dots: &scene.Dots{At: at, Size: 13}, Stroke: scene.Ink.Fade(0.75), Width: 1}
}
