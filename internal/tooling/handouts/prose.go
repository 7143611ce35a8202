package handouts

import (
	"encoding/base64"
	"fmt"
	"maps"
	"mime"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// tidyProse does to the chapter's prose what JupyterLab does after marked: it drops scripts and
// style sheets, colours code, names the headings and finds the images. It collects the ids.
func (c *chapter) tidyProse() {
	c.ids = map[string]bool{}
	for _, p := range c.pieces(prose) {
		tree := parseHTML(p.text)
		for _, n := range elements(tree) {
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return strings.HasPrefix(a.Key, "on") })
			switch {
			case slices.Contains([]atom.Atom{atom.Script, atom.Style, atom.Iframe}, n.DataAtom):
				n.Parent.RemoveChild(n)
			case n.DataAtom == atom.Code && n.Parent.DataAtom == atom.Pre && n.Parent.Parent != nil:
				if language, named := strings.CutPrefix(attribute(n, "class"), "language-"); named {
					replace(n.Parent, highlighted(language, textOf(n)))
				}
			case headingLevel(n) > 0:
				c.nameHeading(n)
			case n.DataAtom == atom.Img:
				c.embedImage(p.block, n)
			case slices.Contains([]atom.Atom{atom.Video, atom.Audio, atom.Source}, n.DataAtom):
				if file, _ := localTarget(attribute(n, "src")); file != "" {
					c.copyFile(p.block.number, file)
				}
			case n.DataAtom == atom.A && attribute(n, "name") != "" && attribute(n, "id") == "":
				setAttribute(n, "id", attribute(n, "name"))
			}
			c.ids[attribute(n, "id")] = true
		}
		p.text = innerHTML(tree)
	}
}

// nameHeading gives a heading the id that it has in JupyterLab, with a number if that is taken.
func (c *chapter) nameHeading(n *html.Node) {
	if own := attribute(n, "id"); own != "" && n.FirstChild != nil {
		anchor := &html.Node{Type: html.ElementNode, Data: "a", DataAtom: atom.A}
		setAttribute(anchor, "id", own)
		n.InsertBefore(anchor, n.FirstChild)
		c.ids[own] = true
	}
	name := strings.ReplaceAll(textOf(n), " ", "-")
	id := name
	for count := 2; c.ids[id]; count++ {
		id = fmt.Sprintf("%s-%d", name, count)
	}
	setAttribute(n, "id", id)
}

// localTarget splits a link into a file's path and a place in it. Both are "" for a link to the web.
func localTarget(link string) (file, fragment string) {
	u, err := url.Parse(link)
	if err != nil { // such as a lone %, which a browser takes as it stands
		file, fragment, _ = strings.Cut(link, "#")
		return file, fragment
	}
	if u.Scheme != "" || u.Host != "" {
		return "", ""
	}
	return u.Path, u.Fragment
}

// embedImage puts an attached or local image in the page itself.
func (c *chapter) embedImage(b *block, img *html.Node) {
	source := attribute(img, "src")
	if name, isAttached := strings.CutPrefix(source, "attachment:"); isAttached {
		if unescaped, err := url.PathUnescape(name); err == nil && b.Attachments[name] == nil {
			name = unescaped
		}
		kinds := slices.Sorted(maps.Keys(b.Attachments[name]))
		if kinds == nil {
			c.warn(b.number, "the image %s is missing", source)
			return
		}
		setAttribute(img, "src", dataURL(kinds[0], b.Attachments[name].Text(kinds[0])))
		return
	}
	file, _ := localTarget(source)
	if file == "" {
		if !strings.HasPrefix(source, "data:") {
			c.warn(b.number, "the image %s needs the network; save it beside the notebook", source)
		}
		return
	}
	data, err := os.ReadFile(c.resolve(file))
	if err != nil {
		c.warn(b.number, "the image %s is missing", file)
		return
	}
	if kind := mime.TypeByExtension(path.Ext(file)); strings.HasPrefix(kind, "image/") {
		setAttribute(img, "src", "data:"+kind+";base64,"+base64.StdEncoding.EncodeToString(data))
	}
	if c.Student { // their notebook needs the file
		c.copyFile(b.number, file)
	}
}

// chapterAttribute marks a link to a chapter with that chapter's name, for the PDFs.
const chapterAttribute = "data-chapter"

// resolveLinks points the links to notebooks at their pages, copies the other files that are
// linked, and reports the links that lead nowhere. Every chapter must have its ids.
func (c *chapter) resolveLinks() {
	for _, p := range c.pieces(prose) {
		tree := parseHTML(p.text)
		for _, n := range elements(tree) {
			if n.DataAtom == atom.A {
				c.resolveLink(p.block.number, n)
			}
		}
		p.text = innerHTML(tree)
	}
}

func (c *chapter) resolveLink(cell int, a *html.Node) {
	link := attribute(a, "href")
	file, fragment := localTarget(link)
	if file == "" && fragment == "" {
		return
	}
	target := c
	if file != "" {
		at := slices.IndexFunc(c.Chapters, func(other *chapter) bool { return other.absolute == c.resolve(file) })
		if at < 0 {
			if !c.copyFile(cell, file) {
				removeAttribute(a, "href")
			}
			return
		}
		target = c.Chapters[at]
	}
	// The course names each linked cell after its anchor.
	fragment = strings.TrimPrefix(fragment, "cell-id=")
	if fragment != "" && !target.ids[fragment] {
		c.warn(cell, "the link %s is dead: there is no such heading or anchor", link)
	}
	address := url.URL{Fragment: fragment}
	if target != c || fragment == "" {
		address.Path = relativePath(c.Name, target.Name+".html")
	}
	setAttribute(a, "href", address.String())
	setAttribute(a, chapterAttribute, target.Name)
}

// relativePath returns the path by which a page of an edition names another of its files.
func relativePath(from, to string) string {
	return "./" + strings.Repeat("../", strings.Count(from, "/")) + to
}

// keepPunctuation stops a line from breaking between a typeset formula and its full stop or comma.
func keepPunctuation(text string) string {
	tree := parseHTML(text)
	for _, formula := range elements(tree) {
		next := formula.NextSibling
		isInline := formula.Data == "mjx-container" && attribute(formula, "display") == ""
		if !isInline || next == nil || next.Type != html.TextNode || strings.IndexAny(next.Data, ".,;:?)") != 0 {
			continue
		}
		span := &html.Node{Type: html.ElementNode, Data: "span", DataAtom: atom.Span}
		setAttribute(span, "class", "unbroken")
		formula.Parent.InsertBefore(span, formula)
		formula.Parent.RemoveChild(formula)
		span.AppendChild(formula)
		span.AppendChild(&html.Node{Type: html.TextNode, Data: next.Data[:1]})
		next.Data = next.Data[1:]
	}
	return innerHTML(tree)
}
