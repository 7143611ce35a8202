// Package gonbout is the one way from a cell's program to GoNB: rich output,
// failing the cell, and the progress bar and the fit cache, which importing the package installs.
package gonbout

import (
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/kernelbook/kernelbook/internal/origin"
	"github.com/kernelbook/kernelbook/internal/tooling/batch"
	_ "github.com/kernelbook/kernelbook/internal/tooling/memo" // installs the fit cache
)

// InNotebook reports whether GoNB is running this program as a cell.
func InNotebook() bool { return gonbui.IsNotebook }

// HTML shows trusted markup under the cell. Outside a notebook it does nothing.
func HTML(html string) { show(forms{protocol.MIMETextHTML: html}, nil) }

// Table is HTML with the same content as plain text, for the exporters that drop markup.
func Table(html, text string) {
	show(forms{protocol.MIMETextHTML: html, protocol.MIMETextPlain: text}, nil)
}

// Picture shows a PNG file at the given size in CSS pixels, with a description in words.
func Picture(png []byte, width, height int, description string) {
	gob.Register(map[string]any{}) // GoNB decodes this type, but its client package does not register it
	metadata := map[string]any{string(protocol.MIMEImagePNG): map[string]any{"width": width, "height": height}}
	show(forms{protocol.MIMEImagePNG: png, protocol.MIMETextPlain: description}, metadata)
}

// Markdown shows Markdown, with formulas between dollar signs, under the cell.
// Outside a notebook it does nothing.
func Markdown(md string) { show(forms{protocol.MIMETextMarkdown: md}, nil) }

// Fail ends the cell as failed, with the message and no goroutine dump.
// Outside a notebook it panics with the message.
func Fail(message string) { FailAt(origin.Here(), message) }

// FailAt is [Fail] for a mistake that was made earlier, at the given stack.
func FailAt(made origin.Stack, message string) {
	if !InNotebook() {
		panic(message)
	}
	bars.hide()
	if !origin.Report(message, made) {
		fmt.Fprintln(os.Stderr, message)
	}
	os.Exit(1)
}

var (
	showing sync.Mutex
	shown   int
)

// forms is one content in several media types.
type forms = map[protocol.MIMEType]any

func show(content forms, metadata map[string]any) {
	if !InNotebook() {
		return
	}
	showing.Lock()
	defer showing.Unlock()
	data := &protocol.DisplayData{Data: content, Metadata: map[string]any{}}
	maps.Copy(data.Metadata, metadata)
	if batch.On() {
		shown++
		mark := batch.Mark(os.Getpid(), shown)
		data.Metadata[batch.MarkKey] = mark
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
