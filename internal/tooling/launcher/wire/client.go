package wire

import "errors"

// A Result is all that a kernel sent in answer to one request.
type Result struct {
	Reply   Message
	Outputs []Message // in order, without the kernel's status
}

// Execute runs a cell in the kernel to which s was dialled, and waits for its end.
func (s Sockets) Execute(code string) (Result, error) {
	request := New("execute_request", Content{"code": code, "silent": false, "store_history": true})
	s.Shell.Send(request)
	return s.Await(request)
}

// Await collects the answers to a request that was sent on the shell socket. It drops all other messages.
func (s Sockets) Await(request Message) (Result, error) {
	var r Result
	// Each becomes nil after its last message, which leaves the next request's messages unread.
	replies, outputs := s.Shell.Received, s.IOPub.Received
	for replies != nil || outputs != nil {
		var m Message
		var open, isReply bool
		select {
		case m, open = <-replies:
			isReply = true
		case m, open = <-outputs:
		}
		switch {
		case !open:
			return r, errors.New("the kernel closed its connection")
		case m.ParentID != request.ID:
		case isReply:
			r.Reply = m
			replies = nil
		case m.IsIdle():
			outputs = nil
		case m.Type != "status":
			r.Outputs = append(r.Outputs, m)
		}
	}
	return r, nil
}
