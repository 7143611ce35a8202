package launcher

import "github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"

// explain is the kernel when GoNB cannot start. It fails every cell with the reason, until
// Jupyter shuts it down.
func explain(jupyter wire.Sockets, reason string) {
	for {
		var request wire.Message
		var socket wire.Socket
		var open bool
		select {
		case request, open = <-jupyter.Shell.Received:
			socket = jupyter.Shell
		case request, open = <-jupyter.Control.Received:
			socket = jupyter.Control
		}
		if !open {
			return
		}
		jupyter.IOPub.Send(status(request, "busy"))
		content := errorContent([]string{reason})
		switch request.Type {
		case "execute_request":
			jupyter.IOPub.Send(request.Output("error", content))
			content["execution_count"] = 0
		case "kernel_info_request":
			content = wire.Content{
				"status":           "ok",
				"protocol_version": wire.Version,
				"implementation":   "kernelbook",
				"language_info":    wire.Content{"name": "go", "file_extension": ".go"},
				"banner":           reason,
			}
		case "shutdown_request":
			content = wire.Content{"status": "ok", "restart": request.Content()["restart"]}
		}
		socket.Send(request.Reply(content))
		jupyter.IOPub.Send(status(request, "idle"))
		if request.Type == "shutdown_request" {
			return
		}
	}
}
