package proof

import (
	"math/rand/v2"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
)

// This file draws a claim's random inputs. Each is recorded as a copy, since the claim may change it.

// Vec draws n standard normal numbers.
func (p *Proof) Vec(n int) kml.Vec {
	x := p.normal(n)
	p.addInput("", slices.Clone(x))
	return x
}

// normal is Vec without the record of the draw.
func (p *Proof) normal(n int) kml.Vec {
	x := make(kml.Vec, n)
	for i := range x {
		x[i] = p.random.NormFloat64()
	}
	return x
}

// Sample draws m points of ℝⁿ with standard normal coordinates.
func (p *Proof) Sample(m, n int) []kml.Vec {
	X := make([]kml.Vec, m)
	kept := make([]kml.Vec, m)
	for i := range X {
		X[i] = p.normal(n)
		kept[i] = slices.Clone(X[i])
	}
	p.addInput("", kept)
	return X
}

// Float draws a number uniformly from [lo, hi).
func (p *Proof) Float(lo, hi float64) float64 {
	v := lo + (hi-lo)*p.random.Float64()
	p.addInput("", v)
	return v
}

// Int draws one of 0, 1, …, n−1.
func (p *Proof) Int(n int) int {
	v := p.random.IntN(n)
	p.addInput("", v)
	return v
}

// Signs draws n numbers that are each −1 or 1.
func (p *Proof) Signs(n int) kml.Vec {
	σ := make(kml.Vec, n)
	for i := range σ {
		σ[i] = float64(2*p.random.IntN(2) - 1)
	}
	p.addInput("", slices.Clone(σ))
	return σ
}

// Rand returns the source of the draws, for any other kind. Pass what it gives to Given.
func (p *Proof) Rand() *rand.Rand { return p.random }
