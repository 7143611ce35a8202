package markup

import (
	"strings"
	"testing"
)

func TestEveryTextIsEscaped(t *testing.T) {
	const text = "<i>a & b</i>"
	table := Table{
		Title:   text,
		Badge:   text,
		Columns: []string{text},
		Rows:    [][]string{{text}},
		Notes:   []string{text},
		Hints:   []string{text},
	}
	html := table.HTML()
	if n := strings.Count(html, "&lt;i&gt;a &amp; b&lt;/i&gt;"); n != 6 {
		t.Errorf("the escaped text occurs %d times, want once for each of 6 fields, in %s", n, html)
	}
}

func TestEveryToneColoursTheBadge(t *testing.T) {
	// html/template replaces a value that it does not trust as CSS.
	for _, tone := range []Tone{Good, Bad, Found, Pending} {
		html := Table{Badge: "checked", Tone: tone}.HTML()
		if !strings.Contains(html, "background-color:"+string(tone)) {
			t.Errorf("the tone %s is not in %s", tone, html)
		}
	}
}

func TestOnlyAColumnOfNumbersIsSetToTheRight(t *testing.T) {
	heading := []string{"x"}
	for name, c := range map[string]struct {
		table Table
		want  string
	}{
		"numbers":          {Table{Columns: heading, Rows: [][]string{{"1,024"}, {"−2.5e-07"}, {"95%"}}}, "right"},
		"numbers and gaps": {Table{Columns: heading, Rows: [][]string{{"1"}, {""}, {"…"}}}, "right"},
		"a word":           {Table{Columns: heading, Rows: [][]string{{"1"}, {"2 rows"}}}, "left"},
		"a short row":      {Table{Columns: heading, Rows: [][]string{{"1"}, {}}}, "left"},
		"no headings":      {Table{Rows: [][]string{{"1"}}}, "left"},
	} {
		if got := c.table.Align(0); got != c.want {
			t.Errorf("%s: aligned %s, want %s", name, got, c.want)
		}
	}
}
