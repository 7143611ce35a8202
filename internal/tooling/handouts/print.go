package handouts

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/net/html/atom"
	"rsc.io/pdf"
)

// printed is the content of a PDF: one chapter, or all of them as a book.
type printed struct {
	IsBook   bool
	Chapters []printedChapter
	Pages    map[string]int // the page of each place in the contents, once that is known
}

// A printedChapter has ids that are unique in its PDF, and no link to a file.
type printedChapter struct {
	*chapter
	Groups  []group
	ID      string
	Outline []label
	Results []label
}

// printAll prints each chapter, and the whole book.
func (e *edition) printAll(ctx context.Context, dir string) error {
	for _, c := range e.Chapters {
		p := page{edition: e, Name: c.Name, Title: c.Title.Text, Printed: newPrinted([]*chapter{c})}
		if err := p.print(ctx, dir); err != nil {
			return err
		}
	}

	// Chromium cannot put a target's page number in the text. So the book is printed twice, and
	// the first PDF tells the numbers. They stand in columns of their own, and move nothing.
	book := page{edition: e, Name: bookName, Title: e.Title, Printed: newPrinted(e.Chapters)}
	book.Printed.IsBook = true
	if err := book.print(ctx, dir); err != nil {
		return err
	}
	var err error
	book.Printed.Pages, err = pagesOfPlaces(filepath.Join(dir, bookName+".pdf"))
	if err != nil {
		return err
	}
	return book.print(ctx, dir)
}

// print writes the page's PDF into the edition's folder.
func (p page) print(ctx context.Context, dir string) error {
	text, err := p.render("print.html")
	if err != nil {
		return err
	}
	// It stands beside the page, so that it finds the assets by the same paths.
	stem := filepath.Join(dir, p.Name)
	temporary := stem + ".printing"
	if err := write(temporary+".html", text); err != nil {
		return err
	}
	if err := printPDF(ctx, p.browser, temporary); err != nil {
		return err
	}
	return errors.Join(os.Rename(temporary+".pdf", stem+".pdf"), os.Remove(temporary+".html"))
}

func newPrinted(chapters []*chapter) *printed {
	// The new ids are ASCII, so that a PDF has them unchanged.
	ids := map[[2]string]string{}
	newID := func(chapter, id string) string {
		key := [2]string{chapter, id}
		if ids[key] == "" {
			ids[key] = fmt.Sprint("place", len(ids))
		}
		return ids[key]
	}
	isPrinted := func(name string) bool {
		return slices.ContainsFunc(chapters, func(c *chapter) bool { return c.Name == name })
	}

	p := &printed{}
	for _, c := range chapters {
		relabel := func(labels []label) []label {
			labels = slices.Clone(labels)
			for i := range labels {
				labels[i].ID = newID(c.Name, labels[i].ID)
			}
			return labels
		}
		var blocks []*block
		for _, b := range c.Blocks {
			blocks = append(blocks, b.onPaper(func(text string) string { return relink(text, c.Name, newID, isPrinted) }))
		}
		sections := slices.DeleteFunc(slices.Clone(c.Outline), func(l label) bool { return l.Level > 2 })
		p.Chapters = append(p.Chapters, printedChapter{
			chapter: c,
			Groups:  groups(blocks),
			ID:      newID(c.Name, ""),
			Outline: relabel(sections),
			Results: relabel(c.Results),
		})
	}
	return p
}

// onPaper returns a copy of the block without its live figures, and with its prose edited.
func (b *block) onPaper(edit func(string) string) *block {
	edited := func(p *piece) *piece {
		if p == nil || p.kind != prose {
			return p
		}
		return &piece{kind: prose, text: edit(p.text)}
	}
	paper := *b
	paper.Input = edited(b.Input)
	paper.Outputs = nil
	for _, p := range b.Outputs {
		if p.kind != liveFigure {
			paper.Outputs = append(paper.Outputs, edited(p))
		}
	}
	return &paper
}

// relink gives a chapter's prose its ids for a PDF. A link to anything on disk that the PDF
// lacks becomes plain text, since it would name the disk of whoever printed it.
func relink(text, chapter string, newID func(chapter, id string) string, isPrinted func(string) bool) string {
	tree := parseHTML(text)
	for _, n := range elements(tree) {
		if id := attribute(n, "id"); id != "" {
			setAttribute(n, "id", newID(chapter, id))
		}
		if n.DataAtom != atom.A {
			continue
		}
		if attribute(n, "href") == "" {
			removeAttribute(n, "style") // a figure's anchor is raised for the screen
		}
		file, fragment := localTarget(attribute(n, "href"))
		switch target := attribute(n, chapterAttribute); {
		case file == "" && fragment == "":
		case target == "" && file == "": // MathJax made it, for \eqref
			setAttribute(n, "href", "#"+newID(chapter, fragment))
		case isPrinted(target):
			setAttribute(n, "href", (&url.URL{Fragment: newID(target, fragment)}).String())
		default:
			removeAttribute(n, "href")
		}
	}
	return innerHTML(tree)
}

// pagesOfPlaces returns the page, counted from 1, of each place that a PDF's links name.
func pagesOfPlaces(path string) (pages map[string]int, err error) {
	defer func() {
		if cause := recover(); cause != nil { // package pdf panics on what it cannot read
			err = fmt.Errorf("the book's page numbers cannot be read: %v; -no-pdf skips printing", cause)
		}
	}()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	document, err := pdf.NewReader(file, info.Size())
	if err != nil {
		return nil, err
	}

	// A page's text holds the reference to its own contents, and so tells it from the others.
	numbers := map[string]int{}
	for number := 1; number <= document.NumPage(); number++ {
		numbers[document.Page(number).V.String()] = number
	}
	pages = map[string]int{}
	places := document.Trailer().Key("Root").Key("Dests")
	for _, id := range places.Keys() {
		pages[id] = numbers[places.Key(id).Index(0).String()]
	}
	return pages, nil
}
