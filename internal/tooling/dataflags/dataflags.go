// Package dataflags turns the command's flags into the options of package datasets, and the options
// that a reader's error advises back into flags. Importing it also registers every file format.
package dataflags

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kernelbook/kernelbook/datasets"
	_ "github.com/kernelbook/kernelbook/datasets/charset" // the command reads every format
	_ "github.com/kernelbook/kernelbook/datasets/fasta"   // likewise
	_ "github.com/kernelbook/kernelbook/datasets/npy"     // likewise
	_ "github.com/kernelbook/kernelbook/datasets/parquet" // likewise
	_ "github.com/kernelbook/kernelbook/datasets/xlsx"    // likewise
)

// Reading holds the flags that say how a data file is written. A zero value leaves the choice to the reader.
type Reading struct {
	Header, Separator, Decimal, Quotes string
	Dates, Encoding, Format, Sheet     string
	SkipLines                          int
	SkipLast, IndexBase                string
	Arrays, Missing                    []string
}

// Options is a list of options, each with the Go code that gives it.
type Options struct {
	Values []datasets.Option
	Code   []string
}

// Add appends an option, whose code is format without "datasets.".
func (o *Options) Add(value datasets.Option, format string, args ...any) {
	o.Values = append(o.Values, value)
	o.Code = append(o.Code, "datasets."+fmt.Sprintf(format, args...))
}

// Options returns those that the flags ask for.
func (r Reading) Options() (Options, error) {
	var o Options
	err := cmp.Or(
		addSwitch(&o, "-header", r.Header, "Header", datasets.Header),
		addSwitch(&o, "-quotes", r.Quotes, "Quotes", datasets.Quotes),
		addCharacter(&o, "-separator", r.Separator, "Separator", datasets.Separator),
		addCharacter(&o, "-decimal", r.Decimal, "Decimal", datasets.Decimal),
		addNumber(&o, "-skip-last", r.SkipLast, "SkipLast", datasets.SkipLast),
		addNumber(&o, "-index-base", r.IndexBase, "IndexBase", datasets.IndexBase),
	)
	addName(&o, r.Dates, "Dates", datasets.Dates)
	addName(&o, r.Encoding, "Encoding", datasets.Encoding)
	addName(&o, r.Format, "Format", datasets.Format)
	addName(&o, r.Sheet, "Sheet", datasets.Sheet)
	if r.SkipLines != 0 {
		o.Add(datasets.SkipLines(r.SkipLines), "SkipLines(%d),", r.SkipLines)
	}
	if r.Arrays != nil {
		o.Add(datasets.Arrays(r.Arrays...), "Arrays(%s),", Quote(r.Arrays))
	}
	if r.Missing != nil {
		o.Add(datasets.Missing(r.Missing...), "Missing(%s),", Quote(r.Missing))
	}
	return o, err
}

// Quote writes names as the arguments of a Go function.
func Quote(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, strconv.Quote(name))
	}
	return strings.Join(quoted, ", ")
}

func addName(o *Options, value, name string, option func(string) datasets.Option) {
	if value != "" {
		o.Add(option(value), "%s(%q),", name, value)
	}
}

func addSwitch(o *Options, flag, value, name string, option func(bool) datasets.Option) error {
	switch value {
	case "":
	case "yes", "no":
		o.Add(option(value == "yes"), "%s(%t),", name, value == "yes")
	default:
		return fmt.Errorf("%s takes yes or no, not %q", flag, value)
	}
	return nil
}

func addNumber(o *Options, flag, value, name string, option func(int) datasets.Option) error {
	if value == "" {
		return nil
	}
	n, err := strconv.Atoi(value)
	if err != nil {
		return fmt.Errorf("%s takes a whole number, not %q", flag, value)
	}
	o.Add(option(n), "%s(%d),", name, n)
	return nil
}

func addCharacter(o *Options, flag, value, name string, option func(rune) datasets.Option) error {
	switch value {
	case "":
		return nil
	case "tab", `\t`:
		value = "\t"
	case "space":
		value = " "
	}
	r, size := utf8.DecodeRuneInString(value)
	if size < len(value) {
		return fmt.Errorf("%s takes one character, not %q", flag, value)
	}
	o.Add(option(r), "%s(%q),", name, r)
	return nil
}
