package scene

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Text is measured in Liberation Sans, whose widths are those of the Arial and
// Helvetica that a browser will use. DejaVu Sans supplies the mathematics.
var (
	regular  = lazyFont(liberationsansregular.TTF)
	bold     = lazyFont(liberationsansbold.TTF)
	fallback = lazyFont(dejavusans.TTF)
)

// Em is the size of the square in which a Glyph is drawn.
const Em = 2048

func lazyFont(ttf []byte) func() *sfnt.Font {
	return sync.OnceValue(func() *sfnt.Font {
		f, err := sfnt.Parse(ttf)
		if err != nil {
			panic(err) // the fonts are embedded
		}
		return f
	})
}

// Glyph is the shape of a letter, in units of 1/Em of the text's size.
type Glyph struct {
	Outline sfnt.Segments
	Advance float64
}

type glyphKey struct {
	r    rune
	bold bool
}

var glyphs sync.Map // glyphKey → Glyph

// GlyphOf returns the shape of r, or an empty box if no font has it.
func GlyphOf(r rune, isBold bool) Glyph {
	key := glyphKey{r, isBold}
	if g, ok := glyphs.Load(key); ok {
		return g.(Glyph)
	}
	f := regular()
	if isBold {
		f = bold()
	}
	// A failed look-up gives glyph 0, the box, and a failed load no outline.
	index, _ := f.GlyphIndex(nil, r)
	if index == 0 {
		f = fallback()
		index, _ = f.GlyphIndex(nil, r)
	}
	outline, _ := f.LoadGlyph(nil, index, fixed.I(Em), nil)
	advance, _ := f.GlyphAdvance(nil, index, fixed.I(Em), font.HintingNone)
	g := Glyph{outline, float64(advance) / 64}
	if index == 0 {
		g.Advance = Em // the browser will draw it, most likely as an ideograph
	}
	glyphs.Store(key, g)
	return g
}

// Width returns the width of a line of text.
func Width(s string, size float64, isBold bool) float64 {
	var w float64
	for _, r := range s {
		w += GlyphOf(r, isBold).Advance
	}
	return w * size / Em
}
