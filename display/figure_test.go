package display

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

func TestKMLTryReturnsTheErrorsOfThisPackage(t *testing.T) {
	for want, mistake := range map[string]func(){
		"display: the range is [2, 1]":        func() { requireRange(2, 1) },
		"display: the figure is a zero value": func() { Figure{}.render() },
		"display: there is no panel 2":        func() { Plot("", "").Panel(2).Gonum() },
	} {
		got := fmt.Sprint(kml.Try(mistake))
		if !strings.HasPrefix(got, want) {
			t.Errorf("kml.Try returned %q, want it to start with %q", got, want)
		}
	}
}

func TestAFigureKeepsALibraryErrorFromItsCallback(t *testing.T) {
	frame := func(n int) Figure { return Scatter(datasets.Moons(n, 0, 1).X, nil) }
	got := fmt.Sprint(Slider("n", []int{10, -1}, frame).Err())
	if !strings.HasPrefix(got, "datasets: Moons needs") {
		t.Errorf("the slider's error is %q, want that of Moons", got)
	}
}

func TestAFigureLetsAnyOtherPanicThrough(t *testing.T) {
	own := errors.New("the caller's own")
	defer func() {
		got, _ := recover().(error)
		if !errors.Is(got, own) {
			t.Errorf("recovered %v, want the callback's own panic", got)
		}
	}()
	Slider("n", []int{1}, func(int) Figure { panic(own) })
}
