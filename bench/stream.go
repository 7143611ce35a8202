//go:build linux

package main

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// timeStream fits Ridge and a GP to a CSV file that would take 2 GB as a set, and reports at each tenfold of rows.
func timeStream(dir string) {
	const rows, width, landmarks = 20_000_000, 8, 200
	path := filepath.Join(dir, "stream.csv")
	writeStream(path, rows, width)
	d := kml.Must(normal(landmarks, width)())

	fmt.Println("| Rows | Time | Peak memory | RMSE of Ridge | RMSE of the GP |\n|---|---|---|---|---|")
	start := time.Now()
	sums := kml.NewSums(kml.RBF(3), d.X)
	next := rows / 100
	for block, err := range datasets.RegressionBlocks(path) {
		check(err)
		sums = sums.Add(block.X, block.Y)
		if sums.Len() < next {
			continue
		}
		next *= 10
		ridge := kml.RMSE(d.testT, sums.Ridge(0.1).Predict(d.testX))
		gp := kml.RMSE(d.testT, sums.GP(0.01).Predict(d.testX))
		r := result{Seconds: time.Since(start).Seconds(), PeakKiB: peakKiB()}
		fmt.Printf("| %d | %s | %s | %.4f | %.4f |\n", sums.Len(), seconds(r), memory(r), ridge, gp)
	}
}

// writeStream writes rows like those of normal, one at a time.
func writeStream(path string, rows, width int) {
	file := kml.Must(os.Create(path))
	out := bufio.NewWriter(file)
	random := rand.New(rand.NewPCG(1, 2))
	x := make([]float64, width+1)
	var line []byte
	for range rows {
		for j := range x {
			x[j] = random.NormFloat64()
		}
		x[width] = math.Sin(x[0]) + x[1] + 0.1*x[width]
		line = line[:0]
		for _, v := range x {
			line = append(strconv.AppendFloat(line, math.Round(1e4*v)/1e4, 'f', -1, 64), ',')
		}
		line[len(line)-1] = '\n'
		kml.Must(out.Write(line))
	}
	check(out.Flush())
	check(file.Close())
}
