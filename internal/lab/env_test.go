package lab

import (
	"errors"
	"io"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAnUnfinishedPartIsMadeAgain(t *testing.T) {
	e := &Env{Home: t.TempDir(), log: io.Discard}
	dir, builds := e.dir("part", "recipe"), 0
	build := func() error {
		builds++
		return writeFiles(dir, map[string]string{"whole": ""})
	}
	if err := writeFiles(dir, map[string]string{"left by a killed set-up": ""}); err != nil {
		t.Fatal(err)
	}
	if err := e.ensure(dir, "", func() error { return errors.Join(build(), syscall.ENOSPC) }); !errors.Is(err, syscall.ENOSPC) || exists(dir) {
		t.Errorf("a failed set-up gave %v, or left its folder", err)
	}
	if err := errors.Join(e.ensure(dir, "", build), e.ensure(dir, "", build)); err != nil || builds != 2 || exists(filepath.Join(dir, "left by a killed set-up")) {
		t.Errorf("after %d builds: %v", builds, err)
	}
}
