// Package starter writes a first notebook for a user's data file.
package starter

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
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
	Options     []string // lines of Go
	Rare        bool     // some classes have too few rows
	Common      []int
	Rows        int

	options []datasets.Option
	found   string // what the file holds, in words
}

func (p *plan) add(option datasets.Option, format string, args ...any) {
	p.options, p.Options = append(p.options, option), append(p.Options, "datasets."+fmt.Sprintf(format, args...))
}

//go:embed starter.tmpl
var source string

// Write writes the notebook, unless a file is there already, and returns its path and
// how it reads the data.
func (r Request) Write() (path, reading string, err error) {
	stem := strings.TrimSuffix(r.Data, ".gz")
	r.Output = cmp.Or(r.Output, strings.TrimSuffix(stem, filepath.Ext(stem))+".ipynb")
	p, err := r.plan()
	if err != nil {
		return "", "", err
	}
	var text strings.Builder
	if err := template.Must(template.New("").Parse(source)).Execute(&text, p); err != nil {
		return "", "", err
	}
	nb := notebook.New()
	for cell := range strings.SplitSeq(text.String(), "\n====\n") { // a user's text is always quoted, so it holds no line end
		text, isProse := strings.CutPrefix(strings.TrimSpace(cell), "prose:")
		if isProse {
			nb.Cells = append(nb.Cells, notebook.Markdown(strings.TrimSpace(text)))
		} else {
			nb.Cells = append(nb.Cells, notebook.Code(text))
		}
	}
	data, err := nb.Marshal()
	if err == nil {
		err = atomicfile.Create(r.Output, data)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and is left as it is; name another file with -o", r.Output)
	}
	return r.Output, strings.Join(append([]string{p.found}, p.Options...), "\n    "), err
}

func (r Request) plan() (*plan, error) {
	data, err1 := filepath.Abs(r.Data)
	dir, err2 := filepath.Abs(filepath.Dir(r.Output))
	path, err3 := filepath.Rel(dir, data)
	p := &plan{Path: path, Model: strings.TrimSuffix(filepath.Base(r.Output), ".ipynb") + ".kml", Loader: "Load"}
	if at, err := strconv.Atoi(r.Label); err == nil {
		p.add(datasets.Label(at), "Label(%d),", at)
	} else if r.Label != "" {
		p.add(datasets.Label(r.Label), "Label(%q),", r.Label)
	}
	switch r.Header {
	case "":
	case "yes", "no":
		p.add(datasets.Header(r.Header == "yes"), "Header(%t),", r.Header == "yes")
	default:
		return nil, fmt.Errorf("-header takes yes or no, not %q", r.Header)
	}
	if mark, _ := utf8.DecodeRuneInString(r.Decimal); r.Decimal != "" {
		p.add(datasets.Decimal(mark), "Decimal(%q),", mark)
	}
	if r.IndexBase != 1 {
		p.add(datasets.IndexBase(r.IndexBase), "IndexBase(%d),", r.IndexBase)
	}
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	return p, p.probe(r.Data)
}
