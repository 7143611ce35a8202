package e2e

import (
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

func course() []string {
	return append(kml.Must(filepath.Glob("../notebooks/*/*.ipynb")), "../notebooks/tour.ipynb")
}

func TestStoredNotebooks(t *testing.T) {
	formula := regexp.MustCompile(`(?s)\$\$.+?\$\$|\$[^$]+\$`)
	local := regexp.MustCompile(`/(tmp|home|root|Users)/\w+/|gonb_[0-9a-f]{8}|"execution":`)
	for _, path := range course() {
		text := read(path)
		if found := local.FindString(regexp.MustCompile(`base64,[^"]*|"image/png": "[^"]*`).ReplaceAllString(text, "")); len(text) > 1.5e6 || found != "" {
			t.Errorf("%s has %d bytes, or holds %q", path, len(text), found)
		}
		for i, c := range kml.Must(notebook.Read(path)).Cells {
			for _, f := range formula.FindAllString(string(c.Source), -1) {
				if c.Type == notebook.MarkdownCell && strings.Contains(f, "\n>") {
					t.Errorf("%s: cell %d breaks a quoted formula, where JupyterLab would typeset the >", path, i+1)
				}
			}
			runsSomething := strings.Contains(string(c.Source), "%%") // a cell of declarations shows nothing
			if c.Type == notebook.CodeCell && (c.Count == nil || runsSomething && len(c.Outputs) == 0) {
				t.Errorf("%s: cell %d is not stored executed; use kernelbook run -write", path, i+1)
			}
		}
		if holds(t, read("../notebooks/README.md"), strings.TrimPrefix(path, "../notebooks/")); strings.Contains(path, "/notebooks/b") {
			holds(t, text, "proof.Check(", "proof.Refute(", "course.Check(", "## Summary")
		}
	}
}

// TestStoredExercises checks that a chapter's file, as a code host shows it, gives no answer away.
func TestStoredExercises(t *testing.T) {
	heading := regexp.MustCompile(`(?m)^#|<h[1-6]`) // JupyterLab's table of contents would show it
	for _, path := range course() {
		nb := kml.Must(notebook.Read(path))
		if strings.Contains(read(path), ">correct<") {
			t.Errorf("%s is stored with an answered exercise", path)
		}
		for i, c := range nb.Cells {
			source := string(c.Source)
			for tag, summary := range map[string]string{notebook.TagHint: "Hint", notebook.TagSolution: "Solution"} {
				opens := strings.HasPrefix(source, "<details><summary>"+summary+"</summary>\n\n")
				isOneFold := opens && c.IsFold() && strings.Count(source, "<details") == 1
				if c.HasTag(tag) && (!isOneFold || heading.MatchString(source)) {
					t.Errorf("%s: cell %d must be one fold named %s, with no heading", path, i+1, summary)
				}
				if opens && !c.HasTag(tag) {
					t.Errorf("%s: cell %d lacks the tag %s", path, i+1, tag)
				}
			}
			isStub := c.HasTag(notebook.TagExercise) && strings.Contains(source, "proof.Todo[")
			if c.Type == notebook.CodeCell && strings.Contains(source, "course.Check(") && !isStub {
				t.Errorf("%s: cell %d must be tagged exercise, and return proof.Todo", path, i+1)
			}
		}
	}
}

// checkEditions checks that each of a notebook's checkers says "to do" in both handouts,
// that it accepts a solution in the lecturer's, and that students get hints but no solution.
func checkEditions(t *testing.T, nb *notebook.Notebook, dir, name string) {
	t.Helper()
	var checks, hints, solutions int
	for _, c := range nb.Cells {
		switch {
		case c.HasTag(notebook.TagExercise):
			checks += strings.Count(string(c.Source), "course.Check(")
		case c.HasTag(notebook.TagHint):
			hints++
		case c.HasTag(notebook.TagSolution):
			solutions++
		}
	}
	for file, want := range map[string][]int{
		name + ".html":               {checks, checks, hints, solutions},
		"student/" + name + ".html":  {checks, 0, hints, 0},
		"student/" + name + ".ipynb": {checks, 0, hints, 0},
	} {
		// Highlighted code may have a variable that is named correct.
		text := strings.ReplaceAll(read(dir, file), `class="nx">correct<`, "")
		words := []string{">to do<", ">correct<", "<summary>Hint<", "<summary>Solution<"}
		var got []int
		for _, word := range words {
			got = append(got, strings.Count(text, word))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q %v times, want %v", file, words, got, want)
		}
	}
}

// TestCourse executes every notebook, by way of the handouts, and reads the pages.
func TestCourse(t *testing.T) {
	dir := folder(t, nil)
	edited := book(notebook.Markdown("# My own tour"))
	must(t, os.Mkdir(filepath.Join(dir, "notebooks"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "notebooks", "tour.ipynb"), []byte(edited), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "tour.ipynb"), []byte(read("../notebooks/tour.ipynb")), 0o600))
	lacks(t, run(t, dir, "handouts", "-no-pdf", "out"), "warning:")
	if run(t, dir, "run", "tour.ipynb"); read(dir, "notebooks", "tour.ipynb") != edited {
		t.Error("laying the course out replaced an edited notebook")
	}
	var pages []string
	for _, path := range course() {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "../notebooks/"), ".ipynb")
		checkEditions(t, kml.Must(notebook.Read(path)), filepath.Join(dir, "out"), name)
		pages = append(pages, filepath.Join(dir, "out", name+".html"))
	}
	b := newTab(t)
	for _, page := range pages {
		b.readPage(page)
		checkLinks(t, page)
		if strings.Contains(page, "/out/b") { // a chapter
			b.readDeck(strings.TrimSuffix(page, ".html") + ".slides.html")
		}
	}
}

// checkLinks checks that each link of a handout leads to a page, and to a place on it.
func checkLinks(t *testing.T, page string) {
	t.Helper()
	for _, found := range regexp.MustCompile(`<a href="([^":]*)"`).FindAllStringSubmatch(read(page), -1) {
		link := kml.Must(url.Parse(html.UnescapeString(found[1])))
		target := page
		if link.Path != "" {
			target = filepath.Join(filepath.Dir(page), link.Path)
		}
		text, err := os.ReadFile(target)
		if err != nil || link.Fragment != "" && !strings.Contains(html.UnescapeString(string(text)), `id="`+link.Fragment+`"`) {
			t.Errorf("%s has the dead link %s", filepath.Base(page), link)
		}
	}
}

// readPage opens a handout from disk and looks for faults.
func (b *tab) readPage(path string) {
	b.open(path)
	b.wait(chartsDrawn)
	if b.value(`all('.kb-live:not(.kb-play) input').length`) != "0" {
		b.slide()
	}
	if b.value(`all('.kb-playground').length`) != "0" {
		b.play()
		b.picture("playground-" + filepath.Base(path))
	}
	faults := b.value(`text('mjx-merror') + (all('mjx-container, pre, code, .output').forEach(e => e.remove()),
		text('main').match(/.*(\$|\\[a-z]{2}).*/) ?? '')`)
	b.mu.Lock()
	defer b.mu.Unlock()
	if faults != "" || b.errors != nil {
		b.Errorf("%s has raw TeX %q, or the console says %q", path, faults, b.errors)
	}
	b.errors = nil
}

func TestHandoutsOfALecturersNotebook(t *testing.T) {
	t.Parallel()
	const name = "<i>week #1"
	dir := folder(t, map[string]string{name + ".ipynb": book(
		notebook.Markdown("Take $a_1 * b_2 * c$, and `$x$`.\n\n$$\n- x\n$$"),
		notebook.Code("%%\nf := display.Plot(\"a</script>b\", \"__f__x\").Line(\"<b>x</b>\", kml.Vec{0, 1}, kml.Vec{0, 1})\ndisplay.Show(f, f, kml.RBF(1))"),
		notebook.Code("%%\nf := display.Matrix(kml.RBF(1).Gram(kml.Scalars(1, 2)))\n"+
			"display.Show(f.Gonum(), f.ECharts())\nf.Save(\"no/such/folder.png\")"),
	)})
	b := newTab(t)
	run(t, dir, "handouts", "out", name+".ipynb")
	holds(t, read(dir, "out", "index.html"), "&lt;i&gt;week #1", "GoNB v0.11.4")
	holds(t, read(dir, "out", name+".html"), "The figure was not saved to no/such/folder.png", `alt="A gonum plot."`)
	holds(t, read(dir, "out", "student", name+".ipynb"), `"image/png"`, `"text/plain"`)
	holds(t, read(dir, "out", "student", name+".pdf"), "%PDF", "/Image", "MathJax_Math")
	b.readPage(filepath.Join(dir, "out", name+".html"))
	out, _ := try(dir, "handouts", ".", name+".ipynb")
	holds(t, out, "holds other files")
}
