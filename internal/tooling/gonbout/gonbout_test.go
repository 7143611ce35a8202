package gonbout

import (
	"strings"
	"testing"
	"time"
)

func TestFailPanicsOutsideANotebook(t *testing.T) {
	defer func() {
		if got := recover(); got != "no good" {
			t.Errorf("recovered %v", got)
		}
	}()
	Fail("no good")
}

// still returns a board that draws only when the test refreshes it.
func still(delay time.Duration) (*board, *[]string) {
	var drawn []string
	return &board{delay: delay, watching: true, draw: func(html string) { drawn = append(drawn, html) }}, &drawn
}

func TestQuickWorkDrawsNothing(t *testing.T) {
	b, drawn := still(time.Hour)
	w := b.open("quick")
	b.refresh()
	w.Close()
	if b.refresh() || len(*drawn) != 0 {
		t.Errorf("drew %q", *drawn)
	}
}

func TestTheOldestWorkIsDrawnAndCleared(t *testing.T) {
	b, drawn := still(0)
	search, fit := b.open("<b>search</b>"), b.open("fit")
	search.Set(0.25)
	fit.Set(0.9)
	b.refresh()
	fit.Close()
	search.Close()
	search.Close()
	if len(*drawn) != 2 || (*drawn)[1] != "" {
		t.Fatalf("drew %q, want a bar and its removal", *drawn)
	}
	for _, want := range []string{"&lt;b&gt;search", `value="25"`, "25%"} {
		if !strings.Contains((*drawn)[0], want) {
			t.Errorf("%q lacks %q", (*drawn)[0], want)
		}
	}
}
