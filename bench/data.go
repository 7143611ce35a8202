//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// data is a training set and a test set. For a search, testT holds each row's fold.
type data struct {
	X, testX []kml.Vec
	t, testT []float64
}

// save writes the job's data where both sides read it: each matrix as its width and
// then its entries, all little-endian float64.
func (j job) save(dir string) error {
	d, err := j.data()
	if err == nil && j.kind == "csv" {
		return writeCSV(dir, d.X)
	}
	for name, rows := range map[string][]kml.Vec{"x": d.X, "test_x": d.testX, "t": {d.t}, "test_t": {d.testT}} {
		if err == nil {
			raw, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(append([]kml.Vec{{float64(len(rows[0]))}}, rows...)...)) // numbers always encode
			err = os.WriteFile(filepath.Join(dir, name), raw, 0o600)
		}
	}
	return err
}

func load(dir string) data {
	read := func(name string) []kml.Vec {
		file := kml.Must(os.Open(filepath.Join(dir, name)))
		defer func() { _ = file.Close() }()
		values := make([]float64, kml.Must(file.Stat()).Size()/8)
		for part := range slices.Chunk(values, 1<<16) {
			check(binary.Read(file, binary.LittleEndian, part))
		}
		return slices.Collect(slices.Chunk(values[1:], int(values[0])))
	}
	return data{read("x"), read("test_x"), read("t")[0], read("test_t")[0]}
}

// normal has standard normal features, and the target sin x₀ + x₁ plus noise.
func normal(rows, width int) func() (data, error) {
	return func() (data, error) {
		X := datasets.Blobs(rows+2000, 1, 1, make(kml.Vec, width)).X
		t := kml.Column(datasets.Blobs(len(X), 0.1, 2, kml.Vec{0}).X, 0)
		for i, x := range X {
			t[i] += math.Sin(x[0]) + x[1]
		}
		return data{X[:rows], X[rows:], t[:rows], t[rows:]}, nil
	}
}

func numbers(y []int, divisor int) (t []float64) {
	for _, label := range y {
		t = append(t, float64(label/divisor))
	}
	return t
}

// scaled splits a file as data/README.md says. Labels are divided by divisor, to join classes.
func scaled(name string, rows, divisor int) func() (data, error) {
	return func() (data, error) {
		set, err := datasets.Load("bench/data/" + name + ".csv.gz")
		if err != nil {
			return data{}, err
		}
		X, t := kml.MinMax(-1, 1).Apply(set.X[:rows], set.X), numbers(set.Y, divisor)
		return data{X[:rows], X[rows:], t[:rows], t[rows:]}, nil
	}
}

func spambase() (data, error) {
	set, err := datasets.Load("bench/data/spambase.csv.gz")
	if err != nil {
		return data{}, err
	}
	X, fold := kml.Standardize().Apply(set.X, set.X), make([]float64, set.Len())
	for f, rows := range kml.CrossValidate(kml.SVM(kml.RBF(5))).Run(X, set.Y).Folds() {
		for _, i := range rows {
			fold[i] = float64(f)
		}
	}
	return data{X, X[:1], numbers(set.Y, 1), fold}, nil
}

// fashion is the first 10,000 training pictures and the 10,000 test ones.
func fashion() (data, error) {
	var errs error
	read := func(name string, header, width int, divisor float64) (values []float64) {
		raw := make([]byte, header+10000*width)
		packed, err := os.ReadFile("/usr/share/datasets/fashion-mnist/" + name + "-ubyte.gz")
		if err == nil {
			_, err = io.ReadFull(kml.Must(gzip.NewReader(bytes.NewReader(packed))), raw)
		}
		if err != nil {
			errs = errors.New("install Debian's dataset-fashion-mnist")
		}
		for _, b := range raw[header:] {
			values = append(values, float64(b)/divisor)
		}
		return values
	}
	pictures := func(name string) []kml.Vec {
		return slices.Collect(slices.Chunk(read(name+"-images-idx3", 16, 784, 255), 784))
	}
	d := data{pictures("train"), pictures("t10k"), read("train-labels-idx1", 8, 1, 1), read("t10k-labels-idx1", 8, 1, 1)}
	return d, errs
}

// maunaLoa has centred targets, and is its own test set.
func maunaLoa() (data, error) {
	set := datasets.MaunaLoa()
	floats.AddConst(-stat.Mean(set.Y, nil), set.Y)
	return data{set.X, set.X, set.Y, set.Y}, nil
}
