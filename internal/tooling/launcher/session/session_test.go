package session

import (
	"slices"
	"strings"
	"testing"
)

func TestBeginForgetsTheLastCell(t *testing.T) {
	s := Session(t.TempDir())
	if err := s.RecordBuild(Build{Source: "package main"}); err != nil {
		t.Fatal(err)
	}
	s.Interrupt()
	ctx, stop := s.UntilInterrupted()
	defer stop()
	<-ctx.Done()
	if s.Outcome().Build.Source != "package main" {
		t.Fatal("the build was not recorded")
	}

	if err := s.Begin(Request{Failed: []string{"var a"}}); err != nil {
		t.Fatal(err)
	}
	if s.Outcome().Build.Source != "" || s.Interrupted() {
		t.Error("the last cell is still recorded")
	}
	if r, err := s.Request(); err != nil || !slices.Equal(r.Failed, []string{"var a"}) {
		t.Errorf("the request is %+v, %v", r, err)
	}
}

func TestCellFlagsDropOnlyWhatAWorkspaceRefuses(t *testing.T) {
	flags := CellFlags("-mod=mod --modfile=x.mod -modcacherw -trimpath")
	if strings.Contains(flags, "mod=") || strings.Contains(flags, "x.mod") {
		t.Errorf("%q has a flag that a workspace refuses", flags)
	}
	if !strings.Contains(flags, "-modcacherw -trimpath") {
		t.Errorf("%q lacks the user's other flags", flags)
	}
}
