package formula

import (
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestBothForms(t *testing.T) {
	dot := Write(Atom, "⟨$x, $z⟩", `\langle $x, $z\rangle`)
	mapped := Write(Atom, "%[1]v($x)", "%[1]v($x)", Symbol("a_b", `\varphi`))
	for _, c := range []struct {
		f           Formula
		text, latex string
	}{
		{dot.Plus(Number(1)).Pow(2), "(⟨x, z⟩ + 1)^2", `{\left(\langle x, z\rangle + 1\right)}^{2}`},
		{Number(-2).Times(dot), "−2·⟨x, z⟩", `-2\cdot \langle x, z\rangle`},
		{Squared(1e6), "(1e+06)²", `\left(1\cdot 10^{6}\right)^2`},
		{dot.Through(mapped), "⟨a_b(x), a_b(z)⟩", `\langle \varphi(x), \varphi(z)\rangle`},
		{Write(Atom, "none", "none", 1.0), "none", "none"},
		{Literal(strings.Repeat("a", 2001), "a").Plus(X), "… + x", `\cdots + x`},
	} {
		text, latex := c.f.Final()
		testkit.Equal(t, "the forms", []string{text, latex}, []string{c.text, c.latex})
	}
}
