package fail

import (
	"errors"
	"io"
	"testing"
)

func TestTryReturnsTheErrorAndKeepsItsCause(t *testing.T) {
	err := Try(func() { Now("reading row %d: %w", 3, io.EOF) })
	if !errors.Is(err, io.EOF) || err.Error() != "kml: reading row 3: EOF" {
		t.Errorf("got %v", err)
	}
	err = Try(func() { If(io.EOF) })
	if !errors.Is(err, io.EOF) || err.Error() != "EOF" {
		t.Errorf("got %v", err)
	}
	err = Try(func() { If(nil) })
	if err != nil {
		t.Errorf("got %v without a failure", err)
	}
}

func TestTryLetsOtherPanicsPass(t *testing.T) {
	mine := errors.New("mine")
	defer func() {
		cause, _ := recover().(error)
		if !errors.Is(cause, mine) {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = Try(func() { panic(mine) })
}
