package main

import (
	"math"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/display/internal/play"
	"github.com/kernelbook/kernelbook/kml"
)

var dataSets = []play.DataSet{
	classification(datasets.Blobs(40, 0.4, 1, kml.Vec{-1, -0.5}, kml.Vec{1, 0.5})),
	classification(datasets.Moons(60, 0.15, 1)),
	classification(datasets.Circles(60, 0.08, 1)),
	classification(datasets.XOR(40, 0.35, 1)),
	classification(datasets.Spirals(100, 0.02, 1)),
	{Name: "Sinc", IsRegression: true, State: func() play.State { return regression(datasets.Sinc(30, 0.08, 1)) }},
	{Name: "Motorcycle", IsRegression: true, State: func() play.State { return regression(datasets.Mcycle()) }},
}

func classification(set datasets.Set[kml.Vec, int]) play.DataSet {
	return play.DataSet{Name: set.Name, State: func() play.State {
		s := shortened(play.NewClassification(set.X, set.Y))
		for i := range s.Classes {
			if set.Name != "Blobs" { // its classes are only numbered
				s.Classes[i].Name = set.Classes[i]
			}
		}
		return s
	}}
}

func regression(set datasets.Set[kml.Vec, float64]) play.State {
	return shortened(play.NewRegression(set.X, set.Y))
}

// shortened rounds the points to three decimals, so that the Go cell is short.
func shortened(s play.State) play.State {
	for i, p := range s.Points {
		s.Points[i] = [2]float64{math.Round(1000*p[0]) / 1000, math.Round(1000*p[1]) / 1000}
	}
	return s
}
