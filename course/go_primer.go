package course

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	type answer = func(x kml.Vec) float64
	add("positive-share", "The share of positive entries", func(p *proof.Proof, positiveShare answer) {
		type trial struct {
			x    kml.Vec
			want float64
		}
		cases := []trial{
			{kml.Vec{2, -1, 5, 3}, 0.75},
			{kml.Vec{0, 0.5, -4, 0, 7}, 0.4},
			{kml.Vec{-1, -2}, 0},
			{kml.Vec{6}, 1},
		}
		for range 8 {
			positives := drawInt(p, 1, 4)
			x := slices.Concat(drawVec(p, positives, 0.1, 9), drawVec(p, drawInt(p, 1, 4), -9, -0.1))
			p.Rand().Shuffle(len(x), func(i, j int) { x[i], x[j] = x[j], x[i] })
			cases = append(cases, trial{x, float64(positives) / float64(len(x))})
		}
		for _, c := range cases {
			p.Given("x", c.x)
			p.Hint("A quotient of two ints is an int. Also, 0 is not positive.").
				Equal("the share", positiveShare(c.x), c.want)
		}
	})
}

func init() {
	type answer = func(x kml.Vec) kml.Vec
	add("centred-copy", "A centred copy", func(p *proof.Proof, centred answer) {
		type trial struct{ x, want kml.Vec }
		cases := []trial{
			{kml.Vec{1, 2, 6}, kml.Vec{-2, -1, 3}},
			{kml.Vec{4, -1, 0, -5}, kml.Vec{4.5, -0.5, 0.5, -4.5}},
			{kml.Vec{7}, kml.Vec{0}},
		}
		for range 5 {
			x := drawVec(p, drawInt(p, 2, 8), -9, 9)
			cases = append(cases, trial{x, vec.Sub(x, vec.Fill(len(x), vec.Mean(x)))})
		}
		for _, c := range cases {
			p.Given("x", c.x)
			argument := slices.Clone(c.x)
			p.Within(1e-12).Hint("Find the mean once, before you change any entry.").
				EqualVec("the result", centred(argument), c.want)
			p.Hint("Assigning a slice to a new name does not copy its entries.").
				EqualVec("x after the call", argument, c.x)
		}
	})
}

func init() {
	type answer = func(c kml.Vec) func(float64) float64
	add("polynomial-closure", "A function that makes functions", func(p *proof.Proof, polynomial answer) {
		cases := []kml.Vec{{1, 0, 2}, {3}, {-1, 2, 0.5, 4}}
		for range 4 {
			cases = append(cases, drawVec(p, drawInt(p, 2, 6), -3, 3))
		}
		for _, c := range cases {
			// One function serves several points, so that a sum kept between calls is noticed.
			f := polynomial(slices.Clone(c))
			for _, t := range []float64{3, -2, 0, 0.5, drawFloat(p, -2, 2)} {
				want := 0.0
				for j := range c {
					want += c[j] * math.Pow(t, float64(j))
				}
				p.Given("c", c)
				p.Given("t", t)
				p.Within(1e-9).Hint("c[0] is the constant term, and each call must start its sum afresh.").
					Equal("the value at t", f(t), want)
			}
		}
	})
}
