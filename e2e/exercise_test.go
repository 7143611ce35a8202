package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// lacks is the opposite of holds.
func lacks(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%.2000s", word, text)
		}
	}
}

// The cells of one exercise in JupyterLab, as JavaScript expressions.
const (
	stubCell     = `all('.jp-CodeCell').find(c => c.textContent.includes('"xor-feature"'))`
	hintCell     = stubCell + `?.nextElementSibling`
	solutionCell = hintCell + `?.nextElementSibling`
)

// The modifier keys, as Chromium numbers them.
const (
	control = 2
	shift   = 8
)

// reach scrolls to an element and clicks it.
func (b *tab) reach(element string) {
	b.Helper()
	b.scrollTo(element)
	b.point(element, 0.5, 0.5, true)
}

// runStub calls start, which must run the stub's cell, and waits until every cell is done.
// It returns what the stub's cell then shows under its code.
func (b *tab) runStub(start func()) string {
	b.Helper()
	const prompt = stubCell + `.querySelector('.jp-InputPrompt').textContent`
	before := b.value(prompt)
	start()
	b.wait(fmt.Sprintf(`%s !== %q && !text('.jp-InputPrompt').includes('*')`, prompt, before))
	b.wait(stubCell + `.querySelector('.kb-badge')`)
	return b.value(stubCell + `.querySelector('.jp-OutputArea').innerText`)
}

// typeAnswer types over the stub's return statement.
func (b *tab) typeAnswer(statement string) {
	b.Helper()
	b.reach(`[...` + stubCell + `.querySelectorAll('.cm-line')].find(l => /^\s+return /.test(l.textContent))`)
	b.do(chromedp.KeyEvent(kb.End), chromedp.KeyEvent(kb.Home, chromedp.KeyModifiers(shift)))
	b.do(chromedp.KeyEvent(statement))
}

func TestAStudentDoesAnExercise(t *testing.T) {
	const answer = "return -x[0] * x[1]"
	const stepHint = "each quadrant"
	dir := folder(t, nil)
	b := newTab(t)
	address, _ := startLab(t, dir)
	b.do(chromedp.Navigate(strings.Replace(address, "tour.ipynb", "beigy/1-motivation.ipynb", 1) + "&reset"))
	b.wait(connected)
	b.point(`all('.lm-TabBar-tab[data-id="table-of-contents"]')[0]`, 0.5, 0.5, true)
	b.reach(`all('.jp-tocItem-content').find(e => e.textContent.includes('Lift XOR'))`)
	b.wait(stubCell + ` && ` + solutionCell + `?.querySelector('summary')`)

	// innerText is what can be seen, so it leaves out what is folded.
	nothingIsGivenAway := func() {
		t.Helper()
		var got string
		eventually(t, "Lab draws the folds", time.Minute, func() bool { // it leaves out cells that are not in view
			b.scrollTo(hintCell)
			got = b.value(hintCell+`.innerText`) + " " + b.value(solutionCell+`.innerText`)
			return len(strings.Fields(got)) >= 2
		})
		if words := strings.Join(strings.Fields(got), " "); words != "Hint Solution" {
			t.Errorf("the folds show %q", words)
		}
		lacks(t, b.value(`document.body.innerText + text('.jp-TableOfContents')`), answer, stepHint)
		lacks(t, b.value(`text('.kb-badge')`), "correct")
	}
	// The exercises need nothing of the chapter, so this stands for Run All and is much quicker.
	runOnDown := func() { b.menu("Run", "Run Selected Cell and All Below") }
	runOne := func() { b.do(chromedp.KeyEvent("\r", chromedp.KeyModifiers(control))) }
	const editor = stubCell + `.querySelector('.cm-content')`

	nothingIsGivenAway()
	b.reach(editor)
	holds(t, b.runStub(runOnDown), "to do")
	b.reach(editor)
	nothingIsGivenAway()
	b.picture("exercise-untouched")

	b.typeAnswer("return x[0] * x[1]")
	b.runStub(runOnDown)
	b.reach(editor)
	b.wait(stubCell + `.innerText.includes('yours is')`)
	shown := b.value(stubCell + `.innerText`)
	holds(t, shown, "fails", "yours", "expected more than 0", "for x = (", "A hint")
	if n := strings.Count(shown, "“the feature where the signs differ” is wrong"); n != 1 {
		t.Errorf("the mistake is told %d times:\n%s", n, shown)
	}
	nothingIsGivenAway()
	b.picture("exercise-wrong")
	b.reach(stubCell + `.querySelector('summary')`)
	b.wait(stubCell + `.innerText.includes('` + stepHint + `')`)

	b.reach(hintCell + `.querySelector('summary')`)
	b.wait(hintCell + `.innerText.includes('No linear function')`)
	lacks(t, b.value(`document.body.innerText`), answer)
	b.reach(solutionCell + `.querySelector('summary')`)
	b.wait(solutionCell + `.innerText.includes('` + answer + `')`)
	b.wait(solutionCell + `.querySelector('details mjx-container')?.offsetWidth`)
	b.wait(solutionCell + `.querySelector('details code.language-go span[class]')`)
	b.picture("exercise-unfolded")

	// The run passed the solution, and yet a new cell finds the student's own function.
	b.reach(editor)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.point(`all('.jp-NotebookPanel-toolbar [data-command="notebook:insert-cell-below"]')[0]`, 0.5, 0.5, true)
	b.reach(stubCell + `.nextElementSibling.querySelector('.cm-content')`)
	b.do(chromedp.KeyEvent("%%\rcourse.Check(\"xor-feature\", xorFeature)"))
	runOne()
	const newBadge = stubCell + `.nextElementSibling.querySelector('.kb-badge')`
	b.wait(newBadge + ` && !text('.jp-InputPrompt').includes('*')`)
	holds(t, b.value(newBadge+`.textContent`), "fails")

	b.typeAnswer(answer)
	holds(t, b.runStub(runOne), "correct")
	b.picture("exercise-right")
}

// TestSolutionsAreRun keeps to few cells of Go, since each takes seconds.
func TestSolutionsAreRun(t *testing.T) {
	t.Parallel()
	const signature = "func feature(x kml.Vec) float64"
	const stub = signature + " { return proof.Todo[float64]() }\n\n%%\n"
	exercise := notebook.Code(stub+`course.Check("xor-feature", feature)`, notebook.TagExercise)
	hint := notebook.Markdown("<details><summary>Hint</summary>\n\nMultiply.\n\n</details>", notebook.TagHint)
	solution := func(code string) notebook.Cell {
		text := "<details><summary>Solution</summary>\n\nSecret $x_1$.\n\n```go\n" + code + "\n```\n\n</details>"
		return notebook.Markdown(text, notebook.TagSolution)
	}
	dir := folder(t, map[string]string{
		"right.ipynb": book(exercise, hint, solution(signature+" { return -x[0] * x[1] }")),
		"wrong.ipynb": book(exercise, hint, solution(signature+" { return x[0] }")),
		"named.ipynb": book(exercise, solution("func other() {}")),
		// Here the solution is a code cell, the Go block is an illustration, and course is a variable.
		"cells.ipynb": book(
			notebook.Code("%%\nfmt.Println(\"stub\")", notebook.TagExercise),
			solution("for each x { … }"),
			notebook.Code("var course struct{ n int }\n\n%%\nfmt.Println(course.n + 6*7)", notebook.TagSolution),
		),
	})

	out, err := try(dir, "run", "-write", "wrong.ipynb", "named.ipynb", "right.ipynb")
	if err == nil {
		t.Error("a failing solution must give a non-zero exit")
	}
	holds(t, out, "wrong.ipynb: the solution in cell 3 ("+signature, "yours is", "ok   right.ipynb")
	holds(t, out, `named.ipynb: the solution in cell 2 (func other() {}) leaves its exercise at "to do"`)
	stored := read(dir, "right.ipynb")
	holds(t, stored, ">to do<")
	lacks(t, stored, "correct")

	run(t, dir, "handouts", "-no-pdf", "out", "right.ipynb", "cells.ipynb")
	page := read(dir, "out", "right.html")
	_, fold, _ := strings.Cut(page, "<summary>Solution</summary>")
	fold, _, _ = strings.Cut(fold, "</details>")
	holds(t, fold, "Secret", "<mjx-container", `class="chroma"`, ">correct<")
	lacks(t, fold, "<details")
	for _, name := range []string{"right.html", "right.ipynb"} {
		student := read(dir, "out", "student", name)
		holds(t, student, "Multiply.")
		lacks(t, student, "Secret", "correct")
	}
	holds(t, read(dir, "out", "cells.html"), "<pre>42\n</pre>")
	lacks(t, read(dir, "out", "student", "cells.ipynb"), "Secret", "6*7")
}
