package lab

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kernelbook/kernelbook/internal/batch"
	"github.com/kernelbook/kernelbook/internal/notebook"
	"github.com/kernelbook/kernelbook/internal/parallel"
)

// Execute runs the notebook at path in our kernel, in its own folder, and returns it
// with its new outputs. If a cell fails, the error names it and gives its message.
func (e *Env) Execute(ctx context.Context, path string) (*notebook.Notebook, error) {
	nb, err := notebook.Read(path)
	if err != nil {
		return nil, err
	}
	nb.UseKernel()
	for i := range nb.Cells {
		nb.Cells[i].Outputs, nb.Cells[i].Count = nil, nil
		delete(nb.Cells[i].Metadata, "execution")
	}
	input, err := nb.Marshal()
	if err != nil {
		return nil, err
	}
	var output, log bytes.Buffer
	err = e.jupyter(ctx, func(cmd *exec.Cmd) {
		cmd.Dir, cmd.Env = filepath.Dir(path), append(cmd.Env, batch.Variable+"=1")
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &output, &log
	}, filepath.Join(e.kernel, "execute.py"))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s: the kernel stopped: %w\n%s", path, err, tail(log.String())))
	}
	done, err := notebook.Parse(output.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, c := range done.Cells {
		nb.Cells[i].Outputs, nb.Cells[i].Count = inOrder(c.Outputs), c.Count
		if message, failed := failure(nb.Cells[i]); failed && !c.HasTag("raises-exception") {
			first, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(string(c.Source), "%%")), "\n")
			return nil, fmt.Errorf("%s: cell %d (%s) failed:\n%s", path, i+1, first, message)
		}
	}
	return nb, nil
}

func failure(c notebook.Cell) (message string, failed bool) {
	for _, o := range c.Outputs {
		if o.Type == notebook.Error {
			message, failed = message+notebook.Text(o.ErrorValue).Plain(), true
		} else if o.Name == "stderr" {
			message += o.Text.Plain()
		}
	}
	return strings.TrimSpace(message), failed
}

// inOrder puts a cell's outputs in the order in which its program made them, with the
// text between two shown things in one piece. What went to standard error comes last.
func inOrder(outputs []notebook.Output) (ordered []notebook.Output) {
	var stdout, stderr notebook.Text
	var errs []notebook.Output
	marked := map[string]notebook.Output{}
	for _, o := range outputs {
		mark, isMarked := o.Metadata[batch.MarkKey].(string)
		switch {
		case o.Name == "stdout":
			stdout += o.Text
		case o.Name == "stderr":
			stderr += o.Text
		case o.Type == notebook.Error:
			errs = append(errs, o)
		case isMarked:
			delete(o.Metadata, batch.MarkKey)
			marked[mark] = o
		default:
			ordered = append(ordered, o)
		}
	}
	write := func(name string, text notebook.Text) {
		if text != "" {
			ordered = append(ordered, notebook.Output{Type: notebook.Stream, Name: name, Text: text})
		}
	}
	marks := batch.Marks.FindAllString(string(stdout), -1)
	for i, text := range batch.Marks.Split(string(stdout), -1) {
		if write("stdout", notebook.Text(text)); i < len(marks) && marked[marks[i]].Type != "" {
			ordered = append(ordered, marked[marks[i]])
			delete(marked, marks[i])
		}
	}
	for _, mark := range slices.Sorted(maps.Keys(marked)) { // the program sent its text elsewhere
		ordered = append(ordered, marked[mark])
	}
	write("stderr", stderr)
	return append(ordered, errs...)
}

// ExecuteAll runs the notebooks side by side, and returns them in order, with every
// failure. With write, each that succeeds is stored with its outputs, unless it was
// edited meanwhile.
func (e *Env) ExecuteAll(ctx context.Context, paths []string, write bool) ([]*notebook.Notebook, error) {
	done, errs := make([]*notebook.Notebook, len(paths)), make([]error, len(paths))
	slots := make(chan struct{}, min(parallel.Workers(), 4))
	var wg sync.WaitGroup
	var saying sync.Mutex
	for i, path := range paths {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			start, verdict := time.Now(), "ok  "
			before, _ := os.ReadFile(path) // Execute reports a file that cannot be read
			if done[i], errs[i] = e.Execute(ctx, path); errs[i] == nil && write {
				if now, _ := os.ReadFile(path); !bytes.Equal(now, before) {
					errs[i] = fmt.Errorf("%s changed while it ran, so its outputs were not stored; run it again", path)
				} else {
					errs[i] = done[i].Write(path)
				}
			}
			if errs[i] != nil {
				verdict = "FAIL"
			}
			saying.Lock()
			defer saying.Unlock()
			if ctx.Err() == nil {
				e.say("%s %s (%v)", verdict, path, time.Since(start).Round(time.Second))
			}
		})
	}
	wg.Wait()
	return done, cmp.Or(ctx.Err(), errors.Join(errs...))
}
