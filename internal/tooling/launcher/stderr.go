package launcher

import (
	"regexp"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/launcher/report"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
)

// exitNotice matches the message that GoNB writes to standard error when a program fails.
var exitNotice = regexp.MustCompile(`^(?:\^C\n)?(exit status \d+|signal: .+)\n$`)

// A stderrFilter holds back the two things on a cell's standard error that a report replaces:
// the dump of a crash, and GoNB's exit notice. If the cell then does not fail with them, they
// were a shell command's or the program's own text, and are let through.
type stderrFilter struct {
	dump   []wire.Message // from the start of what may be a dump
	notice []wire.Message // one at most
}

// pass takes a stream message, and returns the messages to publish now.
func (f *stderrFilter) pass(m wire.Message) []wire.Message {
	var publish []wire.Message
	if f.notice != nil { // the cell has gone on
		publish = f.release()
	}
	content := m.Content()
	text, _ := content["text"].(string)
	if content["name"] != "stderr" {
		return append(publish, m)
	}
	switch start := report.CrashStart(text); {
	case exitNotice.MatchString(text):
		f.notice = []wire.Message{m}
	case f.dump != nil || start == 0:
		f.dump = append(f.dump, m)
	case start > 0:
		publish = append(publish, m.With(wire.Content{"text": text[:start]}))
		f.dump = []wire.Message{m.Sibling(wire.Content{"text": text[start:]})}
	default:
		publish = append(publish, m)
	}
	return publish
}

func (f *stderrFilter) release() []wire.Message {
	held := append(f.dump, f.notice...)
	*f = stderrFilter{}
	return held
}

// end returns the messages that are still to be published, and the dump if there was one.
// failure is GoNB's message for the cell, or "".
func (f *stderrFilter) end(failure string) (publish []wire.Message, dump string) {
	if f.notice == nil || exitNotice.FindStringSubmatch(f.notice[0].Text("text"))[1] != failure {
		return f.release(), ""
	}
	var text strings.Builder
	for _, m := range f.dump {
		text.WriteString(m.Text("text"))
	}
	if own := report.OwnText(text.String()); own != "" {
		publish = append(publish, f.dump[0].With(wire.Content{"text": own}))
	}
	return publish, text.String()
}
