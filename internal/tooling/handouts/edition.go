package handouts

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/kernelbook/kernelbook/internal/tooling/assets"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/internal/tooling/playground"
)

const studentFolder = "student"

// An edition is the lecturer's handouts, or the students' in a folder that stands alone.
type edition struct {
	*build
	Student  bool
	Chapters []*chapter

	files  map[string][]byte // by their paths in the edition
	copied []string          // those that are copies of the lecturer's own
}

func (e *edition) add(name string, data []byte) { e.files[name] = data }

func (b *build) newEdition(ctx context.Context, student bool) (*edition, error) {
	e := &edition{build: b, Student: student, files: map[string][]byte{}}
	for _, s := range b.sources {
		c := &chapter{source: s, edition: e, cells: numbered(s.notebook.Cells)}
		if student {
			var err error
			c.cells, err = b.studentCells(ctx, s)
			if err != nil {
				return nil, err
			}
		}
		e.Chapters = append(e.Chapters, c)
	}
	return e, nil
}

// render makes all the edition's files but the PDFs.
func (e *edition) render(ctx context.Context) error {
	for _, c := range e.Chapters {
		c.layOut()
	}
	if err := e.addAssets(); err != nil {
		return err
	}
	if err := e.addPlayground(ctx); err != nil {
		return err
	}
	if err := e.renderProse(ctx); err != nil {
		return err
	}
	if err := e.typeset(ctx); err != nil {
		return err
	}
	var entries []searchEntry
	for _, c := range e.Chapters {
		entries = append(entries, c.index()...)
	}
	script, err := searchScript(entries)
	if err != nil {
		return err
	}
	e.add("assets/search-entries.js", script)
	if e.Student {
		if err := e.addNotebooks(); err != nil {
			return err
		}
	}
	return e.addPages()
}

func (e *edition) renderProse(ctx context.Context) error {
	var pieces []placedPiece
	var sources []string
	for _, c := range e.Chapters {
		for _, p := range c.pieces(markdown) {
			pieces = append(pieces, p)
			sources = append(sources, p.text)
		}
	}
	rendered, err := e.renderMarkdown(ctx, sources)
	if err != nil {
		return err
	}
	for i, p := range pieces {
		*p.piece = piece{kind: prose, text: rendered[i]}
	}
	for _, c := range e.Chapters {
		c.tidyProse()
	}
	for _, c := range e.Chapters {
		c.resolveLinks()
	}
	return nil
}

// typeset typesets the formulas, and reports those that have mistakes. Without the packages it
// leaves them to the reader's browser.
func (e *edition) typeset(ctx context.Context) error {
	if e.Packages == "" {
		return nil
	}
	var notebooks [][]string
	for _, c := range e.Chapters {
		texts := []string{}
		for _, p := range c.pieces(prose, withTeX) {
			texts = append(texts, p.text)
		}
		notebooks = append(notebooks, texts)
	}
	result, err := e.typesetFormulas(ctx, notebooks)
	if err != nil {
		return err
	}
	for i, c := range e.Chapters {
		for j, p := range c.pieces(prose, withTeX) {
			p.text = result.Notebooks[i][j].HTML
			if p.kind == prose {
				p.text = keepPunctuation(p.text)
			}
			for _, mistake := range result.Notebooks[i][j].Errors {
				c.warn(p.block.number, "a formula does not typeset: %s", mistake)
			}
		}
	}
	e.add("assets/math.css", []byte(result.Style))
	return nil
}

func (e *edition) addNotebooks() error {
	for _, c := range e.Chapters {
		nb := notebook.Notebook{Metadata: c.notebook.Metadata}
		for _, cell := range c.cells {
			nb.Cells = append(nb.Cells, cell.Cell)
		}
		data, err := nb.Marshal()
		if err != nil {
			return err
		}
		e.add(c.Name+".ipynb", data)
		c.copyDataFiles()
	}
	return nil
}

func (e *edition) addPages() error {
	add := func(p page, templateName string) error {
		p.edition = e
		data, err := p.render(templateName)
		e.add(p.Name+".html", data)
		return err
	}
	for i, c := range e.Chapters {
		p := page{Name: c.Name, Title: c.Title.Text, Chapter: c}
		if i > 0 {
			p.Previous = e.Chapters[i-1]
		}
		if i+1 < len(e.Chapters) {
			p.Next = e.Chapters[i+1]
		}
		if err := add(p, "chapter.html"); err != nil {
			return err
		}
		if !c.HasSlides() {
			continue
		}
		p.Name += slidesSuffix
		if err := add(p, "slides.html"); err != nil {
			return err
		}
	}
	if err := add(page{Name: theoremsName, Title: "Definitions and theorems"}, "theorems.html"); err != nil {
		return err
	}
	return add(page{Name: indexName, Title: e.Title}, "index.html")
}

// HasResults reports whether any chapter has a definition or a theorem.
func (e *edition) HasResults() bool {
	return slices.ContainsFunc(e.Chapters, func(c *chapter) bool { return c.Results != nil })
}

func (e *edition) addAssets() error {
	e.add("assets/page.css", []byte(webFile("text.css")+codeStyle()))
	for _, name := range []string{"site.css", "print.css", "slides.css", "page.js", "search.js", "print.js", "slides.js"} {
		e.add("assets/"+name, []byte(webFile(name)))
	}

	type original struct{ folder, name string }
	originals := map[string]original{}
	if e.Assets != "" {
		originals[assets.ECharts.Name] = original{e.Assets, assets.ECharts.Name}
	}
	if e.Packages != "" {
		for _, file := range []assets.File{assets.MiniSearch, assets.Reveal, assets.RevealStyle, assets.RevealNotes} {
			originals[file.Name] = original{e.Packages, file.Name}
		}
		fonts, _ := fs.Glob(os.DirFS(e.Packages), assets.MathFonts+"/*.woff") // the pattern is valid
		for _, font := range fonts {
			originals["math-fonts/"+path.Base(font)] = original{e.Packages, font}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(originals)) {
		data, err := fs.ReadFile(os.DirFS(originals[name].folder), originals[name].name)
		if err != nil {
			return err
		}
		e.add("assets/"+name, data)
	}
	return nil
}

// addPlayground adds the script that playgrounds load, if the edition has any.
func (e *edition) addPlayground(ctx context.Context) error {
	if !slices.ContainsFunc(e.Chapters, (*chapter).HasPlayground) {
		return nil
	}
	path, err := e.Playground(ctx)
	if err != nil {
		return err
	}
	script, err := os.ReadFile(path)
	e.add("assets/"+playground.ScriptName, script)
	return err
}
