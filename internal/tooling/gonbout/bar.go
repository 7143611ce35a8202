package gonbout

import (
	_ "embed"
	"fmt"
	"html"
	"math"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/tooling/batch"
)

//go:embed bar.html
var barHTML string

var bars = &board{delay: time.Second, period: 200 * time.Millisecond, draw: drawInCell}

func init() {
	if InNotebook() && !batch.On() {
		progress.Install(bars.open)
	}
}

// A board shows one bar, for the oldest work in hand: a search, and not each
// of the fits inside it.
type board struct {
	delay, period time.Duration
	draw          func(html string) // "" clears the bar

	mu       sync.Mutex
	work     []*bar // oldest first
	watching bool
	visible  *bar
}

type bar struct {
	board *board
	label string
	start time.Time
	done  atomic.Uint64 // the bits of a float64
}

func (b *board) open(label string) progress.Bar {
	b.mu.Lock()
	defer b.mu.Unlock()
	w := &bar{board: b, label: label, start: time.Now()}
	b.work = append(b.work, w)
	if !b.watching {
		b.watching = true
		go b.watch()
	}
	return w
}

func (w *bar) Set(done float64) { w.done.Store(math.Float64bits(done)) }

func (w *bar) Close() {
	b := w.board
	b.mu.Lock()
	defer b.mu.Unlock()
	b.work = slices.DeleteFunc(b.work, func(other *bar) bool { return other == w })
	if b.visible == w {
		b.clear()
	}
}

// watch redraws the bar until no work is left. An interrupt would end the
// program with the bar still showing, so it is caught, and raised again once
// the bar is gone.
func (b *board) watch() {
	tick := time.NewTicker(b.period)
	defer tick.Stop()
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt)
	for working := true; working && len(interrupt) == 0; working = b.refresh() {
		<-tick.C
	}
	signal.Stop(interrupt)
	if len(interrupt) > 0 {
		b.hide()
		if self, err := os.FindProcess(os.Getpid()); err == nil {
			_ = self.Signal(os.Interrupt) // on failure GoNB kills the cell
		}
	}
}

// refresh draws the oldest work, if it is old enough, and reports whether there is any.
func (b *board) refresh() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.work) == 0 {
		b.watching = false
		return false
	}
	w := b.work[0]
	if elapsed := time.Since(w.start); elapsed >= b.delay {
		b.visible = w
		b.draw(render(w.label, math.Float64frombits(w.done.Load()), elapsed))
	}
	return true
}

// hide abandons all work in hand.
func (b *board) hide() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.work = nil
	if b.visible != nil {
		b.clear()
	}
}

func (b *board) clear() {
	b.visible = nil
	b.draw("")
}

func render(label string, done float64, elapsed time.Duration) string {
	value, status := "", elapsed.Truncate(time.Second).String()
	if done > 0 { // otherwise the bar only shows that work goes on
		percent := int(100 * min(done, 1))
		value, status = fmt.Sprintf(` value="%d"`, percent), fmt.Sprintf("%d%% · %s", percent, status)
	}
	return fmt.Sprintf(barHTML, value, html.EscapeString(label), status)
}

var barID = sync.OnceValue(gonbui.UniqueId)

func drawInCell(html string) {
	data := &protocol.DisplayData{DisplayID: barID()}
	if html != "" {
		data.Data = map[protocol.MIMEType]any{protocol.MIMETextHTML: html}
	}
	send(data)
}
