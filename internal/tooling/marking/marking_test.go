//go:build unix

package marking

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"testing"
	"time"
)

// The package reads its request as a program starts, so each test runs this binary again.
// roleVariable tells that process which answer to play.
const roleVariable = "MARKING_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case "finish":
		Record(Claim{Title: Seed(), Holds: On()})
		Finish()
	case "hoard":
		hoard := make([]byte, 128<<20)
		time.Sleep(time.Hour)
		runtime.KeepAlive(hoard)
	case "wait":
		time.Sleep(time.Hour)
	}
}

// answer is a program that is being marked.
type answer struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	events *os.File
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start starts an answer and sends it the request, as "kernelbook grade" does.
func start(t *testing.T, role string, request Request) answer {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only so that a fault cannot hang the test
	t.Cleanup(cancel)
	reader, writer, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { _ = reader.Close() })

	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = append(os.Environ(), Variable+"=1", roleVariable+"="+role)
	cmd.ExtraFiles = []*os.File{writer}
	stdin, err := cmd.StdinPipe()
	check(t, err)
	check(t, cmd.Start())
	check(t, writer.Close())
	check(t, json.NewEncoder(stdin).Encode(request))
	return answer{cmd: cmd, stdin: stdin, events: reader}
}

// expect waits for the answer to end, and checks its exit code and its events.
func (a answer) expect(t *testing.T, code int, want ...Event) {
	t.Helper()
	var got []Event
	decoder := json.NewDecoder(a.events)
	for {
		var e Event
		err := decoder.Decode(&e)
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, err)
		got = append(got, e)
	}
	err := a.cmd.Wait()
	if a.cmd.ProcessState.ExitCode() != code {
		t.Errorf("the answer ended with %v, want the exit code %d", err, code)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the events are %+v, want %+v", got, want)
	}
}

func TestAnAnswerGetsTheSeedAndReportsWithTheToken(t *testing.T) {
	a := start(t, "finish", Request{Token: "t", Seed: "seed", Memory: 1 << 30})
	a.expect(t, 0, Event{Token: "t", Claim: &Claim{Title: "seed", Holds: true}}, Event{Token: "t", Finished: true})
}

func TestAnAnswerEndsWhenItHoldsTooMuchMemory(t *testing.T) {
	a := start(t, "hoard", Request{Token: "t", Memory: 64 << 20})
	a.expect(t, 1, Event{Token: "t", OutOfMemory: true})
}

func TestAnAnswerEndsWithTheCommand(t *testing.T) {
	a := start(t, "wait", Request{Token: "t", Memory: 1 << 30})
	check(t, a.stdin.Close())
	a.expect(t, 1)
}

func TestAnyOtherProgramIsNotMarked(t *testing.T) {
	if On() {
		t.Error("On is true without a request")
	}
	Finish() // it must not panic for want of a pipe
}
