// Package starter writes a first notebook for a user's data file.
package starter

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/tooling/dataflags"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// Request says which notebook to write, and settles what the file leaves open. It holds the
// flags of "kernelbook new". A zero value leaves the choice to the data.
type Request struct {
	dataflags.Reading
	Data, Output            string
	Label, Task, Text, Time string
	Ignore, Keep, OneHot    []string
	DropMissing             bool
}

//go:embed starter.tmpl
var source string

// Write writes the notebook, unless a file is there already, and returns its path. The report says
// what was decided and why. It may be of use beside an error too.
func (r Request) Write() (path, report string, err error) {
	stem := strings.TrimSuffix(strings.TrimSuffix(r.Data, ".gz"), ".bz2")
	r.Output = cmp.Or(r.Output, strings.TrimSuffix(stem, filepath.Ext(stem))+".ipynb")
	p, err := r.plan()
	if err != nil {
		return "", p.report(), err
	}
	data, err := p.notebook()
	if err == nil {
		err = atomicfile.Create(r.Output, data)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists already, and is left as it is; delete it, or name another file with -o", r.Output)
	}
	return r.Output, p.report(), err
}

// notebook fills the template in. That parts its cells by lines of "====", which a user's text cannot
// be, because it is always quoted.
func (p *plan) notebook() ([]byte, error) {
	var text strings.Builder
	err := template.Must(template.New("").Parse(source)).Execute(&text, p)
	if err != nil {
		return nil, err
	}
	nb := notebook.New()
	for cell := range strings.SplitSeq(text.String(), "\n====\n") {
		text, isProse := strings.CutPrefix(strings.TrimSpace(cell), "prose:")
		if isProse {
			nb.Cells = append(nb.Cells, notebook.Markdown(strings.TrimSpace(text)))
		} else {
			nb.Cells = append(nb.Cells, notebook.Code(text))
		}
	}
	return nb.Marshal()
}
