package program

import (
	"strconv"
	"strings"
)

// Notes is what an instrumented program wrote about its run.
type Notes struct {
	Started  bool         // its imports were initialised
	Computed map[int]bool // the variables that it computed, as indices into File.Decls
	ExitLine int          // the line of main.go that ended it on purpose, or 0
}

// ParseNotes reads the file at Options.NotesPath.
func ParseNotes(text string) Notes {
	notes := Notes{Computed: map[int]bool{}}
	for line := range strings.Lines(text) {
		event, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		number, _ := strconv.Atoi(argument) // "start" has none
		switch event {
		case "start":
			notes.Started = true
		case "computed":
			notes.Computed[number] = true
		case "exit":
			notes.ExitLine = number
		}
	}
	return notes
}

// Unfinished returns the variable that the program was computing when it ended, if any.
// order is that of its [Instrumented].
func (n Notes) Unfinished(order []int) (index int, found bool) {
	for _, index := range order {
		if n.Started && !n.Computed[index] {
			return index, true
		}
	}
	return 0, false
}
