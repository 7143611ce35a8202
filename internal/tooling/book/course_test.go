package book

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// These tests read the course itself. docs/writing.md gives the rules that they hold it to.

var folder = os.DirFS("../../../notebooks")

func read(t *testing.T, parts []Part) []Page {
	t.Helper()
	pages, err := Read(folder, parts)
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func TestEveryNotebookIsAPart(t *testing.T) {
	top, _ := fs.Glob(folder, "*.ipynb")
	below, _ := fs.Glob(folder, "[a-z]*/*.ipynb")
	for _, path := range append(top, below...) {
		if !slices.ContainsFunc(Parts, func(p Part) bool { return p.Path == path }) {
			t.Errorf("%s is not among the Parts", path)
		}
	}
}

func TestNumbersAndLinksAreRight(t *testing.T) {
	stored, renumbered := read(t, Parts), read(t, Parts)
	_, faults := Renumber(renumbered)
	for _, fault := range faults {
		t.Error(fault)
	}
	for i, page := range stored {
		for j, c := range page.Cells {
			if right := renumbered[i].Cells[j]; c.Source != right.Source || c.ID != right.ID {
				t.Errorf("%s: cell %d has a wrong number or link; run go run ./internal/tooling/book/renumber", page.Path, j+1)
			}
		}
	}
}

func TestEveryResultHasAMutation(t *testing.T) {
	pages := read(t, Parts)
	targets, _ := Renumber(pages)
	mutated := map[string]bool{}
	for _, page := range pages {
		mutations, err := page.Mutations()
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range mutations {
			mutated[m.Claim] = true
			if !slices.ContainsFunc(targets, func(target Target) bool { return target.ID == m.Claim }) {
				t.Errorf("%s: a mutation names %q, which is not in the book", page.Path, m.Claim)
			}
		}
	}
	for _, target := range targets {
		isResult := slices.Contains([]string{"Theorem", "Lemma", "Proposition", "Corollary"}, target.Kind)
		title, _, _ := strings.Cut(target.Line, "**")
		if isResult && !strings.Contains(title, "quoted") && !mutated[target.ID] {
			t.Errorf("%s (%s) has no mutation", target.Name(), target.ID)
		}
	}
}

func TestEveryFigureHasACaption(t *testing.T) {
	caption := regexp.MustCompile(`^<a id="[^>]*></a>\*\*Figure `)
	for _, page := range read(t, Parts) {
		if page.Prefix == "" {
			continue
		}
		for i, c := range page.Cells {
			figures := 0
			for _, output := range c.Outputs {
				if output.Data["image/png"] != nil {
					figures++
				}
			}
			captioned := i+1 < len(page.Cells) && caption.MatchString(string(page.Cells[i+1].Source))
			if figures > 1 || (figures == 1) != captioned {
				t.Errorf("%s: cell %d has %d figures; it may have one, if a caption follows", page.Path, i+1, figures)
			}
		}
	}
}

func TestCodeIsShort(t *testing.T) {
	for _, page := range read(t, Parts) {
		for i, c := range page.Cells {
			if c.Type != notebook.CodeCell {
				continue
			}
			lines := strings.Split(strings.ReplaceAll(string(c.Source), "\t", "    "), "\n")
			isLong := func(line string) bool { return utf8.RuneCountInString(line) > 100 }
			if len(lines) > 30 || slices.ContainsFunc(lines, isLong) {
				t.Errorf("%s: cell %d has more than 30 lines, or a line of more than 100 columns", page.Path, i+1)
			}
		}
	}
}

func TestEachChapterHasItsExercises(t *testing.T) {
	mark := regexp.MustCompile(`\(★{1,3}, (calculation|proof|algorithm|experiment)\)$`)
	for _, page := range read(t, Chapters) {
		targets, _ := Renumber([]Page{page})
		var kinds []string
		for _, target := range targets {
			if target.Kind != "Exercise" {
				continue
			}
			found := mark.FindStringSubmatch(target.Line)
			if found == nil {
				t.Fatalf("%s lacks its difficulty or its kind", target.Name())
			}
			kinds = append(kinds, found[1])
		}
		for _, kind := range []string{"proof", "algorithm", "experiment"} {
			if len(kinds) < 5 || len(kinds) > 7 || !slices.Contains(kinds, kind) {
				t.Errorf("%s has the exercises %q; it needs 5 to 7, and a %s", page.Path, kinds, kind)
			}
		}
		for _, tag := range []string{notebook.TagHint, notebook.TagSolution} {
			folds := slices.DeleteFunc(slices.Clone(page.Cells), func(c notebook.Cell) bool { return !c.HasTag(tag) })
			if len(folds) != len(kinds) {
				t.Errorf("%s has %d exercises, and %d cells tagged %s", page.Path, len(kinds), len(folds), tag)
			}
		}
	}
}
