package grade

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// An assignment is the lecturer's notebook.
type assignment struct {
	title     string
	cells     []notebook.Cell
	under     []*exercise // for each cell, the exercise that it stands under, or nil
	exercises []*exercise
	code      *code // the given declarations and the solutions
	model     *code // the solutions, laid out as a student's copy
}

// An exercise is one column of the marks.
type exercise struct {
	Label    string // such as "Exercise 6.1"; no other exercise has it
	Title    string
	Points   float64
	ByHand   bool
	Warnings []string // for the lecturer

	task, stub int   // indices of cells, or −1
	solutions  []int // likewise

	check   *declaration    // the %% part of the stub's cell, or nil
	answers map[string]bool // the names that the student declares
	claims  []string        // the titles of the claims that the solution passed
}

func readAssignment(path string) (*assignment, error) {
	nb, err := notebook.Read(path)
	if err != nil {
		return nil, err
	}
	a, err := newAssignment(nb, filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

func newAssignment(nb *notebook.Notebook, name string) (*assignment, error) {
	a := &assignment{title: name, cells: nb.Cells, code: new(code), model: new(code)}
	a.findExercises()
	if a.exercises == nil {
		return nil, fmt.Errorf("it has no exercises; tag their cells %q, as docs/marking.md says", notebook.TagExercise)
	}
	if title := heading(a.cells[0]); title != "" && a.under[0] == nil {
		a.title = title
	}
	a.readCode()
	for i, e := range a.exercises {
		err := a.describe(e, i+1)
		if err != nil {
			return nil, err
		}
		a.findAnswers(e)
	}
	return a, nil
}

// findExercises groups the cells into exercises.
func (a *assignment) findExercises() {
	a.under = make([]*exercise, len(a.cells))
	var current *exercise // nil after a heading, until the next exercise is recognised
	task := -1            // where the next exercise would start
	begin := func(i int) {
		current = &exercise{task: task, stub: -1}
		a.exercises = append(a.exercises, current)
		for ; task >= 0 && task < i; task++ {
			a.under[task] = current
		}
		task = -1
	}
	for i, c := range a.cells {
		switch {
		case c.HasTag(notebook.TagHint) || c.HasTag(notebook.TagSolution):
			if task >= 0 && (current == nil || current.solutions != nil) {
				begin(i) // a task that has no code cell
			}
			if current != nil && c.HasTag(notebook.TagSolution) {
				current.solutions = append(current.solutions, i)
			}
			task = -1
		case c.Type == notebook.CodeCell && c.HasTag(notebook.TagExercise):
			if current == nil || current.stub >= 0 || current.solutions != nil {
				begin(i)
			}
			current.stub = i
			task = -1
		case c.Type != notebook.MarkdownCell:
		case c.HasTag(notebook.TagExercise) || statedPoints(c) != "":
			task = i
			begin(i)
		case heading(c) != "":
			current = nil
			task = i
		case task < 0 || !looksLikeTask.MatchString(heading(a.cells[task])):
			task = i
		}
		a.under[i] = current
	}
}

var (
	headingLine   = regexp.MustCompile(`(?m)^#{1,6}[ \t]+(.+)$`)
	looksLikeTask = regexp.MustCompile(`(?i)^((exercise|problem|question|task)\b|\d)`)
	numbered      = regexp.MustCompile(`^((?:\pL+ )?(?:[A-Z]\.)?\d+(?:\.\d+)*[a-z]?)(?:[.:)]?\s+|[.:)]?$)(.*)`)
	difficulty    = regexp.MustCompile(`\s*\(★[^)]*\)`)
)

// heading returns the text of a Markdown cell's last heading, or "".
func heading(c notebook.Cell) string {
	matches := headingLine.FindAllStringSubmatch(string(c.Source), -1)
	if c.Type != notebook.MarkdownCell || matches == nil {
		return ""
	}
	return strings.TrimSpace(matches[len(matches)-1][1])
}

// describe gives the nth exercise its label, title and points.
func (a *assignment) describe(e *exercise, n int) (err error) {
	var cells []notebook.Cell
	title := ""
	if e.stub >= 0 {
		cells = append(cells, a.cells[e.stub])
	}
	if e.task >= 0 {
		cells = append(cells, a.cells[e.task])
		title = heading(a.cells[e.task])
	}

	label := fmt.Sprint("Exercise ", n)
	e.Title = difficulty.ReplaceAllString(title, "")
	if match := numbered.FindStringSubmatch(e.Title); match != nil {
		label, e.Title = match[1], match[2]
		if !strings.Contains(label, " ") {
			label = "Exercise " + label
		}
	}
	if slices.ContainsFunc(a.exercises, func(other *exercise) bool { return other.Label == label }) {
		label = fmt.Sprintf("%s (no. %d)", label, n)
	}
	e.Label = label

	e.Points, err = points(cells, title)
	if err != nil {
		return fmt.Errorf("%s: %w", e.Label, err)
	}
	return nil
}

// readCode reads the declarations of the code cells and the solutions.
func (a *assignment) readCode() {
	for i, c := range a.cells {
		e := a.under[i]
		origin := declaration{cell: i + 1, exercise: e, role: given}
		isStub := e != nil && e.stub == i
		switch {
		case c.HasTag(notebook.TagSolution):
			for _, source := range solutionSources(c) {
				origin.role = solution
				a.code.add(withoutMain(source), origin)
				origin.role = own
				a.model.add(withoutMain(source), origin)
			}
		case c.Type != notebook.CodeCell:
		case isStub:
			a.code.add(program.NewCell(string(c.Source)), origin)
			e.check = inForce(a.code.named("main", func(d *declaration) bool { return d.cell == i+1 }), i+1)
			origin.role = own
			a.model.add(withoutMain(string(c.Source)), origin)
		case !c.HasTag("skip-execution") && !c.HasTag("raises-exception"):
			a.code.add(withoutMain(string(c.Source)), origin)
		}
	}
	a.model.imports = a.code.imports
}

// solutionSources returns the Go of a solution: the code cell itself, or the blocks of a fold.
func solutionSources(c notebook.Cell) []string {
	if c.Type == notebook.CodeCell {
		return []string{string(c.Source)}
	}
	fold := notebook.Markdown(string(c.Source), notebook.TagSolution, notebook.TagRunSolution)
	var sources []string
	for _, s := range notebook.New(fold).Solutions() {
		sources = append(sources, string(s.Code.Source))
	}
	// The answer comes first, and demonstrations after it. Here the last declaration of a name
	// wins, and that must be the answer's.
	slices.Reverse(sources)
	return sources
}

// withoutMain returns the part of a cell above its %%.
func withoutMain(source string) program.Cell {
	cell := program.NewCell(strings.ReplaceAll(source, "\r\n", "\n"))
	if at := cell.MainLine(); at >= 0 {
		return cell[:at]
	}
	return cell
}

// findAnswers works out which names are the student's to declare: those whose stubs call
// proof.Todo, and those that the solution adds or changes.
func (a *assignment) findAnswers(e *exercise) {
	e.answers = map[string]bool{}
	for _, d := range a.code.declarations {
		if d.exercise != e || d.isChecker() {
			continue
		}
		for _, name := range d.names {
			stubs := a.code.named(name, func(g *declaration) bool { return g.role == given && g.cell == e.stub+1 })
			givens := a.code.named(name, func(g *declaration) bool { return g.role == given })
			isStub := slices.Contains(stubs, d) && d.isToDo()
			isChanged := d.role == solution && stubs != nil && stubs[0].text != d.text
			isNew := d.role == solution && givens == nil
			if name != "main" && (isStub || isChanged || isNew) {
				e.answers[name] = true
			}
		}
	}
	e.ByHand = e.check == nil
}

// untaggedStub returns the index of a cell of the exercise that calls proof.Todo but lacks its tag, or −1.
func (a *assignment) untaggedStub(e *exercise) int {
	for i, c := range a.cells {
		if a.under[i] == e && c.CallsTodo() && i != e.stub {
			return i
		}
	}
	return -1
}

// checkedPoints returns the points of the exercises that checkers mark.
func (a *assignment) checkedPoints() (sum float64) {
	for _, e := range a.exercises {
		if !e.ByHand {
			sum += e.Points
		}
	}
	return sum
}
