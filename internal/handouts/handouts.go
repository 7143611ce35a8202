// Package handouts turns executed notebooks into pages and PDFs that need no network.
package handouts

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/assets"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/notebook"
	"github.com/kernelbook/kernelbook/internal/parallel"
)

// Job is a set of handouts to write.
type Job struct {
	Dir       string
	Paths     []string // where the notebooks came from
	Notebooks []*notebook.Notebook
	Assets    string // the folder of ECharts and KaTeX; "" to use the CDN
	Versions  string
	PDF       bool
	Log       io.Writer
}

//go:embed page.html page.css
var files embed.FS

const mark = ".kernelbook-handouts"

// Claim makes sure that dir is new, empty, or holds earlier handouts, so that writing
// there replaces nothing else.
func Claim(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; the first argument is the folder to write to", err)
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == mark }) {
		return fmt.Errorf("%s holds other files, which handouts might replace; name a new or empty folder", dir)
	}
	return write(filepath.Join(dir, mark), nil)
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// page is one handout, or the index.
type page struct {
	Name           string // its path in the edition, without an extension
	Title          string
	Body           template.HTML
	Previous, Next *page
	Pages          []*page // of an index
	*edition

	source string // the notebook's absolute path
}

// edition is the lecturer's handouts, or the students' in a folder that stands alone.
type edition struct {
	Job
	Student bool
}

// Link returns the address of a file in the edition, from p.
func (p *page) Link(name string) template.URL {
	return template.URL("./" + strings.Repeat("../", strings.Count(p.Name, "/")) + (&url.URL{Path: name}).EscapedPath()) // escaped here
}

// Files lists KaTeX's style sheet, KaTeX and ECharts.
func (p *page) Files() []assets.File {
	return []assets.File{assets.KaTeXStyle, assets.KaTeX, assets.ECharts}
}

// Write writes both editions.
func (j Job) Write(ctx context.Context) error {
	browser := ""
	if j.PDF {
		if browser = FindBrowser(); browser == "" {
			j.PDF = false
			_, _ = fmt.Fprintln(j.Log, "No PDFs are written, because neither Chromium nor Chrome is on the PATH. Install one, or print the pages from a browser.")
		}
	}
	if j.Assets == "" {
		_, _ = fmt.Fprintln(j.Log, "The pages load ECharts and KaTeX from a CDN. For pages that need no network, install npm and write them again.")
	}
	var written []string
	for _, e := range []*edition{{j, false}, {j, true}} {
		if e.Student {
			e.Dir = filepath.Join(j.Dir, "student")
		}
		stems, err := e.write()
		if err != nil {
			return err
		}
		written = append(written, stems...)
	}
	errs := make([]error, len(written))
	if j.PDF {
		_, _ = fmt.Fprintf(j.Log, "Printing %d PDFs…\n", len(written))
		parallel.For(len(written), func(i int) { errs[i] = printPDF(ctx, browser, written[i]) })
	}
	return cmp.Or(errs...)
}

// names gives each notebook its path below the folder that they all share.
func names(paths []string) (pages []*page, err error) {
	var common string
	for i, path := range paths {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if pages = append(pages, &page{source: path}); i == 0 {
			common = filepath.Dir(path)
		}
		for rel, _ := filepath.Rel(common, path); !filepath.IsLocal(rel); rel, _ = filepath.Rel(common, path) {
			common = filepath.Dir(common)
		}
	}
	taken := map[string]bool{"index": true}
	for _, p := range pages {
		rel, _ := filepath.Rel(common, p.source) // both are absolute
		if p.Name = filepath.ToSlash(strings.TrimSuffix(rel, ".ipynb")); strings.HasPrefix(p.Name, "student/") {
			p.Name = "_" + p.Name
		}
		for taken[p.Name] {
			p.Name += "_"
		}
		taken[p.Name] = true
	}
	return pages, nil
}

// write writes the edition's pages, and returns their paths without the extension.
func (e *edition) write() (stems []string, err error) {
	pages, err := names(e.Paths)
	if err != nil {
		return nil, err
	}
	for i, p := range pages {
		if p.edition, p.Pages = e, pages; i > 0 {
			p.Previous, pages[i-1].Next = pages[i-1], p
		}
	}
	for i, p := range pages {
		nb, stem := *e.Notebooks[i], filepath.Join(e.Dir, p.Name)
		if e.Student {
			nb.Cells = slices.DeleteFunc(slices.Clone(nb.Cells), func(c notebook.Cell) bool { return c.HasTag(notebook.TagSolution) })
			data, err := nb.Marshal()
			if err == nil {
				err = write(stem+".ipynb", data)
			}
			if err != nil {
				return nil, err
			}
		}
		if err := p.render(nb.Cells); err != nil {
			return nil, fmt.Errorf("%s: %w", e.Paths[i], err)
		}
		stems = append(stems, stem)
	}
	layout := template.Must(template.ParseFS(files, "page.html"))
	for _, p := range append(pages, &page{Name: "index", Title: "Handouts", Pages: pages, edition: e}) {
		var b bytes.Buffer
		if err := layout.Execute(&b, p); err != nil {
			return nil, err
		}
		if err := write(filepath.Join(e.Dir, p.Name+".html"), b.Bytes()); err != nil {
			return nil, err
		}
	}
	return stems, e.copyAssets()
}

func (e *edition) copyAssets() error {
	style, _ := files.ReadFile("page.css") // it is embedded
	if err := write(filepath.Join(e.Dir, "assets", "page.css"), append(style, codeStyle()...)); err != nil || e.Assets == "" {
		return err
	}
	return fs.WalkDir(os.DirFS(e.Assets), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasPrefix(name, "fonts/") && !strings.HasSuffix(name, ".woff2") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(e.Assets, name))
		if err != nil {
			return err
		}
		return write(filepath.Join(e.Dir, "assets", name), data)
	})
}
