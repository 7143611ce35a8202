// Package gonbout is the one way from a cell's program to GoNB: rich output,
// failing the cell, and the progress bar, which importing the package installs.
package gonbout

import (
	"fmt"
	"os"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/kernelbook/kernelbook/internal/batch"
)

// InNotebook reports whether GoNB is running this program as a cell.
func InNotebook() bool { return gonbui.IsNotebook }

// HTML shows trusted markup under the cell. Outside a notebook it does nothing.
func HTML(html string) { show(protocol.MIMETextHTML, html) }

// Markdown shows Markdown, with formulas between dollar signs, under the cell.
// Outside a notebook it does nothing.
func Markdown(md string) { show(protocol.MIMETextMarkdown, md) }

// Fail ends the cell as failed, with the message and no goroutine dump.
// Outside a notebook it panics with the message.
func Fail(message string) {
	if !InNotebook() {
		panic(message)
	}
	bars.hide()
	fmt.Fprintln(os.Stderr, message)
	os.Exit(1)
}

var (
	showing sync.Mutex
	shown   int
)

func show(kind protocol.MIMEType, content string) {
	if !InNotebook() {
		return
	}
	showing.Lock()
	defer showing.Unlock()
	data := &protocol.DisplayData{Data: map[protocol.MIMEType]any{kind: content}}
	if batch.On() {
		shown++
		mark := batch.Mark(os.Getpid(), shown)
		data.Metadata = map[string]any{batch.MarkKey: mark}
		fmt.Print(mark)
	}
	send(data)
}

// send waits until GoNB has the data: what is still in the pipe when the
// program ends is lost.
func send(data *protocol.DisplayData) {
	gonbui.SendData(data)
	gonbui.Sync()
}
