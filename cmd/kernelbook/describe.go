//go:build describe

package main

import (
	"flag"
	"fmt"
	"os"
)

// init prints the commands and their flags as lines of docs/api.txt, and exits before
// main starts. The API test builds this file in, with the tag "describe".
func init() {
	for _, c := range commands {
		if c.most < 0 {
			fmt.Printf("kernelbook %s takes %d or more arguments\n", c.name, c.least)
		} else {
			fmt.Printf("kernelbook %s takes %d to %d arguments\n", c.name, c.least, c.most)
		}
		flags := flag.NewFlagSet(c.name, flag.ExitOnError)
		c.define(flags)
		flags.VisitAll(func(f *flag.Flag) {
			fmt.Printf("kernelbook %s -%s %s = %q\n", c.name, f.Name, flagType(f), f.DefValue)
		})
	}
	os.Exit(0)
}

// flagType returns the Go type of a flag's value.
func flagType(f *flag.Flag) string {
	getter, ok := f.Value.(flag.Getter)
	if !ok {
		return "custom"
	}
	return fmt.Sprintf("%T", getter.Get())
}
