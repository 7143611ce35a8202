package report

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
)

// mostErrors is how many of the compiler's errors a report shows.
const mostErrors = 3

// A diagnostic is one of the compiler's errors.
type diagnostic struct {
	line    int    // of main.go
	message string // with its indented lines
}

var diagnosticStart = regexp.MustCompile(`^(?:\./)?main(?:_test)?\.go:(\d+)(?::\d+)?: (.*)`)

// parseDiagnostics reads the errors about main.go from the go command's output.
func parseDiagnostics(output string) []diagnostic {
	var list []diagnostic
	continues := false
	for line := range strings.SplitSeq(output, "\n") {
		if found := diagnosticStart.FindStringSubmatch(line); found != nil {
			number, _ := strconv.Atoi(found[1]) // they are digits
			list = append(list, diagnostic{line: number, message: found[2]})
			continues = true
		} else if continues && strings.HasPrefix(line, "\t") {
			list[len(list)-1].message += "\n    " + strings.TrimSpace(line)
		} else {
			continues = false
		}
	}
	return list
}

// mainPosition matches a position in main.go inside a message.
var mainPosition = regexp.MustCompile(`(?:\./)?main(?:_test)?\.go:(\d+)(?::\d+)?`)

// compileErrors explains a build that failed.
func (n *Notebook) compileErrors(file *program.File, output string) Report {
	list := parseDiagnostics(output)
	if list == nil { // the go command itself failed
		return Report{Lines: []string{strings.TrimSpace(output)}}
	}
	// main.go holds the declarations in another order than the cells do.
	slices.SortStableFunc(list, func(a, b diagnostic) int { return n.rank(file, a) - n.rank(file, b) })

	// A line's later errors mostly follow from its first.
	all := list
	list = slices.CompactFunc(slices.Clone(all), func(a, b diagnostic) bool { return a.line == b.line })

	var short, full Report
	for _, d := range all {
		n.addDiagnostic(&full, file, d)
	}
	short.Full = full.String()
	if n.addHiddenName(&short, file, list) {
		return short
	}
	var advice []string
	for _, d := range list[:min(len(list), mostErrors)] {
		n.addDiagnostic(&short, file, d)
		if text := n.advise(file, d); text != "" && !slices.Contains(advice, text) {
			advice = append(advice, text)
		}
	}
	short.Lines = append(short.Lines, advice...)
	if len(list) > mostErrors {
		short.say("%d of the errors are shown. %s", mostErrors, n.MoreHint)
	}
	return short
}

// addHiddenName explains errors that come from a declaration such as var len or var kml, which
// makes correct lines fail. It reports whether it found one.
func (n *Notebook) addHiddenName(r *Report, file *program.File, list []diagnostic) bool {
	for _, decl := range file.Decls {
		for _, name := range decl.Names {
			if decl.Kind == token.IMPORT || !program.IsTaken(name) {
				continue
			}
			misuse := regexp.MustCompile(`^(invalid operation: )?cannot call ` + name + `\b|^` + name +
				`(\.\w+ undefined| already declared| (\(.*\) )?is not a type)`)
			at := n.locate(file, decl.Line)
			isMisused := slices.ContainsFunc(list, func(d diagnostic) bool { return misuse.MatchString(d.message) })
			if at.cell == nil || !isMisused {
				continue
			}
			r.say("%s is the name of a package or of one of Go's built-ins, and this declaration hides it", name)
			r.point("at", at, n.running)
			if at.cell == n.running {
				r.say("Choose another name.")
			} else {
				r.say("Run %%rm %s and choose another name there.", name)
			}
			return true
		}
	}
	return false
}

// rank orders the running cell's errors by their lines, and those of earlier cells after them.
func (n *Notebook) rank(file *program.File, d diagnostic) int {
	if at := n.locate(file, d.line); at.cell == n.running {
		return at.line
	}
	return len(n.running.lines)
}

func (n *Notebook) addDiagnostic(r *Report, file *program.File, d diagnostic) {
	message := mainPosition.ReplaceAllStringFunc(d.message, func(position string) string {
		line, _ := strconv.Atoi(mainPosition.FindStringSubmatch(position)[1]) // they are digits
		at := n.locate(file, line)
		if at.cell == nil {
			return position
		}
		return "line " + strconv.Itoa(at.line+1) + " of " + at.cell.name(n.running)
	})
	r.say("%s", message)
	r.point("at", n.locate(file, d.line), n.running)
}

// wrongCase matches the error for a name such as kml.rbf, when the package has it with a capital.
var wrongCase = regexp.MustCompile(`^undefined: \w+\.[a-z]\w* \(but have `)

// advise returns what to do about an error that is peculiar to notebooks, or "".
func (n *Notebook) advise(file *program.File, d diagnostic) string {
	undefined, isUndefined := strings.CutPrefix(d.message, "undefined: ")
	if v1, v2, mixed := file.MixedRand(); mixed && strings.HasPrefix(undefined, "rand") {
		return "rand." + v1 + " is from math/rand and rand." + v2 + " from math/rand/v2, and a notebook has one rand " +
			"for all its cells. Keep to one: math/rand/v2 has rand.New(rand.NewPCG(1, 2)) and rand.IntN."
	}
	at := n.locate(file, d.line)
	if name, _, clashes := strings.Cut(d.message, " redeclared in this block"); clashes && n.declaredEarlier(file, name) {
		return "The kernel remembers another " + name + " from an earlier cell. Run %rm " + name + " and then this cell."
	}
	if at.cell != nil && at.cell != n.running {
		stale := n.sites[file.DeclOnLine(d.line).Key].decl
		return "The kernel remembers that line from " + at.cell.name(n.running) + ", and it no longer fits. " +
			"To go on, run " + removal(stale) + " and then this cell; then correct " + at.cell.name(n.running) + "."
	}
	switch {
	case habitAdvice(at) != "":
		return habitAdvice(at)
	case strings.Contains(d.message, " not exported by package "), wrongCase.MatchString(d.message):
		return "A package's names start with a capital letter. Press Tab after the dot to list them."
	case isUndefined && n.locals[undefined] != nil && n.locals[undefined] != n.running:
		return undefined + " was declared below the %% of " + n.locals[undefined].name(n.running) +
			", so it ended with that cell. To keep it, write var " + undefined + " = … above the %%."
	case isUndefined && token.IsIdentifier(undefined):
		return "Check the spelling. If a cell above declares it, run the notebook from the top first."
	case strings.HasSuffix(d.message, ") is not used"):
		return "A cell does not show its last value by itself. Pass the value to display.Show or fmt.Println."
	case strings.HasPrefix(d.message, "declared and not used"):
		return "Go refuses a variable that is never read. Show it with display.Show, or remove it."
	}
	return ""
}

// declaredEarlier reports whether the program has a declaration of the name from an earlier cell.
func (n *Notebook) declaredEarlier(file *program.File, name string) bool {
	return slices.ContainsFunc(file.Decls, func(d *program.Decl) bool {
		s, known := n.sites[d.Key]
		return known && s.cell != n.running && slices.Contains(d.Names, name)
	})
}

// removal returns the special command that makes GoNB forget a declaration.
func removal(d *program.Decl) string {
	if slices.Contains(d.Names, "_") && len(d.Names) == 1 { // GoNB files it under a random name
		return "%reset"
	}
	names := slices.DeleteFunc(slices.Clone(d.Names), func(name string) bool { return name == "_" })
	return "%rm " + strings.Join(names, " ")
}
