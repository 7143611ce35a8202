package handouts

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"maps"
	"mime"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	highlight "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/kernelbook/kernelbook/internal/notebook"
)

var (
	// A notebook's own HTML is kept: its code has just been run, so its author is trusted.
	markdown = goldmark.New(
		goldmark.WithExtensions(extension.GFM, extension.Typographer),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(
			rawhtml.WithUnsafe(),
			renderer.WithNodeRenderers(util.Prioritized(fencedCode{}, 100)),
		),
	)
	formatter = highlight.New(highlight.WithClasses(true), highlight.TabWidth(4))

	// verbatim matches code, an escaped dollar, or a formula, whichever starts first.
	verbatim = regexp.MustCompile("(?s)```.*?```|``.+?``|`[^`]+`|" + `\\\$|\$\$(.+?)\$\$|(\\begin\{(?:align|equation|gather)\*?\}.+?\\end\{(?:align|equation|gather)\*?\})|\$((?:[^$\\\n]|\\.|\n[^\n$])+)\$`)
	standIn  = regexp.MustCompile("\ue000(\\d+)\ue001")
	quoting  = regexp.MustCompile(`\n *>`)
)

func codeStyle() []byte {
	var b bytes.Buffer
	_ = formatter.WriteCSS(&b, styles.Get("github")) // a buffer cannot fail
	return b.Bytes()
}

// render sets the page's body and title. Solutions that follow each other share a fold,
// unless they are folds themselves.
func (p *page) render(cells []notebook.Cell) error {
	needsFold := func(i int) bool {
		return i >= 0 && i < len(cells) && cells[i].HasTag(notebook.TagSolution) && !cells[i].IsFold()
	}
	var b strings.Builder
	for i, c := range cells {
		if needsFold(i) && !needsFold(i-1) {
			b.WriteString("<details><summary>Solution</summary>\n")
		}
		if err := p.cell(&b, c); err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
		if needsFold(i) && !needsFold(i+1) {
			b.WriteString("</details>\n")
		}
	}
	p.Body, p.Title = template.HTML(b.String()), cmp.Or(p.Title, path.Base(p.Name)) // text was escaped as it was written
	return nil
}

func (p *page) cell(b *strings.Builder, c notebook.Cell) error {
	if c.Type == notebook.MarkdownCell {
		return p.markdownCell(b, c)
	}
	if c.Type != notebook.CodeCell || strings.TrimSpace(string(c.Source)) == "" {
		return nil
	}
	if err := writeCode(b, "go", string(c.Source)); err != nil {
		return err
	}
	return p.outputs(b, c.Outputs)
}

// markdownCell writes prose. If it is a solution that was run, the outputs go inside its fold.
func (p *page) markdownCell(b *strings.Builder, c notebook.Cell) error {
	source, end := string(c.Source), ""
	if c.IsFold() {
		end = "</details>"
		source = strings.TrimSuffix(strings.TrimSpace(source), end)
	}
	if err := p.prose(b, source, c.Attachments); err != nil {
		return err
	}
	if err := p.outputs(b, c.SolutionOutputs); err != nil {
		return err
	}
	b.WriteString(end)
	return nil
}

func (p *page) outputs(b *strings.Builder, outputs []notebook.Output) error {
	for _, o := range outputs {
		b.WriteString(`<div class="output">`)
		if err := p.output(b, o); err != nil {
			return err
		}
		b.WriteString("</div>\n")
	}
	return nil
}

func (p *page) output(b *strings.Builder, o notebook.Output) error {
	for _, kind := range []string{"text/html", "text/markdown", "text/latex", "image/svg+xml", "image/png", "image/jpeg"} {
		switch content := o.Data.Text(kind); {
		case content == "":
			continue
		case kind == "text/html":
			b.WriteString(content)
		case strings.HasPrefix(kind, "text/"):
			return p.prose(b, content, nil)
		default:
			writeImage(b, o, kind)
		}
		return nil
	}
	fmt.Fprintf(b, "<pre>%s</pre>", html.EscapeString((o.Text + notebook.Text(o.Data.Text("text/plain")+o.ErrorValue)).Plain()))
	return nil
}

// writeImage writes an output's image, at the width and with the description that it has.
func writeImage(b *strings.Builder, o notebook.Output, kind string) {
	source := dataURL(kind, o.Data.Text(kind))
	fmt.Fprintf(b, `<img alt="%s" src="%s"`, html.EscapeString(o.Data.Text("text/plain")), html.EscapeString(source))
	size, _ := o.Metadata[kind].(map[string]any)
	if width, known := size["width"]; known {
		fmt.Fprintf(b, ` width="%s"`, html.EscapeString(fmt.Sprint(width)))
	}
	b.WriteString(">")
}

// dataURL takes an image as a notebook stores it: SVG as text, and others in base 64.
func dataURL(kind, content string) string {
	if kind == "image/svg+xml" {
		content = base64.StdEncoding.EncodeToString([]byte(content))
	}
	return "data:" + kind + ";base64," + strings.Join(strings.Fields(content), "")
}

// prose renders Markdown. As in Jupyter, formulas are taken out first, so that their
// underscores and backslashes are not read as markup.
func (p *page) prose(b *strings.Builder, source string, attachments map[string]notebook.Bundle) error {
	var formulas, originals []string
	source = verbatim.ReplaceAllStringFunc(source, func(found string) string {
		groups, class := verbatim.FindStringSubmatch(found), "math display"
		tex := cmp.Or(groups[1], groups[2], groups[3])
		if tex == "" {
			return found
		} else if groups[3] != "" {
			class = "math"
		}
		formulas, originals = append(formulas, fmt.Sprintf(`<span class="%s">%s</span>`, class, html.EscapeString(quoting.ReplaceAllString(tex, "\n")))), append(originals, tex)
		return fmt.Sprintf("\ue000%d\ue001", len(formulas)-1)
	})
	restore := func(s string, from []string) string {
		return standIn.ReplaceAllStringFunc(s, func(found string) string {
			if n, _ := strconv.Atoi(standIn.FindStringSubmatch(found)[1]); n < len(from) {
				return from[n]
			}
			return found
		})
	}
	tree := markdown.Parser().Parse(text.NewReader([]byte(source)))
	err := ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Heading:
			if node.Level == 1 && p.Title == "" {
				p.Title = restore(string(node.Lines().Value([]byte(source))), originals)
			}
		case *ast.Link:
			if entering {
				node.Destination = []byte(p.relink(string(node.Destination)))
			}
		case *ast.Image:
			if entering {
				node.Destination = []byte(p.embed(string(node.Destination), attachments))
			}
		}
		return ast.WalkContinue, nil
	})
	var rendered strings.Builder
	err = cmp.Or(err, markdown.Renderer().Render(&rendered, []byte(source), tree))
	b.WriteString(restore(rendered.String(), formulas))
	return err
}

// local returns the file that a link names, or "".
func (p *page) local(link string) string {
	if u, err := url.Parse(link); err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" {
		return filepath.Join(filepath.Dir(p.source), u.Path)
	}
	return ""
}

// relink points a link to a notebook at its page.
func (p *page) relink(link string) string {
	for _, other := range p.Pages {
		if other.source == p.local(link) {
			_, fragment, hasFragment := strings.Cut(link, "#")
			if hasFragment {
				return string(p.Link(other.Name+".html")) + "#" + fragment
			}
			return string(p.Link(other.Name + ".html"))
		}
	}
	return link
}

// embed puts an attached or local image in the page.
func (p *page) embed(link string, attachments map[string]notebook.Bundle) string {
	name, _ := url.PathUnescape(strings.TrimPrefix(link, "attachment:")) // a bad name matches nothing
	for _, kind := range slices.Sorted(maps.Keys(attachments[name])) {
		return dataURL(kind, attachments[name].Text(kind))
	}
	data, err := os.ReadFile(p.local(link))
	if kind := mime.TypeByExtension(filepath.Ext(p.local(link))); err == nil && strings.HasPrefix(kind, "image/") {
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
	}
	return link
}
