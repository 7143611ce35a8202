package grade

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A writing is a cell that a student added or changed, to be read by a person.
type writing struct {
	Cell     int
	Text     string
	IsCode   bool
	Pictures []picture
}

// newSubmission sorts the cells of a student's copy under the exercises.
func (a *assignment) newSubmission(nb *notebook.Notebook) *submission {
	s := &submission{code: new(code)}
	answers := map[*exercise]*answer{}
	for _, e := range a.exercises {
		answers[e] = &answer{Exercise: e}
		s.Answers = append(s.Answers, answers[e])
	}

	var under *exercise // of the latest cell that is the lecturer's
	hasSolutions := false
	for i, c := range nb.Cells {
		at := a.original(c)
		if at >= 0 {
			s.matched++
			under = a.under[at]
		}
		if at >= 0 && a.cells[at].HasTag(notebook.TagSolution) {
			hasSolutions = true
			continue
		}
		if at < 0 && c.Type != notebook.CodeCell {
			under = a.citedExercise(c, under)
		}

		if c.Type == notebook.CodeCell {
			origin := declaration{cell: i + 1, exercise: under, role: copied}
			if at < 0 || under != nil && under.stub == at {
				origin.role = own
			}
			s.code.add(withoutMain(string(c.Source)), origin)
		}

		if text(c) == "" || at >= 0 && text(c) == text(a.cells[at]) {
			continue
		}
		w := writing{Cell: i + 1, Text: clip(text(c), 50_000), IsCode: c.Type == notebook.CodeCell}
		w.Pictures = pictures(c)
		switch {
		case under != nil:
			answers[under].Writings = append(answers[under].Writings, w)
		case !w.IsCode:
			s.Other = append(s.Other, w)
		}
	}

	if s.matched == 0 {
		if !a.isAnsweredIn(s.code) {
			return unread("", errors.New("it is not a copy of this assignment, and declares none of its answers"))
		}
		s.Notes = append(s.Notes, "It has none of the assignment's cells, so its answers were found by their names.")
	}
	if hasSolutions {
		s.Notes = append(s.Notes, "It holds solution cells of the lecturer's notebook, which were ignored.")
	}
	return s
}

func text(c notebook.Cell) string { return strings.TrimSpace(string(c.Source)) }

// original returns the index of the lecturer's cell of which c is a copy, or −1. Some editors
// give cells new ids, so an unchanged cell is also known by its text, if no other has that text.
func (a *assignment) original(c notebook.Cell) int {
	at := slices.IndexFunc(a.cells, func(o notebook.Cell) bool { return c.ID != "" && o.ID == c.ID })
	if at >= 0 {
		return at
	}
	isSame := func(o notebook.Cell) bool { return text(o) == text(c) && !o.HasTag(notebook.TagSolution) }
	at = slices.IndexFunc(a.cells, isSame)
	if at < 0 || text(c) == "" || slices.ContainsFunc(a.cells[at+1:], isSame) {
		return -1
	}
	return at
}

var citation = regexp.MustCompile(`^[#*_\s]*(\pL+ (?:[A-Za-z]\.)?\d+(?:\.\d+)*[a-z]?)\b`)

// citedExercise returns the exercise with whose label a cell starts, or else the fallback.
func (a *assignment) citedExercise(c notebook.Cell, fallback *exercise) *exercise {
	match := citation.FindStringSubmatch(text(c))
	for _, e := range a.exercises {
		if match != nil && strings.EqualFold(match[1], e.Label) {
			return e
		}
	}
	return fallback
}

// isAnsweredIn reports whether c declares the answer to any exercise.
func (a *assignment) isAnsweredIn(c *code) bool {
	for _, d := range c.declarations {
		for _, name := range d.names {
			if a.isAnswer(name) {
				return true
			}
		}
	}
	return false
}

func (a *assignment) isAnswer(name string) bool {
	return slices.ContainsFunc(a.exercises, func(e *exercise) bool { return e.answers[name] })
}
