package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
	"github.com/kernelbook/kernelbook/kml"
)

// A kernel is a running kernel, to which the test speaks as Jupyter does.
type kernel struct {
	*testing.T
	wire.Sockets
	cmd *exec.Cmd
	dir string // its working folder
}

// install runs a command's "install", and returns the program that it registered.
func install(t *testing.T, command string, env ...string) string {
	t.Helper()
	dir := folder(t, nil)
	cmd := exec.Command(command, "install")
	cmd.Env = append(append(os.Environ(), env...), "JUPYTER_DATA_DIR="+dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("install: %v\n%s", err, out)
	}
	var spec struct{ Argv []string }
	must(t, json.Unmarshal([]byte(read(dir, "kernels", "kernelbook", "kernel.json")), &spec))
	return spec.Argv[0]
}

// startKernel starts a registered program, with further environment variables.
func startKernel(t *testing.T, program string, env ...string) *kernel {
	t.Helper()
	sockets := kml.Must(os.MkdirTemp("", "kb")) // the test's own folder has too long a path
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	connection := wire.Local(filepath.Join(sockets, "socket"))
	file := filepath.Join(sockets, "kernel-1.json")
	must(t, connection.Write(file))

	k := &kernel{T: t, cmd: exec.Command(program, file), dir: folder(t, nil)}
	k.cmd.Dir = k.dir
	k.cmd.Stderr = os.Stderr
	k.cmd.Env = append(os.Environ(), "KERNELBOOK_SETTINGS="+k.dir, fmt.Sprint("JPY_PARENT_PID=", os.Getpid()))
	k.cmd.Env = append(k.cmd.Env, env...)
	must(t, k.cmd.Start())
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(func() {
		cancel()
		_ = k.cmd.Process.Kill() // it may have ended
		_ = k.cmd.Wait()
	})
	k.Sockets = kml.Must(connection.Dial(ctx))
	return k
}

// shown returns the text of a cell's streams and of its error, in order.
func shown(r wire.Result) string {
	var text strings.Builder
	for _, output := range r.Outputs {
		text.WriteString(output.Text("text"))
		text.WriteString(output.Text("evalue"))
	}
	return text.String()
}

func (k *kernel) run(status, code string) string {
	k.Helper()
	result := kml.Must(k.Execute(code))
	if got := result.Reply.Text("status"); got != status {
		k.Fatalf("the cell's status is %q, want %q:\n%s\nIt shows:\n%s", got, status, code, shown(result))
	}
	return shown(result)
}

func (k *kernel) prints(code, want string) {
	k.Helper()
	if got := k.run("ok", code); got != want {
		k.Errorf("the cell shows %q, want %q:\n%s", got, want, code)
	}
}

// send starts a cell, and does not wait for it.
func (k *kernel) send(code string) wire.Message {
	request := wire.New("execute_request", wire.Content{"code": code})
	k.Shell.Send(request)
	return request
}

func (k *kernel) awaitFile(name string) {
	k.Helper()
	eventually(k.T, "the cell makes "+name, 2*time.Minute, func() bool {
		return os.Remove(filepath.Join(k.dir, name)) == nil
	})
}

func (k *kernel) interrupt() {
	k.Control.Send(wire.New("interrupt_request", wire.Content{}))
	<-k.Control.Received
}

func TestEachMistakeGivesItsMessageAndThenItsLine(t *testing.T) {
	k := startKernel(t, install(t, command))
	k.prints("var set = datasets.Moons(200, 0.1, 1)\nvar X, y = set.X, set.Y\nvar k = kml.RBF(1)", "")
	k.prints("// Too few labels.\nvar bad = kml.SVM(k).Fit(X, y[:100])\nfunc label(i int) int { return y[i] }", "")
	k.prints("var source = rand.NewSource(1)\n%%\nlocal := 1\n_ = local", "")

	for _, test := range []struct{ code, message, line, advice string }{
		{"%%\nbad.Predict(X)", "200 points but 100 labels", "2 of cell [2]:  var bad =", "%stack"},
		{"%%\ng := kml.RBF(-1).\n\tGram(X).Center()\ndisplay.Show(g)", "σ is -1", "2 of this cell:  g :=", ""},
		{"%%\nf := display.Matrix(k.Gram(X)).ByClass(y[:100])\nf.Show()", "ByClass has 100", "2 of this cell:  f :=", ""},
		{"%%\nm := kml.SVM(k).Fit(X, y)\nm.Predict([]kml.Vec{{1}})", "with 1 feature", "3 of this cell:  m.Predict", ""},
		{"%%\nlabel(999)", "index out of range", "3 of cell [2]:  func label", "called from line 2 of this cell"},
		{"%%\ngo label(-1)\ntime.Sleep(time.Hour)", "index out of range", "3 of cell [2]:  func label", ""},
		{"%%\nproof.Check(\"a\", func(p *proof.Proof) {\np.Equal(\"b\", 2, 1)\n})", "is false", "3 of this cell:  p.Equal", ""},
		{"%%\nos.Exit(3)", "exit status 3", "2 of this cell:  os.Exit(3)", ""},
		{"%%\nf := display.Scatter(X, y)\nf = f.Slice(0, 5)\nf = f.Title(\"a\")\ndisplay.Row(f, f).Show()",
			"Slice needs", "3 of this cell:  f = f.Slice", ""},
		{"z := kml.RBF(1)", "outside a function", "1 of this cell:  z :=", "Put a line with %% above it"},
		{"%%\nkml.RFB(1)", "undefined: kml.RFB", "2 of this cell:  kml.RFB(1)", ""},
		{"import numpy as np", "syntax error", "1 of this cell:  import numpy", "not Python"},
		{"%%\nprint(2**3)", "cannot indirect", "2 of this cell:  print(2**3)", "math.Pow"},
		{"%%\nkml.rbf(1).Gram(X)", "but have RBF", "2 of this cell:  kml.rbf", "capital"},
		{"var kml = 3", "hides it", "1 of this cell:  var kml", "another name"},
		{"func f() {\n\tf()\n}\n%%\nf()", "stack overflow", "2 of this cell:  f()", ""},
		{"%%\nprint(local)", "undefined: local", "2 of this cell:  print(local)", "below the %% of cell [3]"},
		{"%%\nprint(unheard)", "undefined: unheard", "2 of this cell:  print(unheard)", "from the top"},
		{"%%\nprint(rand.IntN(3))", "undefined: rand.IntN", "2 of this cell:  print(", "rand.NewSource is from math/rand"},
	} {
		got := k.run("error", test.code)
		lines := strings.Split(got, "\n")
		isRight := len(lines) >= 2 && len(lines) <= 4 &&
			strings.Contains(lines[0], test.message) && strings.Count(got, test.message) == 1 &&
			strings.HasPrefix(lines[1], "  at line "+test.line) && strings.Contains(got, test.advice)
		if !isRight {
			t.Errorf("the cell\n%s\nshows:\n%s", test.code, got)
		}
	}

	k.run("error", "%%\nbad.Predict(X)")
	holds(t, k.run("ok", "%stack"), "goroutine 1", "fail/fail.go", "The error was made here")

	got := k.run("error", "func TestA(t *testing.T) {\n\tpanic(\"no\")\n}\n%test")
	holds(t, got, "--- FAIL: TestA", "\nno\n  at line 2 of this cell")

	holds(t, k.run("error", "%wasm\n%%\nfmt.Println(1)"), "%wasm does not work")
	k.prints("% \n%%\nfmt.Println(bad.Err() != nil)", "true\n")
}

func TestRecoveryFromAVariable(t *testing.T) {
	k := startKernel(t, install(t, command))
	k.prints("var one = 1", "")

	got := k.run("error", "var guess = []int{}[one]\nvar twice = 2 * guess")
	holds(t, got, "at line 1 of this cell", "var guess has no value")
	k.prints("%%\nfmt.Print(one)", "1")
	holds(t, k.run("error", "%%\nfmt.Print(twice)"), "at line 1 of cell [2]", "%rm guess")
	k.prints("var guess = []int{0, 21}[one]", "")
	k.prints("%%\nfmt.Print(twice)", "42")

	// One interrupt stops the variable, and the cells that wait behind it.
	slow := k.send("var slow = func() int {\n\tos.Create(\"started\")\n\ttime.Sleep(time.Hour)\n\treturn 1\n}()")
	next := k.send("%%\nfmt.Print(one)")
	k.awaitFile("started")
	k.interrupt()
	holds(t, shown(kml.Must(k.Await(slow))), "Interrupted.\n  at line 1 of this cell:  var slow", "var slow has no value")
	if status := kml.Must(k.Await(next)).Reply.Text("status"); status != "aborted" {
		t.Errorf("the cell that waited has the status %q", status)
	}
	k.prints("%%\nfmt.Print(twice)", "42")
	k.prints("var slow = 5\n%%\nfmt.Print(slow)", "5")

	// A declaration that no longer compiles is the case that needs %rm, and the advice works.
	holds(t, k.run("error", `var guess = "text"`), "run %rm twice and then this cell")
	k.run("ok", "%rm twice")
	k.prints("var guess = \"text\"\n%%\nfmt.Print(guess)", "text")

	for _, test := range []struct {
		earlier, status, later, removal string
	}{
		{"var z = 1", "ok", "func z() {}", "%rm z"},
		{"var len = 4", "ok", "var size = len(guess)", "%rm len"},
		{"func init() { panic(1) }", "error", "var two = 2", "%rm init"},
	} {
		k.run(test.status, test.earlier)
		holds(t, k.run("error", test.later), test.removal)
		k.run("ok", test.removal)
		k.prints(test.later, "")
	}
}

func TestAnInterruptDuringTheBuildStopsTheCell(t *testing.T) {
	k := startKernel(t, install(t, command))
	const slowTool = "#!/bin/sh\ntouch \"$(dirname \"$0\")/building\"\nexec sleep 600\n"
	tool := filepath.Join(k.dir, "tool")
	must(t, os.WriteFile(tool, []byte(slowTool), 0o700))
	request := k.send(fmt.Sprintf("%%goflags \"-toolexec='%s'\"\n%%%%\nfmt.Print(1)", tool))
	k.awaitFile("building")
	k.interrupt()
	if got := shown(kml.Must(k.Await(request))); !strings.HasSuffix(got, "\nInterrupted.") {
		t.Errorf("the cell shows %q", got)
	}
}

func TestModulesAreFetchedAndOwnModulesFollowed(t *testing.T) {
	k := startKernel(t, install(t, command))
	// The library requires errgroup's module, and knows nothing of color's.
	k.prints("import \"golang.org/x/sync/errgroup\"\n%%\nfmt.Print(new(errgroup.Group).Wait(), kml.RBF(1).Err())", "<nil> <nil>")
	k.prints("import \"github.com/fatih/color\"\n%%\ncolor.Red(\"red\")", "red\n")

	// An edit to a module of the user's own shows in the next cell.
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(k.dir, name), []byte(text), 0o600)) }
	write("go.mod", "module example.com/mine\n")
	k.run("ok", `!*go work use "$GONB_DIR"`)
	for _, n := range []string{"1", "2"} {
		write("mine.go", "package mine\n\nconst N = "+n+"\n")
		k.prints("import \"example.com/mine\"\n%%\nfmt.Print(mine.N)", n)
	}
}

func TestAKilledKernelLeavesNothing(t *testing.T) {
	k := startKernel(t, install(t, command))
	temp := strings.TrimSpace(k.run("ok", "!echo $TMPDIR"))
	k.send("%%\nos.Create(\"started\")\ntime.Sleep(time.Hour)")
	k.awaitFile("started")
	must(t, k.cmd.Process.Kill())
	eventually(t, "every process ends", time.Minute, func() bool { return survivors(k.dir) == nil })
	eventually(t, "its folder goes", time.Minute, func() bool {
		_, err := os.Stat(temp)
		return os.IsNotExist(err)
	})
}
