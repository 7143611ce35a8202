//go:build unix

package lab

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// playback is a run of a notebook of one cell, which a script plays back in place of
// Python. It stages what a real kernel does too rarely to test; e2e has the rest.
type playback struct {
	source  string
	report  cellReport
	outputs []notebook.Output
	exit    int // of the runner
}

// run returns the log, whether the notebook's file changed, and the error of ExecuteAll.
func (p playback) run(t *testing.T, write bool) (log string, changed bool, err error) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "my.ipynb")
	nb := notebook.New(notebook.Code("first line\n" + p.source))
	must(t, nb.Write(path))
	before, err := os.ReadFile(path)
	must(t, err)

	count := 1
	nb.Cells[0].Count = &count
	nb.Cells[0].Outputs = p.outputs
	executed, err := nb.Marshal()
	must(t, err)
	reports, err := json.Marshal([]cellReport{p.report})
	must(t, err)
	must(t, writeFiles(dir, map[string]string{
		"answer": string(reports) + "\n" + string(executed),
		"python": fmt.Sprintf("#!/bin/sh\ncat answer\necho the last words >&2\nexit %d\n", p.exit),
	}))
	must(t, os.Chmod(filepath.Join(dir, "python"), 0o700))

	var said strings.Builder
	e := &Env{Home: dir, log: &said, python: filepath.Join(dir, "python")}
	_, runErr := e.ExecuteAll(t.Context(), []string{path}, write)
	after, err := os.ReadFile(path)
	must(t, err)
	return said.String(), string(after) != string(before), runErr
}

// printed returns a stream that arrived in the given pieces.
func printed(stream string, pieces ...string) (outputs []notebook.Output) {
	for _, piece := range pieces {
		outputs = append(outputs, notebook.Output{Type: notebook.Stream, Name: stream, Text: notebook.Text(piece)})
	}
	return outputs
}

func TestRunsThatFail(t *testing.T) {
	ok := cellReport{Status: statusOK, Complete: true}
	failed := cellReport{Status: statusError, Error: "exit status 2", Complete: true}
	for want, p := range map[string]playback{
		"my.ipynb: cell 1 (first line) failed:\nexit status 2\n(The end of the cell's output never arrived.)": {
			report: cellReport{Status: statusError, Error: "exit status 2"},
		},
		"bytes are left out here.)\n" + strings.Repeat("x", 16<<10-len("panic\nexit status 2\n")) + "panic": {
			report:  failed,
			outputs: printed("stderr", strings.Repeat("x", 1<<20), "panic\n", "exit status 2\n"),
		},
		"cell 1 (first line) did not run":     {report: cellReport{Status: "aborted"}},
		"did not start:\nthe last words":      {report: cellReport{Status: "unreached"}, exit: 1},
		"cell 1 (first line) did not finish":  {report: cellReport{Status: statusStarted}},
		"the kernel stopped: exit status 7":   {report: ok, exit: 7},
		"cell 1 (first line) was interrupted": {report: ok, outputs: printed("stderr", "^C\nsignal: interrupt\n")},
	} {
		log, changed, err := p.run(t, true)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %.200q, want one that says %.200q", fmt.Sprint(err), want)
		}
		if changed || !strings.HasPrefix(log, "FAIL") {
			t.Errorf("%.200q: the notebook was stored, or the log says %q", want, log)
		}
	}
}

func TestRunsThatWarn(t *testing.T) {
	ok := cellReport{Status: statusOK, Complete: true}
	mark := batch.Mark(7, 1)
	figure := notebook.Output{Type: notebook.Display, Metadata: map[string]any{batch.MarkKey: mark}}
	for _, c := range []struct {
		name    string
		run     playback
		warning string // "" for none
		refused bool   // by -write
	}{
		{
			name:    "the last message is missing",
			run:     playback{report: cellReport{Status: statusOK}},
			warning: "the output is cut",
			refused: true,
		},
		{
			name:    "a figure is missing",
			run:     playback{report: ok, outputs: printed("stdout", mark[:3], mark[3:])},
			warning: "the output is cut",
			refused: true,
		},
		{
			name: "a figure arrived",
			run:  playback{report: ok, outputs: append(printed("stdout", mark), figure)},
		},
		{
			name:    "a character is split",
			run:     playback{report: ok, outputs: printed("stdout", "α\uFFFD", "\uFFFDγ")},
			warning: "the kernel cut a character",
		},
		{
			name:    "a shell command is killed",
			run:     playback{source: "//gonb:!sort", report: ok, outputs: printed("stderr", "signal: killed\n")},
			warning: "a shell command failed (signal: killed)",
		},
		{
			name: "Go code prints an exit status",
			run:  playback{source: "println(!done)", report: ok, outputs: printed("stderr", "exit status 1\n")},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			log, _, err := c.run.run(t, false)
			must(t, err)
			if strings.Contains(log, "warning:") != (c.warning != "") {
				t.Errorf("the log says %q, want the warning %q", log, c.warning)
			}
			if c.warning != "" && !strings.Contains(log, "my.ipynb: cell 1 (first line): "+c.warning) {
				t.Errorf("the log says %q, want the notebook, the cell and %q", log, c.warning)
			}
			_, changed, err := c.run.run(t, true)
			if changed == c.refused || (err != nil) != c.refused {
				t.Errorf("with -write, the notebook changed: %v, and the error is %v", changed, err)
			}
		})
	}
}
