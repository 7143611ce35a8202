// Package batch is the agreement between a cell's program and the runner that
// executes notebooks without a browser.
//
// Printed text and rich output reach Jupyter through different pipes, in no
// fixed order. So in a batch run the program prints a mark wherever it shows
// something and puts the same mark in that output's metadata, and the runner
// restores the program's order from the marks.
//
// What a cell shows through GoNB's own packages has no mark. The launcher adds a fence after
// each such call: an empty output whose mark also places the unmarked outputs before it.
package batch

import (
	"fmt"
	"os"
	"regexp"
	"strings"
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

// FenceFormat makes the mark of a program's nth fence, in which 0 stands for the process.
const FenceFormat = "\x1eshown 0 %d\x1e"

// IsFence reports whether a mark is that of a fence.
func IsFence(mark string) bool { return strings.HasPrefix(mark, "\x1eshown 0 ") }
