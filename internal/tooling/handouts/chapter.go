package handouts

import (
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"path"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A chapter is one notebook in one edition.
type chapter struct {
	source
	*edition
	cells []numberedCell

	Blocks  []*block
	Title   label
	Outline []label // its sections
	Results []label // its numbered definitions and theorems

	ids map[string]bool // the places that links can name
}

// A block is what a handout shows of one cell.
type block struct {
	numberedCell
	Input   *piece // nil if it is not shown
	Outputs []*piece

	InputFold, OutputFold string // the title of a fold round that part, or ""
}

// A piece is some HTML, which goes through the stages of rendering in place.
type piece struct {
	kind pieceKind
	text string
}

type pieceKind int

const (
	finished   pieceKind = iota // HTML that needs nothing more
	markdown                    // becomes prose
	prose                       // HTML with links, images and TeX
	withTeX                     // HTML of which only the formulas need work
	picture                     // an image that a cell showed
	liveFigure                  // the script that replaces the picture before it; paper has no use for it
)

// HTML returns the piece for a template. A notebook's author is trusted: its code has just been run.
func (p *piece) HTML() template.HTML { return template.HTML(p.text) }

func (c *chapter) warn(cell int, format string, args ...any) {
	c.edition.warn(c.source, cell, format, args...)
}

// layOut makes the chapter's blocks.
func (c *chapter) layOut() {
	for _, cell := range c.cells {
		b := &block{numberedCell: cell}
		input, output := visibilityOf(cell.Cell)
		most := hidden
		if c.Student {
			most = shown
		}
		if input <= most && strings.TrimSpace(string(cell.Source)) != "" {
			b.Input = inputPiece(cell.Cell)
		}
		if output <= most {
			for _, o := range append(cell.Outputs, cell.SolutionOutputs...) {
				b.Outputs = append(b.Outputs, outputPiece(o))
			}
		}
		if input == hidden {
			b.InputFold = "Hidden from students"
		}
		if input == hidden && cell.Type == notebook.CodeCell {
			b.InputFold = "Collapsed in the students' notebook"
		}
		if output == hidden {
			b.OutputFold = "Output hidden from students"
		}
		if b.Input != nil || b.Outputs != nil {
			c.Blocks = append(c.Blocks, b)
		}
	}
}

func inputPiece(c notebook.Cell) *piece {
	source := string(c.Source)
	switch {
	case c.Type == notebook.MarkdownCell:
		return &piece{kind: markdown, text: source}
	case c.Type == notebook.CodeCell:
		return &piece{text: highlighted("go", source)}
	case c.Metadata["format"] == "text/html" || c.Metadata["raw_mimetype"] == "text/html":
		return &piece{kind: prose, text: source}
	}
	return &piece{text: preformatted(source)}
}

// outputPiece shows the form of an output that JupyterLab prefers.
func outputPiece(o notebook.Output) *piece {
	for _, kind := range []string{
		"text/html", "text/markdown", "text/latex", "image/svg+xml", "image/png", "image/jpeg", "image/gif",
	} {
		switch content := o.Data.Text(kind); {
		case content == "":
		case strings.HasPrefix(content, `<div class="kb-figure`) && !strings.Contains(content, `<p class="kb-standin"`):
			return &piece{kind: liveFigure, text: content}
		case kind == "text/html" && (strings.Contains(content, "<script") || !strings.ContainsAny(content, `$\`)):
			return &piece{text: content}
		case kind == "text/html":
			return &piece{kind: withTeX, text: innerHTML(parseHTML(content))}
		case kind == "text/markdown":
			return &piece{kind: markdown, text: content}
		case kind == "text/latex":
			return &piece{kind: withTeX, text: html.EscapeString(content)}
		default:
			return &piece{kind: picture, text: imageElement(o, kind)}
		}
	}
	text := o.Text + notebook.Text(o.Data.Text("text/plain")+o.ErrorValue)
	return &piece{text: preformatted(text.Plain())}
}

// imageElement returns an output's image, at the width and with the description that it has.
func imageElement(o notebook.Output, kind string) string {
	description := html.EscapeString(o.Data.Text("text/plain"))
	element := fmt.Sprintf(`<img alt="%s" src="%s"`, description, html.EscapeString(dataURL(kind, o.Data.Text(kind))))
	size, _ := o.Metadata[kind].(map[string]any)
	if width, known := size["width"]; known {
		element += fmt.Sprintf(` width="%s"`, html.EscapeString(fmt.Sprint(width)))
	}
	return element + ">"
}

// dataURL takes an image as a notebook stores it: in base 64, or for SVG also as text.
func dataURL(kind, content string) string {
	if strings.Contains(content, "<") {
		content = base64.StdEncoding.EncodeToString([]byte(content))
	}
	return "data:" + kind + ";base64," + strings.Join(strings.Fields(content), "")
}

// A placedPiece is a piece, with the block that holds it.
type placedPiece struct {
	*piece
	block *block
}

// pieces returns the chapter's pieces of the given kinds, in order.
func (c *chapter) pieces(kinds ...pieceKind) []placedPiece {
	var list []placedPiece
	for _, b := range c.Blocks {
		for _, p := range append([]*piece{b.Input}, b.Outputs...) {
			for _, kind := range kinds {
				if p != nil && p.kind == kind {
					list = append(list, placedPiece{piece: p, block: b})
				}
			}
		}
	}
	return list
}

// HasPlayground reports whether any of the chapter's figures is a playground.
func (c *chapter) HasPlayground() bool {
	return slices.ContainsFunc(c.pieces(liveFigure), func(p placedPiece) bool {
		return strings.HasPrefix(p.text, `<div class="kb-figure kb-playground`)
	})
}

// fallbackTitle is the title of a notebook that has no heading of the first level.
func (c *chapter) fallbackTitle() label {
	name := path.Base(c.Name)
	return label{Text: name, HTML: template.HTML(html.EscapeString(name))}
}
