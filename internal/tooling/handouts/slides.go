package handouts

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

const slidesSuffix = ".slides"

// A slide is one screen of a deck.
type slide struct {
	Section label     // the last heading before it, unless it has its own
	Steps   [][]group // the first shows at once, and the others are fragments
	Notes   []group
}

// slideType returns the type that JupyterLab's property inspector gives a cell, or "".
func (b *block) slideType() string {
	slideshow, _ := b.Metadata["slideshow"].(map[string]any)
	kind, _ := slideshow["slide_type"].(string)
	return kind
}

// HasSlides reports whether the chapter is marked up as a deck.
func (c *chapter) HasSlides() bool {
	return slices.ContainsFunc(c.Blocks, func(b *block) bool {
		return b.slideType() == "slide" || b.slideType() == "subslide"
	})
}

// Deck returns the chapter's slides. Each inner list is a slide and its subslides.
func (c *chapter) Deck() [][]*slide {
	var deck [][]*slide
	var current *slide
	var section label
	for _, b := range c.Blocks {
		kind := b.slideType()
		heading, hasHeading := lastHeading(b)
		startsSlide := kind == "slide" || kind == "subslide" || current == nil && kind != "skip" && kind != "notes"
		if startsSlide {
			current = &slide{Steps: [][]group{nil}}
			if !hasHeading {
				current.Section = section
			}
			if kind != "subslide" || deck == nil {
				deck = append(deck, nil)
			}
			deck[len(deck)-1] = append(deck[len(deck)-1], current)
		}
		if hasHeading && heading.Level <= 2 {
			section = heading
		}
		switch {
		case kind == "skip" || current == nil:
		case kind == "notes":
			current.Notes = append(current.Notes, groups([]*block{b})...)
		case kind == "fragment" && !startsSlide:
			current.Steps = append(current.Steps, groups([]*block{b.onSlide()}))
		default:
			last := len(current.Steps) - 1
			current.Steps[last] = append(current.Steps[last], groups([]*block{b.onSlide()})...)
		}
	}
	return deck
}

// onSlide returns a block as a slide shows it. A cell that draws a figure shows only that.
func (b *block) onSlide() *block {
	figure := slices.DeleteFunc(slices.Clone(b.Outputs), func(p *piece) bool {
		return p.kind != picture && p.kind != liveFigure
	})
	if len(figure) == 0 {
		return b
	}
	return &block{numberedCell: b.numberedCell, Outputs: figure, OutputFold: b.OutputFold}
}

func lastHeading(b *block) (heading label, found bool) {
	if b.Input == nil || b.Input.kind != prose || b.IsSolution() || !strings.Contains(b.Input.text, "<h") {
		return label{}, false
	}
	for _, n := range elements(parseHTML(b.Input.text)) {
		if headingLevel(n) > 0 && !isInside(n, atom.Details) {
			heading, found = newLabel(n, ""), true
		}
	}
	return heading, found
}
