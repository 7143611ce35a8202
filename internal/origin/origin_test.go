package origin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// setPath sets the launcher's file for one test. The empty path means that there is no kernel.
func setPath(t *testing.T, file string) {
	before := path
	path = file
	t.Cleanup(func() {
		path = before
		written = Record{}
	})
}

func enterKernel(t *testing.T) { setPath(t, filepath.Join(t.TempDir(), "error.json")) }

func readRecord(t *testing.T) (r Record) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	err = json.Unmarshal(data, &r)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

type carrier struct {
	error
	made Stack
}

func (c carrier) Origin() Stack { return c.made }

func TestNothingIsRecordedOutsideAKernel(t *testing.T) {
	setPath(t, "")
	if stack := firstCellLine(); stack != nil {
		t.Errorf("got the stack\n%s", stack)
	}
	if Report("lost", nil) {
		t.Error("Report says that a launcher has the message")
	}
}

func TestAStackNeedsALineOfTheCell(t *testing.T) {
	enterKernel(t)
	if stack := Here(); stack != nil {
		t.Errorf("a call from outside the cell has the stack\n%s", stack)
	}
	function, rest, _ := strings.Cut(firstCellLine().String(), "\n\t")
	place, _, _ := strings.Cut(rest, "\n")
	if !strings.HasSuffix(function, ".firstCellLine") || !strings.Contains(place, "/main_test.go:") {
		t.Errorf("the innermost call is %q at %q, want firstCellLine in main_test.go", function, place)
	}
}

func TestSameLineComparesOnlyTheCellsLine(t *testing.T) {
	enterKernel(t)
	first := firstCellLine()
	if !first.SameLine(firstCellLine()) {
		t.Error("one line of the cell, reached from two places, counts as two")
	}
	if first.SameLine(secondCellLine()) {
		t.Error("two lines of the cell count as one")
	}
}

func TestOfFindsTheStackInAWrappedError(t *testing.T) {
	enterKernel(t)
	made := firstCellLine()
	wrapped := fmt.Errorf("later: %w", carrier{error: errors.New("first"), made: made})
	if got := Of(wrapped); made == nil || !slices.Equal(got, made) {
		t.Errorf("got\n%swant\n%s", got, made)
	}
}

func TestTheLastErrorIsKeptUntilOneIsFinal(t *testing.T) {
	enterKernel(t)
	made := firstCellLine()
	Announce(carrier{error: errors.New("first"), made: made})
	Announce(carrier{error: errors.New("second"), made: made})
	want := Record{Message: "second", Stack: made.String()}
	if got := readRecord(t); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	if !Report("final", made) {
		t.Error("Report says that no launcher has the message")
	}
	Announce(carrier{error: errors.New("too late"), made: made})
	want = Record{Message: "final", Stack: made.String(), Final: true}
	if got := readRecord(t); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReportSaysWhenItCannotWrite(t *testing.T) {
	setPath(t, filepath.Join(t.TempDir(), "no such folder", "error.json"))
	if Report("lost", nil) {
		t.Error("Report says that a launcher has the message")
	}
}
