package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/kernelbook/kernelbook/internal/tooling/lab"
	"github.com/kernelbook/kernelbook/internal/tooling/starter"
)

func newNotebook(flags *flag.FlagSet) action {
	var r starter.Request
	flags.StringVar(&r.Output, "o", "", "the notebook to write; by default beside the data, with its name")
	flags.StringVar(&r.Label, "label", "", "the `column` to predict, by name or by number from 0")
	flags.StringVar(&r.Task, "task", "", "what the label is: classes or number")
	flags.Var((*list)(&r.Ignore), "ignore", "a `column` to leave out; repeat it, or list several with commas")
	flags.Var((*list)(&r.Keep), "keep", "a `column` to use as a feature, although it would be left out; or several")
	flags.Var((*list)(&r.OneHot), "one-hot", "a `column` of categories, which gets a feature for each; or several")
	flags.StringVar(&r.Text, "text", "", "a `column` of text to learn from by a string kernel, in place of all the others")
	flags.StringVar(&r.Time, "time", "", "the `column` that puts a time series in order, or none")
	flags.BoolVar(&r.DropMissing, "drop-missing", false, "leave out the rows that lack a value, and fill in no means")
	defineReading(flags, &r.Reading)
	flags.StringVar(&r.Format, "format", "", "the file's format, such as csv or libsvm; by default its content decides")
	indexBase := flags.Int("index-base", 1, "the first index in a LIBSVM file")
	return func(_ context.Context, args []string) error {
		r.Data = args[0]
		if *indexBase != 1 {
			r.IndexBase = fmt.Sprint(*indexBase)
		}
		path, report, err := r.Write()
		fmt.Print(report)
		if err != nil {
			return withFlags(err, r.Data, flags)
		}
		fmt.Printf("\nWrote %s. Open it with: kernelbook lab %s\n", path, lab.Quote(path))
		return nil
	}
}
