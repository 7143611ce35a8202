package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

func codeCell(i int) string { return fmt.Sprintf(`all('.jp-CodeCell')[%d]`, i) }

// outputOfCell returns what can be seen under a code cell.
func (b *tab) outputOfCell(i int) string {
	b.Helper()
	b.value(codeCell(i) + `.scrollIntoView({block: 'center'})`)
	b.wait(codeCell(i) + `.querySelector('.jp-OutputArea')?.innerText`)
	return strings.TrimSpace(b.value(codeCell(i) + `.querySelector('.jp-OutputArea').innerText`))
}

// rerun types over a code cell, unless code is "", runs it, and waits for its end.
func (b *tab) rerun(i int, code string) {
	b.Helper()
	b.reach(codeCell(i) + `.querySelector('.cm-content')`)
	if code != "" {
		b.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(control)), chromedp.KeyEvent(kb.Delete))
		b.do(chromedp.KeyEvent(code))
	}
	prompt := codeCell(i) + `.querySelector('.jp-InputPrompt').textContent`
	before := b.value(prompt)
	b.do(chromedp.KeyEvent("\r", chromedp.KeyModifiers(control)))
	b.wait(fmt.Sprintf(`%s !== %q && /\d/.test(%[1]s)`, prompt, before))
}

func TestAStudentMakesMistakesAndRecovers(t *testing.T) {
	dir := folder(t, map[string]string{"mine.ipynb": string(kml.Must(notebook.New(
		notebook.Code("var set = datasets.Moons(200, 0.1, 1)\nvar model = kml.SVM(kml.RBF(1)).Fit(set.X, set.Y[:100])"),
		notebook.Code("%%\ndisplay.Boundary(model, set.X, set.Y).Show()"),
		notebook.Code("k := kml.RBF(1)"),
		notebook.Code("%%\nprint(\"<b>\" + 1)"),
		notebook.Code("var guess = set.Y[200]"),
		notebook.Code(`var slow = kml.Custom("slow", func(x, z int) float64 { time.Sleep(time.Second); return 1 }).`+
			"\n\tGram(make([]int, 90))"),
		notebook.Code("%%\nfmt.Println(len(set.X))"),
	).Marshal()))})
	b := newTab(t)
	address, _ := startLab(t, dir)
	b.do(chromedp.Navigate(strings.Replace(address, "notebooks/tour.ipynb", "mine.ipynb", 1) + "&reset"))
	b.wait(`text('.jp-Cell').includes('Moons') && ` + connected)
	b.menu("Run", "Run All Cells")
	b.wait(`all('.kernelbook-progress').length`)
	b.menu("Kernel", "Interrupt Kernel")
	b.wait(`!all('.kernelbook-progress').length && !text('.jp-InputPrompt').includes('*')`)
	b.picture("mistakes")

	for i, want := range map[int][2]string{
		1: {"200 points but 100 labels", "at line 2 of cell [1]:  var model ="},
		2: {"outside a function", "at line 1 of this cell:  k :="},
		3: {"mismatched types", `at line 2 of this cell:  print("<b>" + 1)`},
		4: {"index out of range", "at line 1 of this cell:  var guess ="},
		5: {"Interrupted.", "at line 1 of this cell:  var slow ="},
	} {
		got := b.outputOfCell(i)
		lines := strings.Split(got, "\n")
		if len(lines) < 2 || len(lines) > 4 || !strings.Contains(lines[0], want[0]) || !strings.Contains(lines[1], want[1]) {
			t.Errorf("cell %d shows:\n%s", i+1, got)
		}
	}

	b.rerun(6, "")
	holds(t, b.outputOfCell(6), "200")
	b.rerun(4, "var guess = len(set.Y) / 4")
	b.rerun(5, "var slow = guess + 1")
	b.rerun(6, "%%\rprint(slow)")
	holds(t, b.outputOfCell(6), "51")
}
