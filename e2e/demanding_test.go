package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// demandingProse is Markdown as lecturers write it. Each text is a cell.
var demandingProse = []string{
	"# Week *one*: $k$ and `K`",
	"$$\nx^2\n> 0\n$$",
	`$\newcommand{\R}{\mathbb{R}} \newcommand{\N}{\mathbb{N}} \DeclareMathOperator*{\argmin}{arg\,min}$`,
	`$\newcommand{\R}{\mathbf{R}} \newcommand{\later}{\ell}$ Then $\argmin_{x \in \R} \later$ on $\N$.`,
	`$$a \tag{7} \label{seven}$$ By $\eqref{seven}$, $\mbox{so}$ and $\text{if $x>0$}$, for $a<b$ & $c$.`,
	"\\begin{eqnarray} a &=& b \\\\ c &=& d \\end{eqnarray}\n\n\\begin{multline} a + b \\\\ = c \\end{multline}",
	`\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} and \begin{cases} 1 & x \\ 0 & y \end{cases}`,
	`\\[ a_1 * b_2 * c \\] and \\( x_i \\)`,
	"\\begin{align} a &= b \\\\ &= c \\end{align}\n\n\\begin{equation} e = f \\end{equation}",
	"It costs \\\\$40, with --flag and \"quotes\"...\n\n    echo $HOME and $PATH\n\n~~~\n$HOME and $PATH\n~~~",
	"```python\ndef f(x): return '$x$'\n```",
	`<div class="alert alert-info">A box with <b>$x$</b> &nbsp;&copy;</div><script>document.title = 1</script>`,
	"> **Theorem 1 (Größe).** Let $x_*$ and $y_*$\n> be such.\n\n1. one\n   - two\n\n| a | $b$ |\n|---|--:|\n| ~~c~~ | d |",
	`<img src="figs/a.png" width="200"> ![b](figs/a.png) <img src="attachment:a.png"> ![c](attachment:a.png)`,
	"## Gram matrices\n\n## Ядра и $k$",
	`[a](#Gram-matrices) [b](#Ядра-и-$k$) [c](b.ipynb#Part) <a href="b.ipynb">d</a> [e](notes.txt)`,
}

func smallPNG() string {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		panic(err)
	}
	return data.String()
}

func demandingNotebook() *notebook.Notebook {
	nb := notebook.New()
	for _, text := range demandingProse {
		cell := notebook.Markdown(text)
		cell.Attachments = map[string]notebook.Bundle{"a.png": {"image/png": base64Of(smallPNG())}}
		nb.Cells = append(nb.Cells, cell)
	}
	return nb
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// beyondLab is a notebook of things that JupyterLab leaves to an exporter: SVG attachments in both
// of their forms, and a raw cell of HTML.
func beyondLab() string {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>`
	images := notebook.Markdown("## Part\n\n![](attachment:a.svg) ![](attachment:b.svg)")
	images.Attachments = map[string]notebook.Bundle{
		"a.svg": {"image/svg+xml": svg},
		"b.svg": {"image/svg+xml": base64Of(svg)},
	}
	raw := notebook.Cell{Type: notebook.RawCell, Source: "<kbd>raw</kbd>", Metadata: map[string]any{"format": "text/html"}}
	return book(images, raw)
}
