// Wasm is the program that a playground runs in the browser. It gives web/worker.js the function
// kernelbookReply, which is [play.Reply].
package main

import (
	"syscall/js"

	"github.com/kernelbook/kernelbook/display/internal/play"
)

func main() {
	play.DataSets = dataSets
	js.Global().Set("kernelbookReply", js.FuncOf(func(_ js.Value, args []js.Value) any {
		reply, err := play.Reply([]byte(args[0].String()))
		if err != nil {
			return js.Global().Get("Error").New(err.Error())
		}
		return string(reply)
	}))
	select {} // the function can be called only while the program runs
}
