package picture

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// The measures of a line of text, as shares of its size.
const (
	lineHeight = 1.25
	baseline   = 0.275 // above the bottom of the line, which centres digits in it
)

// lettering is a text.Handler for plain text that falls back on DejaVu Sans. It reports no
// descent, so that the library aligns text by the whole box of its lines.
type lettering struct{}

func (lettering) Cache() *font.Cache { return font.DefaultCache }

func (lettering) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: lineHeight * f.Size, Height: lineHeight * f.Size}
}

func (lettering) Lines(s string) []string { return strings.Split(strings.TrimRight(s, "\n"), "\n") }

func (l lettering) Box(line string, f font.Font) (width, height, depth vg.Length) {
	return typeset(l.Cache().Lookup(f, f.Size), line, nil), lineHeight * f.Size, 0
}

func (l lettering) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	if strings.TrimSpace(s) == "" {
		return
	}
	c = repaired(c)
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	size := style.Font.Size
	face := l.Cache().Lookup(style.Font, size)
	lines := l.Lines(s)
	y := at.Y + vg.Length(1+style.YAlign)*vg.Length(len(lines))*lineHeight*size
	for _, line := range lines {
		y -= lineHeight * size
		x := at.X + vg.Length(style.XAlign)*typeset(face, line, nil)
		c.FillString(face, vg.Point{X: x, Y: y + baseline*size}, line)
	}
}

// logLabelLettering is for the label of a logarithmic axis. The library draws a label at the
// middle of its axis but makes room for it at the mean of the axis's ends, which on such an
// axis is near one end. A label that claims the width of one space gets no needless room.
type logLabelLettering struct{ lettering }

func (l logLabelLettering) Box(_ string, f font.Font) (width, height, depth vg.Length) {
	return l.lettering.Box(" ", f)
}

// styles are a figure's kinds of text. Each is centred on its anchor.
type styles struct {
	title, label, tick, legend, note text.Style
}

func newStyles(f scene.Font) styles {
	variant := font.Variant("Sans")
	switch f.Family {
	case scene.Serif:
		variant = "Serif"
	case scene.Mono:
		variant = "Mono"
	}
	style := func(twelfths float64, color scene.Color) text.Style {
		size := pixels(cmp.Or(f.Size, 12) * twelfths / 12)
		return text.Style{
			Color:   color.Light,
			Font:    font.Font{Typeface: "Liberation", Variant: variant, Size: size},
			XAlign:  text.XCenter,
			YAlign:  text.YCenter,
			Handler: lettering{},
		}
	}
	s := styles{
		title:  style(14, scene.Ink),
		label:  style(13, scene.Ink),
		tick:   style(12, scene.Muted),
		legend: style(12, scene.Ink),
		note:   style(11, scene.Muted),
	}
	s.title.Font.Weight = xfont.WeightBold
	return s
}

// aligned returns the style with another part of the text at its anchor.
func aligned(style text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	style.XAlign = x
	style.YAlign = y
	return style
}

// printable replaces with spaces the characters that have no shape and that XML forbids.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, line)
}

// wrap is like fill, but makes the lines about equally long.
func wrap(s string, style text.Style, width vg.Length, mostLines int) string {
	best := fill(s, style, width, mostLines)
	lines := strings.Count(best, "\n") + 1
	if lines == 1 || !sameWords(s, best) {
		return best
	}
	// Bisect for the least width that needs no more lines.
	tooNarrow := width / 2
	for range 6 {
		middle := (tooNarrow + width) / 2
		candidate := fill(s, style, middle, lines)
		if sameWords(s, candidate) {
			best = candidate
			width = middle
		} else {
			tooNarrow = middle
		}
	}
	return best
}

// sameWords reports whether wrapping s has neither split nor dropped a word.
func sameWords(s, wrapped string) bool {
	return slices.Equal(strings.Fields(s), strings.Fields(wrapped))
}

// fill breaks s into at most so many lines of the given width, and ends the last with an
// ellipsis if some text is left over. Lines end between words where they can.
func fill(s string, style text.Style, width vg.Length, mostLines int) string {
	var lines []string
	for paragraph := range strings.Lines(strings.TrimSpace(s)) {
		rest := []rune(strings.Join(strings.Fields(paragraph), " "))
		for len(rest) > 0 && len(lines) <= mostLines {
			end := lineEnd(rest, style, width)
			lines = append(lines, strings.TrimSpace(string(rest[:end])))
			rest = rest[end:]
			if len(rest) > 0 && rest[0] == ' ' {
				rest = rest[1:]
			}
		}
	}
	if len(lines) > mostLines {
		last := []rune(lines[mostLines-1] + " " + lines[mostLines])
		kept := lettersWithin(last, style, width-style.Width("…"))
		lines = append(lines[:mostLines-1], strings.TrimSpace(string(last[:kept]))+"…")
	}
	return strings.Join(lines, "\n")
}

// lineEnd returns how many of the letters go on a line: at least one.
func lineEnd(letters []rune, style text.Style, width vg.Length) int {
	fitting := lettersWithin(letters, style, width)
	if fitting == len(letters) {
		return fitting
	}
	for end := fitting; end > 0; end-- {
		if letters[end] == ' ' {
			return end
		}
	}
	for end := fitting; end > 1; end-- {
		if strings.ContainsRune("-_/(,", letters[end-1]) {
			return end
		}
	}
	return max(fitting, 1)
}

// lettersWithin returns how many of the letters, from the first, fit in the width.
func lettersWithin(letters []rune, style text.Style, width vg.Length) int {
	face := style.Handler.Cache().Lookup(style.Font, style.Font.Size)
	const tolerance = 0.01 * pixel
	count := 0
	typeset(face, string(letters), func(g glyph, offset vg.Length) {
		if offset+vg.Length(g.advance)*style.Font.Size/vg.Length(em) <= width+tolerance {
			count++
		}
	})
	return count
}

// heightOf returns the height of s, which is 0 if s is empty.
func heightOf(s string, style text.Style) vg.Length {
	if s == "" {
		return 0
	}
	return style.Height(s)
}
