// Package marking is the part of "kernelbook grade" that runs inside an answer's program.
// It gives package proof its seed, and carries proof's verdicts to the command.
//
// The command writes a [Request] to the program's standard input, and reads each [Event] from
// file descriptor 3. An event counts only if it holds the request's token. This package reads
// the token before any of the student's code runs, so printing cannot imitate an event.
package marking

import (
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// Variable is set in the environment of a program that is being marked.
	Variable = "KERNELBOOK_MARKING"

	// SeedVariable holds a seed for the draws of any other program, such as a test.
	SeedVariable = "KERNELBOOK_SEED"
)

// A Request is what the command tells the program.
type Request struct {
	Token  string
	Seed   string
	Memory int64 // the limit, in bytes
}

// An Event is one line of the program's report. One field besides Token is set.
type Event struct {
	Token       string
	Claim       *Claim
	Finished    bool // the checker ran to its end
	OutOfMemory bool
}

// A Claim is the outcome of one call of proof.Exercise, Check or Refute.
type Claim struct {
	Title    string
	Holds    bool
	ToDo     bool     // the answer called proof.Todo
	Drew     bool     // the steps drew something at random
	Mistakes []string // for the student, so without the expected values
	Hints    []string
}

var (
	request = Request{Seed: os.Getenv(SeedVariable)}
	events  *json.Encoder // nil unless the program is being marked
	sending sync.Mutex
)

func init() {
	if os.Getenv(Variable) == "" {
		return
	}
	err := json.NewDecoder(os.Stdin).Decode(&request)
	if err != nil {
		panic("marking: cannot read the request: " + err.Error())
	}
	events = json.NewEncoder(os.NewFile(3, "events"))
	go exitWithCommand(os.Stdin)
	go watchMemory(request.Memory)
}

// Seed returns the seed of the draws, or "" for the fixed one that notebooks use.
func Seed() string { return request.Seed }

// On reports whether the program is being marked.
func On() bool { return events != nil }

// Record reports the outcome of a claim.
func Record(c Claim) { send(Event{Claim: &c}) }

// Finish reports that the checker ran to its end.
func Finish() { send(Event{Finished: true}) }

func send(e Event) {
	if !On() {
		return
	}
	sending.Lock()
	defer sending.Unlock()
	e.Token = request.Token
	_ = events.Encode(e) // the command takes a missing event as a failure
}

// exitWithCommand ends the program when the command's end of the pipe closes. That happens
// even if the command is killed.
func exitWithCommand(pipe io.Reader) {
	_, _ = io.Copy(io.Discard, pipe)
	os.Exit(1)
}

// watchMemory ends the program once it holds more than limit bytes.
func watchMemory(limit int64) {
	// The collector works harder near the limit, so that garbage is not held against the answer.
	debug.SetMemoryLimit(limit / 4 * 3)
	// Endless recursion then ends quickly, as a stack overflow.
	debug.SetMaxStack(int(min(limit/8, 1<<30)))

	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(samples)
		held := samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64()
		if held > uint64(limit) {
			send(Event{OutOfMemory: true})
			os.Exit(1)
		}
	}
}
