package chart_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display"
	"github.com/kernelbook/kernelbook/kml"
)

// play opens a playground's saved page, without ECharts or a network.
func (b tab) play(f display.Figure) {
	b.Helper()
	b.load(savedPage(b.TB, f), false)
	b.settle()
}

// settle waits until the playground shows the answer to the last change.
func (b tab) settle() {
	b.Helper()
	b.await(`one('.kb-play')?.ariaBusy`, "false")
}

func (b tab) middleOf(selector string) place {
	b.Helper()
	return b.find(`(r => [r.x + r.width/2, r.y + r.height/2])(one(%q).getBoundingClientRect())`, selector)
}

func (b tab) point(i int) place { return b.middleOf(fmt.Sprintf(`[data-point="%d"]`, i)) }

// choose picks an entry of a list.
func (b tab) choose(selector, value string) {
	b.Helper()
	b.eval(`Object.assign(one(%q), {value: %q}).dispatchEvent(new Event('change'))`, selector, value)
	b.settle()
}

// shows waits until the text of an element holds some words.
func (b tab) shows(selector, words string) {
	b.Helper()
	b.await(fmt.Sprintf(`(t => t.includes(%q) || t)(one(%q).textContent)`, words, selector), "true")
}

// cell returns the Go cell that the reader can copy.
func (b tab) cell() string { return b.eval(`one('.kb-code textarea').value`) }

// points returns those of a classification's cell.
func (b tab) points() (X []kml.Vec) {
	for _, found := range regexp.MustCompile(`\{(\S+), (\S+)\},`).FindAllStringSubmatch(b.cell(), -1) {
		X = append(X, kml.Vec{kml.Must(strconv.ParseFloat(found[1], 64)), kml.Must(strconv.ParseFloat(found[2], 64))})
	}
	return X
}

// asShown writes a number as a playground does.
func asShown(v float64) string { return strings.Replace(fmt.Sprintf("%.4g", v), "-", "−", 1) }

func TestPlayground(t *testing.T) {
	b := newTab(t)
	moons := datasets.Moons(40, 0.15, 1)
	figure := display.Playground(moons.X, moons.Y).Set("σ", 0.5)
	square := display.Playground([]kml.Vec{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []int{0, 0, 1, 1})

	b.run("a drag gives the numbers of native kml", func(b tab) {
		b.play(figure)
		if b.eval(`shown('img')`) != "false" {
			b.Error("the picture still shows")
		}
		from, to := b.point(0), b.point(1)
		b.drag(from, from.plus(9, 9), to)
		b.settle()
		X := b.points()
		if kml.RBF(0.03).Eval(X[0], moons.X[1]) < 0.5 || !slices.EqualFunc(X[1:], moons.X[1:], slices.Equal) {
			b.Fatalf("point 0 was dragged to %v, but the points are %v", moons.X[1], X)
		}
		k := kml.RBF(0.5)
		svm := kml.SVM(k).C(10).Fit(X, moons.Y)
		b.shows(".kb-facts", fmt.Sprintf("%d support vectors · margin %s", len(svm.Support()), asShown(svm.Margin())))
		b.await(`all('.kb-stage .kb-ring').length`, strconv.Itoa(len(svm.Support())))

		b.hover(b.point(5))
		b.shows(".kb-reading", "f(x) + b = "+asShown(svm.Decision(X)[5]))
		b.until(`shown('.kb-lit-row') && all('.kb-section').length`)

		b.choose("[data-setting=learner] select", "KLR")
		b.shows(".kb-facts", "objective "+asShown(kml.KLR(k).Lambda(0.1).Fit(X, moons.Y).Objective()))
		b.choose("[data-setting=learner] select", "KFD")
		b.shows(".kb-facts", "quotient "+asShown(kml.KFD(k).Lambda(0.1).Fit(X, moons.Y).Rayleigh()))
		b.choose("[data-setting=kernel] select", "sigmoid")
		b.shows(".kb-verdict", "down to "+asShown(slices.Min(kml.Sigmoid(1, -1).Gram(X).Eigenvalues())))
		b.shows(".kb-problem", "positive")

		b.choose(".kb-data", "Circles")
		b.await(`all('[data-point]').length`, "60")
		b.click(b.middleOf(".kb-reset"))
		b.shows(".kb-call", "kml.SVM(kml.RBF(0.5)).C(10)")
		b.click(b.middleOf("[data-setting=C] input").plus(40, 0))
		b.until(`/C\(\d{3,}/.test(one('.kb-call').textContent)`)
	})

	b.run("the next move recovers from a state that cannot be fitted", func(b tab) {
		b.play(square.Set("kernel", "linear").Set("hard margin", true))
		b.shows(".kb-facts", "margin 0.5 ")
		b.click(b.middleOf("[data-tool=relabel]"))
		b.click(b.point(1))
		b.click(b.point(3))
		b.shows(".kb-problem", "separa")
		b.click(b.middleOf("[data-tool=remove]"))
		b.click(b.point(1))
		b.shows(".kb-facts", "3 of 3 points right")
		b.click(b.point(1))
		b.shows(".kb-problem", "two classes")
		b.click(b.middleOf(`[data-tool="1"]`))
		b.click(b.point(0).plus(0, -150))
		b.shows(".kb-facts", "3 of 3 points right")
		b.await(`one('.kb-problem').textContent`, "")
	})

	b.run("a finger and the keys move a point", func(b tab) {
		b.asTouchScreen()
		b.play(square)
		b.swipe([]place{b.point(0)}, []place{{y: -6}})
		b.settle()
		b.press(".kb-stage", "n"+kb.ArrowRight)
		b.settle()
		if X := b.points(); X[0][1] < 0.1 || X[1][0] <= 0 {
			b.Errorf("the points are %v", X)
		}
	})

	b.run("names stay text, and only what was asked for shows", func(b tab) {
		const name = `</script><b>"x"`
		b.play(square.Names(name, "y").Caption(name).Controls("σ").SidePanels("spectrum"))
		b.shows(".kb-legend", name)
		b.await(`[all('b, .kb-gram, .kb-copy, .kb-data').length, all('[data-setting]').length, shown('.kb-tools')]`,
			"0,1,false")
	})

	b.run("a point beyond the limit is refused", func(b tab) {
		full := datasets.Moons(300, 0.1, 1)
		b.play(display.Playground(full.X, full.Y))
		b.press(".kb-stage", "a")
		b.shows(".kb-problem", "up to 300 points")
	})

	b.run("without WebAssembly the picture stays", func(b tab) {
		b.load(strings.Replace(savedPage(b.TB, square), "WebAssembly.instantiate", "Absent.instantiate", 1), false)
		b.until(`shown('img') && one('.kb-still')`)
	})

	b.run("copied cells run, and fit the same models", func(b tab) {
		b.play(figure)
		cells := []string{b.cell()}
		sinc := datasets.Sinc(12, 0.1, 1)
		b.play(display.Playground(sinc.X, sinc.Y).Set("σ", 2))
		ridge := kml.Ridge(kml.RBF(2)).Lambda(0.1).Fit(sinc.X, sinc.Y)
		b.shows(".kb-facts", "‖f‖ = "+asShown(ridge.Function().Norm()))
		b.await(`all('.kb-stage .kb-bump').length`, "12")
		cells = append(cells, b.cell())
		b.choose("[data-setting=learner] select", "GP")
		gp := kml.GP(kml.RBF(2)).Noise(0.1).ScaleTargets().Fit(sinc.X, sinc.Y)
		b.shows(".kb-facts", "log likelihood "+asShown(gp.LogLikelihood()))

		output := runCells(b.TB, append(cells, b.cell()))
		for _, model := range []any{kml.SVM(kml.RBF(0.5)).C(10).Fit(moons.X, moons.Y), ridge, gp} {
			if !strings.Contains(output, fmt.Sprint(model)) {
				b.Errorf("%v\nis not in\n%s", model, output)
			}
		}
	})
}

// runCells runs cells as one program, and returns what it prints.
func runCells(t testing.TB, cells []string) string {
	source := `package main
import ("github.com/kernelbook/kernelbook/display"; "github.com/kernelbook/kernelbook/kml")
func main() {`
	for _, cell := range cells {
		source += "\n{" + strings.TrimPrefix(cell, "%%") + "\n}"
	}
	path := filepath.Join(t.TempDir(), "main.go")
	must(t, os.WriteFile(path, []byte(source+"}"), 0o600))
	output, err := exec.Command("go", "run", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}
