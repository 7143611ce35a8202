package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

// startLab returns JupyterLab's address, and a function that presses Ctrl-C.
func startLab(t *testing.T, dir string) (address string, stop func()) {
	cmd := exec.Command(command, "lab", "-no-browser", "-port", "18888")
	cmd.Dir, cmd.Stderr, cmd.Env = dir, os.Stderr, append(os.Environ(), "KERNELBOOK_SETTINGS="+filepath.Join(dir, ".settings"))
	lines := bufio.NewScanner(kml.Must(cmd.StdoutPipe()))
	must(t, cmd.Start())
	stop = sync.OnceFunc(func() {
		if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	for lines.Scan() {
		if address = strings.TrimSpace(lines.Text()); strings.HasPrefix(address, "http://127.0.0.1:") {
			return address, stop
		}
	}
	t.Fatal("the command printed no address on loopback")
	return "", nil
}

// survivors lists the processes that descend from a lab in dir, where /proc tells.
func survivors(dir string) (found []string) {
	for _, path := range kml.Must(filepath.Glob("/proc/[0-9]*/environ")) {
		if env, _ := os.ReadFile(path); bytes.Contains(env, []byte("KERNELBOOK_SETTINGS="+dir)) {
			line, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			found = append(found, string(line))
		}
	}
	return found
}

func (b *tab) menu(path ...string) {
	b.Helper()
	for _, label := range path {
		b.point(fmt.Sprintf(`all('.lm-MenuBar-itemLabel, .lm-Menu-itemLabel').find(e => e.textContent === %q)`, label), 0.5, 0.5, true)
	}
}

// connected is true once the page has its kernel, which is "unknown" until a cell has run.
const connected = `text('.jp-Toolbar-kernelName').includes('Go (Kernelbook)') && !all('#jupyterlab-splash').length &&
	all('.jp-Notebook-ExecutionIndicator').every(e => /idle|unknown/.test(e.dataset.status))`

func TestLab(t *testing.T) {
	dir := folder(t, map[string]string{"mine.ipynb": string(kml.Must(notebook.New(
		notebook.Code("%%\nblobs := datasets.Blobs(40, 0.1, 1, kml.Vec{0, 0}, kml.Vec{2, 0})\n"+
			"display.Confusion(blobs.Y, blobs.Y).Names(\"<b>x</b>\", \"$y$\").Show()\ndisplay.Show(display.NewTable(\"$y$\").Add(\"<b>x</b>\"))"),
		notebook.Code("%%\nkml.Custom(\"slow\", func(x, z int) float64 { time.Sleep(time.Second); return 1 }).Gram(make([]int, 90))"),
		notebook.Code(""),
	).Marshal()))})
	b := newTab(t)
	address, stop := startLab(t, dir)
	base, _, _ := strings.Cut(address, "/lab")
	response, err := http.Get(base + "/api/contents")
	if must(t, err); response.Body.Close() != nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("without the token the server answers %s", response.Status)
	}

	// As it was laid out the tour is untrusted: no script runs, and the pictures show.
	b.do(chromedp.Navigate(address + "&reset"))
	b.wait(`all('.jp-RenderedImage img').some(i => i.naturalWidth > 0) && ` + connected)
	holds(t, b.value(`all('.kb-figure canvas').length`), "0")
	b.picture("lab-untrusted")

	b.menu("Run", "Run All Cells")
	b.wait(`text('.jp-InputPrompt').includes('*')`)
	b.wait(`!text('.jp-InputPrompt').includes('*') && text('.kb-badge').includes('refuted')`)
	b.wait(`all('.kb-figure').length === 4 && ` + chartsDrawn)
	b.slide()
	holds(t, b.value(`text('.kb-live label')`), "σ = 3")
	b.picture("lab-light")
	b.play()
	b.picture("lab-playground")
	b.menu("Settings", "Theme", "JupyterLab Dark")
	b.wait(`document.body.dataset.jpThemeLight === 'false' && !all('#jupyterlab-splash').length`)
	b.value(`all('.kb-figure')[0].scrollIntoView()`)
	b.picture("lab-dark")

	// In a new notebook: names stay text, long work shows a bar and can be stopped, and names complete.
	b = newTab(t)
	b.do(chromedp.Navigate(strings.Replace(address, "notebooks/tour.ipynb", "mine.ipynb", 1) + "&reset"))
	b.wait(`text('.jp-Cell').includes('Confusion') && ` + connected)
	b.menu("Run", "Run All Cells")
	b.wait(`all('.kernelbook-progress').length && ` + chartsDrawn)
	b.point(`all('.kb-figure canvas')[0]`, 0.45, 0.2, false)
	b.wait(`text('.kb-tooltip').includes('true: <b>x</b>')`)
	holds(t, b.value(`text('.kb-table')`), "$y$<b>x</b>")
	b.picture("lab-mine")
	b.menu("Kernel", "Interrupt Kernel")
	b.wait(`!all('.kernelbook-progress').length && !text('.jp-InputPrompt').includes('*')`)
	b.scrollTo(`all('.jp-CodeCell')[2]`)
	b.point(`all('.jp-CodeCell .cm-content')[2]`, 0.5, 0.5, true)
	b.do(chromedp.KeyEvent("%%\rkml.Rati"))
	for range 60 { // gopls may still be reading the library
		if b.do(chromedp.KeyEvent("\t"), chromedp.Sleep(time.Second)); strings.Contains(b.value(`text('.jp-Completer')`), "RationalQuadratic") {
			break
		}
	}
	b.point(`all('.jp-Completer-item').find(e => e.textContent.includes('RationalQuadratic'))`, 0.5, 0.5, true)
	b.wait(`text('.cm-content').includes('kml.RationalQuadratic')`)
	b.do(chromedp.KeyEvent(kb.ArrowLeft))
	b.do(chromedp.KeyEvent("\t", chromedp.KeyModifiers(8)))
	b.wait(`text('.jp-Tooltip').includes('mixture of RBF kernels')`)

	stop()
	if left := survivors(dir); left != nil {
		t.Errorf("Ctrl-C left %q", left)
	}
}
