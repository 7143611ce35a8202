package main

import (
	"context"
	"errors"
	"flag"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/dataflags"
)

// defineReading defines the flags that say how a data file is written, except -index-base.
func defineReading(flags *flag.FlagSet, r *dataflags.Reading) {
	flags.StringVar(&r.Header, "header", "", "whether the first row names the columns: yes or no")
	flags.StringVar(&r.Separator, "separator", "", "the `character` between cells, or tab, or space")
	flags.StringVar(&r.Decimal, "decimal", "", "the decimal `mark`: . or ,")
	flags.StringVar(&r.Quotes, "quotes", "", "whether a cell may stand in double quotes: yes or no")
	flags.StringVar(&r.Dates, "dates", "", "the `order` in dates such as 01/02/2024: dmy, mdy or ymd")
	flags.StringVar(&r.Encoding, "encoding", "", "the `name` of the text's encoding, such as windows-1250")
	flags.IntVar(&r.SkipLines, "skip-lines", 0, "how many lines to pass over at the top")
	flags.StringVar(&r.SkipLast, "skip-last", "", "how many `lines` to pass over at the end, such as a row of totals")
	flags.StringVar(&r.Sheet, "sheet", "", "the `name` of a workbook's sheet")
	flags.Var((*list)(&r.Arrays), "array", "the `name` of an npz archive's array; repeat it, with the labels last")
	flags.Var((*list)(&r.Missing), "missing", "a `word` that stands for no value, in place of NA and the others; repeat it for more")
}

// list is a flag that may be given several times.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(value string) error {
	*l = append(*l, value)
	return nil
}

// advise rewrites the options in a reader's message as the command's flags.
func advise(message, dataPath string, flags *flag.FlagSet) string {
	return dataflags.Advise(message, dataPath, func(name string) bool { return flags.Lookup(name) != nil })
}

// withFlags is advise for an error.
func withFlags(err error, dataPath string, flags *flag.FlagSet) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New(advise(err.Error(), dataPath, flags))
}
