// Package starter writes a first notebook for a user's data file.
package starter

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/notebook"
	"github.com/kernelbook/kernelbook/internal/remedy"
)

// Request says which notebook to write, and settles what the file leaves open.
type Request struct {
	Data, Output           string
	Label, Header, Decimal string // "" to let the file decide
	IndexBase              int
}

// plan is how to read the file. The notebook's template is filled from it.
type plan struct {
	Path, Model string
	Loader      string
	Options     []string // as Go
	Remarks     []string
	Rare        bool // some classes have too few rows
	Common      []int
	Rows        int

	options []datasets.Option
}

func (p *plan) add(option datasets.Option, format string, args ...any) {
	p.options, p.Options = append(p.options, option), append(p.Options, "datasets."+fmt.Sprintf(format, args...))
}

//go:embed starter.tmpl
var source string

// Write writes the notebook, unless a file is there already, and returns its path.
func (r Request) Write() (string, error) {
	stem := strings.TrimSuffix(r.Data, ".gz")
	r.Output = cmp.Or(r.Output, strings.TrimSuffix(stem, filepath.Ext(stem))+".ipynb")
	p, err := r.plan()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if err := template.Must(template.New("").Parse(source)).Execute(&text, p); err != nil {
		return "", err
	}
	nb := notebook.New()
	for cell := range strings.SplitSeq(text.String(), "\n====\n") { // a user's text is always quoted, so it holds no line end
		if prose, isProse := strings.CutPrefix(strings.TrimSpace(cell), "prose:"); isProse {
			nb.Cells = append(nb.Cells, notebook.Markdown(strings.TrimSpace(prose)))
		} else {
			nb.Cells = append(nb.Cells, notebook.Code(prose))
		}
	}
	data, err := nb.Marshal()
	if err == nil {
		err = atomicfile.Create(r.Output, data)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and is left as it is; name another file with -o", r.Output)
	}
	return r.Output, err
}

func (r Request) plan() (*plan, error) {
	data, err1 := filepath.Abs(r.Data)
	dir, err2 := filepath.Abs(filepath.Dir(r.Output))
	path, err3 := filepath.Rel(dir, data)
	p := &plan{Path: path, Model: strings.TrimSuffix(filepath.Base(r.Output), ".ipynb") + ".kml", Loader: "Load"}
	if at, err := strconv.Atoi(r.Label); err == nil {
		p.add(datasets.Label(at), "Label(%d)", at)
	} else if r.Label != "" {
		p.add(datasets.Label(r.Label), "Label(%q)", r.Label)
	}
	switch r.Header {
	case "":
	case "yes", "no":
		p.add(datasets.Header(r.Header == "yes"), "Header(%t)", r.Header == "yes")
	default:
		return nil, fmt.Errorf("-header takes yes or no, not %q", r.Header)
	}
	if mark, _ := utf8.DecodeRuneInString(r.Decimal); r.Decimal != "" {
		p.add(datasets.Decimal(mark), "Decimal(%q)", mark)
	}
	if r.IndexBase != 1 {
		p.add(datasets.IndexBase(r.IndexBase), "IndexBase(%d)", r.IndexBase)
	}
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	return p, p.probe(r.Data)
}

// probe reads the file, adding an option for each obstacle that one plainly mends.
func (p *plan) probe(path string) error {
	for {
		y, classes, err := p.load(path)
		var obstacle remedy.Error
		errors.As(err, &obstacle)
		switch obstacle.Kind {
		case remedy.Missing:
			p.add(datasets.DropMissing(), "DropMissing()")
			p.Remarks = append(p.Remarks, "Rows with missing values are dropped; `datasets.FillMean()` would keep them.")
		case remedy.Measurements:
			p.Loader = "LoadRegression"
		case remedy.Categories:
			p.add(datasets.OneHot(obstacle.Column), "OneHot(%q)", obstacle.Column)
		case remedy.Text:
			if _, err := datasets.LoadText(path, p.options...); err == nil {
				p.Loader = "LoadText"
				continue
			}
			p.add(datasets.Ignore(obstacle.Column), "Ignore(%q)", obstacle.Column)
			p.Remarks = append(p.Remarks, "A column of free text, such as names, is ignored.")
		default:
			if err != nil {
				return fmt.Errorf("%w\n(With this command, the flags -label, -header, -decimal and -index-base stand for those options.)", err)
			}
			if p.Loader == "Load" && len(classes) > 20 && !slices.ContainsFunc(classes, isWord) && 10*len(classes) > len(y) {
				p.Loader = "LoadRegression"
				continue
			}
			return p.size(y, len(classes))
		}
	}
}

func isWord(name string) bool {
	_, err := strconv.ParseFloat(name, 64)
	return err != nil
}

func (p *plan) load(path string) (y []int, classes []string, err error) {
	switch p.Loader {
	case "LoadRegression":
		set, err := datasets.LoadRegression(path, p.options...)
		p.Rows = set.Len()
		return nil, nil, err
	case "LoadText":
		set, err := datasets.LoadText(path, p.options...)
		p.Rows = set.Len()
		return set.Y, set.Classes, err
	}
	set, err := datasets.Load(path, p.options...)
	p.Rows = set.Len()
	return set.Y, set.Classes, err
}

// size checks that there are rows enough to hold some out.
func (p *plan) size(y []int, classes int) error {
	counts := make([]int, classes)
	for _, c := range y {
		counts[c]++
	}
	for c, n := range counts {
		if n < max(4, len(y)/1000) { // too few to reach the sample that the search runs on
			p.Rare = true
		} else {
			p.Common = append(p.Common, c)
		}
	}
	if p.Rows < 8 || y != nil && len(p.Common) < 2 {
		return errors.New("the file has too few rows to learn from: it needs eight, and two classes of four; if the last column is not the label, name that with -label")
	}
	return nil
}
