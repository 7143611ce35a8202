package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/atomicfile"
	"github.com/kernelbook/kernelbook/internal/tooling/dataflags"
)

// predictFlags are the flags of the command predict. A zero value leaves the choice to the reader.
type predictFlags struct {
	dataflags.Reading
	output, id string
	fillMean   bool
	set        *flag.FlagSet
}

func predict(flags *flag.FlagSet) action {
	f := predictFlags{set: flags}
	flags.StringVar(&f.output, "o", "", "the CSV `file` to write; by default standard output")
	flags.StringVar(&f.id, "id", "", "a `column` to copy into the output, by name or by number from 0")
	flags.BoolVar(&f.fillMean, "fill-mean", false, "put the training set's mean for each missing number")
	defineReading(flags, &f.Reading)
	flags.StringVar(&f.IndexBase, "index-base", "", "the first `index` in a LIBSVM file; by default the training file's")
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
	if dataPath == "-" {
		dataPath = "standard input"
		options = append(options, datasets.From(os.Stdin))
	}
	var notes []string
	write := func(w io.Writer) (err error) {
		notes, err = model.WritePredictions(ctx, w, dataPath, options...)
		return withFlags(err, dataPath, f.set)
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
		fmt.Fprintln(os.Stderr, "Note:", advise(note, dataPath, f.set))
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
	reading, err := f.Options()
	options := reading.Values
	if f.id != "" {
		options = append(options, datasets.ID(f.id))
	}
	if f.fillMean {
		options = append(options, datasets.FillMean())
	}
	return options, err
}
