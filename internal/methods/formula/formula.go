// Package formula writes a kernel's formula, as plain text and as LaTeX at once.
package formula

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// Formula is an expression in a kernel's two arguments. It holds marks in their places,
// so that a kernel that is built from another can put its own arguments there.
type Formula struct {
	text, latex string
	level       Level
}

// Level says how tightly a formula binds, and so where it needs brackets.
type Level int

// The levels, from the loosest.
const (
	Sum Level = iota
	Product
	Atom
)

const markX, markZ = "\x01", "\x02"

// X and Z are the two arguments.
var (
	X = Formula{text: markX, latex: markX, level: Atom}
	Z = Formula{text: markZ, latex: markZ, level: Atom}
)

var (
	marks    = strings.NewReplacer("$x", markX, "$z", markZ)
	exponent = regexp.MustCompile(`e(?:\+|(-))0?(\d+)`)
	plainTeX = regexp.MustCompile(`^[\pL\pN .,'()+-]+$`)
)

// longest is the length in bytes beyond which a part of a formula is written as "…".
// Each nested normalisation triples a formula.
const longest = 2000

// Write fills in two templates. In them, $x and $z stand for the arguments, and %[n]v
// for the nth value: a float64, a Formula, or anything that reads the same in both forms.
func Write(level Level, text, latex string, values ...any) Formula {
	var plain, typeset []any
	for _, value := range values {
		f := formulaOf(value)
		plain = append(plain, f.text)
		typeset = append(typeset, f.latex)
	}
	return Formula{text: fill(text, plain), latex: fill(latex, typeset), level: level}
}

func formulaOf(value any) Formula {
	switch v := value.(type) {
	case float64:
		digits := words.Number(v)
		return Literal(strings.Replace(digits, "-", "−", 1), exponent.ReplaceAllString(digits, `\cdot 10^{$1$2}`))
	case Formula:
		if len(v.text) > longest {
			return Literal("…", `\cdots`)
		}
		return v
	}
	return Literal(fmt.Sprint(value), fmt.Sprint(value))
}

// fill puts the values into a template, which need not use them all.
func fill(template string, values []any) string {
	// fmt complains of unused values unless a verb has an index, so end with one that writes nothing.
	values = append(values, "")
	lastVerb := fmt.Sprintf("%%[%d]v", len(values))
	return fmt.Sprintf(marks.Replace(template)+lastVerb, values...)
}

// Literal returns a formula that is written just so, such as a letter or a sign.
func Literal(text, latex string) Formula { return Formula{text: text, latex: latex, level: Atom} }

// Number writes v.
func Number(v float64) Formula { return Write(Atom, "%[1]v", "%[1]v", v) }

// Squared writes v².
func Squared(v float64) Formula {
	base := Number(v)
	if exponent.MatchString(words.Number(v)) { // it is typeset as a product with a power of ten
		base.level = Product
	}
	return Write(Product, "%[1]v²", "%[1]v^2", base.Within(Atom))
}

// Symbol writes a name that a user chose. One that TeX might read as markup is left out
// of the typeset form, in favour of the given letter.
func Symbol(name, letter string) Formula {
	f := Literal(strings.NewReplacer(markX, "", markZ, "").Replace(name), letter)
	if len(name) <= 60 && plainTeX.MatchString(name) {
		f.latex = `\text{` + name + `}`
	}
	return f
}

// Plus writes f + g.
func (f Formula) Plus(g Formula) Formula { return Write(Sum, "%[1]v + %[2]v", "%[1]v + %[2]v", f, g) }

// Times writes f·g.
func (f Formula) Times(g Formula) Formula {
	return Write(Product, "%[1]v·%[2]v", `%[1]v\cdot %[2]v`, f.Within(Product), g.Within(Product))
}

// Pow writes fⁿ.
func (f Formula) Pow(n int) Formula {
	return Write(Product, "%[1]v^%[2]v", "{%[1]v}^{%[2]v}", f.Within(Atom), n)
}

// Within returns f, in brackets if it binds more loosely than level.
func (f Formula) Within(level Level) Formula {
	if f.level >= level {
		return f
	}
	return Write(Atom, "(%[1]v)", `\left(%[1]v\right)`, f)
}

// Of returns f with other arguments.
func (f Formula) Of(x, z Formula) Formula {
	f.text = strings.NewReplacer(markX, x.text, markZ, z.text).Replace(f.text)
	f.latex = strings.NewReplacer(markX, x.latex, markZ, z.latex).Replace(f.latex)
	return f
}

// Through returns f of both arguments after a map, which is written with $x.
func (f Formula) Through(mapped Formula) Formula { return f.Of(mapped, mapped.Of(Z, Z)) }

// Final returns the two forms, with x and z for the arguments.
func (f Formula) Final() (text, latex string) {
	f = f.Of(Literal("x", "x"), Literal("z", "z"))
	return f.text, f.latex
}
