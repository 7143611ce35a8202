package datasets

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// The order of the random draws in this file is fixed: a seed must always give the same set.

// Moons returns n points on two interlocking half circles of radius 1: class 0
// at (cos t, sin t) and class 1 at (1 − cos t, ½ − sin t), t uniform on [0, π].
//
// In this and the other generators the rows take the classes in turn, every
// coordinate gets Gaussian noise of standard deviation noise, and a larger n
// with the same seed only adds rows. They panic if n or noise is negative.
func Moons(n int, noise float64, seed int64) Set[[]float64, int] {
	place := func(x []float64, i int, r *rand.Rand) {
		sin, cos := math.Sincos(math.Pi * r.Float64())
		x[0], x[1] = cos, sin
		if i%2 == 1 {
			x[0], x[1] = 1-cos, 0.5-sin
		}
	}
	g := generator{name: "Moons", classes: []string{"upper", "lower"}, width: 2, place: place}
	return g.generate(n, noise, seed)
}

// Circles returns n points on two rings about the origin: class 0 at radius 1
// and class 1 at radius ½. See [Moons] for the noise.
func Circles(n int, noise float64, seed int64) Set[[]float64, int] {
	place := func(x []float64, i int, r *rand.Rand) {
		radius := 1 - float64(i%2)/2
		angle := 2 * math.Pi * r.Float64()
		setPolar(x, radius, angle)
	}
	g := generator{name: "Circles", classes: []string{"outer", "inner"}, width: 2, place: place}
	return g.generate(n, noise, seed)
}

// XOR returns n points about the corners (±1, ±1): class 0 where the two signs
// are the same and class 1 where they differ. XOR(4, 0, seed) is the corners
// themselves. See [Moons] for the noise.
func XOR(n int, noise float64, seed int64) Set[[]float64, int] {
	corners := [4][2]float64{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	place := func(x []float64, i int, _ *rand.Rand) {
		copy(x, corners[i%4][:])
	}
	g := generator{name: "XOR", classes: []string{"same", "different"}, width: 2, place: place}
	return g.generate(n, noise, seed)
}

// Spirals returns n points on two arms that wind round each other: class c at
// radius ρ and angle 3πρ + cπ, for ρ from 0.1 to 1. Neighbouring turns are ⅓
// apart. See [Moons] for the noise.
func Spirals(n int, noise float64, seed int64) Set[[]float64, int] {
	place := func(x []float64, i int, r *rand.Rand) {
		// An arm's length grows about as ρ², so a uniform ρ² spreads the points evenly along it.
		ρ := math.Sqrt(0.01 + 0.99*r.Float64())
		angle := math.Pi * (3*ρ + float64(i%2))
		setPolar(x, ρ, angle)
	}
	g := generator{name: "Spirals", classes: []string{"A", "B"}, width: 2, place: place}
	return g.generate(n, noise, seed)
}

// Blobs returns n points in Gaussian clouds of standard deviation noise, one
// class for each centre. Without centres there are three, at (−1, 0), (1, 0)
// and (0, √3), 2 apart. It panics if the centres differ in length.
func Blobs(n int, noise float64, seed int64, centres ...[]float64) Set[[]float64, int] {
	if len(centres) == 0 {
		centres = [][]float64{{-1, 0}, {1, 0}, {0, math.Sqrt(3)}}
	}
	classes := make([]string, len(centres))
	for c, centre := range centres {
		if len(centre) != len(centres[0]) || slices.ContainsFunc(centre, notFinite) {
			failf("Blobs needs finite centres of one length; centre %d is %v and centre 0 has length %d",
				c, centre, len(centres[0]))
		}
		classes[c] = strconv.Itoa(c)
	}
	place := func(x []float64, i int, _ *rand.Rand) {
		copy(x, centres[i%len(centres)])
	}
	g := generator{name: "Blobs", classes: classes, width: len(centres[0]), place: place}
	return g.generate(n, noise, seed)
}

// Sinc returns a regression set: n values of x, uniform on [−10, 10], with
// targets sin(x)/x plus Gaussian noise of standard deviation noise. It panics
// if n or noise is negative.
func Sinc(n int, noise float64, seed int64) Set[[]float64, float64] {
	checkSize("Sinc", n, 1, noise)
	s := Set[[]float64, float64]{Name: "Sinc", Features: []string{"x"}, X: newRows(n, 1), Y: make([]float64, n)}
	r := newRand(seed)
	for i := range n {
		x := 20*r.Float64() - 10
		f := 1.0 // the limit at 0
		if x != 0 {
			f = math.Sin(x) / x
		}
		s.X[i][0] = x
		s.Y[i] = f + noise*r.NormFloat64()
	}
	return s
}

// generator describes a synthetic classification set.
type generator struct {
	name    string
	classes []string
	width   int

	// place writes into x where row i lies before the noise is added. The rows take the classes in turn.
	place func(x []float64, i int, r *rand.Rand)
}

// generate returns n rows, with Gaussian noise of the given standard deviation on every coordinate.
func (g generator) generate(n int, noise float64, seed int64) Set[[]float64, int] {
	checkSize(g.name, n, g.width, noise)
	s := Set[[]float64, int]{
		Name:     g.name,
		Classes:  g.classes,
		Features: defaultNames(g.width),
		X:        newRows(n, g.width),
		Y:        make([]int, n),
	}
	r := newRand(seed)
	for i, x := range s.X {
		g.place(x, i, r)
		for j := range x {
			x[j] += noise * r.NormFloat64()
		}
		s.Y[i] = i % len(g.classes)
	}
	return s
}

// checkSize panics if n or noise is not valid, or if the set would not fit in memory.
func checkSize(name string, n, width int, noise float64) {
	if n < 0 || noise < 0 || notFinite(noise) {
		failf("%s needs n ≥ 0 and a finite noise ≥ 0; got n = %d, noise = %v", name, n, noise)
	}
	const rowOverhead = 32 // bytes, for a row's slice and label
	err := mem.Fits(float64(n) * float64(8*width+rowOverhead))
	if err != nil {
		failf("%s with %d rows %w", name, n, err)
	}
}

// setPolar sets x to the point of the plane with the given polar coordinates.
func setPolar(x []float64, radius, angle float64) {
	sin, cos := math.Sincos(angle)
	x[0], x[1] = radius*cos, radius*sin
}

// newRand returns the random source for a seed. With ChaCha8, neighbouring seeds give unrelated draws.
func newRand(seed int64) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], uint64(seed))
	return rand.New(rand.NewChaCha8(key))
}
