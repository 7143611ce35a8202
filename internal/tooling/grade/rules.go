package grade

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// barredPackages reach outside the computation: to files, other processes, the network, or the
// memory of the checker. The packages below each of these paths are barred too.
var barredPackages = []string{
	"C", "unsafe", "reflect", "syscall", "plugin", "os", "io/ioutil", "net", "crypto/tls", "log/syslog",
	"runtime/debug", "runtime/pprof", "runtime/trace", "debug", "go", "testing",
	"golang.org/x/sys", "github.com/janpfeifer/gonb",
}

// harmless lists what an answer may use of the barred packages.
var harmless = []string{"os.Stdout", "os.Stderr", "os.Exit", "reflect.DeepEqual"}

func isBarred(path string) bool {
	isUnder := func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") }
	return slices.ContainsFunc(barredPackages, isUnder) || slices.Contains(strings.Split(path, "/"), "internal")
}

// objection says why the student's code is not run, or returns "". Whatever the lecturer's own
// notebook does is allowed.
func (l *linker) objection(packages packageIndex) string {
	for _, d := range l.studentsPart() {
		for _, m := range d.mentions {
			meaning := l.meanings[d][m.name]
			if m.written && l.checker[meaning] && meaning.kind == token.VAR && !l.solutionWrites(m.name) {
				return fmt.Sprintf("In cell %d it changes %s, which the checker uses.", d.cell, m.name)
			}
			if meaning != nil || m.selected == "" {
				continue
			}
			path := packages.path(m.name, l.student)
			use := path + "." + m.selected
			if isBarred(path) && !slices.Contains(harmless, use) && !l.lecturerUses(use, packages) {
				return fmt.Sprintf("In cell %d it uses %s, which an answer may not.", d.cell, use)
			}
		}
	}
	return ""
}

func (l *linker) solutionWrites(name string) bool {
	writes := func(m mention) bool { return m.written && m.name == name }
	return slices.ContainsFunc(l.assignment.model.declarations, func(d *declaration) bool {
		return d.exercise == l.exercise && !d.isChecker() && slices.ContainsFunc(d.mentions, writes)
	})
}

func (l *linker) lecturerUses(use string, packages packageIndex) bool {
	for _, d := range l.assignment.code.declarations {
		for _, m := range d.mentions {
			if m.selected != "" && packages.path(m.name, d.code)+"."+m.selected == use {
				return true
			}
		}
	}
	return false
}
