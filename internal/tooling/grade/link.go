package grade

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// A linker chooses the declarations of the program that marks one answer.
//
// The lecturer's code and the student's are two scopes. A name in the lecturer's code means the
// lecturer's declaration, unless it is one of the exercise's answers. A name in the student's
// code means the student's, or one that the notebook gave them, but never a solution.
type linker struct {
	assignment *assignment
	exercise   *exercise
	student    *code

	chosen   []*declaration
	meanings map[*declaration]map[string]*declaration // what each name in a chosen declaration means
	checker  map[*declaration]bool                    // the lecturer's declarations that the check needs
	waiting  []*declaration                           // chosen, but their mentions are not followed yet

	answers  []*declaration // the student's declarations that the checker names
	missing  []string       // the answers that the student does not declare
	repeated []string       // the answers that the student declares in several ways
}

func link(a *assignment, e *exercise, student *code) *linker {
	l := &linker{assignment: a, exercise: e, student: student}
	l.meanings = map[*declaration]map[string]*declaration{}
	l.checker = map[*declaration]bool{}

	l.choose(e.check)
	for _, d := range a.code.declarations {
		if d.role == given && d.cell <= e.check.cell && isInit(d) {
			l.choose(d)
		}
	}

	// The checker is followed first, so that the student's code can be kept from replacing its parts.
	for {
		at := slices.IndexFunc(l.waiting, func(d *declaration) bool { return !l.isStudents(d) })
		if at < 0 {
			break
		}
		d := l.waiting[at]
		l.waiting = slices.Delete(l.waiting, at, at+1)
		l.checker[d] = true
		l.follow(d)
	}
	for len(l.waiting) > 0 {
		d := l.waiting[0]
		l.waiting = l.waiting[1:]
		l.follow(d)
		if len(l.waiting) == 0 {
			l.chooseAddedMethods()
		}
	}
	return l
}

// isInit reports whether GoNB runs the declaration before main.
func isInit(d *declaration) bool {
	return d.kind == token.FUNC && (d.names[0] == "init" || strings.HasPrefix(d.names[0], "init_"))
}

func (l *linker) isStudents(d *declaration) bool { return d.code == l.student }

func (l *linker) choose(d *declaration) {
	if d == nil || l.meanings[d] != nil {
		return
	}
	l.meanings[d] = map[string]*declaration{}
	l.chosen = append(l.chosen, d)
	l.waiting = append(l.waiting, d)
}

// follow chooses all that d mentions.
func (l *linker) follow(d *declaration) {
	for _, m := range d.mentions {
		meaning := l.resolve(m.name, d)
		if meaning != nil && meaning.code == d.code && meaning.cell > d.cell && isPredeclared(m) {
			meaning = nil // a later cell's min or matrix does not hide the usual one from this cell
		}
		l.meanings[d][m.name] = meaning
		l.choose(meaning)
	}
	for _, key := range d.keys {
		if l.isConstant(key, d.code) {
			l.choose(l.resolve(key, d))
		}
	}
	if d.kind != token.TYPE {
		return
	}
	// An interface may need any of a type's methods.
	methods := d.code.methods(d.names[0])
	if l.exercise.answers[d.names[0]] {
		methods = append(methods, l.assignment.code.methods(d.names[0])...)
	}
	for _, name := range methods {
		l.choose(l.resolve(name, d))
	}
}

// isPredeclared reports whether a mention makes sense in a notebook that declares nothing.
func isPredeclared(m mention) bool {
	return isBuiltin(m.name) || m.selected != "" && usualPath(m.name, nil) != ""
}

func (l *linker) isConstant(name string, in *code) bool {
	return in.named(name, func(d *declaration) bool { return d.kind == token.CONST }) != nil
}

// chooseAddedMethods chooses the methods that the student added to the lecturer's types, and calls.
func (l *linker) chooseAddedMethods() {
	for _, user := range l.chosen {
		for _, t := range l.chosen {
			if !l.isStudents(user) || l.isStudents(t) || t.kind != token.TYPE {
				continue
			}
			for _, selector := range user.selectors {
				name := t.names[0] + "." + selector
				if !l.isChosen(name) {
					l.choose(l.inStudentsScope(name, user))
				}
			}
		}
	}
}

func (l *linker) isChosen(name string) bool {
	return slices.ContainsFunc(l.chosen, func(d *declaration) bool { return slices.Contains(d.names, name) })
}

// resolve returns what a name means in user, or nil for a package, a builtin or an unknown name.
func (l *linker) resolve(name string, user *declaration) *declaration {
	switch {
	case slices.Contains(user.names, name):
		return user
	case name == "main":
		return nil
	case l.isStudents(user):
		return l.inStudentsScope(name, user)
	default:
		return l.inLecturersScope(name, user)
	}
}

func (l *linker) inLecturersScope(name string, user *declaration) *declaration {
	// A solution's helper is the solution's own, even if this exercise's has the same name.
	isHelper := func(d *declaration) bool { return d.role == solution && d.exercise == user.exercise }
	helpers := l.assignment.code.named(name, isHelper)
	if user.role == solution && helpers != nil {
		return inForce(helpers, user.cell)
	}
	if l.exercise.answers[name] && l.isAskedFor(name) {
		return l.requireAnswer(name)
	}

	// A checker may rest on an earlier answer. It then gets the lecturer's solution to that.
	isUsable := func(d *declaration) bool {
		if d.role == given {
			return !isStub(d)
		}
		return d.exercise != nil && d.exercise != l.exercise && d.exercise.answers[name] && l.hasStub(name)
	}
	d := inForce(l.assignment.code.named(name, isUsable), l.exercise.check.cell)
	if d == nil && l.hasStub(name) {
		return l.findAnswer(name) // that exercise has no solution
	}
	return d
}

func isStub(d *declaration) bool {
	isAnswer := func(name string) bool { return d.exercise.answers[name] }
	return d.role == given && d.exercise != nil && slices.ContainsFunc(d.names, isAnswer)
}

func (l *linker) hasStub(name string) bool { return l.assignment.code.named(name, isStub) != nil }

// isAskedFor reports whether the lecturer's code means the student's answer by a name that the
// solution declares. It does not if the solution merely has a helper that is named like a builtin.
func (l *linker) isAskedFor(name string) bool { return l.hasStub(name) || !isBuiltin(name) }

// requireAnswer is findAnswer, and notes what it finds.
func (l *linker) requireAnswer(name string) *declaration {
	d := l.findAnswer(name)
	isOptional := strings.Contains(name, ".") && !l.hasStub(name) // a method that only the solution has
	switch {
	case isOptional:
		return d
	case d == nil && !slices.Contains(l.missing, name):
		l.missing = append(l.missing, name)
	case d != nil && !slices.Contains(l.answers, d):
		l.answers = append(l.answers, d)
	}
	return d
}

// findAnswer returns the student's last attempt at an answer, or their stub, or nil.
func (l *linker) findAnswer(name string) *declaration {
	// Two exercises may use one name for their answers.
	isForThis := func(d *declaration) bool {
		isShared := l.exercise.answers[name] && d.exercise != nil && d.exercise.answers[name]
		return !isShared || d.exercise == l.exercise
	}
	stubs := l.assignment.code.named(name, isStub)
	var last, lastAttempt *declaration
	attempts := map[string]bool{}
	for _, d := range l.student.named(name, isForThis) {
		last = d
		if !d.isToDo() && !slices.ContainsFunc(stubs, d.sameText) {
			lastAttempt = d
			attempts[d.text] = true
		}
	}
	if len(attempts) > 1 && !slices.Contains(l.repeated, name) {
		l.repeated = append(l.repeated, name)
	}
	return cmp.Or(lastAttempt, last)
}

func (d *declaration) sameText(other *declaration) bool { return d.text == other.text }

func (l *linker) inStudentsScope(name string, user *declaration) *declaration {
	isNamed := func(d *declaration) bool { return slices.Contains(d.names, name) }
	if l.hasStub(name) || slices.ContainsFunc(l.answers, isNamed) {
		return l.findAnswer(name)
	}
	givens := l.assignment.code.named(name, func(d *declaration) bool { return d.role == given })
	lecturers := inForce(givens, l.exercise.check.cell)
	if l.checker[lecturers] {
		return lecturers
	}
	// A student's edits to the lecturer's cells are ignored, but not what they added to them.
	isStudents := func(d *declaration) bool {
		return givens == nil || d.role == own && !slices.ContainsFunc(givens, d.sameText)
	}
	return cmp.Or(inForce(l.student.named(name, isStudents), user.cell), lecturers)
}

// studentsPart returns the chosen declarations that are the student's, in the notebook's order.
func (l *linker) studentsPart() (part []*declaration) {
	for _, d := range l.student.declarations {
		if l.meanings[d] != nil {
			part = append(part, d)
		}
	}
	return part
}
