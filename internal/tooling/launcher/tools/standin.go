package tools

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
)

// standIn speaks the Language Server Protocol for a gopls that is still being built, because
// GoNB gives up for good on one that does not answer within 30 seconds. It answers each request
// with nothing. Once isBuilt is true it calls serve, which runs gopls, and tells that all that
// the client has said so far.
func standIn(client io.ReadWriter, isBuilt func() bool, serve func(in io.Reader, out io.Writer) error) error {
	fromClient := bufio.NewReader(client)
	var initialize, notifications bytes.Buffer
	for {
		body, err := readMessage(fromClient)
		if err != nil {
			return err
		}
		if initialize.Len() > 0 && isBuilt() {
			notifications.Write(frame(body))
			return handOver(&initialize, io.MultiReader(&notifications, fromClient), client, serve)
		}
		var message struct {
			ID     json.RawMessage
			Method string
		}
		if err := json.Unmarshal(body, &message); err != nil {
			return err
		}
		if message.ID == nil {
			notifications.Write(frame(body))
			continue
		}
		result := "null"
		if message.Method == "initialize" {
			initialize.Write(frame(body))
			result = `{"capabilities":{}}`
		}
		reply := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, message.ID, result)
		if _, err := client.Write(frame(reply)); err != nil {
			return err
		}
	}
}

// handOver connects the client to the real server. The client has had its answer to
// "initialize" already, so the server's is dropped.
func handOver(initialize, rest io.Reader, client io.Writer, serve func(io.Reader, io.Writer) error) error {
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(serve(serverIn, serverOut)) }()
	initialized := make(chan struct{})
	go func() {
		_, _ = io.Copy(toServer, initialize) // if it fails, so does the next copy
		<-initialized
		_, err := io.Copy(toServer, rest)
		toServer.CloseWithError(err)
	}()

	replies := bufio.NewReader(fromServer)
	for isReply := false; !isReply; {
		body, err := readMessage(replies)
		if err != nil {
			return err
		}
		var message struct{ Method string }
		isReply = json.Unmarshal(body, &message) == nil && message.Method == ""
	}
	close(initialized)
	_, err := io.Copy(client, replies)
	return err
}

// readMessage returns the JSON of the next message.
func readMessage(r *bufio.Reader) ([]byte, error) {
	header, err := textproto.NewReader(r).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return nil, err
	}
	body := make([]byte, length)
	_, err = io.ReadFull(r, body)
	return body, err
}

// frame is the inverse of readMessage.
func frame(body []byte) []byte {
	return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
}
