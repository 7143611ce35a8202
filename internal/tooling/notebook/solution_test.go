package notebook

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSolutions(t *testing.T) {
	const check = "%%\ncourse.Check(\"f\", f)"
	block := func(code string) string { return "```go\n" + code + "\n```" }
	fold := func(parts ...string) string {
		return "<details><summary>Solution</summary>\n\n" + strings.Join(parts, "\n\n") + "\n\n</details>\n"
	}
	solution := func(parts ...string) Cell { return Markdown(fold(parts...), TagSolution) }
	stub := Code("stub // 100%%\n\n"+check, TagExercise)
	own := Code("stub\n%%\ncheckF()", TagExercise)
	for _, c := range []struct {
		name  string
		cells []Cell
		want  []string // the cell's index, and the program
	}{
		{
			name:  "an answer after a hint",
			cells: []Cell{stub, Markdown(fold(block("hint")), TagHint), solution("Why.", block("a"))},
			want:  []string{"2 a\n\n" + check},
		},
		{
			name:  "the nearest exercise",
			cells: []Cell{stub, own, solution(block("a")), stub},
			want:  []string{"2 a\n\n%%\ncheckF()"},
		},
		{
			name:  "an answer in two blocks, and an experiment",
			cells: []Cell{stub, solution(block("a"), block("%%\nplot()"), block("b"))},
			want:  []string{"1 a\n\nb\n\n" + check, "1 %%\nplot()\n"},
		},
		{
			name:  "a proof, with blocks that are not Go",
			cells: []Cell{stub, solution("So $a = b$.", "```\nx\n```", "````text\n"+block("a")+"\n````")},
		},
		{
			name:  "an exercise with no cell of its own",
			cells: []Cell{stub, solution("Why."), Markdown("### 2"), solution(block("a"))},
			want:  []string{"3 a\n\n"},
		},
		{
			name:  "solutions that are not folds",
			cells: []Cell{stub, Markdown(block("a"), TagSolution), Code("a", TagSolution)},
		},
		{
			name:  "an illustration in a notebook with its own checkers",
			cells: []Cell{own, solution(block("a"))},
		},
		{
			name:  "the same, tagged to run",
			cells: []Cell{own, Markdown(fold(block("a")), TagSolution, TagRunSolution)},
			want:  []string{"1 a\n\n%%\ncheckF()"},
		},
	} {
		var got []string
		for _, s := range New(c.cells...).Solutions() {
			got = append(got, fmt.Sprintf("%d %s", s.Index, s.Code.Source))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
