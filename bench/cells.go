//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/kernelbook/kernelbook/internal/tooling/lab"
	"github.com/kernelbook/kernelbook/internal/tooling/launcher/wire"
	"github.com/kernelbook/kernelbook/kml"
)

// timedCells each take a number, so that every run differs from the last and must be compiled.
// The first is the bare cell, with which the others are compared.
var timedCells = []struct{ name, code string }{
	{"`fmt.Println` alone", "%%%%\nfmt.Println(%d)"},
	{"An SVM's boundary on 200 points", "%%%%\nset := datasets.Moons(200, 0.2, %d)\n" +
		"model := kml.SVM(kml.RBF(0.5)).Fit(set.X, set.Y)\ndisplay.Boundary(model, set.X, set.Y).Show()"},
	{"The Gram matrix of 5,000 points", "%%%%\nset := datasets.Moons(5000, 0.2, %d)\n" +
		"display.Show(kml.RBF(0.5).Gram(set.X))"},
}

// timeCells prints how long a warm kernel takes from a cell's request to its last output.
func timeCells(dir string) {
	const rounds = 15
	kernel, stop := startKernel(dir)
	defer stop()

	times := make([][]float64, len(timedCells))
	sizes := make([]int, len(timedCells))
	seed := int(time.Now().Unix()) // Go's cache holds the cells of earlier benchmarks
	for round := range 1 + rounds {
		for i, cell := range timedCells {
			start := time.Now()
			sizes[i] = execute(kernel, fmt.Sprintf(cell.code, seed+round))
			if round > 0 { // the first round warms the kernel up
				times[i] = append(times[i], time.Since(start).Seconds())
			}
		}
	}

	fmt.Println("| Cell | Median | Range | Ratio to the bare cell | Output |\n|---|---|---|---|---|")
	for i, cell := range timedCells {
		slices.Sort(times[i])
		median := times[i][rounds/2]
		fmt.Printf("| %s | %.2f s | %.2f to %.2f s | %.1f× | %d kB |\n",
			cell.name, median, times[i][0], times[i][rounds-1], median/times[0][rounds/2], sizes[i]/1000)
	}
}

// startKernel starts the kernel as Jupyter does, and connects to it.
func startKernel(dir string) (kernel wire.Sockets, stop func()) {
	ctx := context.Background()
	env := kml.Must(lab.Prepare(ctx, false, os.Stderr))
	connection := wire.Local(filepath.Join(dir, "socket"))
	connectionFile := filepath.Join(dir, "kernel-bench.json")
	check(connection.Write(connectionFile))

	cmd := exec.Command(env.Launcher(), connectionFile)
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), fmt.Sprint("JPY_PARENT_PID=", os.Getpid()))
	check(cmd.Start())
	kernel = kml.Must(connection.Dial(ctx))
	return kernel, func() {
		kernel.Control.Send(wire.New("shutdown_request", wire.Content{"restart": false}))
		check(cmd.Wait())
	}
}

// execute runs a cell, and returns the size of its rich outputs in bytes.
func execute(kernel wire.Sockets, code string) (size int) {
	result, err := kernel.Execute(code)
	check(err)
	if result.Reply.Text("status") != "ok" {
		log.Fatal(result.Reply.Text("evalue"))
	}
	for _, output := range result.Outputs {
		data, _ := output.Content()["data"].(wire.Content)
		for _, form := range data {
			size += len(fmt.Sprint(form))
		}
	}
	return size
}
