//go:build unix

package launcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// explaining starts a kernel that fails every cell, and returns a client of it.
func explaining(t *testing.T, dir, reason string) wire.Sockets {
	connection := wire.Local(filepath.Join(dir, "back"))
	go explain(must(connection.Listen(t.Context())), reason)
	return must(connection.Dial(t.Context()))
}

func socketDir(t *testing.T) string {
	dir := must(newSessionDir())
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestAKernelThatCannotStartSaysWhy(t *testing.T) {
	result := must(explaining(t, socketDir(t), "Go is gone.").Execute("1"))
	if result.Reply.Text("status") != "error" || len(result.Outputs) != 1 ||
		result.Outputs[0].Text("evalue") != "Go is gone." {
		t.Errorf("got the reply %v, and %d outputs", result.Reply.Content(), len(result.Outputs))
	}
}

// Here the explaining kernel stands for a GoNB in which every cell fails.
func TestTheRelayReplacesTheErrorOfEachCellInTurn(t *testing.T) {
	dir := socketDir(t)
	front := wire.Local(filepath.Join(dir, "front"))
	r := newRelay(must(front.Listen(t.Context())), explaining(t, dir, "GoNB's words"), session.Session(dir))
	go r.run(nil)
	client := must(front.Dial(t.Context()))

	var requests []wire.Message
	for _, code := range []string{"a := 1", "b := 2"} {
		requests = append(requests, wire.New("execute_request", wire.Content{"code": code}))
		client.Shell.Send(requests[len(requests)-1])
	}
	for _, request := range requests {
		result := must(client.Await(request))
		want := "at line 1 of this cell:  " + request.Text("code")
		if !strings.Contains(result.Reply.Text("evalue"), want) {
			t.Errorf("the reply is %v, want %q in it", result.Reply.Content(), want)
		}
		if len(result.Outputs) != 1 || result.Outputs[0].Text("evalue") != result.Reply.Text("evalue") {
			t.Errorf("the %d outputs are not the reply's error alone", len(result.Outputs))
		}
	}
}

func TestPlans(t *testing.T) {
	for _, test := range []struct {
		code  string
		batch bool
		want  plan
	}{
		{code: "!cat\n%%\nf()", want: plan{code: "!cat\n%%\nf()"}},
		{code: "!cat\n!*ls", batch: true, want: plan{code: "!exec </dev/null; cat\n!*exec </dev/null; ls"}},
		{code: "%%bash\n!cat", batch: true, want: plan{code: "%%bash\n!cat"}},
		{code: "% \n!\t", want: plan{code: "!:\n!:"}},
		{code: "%stack", want: plan{code: "!:", showsStack: true}},
		{code: "%wasm\n%%\nf()", want: plan{refusal: wasmRefusal}},
	} {
		if got := planCell(program.NewCell(test.code), test.batch); got != test.want {
			t.Errorf("the plan for %q is %+v, want %+v", test.code, got, test.want)
		}
	}
}

func TestStandardError(t *testing.T) {
	const dump = "panic: no\n\ngoroutine 1 [running]:\n"
	for _, test := range []struct {
		name, failure string
		pieces, shown []string
		dump          string
	}{
		{
			name: "a crash", failure: "exit status 2", dump: dump,
			pieces: []string{"mine\n" + dump[:9], dump[9:], "exit status 2\n"},
			shown:  []string{"mine\n"},
		},
		{
			name:   "a shell command that crashes",
			pieces: []string{dump, "exit status 2\n"},
			shown:  []string{dump, "exit status 2\n"},
		},
		{
			name: "a shell command that fails, and then the program", failure: "exit status 3",
			pieces: []string{"exit status 1\n", "exit status 3\n"},
			shown:  []string{"exit status 1\n"},
		},
		{
			name: "a shell command that fails, and then the build", failure: "failed to run go build",
			pieces: []string{"exit status 1\n"},
			shown:  []string{"exit status 1\n"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			var f stderrFilter
			var published []wire.Message
			for _, text := range test.pieces {
				published = append(published, f.pass(wire.New("stream", wire.Content{"name": "stderr", "text": text}))...)
			}
			rest, dump := f.end(test.failure)
			var shown []string
			for _, m := range append(published, rest...) {
				shown = append(shown, m.Text("text"))
			}
			if !slices.Equal(shown, test.shown) || dump != test.dump {
				t.Errorf("it shows %q, and keeps %q", shown, dump)
			}
		})
	}
}

func TestGoIsFoundAfterAnUpgrade(t *testing.T) {
	settings := session.Settings{Library: t.TempDir(), Go: []string{"/Cellar/go/1.26.1/bin/go"}}
	onPath, err := findGo(settings)
	if err != nil {
		t.Fatal(err)
	}

	t.Setenv("PATH", t.TempDir())
	if _, err := findGo(settings); err == nil || !strings.Contains(err.Error(), "kernelbook install") {
		t.Errorf("with no Go at all, the error is %v", err)
	}

	link := filepath.Join(t.TempDir(), "go")
	if err := os.Symlink(onPath.path(), link); err != nil {
		t.Fatal(err)
	}
	settings.Go = append(settings.Go, link)
	if found, err := findGo(settings); err != nil || found.GOROOT != onPath.GOROOT {
		t.Errorf("through its link, Go is found as %+v, %v", found, err)
	}
}
