package handouts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

var (
	solutionFold = regexp.MustCompile(`(?i)<summary>[^<]*\bsolution`)
	solutionTag  = regexp.MustCompile(`(?i)^(sol|answer)`)
)

// warnOfSlips reports the cells whose tags are probably not what the lecturer meant.
func (b *build) warnOfSlips(s source) {
	solutions := s.notebook.Solutions()
	afterStub := false // the last code cell is an exercise's
	for i, c := range s.notebook.Cells {
		text := string(c.Source)
		isCode := c.Type == notebook.CodeCell
		isRun := slices.ContainsFunc(solutions, func(s notebook.Solution) bool { return s.Index == i })
		switch {
		case !isWithheld(c) && looksLikeSolution(c):
			b.warn(s, i+1, "it looks like a solution, but students get it; if they should not, tag it solution")
		case c.CallsTodo() && !c.HasTag(notebook.TagExercise):
			b.warn(s, i+1, "it calls proof.Todo, but cannot be marked unless it is tagged exercise")
		case !isCode && afterStub && c.HasTag(notebook.TagSolution) && strings.Contains(text, "```go") && !isRun:
			b.warn(s, i+1, "this solution was not checked; to have it run, also tag it run-solution")
		}
		if isCode {
			afterStub = c.HasTag(notebook.TagExercise)
		}
	}
}

func looksLikeSolution(c notebook.Cell) bool {
	tags, _ := c.Metadata["tags"].([]any)
	isMistyped := slices.ContainsFunc(tags, func(tag any) bool { return solutionTag.MatchString(fmt.Sprint(tag)) })
	return isMistyped || c.Type == notebook.MarkdownCell && solutionFold.MatchString(string(c.Source))
}

// hasSpeakersNotes reports whether any of the edition's cells is a note on a slide.
func (e *edition) hasSpeakersNotes() bool {
	return slices.ContainsFunc(e.Chapters, func(c *chapter) bool {
		return slices.ContainsFunc(c.Blocks, func(b *block) bool { return b.slideType() == "notes" })
	})
}
