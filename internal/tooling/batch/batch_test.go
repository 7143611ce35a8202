package batch

import (
	"fmt"
	"slices"
	"testing"
)

func TestMarksAreFoundInPrintedText(t *testing.T) {
	fence := fmt.Sprintf(FenceFormat, 3)
	printed := "before\n" + Mark(4021, 12) + "shown 1 2" + fence + "after"
	got := Marks.Split(printed, -1)
	want := []string{"before\n", "shown 1 2", "after"}
	if !slices.Equal(got, want) {
		t.Errorf("the text between the marks is %q, want %q", got, want)
	}
}

func TestAFenceIsToldFromAnOutputsMark(t *testing.T) {
	if !IsFence(fmt.Sprintf(FenceFormat, 3)) {
		t.Error("a fence is not recognised")
	}
	if IsFence(Mark(10, 0)) {
		t.Error("an output's mark is taken for a fence")
	}
}

func TestOnFollowsTheEnvironment(t *testing.T) {
	for value, want := range map[string]bool{"": false, "1": true} {
		t.Setenv(Variable, value)
		if On() != want {
			t.Errorf("with %s=%q, On is %v", Variable, value, !want)
		}
	}
}
