package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// inView is true if the first of some elements is on the screen.
func inView(elements string) string {
	return fmt.Sprintf(`(r => r && r.width + r.height > 0 && r.top > -5 && r.top < innerHeight)(%s[0]?.getBoundingClientRect())`,
		elements)
}

func TestTheBooksLinksWorkInLab(t *testing.T) {
	const notebook = `.jp-NotebookPanel:not(.lm-mod-hidden) `
	statement := func(id string) string {
		return `all('` + notebook + `[data-jupyter-id="` + id + `"]').map(a => a.parentElement)`
	}
	lastLink := func(end string) string {
		return `all('` + notebook + `.jp-RenderedMarkdown a').filter(a => !a.closest('details') && /` + end +
			`/.test(a.getAttribute('href'))).at(-1)`
	}
	b := newTab(t)
	address, _ := startLab(t, folder(t, nil))
	b.do(chromedp.Navigate(strings.Replace(address, "tour.ipynb", "banerjee/5-representer-theorem.ipynb", 1) + "&reset"))
	b.wait(connected)

	b.reach(lastLink(`^#kernel-ridge`))
	b.wait(inView(statement("kernel-ridge")))
	b.picture("link-theorem")

	// A link to a figure shows the picture, and not only the caption below it.
	figureLink := lastLink(`^#fig-`)
	b.wait(figureLink)
	id := b.value(figureLink + `.getAttribute('href').slice(1)`)
	b.reach(figureLink)
	b.wait(inView(statement(id)))
	b.wait(statement(id) + `[0].getBoundingClientRect().top > 400`)
	b.picture("link-figure")

	// The other chapter is not open yet.
	b.reach(lastLink(`4-rkhs.*#cell-id=moore-aronszajn`))
	b.wait(inView(statement("moore-aronszajn")))
	b.picture("link-chapter")
}
