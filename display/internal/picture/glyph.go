package picture

import (
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavumathtexgyre"
	"codeberg.org/go-fonts/dejavu/dejavusans"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// em is the size at which glyphs are loaded. They are scaled as they are drawn.
const em = fixed.Int26_6(2048 << 6)

// The fallback fonts are parsed when they are first needed. One has the mathematical signs
// that the Liberation fonts lack, and the other the mathematical alphabets, such as 𝒳.
var fallbacks = []func() *sfnt.Font{lazyFont(dejavusans.TTF), lazyFont(dejavumathtexgyre.TTF)}

func lazyFont(file []byte) func() *sfnt.Font {
	return sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic(err) // the font is embedded
		}
		return parsed
	})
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

// glyphOf returns a letter's shape in f, or else in a fallback font, or else an empty box.
func glyphOf(f *sfnt.Font, letter rune) glyph {
	key := glyphKey{font: f, letter: letter}
	if cached, ok := glyphs.Load(key); ok {
		return cached.(glyph)
	}
	// Errors need no handling: a failed look-up gives glyph 0, the box, and a failed load no outline.
	g := glyph{font: f}
	g.index, _ = f.GlyphIndex(nil, letter)
	for _, fallback := range fallbacks {
		if g.index == 0 {
			g.font = fallback()
			g.index, _ = g.font.GlyphIndex(nil, letter)
		}
	}
	if g.index == 0 {
		g.font = f
	}
	g.outline, _ = g.font.LoadGlyph(nil, g.index, em, nil)
	g.advance, _ = g.font.GlyphAdvance(nil, g.index, em, xfont.HintingNone)
	if g.index == 0 {
		g.advance = em // an SVG reader will draw the letter, most likely as an ideograph
	}
	glyphs.Store(key, g)
	return g
}

// asAccentOn returns a combining mark, moved so that from the same start as its letter it is
// centred on that letter and clears it. Fonts keep such positions in tables that sfnt does not read.
func (g glyph) asAccentOn(letter glyph) glyph {
	const gap = em / 16
	own := g.outline.Bounds()
	base := letter.outline.Bounds()
	shift := fixed.Point26_6{X: (base.Min.X + base.Max.X - own.Min.X - own.Max.X) / 2}
	// y runs downwards. A mark that crosses its letter or hangs below it keeps its height.
	if own.Max.Y < -em/2 {
		shift.Y = min(0, base.Min.Y-gap-own.Max.Y)
	}
	moved := glyph{font: g.font, index: g.index}
	for _, segment := range g.outline {
		for i, arg := range segment.Args {
			segment.Args[i] = arg.Add(shift)
		}
		moved.outline = append(moved.outline, segment)
	}
	return moved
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
		if unicode.Is(unicode.Mn, letter) && g.index != 0 {
			if place != nil {
				place(g.asAccentOn(previous), pen-vg.Length(previous.advance)*unit)
			}
			continue
		}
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
