package progress

import (
	"context"
	"fmt"
	"testing"

	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestReportsRiseAndEndAtOne(t *testing.T) {
	var heard []float64
	w := Watcher{Report: func(done float64) { heard = append(heard, done) }}
	w.Run("work", func(poll Poll) {
		poll(0.25)
		poll(0.1)
		Part(poll, 0.5, 1)(0.5)
		CancelOnly(poll)(1)
	})
	testkit.Equal(t, "the reports", heard, []float64{0.25, 0.75, 1})
}

type recorder struct{ events *[]string }

func (r recorder) Set(done float64) { *r.events = append(*r.events, fmt.Sprint(done)) }
func (r recorder) Close()           { *r.events = append(*r.events, "closed") }

func TestCancellingFailsAndClosesTheBar(t *testing.T) {
	var events []string
	Install(func(string) Bar { return recorder{events: &events} })
	defer opener.Store(nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	work := func(poll Poll) {
		poll(0.5)
		cancel()
		CancelOnly(poll)(0)
	}
	testkit.Fails(t, func() { Watcher{Context: ctx}.Run("Fitting", work) }, "Fitting was stopped")
	testkit.Equal(t, "what the bar was told", events, []string{"0.5", "closed"})
}
