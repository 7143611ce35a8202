package notebook

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

// testdata/saved.ipynb was written by Jupyter's own nbformat.
func TestANotebookSavedByJupyterIsUnchanged(t *testing.T) {
	want, err := os.ReadFile("testdata/saved.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	nb, err := Parse(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := nb.Marshal(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %v:\n%s", err, got)
	}
	if code := nb.Cells[1]; !code.HasTag(TagSolution) || code.HasTag(TagExercise) || code.Outputs[1].Data.Text("text/html") != "<b>σ</b>\n<i>&</i>" {
		t.Errorf("read %+v", code)
	}
}

func TestIDsAreStableAndDistinct(t *testing.T) {
	nb := New(Code("x"), Code("x"), Markdown("x", TagSolution))
	first, _ := nb.Marshal()
	second, _ := nb.Marshal()
	read, err := Parse(first)
	if err != nil || !bytes.Equal(first, second) {
		t.Fatalf("error %v, or two encodings differ", err)
	}
	if c := read.Cells; c[0].ID == c[1].ID || c[1].ID == c[2].ID || c[0].ID == c[2].ID || !c[2].HasTag(TagSolution) {
		t.Errorf("read %+v", c)
	}
}

func TestParseRefusesOtherFiles(t *testing.T) {
	for text, want := range map[string]string{
		``:                                      "damaged",
		`{"cells": [`:                           "damaged",
		`{"nbformat":3}`:                        "nbformat is 3",
		`{"nbformat":4,"cells":[{"id":"a"}]}`:   "cell 1",
		`{"nbformat":4,"cells":[{"source":1}]}`: "damaged",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
