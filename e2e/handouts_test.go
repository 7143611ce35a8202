package e2e

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

func (b *tab) open(path string) {
	b.Helper()
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
}

func writeFile(t *testing.T, text string, path ...string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(path...)), 0o700))
	must(t, os.WriteFile(filepath.Join(path...), []byte(text), 0o600))
}

// seen describes what a reader sees in each of some elements: the text, its structure, each glyph
// of each formula, and whether each image has loaded.
const seen = `(elements => {
	const describe = node => {
		if (node.nodeType === Node.TEXT_NODE) return node.data;
		if (node.nodeType !== Node.ELEMENT_NODE || node.matches('.jp-InternalAnchorLink, .anchor')) return '';
		if (node.matches('mjx-container')) {
			const glyphs = [...node.querySelectorAll('mjx-c, mjx-merror')].map(c => c.className || c.tagName);
			return '⟦' + (node.getAttribute('display') ?? '') + glyphs.join() + '⟧';
		}
		if (node.matches('img')) return '<img ' + (node.naturalWidth > 0) + ' ' + node.width + '>';
		const inside = [...node.childNodes].map(describe).join('');
		return node.matches('span, div') ? inside : '<' + node.tagName + '>' + inside + '</>';
	};
	return elements.map(e => describe(e).replace(/\s+/g, ' ').replace(/ ?(<\/?\w*>) ?/g, '$1').trim()).join('\n');
})`

func TestAHandoutShowsWhatLabShows(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"a.ipynb":   string(kml.Must(demandingNotebook().Marshal())),
		"b.ipynb":   beyondLab(),
		"notes.txt": "notes",
	})
	writeFile(t, smallPNG(), dir, "figs", "a.png")
	lacks(t, run(t, dir, "handouts", "-no-pdf", "out", "a.ipynb", "b.ipynb"), "warning")

	b := newTab(t)
	address, _ := startLab(t, dir)
	b.do(chromedp.Navigate(strings.Replace(address, "notebooks/tour.ipynb", "a.ipynb", 1) + "&reset"))
	const cells = `all('.jp-RenderedMarkdown')`
	b.wait(fmt.Sprintf(`%s.length === %d && %s.at(-2).querySelector('mjx-container')`, cells, len(demandingProse), cells))
	b.wait(`all('.jp-RenderedMarkdown img').every(i => i.naturalWidth)`)
	b.value(`all('.jp-Cell').forEach(c => c.style.contentVisibility = 'visible')`)
	inLab := strings.Split(b.value(seen+`(`+cells+`)`), "\n")
	b.picture("demanding-lab")

	for _, edition := range []string{"out", "out/student"} {
		page := filepath.Join(dir, edition, "a.html")
		b.open(page)
		for i, got := range strings.Split(b.value(seen+`(all('main .cell'))`), "\n") {
			if got != inLab[i] {
				t.Errorf("the cell\n%s\nis in the handout:\n%s\nand in Lab:\n%s", demandingProse[i], got, inLab[i])
			}
		}
		checkLinks(t, page)
	}
	holds(t, b.value(`document.title`), "Week one: k and K")
	holds(t, b.value(`text('pre .k')`), "def")
	lacks(t, b.value(`getComputedStyle(all('.alert')[0]).backgroundColor`), "rgba(0, 0, 0, 0)")
	b.picture("demanding-handout")

	b.open(filepath.Join(dir, "out", "b.html"))
	holds(t, b.value(`all('main img').map(i => i.naturalWidth) + text('kbd')`), "9,9raw")
}

func TestFaultsInProseAreReportedWithTheirCell(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{"a.ipynb": book(
		notebook.Markdown(`$\newcommand{\mine}{m}$`, notebook.TagSolution),
		notebook.Markdown(`$\mine$`),
		notebook.Markdown(`$\frac{1}$`),
		notebook.Markdown(`![](gone.png)`),
		notebook.Markdown(`[a](#Nowhere) [b](gone.csv) [c](figs) [d](private.ipynb) [e](../outside.csv)`),
		notebook.Markdown(`$$x \tag{1}\label{tagged}$$ $$y \label{untagged}$$`),
		notebook.Markdown(`$\eqref{tagged}$ and $\eqref{untagged}$`),
	), "private.ipynb": book(), "../outside.csv": "1"})
	writeFile(t, "", dir, "figs", "secret.txt")
	out := run(t, dir, "handouts", "-no-pdf", "out", "a.ipynb")
	lacks(t, out, `\eqref{tagged}`)
	holds(t, out,
		`a.ipynb: cell 7: a formula does not typeset: \eqref{untagged} names no`,
		`a.ipynb: cell 2: a formula does not typeset: Undefined control sequence \mine`,
		`a.ipynb: cell 3: a formula does not typeset`,
		`a.ipynb: cell 4: the image gone.png is missing`,
		`a.ipynb: cell 5: the link #Nowhere is dead`,
		"gone.csv is missing", "figs is a folder", "private.ipynb is not copied", "../outside.csv is not copied")
}

// allText returns the names and the contents of all the files in a folder.
func allText(dir string) string {
	var text strings.Builder
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			text.WriteString(strings.TrimPrefix(path, dir) + "\n" + read(path))
		}
		return nil
	})
	return text.String()
}

func TestTheStudentsFolderIsSafeAndWhole(t *testing.T) {
	t.Parallel()
	collapsed := notebook.Markdown("SECRET")
	collapsed.Metadata["jupyter"] = map[string]any{"source_hidden": true}
	dir := folder(t, map[string]string{"key.csv": "SECRET", "unused.csv": "SECRET", "a.ipynb": book(
		notebook.Markdown("SECRET", "Solution"), notebook.Markdown("SECRET", "remove_cell"),
		notebook.Markdown("SECRET", "hide-cell"), collapsed,
		notebook.Code("func answer() string { return \"to do\" }", "hide-input"),
		notebook.Code("func answer() string { return \"SECRET\" }\nvar key = \"key.csv\"", notebook.TagSolution),
		notebook.Code("%%\nfmt.Println(\"answer:\", answer())\n"+
			"fmt.Printf(\"%s\", kml.Must(os.ReadFile(filepath.Join(\"data\", \"set.csv\"))))"),
		notebook.Code("!echo SEC''RET", "remove-output"),
		notebook.Code("%%\nfmt.Print(\"shown\") // SECRET", "remove-input"),
		notebook.Code("%%\nfmt.Print(key)"),
	)})
	writeFile(t, "1,2,3", dir, "data", "set.csv")
	writeFile(t, "SECRET", dir, "data", "marks.csv")

	out := run(t, dir, "handouts", "-no-pdf", "out", "a.ipynb")
	holds(t, out, "Copied for students: data/set.csv\n", "cell 10: it fails without the cells", "cell 5: its code is off")
	student := filepath.Join(dir, "out", "student")
	lacks(t, allText(student), "SECRET")
	holds(t, read(student, "a.html"), "answer: to do\n1,2,3", "<pre>shown</pre>")
	lacks(t, read(student, "a.html"), ">func<")
	holds(t, read(student, "data", "set.csv"), "1,2,3")
	holds(t, read(dir, "out", "a.html"), "answer: SECRET", "Hidden from students")
}

func TestSlipsInTagsAreReported(t *testing.T) {
	t.Parallel()
	const stub = "func answer() int { return proof.Todo[int]() }"
	note := notebook.Markdown("This is on the exam.")
	note.Metadata["slideshow"] = map[string]any{"slide_type": "notes"}
	dir := folder(t, map[string]string{"a.ipynb": book(
		notebook.Markdown("<details><summary>Solution</summary>42</details>"),
		notebook.Markdown("42", "solutions"),
		notebook.Code(stub),
		notebook.Code(stub, notebook.TagExercise),
		notebook.Markdown("```go\nfunc answer() int { return 42 }\n```", notebook.TagSolution),
		note,
	)})
	out := run(t, dir, "handouts", "-no-pdf", "out", "a.ipynb")
	holds(t, out, "cell 1: it looks like a solution", "cell 2: it looks like a solution", "cell 3: it calls proof.Todo",
		"cell 5: this solution was not checked", "Students also get the cells whose Slide Type is Notes")
	lacks(t, out, "cell 4", "cell 6")
}

func TestRebuilding(t *testing.T) {
	t.Parallel()
	dir := folder(t, nil)
	for _, name := range []string{"one/a", "two/b"} {
		writeFile(t, book(notebook.Markdown("# About "+name)), dir, name+".ipynb")
	}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, "out", name))
		return err == nil
	}
	needBrowser(t)
	run(t, dir, "handouts", "-title", "Mine", "out", "one/a.ipynb", "two/b.ipynb")
	writeFile(t, "mine", dir, "out", "student", "two", "notes.txt")

	// A browser that cannot print leaves everything as it was.
	before := allText(filepath.Join(dir, "out"))
	writeFile(t, book(notebook.Markdown("# Changed")), dir, "one", "a.ipynb")
	broken := t.TempDir()
	must(t, os.WriteFile(filepath.Join(broken, "chromium"), []byte("#!/bin/sh\nexit 1\n"), 0o700))
	cmd := exec.Command(command, "handouts", "out", "one/a.ipynb")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+broken+":"+os.Getenv("PATH"))
	if cmd.Run() == nil || allText(filepath.Join(dir, "out")) != before {
		t.Error("a build that fails must say so, and change nothing")
	}

	run(t, dir, "handouts", "-no-pdf", "-keep", "out", "one/a.ipynb")
	holds(t, read(dir, "out", "index.html"), "Changed", "About two/b", "Mine")
	if exists("student/one/a.pdf") || exists("whole-book.pdf") {
		t.Error("a PDF of the old notebook is left")
	}

	holds(t, run(t, dir, "handouts", "-no-pdf", "out", "one/a.ipynb"), "Removed the handouts of two/b.ipynb")
	if !exists("one/a.html") || exists("two") || exists("student/two/b.ipynb") || !exists("student/two/notes.txt") {
		t.Error("a page must keep its path, what is left out must go, and the user's own file must stay")
	}

	writeFile(t, "mine", dir, "out", "two", "b.html")
	out, _ := try(dir, "handouts", "-no-pdf", "out", "one/a.ipynb", "two/b.ipynb")
	holds(t, out, "b.html is in the way")
	holds(t, read(dir, "out", "two", "b.html"), "mine")
}

func TestAFolderOfTheReleaseIsRebuilt(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{"a.ipynb": book(notebook.Markdown("# A")), "b.ipynb": book(notebook.Markdown("OLD"))})
	outputOf(t, dir, releasedCommand(t), "handouts", "-no-pdf", "out", "a.ipynb", "b.ipynb")
	writeFile(t, "<p>mine", dir, "out", "mine.html")
	run(t, dir, "handouts", "-no-pdf", "out", "a.ipynb")
	text := allText(filepath.Join(dir, "out"))
	holds(t, text, "<p>mine")
	lacks(t, text, "/b.html\n", "/b.ipynb\n", "/katex.min.js\n", "KaTeX_Main-Regular.woff2")
}

// onSlide gives a cell its type of slide.
func onSlide(kind string, c notebook.Cell) notebook.Cell {
	c.Metadata["slideshow"] = map[string]any{"slide_type": kind}
	return c
}

// readDeck goes through a deck, and checks that each slide fits and can be read.
func (b *tab) readDeck(path string) {
	b.Helper()
	b.open(path)
	b.wait(`window.Reveal?.isReady()`)
	const content = `Reveal.getCurrentSlide().querySelector('.content')`
	for {
		b.wait(content + `.dataset.scale && [...` + content + `.querySelectorAll('.kb-figure')].every(f => f.dataset.chart)`)
		b.wait(`(c => c.getBoundingClientRect().bottom <= c.parentElement.getBoundingClientRect().bottom + 1 &&
			c.scrollWidth <= c.clientWidth + 1)(` + content + `)`)
		if b.value(content+`.dataset.scale < 0.7`) == "true" {
			b.Errorf("%s: the text of slide %s is too small", filepath.Base(path), b.value(`Reveal.getSlidePastCount() + 1`))
		}
		if b.value(`Reveal.isLastSlide()`) == "true" {
			return
		}
		if b.value(content+`.querySelectorAll('.kb-playground').length`) == "0" {
			b.value(`Reveal.next({ skipFragments: true })`)
			continue
		}
		// A presenter's clicker works while a playground has the focus.
		b.picture("playground-" + filepath.Base(path))
		before := b.value(content + `.querySelector('.kb-stage').focus(), location.hash`)
		b.do(chromedp.KeyEvent(kb.PageDown))
		b.wait(fmt.Sprintf(`location.hash !== %q`, before))
	}
}

func TestTheBook(t *testing.T) {
	t.Parallel()
	wide := strings.Repeat("| wideheading ", 14) + "| LASTCOLUMN |\n" + strings.Repeat("|---", 15) + "|\n"
	dir := folder(t, map[string]string{
		"a.ipynb": book(
			onSlide("slide", notebook.Markdown("# First\n\nSee [Mercer](b.ipynb#mercer).")),
			onSlide("notes", notebook.Markdown("Say this.\n\n"+wide+"\n$$"+strings.Repeat("x + ", 30)+`y \tag{1}$$`)),
			onSlide("slide", notebook.Code("%%\ndisplay.Matrix(kml.RBF(1).Gram(kml.Scalars(1, 2))).Show()")),
			onSlide("slide", notebook.Markdown(strings.Repeat("A line.\n\n", 18))),
			onSlide("fragment", notebook.Markdown("Zebras.", notebook.TagSolution)),
		),
		"b.ipynb": book(notebook.Markdown("# Second\n\n" + strings.Repeat("Filler.\n\n", 60) +
			"## Late part\n\n> <a id=\"mercer\"></a>**Theorem 2.1 (Mercer).** Eigenfunctions converge.")),
	})
	b := newTab(t)
	run(t, dir, "handouts", "-paper", "A4", "-title", "<My> book", "out", "a.ipynb", "b.ipynb")
	student := filepath.Join(dir, "out", "student")

	b.open(filepath.Join(student, "a.html"))
	b.point(`all('search input')[0]`, 0.5, 0.5, true)
	b.do(chromedp.KeyEvent("eigenfunc"))
	b.wait(`all('.found a')[0]?.textContent === 'Theorem 2.1 (Mercer)' || all('.found a').length === 2`)
	b.picture("book-search")
	b.point(`all('.found a').find(a => a.textContent.includes('Theorem'))`, 0.5, 0.5, true)
	b.wait(`location.hash === '#mercer' && text('.outline').includes('Late part')`)
	holds(t, read(student, "theorem-index.html"), `href="./b.html#mercer">Theorem 2.1 (Mercer)<`)
	holds(t, read(student, "index.html"), "kernelbook lab", "&lt;My&gt; book")

	b.readDeck(filepath.Join(student, "a.slides.html"))
	holds(t, b.value(`Reveal.getTotalSlides() + text('aside.notes')`), "3", "Say this.")
	b.do(chromedp.KeyEvent(kb.ArrowLeft))
	b.wait(`Reveal.getCurrentSlide().querySelector('canvas')`)
	b.picture("book-slide")
	lacks(t, allText(student), "Zebras")

	// On a phone in the dark, nothing widens the page, and what scrolls says so.
	b.do(chromedp.EmulateViewport(390, 800))
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark})
	must(t, err)
	b.open(filepath.Join(student, "a.html"))
	b.wait(chartsDrawn + ` && all('table.more-right, mjx-container.more-right').length === 2`)
	if got := b.value(`[document.documentElement.scrollWidth, document.body.dataset.jpThemeLight]`); got != "390,false" {
		t.Errorf("the page's width and lightness are %s", got)
	}
	b.picture("book-phone")

	checkBookPDF(t, student)
}

func checkBookPDF(t *testing.T, dir string) {
	if _, err := exec.LookPath("pdftotext"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Poppler")
	}
	holds(t, outputOf(t, dir, "pdfinfo", "whole-book.pdf"), "(A4)")
	pages := strings.Split(outputOf(t, dir, "pdftotext", "-layout", "whole-book.pdf", "-"), "\f")
	holds(t, pages[0], "<My> book", "Students' edition")
	holds(t, strings.Join(pages, ""), "LASTCOLUMN")
	entry := regexp.MustCompile(`Late part +(\d+)`).FindStringSubmatch(pages[1])
	var number int
	if entry == nil {
		t.Fatalf("the contents are:\n%s", pages[1])
	}
	kml.Must(fmt.Sscan(entry[1], &number))
	holds(t, pages[number-1], "Late part", "Eigenfunctions")
	holds(t, read(dir, "whole-book.pdf"), "/Outlines", "/Dest /place")
	lacks(t, read(dir, "whole-book.pdf")+read(dir, "a.pdf"), "file://")
}

func TestHandoutsWithoutNode(t *testing.T) {
	dir := folder(t, map[string]string{"a.ipynb": book(notebook.Markdown("# Title\n\nTake $a_1 * b_2 * c$ **now**."))})
	run(t, dir, "run", "a.ipynb") // sets up with the whole PATH
	t.Setenv("PATH", filepath.Dir(kml.Must(exec.LookPath("go"))))
	if _, err := exec.LookPath("node"); err == nil {
		t.Skip("Node.js is in Go's folder")
	}
	holds(t, run(t, dir, "handouts", "-no-pdf", "out", "a.ipynb"), "install Node.js")
	holds(t, read(dir, "out", "a.html"), "$a_1 * b_2 * c$ <strong>now</strong>", "tex-chtml-full.js")
}
