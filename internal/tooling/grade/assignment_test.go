package grade

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

func withID(id string, c notebook.Cell) notebook.Cell {
	c.ID = id
	return c
}

func goCell(id, source string, tags ...string) notebook.Cell {
	return withID(id, notebook.Code(source, tags...))
}

func prose(id, source string, tags ...string) notebook.Cell {
	return withID(id, notebook.Markdown(source, tags...))
}

func fold(id, source string) notebook.Cell {
	return prose(id, "<details><summary>Solution</summary>\n\n```go\n"+source+"\n```\n\n</details>", "solution")
}

func assign(cells ...notebook.Cell) *assignment {
	return kml.Must(newAssignment(notebook.New(cells...), "sheet.ipynb"))
}

func TestExercisesAndPoints(t *testing.T) {
	const stub = "func f() int { return proof.Todo[int]() }\n%%\ncheck(f)"
	withMetadata := goCell("", stub, "exercise")
	withMetadata.Metadata["points"] = 4
	a := assign(
		prose("", "# A sheet"),
		prose("", "<a id=\"x\"></a>\n\n### Exercise 6.1: One (★★, calculation)"), goCell("", stub, "exercise"),
		prose("", "A hint", "hint"), fold("", "func f() int { return 1 }"),
		prose("", "### Exercise A.2: A proof (★★★, proof)"), prose("", "The task goes on."),
		prose("", "A hint", "hint"), prose("", "A proof", "solution"),
		prose("", "### 3. As released (★)"), goCell("", stub, "exercise", "points:2.5"),
		prose("", "Why", "solution"), goCell("", "func f() int { return 2 }", "solution"),
		prose("", "No heading"), withMetadata,
		prose("", "Discuss.", "points:5"),
		prose("", "### 3. Again"), goCell("", stub, "exercise"),
		prose("", "## Further reading"),
	)
	var got []string
	for _, e := range a.exercises {
		got = append(got, fmt.Sprintf("%s|%s|%v|%v|%d", e.Label, e.Title, e.Points, e.ByHand, len(e.solutions)))
	}
	const want = `Exercise 6.1|One|2|false|1
Exercise A.2|A proof|3|true|1
Exercise 3|As released|2.5|false|2
Exercise 4||4|false|0
Exercise 5||5|true|0
Exercise 3 (no. 6)|Again|1|false|0`
	if strings.Join(got, "\n") != want {
		t.Errorf("the exercises are\n%s", strings.Join(got, "\n"))
	}

	for _, bad := range []string{"points:-1", "points:many", "points:NaN"} {
		_, err := newAssignment(notebook.New(goCell("", stub, "exercise", bad)), "")
		if err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}

func TestEveryExerciseOfTheCourseIsFound(t *testing.T) {
	for _, path := range kml.Must(filepath.Glob("../../../notebooks/*/*.ipynb")) {
		nb := kml.Must(notebook.Read(path))
		headings := 0
		for _, c := range nb.Cells {
			headings += strings.Count(string(c.Source), "### Exercise ")
		}
		if headings == 0 {
			continue
		}
		a := assign(nb.Cells...)
		if len(a.exercises) != headings {
			t.Errorf("%s: found %d of %d exercises", path, len(a.exercises), headings)
		}
		for _, e := range a.exercises {
			if !e.ByHand && link(a, e, a.model).answers == nil {
				t.Errorf("%s: %s has no answer to mark", path, e.Label)
			}
		}
	}
}

func TestWritingsFindTheirExercise(t *testing.T) {
	first, hint := prose("a", "### Exercise 1: A (★)"), prose("ah", "Hint A", "hint")
	second := prose("b", "### Exercise 2: B (★)")
	a := assign(first, hint, prose("as", "Proof A", "solution"), second, prose("bs", "Proof B", "solution"))
	s := a.newSubmission(notebook.New(
		prose("new1", "My name"),
		prose("b", string(second.Source)+"\nin the task"),
		withID("changed", first), hint,
		prose("as", "Proof A", "solution"),
		prose("new2", "under the hint"),
		prose("new3", "**Exercise 2.** by its label"),
	))
	var cells [][]int
	for _, writings := range [][]writing{s.Other, s.Answers[0].Writings, s.Answers[1].Writings} {
		var list []int
		for _, w := range writings {
			list = append(list, w.Cell)
		}
		cells = append(cells, list)
	}
	if got := fmt.Sprint(cells); got != "[[1] [6] [2 7]]" {
		t.Errorf("the cells of no exercise, the first and the second are %s", got)
	}
	if len(s.Notes) != 1 || !strings.Contains(s.Notes[0], "solution cells") {
		t.Errorf("the notes are %q", s.Notes)
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"Anne-Marie": "Anne-Marie", "=1+1": "'=1+1", "\t@x": "' @x", "-2": "'-2", "a;+1": "a;'+1", "a\r\nb": "a  b",
	} {
		if got := asText(text); got != want {
			t.Errorf("asText(%q) = %q, want %q", text, got, want)
		}
	}
	taken := map[string]bool{}
	got := fmt.Sprintln(pageName("Zoë O'Neil", taken), pageName("zoë o neil", taken), pageName("../", taken))
	if got != "Zoë-O-Neil.html zoë-o-neil-2.html student.html\n" {
		t.Errorf("the pages are named %s", got)
	}
}
