package notebook

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// The types of output.
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Error   = "error"
)

// An Output is one thing that a cell printed or showed.
type Output struct {
	Type string `json:"output_type"`

	Name string `json:"name"` // of a Stream: "stdout" or "stderr"
	Text Text   `json:"text"`

	Data     Bundle         `json:"data"` // of a Display or a Result
	Metadata map[string]any `json:"metadata"`
	Count    *int           `json:"execution_count"`

	ErrorName  string   `json:"ename"` // of an Error
	ErrorValue string   `json:"evalue"`
	Traceback  []string `json:"traceback"`
}

func (o Output) fields() map[string]any {
	switch o.Type {
	case Stream:
		return map[string]any{"output_type": o.Type, "name": o.Name, "text": o.Text.lines()}
	case Error:
		return map[string]any{
			"output_type": o.Type, "ename": o.ErrorName, "evalue": o.ErrorValue,
			"traceback": append([]string{}, o.Traceback...),
		}
	}
	data := map[string]any{}
	for kind, content := range o.Data {
		if strings.HasPrefix(kind, "text/") || kind == "image/svg+xml" {
			content = Text(o.Data.Text(kind)).lines()
		}
		data[kind] = content
	}
	f := map[string]any{"output_type": o.Type, "data": data, "metadata": orEmpty(o.Metadata)}
	if o.Type == Result {
		f["execution_count"] = o.Count
	}
	return f
}

// A Bundle holds one content in several forms, by media type.
type Bundle map[string]any

// Text returns the form of the given media type, or "". Images are in base 64.
func (b Bundle) Text(kind string) string {
	lines, ok := b[kind].([]any)
	if !ok {
		lines = []any{b[kind]}
	}
	var text strings.Builder
	for _, line := range lines {
		s, _ := line.(string)
		text.WriteString(s)
	}
	return text.String()
}

// Text is a string that a file holds either whole or as a list of lines.
type Text string

// UnmarshalJSON accepts both forms.
func (t *Text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Text(strings.Join(lines, ""))
	return nil
}

func (t Text) lines() []string { return slices.AppendSeq([]string{}, strings.Lines(string(t))) }

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Plain returns the text without a terminal's colour codes.
func (t Text) Plain() string { return colours.ReplaceAllString(string(t), "") }
