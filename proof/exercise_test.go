package proof

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// complaint returns the message with which an exercise fails, after its opening words.
func complaint(steps func(*Proof)) (message string) {
	defer func() { message = strings.TrimPrefix(fmt.Sprint(recover()), "proof: “title” fails.\n") }()
	Exercise("title", steps)
	return ""
}

func TestAnExerciseSaysWhichValueIsTheReaders(t *testing.T) {
	square := func(v ...float64) mat.Matrix { return mat.NewDense(2, 2, v) }
	for want, steps := range map[string]func(*Proof){
		"yours is 1, expected 2.":           func(p *Proof) { p.Equal("s", 1, 2) },
		"yours is 3, expected 4.":           func(p *Proof) { p.EqualInt("s", 3, 4) },
		"yours is 2, expected at most 1.":   func(p *Proof) { p.AtMost("s", 2, 1) },
		"yours is 1, expected less than 1.": func(p *Proof) { p.Less("s", 1, 1) },
		"yours is 1, expected at least 2.":  func(p *Proof) { p.AtLeast("s", 1, 2) },
		"yours is 1, expected more than 1.": func(p *Proof) { p.Greater("s", 1, 1) },
		"yours is false, expected true.":    func(p *Proof) { p.True("s", false) },
		"yours is +Inf, expected 1.":        func(p *Proof) { p.Equal("s", math.Inf(1), 1) },
		"yours is 3 values, expected 2 values.": func(p *Proof) {
			p.EqualVec("s", []float64{1, 2, 3}, []float64{1, 2})
		},
		"at index 1, yours is 5, expected 2.": func(p *Proof) {
			p.EqualVec("s", []float64{1, 5}, []float64{1, 2})
		},
		"at index (1, 0), yours is 9, expected 3.": func(p *Proof) {
			p.EqualMatrix("s", square(1, 2, 9, 4), square(1, 2, 3, 4))
		},
		"at the least eigenvalue, yours is -1, expected at least 0.": func(p *Proof) {
			p.PSD("s", square(1, 2, 2, 1))
		},
	} {
		if got := complaint(steps); got != "“s” is wrong: "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAtLeastAndGreaterHold(t *testing.T) {
	err := Verify("title", func(p *Proof) {
		p.AtLeast("larger", 2, 1)
		p.AtLeast("equal to rounding", 1, 1+1e-12)
		p.Greater("strictly", 2, 1)
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAStepCitesItsOwnInputs(t *testing.T) {
	// With lo = hi the draw is known.
	draw := func(p *Proof, v float64) float64 { return p.Float(v, v) }
	for _, c := range []struct {
		name, want string // want is how the message ends
		steps      func(*Proof)
	}{
		{"a fixed input after a loop", "expected 2.", func(p *Proof) {
			for i := range 3 {
				draw(p, float64(i))
				p.True("in the loop", true)
			}
			p.Equal("fixed", 1, 2)
		}},
		{"the second step of a loop", "for the draw 2.", func(p *Proof) {
			for i := range 3 {
				x := draw(p, float64(i))
				p.True("first", true)
				p.AtMost("second", x, 1)
			}
		}},
		{"a step that one round takes", "for the draw 1.", func(p *Proof) {
			for i := range 3 {
				draw(p, float64(i))
				p.True("first", true)
				if i == 1 {
					p.True("second", false)
				}
			}
		}},
		{"two steps on one draw", "for the draw 7.", func(p *Proof) {
			draw(p, 7)
			p.True("first", true)
			p.True("second", false)
		}},
		{"named draws", "for x = 7; y = 7; the draw 8; n = 3.", func(p *Proof) {
			x := draw(p, 7)
			y := draw(p, 7)
			draw(p, 8)
			p.Given("x", x)
			p.Given("y", y)
			p.Given("n", 3)
			p.True("s", false)
		}},
		{"a matrix", "for K = {(1, 2), (3, 4)}.", func(p *Proof) {
			p.Given("K", mat.NewDense(2, 2, []float64{1, 2, 3, 4}))
			p.True("s", false)
		}},
		{"a panic", "boom\nThat was for x = 7.", func(p *Proof) {
			p.Given("x", 7)
			panic("boom")
		}},
	} {
		if got := complaint(c.steps); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q, want it to end in %q", c.name, got, c.want)
		}
	}
}

func TestAnExerciseFoldsTheHintsOfFalseSteps(t *testing.T) {
	r := run(func(p *Proof) {
		p.Hint("not needed").Equal("right", 1, 1)
		p.Hint("think <again>").AtLeast("wrong", 1, 2)
		p.Hint("think <again>").Equal("wrong too", 1, 2)
	})
	html := r.exerciseTable("title").HTML()
	open, folded, _ := strings.Cut(html, "<details")
	for _, want := range []string{">yours<", ">expected<", ">at least 2<"} {
		if !strings.Contains(open, want) {
			t.Errorf("%q is not in %s", want, open)
		}
	}
	if strings.Count(folded, "think &lt;again&gt;") != 1 || strings.Contains(open, "think") {
		t.Errorf("the hint must be there once, and folded: %s", html)
	}
	if strings.Contains(html, "not needed") {
		t.Errorf("a true step shows its hint: %s", html)
	}
}
