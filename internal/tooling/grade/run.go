package grade

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/marking"
)

// A trace is what one run of a program showed.
type trace struct {
	claims      []marking.Claim
	finished    bool
	outOfMemory bool
	timedOut    bool
	stderr      string // its end
	took        time.Duration
}

// run runs the program that was built in dir, within the job's limits.
func (j Job) run(ctx context.Context, dir string) (trace, error) {
	limited, cancel := context.WithTimeout(ctx, j.Time)
	defer cancel()
	var stderr crashWriter
	cmd := command(limited, filepath.Join(dir, binaryName))
	cmd.Dir = filepath.Dir(j.Notebook) // where the lecturer's data files are
	cmd.Stderr = &stderr
	// The lecturer's environment may hold secrets, so the program gets little of it.
	cmd.Env = []string{marking.Variable + "=1", "HOME=" + dir, "TMPDIR=" + dir, "GOTRACEBACK=none"}
	for _, name := range []string{"PATH", "KERNELBOOK_CPU"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}

	stdin, err := cmd.StdinPipe() // it stays open: the program ends when it closes
	if err != nil {
		return trace{}, err
	}
	events, eventWriter, err := os.Pipe()
	if err != nil {
		return trace{}, err
	}
	defer func() { _ = events.Close() }()
	cmd.ExtraFiles = []*os.File{eventWriter}

	start := time.Now()
	err = cmd.Start()
	_ = eventWriter.Close() // the program has its own copy
	if err != nil {
		return trace{}, err
	}
	request := marking.Request{Token: rand.Text(), Seed: j.Seed, Memory: int64(j.Memory) << 20}
	_ = json.NewEncoder(stdin).Encode(request) // if the program has died, its trace says so
	read := make(chan trace)
	go func() { read <- readEvents(events, request.Token) }()

	_ = cmd.Wait()     // only the events count, because an answer can exit with any code
	_ = killGroup(cmd) // usually nothing is left
	timedOut := limited.Err() != nil
	_ = events.SetReadDeadline(time.Now().Add(5 * time.Second)) // in case a process has left the group

	t := <-read
	t.timedOut = timedOut && !t.finished
	t.stderr = string(stderr.tail)
	t.took = time.Since(start)
	return t, ctx.Err()
}

// readEvents collects the events that hold the token.
func readEvents(r io.Reader, token string) (t trace) {
	const mostClaims = 10_000
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		var e marking.Event
		err := json.Unmarshal(lines.Bytes(), &e)
		if err != nil || e.Token != token {
			continue
		}
		// A failure is kept however many claims came before it.
		if e.Claim != nil && (len(t.claims) < mostClaims || !e.Claim.Holds && t.claims[len(t.claims)-1].Holds) {
			t.claims = append(t.claims, *e.Claim)
		}
		t.finished = t.finished || e.Finished
		t.outOfMemory = t.outOfMemory || e.OutOfMemory
	}
	return t
}

// A crashWriter keeps the end of what is written to it, where Go reports a crash.
type crashWriter struct{ tail []byte }

func (w *crashWriter) Write(p []byte) (int, error) {
	const kept = 64 << 10
	w.tail = append(w.tail, p...)
	w.tail = w.tail[max(0, len(w.tail)-kept):]
	return len(p), nil
}

var crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// result judges a trace. expected lists the titles of the claims that must have held.
func (j Job) result(t trace, expected []string) result {
	held := map[string]bool{}
	for _, c := range t.claims {
		switch {
		case c.ToDo:
			return failed(unanswered, "It still calls proof.Todo.")
		case !c.Holds:
			r := failed(wrong, c.Mistakes...)
			r.Hints = c.Hints
			return r
		}
		held[c.Title] = true
	}

	crash := crashLine.FindString(t.stderr)
	switch {
	case t.outOfMemory || strings.HasPrefix(crash, "fatal error") && strings.Contains(crash, "memory"):
		return failed(tooLarge, fmt.Sprintf("It needed more than %d MiB.", j.Memory))
	case t.timedOut:
		return failed(tooSlow, fmt.Sprintf("It was stopped after %v.", j.Time))
	case !t.finished && strings.Contains(crash, "proof.Todo"):
		return failed(unanswered, "It still calls proof.Todo.")
	case !t.finished && strings.HasPrefix(crash, "panic: course: the answer"):
		return failed(wrong, "It does not have the parameters and results of the stub.")
	case !t.finished && crash != "":
		return failed(crashed, crash)
	case !t.finished:
		return failed(crashed, "It ended the program before the checker had finished.")
	}
	for _, title := range expected {
		if !held[title] {
			return failed(wrong, fmt.Sprintf("The checker did not reach “%s”.", title))
		}
	}
	return result{Verdict: correct}
}
