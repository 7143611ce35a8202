// Package program reads the Go code of a notebook: a cell as the user wrote it, and the
// main.go that GoNB puts together from the declarations of all the cells so far.
package program

import (
	"slices"
	"strings"
)

// commentPrefix lets a special command stand in a Go comment.
const commentPrefix = "//gonb:"

// A Cell is the lines of a code cell.
type Cell []string

// NewCell splits code into lines, as GoNB does.
func NewCell(code string) Cell { return strings.Split(code, "\n") }

func (c Cell) String() string { return strings.Join(c, "\n") }

// IsGo reports whether the cell is Go, and not the input of a command such as %%bash.
func (c Cell) IsGo() bool {
	if len(c) == 0 {
		return true
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(c[0], commentPrefix), " ")
	return !slices.Contains([]string{"%%writefile", "%%script", "%%bash", "%%sh", "%%gx"}, first)
}

// A Command is a line that starts with % or !, with the lines that continue it.
type Command struct {
	First, Last int    // indices into the cell
	Text        string // of the first line, from its % or ! on
}

// Name returns the command's first word, such as "%rm".
func (c Command) Name() string { return strings.Fields(c.Text)[0] }

// Commands returns the special commands of a Go cell.
func (c Cell) Commands() []Command {
	if !c.IsGo() {
		return nil
	}
	var commands []Command
	for i := 0; i < len(c); i++ {
		text := strings.TrimPrefix(c[i], commentPrefix)
		if len(text) < 2 || text[0] != '%' && text[0] != '!' {
			continue
		}
		first := i
		for i+1 < len(c) && strings.HasSuffix(c[i], `\`) {
			i++
		}
		commands = append(commands, Command{First: first, Last: i, Text: text})
	}
	return commands
}

// MainLine returns the index of the line, usually %%, that opens the body of main, or −1.
func (c Cell) MainLine() int { return slices.IndexFunc(c, opensMain) }

func opensMain(line string) bool {
	line = strings.TrimPrefix(line, commentPrefix)
	return line == "%%" || strings.HasPrefix(line, "%% ") || strings.HasPrefix(line, "%%\t") ||
		strings.HasPrefix(line, "%main")
}

// Go returns the Go file that GoNB makes of this cell alone. cellLine[i] is the index of the
// cell's line that gave the file's line i+1.
//
// The text must be the very same as GoNB's, because declarations are recognised by their text.
func (c Cell) Go() (file string, cellLine []int) {
	var text strings.Builder
	write := func(from int, lines string) {
		text.WriteString(lines)
		for range strings.Count(lines, "\n") {
			cellLine = append(cellLine, from)
		}
	}
	isCommand := map[int]bool{}
	for _, command := range c.Commands() {
		for i := command.First; i <= command.Last; i++ {
			isCommand[i] = true
		}
	}

	const openMain = "func main() {\n\tflag.Parse()\n"
	write(0, "package main\n\n")
	for i, line := range c {
		words := strings.Split(strings.TrimPrefix(line, commentPrefix), " ")
		switch {
		case opensMain(line):
			write(i, openMain)
		case words[0] == "%exec" && len(words) > 1:
			write(i, openMain+"\t"+words[1]+"()\n}\n")
		case !isCommand[i] && !strings.HasPrefix(line, "package"):
			write(i, line+"\n")
		}
	}
	if c.MainLine() >= 0 {
		write(c.lastLine(), "\n}\n")
	}
	return text.String(), cellLine
}

// lastLine returns the index of the last line that is not blank.
func (c Cell) lastLine() int {
	last := len(c) - 1
	for last > 0 && strings.TrimSpace(c[last]) == "" {
		last--
	}
	return last
}
