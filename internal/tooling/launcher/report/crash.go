package report

import (
	"regexp"
	"strconv"
	"strings"
)

// crashStart matches the first line that Go's runtime prints when it ends a program.
var crashStart = regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: goroutine stack exceeds |runtime: out of memory)`)

// CrashStart returns where a crash dump starts in a piece of standard error, or −1.
func CrashStart(text string) int {
	if found := crashStart.FindStringIndex(text); found != nil {
		return found[0]
	}
	return -1
}

var (
	// stacksStart matches the end of a dump's messages.
	stacksStart = regexp.MustCompile(`\n\n(goroutine \d+ |runtime stack:)`)

	// messageStart matches the start of each message. A panic that is recovered and raised again has several.
	messageStart = regexp.MustCompile(`(?m)^\t?(panic|fatal error): `)

	// messageEnd matches what the runtime adds to a message.
	messageEnd = regexp.MustCompile(`( \[recovered(, repanicked)?\])?(\n\[signal .*)?$`)
)

// A crash is a dump of Go's runtime, taken apart.
type crash struct {
	before  string // what the program itself wrote, which only looked like the dump's start
	message string
	stacks  string
}

// parseCrash returns false if the text is no dump after all.
func parseCrash(dump string) (crash, bool) {
	end := stacksStart.FindStringIndex(dump)
	if end == nil {
		return crash{}, false
	}
	starts := messageStart.FindAllStringIndex(dump[:end[0]], -1)
	if starts == nil {
		return crash{}, false
	}
	c := crash{stacks: dump[end[0]:]}
	for _, start := range starts {
		if dump[start[0]] != '\t' && !strings.HasPrefix(dump, "runtime: ") {
			c.before = dump[:start[0]]
		}
	}
	message := dump[starts[len(starts)-1][1]:end[0]]
	message = messageEnd.ReplaceAllString(message, "")
	c.message = strings.ReplaceAll(message, "\n\t", "\n") // the runtime indents a message's later lines
	return c, true
}

// OwnText returns the part of some withheld standard error that is not a crash dump.
func OwnText(withheld string) string {
	if c, isCrash := parseCrash(withheld); isCrash {
		return c.before
	}
	return withheld
}

// cellFrame matches a call in the cell's own file. GoNB may have put a label before the path.
var cellFrame = regexp.MustCompile(`(?m)^\t.*\bgonb_\w+/main(?:_test)?\.go:(\d+)`)

// cellFrames returns the lines of main.go in the first stack that has any, innermost first.
func cellFrames(stacks string) []int {
	var lines []int
	for stack := range strings.SplitSeq(stacks, "\n\n") {
		for _, found := range cellFrame.FindAllStringSubmatch(stack, -1) {
			line, _ := strconv.Atoi(found[1]) // they are digits
			lines = append(lines, line)
		}
		if lines != nil {
			break
		}
	}
	return lines
}
