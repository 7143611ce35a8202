package lab

import (
	"errors"
	"io"
	"path/filepath"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnUnfinishedPartIsMadeAgain(t *testing.T) {
	e := &Env{Home: t.TempDir(), log: io.Discard}
	dir := e.dir("part", "recipe")
	must(t, writeFiles(dir, map[string]string{"left by a killed set-up": ""}))

	must(t, e.ensure(dir, "", func() error { return writeFiles(dir, map[string]string{"whole": ""}) }))
	if !exists(filepath.Join(dir, "whole")) {
		t.Error("the part was not built")
	}
	if exists(filepath.Join(dir, "left by a killed set-up")) {
		t.Error("the part still holds a file of the killed set-up")
	}
}

func TestAFinishedPartIsKept(t *testing.T) {
	e := &Env{Home: t.TempDir(), log: io.Discard}
	builds := 0
	for range 2 {
		must(t, e.ensure(e.dir("part", "recipe"), "", func() error {
			builds++
			return nil
		}))
	}
	if builds != 1 {
		t.Errorf("the part was built %d times, want once", builds)
	}
}

func TestAFailedPartIsRemoved(t *testing.T) {
	e := &Env{Home: t.TempDir(), log: io.Discard}
	dir := e.dir("part", "recipe")
	err := e.ensure(dir, "", func() error {
		must(t, writeFiles(dir, map[string]string{"half": ""}))
		return syscall.ENOSPC
	})
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got the error %v, want that of the build", err)
	}
	if exists(dir) {
		t.Error("the failed set-up left its folder")
	}
}
