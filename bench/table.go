//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// writeCSV writes the points under a header, with six decimals.
func writeCSV(dir string, X []kml.Vec) error {
	var text []byte
	for j := range X[0] {
		text = fmt.Appendf(text, "x%d,", j)
	}
	text[len(text)-1] = '\n'
	for _, x := range X {
		for _, v := range x {
			text = fmt.Appendf(text, "%.6f,", v)
		}
		text[len(text)-1] = '\n'
	}
	return os.WriteFile(filepath.Join(dir, "table.csv"), text, 0o600)
}

// readCSV returns the work of reading that file.
func readCSV(dir string) func() func() string {
	return func() func() string {
		set := kml.Must(datasets.LoadUnlabeled(filepath.Join(dir, "table.csv")))
		return say("sum %.4f", func() any {
			sum := 0.0
			for _, x := range set.X {
				sum += floats.Sum(x)
			}
			return sum
		})
	}
}
