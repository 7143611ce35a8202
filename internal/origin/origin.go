// Package origin remembers which line of a cell made an error.
//
// An error can travel along a chain of calls, or wait in a variable, before anything
// fails with it. The stack at that moment shows a line that is correct. So errors
// carry the stack at which they were made, and the library hands that stack to the
// kernel's launcher, in a file, just before it fails.
//
// Outside a cell of our kernel, this package records nothing.
package origin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
)

// Variable names the environment variable that holds the path of the file.
const Variable = "KERNELBOOK_ERROR_FILE"

var path = os.Getenv(Variable)

// A Record is the file's content: the error that was raised last.
type Record struct {
	Message string
	Stack   string // laid out as in a goroutine dump
	Final   bool   // the program ended with this error, and did not print it
}

// A Stack is the calls that were in progress, innermost first. It is nil if it is not known.
type Stack []uintptr

// Here returns the caller's stack. It returns nil if none of the calls is the cell's own,
// as on a helper goroutine of the library.
func Here() Stack {
	if path == "" {
		return nil
	}
	stack := make(Stack, 128)
	stack = stack[:runtime.Callers(2, stack)]
	if stack.cellLine() == 0 {
		return nil
	}
	return stack
}

// cellLine returns the line of the innermost call in the cell's own file, or 0.
func (s Stack) cellLine() int {
	for _, f := range s.frames() {
		if strings.HasSuffix(f.File, "/main.go") || strings.HasSuffix(f.File, "/main_test.go") {
			return f.Line
		}
	}
	return 0
}

// SameLine reports whether two stacks would blame the same line of the cell.
func (s Stack) SameLine(other Stack) bool { return s.cellLine() == other.cellLine() }

// A Carrier is an error that knows where it was made.
type Carrier interface {
	error
	Origin() Stack
}

// Of returns the stack at which err was made, or else the caller's.
func Of(err error) Stack {
	var carrier Carrier
	if errors.As(err, &carrier) && carrier.Origin() != nil {
		return carrier.Origin()
	}
	return Here()
}

func (s Stack) frames() []runtime.Frame {
	var list []runtime.Frame
	frames := runtime.CallersFrames(s)
	for more := len(s) > 0; more; {
		var f runtime.Frame
		f, more = frames.Next()
		list = append(list, f)
	}
	return list
}

// String gives two lines for each call: the function, and then its file and line.
func (s Stack) String() string {
	var b strings.Builder
	for _, f := range s.frames() {
		fmt.Fprintf(&b, "%s\n\t%s:%d\n", f.Function, f.File, f.Line)
	}
	return b.String()
}

// Announce tells the launcher of an error that the caller is about to panic with.
// If the panic is recovered, the launcher ignores it.
func Announce(err Carrier) {
	if path != "" {
		write(Record{Message: err.Error(), Stack: err.Origin().String()})
	}
}

// Report hands the launcher the error with which the program is about to exit.
// If it returns false, no launcher has it, and the caller must print the message.
func Report(message string, at Stack) bool {
	return path != "" && write(Record{Message: message, Stack: at.String(), Final: true})
}

var (
	writing sync.Mutex
	written Record
)

func write(r Record) (ok bool) {
	writing.Lock()
	defer writing.Unlock()
	if r == written || written.Final { // each link of a chain raises the same error again
		return true
	}
	data, err := json.Marshal(r)
	if err != nil || os.WriteFile(path, data, 0o600) != nil {
		return false
	}
	written = r
	return true
}
