package kml

import (
	"fmt"
	"regexp"
	"strings"
)

// formula is a kernel written out, with two marks in place of its arguments.
type formula struct {
	text, latex string
	level       level
}

// level says how tightly a formula binds.
type level int

const (
	sumLevel level = iota
	productLevel
	atomLevel
)

const markX, markZ = "\x01", "\x02"

// write fills in two templates, in which $x and $z stand for the arguments and
// %[n]v for a number, a formula, or a string that is the same in both.
func write(l level, text, latex string, values ...any) formula {
	plain, typeset := make([]any, len(values)+1), make([]any, len(values)+1)
	for i, v := range values {
		plain[i], typeset[i] = v, v
		switch v := v.(type) {
		case float64:
			plain[i], typeset[i] = strings.Replace(number(v), "-", "−", 1), exponent.ReplaceAllString(number(v), `\cdot 10^{$1$2}`)
		case formula:
			if len(v.text) > 2000 { // nested normalisations triple it each time
				v = formula{text: "…", latex: `\cdots`}
			}
			plain[i], typeset[i] = v.text, v.latex
		}
	}
	fill := func(template string, values []any) string {
		values[len(values)-1] = "" // an indexed verb stops fmt's complaint about unused values
		return fmt.Sprintf(fmt.Sprintf("%s%%[%d]v", marks.Replace(template), len(values)), values...)
	}
	return formula{fill(text, plain), fill(latex, typeset), l}
}

var (
	marks    = strings.NewReplacer("$x", markX, "$z", markZ)
	exponent = regexp.MustCompile(`e(?:\+|(-))0?(\d+)`)
	plainTeX = regexp.MustCompile(`^[\pL\pN .,'()+-]+$`)
)

// within returns f, bracketed if it binds more loosely than l.
func (f formula) within(l level) formula {
	if f.level >= l {
		return f
	}
	return write(atomLevel, "(%[1]v)", `\left(%[1]v\right)`, f)
}

// of returns f with other arguments.
func (f formula) of(x, z formula) formula {
	f.text = strings.NewReplacer(markX, x.text, markZ, z.text).Replace(f.text)
	f.latex = strings.NewReplacer(markX, x.latex, markZ, z.latex).Replace(f.latex)
	return f
}

// through returns f of the two arguments after a map, written with $x.
func (f formula) through(mapped formula) formula { return f.of(mapped, mapped.of(argZ, argZ)) }

var argX, argZ = formula{markX, markX, atomLevel}, formula{markZ, markZ, atomLevel}

// symbol writes a user's name. One that TeX might read as markup is left out
// of the typeset form, in favour of a letter.
func symbol(name, letter string) formula {
	f := formula{text: strings.NewReplacer(markX, "", markZ, "").Replace(name), latex: letter, level: atomLevel}
	if len(name) <= 60 && plainTeX.MatchString(name) {
		f.latex = `\text{` + name + `}`
	}
	return f
}

// final returns the two forms with x and z for the arguments.
func (f formula) final() (text, latex string) {
	f = f.of(formula{text: "x", latex: "x"}, formula{text: "z", latex: "z"})
	return f.text, f.latex
}

// call writes a label such as "Poly(2, 1)".
func call(name string, arguments ...any) string {
	words := make([]string, len(arguments))
	for i, a := range arguments {
		switch a := a.(type) {
		case float64:
			words[i] = number(a)
		case *expr:
			words[i] = a.label
		default:
			words[i] = fmt.Sprint(a)
		}
	}
	return name + "(" + strings.Join(words, ", ") + ")"
}
