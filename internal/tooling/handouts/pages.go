package handouts

import (
	"bytes"
	"embed"
	"html/template"
	"net/url"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/assets"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

//go:embed web
var web embed.FS

func webFile(name string) string {
	data, err := web.ReadFile("web/" + name)
	if err != nil {
		panic(err) // the names are fixed
	}
	return string(data)
}

var templates = template.Must(template.ParseFS(web, "web/*.html"))

// A page is what a template is filled in with.
type page struct {
	*edition
	Name  string // its path in the edition, without an extension
	Title string

	Chapter, Previous, Next *chapter // any may be nil
	Printed                 *printed // of a page that is only made to be printed
}

func (p page) render(templateName string) ([]byte, error) {
	var b bytes.Buffer
	err := templates.ExecuteTemplate(&b, templateName, p)
	return b.Bytes(), err
}

// BookTitle returns the title of the whole.
func (p page) BookTitle() string { return p.edition.Title }

// Link returns the address of a file of the edition, and perhaps of a place in it.
func (p page) Link(file string, place ...string) template.URL {
	address := url.URL{Path: relativePath(p.Name, file), Fragment: strings.Join(place, "")}
	return template.URL(address.String()) // String escapes it
}

// address returns the address of a place in the chapter, from the edition's top folder.
func (c *chapter) address(id string) string { return string(page{}.Link(c.Name+".html", id)) }

// A library is a script or a style sheet that is not ours.
type library struct {
	Address   template.URL
	Integrity string // "" for a copy in the edition
}

// Library returns where the page finds a library: in the edition if it has it, or else on the CDN.
func (p page) Library(name string) library {
	file := libraries[name]
	if _, copied := p.files["assets/"+file.Name]; copied {
		return library{Address: p.Link("assets/" + file.Name)}
	}
	return library{Address: template.URL(file.URL), Integrity: file.Integrity} // a constant
}

var libraries = map[string]assets.File{
	"echarts":      assets.ECharts,
	"mathjax":      assets.MathJax,
	"minisearch":   assets.MiniSearch,
	"reveal":       assets.Reveal,
	"reveal-style": assets.RevealStyle,
	"reveal-notes": assets.RevealNotes,
}

// A group is blocks that share a fold, or a block that stands alone.
type group struct {
	IsSolution bool
	Blocks     []*block
}

// IsSolution reports whether only the lecturer's edition has the block.
func (b *block) IsSolution() bool { return b.HasTag(notebook.TagSolution) }

// InOwnFold returns the input of a solution that is a fold already, without its end, so that the
// solution's outputs can go inside. For any other block it returns "".
func (b *block) InOwnFold() template.HTML {
	if b.Input == nil || !b.IsFold() {
		return ""
	}
	opened, isFold := strings.CutSuffix(strings.TrimSpace(b.Input.text), "</details>")
	if !isFold {
		return ""
	}
	return template.HTML(opened)
}

// groups puts solutions that follow each other in one fold, unless they are folds themselves.
func groups(blocks []*block) []group {
	var list []group
	for _, b := range blocks {
		needsFold := b.IsSolution() && !b.IsFold()
		if !needsFold || list == nil || !list[len(list)-1].IsSolution {
			list = append(list, group{IsSolution: needsFold})
		}
		list[len(list)-1].Blocks = append(list[len(list)-1].Blocks, b)
	}
	return list
}

// Groups returns the chapter's blocks for its page.
func (c *chapter) Groups() []group { return groups(c.Blocks) }
