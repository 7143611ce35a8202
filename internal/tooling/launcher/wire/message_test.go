package wire

import (
	"strings"
	"testing"
)

// signedByJupyter has the signature of jupyter_client's Session, with the key "secret".
var signedByJupyter = []string{
	"client", delimiter, "dc71ebd03f3df084fe805d65a9f668aed9c917fd2663343033a1d52162415190",
	`{"msg_id":"1","msg_type":"execute_request"}`, "{}", "{}", `{"code":"σ"}`,
}

func frames(parts []string) [][]byte {
	var list [][]byte
	for _, part := range parts {
		list = append(list, []byte(part))
	}
	return list
}

func TestAMessageOfJupytersPassesUnchanged(t *testing.T) {
	m, err := parse(frames(signedByJupyter), []byte("secret"))
	if err != nil {
		t.Fatal(err)
	}
	if m.Type != "execute_request" || m.ID != "1" || m.Text("code") != "σ" {
		t.Errorf("it is read as %+v", m)
	}
	for i, frame := range m.frames([]byte("secret")) {
		if string(frame) != signedByJupyter[i] {
			t.Errorf("frame %d is sent as %s, want %s", i, frame, signedByJupyter[i])
		}
	}

	reply, err := parse(m.Reply(Content{}).frames(nil), nil)
	if err != nil || reply.Type != "execute_reply" || reply.ParentID != "1" || string(reply.route[0]) != "client" {
		t.Errorf("the reply is %+v, %v", reply, err)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	if _, err := parse(frames(signedByJupyter), []byte("other")); err == nil || !strings.Contains(err.Error(), "signature") {
		t.Errorf("another key gives %v", err)
	}
	for n := range signedByJupyter {
		if _, err := parse(frames(signedByJupyter[:n]), []byte("secret")); err == nil {
			t.Errorf("the first %d frames pass as a message", n)
		}
	}
}
