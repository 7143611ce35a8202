package e2e

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

// lateFailure is a cell that fails, and whose last output arrives long after the kernel's
// reply, as it does on a busy machine. It pauses the runner and prints more than the
// connection holds, so that the rest queues in the kernel. Once the cell has ended, a
// script lets the runner read the reply, and pauses the kernel for longer than the 4
// seconds that nbclient waits by default.
const lateFailure = `const script = "kill -STOP $JPY_PARENT_PID; touch paused;" +
	"while kill -0 $PPID; do sleep 0.1; done; sleep 0.5;" +
	"kill -STOP $KERNELBOOK_KERNEL; kill -CONT $JPY_PARENT_PID; sleep 5; kill -CONT $KERNELBOOK_KERNEL"

%%
if err := exec.Command("sh", "-c", script).Start(); err != nil {
	panic(err)
}
for _, err := os.Stat("paused"); err != nil; _, err = os.Stat("paused") {
	time.Sleep(time.Millisecond)
}
fmt.Print(strings.Repeat("<", 4<<20)) // JSON takes 6 bytes for each
proof.Check("two is one", func(p *proof.Proof) {
	p.Equal("2 = 1", 2, 1)
	p.Equal("past the end", p.Vec(1)[1], 0)
})`

const showing = `import "github.com/gofrs/flock"

var set = datasets.Iris()

%%
fmt.Println("before", flock.New("x"))
display.Show(set, kml.Linear().Gram(set.X))
fmt.Println("after")`

// TestRun keeps to few notebooks and few cells of Go, since each takes seconds.
func TestRun(t *testing.T) {
	t.Parallel()
	failing := map[string]string{
		"late.ipynb": book(notebook.Markdown("# Title"), notebook.Code(lateFailure), notebook.Code("!true")),
		"typo.ipynb": book(notebook.Code("%%\nkml.RFB(1)")),
		"dead.ipynb": book(
			notebook.Code("%%\nos.Exit(3)", "raises-exception"),
			notebook.Code("!kill -9 $KERNELBOOK_KERNEL", "raises-exception"),
		),
	}
	files := map[string]string{
		"good.ipynb": book(
			notebook.Code(showing),
			notebook.Code(" \n"),
			notebook.Code("not Go", "skip-execution"),
			notebook.Code("%exec", "raises-exception"),
			notebook.Code("!exit 4", "raises-exception"),
			notebook.Code("!exit 5\n!true"),
			notebook.Code("%%sh\nexit 6"),
		),
	}
	maps.Copy(files, failing)
	dir := folder(t, files)

	out, err := try(dir, "run", "-write", "late.ipynb", "typo.ipynb", "dead.ipynb", "good.ipynb")
	if err == nil {
		t.Error("a failing notebook must give a non-zero exit")
	}
	for name, text := range failing {
		holds(t, out, "FAIL "+name)
		if read(dir, name) != text {
			t.Errorf("%s failed, and yet it was changed", name)
		}
	}
	holds(t, out, "late.ipynb: cell 2", "“2 = 1” is false", "index out of range", "at line 15 of this cell")
	holds(t, out, "typo.ipynb: cell 1", "undefined: kml.RFB\n  at line 2 of this cell")
	holds(t, out, "dead.ipynb: cell 2 (!kill -9 $KERNELBOOK_KERNEL) did not finish")
	holds(t, out, "ok   good.ipynb", "good.ipynb: cell 6 (!exit 5): a shell command failed (exit status 5)")
	holds(t, out, "good.ipynb: cell 7 (%%sh): a shell command failed (exit status 6)")
	if n := strings.Count(out, "warning:"); n != 2 {
		t.Errorf("there are %d warnings, want 2:\n%.2000s", n, out)
	}

	first := read(dir, "good.ipynb")
	var kinds []string
	for _, o := range kml.Must(notebook.Parse([]byte(first))).Cells[0].Outputs {
		kinds = append(kinds, cmp.Or(string(o.Text), o.Type))
	}
	// The set's table, then the figure's picture and its script.
	want := []string{"before x\n", "display_data", "display_data", "display_data", "after\n"}
	if !slices.Equal(kinds, want) {
		t.Errorf("the outputs are %q, want %q", kinds, want)
	}
	run(t, dir, "run", "good.ipynb", "-write")
	if read(dir, "good.ipynb") != first {
		t.Error("running twice gave different files")
	}
}

func TestRunGivesNoInputAndKeepsGoNBsOutputsInOrder(t *testing.T) {
	t.Parallel()
	const cell = "!cat\n%%\n_, err := fmt.Scanln(new(int))\nfmt.Println(err)\n" +
		"gonbui.DisplayHtml(\"<b>shown</b>\")\nfmt.Println(\"after\")"
	dir := folder(t, map[string]string{"a.ipynb": book(notebook.Code(cell))})
	run(t, dir, "run", "-write", "a.ipynb")
	var got []string
	for _, o := range kml.Must(notebook.Parse([]byte(read(dir, "a.ipynb")))).Cells[0].Outputs {
		got = append(got, string(o.Text)+o.Data.Text("text/html"))
	}
	if want := []string{"EOF\n", "<b>shown</b>", "after\n"}; !slices.Equal(got, want) {
		t.Errorf("the outputs are %q, want %q", got, want)
	}
}
