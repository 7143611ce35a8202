package handouts

import (
	"encoding/json"
	"html/template"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A label names a place in a chapter.
type label struct {
	ID    string
	Text  string        // with formulas as plain symbols
	HTML  template.HTML // with formulas typeset, and no links
	Level int           // of a heading
}

func newLabel(n *html.Node, id string) label {
	content := parseHTML(innerHTML(n))
	for _, inner := range elements(content) {
		removeAttribute(inner, "id")
		if inner.DataAtom == atom.A {
			inner.Data, inner.DataAtom, inner.Attr = "span", atom.Span, nil
		}
	}
	text := strings.TrimSuffix(strings.TrimSpace(textOf(n)), ".")
	markup := strings.TrimSuffix(strings.TrimSpace(innerHTML(content)), ".")
	return label{ID: id, Text: text, HTML: template.HTML(markup), Level: headingLevel(n)}
}

// resultTitle matches the bold words that open a definition or a theorem.
var resultTitle = regexp.MustCompile(`^(Definition|Theorem|Lemma|Proposition|Corollary)\b`)

// A searchEntry is a stretch of a chapter that a search can find: a section, or a result.
type searchEntry struct {
	Address string `json:"id"`
	Chapter string `json:"chapter"`
	Title   string `json:"title"`
	Text    string `json:"text"`
}

// index finds the chapter's title, outline and results, and returns its entries for the search.
// What is folded stays out of all of them.
func (c *chapter) index() []searchEntry {
	sections := []searchEntry{{Address: c.address("")}}
	var results []searchEntry
	for _, p := range c.pieces(prose) {
		if p.block.InputFold != "" || p.block.IsSolution() {
			continue
		}
		tree := parseHTML(p.text)
		for _, n := range elements(tree) {
			if isInside(n, atom.Details) {
				continue
			}
			opensParagraph := n.DataAtom == atom.Strong && strings.HasPrefix(textOf(n.Parent), textOf(n))
			switch level := headingLevel(n); {
			case level == 1 && c.Title.Text == "":
				c.Title = newLabel(n, "")
			case level >= 1 && level <= 3:
				l := newLabel(n, attribute(n, "id"))
				c.Outline = append(c.Outline, l)
				sections = append(sections, searchEntry{Address: c.address(l.ID), Title: l.Text})
			case opensParagraph && resultTitle.MatchString(textOf(n)):
				l := newLabel(n, c.anchorOf(n))
				c.Results = append(c.Results, l)
				statement := strings.TrimPrefix(textOf(n.Parent), textOf(n))
				results = append(results, searchEntry{Address: c.address(l.ID), Title: l.Text, Text: statement})
			case n.Parent == tree && n.DataAtom != atom.Details:
				sections[len(sections)-1].Text += textOf(n) + " "
			}
		}
		p.text = innerHTML(tree)
	}
	if c.Title.Text == "" {
		c.Title = c.fallbackTitle()
	}
	sections[0].Title = c.Title.Text
	entries := append(results, sections...)
	for i := range entries {
		entries[i].Chapter = c.Title.Text
		entries[i].Text = strings.Join(strings.Fields(entries[i].Text), " ")
	}
	return entries
}

// anchorOf returns the id of the anchor before a result's title. If there is none, the title gets an id.
func (c *chapter) anchorOf(title *html.Node) string {
	if before := title.PrevSibling; before != nil && attribute(before, "id") != "" {
		return attribute(before, "id")
	}
	c.nameHeading(title)
	c.ids[attribute(title, "id")] = true
	return attribute(title, "id")
}

// searchScript returns the script that holds the entries. A page on disk can load a script, but no JSON.
func searchScript(entries []searchEntry) ([]byte, error) {
	data, err := json.Marshal(entries)
	return append([]byte("window.searchEntries = "), data...), err
}
