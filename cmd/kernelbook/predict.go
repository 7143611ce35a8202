package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
)

// predictFlags are the flags of the command predict. A zero value leaves the choice to the reader.
type predictFlags struct {
	output, id                           string
	header, separator, decimal, encoding string
	skipLines                            int
	indexBase                            string
	fillMean                             bool
}

func predict(flags *flag.FlagSet) action {
	var f predictFlags
	flags.StringVar(&f.output, "o", "", "the CSV `file` to write; by default standard output")
	flags.StringVar(&f.id, "id", "", "a `column` to copy into the output, by name or by number from 0")
	flags.BoolVar(&f.fillMean, "fill-mean", false, "put the training set's mean for each missing number")
	flags.StringVar(&f.header, "header", "", "whether the first row names the columns: yes or no")
	flags.StringVar(&f.separator, "separator", "", "the `character` between cells, or tab")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `mark`: . or ,")
	flags.StringVar(&f.encoding, "encoding", "", "the `name` of the text's encoding, such as windows-1250")
	flags.IntVar(&f.skipLines, "skip-lines", 0, "how many lines to pass over at the top")
	flags.StringVar(&f.indexBase, "index-base", "", "the first `index` in a LIBSVM file; by default the training file's")
	return func(ctx context.Context, args []string) error { return f.run(ctx, args[0], args[1]) }
}

func (f predictFlags) run(ctx context.Context, modelPath, dataPath string) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	for _, input := range []string{modelPath, dataPath} {
		if isSameFile(f.output, input) {
			return fmt.Errorf("the predictions would replace %s; name another file with -o", input)
		}
	}
	model, err := datasets.LoadModel(modelPath)
	if err != nil {
		return err
	}
	var notes []string
	write := func(w io.Writer) (err error) {
		notes, err = model.WritePredictions(ctx, w, dataPath, options...)
		return withFlags(err)
	}
	if f.output == "" {
		err = write(os.Stdout)
	} else {
		err = atomicfile.Stream(f.output, write)
	}
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "Note:", note)
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil || !first.Mode().IsRegular() {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func (f predictFlags) options() ([]datasets.Option, error) {
	options := []datasets.Option{datasets.Encoding(f.encoding), datasets.SkipLines(f.skipLines)}
	if f.id != "" {
		options = append(options, datasets.ID(f.id))
	}
	if f.fillMean {
		options = append(options, datasets.FillMean())
	}
	switch f.header {
	case "":
	case "yes", "no":
		options = append(options, datasets.Header(f.header == "yes"))
	default:
		return nil, fmt.Errorf("-header takes yes or no, not %q", f.header)
	}
	switch f.indexBase {
	case "":
	case "0":
		options = append(options, datasets.IndexBase(0))
	case "1":
		options = append(options, datasets.IndexBase(1))
	default:
		return nil, fmt.Errorf("-index-base takes 0 or 1, not %q", f.indexBase)
	}
	separator, err := character("-separator", f.separator)
	if err != nil {
		return nil, err
	}
	decimal, err := character("-decimal", f.decimal)
	return append(options, datasets.Separator(separator), datasets.Decimal(decimal)), err
}

// character returns the one character that a flag gives, or 0 if it is empty.
func character(flagName, value string) (rune, error) {
	r, size := utf8.DecodeRuneInString(value)
	switch {
	case value == "":
		return 0, nil
	case value == "tab" || value == `\t`:
		return '\t', nil
	case size < len(value):
		return 0, fmt.Errorf("%s takes one character, not %q", flagName, value)
	}
	return r, nil
}

// flagOfOption pairs each option that a reader's error may advise with the flag that does the same.
var flagOfOption = [][2]string{
	{"Header(false)", "-header no"}, {"Header(true)", "-header yes"}, {"FillMean()", "-fill-mean"},
	{"Decimal", "-decimal"}, {"Separator", "-separator"}, {"SkipLines", "-skip-lines"},
	{"Encoding", "-encoding"}, {"IndexBase", "-index-base"},
}

// withFlags adds the flags for the options that an error names. It leaves the message as it is,
// since that may quote the user's text.
func withFlags(err error) error {
	if err == nil {
		return nil
	}
	var pairs []string
	for _, pair := range flagOfOption {
		if strings.Contains(err.Error(), pair[0]) {
			pairs = append(pairs, pair[0]+" is "+pair[1])
		}
	}
	if pairs == nil {
		return err
	}
	return fmt.Errorf("%w\nOn the command line, %s", err, strings.Join(pairs, ", and "))
}
