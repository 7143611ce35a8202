package handouts

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// parseHTML returns an element that holds a piece of HTML, mended as a browser mends it.
func parseHTML(text string) *html.Node {
	holder := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	children, err := html.ParseFragment(strings.NewReader(text), holder)
	if err != nil { // it is nested too deeply
		children = []*html.Node{{Type: html.TextNode, Data: text}}
	}
	for _, child := range children {
		holder.AppendChild(child)
	}
	return holder
}

func innerHTML(n *html.Node) string {
	var b strings.Builder
	for child := range n.ChildNodes() {
		_ = html.Render(&b, child) // a Builder cannot fail
	}
	return b.String()
}

// elements returns the elements under n, in order. The tree may be changed while the list is in use.
func elements(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.Descendants()), func(d *html.Node) bool { return d.Type != html.ElementNode })
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func removeAttribute(n *html.Node, name string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func setAttribute(n *html.Node, name, value string) {
	removeAttribute(n, name)
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

// textOf returns the text under n, with each typeset formula as its symbols in a row.
func textOf(n *html.Node) string {
	switch {
	case n.Type == html.TextNode:
		return n.Data
	case n.Data == "mjx-c": // its class gives a code point, as in "mjx-c1D465 TEX-I"
		var symbol rune
		if _, err := fmt.Sscanf(attribute(n, "class"), "mjx-c%X", &symbol); err != nil {
			return ""
		}
		return norm.NFKC.String(string(symbol)) // turns the mathematical 𝑥 into x
	}
	var b strings.Builder
	for child := range n.ChildNodes() {
		b.WriteString(textOf(child))
	}
	return b.String()
}

// replace puts a piece of HTML in the place of n.
func replace(n *html.Node, text string) {
	holder := parseHTML(text)
	for _, child := range slices.Collect(holder.ChildNodes()) {
		holder.RemoveChild(child)
		n.Parent.InsertBefore(child, n)
	}
	n.Parent.RemoveChild(n)
}

// headingLevel returns 1 for an h1 and so on, and 0 for any other node.
func headingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

// isInside reports whether n has an ancestor of the given kind.
func isInside(n *html.Node, kind atom.Atom) bool {
	for ancestor := range n.Ancestors() {
		if ancestor.DataAtom == kind {
			return true
		}
	}
	return false
}
