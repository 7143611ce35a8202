package course

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func TestCheckExplainsACallThatItCannotJudge(t *testing.T) {
	const wanted = "wanted: func(kml.Vec) float64"
	var none func(Vec) float64
	for _, c := range []struct {
		name   string
		answer any
		want   []string
	}{
		{"xor-faeture", none, []string{`no exercise "xor-faeture"`, `names are "xor-feature"`}},
		{"SampleSize", none, []string{`names are "sample-size"`}},
		{"", none, []string{`no exercise ""`}},
		{"xor-feature", math.Abs, []string{"wrong signature", wanted, "given:  func(float64) float64"}},
		{"xor-feature", 0.5, []string{"without calling it", wanted, "given:  float64"}},
		{"xor-feature", nil, []string{"is nil", wanted}},
		{"xor-feature", none, []string{"is nil", wanted}},
	} {
		got := verdict(c.name, c.answer)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%q, %T: %q is not in %q", c.name, c.answer, want, got)
			}
		}
	}
}

func TestAnAnswerMayHaveANamedType(t *testing.T) {
	type feature func(Vec) float64
	answer := feature(func(x Vec) float64 { return -x[0] * x[1] })
	if message := verdict("xor-feature", answer); message != "" {
		t.Error(message)
	}
}

// A checker may hand its answer to kml, which must not swallow the panic of Todo.
func TestNoStubFails(t *testing.T) {
	for name, e := range exercises {
		called := false
		stub := reflect.MakeFunc(e.signature, func([]reflect.Value) []reflect.Value {
			called = true
			return proof.Todo[[]reflect.Value]()
		})
		if message := verdict(name, stub.Interface()); message != "" || !called {
			t.Errorf("%s: the stub is never called, or fails with %q", name, message)
		}
	}
}

func TestEveryCheckerIsTested(t *testing.T) {
	var tests string
	for _, path := range kml.Must(filepath.Glob("*_test.go")) {
		tests += string(kml.Must(os.ReadFile(path)))
	}
	for name := range exercises {
		if !strings.Contains(tests, fmt.Sprintf(".test(t, %q)", name)) {
			t.Errorf("%s has no test; add one to its chapter's test file", name)
		}
	}
}

func ExampleCheck() {
	feature := func(kml.Vec) float64 { return proof.Todo[float64]() }
	Check("xor-feature", feature)
	// Output:
	// to do: A feature for XOR
	// Replace the whole of proof.Todo[…]() with your answer, and run the cell again.
}
