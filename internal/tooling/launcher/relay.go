package launcher

import (
	"os"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/program"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/report"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/session"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
)

// StackVariable is set to make every report end with the full stack.
const StackVariable = "KERNELBOOK_STACK"

// A relay passes messages between Jupyter and GoNB. One goroutine runs all its methods.
type relay struct {
	jupyter, gonb wire.Sockets
	session       session.Session
	notebook      *report.Notebook
	batch         bool // nobody is watching
	alwaysFull    bool // see StackVariable

	running  *execution     // the cell that GoNB has, or nil
	waiting  []wire.Message // the execute requests that follow it
	lastFull string         // what %stack shows
}

// An execution is a cell on its way through GoNB.
type execution struct {
	request     wire.Message // as Jupyter sent it
	plan        plan
	stderr      stderrFilter
	interrupted bool
	failure     string // GoNB's message, or "" if the cell has not failed

	// A cell ends with two messages. They travel on different sockets, so either may come first.
	reply, idle *wire.Message
}

func newRelay(jupyter, gonb wire.Sockets, s session.Session) *relay {
	r := &relay{jupyter: jupyter, gonb: gonb, session: s, notebook: report.NewNotebook()}
	r.setMode(false, false)
	return r
}

func (r *relay) setMode(batch, alwaysFull bool) {
	r.batch = batch
	r.alwaysFull = alwaysFull
	switch {
	case alwaysFull:
		r.notebook.MoreHint = "In full:"
	case batch:
		r.notebook.MoreHint = "For the full report, set " + StackVariable + "=1."
	default:
		r.notebook.MoreHint = "For the full report, run %stack in a new cell."
	}
}

// run returns when GoNB has ended.
func (r *relay) run(interrupts <-chan os.Signal) {
	for {
		var m wire.Message
		var open bool
		var handle func(wire.Message)
		select {
		case m, open = <-r.jupyter.Shell.Received:
			handle = r.shellRequest
		case m, open = <-r.jupyter.Control.Received:
			handle = r.controlRequest
		case m, open = <-r.jupyter.Stdin.Received:
			handle = r.gonb.Stdin.Send
		case m, open = <-r.gonb.Shell.Received:
			handle = r.shellReply
		case m, open = <-r.gonb.Control.Received:
			handle = r.jupyter.Control.Send
		case m, open = <-r.gonb.Stdin.Received:
			handle = r.jupyter.Stdin.Send
		case m, open = <-r.gonb.IOPub.Received:
			handle = r.output
		case <-interrupts: // some clients send a signal, whatever the kernel's specification says
			m, open = wire.New("interrupt_request", wire.Content{}), true
			handle = r.controlRequest
		}
		if !open {
			break
		}
		handle(m)
	}
	for m := range r.gonb.Shell.Received { // the reply to a shutdown
		r.shellReply(m)
	}
}

func (r *relay) shellRequest(m wire.Message) {
	if m.Type != "execute_request" {
		r.gonb.Shell.Send(m)
		return
	}
	r.waiting = append(r.waiting, m)
	r.startNext()
}

func (r *relay) controlRequest(m wire.Message) {
	if m.Type == "interrupt_request" && r.running != nil {
		r.running.interrupted = true
		r.session.Interrupt() // GoNB interrupts a program, but not its build
	}
	r.gonb.Control.Send(m)
}

// startNext sends GoNB the next cell, if there is one and GoNB is free.
func (r *relay) startNext() {
	if r.running != nil || len(r.waiting) == 0 {
		return
	}
	request := r.waiting[0]
	r.waiting = r.waiting[1:]
	cell := program.NewCell(request.Text("code"))
	p := planCell(cell, r.batch)
	if err := r.session.Begin(r.notebook.Begin(cell)); err != nil {
		p = plan{refusal: "The kernel cannot write its files: " + err.Error() + "\nFree some space, and restart it."}
	}
	r.running = &execution{request: request, plan: p}

	// GoNB crashes on a request that lacks these flags. The defaults are the protocol's.
	content := request.Content()
	silent := content["silent"] == true
	storeHistory := content["store_history"] != false && !silent
	r.gonb.Shell.Send(request.With(wire.Content{"code": p.code, "silent": silent, "store_history": storeHistory}))
}

// isRunning reports whether m belongs to the running cell.
func (r *relay) isRunning(m wire.Message) bool {
	return r.running != nil && m.ParentID == r.running.request.ID
}

func (r *relay) shellReply(m wire.Message) {
	switch {
	case m.Type == "interrupt_reply" || m.Type == "shutdown_reply": // GoNB sends these on the wrong socket
		r.jupyter.Control.Send(m)
	case r.isRunning(m):
		r.running.reply = &m
		r.finish()
	default:
		r.jupyter.Shell.Send(m)
	}
}

func (r *relay) output(m wire.Message) {
	if !r.isRunning(m) {
		r.jupyter.IOPub.Send(m)
		return
	}
	e := r.running
	switch {
	case m.Type == "execute_input":
		count, _ := m.Content()["execution_count"].(float64)
		r.notebook.Number(int(count))
		r.jupyter.IOPub.Send(m.With(wire.Content{"code": e.request.Text("code")}))
		if warnings := r.notebook.Warnings(); warnings != nil {
			text := strings.Join(warnings, "\n") + "\n"
			r.jupyter.IOPub.Send(e.request.Output("stream", wire.Content{"name": "stderr", "text": text}))
		}
	case m.Type == "stream":
		r.publish(e.stderr.pass(m))
	case m.Type == "error":
		e.failure = m.Text("evalue")
	case m.IsIdle():
		e.idle = &m
		r.finish()
	default:
		r.jupyter.IOPub.Send(m)
	}
}

func (r *relay) publish(outputs []wire.Message) {
	for _, m := range outputs {
		r.jupyter.IOPub.Send(m)
	}
}

// finish ends the running cell, once both of its last messages have come.
func (r *relay) finish() {
	e := r.running
	if e.reply == nil || e.idle == nil {
		return
	}
	rest, crash := e.stderr.end(e.failure)
	r.publish(rest)
	if e.plan.showsStack {
		r.showStack(e.request)
	}

	reply := *e.reply
	if lines := r.judge(e, crash); lines != nil {
		content := errorContent(lines)
		r.jupyter.IOPub.Send(e.request.Output("error", content))
		reply = reply.With(content)
	}
	r.jupyter.Shell.Send(reply)
	r.jupyter.IOPub.Send(*e.idle)

	if e.interrupted {
		r.abortWaiting()
	}
	r.running = nil
	r.startNext()
}

// judge records how a cell ended. It returns the report's lines, or nil if the cell succeeded.
func (r *relay) judge(e *execution, crash string) []string {
	if e.plan.refusal != "" {
		return []string{e.plan.refusal}
	}
	outcome := r.session.Outcome()
	if e.reply.Text("status") != "error" {
		r.notebook.Succeeded(outcome)
		return nil
	}
	ending := report.Ending{Error: e.failure, Crash: crash, Interrupted: e.interrupted}
	account := r.notebook.Failed(ending, outcome)
	r.lastFull = account.Full
	if account.Full == "" {
		r.lastFull = account.String()
	} else if r.alwaysFull {
		return append(account.Lines, "", account.Full)
	}
	return account.Lines
}

func (r *relay) showStack(request wire.Message) {
	text := "No cell has failed since the kernel started."
	if r.lastFull != "" {
		text = strings.TrimSpace(r.lastFull)
	}
	r.jupyter.IOPub.Send(request.Output("stream", wire.Content{"name": "stdout", "text": text + "\n"}))
}

// abortWaiting drops the cells that wait, so that one interrupt stops Run All.
func (r *relay) abortWaiting() {
	for _, request := range r.waiting {
		r.jupyter.IOPub.Send(status(request, "busy"))
		r.jupyter.Shell.Send(request.Reply(wire.Content{"status": "aborted"}))
		r.jupyter.IOPub.Send(status(request, "idle"))
	}
	r.waiting = nil
}

func status(request wire.Message, state string) wire.Message {
	return request.Output("status", wire.Content{"execution_state": state})
}

// errorContent is the content both of an error output and of the reply that goes with it.
func errorContent(lines []string) wire.Content {
	return wire.Content{"status": "error", "ename": "Error", "evalue": strings.Join(lines, "\n"), "traceback": lines}
}
