package lab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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

	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// Execute runs the notebook at path in our kernel, in its own folder, and returns it
// with its new outputs. If a cell fails or does not run, the error names it and gives
// its message; the warnings are then those of the cells before it. The Go blocks of
// its solutions run after its last cell, and fail it in the same way.
func (e *Env) Execute(ctx context.Context, path string) (*notebook.Notebook, []Warning, error) {
	nb, err := notebook.Read(path)
	if err != nil {
		return nil, nil, err
	}
	return e.ExecuteAs(ctx, path, nb)
}

// ExecuteAs is Execute for a notebook that is in memory, and stands for the one at path. It changes nb.
func (e *Env) ExecuteAs(ctx context.Context, path string, nb *notebook.Notebook) (*notebook.Notebook, []Warning, error) {
	nb.UseKernel()
	for i := range nb.Cells {
		nb.Cells[i].Outputs, nb.Cells[i].Count = nil, nil
		delete(nb.Cells[i].Metadata, "execution")
	}
	plan := newPlan(path, nb)
	sent := notebook.Notebook{Cells: plan.cells, Metadata: nb.Metadata}
	input, err := sent.Marshal()
	if err != nil {
		return nil, nil, err
	}
	var output, log bytes.Buffer
	runErr := e.jupyter(ctx, func(cmd *exec.Cmd) {
		cmd.Dir, cmd.Env = filepath.Dir(path), append(cmd.Env, batch.Variable+"=1")
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &output, &log
	}, filepath.Join(e.kernel, "execute.py"))
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	stopped := func(cause error) error {
		return fmt.Errorf("%s: the kernel stopped: %w\n%s", path, cause, tail(log.String()))
	}
	cells, reports, err := parseRun(output.Bytes(), len(plan.cells))
	if err != nil {
		return nil, nil, stopped(cmp.Or(runErr, err))
	}
	// The cells are judged first, because their error says where the run ended.
	warnings, err := judge(plan.names, cells, reports, log.String())
	if err != nil {
		return nil, warnings, err
	}
	if runErr != nil {
		return nil, warnings, stopped(runErr)
	}
	if err := plan.unanswered(cells); err != nil {
		return nil, warnings, err
	}
	plan.store(cells, nb)
	return nb, warnings, nil
}

// parseRun reads what files/execute.py wrote about a notebook of n cells.
func parseRun(output []byte, n int) ([]notebook.Cell, []cellReport, error) {
	line, rest, _ := bytes.Cut(output, []byte("\n"))
	var reports []cellReport
	if err := json.Unmarshal(line, &reports); err != nil {
		return nil, nil, fmt.Errorf("the report on the cells cannot be read: %w", err)
	}
	done, err := notebook.Parse(rest)
	if err != nil {
		return nil, nil, err
	}
	if len(reports) != n || len(done.Cells) != n {
		return nil, nil, fmt.Errorf("of %d cells, %d came back, with %d reports", n, len(done.Cells), len(reports))
	}
	return done.Cells, reports, nil
}

// inOrder puts a cell's outputs in the order in which its program made them, with the
// text between two shown things in one piece. What went to standard error comes last.
func inOrder(outputs []notebook.Output) (ordered []notebook.Output) {
	var stdout, stderr strings.Builder
	var errs, unmarked []notebook.Output
	marked := map[string][]notebook.Output{}
	for _, o := range outputs {
		mark, isMarked := o.Metadata[batch.MarkKey].(string)
		switch {
		case o.Name == "stdout":
			stdout.WriteString(string(o.Text))
		case o.Name == "stderr":
			stderr.WriteString(string(o.Text))
		case o.Type == notebook.Error:
			errs = append(errs, o)
		case batch.IsFence(mark):
			marked[mark] = unmarked
			unmarked = nil
		case isMarked:
			delete(o.Metadata, batch.MarkKey)
			marked[mark] = []notebook.Output{o}
		default:
			unmarked = append(unmarked, o)
		}
	}
	ordered = unmarked // nothing says where they belong
	write := func(name, text string) {
		if text != "" {
			ordered = append(ordered, notebook.Output{Type: notebook.Stream, Name: name, Text: notebook.Text(text)})
		}
	}
	marks := batch.Marks.FindAllString(stdout.String(), -1)
	for i, text := range batch.Marks.Split(stdout.String(), -1) {
		write("stdout", text)
		if i < len(marks) {
			ordered = append(ordered, marked[marks[i]]...)
			delete(marked, marks[i])
		}
	}
	for _, mark := range slices.Sorted(maps.Keys(marked)) { // the program sent its text elsewhere
		ordered = append(ordered, marked[mark]...)
	}
	write("stderr", stderr.String())
	return append(ordered, errs...)
}

// ExecuteAll runs the notebooks side by side, and returns them in order, with every
// failure. It logs each notebook's verdict and warnings. With write, each that succeeds
// is stored with its outputs, unless some were lost or it was edited meanwhile.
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
			var warnings []Warning
			done[i], warnings, errs[i] = e.executeAndStore(ctx, path, write)
			if errs[i] != nil {
				verdict = "FAIL"
			}
			saying.Lock()
			defer saying.Unlock()
			if ctx.Err() != nil {
				return
			}
			e.say("%s %s (%v)", verdict, path, time.Since(start).Round(time.Second))
			for _, w := range warnings {
				e.say("warning: %s", w.Text)
			}
		})
	}
	wg.Wait()
	return done, cmp.Or(ctx.Err(), errors.Join(errs...))
}

// executeAndStore is Execute, which with write also stores the outputs in the file.
func (e *Env) executeAndStore(ctx context.Context, path string, write bool) (*notebook.Notebook, []Warning, error) {
	before, _ := os.ReadFile(path) // Execute reports a file that cannot be read
	nb, warnings, err := e.Execute(ctx, path)
	if err != nil || !write {
		return nb, warnings, err
	}
	if slices.ContainsFunc(warnings, func(w Warning) bool { return w.Lost }) {
		return nb, warnings, fmt.Errorf("%s lost some outputs, so none were stored; see the warning above", path)
	}
	now, _ := os.ReadFile(path) // a file that is gone has changed too
	if !bytes.Equal(now, before) {
		return nb, warnings, fmt.Errorf("%s changed while it ran, so its outputs were not stored; run it again", path)
	}
	return nb, warnings, nb.Write(path)
}
