package proof_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
)

func fails(judge func(string, func(*proof.Proof)), steps func(*proof.Proof)) (failed bool) {
	defer func() { failed = recover() != nil }()
	judge("claim", steps)
	return false
}

func TestVerdicts(t *testing.T) {
	const holds, isFalse, broken = "holds", "false", "broken"
	nan, indefinite := math.NaN(), mat.NewDense(2, 2, []float64{1, 2, 2, 1})
	for i, c := range []struct {
		want  string
		steps func(*proof.Proof)
	}{
		{holds, func(p *proof.Proof) { p.Equal("", 1e20, 1e20+1e9) }},
		{isFalse, func(p *proof.Proof) { p.Equal("", 1e-20, 2e-20) }},
		{isFalse, func(p *proof.Proof) { p.Equal("", 1e-20, 0) }},
		{holds, func(p *proof.Proof) { p.Within(1e-12).Equal("", 1e-20, 0) }},
		{isFalse, func(p *proof.Proof) { p.Within(1).Equal("a", 0, 1); p.Equal("a", 0, 1); p.Equal("a", 1, 1) }},
		{holds, func(p *proof.Proof) {
			p.AtMost("", 1+1e-12, 1)
			p.Less("", 1, 2)
			p.EqualInt("", 2, 2)
			p.True("", true)
		}},
		{isFalse, func(p *proof.Proof) { p.AtMost("", 2, 1) }},
		{isFalse, func(p *proof.Proof) { p.Less("", 1, 1+1e-12) }},
		{holds, func(p *proof.Proof) { p.EqualVec("", []float64{1, 1e-12}, []float64{1, 0}) }},
		{isFalse, func(p *proof.Proof) { p.EqualMatrix("", indefinite, mat.NewDense(2, 2, nil)) }},
		{isFalse, func(p *proof.Proof) { p.PSD("", indefinite) }},
		{holds, func(p *proof.Proof) { p.PSD("", kml.RBF(1).Gram(p.Sample(40, 1))) }},
		{broken, func(*proof.Proof) {}},
		{broken, func(p *proof.Proof) { p.True("", false); panic("boom") }},
		{broken, func(p *proof.Proof) { p.Equal("", nan, nan) }},
		{broken, func(p *proof.Proof) { p.Less("", nan, 1) }},
		{broken, func(p *proof.Proof) { p.AtMost("", 1, math.Inf(1)) }},
		{broken, func(p *proof.Proof) { p.EqualVec("", []float64{nan, 5}, []float64{1, 1}) }},
		{broken, func(p *proof.Proof) { p.EqualVec("", nil, nil) }},
		{broken, func(p *proof.Proof) { p.EqualMatrix("", mat.NewDense(1, 2, nil), mat.NewDense(2, 1, nil)) }},
		{broken, func(p *proof.Proof) { p.Within(math.Inf(1)).Equal("", 1, 2) }},
	} {
		got := []bool{proof.Verify("claim", c.steps) == nil, !fails(proof.Check, c.steps), !fails(proof.Exercise, c.steps), !fails(proof.Refute, c.steps)}
		if want := []bool{c.want == holds, c.want == holds, c.want == holds, c.want == isFalse}; !slices.Equal(got, want) {
			t.Errorf("case %d: Verify, Check, Exercise and Refute pass: %v, want %v", i, got, want)
		}
	}
	todo := func(p *proof.Proof) { p.Equal("", proof.Todo[float64](), 1) }
	if fails(proof.Exercise, todo) || !fails(proof.Check, todo) {
		t.Error("an unanswered exercise must pass, and an unanswered check must not")
	}
}

func ExampleRefute() {
	proof.Refute("Squaring makes a number larger", func(p *proof.Proof) {
		for _, x := range []float64{2, 0.5} {
			p.Given("x", x)
			p.Hint("Try x < 1.").AtMost("x ≤ x²", x, x*x)
		}
	})
	// Output:
	// refuted: Squaring makes a number larger
	//      step    left  right  trials  at worst     tolerance
	//   ✗  x ≤ x²  0.5   0.25   2       slack -0.25  1e-09 × size
	// “x ≤ x²” is false in 1 of 2 trials: the left is 0.5 and the right is 0.25, for x = 0.5.
	// Hint: Try x < 1.
}

func ExampleCheck() {
	proof.Check("A square of a sum", func(p *proof.Proof) {
		for _, x := range []float64{1, 2, 3} {
			p.Equal("(x+1)² = x² + 2x + 1", (x+1)*(x+1), x*x+2*x+1)
		}
	})
	// Output:
	// checked: A square of a sum
	//      step                  left  right  trials  at worst    tolerance
	//   ✓  (x+1)² = x² + 2x + 1  4     4      3       residual 0  1e-09 × size
}

func ExampleVerify() {
	fmt.Println(proof.Verify("Nothing is checked", func(*proof.Proof) {}))
	// Output: proof: “Nothing is checked” fails. It has no steps; compare something with Equal, AtMost or their kin.
}
