package kml_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/kml"
)

func TestTheWitnessIsTheDifferenceOfTheMeans(t *testing.T) {
	X, Z := kml.Scalars(0, 1), kml.Scalars(1, 3, 5)
	bump := func(d float64) float64 { return math.Exp(-d * d / 2) }
	f := kml.MMD(kml.RBF(1)).Witness(X, Z)
	near(t, "f(0)", vec{f.Eval(vec{0})}, vec{(1+bump(1))/2 - (bump(1)+bump(3)+bump(5))/3}, 1e-15)
	gap := stat.Mean(f.Values(X), nil) - stat.Mean(f.Values(Z), nil)
	near(t, "the squared norm", vec{f.Norm() * f.Norm()}, vec{gap}, 1e-14)

	linear := kml.MMD(kml.Linear()).Witness(X, Z)
	X[1][0] = 99 // the function has its own copy
	near(t, "the distance between the means", vec{linear.Norm(), linear.Eval(vec{2})}, vec{2.5, -5}, 1e-14)

	says(t, kml.MMD(kml.RBF(1)).Witness(X, nil).Err(), "smaller sample")
	says(t, kml.MMD(kml.RBF(1)).Witness(X, probes).Err(), "same features")
}
