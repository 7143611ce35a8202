package notebook

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A Solution is a program that the Go blocks of a Markdown cell make. Jupyter never runs
// it, so it cannot replace a student's answer; our own runner does, after the last cell.
type Solution struct {
	Index int  // of the Markdown cell
	Code  Cell // has the same tags, so that skip-execution and raises-exception apply
}

// Solutions returns the programs of the notebook's solutions, in order.
//
// A solution's Go blocks may be mere illustrations, so they run only if their author has
// shown that they should. Either the cell is tagged [TagRunSolution], or it is a fold in a
// notebook whose exercises call course.Check.
func (nb *Notebook) Solutions() []Solution {
	usesCourse := slices.ContainsFunc(nb.Cells, func(c Cell) bool {
		return c.isExercise() && strings.Contains(string(c.Source), `course.Check("`)
	})
	var solutions []Solution
	check := "" // the %% part of the exercise that is being solved
	for i, c := range nb.Cells {
		switch {
		case c.isExercise():
			check = mainPart(string(c.Source))
		case c.HasTag(TagSolution):
			if c.Type == MarkdownCell && (c.HasTag(TagRunSolution) || usesCourse && c.IsFold()) {
				for _, source := range programs(goBlocks(string(c.Source)), check) {
					code := Code(source)
					code.Metadata["tags"] = c.Metadata["tags"]
					solutions = append(solutions, Solution{Index: i, Code: code})
				}
			}
		case i > 0 && nb.Cells[i-1].HasTag(TagSolution):
			check = "" // that exercise is over, and the next may have no code cell
		}
	}
	return solutions
}

func (c Cell) isExercise() bool { return c.Type == CodeCell && c.HasTag(TagExercise) }

// CallsTodo reports whether the cell is code with a gap for a student to fill.
func (c Cell) CallsTodo() bool {
	return c.Type == CodeCell && strings.Contains(string(c.Source), "proof.Todo")
}

// IsFold reports whether the cell is prose that begins and ends with a details element.
func (c Cell) IsFold() bool {
	source := strings.TrimSpace(string(c.Source))
	return c.Type == MarkdownCell &&
		strings.HasPrefix(source, "<details>") &&
		strings.HasSuffix(source, "</details>")
}

// mainLine matches the line below which GoNB takes a cell as the body of main.
var mainLine = regexp.MustCompile(`(?m)^(//gonb:)?(%%|%main)([ \t].*)?$`)

// mainPart returns a cell's source from its %% line on, or "" if it has none.
func mainPart(source string) string {
	at := mainLine.FindStringIndex(source)
	if at == nil {
		return ""
	}
	return source[at[0]:]
}

// programs turns a solution's blocks into cells. The blocks that only declare make the first,
// which ends in check. Each block with a %% of its own makes another.
func programs(blocks []string, check string) []string {
	var declarations, whole []string
	for _, block := range blocks {
		if mainPart(block) == "" {
			declarations = append(declarations, block)
		} else {
			whole = append(whole, block)
		}
	}
	if declarations == nil {
		return whole
	}
	answer := strings.Join(append(declarations, check), "\n")
	return append([]string{answer}, whole...)
}

// goBlocks returns the contents of the fenced blocks whose language is go.
func goBlocks(markdown string) (blocks []string) {
	source := []byte(markdown)
	tree := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		block, isFenced := node.(*ast.FencedCodeBlock)
		if entering && isFenced && strings.EqualFold(string(block.Language(source)), "go") {
			blocks = append(blocks, string(block.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
	return blocks
}
