package wire

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A Connection is the content of a kernel's connection file.
type Connection struct {
	Transport string `json:"transport"` // "tcp" or "ipc"
	IP        string `json:"ip"`        // for "ipc", the start of the sockets' paths
	Key       string `json:"key"`
	Scheme    string `json:"signature_scheme"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

// Local returns a connection through Unix sockets whose paths start with prefix.
func Local(prefix string) Connection {
	return Connection{
		Transport: "ipc", IP: prefix, Key: rand.Text(), Scheme: "hmac-sha256",
		Shell: 1, Control: 2, Stdin: 3, IOPub: 4, Heartbeat: 5,
	}
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	var c Connection
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(data, &c)
	return c, err
}

// Write writes a connection file.
func (c Connection) Write(path string) error { return os.WriteFile(path, encode(c), 0o600) }

func (c Connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// A Socket sends and receives signed messages.
type Socket struct {
	// Received delivers the messages that are rightly signed. It is closed when the connection ends.
	Received <-chan Message

	zmq zmq4.Socket
	key []byte
}

// Send sends m. If its receiver has gone, the message is dropped, as ZeroMQ does.
func (s Socket) Send(m Message) { _ = s.zmq.Send(zmq4.NewMsgFrom(m.frames(s.key)...)) }

func (c Connection) receive(ctx context.Context, socket zmq4.Socket) Socket {
	received := make(chan Message)
	s := Socket{Received: received, zmq: socket, key: []byte(c.Key)}
	go func() {
		defer close(received)
		for {
			frames, err := socket.Recv()
			if err != nil {
				return
			}
			m, err := parse(frames.Frames, s.key)
			if err != nil {
				continue
			}
			select {
			case received <- m:
			case <-ctx.Done():
				return
			}
		}
	}()
	return s
}

// Sockets are the channels between a kernel and its clients.
type Sockets struct{ Shell, Control, Stdin, IOPub Socket }

// Listen opens the sockets as a kernel, and answers the heartbeat, until ctx ends.
func (c Connection) Listen(ctx context.Context) (Sockets, error) {
	shell, control, stdin := zmq4.NewRouter(ctx), zmq4.NewRouter(ctx), zmq4.NewRouter(ctx)
	iopub, heartbeat := zmq4.NewPub(ctx), zmq4.NewRep(ctx)
	err := errors.Join(
		shell.Listen(c.endpoint(c.Shell)),
		control.Listen(c.endpoint(c.Control)),
		stdin.Listen(c.endpoint(c.Stdin)),
		iopub.Listen(c.endpoint(c.IOPub)),
		heartbeat.Listen(c.endpoint(c.Heartbeat)),
	)
	if err != nil {
		return Sockets{}, err
	}
	go func() {
		for ctx.Err() == nil {
			if ping, err := heartbeat.Recv(); err == nil { // an error is a client that left
				_ = heartbeat.Send(ping)
			}
		}
	}()
	return Sockets{
		Shell:   c.receive(ctx, shell),
		Control: c.receive(ctx, control),
		Stdin:   c.receive(ctx, stdin),
		IOPub:   Socket{zmq: iopub, key: []byte(c.Key)},
	}, nil
}

// Dial connects as a client, and waits until the kernel answers or ctx ends.
func (c Connection) Dial(ctx context.Context) (Sockets, error) {
	options := []zmq4.Option{
		zmq4.WithID(zmq4.SocketIdentity(rand.Text())), // a prompt for input goes to the identity that sent the cell
		zmq4.WithDialerRetry(5 * time.Millisecond),
		zmq4.WithDialerMaxRetries(-1),
	}
	shell := zmq4.NewDealer(ctx, options...)
	control := zmq4.NewDealer(ctx, options...)
	stdin := zmq4.NewDealer(ctx, options...)
	iopub := zmq4.NewSub(ctx, options...)
	err := errors.Join(
		shell.Dial(c.endpoint(c.Shell)),
		control.Dial(c.endpoint(c.Control)),
		stdin.Dial(c.endpoint(c.Stdin)),
		iopub.Dial(c.endpoint(c.IOPub)),
		iopub.SetOption(zmq4.OptionSubscribe, ""),
	)
	if err != nil {
		return Sockets{}, err
	}
	s := Sockets{
		Shell:   c.receive(ctx, shell),
		Control: c.receive(ctx, control),
		Stdin:   c.receive(ctx, stdin),
		IOPub:   c.receive(ctx, iopub),
	}
	return s, s.awaitOutputs()
}

// awaitOutputs returns once the kernel's outputs arrive. A subscription takes effect after an
// unknown time, and what is published before then is lost. So it asks until it sees one.
func (s Sockets) awaitOutputs() error {
	for {
		request := New("kernel_info_request", Content{})
		s.Shell.Send(request)
		if _, open := <-s.Shell.Received; !open {
			return errors.New("the kernel closed its connection")
		}
		for patience, waiting := time.After(200*time.Millisecond), true; waiting; {
			select {
			case m := <-s.IOPub.Received:
				if m.ParentID == request.ID && m.IsIdle() {
					return nil
				}
			case <-patience:
				waiting = false
			}
		}
	}
}
