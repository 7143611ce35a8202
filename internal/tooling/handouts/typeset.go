package handouts

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
)

// renderMarkdown turns Markdown into HTML, in which the formulas are still TeX.
func (j Job) renderMarkdown(ctx context.Context, sources []string) (rendered []string, err error) {
	cmd := j.node(ctx, "markdown")
	if j.Packages == "" {
		cmd = exec.CommandContext(ctx, j.Python, "-I", "-X", "utf8", "-c", webFile("markdown.py"))
	}
	err = exchange(cmd, append([]string{}, sources...), &rendered)
	return rendered, err
}

// typesetting is the result of typeset.mjs's job "formulas".
type typesetting struct {
	Notebooks [][]struct {
		HTML   string
		Errors []string
	}
	Style string // for all formulas
}

// typesetFormulas typesets each notebook's pieces of HTML. It needs the packages.
func (j Job) typesetFormulas(ctx context.Context, notebooks [][]string) (result typesetting, err error) {
	err = exchange(j.node(ctx, "formulas"), notebooks, &result)
	return result, err
}

func (j Job) node(ctx context.Context, job string) *exec.Cmd {
	return exec.CommandContext(ctx, "node", "--input-type=module", "--eval", webFile("typeset.mjs"), j.Packages, job)
}

// exchange runs a program that reads JSON and writes JSON.
func exchange(cmd *exec.Cmd, input, output any) error {
	data, err := json.Marshal(input)
	if err != nil {
		return err
	}
	var complaints bytes.Buffer
	cmd.Stdin = bytes.NewReader(data)
	cmd.Stderr = &complaints
	data, err = cmd.Output()
	if err != nil {
		return fmt.Errorf("%s could not render the prose: %w\n%s", filepath.Base(cmd.Path), err, &complaints)
	}
	return json.Unmarshal(data, output)
}
