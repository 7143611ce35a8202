package picture

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// em is the size at which glyphs are loaded. They are scaled as they are drawn.
const em = fixed.Int26_6(2048 << 6)

// fallback has the mathematical signs that the Liberation fonts lack.
var fallback struct {
	once sync.Once
	font *sfnt.Font
}

func fallbackFont() *sfnt.Font {
	fallback.once.Do(func() {
		parsed, err := sfnt.Parse(dejavusans.TTF)
		if err != nil {
			panic(err) // the font is embedded
		}
		fallback.font = parsed
	})
	return fallback.font
}

// glyph is the shape of a letter, at the size em.
type glyph struct {
	font    *sfnt.Font
	index   sfnt.GlyphIndex
	outline sfnt.Segments
	advance fixed.Int26_6
}

type glyphKey struct {
	font   *sfnt.Font
	letter rune
}

// glyphs caches a glyph for each glyphKey.
var glyphs sync.Map

// glyphOf returns a letter's shape in f, or else in the fallback font, or else an empty box.
func glyphOf(f *sfnt.Font, letter rune) glyph {
	key := glyphKey{font: f, letter: letter}
	if cached, ok := glyphs.Load(key); ok {
		return cached.(glyph)
	}
	// Errors need no handling: a failed look-up gives glyph 0, the box, and a failed load no outline.
	g := glyph{font: f}
	g.index, _ = f.GlyphIndex(nil, letter)
	if g.index == 0 {
		g.font = fallbackFont()
		g.index, _ = g.font.GlyphIndex(nil, letter)
	}
	g.outline, _ = g.font.LoadGlyph(nil, g.index, em, nil)
	g.advance, _ = g.font.GlyphAdvance(nil, g.index, em, xfont.HintingNone)
	if g.index == 0 {
		g.advance = em // an SVG reader will draw the letter, most likely as an ideograph
	}
	glyphs.Store(key, g)
	return g
}

// typeset calls place, unless it is nil, with each glyph of a line and its distance from the
// line's start. It returns the width of the line.
func typeset(face font.Face, line string, place func(g glyph, offset vg.Length)) vg.Length {
	unit := face.Font.Size / vg.Length(em)
	var buffer sfnt.Buffer
	var pen vg.Length
	var previous glyph
	for _, letter := range printable(line) {
		g := glyphOf(face.Face, letter)
		if g.font == previous.font {
			// A pair that has no kerning gives an error and 0.
			kerning, _ := g.font.Kern(&buffer, previous.index, g.index, em/64, xfont.HintingNone)
			pen += 64 * vg.Length(kerning) * unit
		}
		if place != nil {
			place(g, pen)
		}
		pen += vg.Length(g.advance) * unit
		previous = g
	}
	return pen
}

// outlines returns the shape of a line of text whose baseline starts at the given point.
func outlines(face font.Face, start vg.Point, line string) vg.Path {
	unit := face.Font.Size / vg.Length(em)
	var path vg.Path
	typeset(face, line, func(g glyph, offset vg.Length) {
		for _, segment := range g.outline {
			var at [3]vg.Point
			for i, arg := range segment.Args {
				at[i] = start.Add(vg.Point{X: offset + vg.Length(arg.X)*unit, Y: -vg.Length(arg.Y) * unit})
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(at[0])
			case sfnt.SegmentOpLineTo:
				path.Line(at[0])
			case sfnt.SegmentOpQuadTo:
				// Written as a cubic, because vgpdf takes a quadratic's control point for a cubic's.
				from := path[len(path)-1].Pos
				control := at[0].Scale(2)
				path.CubeTo(from.Add(control).Scale(1.0/3), at[1].Add(control).Scale(1.0/3), at[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(at[0], at[1], at[2])
			}
		}
	})
	return path
}
