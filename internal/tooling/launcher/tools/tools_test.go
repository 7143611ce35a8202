//go:build unix

package tools

import (
	"bufio"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
)

func TestPackagesToGet(t *testing.T) {
	got := packagesToGet([]listedPackage{
		{ImportPath: "fmt", Standard: true},
		{ImportPath: "fnt"},
		{ImportPath: program.Module + "kml", Module: &listedModule{Main: true}},
		{ImportPath: program.Module + "klm"},
		{ImportPath: "golang.org/x/sync/errgroup", Module: &listedModule{Version: "v0.1.0"}},
		{ImportPath: "github.com/fatih/color"},
	})
	if want := []string{"golang.org/x/sync/errgroup@v0.1.0", "github.com/fatih/color"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyPackagesThatCannotChangeAreLinkedDirectly(t *testing.T) {
	fixed := []listedPackage{
		{ImportPath: "unsafe"},
		{ImportPath: "fmt", Export: "/a"},
		{ImportPath: "kml", Export: "/b", Module: &listedModule{Main: true, Dir: "/library"}},
		{ImportPath: "mat", Export: "/c", Module: &listedModule{Version: "v1.0.0"}},
	}
	const want = "packagefile fmt=/a\npackagefile kml=/b\npackagefile mat=/c\n"
	if got := string(packageFiles(fixed, "/library")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, p := range map[string]listedPackage{
		"in the workspace": {Module: &listedModule{Main: true, Dir: "/mine"}},
		"replaced":         {Module: &listedModule{Replace: &listedModule{Dir: "/mine"}}},
		"with C":           {CgoFiles: []string{"a.go"}},
	} {
		if packageFiles(append(slices.Clone(fixed), p), "/library") != nil {
			t.Errorf("a package %s is linked directly", name)
		}
	}
}

func TestWhichCellsAreOrdinary(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux are any")
	}
	b := builder{dir: "/gonb_1", args: []string{"build", "-o", "/gonb_1/gonb_1"}}
	t.Setenv("GOFLAGS", session.CellFlags("-buildvcs=false"))
	if !b.isOrdinary("", []string{"fmt"}) {
		t.Error("a plain cell is not")
	}
	withFlags := b
	withFlags.args = append(slices.Clone(b.args), "-race")
	if withFlags.isOrdinary("", nil) || b.isOrdinary("//go:embed a", nil) || b.isOrdinary("", []string{"a/internal/b"}) {
		t.Error("a cell with build flags, a directive or an internal import is")
	}
	t.Setenv("GOFLAGS", session.CellFlags("-race"))
	if b.isOrdinary("", nil) {
		t.Error("a cell with the user's GOFLAGS is")
	}
}

func TestTheStandInHandsOverToGopls(t *testing.T) {
	const (
		initialize = `{"id":1,"method":"initialize"}`
		opened     = `{"method":"textDocument/didOpen"}`
		early      = `{"id":2,"method":"textDocument/completion"}`
		late       = `{"id":3,"method":"textDocument/completion"}`
	)
	// This server answers each request with all that it has heard.
	serve := func(in io.Reader, out io.Writer) error {
		var heard []string
		for requests := bufio.NewReader(in); ; {
			body, err := readMessage(requests)
			if err != nil {
				return err
			}
			heard = append(heard, string(body))
			if strings.Contains(string(body), `"id"`) {
				_, _ = out.Write(frame([]byte(`{"result":[` + strings.Join(heard, ",") + `]}`)))
			}
		}
	}
	client, server := net.Pipe()
	defer func() { _ = client.Close() }()
	var built atomic.Bool
	go func() { _ = standIn(server, built.Load, serve) }()

	replies := bufio.NewReader(client)
	ask := func(want string, messages ...string) {
		t.Helper()
		for _, message := range messages {
			if _, err := client.Write(frame([]byte(message))); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := readMessage(replies); string(got) != want {
			t.Fatalf("the reply is %s, %v; want %s", got, err, want)
		}
	}
	ask(`{"jsonrpc":"2.0","id":1,"result":{"capabilities":{}}}`, initialize)
	ask(`{"jsonrpc":"2.0","id":2,"result":null}`, opened, early)
	built.Store(true)
	ask(`{"result":[`+initialize+","+opened+","+late+`]}`, late)
}
