// Package wire speaks Jupyter's messaging protocol over ZeroMQ, on the side of a kernel and on
// the side of a client.
package wire

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

// Version is the version of the protocol in the messages that this package makes.
const Version = "5.3"

// delimiter separates the identities, which route a message, from the message itself.
const delimiter = "<IDS|MSG>"

// A Message is one message of the protocol. Its four parts stay as they arrived.
type Message struct {
	Type     string // such as "execute_request"
	ID       string
	ParentID string // of the request that it answers, or ""

	route                             [][]byte
	header, parent, metadata, content []byte
	buffers                           [][]byte
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// Content is the content of a message, as JSON decodes it.
type Content = map[string]any

var sessionID = rand.Text()

// New returns a request.
func New(messageType string, content Content) Message {
	h := header{
		ID:       rand.Text(),
		Type:     messageType,
		Session:  sessionID,
		Username: "kernelbook",
		Date:     time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
		Version:  Version,
	}
	empty := []byte("{}")
	return Message{Type: h.Type, ID: h.ID, header: encode(h), parent: empty, metadata: empty, content: encode(content)}
}

// Reply returns a message that answers m, and is routed to its sender.
func (m Message) Reply(content Content) Message {
	reply := m.Output(strings.TrimSuffix(m.Type, "_request")+"_reply", content)
	reply.route = m.route
	return reply
}

// Output returns a message for the IOPub socket that belongs to the request m.
func (m Message) Output(messageType string, content Content) Message {
	output := New(messageType, content)
	output.ParentID = m.ID
	output.parent = m.header
	return output
}

// Text returns a field of the content, or "" if that is not a string.
func (m Message) Text(field string) string {
	text, _ := m.Content()[field].(string)
	return text
}

// Content decodes the content. It is empty if that is not a JSON object.
func (m Message) Content() Content {
	var content Content
	if json.Unmarshal(m.content, &content) != nil || content == nil {
		return Content{}
	}
	return content
}

// With returns m with some fields of its content replaced.
func (m Message) With(fields Content) Message {
	content := m.Content()
	for name, value := range fields {
		content[name] = value
	}
	m.content = encode(content)
	return m
}

// Sibling is With, as a message of its own that belongs to the same request.
func (m Message) Sibling(fields Content) Message {
	fresh := New(m.Type, Content{})
	m.ID = fresh.ID
	m.header = fresh.header
	return m.With(fields)
}

// IsIdle reports whether m is the last message that the kernel publishes for a request.
func (m Message) IsIdle() bool { return m.Type == "status" && m.Text("execution_state") == "idle" }

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // headers and contents hold only what JSON can
	}
	return data
}

// frames returns the message as it is sent, signed with key.
func (m Message) frames(key []byte) [][]byte {
	parts := [][]byte{m.header, m.parent, m.metadata, m.content}
	return slices.Concat(m.route, [][]byte{[]byte(delimiter), sign(key, parts)}, parts, m.buffers)
}

// parse is the inverse of frames.
func parse(frames [][]byte, key []byte) (Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return Message{}, errors.New("the message lacks some of its parts")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if !hmac.Equal(signature, sign(key, parts)) {
		return Message{}, errors.New("the message's signature is wrong")
	}
	var own, parent header
	if err := errors.Join(json.Unmarshal(parts[0], &own), json.Unmarshal(parts[1], &parent)); err != nil {
		return Message{}, err
	}
	return Message{
		Type:     own.Type,
		ID:       own.ID,
		ParentID: parent.ID,
		route:    frames[:at],
		header:   parts[0],
		parent:   parts[1],
		metadata: parts[2],
		content:  parts[3],
		buffers:  frames[at+6:],
	}, nil
}

// sign returns the signature of a message's parts. An empty key turns signing off.
func sign(key []byte, parts [][]byte) []byte {
	if len(key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}
