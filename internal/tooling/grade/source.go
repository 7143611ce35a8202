package grade

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A source is the files of the program that marks one answer, besides main.go. Each side has a
// file of its own, and so its own imports.
type source struct{ checker, answer string }

// mainFile calls the check, and then reports that it has ended.
//
//go:embed files/main.go.txt
var mainFile string

// secret is part of every name that this file makes up, so that an answer cannot spell one.
var secret = "_" + rand.Text()

var madeUp = regexp.MustCompile(secret + `\d*`)

func isBuiltin(name string) bool { return types.Universe.Lookup(name) != nil }

// A binding is one of the names that a declaration declares.
type binding struct {
	declaration *declaration
	name        string
}

// source writes the chosen declarations as one package.
func (l *linker) source(packages packageIndex) source {
	var lecturers []*declaration
	for _, d := range l.assignment.code.declarations {
		if l.meanings[d] != nil {
			lecturers = append(lecturers, d)
		}
	}
	students := l.studentsPart()
	names := l.spellings(slices.Concat(lecturers, students))
	return source{
		checker: l.file(lecturers, "checker", names, packages),
		answer:  l.file(students, "cell", names, packages),
	}
}

// spellings returns the name that each binding has in the program. A binding is renamed if its
// own name would capture a mention that means something else, such as the checker's len or math.
func (l *linker) spellings(declarations []*declaration) map[binding]string {
	taken := map[string]bool{"marking": true}
	for _, meanings := range l.meanings {
		for name, meaning := range meanings {
			if meaning == nil {
				taken[name] = true
			}
		}
	}
	names := map[binding]string{}
	for _, d := range declarations {
		for _, name := range d.names {
			spelling := name
			switch {
			case d == l.exercise.check:
				spelling = "check" + secret
			case isInit(d) && !l.isStudents(d):
				spelling = "init"
			case name != "_" && taken[name]:
				spelling = fmt.Sprint(name, secret, len(names))
			}
			taken[spelling] = true
			names[binding{d, name}] = spelling
		}
	}
	return names
}

// file writes declarations with their imports. The compiler's messages cite them as /side/CELL:LINE.
func (l *linker) file(declarations []*declaration, side string, names map[binding]string, index packageIndex) string {
	var body strings.Builder
	selected := map[string][]string{} // by the name of the package
	for _, d := range declarations {
		fmt.Fprintf(&body, "\n//line /%s/%d:%d\n", side, d.cell, d.line)
		done := 0
		for _, m := range d.mentions {
			meaning := l.meanings[d][m.name]
			if meaning == nil && m.selected != "" {
				selected[m.name] = append(selected[m.name], m.selected)
			}
			if meaning != nil {
				body.WriteString(d.text[done:m.offset])
				body.WriteString(names[binding{meaning, m.name}])
				done = m.offset + len(m.name)
			}
		}
		body.WriteString(d.text[done:] + "\n")
	}

	head := "package main\n\n"
	for _, name := range slices.Sorted(maps.Keys(selected)) {
		path := index.pathFor(name, selected[name], declarations[0].code)
		if path != "" {
			head += fmt.Sprintf("import %s %q\n", name, path)
		}
	}
	return head + body.String()
}
