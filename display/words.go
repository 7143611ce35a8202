package display

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/kml"
)

var (
	superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴",
		"5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")
	subscripts = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄",
		"5", "₅", "6", "₆", "7", "₇", "8", "₈", "9", "₉")
)

// number writes a value for a tooltip or a label.
func number(v float64) string { return minus(strconv.FormatFloat(v+0, 'g', 4, 64)) }

func minus(text string) string { return strings.Replace(text, "-", "−", 1) }

// text writes any value for a reader.
func text(v any) string {
	switch v := v.(type) {
	case float64:
		return minus(strconv.FormatFloat(v+0, 'g', 5, 64))
	case kml.Vec:
		words := make([]string, len(v))
		for i, x := range v {
			words[i] = text(x)
		}
		return "(" + strings.Join(words, ", ") + ")"
	case interface{ Name() string }:
		return v.Name()
	}
	return fmt.Sprint(v)
}

// classNames names the labels, which are ascending.
func classNames(labels []int, names []string) []string {
	out := make([]string, len(labels))
	for i, label := range labels {
		switch {
		case labels[0] >= 0 && labels[len(labels)-1] < len(names):
			out[i] = names[label]
		case len(names) == len(labels):
			out[i] = names[i]
		case names != nil:
			failf("Names has %d names for the labels %v; give one for each", len(names), labels)
		default:
			out[i] = "class " + minus(strconv.Itoa(label))
		}
	}
	return out
}

// listed joins words as in "a, b and c".
func listed(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
