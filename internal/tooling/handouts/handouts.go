// Package handouts turns executed notebooks into a book that needs no network: pages, slides and
// PDFs, in an edition for the lecturer and one for students.
//
// A notebook's cells become blocks of HTML pieces (chapter.go). JupyterLab's own parts render the
// Markdown and the formulas (typeset.go), and between those two steps prose.go resolves images and
// links. The templates in web/ then set the blocks as pages. Everything is written to a folder of
// its own, and moves into place only when it is whole (folder.go).
package handouts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// Job is a set of handouts to write.
type Job struct {
	Dir       string
	Paths     []string // where the notebooks came from
	Notebooks []*notebook.Notebook
	Started   time.Time // when their run began; a file that is newer is one of its results

	// Execute runs other cells as if they were those of the notebook at path.
	Execute func(ctx context.Context, path string, nb *notebook.Notebook) (*notebook.Notebook, error)

	// Playground returns the path of the script that playgrounds need. It is called only if there is one.
	Playground func(ctx context.Context) (string, error)

	Title, Credit string // "" keeps that of the folder's earlier handouts
	Versions      string
	PDF           bool
	Paper         string // "A4" or "Letter"

	Assets   string // the folder of ECharts; "" to use the CDN
	Packages string // the folder of assets.BookPackages; "" to use Python and the CDN
	Python   string // one that has nbconvert
	Log      io.Writer
}

// The edition's own pages, beside those of its chapters.
const (
	indexName    = "index"
	theoremsName = "theorem-index"
	bookName     = "whole-book"
)

var reservedNames = []string{indexName, theoremsName, bookName}

// A source is a notebook of the job.
type source struct {
	Name           string // its path in an edition, without an extension
	path, absolute string
	notebook       *notebook.Notebook
}

// A build is a job under way.
type build struct {
	Job
	root    string // the folder that the notebooks share
	sources []source
	browser string

	mutex    sync.Mutex
	warnings []warning
}

type warning struct {
	path string
	cell int
	text string
}

func (b *build) say(format string, args ...any) { _, _ = fmt.Fprintf(b.Log, format+"\n", args...) }

func (b *build) warn(s source, cell int, format string, args ...any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.warnings = append(b.warnings, warning{path: s.path, cell: cell, text: fmt.Sprintf(format, args...)})
}

// Write writes both editions. If it fails, the folder stays as it was.
func (j Job) Write(ctx context.Context) error {
	old, err := readManifest(j.Dir)
	if err != nil {
		return err
	}
	b := &build{Job: j}
	b.Title = cmp.Or(b.Title, old.Title, "Handouts")
	b.Credit = cmp.Or(b.Credit, old.Credit)
	if err := b.nameSources(old); err != nil {
		return err
	}
	b.findTools()
	for _, s := range b.sources {
		b.warnOfSlips(s)
	}

	stage, err := newStage(j.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	var editions [2]*edition
	var errs [2]error
	var both sync.WaitGroup
	for i, folder := range []string{"", studentFolder} {
		both.Go(func() { editions[i], errs[i] = b.writeEdition(ctx, stage, folder) })
	}
	both.Wait()
	b.sayWarnings()
	if err := cmp.Or(ctx.Err(), errs[0], errs[1]); err != nil {
		return fmt.Errorf("%w\n%s is as it was", err, j.Dir)
	}
	if err := b.publish(stage, old); err != nil {
		return err
	}
	if copied := editions[1].copied; copied != nil {
		b.say("Copied for students: %s", strings.Join(slices.Sorted(slices.Values(copied)), ", "))
	}
	if editions[1].hasSpeakersNotes() {
		b.say("Students also get the cells whose Slide Type is Notes. Tag a private one hide-cell.")
	}
	return nil
}

func (b *build) findTools() {
	if b.PDF {
		b.browser = FindBrowser()
	}
	if b.PDF && b.browser == "" {
		b.PDF = false
		b.say("No PDFs are written, because neither Chromium nor Chrome is on the PATH. " +
			"Install one, or print the pages from a browser.")
	}
	if b.PDF {
		b.say("Writing the pages and printing the PDFs…")
	}
	if b.Assets == "" || b.Packages == "" {
		b.say("The pages load their libraries from a CDN, their formulas are not checked, and rare Markdown may differ " +
			"from JupyterLab's. For pages that need no network, install Node.js with npm and write them again.")
	}
}

// writeEdition writes the edition that belongs in a folder of the stage.
func (b *build) writeEdition(ctx context.Context, stage, folder string) (*edition, error) {
	e, err := b.newEdition(ctx, folder == studentFolder)
	if err != nil {
		return nil, err
	}
	if err := e.render(ctx); err != nil {
		return nil, err
	}
	dir := filepath.Join(stage, folder)
	for name, data := range e.files {
		if err := write(filepath.Join(dir, name), data); err != nil {
			return nil, err
		}
	}
	if b.PDF {
		return e, e.printAll(ctx, dir)
	}
	return e, nil
}

// sayWarnings prints each warning once, though both editions may have found it.
func (b *build) sayWarnings() {
	slices.SortFunc(b.warnings, func(v, w warning) int {
		return cmp.Or(cmp.Compare(v.path, w.path), v.cell-w.cell, cmp.Compare(v.text, w.text))
	})
	for _, w := range slices.Compact(b.warnings) {
		b.say("warning: %s: cell %d: %s", w.path, w.cell, w.text)
	}
}

// nameSources gives each notebook its path below the folder that they all share. That stays the
// folder of the earlier handouts while it holds them all, so that a page keeps its address.
func (b *build) nameSources(old manifest) error {
	if len(b.Paths) == 0 {
		return errors.New("there are no notebooks to write")
	}
	var absolutes []string
	for _, path := range b.Paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		absolutes = append(absolutes, absolute)
	}
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(absolutes, func(path string) bool {
			below, err := filepath.Rel(dir, path)
			return err != nil || !filepath.IsLocal(below)
		})
	}
	b.root = filepath.Dir(absolutes[0])
	for !holdsAll(b.root) {
		b.root = filepath.Dir(b.root)
	}
	if old.Root != "" && holdsAll(old.Root) {
		b.root = old.Root
	}

	taken := slices.Clone(reservedNames)
	for i, absolute := range absolutes {
		below, _ := filepath.Rel(b.root, absolute) // root holds it
		name := filepath.ToSlash(strings.TrimSuffix(below, ".ipynb"))
		if strings.HasPrefix(name, studentFolder+"/") {
			name = "_" + name
		}
		for slices.Contains(taken, name) || slices.Contains(taken, name+slidesSuffix) {
			name += "_"
		}
		taken = append(taken, name, name+slidesSuffix)
		b.sources = append(b.sources, source{Name: name, path: b.Paths[i], absolute: absolute, notebook: b.Notebooks[i]})
	}
	return nil
}
