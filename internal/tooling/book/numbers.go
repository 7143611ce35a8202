package book

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

const (
	statements = `Definition|Theorem|Lemma|Proposition|Corollary|Example`
	anyNumber  = `(?:\?|[0-9A-Z]+\.[0-9]+)` // a writer puts ? for a number that is still to be given
)

var (
	// anchor matches a link's target, and the start of the numbered thing that follows, if one does.
	anchor = regexp.MustCompile(`(?s)<a id="([^"]+)"[^>]*></a>` +
		`(?:\*\*(` + statements + `|Figure) (` + anyNumber + `)` +
		`|\s+### (Exercise) (` + anyNumber + `)` +
		`|[\s>]*\$\$[^$]*\\(tag)\{(` + anyNumber + `)\})?`)

	// link matches a link to a place or a notebook of the book.
	link = regexp.MustCompile(`\[([^\[\]]*)\]\(([\w./-]+\.ipynb)?(?:#(?:cell-id=)?([\w-]+))?\)`)

	// mention matches the name of a numbered thing.
	mention = regexp.MustCompile(`(?:` + statements + `|Figure|Exercise)s? ` + anyNumber + `|\\tag\{[^}]*\}`)

	// numberAlone matches the text of a link that cites a number, which Renumber writes.
	numberAlone = regexp.MustCompile(`^(?:|(?:` + statements + `|Figure|Exercise) ` + anyNumber +
		`|\(` + anyNumber + `\))$`)
)

// A Target is a place that a link can name. Its ID is unique in the book.
type Target struct {
	ID     string
	Path   string // of its part
	Kind   string // such as "Theorem" or "Equation"; "" if it has no number
	Number string
	Line   string // the rest of the line that holds its number

	cell int // the index of the cell at which a reader should arrive
}

// Name returns the text by which the target is cited.
func (t Target) Name() string {
	if t.Kind == "Equation" {
		return "(" + t.Number + ")"
	}
	return t.Kind + " " + t.Number
}

// Renumber gives the pages' numbered things their numbers in order, and gives each link its
// target's path and number. It changes the pages, and returns the targets and the faults that
// it cannot mend.
func Renumber(pages []Page) (targets []Target, faults []string) {
	byID := map[string]Target{}
	for _, page := range pages {
		counts := map[string]int{}
		page.editProse(&faults, func(cell int, text string, complain complainer) string {
			text, found := page.numberTargets(cell, text, counts)
			for _, t := range found {
				if other, taken := byID[t.ID]; taken {
					complain("the id %q is also in %s", t.ID, other.Path)
				}
				if t.Kind != "" && page.Prefix == "" {
					complain("%q has a number, and this notebook has no prefix for one", t.ID)
				}
				byID[t.ID] = t
			}
			targets = append(targets, found...)
			return text
		})
	}
	links := linker{pages: pages, byID: byID, named: map[*notebook.Cell]string{}}
	for _, page := range pages {
		page.editProse(&faults, func(_ int, text string, complain complainer) string {
			bare := link.ReplaceAllString(anchor.ReplaceAllString(text, ""), "")
			for _, name := range mention.FindAllString(bare, -1) {
				complain("%s has no anchor before it, or is cited without a link", name)
			}
			return link.ReplaceAllStringFunc(text, func(written string) string {
				return links.resolve(page, written, complain)
			})
		})
	}
	return targets, faults
}

type complainer func(format string, args ...any)

// editProse replaces the text of each Markdown cell, and collects the complaints about them.
func (p Page) editProse(faults *[]string, edit func(cell int, text string, complain complainer) string) {
	for i, c := range p.Cells {
		if c.Type != notebook.MarkdownCell {
			continue
		}
		complain := func(format string, args ...any) {
			*faults = append(*faults, fmt.Sprintf("%s: cell %d: %s", p.Path, i+1, fmt.Sprintf(format, args...)))
		}
		p.Cells[i].Source = notebook.Text(edit(i, string(c.Source), complain))
	}
}

// figureAnchor stands well above its caption, so that a link to it shows the figure too.
const figureAnchor = `<a id="%s" style="position: relative; top: -420px"></a>`

// numberTargets numbers the things in a cell's text. counts holds the page's last number of each series.
func (p Page) numberTargets(cell int, text string, counts map[string]int) (string, []Target) {
	var targets []Target
	var result strings.Builder
	copied := 0
	for _, at := range anchor.FindAllStringSubmatchIndex(text, -1) {
		t := Target{ID: text[at[2]:at[3]], Path: p.Path, cell: cell}
		// One of the three pairs of groups, a kind and a number, may have matched.
		for pair := range slices.Chunk(at[4:], 4) {
			if pair[0] < 0 {
				continue
			}
			t.Kind = strings.Replace(text[pair[0]:pair[1]], "tag", "Equation", 1)
			series := t.Kind
			if strings.Contains(statements, t.Kind) {
				series = statements
			}
			counts[series]++
			t.Number = fmt.Sprintf("%s.%d", p.Prefix, counts[series])
			t.Line, _, _ = strings.Cut(text[pair[3]:], "\n")

			if t.Kind == "Figure" {
				t.cell = max(cell-1, 0) // the figure stands above its caption
				result.WriteString(text[copied:at[0]])
				fmt.Fprintf(&result, figureAnchor+"**Figure ", t.ID)
			} else {
				result.WriteString(text[copied:pair[2]])
			}
			result.WriteString(t.Number)
			copied = pair[3]
		}
		targets = append(targets, t)
	}
	result.WriteString(text[copied:])
	return result.String(), targets
}
