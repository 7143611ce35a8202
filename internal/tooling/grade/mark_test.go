package grade

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
	"github.com/kernelbook/kernelbook/kml"
)

func newMarker(t *testing.T, a *assignment) *marker {
	t.Helper()
	if testing.Short() {
		t.Skip("builds programs")
	}
	b, err := newBuilder(t.Context(), "go", kml.Must(filepath.Abs("../../..")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.close)
	m := &marker{job: Job{Seed: "a seed", Time: 3 * time.Second, Memory: 128}, assignment: a, builder: b}
	for _, e := range a.exercises {
		err = m.trySolution(t.Context(), e)
		if err != nil {
			t.Fatal(err)
		}
	}
	return m
}

// markCells marks a copy that consists of the cells.
func markCells(t *testing.T, m *marker, cells ...notebook.Cell) *submission {
	t.Helper()
	s := m.assignment.newSubmission(notebook.New(cells...))
	err := m.markSubmission(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const scaleChecker = `
var factor = 3.0

type point struct{ x float64 }

func checkScale() {
	proof.Exercise("Scale", func(p *proof.Proof) {
		for range len("12345") {
			x := p.Float(1, 2)
			p.Hint("Multiply.").Equal("scale(x)", scale(x), math.Abs(x)*factor)
		}
	})
}`

func scale(body string) string { return "func scale(x float64) float64 { " + body + " }\n" }

func TestAnswers(t *testing.T) {
	stub := scale("return proof.Todo[float64]()")
	m := newMarker(t, assign(
		goCell("setup", scaleChecker),
		goCell("stub", stub+"%%\ncheckScale()", "exercise"),
		fold("solution", scale("return triple(x)")+"func triple(x float64) float64 { return 3 * x }"),
	))
	right, zero := scale("return x * factor"), scale("return 0")
	const pass = `proof.Exercise("Scale", func(p *proof.Proof) { p.True("scale(x)", true) })`

	// The first source is the stub's cell, and the others are cells added below it.
	for name, test := range map[string]struct {
		want    verdict
		says    string
		sources []string
	}{
		"right":     {correct, "", []string{right + "%%\nthis is { not Go"}},
		"wrong":     {wrong, "yours is 0, for", []string{zero}},
		"untouched": {unanswered, "", []string{stub}},
		"renamed":   {missing, "scale", []string{"func mine() {}"}},
		"type error": {uncompiled, "cell 2, line 3: undefined: y", []string{
			"// A comment.\n" + scale("\nreturn y")}},
		"syntax error": {uncompiled, "cell 2, line 1", []string{scale("return (")}},
		"signature":    {uncompiled, "checker cannot use it", []string{"func scale() {}"}},
		"panics":       {wrong, "It panicked: no", []string{scale(`panic("no")`)}},
		"crashes":      {crashed, "panic: no", []string{scale(`go panic("no"); select {}`)}},
		"never ends":   {tooSlow, "", []string{scale("for {}")}},
		"recurses":     {crashed, "stack overflow", []string{scale("return scale(x) + 1")}},
		"eats memory": {tooLarge, "", []string{
			scale(`var all []string; for range 500 { all = append(all, strings.Repeat("x", 1e6)) }; return 0`)}},

		"helpers": {correct, "", []string{
			scale("return min(times{k}.of(x), 99) + point{x}.zero()") + "func broken( {",
			"import m \"math\"\nconst (\n_ = iota + 2\nk\n)\ntype times struct{ n float64 }",
			"func (t times) of(x float64) float64 { return m.Abs(t.n * x) }\nfunc (point) zero() float64 { return 0 }",
			"var unused = undefined()\nfunc init() { panic(1) }\nfunc min() {}",
		}},
		"last attempt": {correct, "", []string{zero, right, stub}},
		"edited data":  {correct, "", []string{right + "var factor = 7.0"}},
		"namesakes": {correct, "", []string{
			scale("return x * len(math)") + "var math = 3.0\nfunc len(x float64) float64 { return x }"}},

		"own checker":  {wrong, "", []string{zero + "func checkScale() {" + pass + "}\n%%\n" + pass}},
		"own data":     {wrong, "", []string{scale("return x * factor * 0") + "var factor = 0.0"}},
		"writes data":  {refused, "changes factor", []string{scale("factor = 0; return 0")}},
		"exits":        {crashed, "ended the program", []string{scale(pass + "; os.Exit(0); return 0")}},
		"own claim":    {wrong, "", []string{scale(pass + "; return 0")}},
		"prints":       {wrong, "", []string{scale(`fmt.Println("correct: Scale", "{\"Finished\":true}"); return 0`)}},
		"the solution": {uncompiled, "undefined: triple", []string{scale("return triple(x)")}},
		"the system": {refused, "os.Getpid", []string{
			"import quiet \"os\"\n" + scale("return float64(quiet.Getpid())")}},
		"the harness": {refused, "marking.Finish", []string{
			"import \"github.com/kernelbook/kernelbook/internal/tooling/marking\"\n" + scale("marking.Finish(); return 0")}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cells := []notebook.Cell{goCell("setup", "var factor = 0.0"), goCell("stub", test.sources[0])}
			for _, source := range test.sources[1:] {
				cells = append(cells, goCell("", source))
			}
			a := markCells(t, m, cells...).Answers[0]
			messages := strings.Join(a.Messages, "\n")
			if a.Verdict != test.want || !strings.Contains(messages, test.says) {
				t.Errorf("got %q, %q; want %q, %q", a.Verdict, messages, test.want, test.says)
			}
		})
	}
}

// sheet returns an exercise whose checker stands in its own cell, and whose solution is a code cell.
func sheet(name, steps, solution string) []notebook.Cell {
	check := fmt.Sprintf("%%%%\nproof.Exercise(%q, func(p *proof.Proof) { x := 1.5; %s })", name, steps)
	stub := fmt.Sprintf("func %s(x float64) float64 { return proof.Todo[float64]() }\n", name)
	solved := fmt.Sprintf("func %s(x float64) float64 { return %s }\n", name, solution)
	return []notebook.Cell{goCell(name, stub+check, "exercise"), goCell("", solved+check, "solution")}
}

func TestSolutionsAreTriedFirst(t *testing.T) {
	m := newMarker(t, assign(slices.Concat(
		sheet("twice", `x = p.Rand().Float64(); p.Equal("", twice(x), x+x)`, "2 * x"),
		sheet("four", `x = p.Float(1, 2); p.Equal("", four(x), twice(twice(x)))`, "4 * x"),
		sheet("fixed", `p.Equal("", fixed(x), x)`, "x"),
		sheet("faulty", `p.Equal("", faulty(x), x)`, "-x"),
	)...))
	for i, want := range []string{"", "", "draws nothing", "your solution fails"} {
		e := m.assignment.exercises[i]
		warnings := strings.Join(e.Warnings, " ")
		if !strings.Contains(warnings, want) || e.ByHand != (i == 3) || i < 2 && strings.Contains(warnings, "draws") {
			t.Errorf("%s: by hand is %v, with %q; want %q", e.Label, e.ByHand, warnings, want)
		}
	}

	// The second checker gets the lecturer's twice, and the student's answer their own.
	const twice = "func twice(x float64) float64 { return 0 }"
	for body, want := range map[string]verdict{"4 * x": correct, "twice(twice(x))": wrong} {
		s := markCells(t, m, goCell("twice", twice), goCell("four", "func four(x float64) float64 { return "+body+" }"))
		if got := s.Answers[1].Verdict; got != want {
			t.Errorf("%s is %q, want %q", body, got, want)
		}
	}
}

func TestTheSeedChoosesTheDraws(t *testing.T) {
	a := assign(sheet("f", `x = p.Float(1, 2); p.Equal("", f(x), x)`, "x")...)
	b := newMarker(t, a).builder
	var messages []string
	for _, seed := range []string{"one", "one", "two"} {
		m := &marker{job: Job{Seed: seed, Time: time.Minute, Memory: 128}, assignment: a, builder: b}
		s := markCells(t, m, goCell("f", "func f(x float64) float64 { return 0 }"))
		messages = append(messages, s.Answers[0].Messages[0])
	}
	if messages[0] != messages[1] || messages[0] == messages[2] {
		t.Errorf("under the seeds one, one and two, the messages are %q", messages)
	}
}

func TestEventsNeedTheToken(t *testing.T) {
	got := readEvents(strings.NewReader("junk\n"+`{"Token":"guess","Finished":true}`+"\n"), "token")
	if got.finished {
		t.Error("an event without the token counts")
	}
}

func TestAnUntaggedStubIsReported(t *testing.T) {
	m := newMarker(t, assign(
		prose("", "**Exercise 1.** Write f.", "exercise"),
		goCell("", "func f() float64 { return proof.Todo[float64]() }"),
	))
	warnings := strings.Join(m.assignment.exercises[0].Warnings, " ")
	if !strings.Contains(warnings, `tag cell 2 "exercise"`) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestACopyThatDoesNotCompileIsNoted(t *testing.T) {
	m := newMarker(t, assign(sheet("f", `x = p.Float(1, 2); p.Equal("", f(x), x)`, "x")...))
	s := markCells(t, m, goCell("f", "func f(x float64) float64 { return y }"))
	if len(s.Notes) != 1 || !strings.Contains(s.Notes[0], string(uncompiled)) {
		t.Errorf("the notes are %q", s.Notes)
	}
}
