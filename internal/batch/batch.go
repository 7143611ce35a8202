// Package batch is the agreement between a cell's program and the runner that
// executes notebooks without a browser.
//
// Printed text and rich output reach Jupyter through different pipes, in no
// fixed order. So in a batch run the program prints a mark wherever it shows
// something and puts the same mark in that output's metadata, and the runner
// restores the program's order from the marks.
package batch

import (
	"fmt"
	"os"
	"regexp"
)

// Variable is set in the environment of a kernel that nobody is watching.
const Variable = "KERNELBOOK_BATCH"

// MarkKey names the mark in an output's metadata.
const MarkKey = "kernelbook_mark"

// Marks matches any mark.
var Marks = regexp.MustCompile("\x1eshown \\d+ \\d+\x1e")

// On reports whether this process is part of a batch run.
func On() bool { return os.Getenv(Variable) != "" }

// Mark returns the mark of a process's nth rich output.
func Mark(pid, n int) string { return fmt.Sprintf("\x1eshown %d %d\x1e", pid, n) }
