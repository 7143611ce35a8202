package datasets

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// Moons returns n points on two interlocking half circles of radius 1: class 0
// at (cos t, sin t) and class 1 at (1 − cos t, ½ − sin t), t uniform on [0, π].
//
// In this and the other generators the rows take the classes in turn, every
// coordinate gets Gaussian noise of standard deviation noise, and a larger n
// with the same seed only adds rows. They panic if n or noise is negative.
func Moons(n int, noise float64, seed int64) Set[[]float64, int] {
	return generate("Moons", []string{"upper", "lower"}, 2, n, noise, seed, func(x []float64, i int, r *rand.Rand) {
		x[1], x[0] = math.Sincos(math.Pi * r.Float64())
		if i%2 == 1 {
			x[0], x[1] = 1-x[0], 0.5-x[1]
		}
	})
}

// Circles returns n points on two rings about the origin: class 0 at radius 1
// and class 1 at radius ½. See [Moons] for the noise.
func Circles(n int, noise float64, seed int64) Set[[]float64, int] {
	return generate("Circles", []string{"outer", "inner"}, 2, n, noise, seed, func(x []float64, i int, r *rand.Rand) {
		polar(x, 1-float64(i%2)/2, 2*math.Pi*r.Float64())
	})
}

// XOR returns n points about the corners (±1, ±1): class 0 where the two signs
// are the same and class 1 where they differ. XOR(4, 0, seed) is the corners
// themselves. See [Moons] for the noise.
func XOR(n int, noise float64, seed int64) Set[[]float64, int] {
	corners := [4][2]float64{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	return generate("XOR", []string{"same", "different"}, 2, n, noise, seed, func(x []float64, i int, _ *rand.Rand) {
		copy(x, corners[i%4][:])
	})
}

// Spirals returns n points on two arms that wind round each other: class c at
// radius ρ and angle 3πρ + cπ, for ρ from 0.1 to 1. Neighbouring turns are ⅓
// apart. See [Moons] for the noise.
func Spirals(n int, noise float64, seed int64) Set[[]float64, int] {
	return generate("Spirals", []string{"A", "B"}, 2, n, noise, seed, func(x []float64, i int, r *rand.Rand) {
		ρ := math.Sqrt(0.01 + 0.99*r.Float64()) // about even along the arm
		polar(x, ρ, math.Pi*(3*ρ+float64(i%2)))
	})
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
			failf("Blobs needs finite centres of one length; centre %d is %v and centre 0 has length %d", c, centre, len(centres[0]))
		}
		classes[c] = strconv.Itoa(c)
	}
	return generate("Blobs", classes, len(centres[0]), n, noise, seed, func(x []float64, i int, _ *rand.Rand) {
		copy(x, centres[i%len(centres)])
	})
}

// Sinc returns a regression set: n values of x, uniform on [−10, 10], with
// targets sin(x)/x plus Gaussian noise of standard deviation noise. It panics
// if n or noise is negative.
func Sinc(n int, noise float64, seed int64) Set[[]float64, float64] {
	checkSize("Sinc", n, 1, noise)
	s := Set[[]float64, float64]{Name: "Sinc", Features: []string{"x"}, X: newRows(n, 1), Y: make([]float64, n)}
	r := newRand(seed)
	for i := range n {
		x, f := 20*r.Float64()-10, 1.0
		if x != 0 {
			f = math.Sin(x) / x
		}
		s.X[i][0], s.Y[i] = x, f+noise*r.NormFloat64()
	}
	return s
}

// generate lets place put row i where it belongs, then adds the noise.
func generate(name string, classes []string, width, n int, noise float64, seed int64, place func(x []float64, i int, r *rand.Rand)) Set[[]float64, int] {
	checkSize(name, n, width, noise)
	s := Set[[]float64, int]{Name: name, Classes: classes, Features: numbered(width), X: newRows(n, width), Y: make([]int, n)}
	r := newRand(seed)
	for i, x := range s.X {
		place(x, i, r)
		for j := range x {
			x[j] += noise * r.NormFloat64()
		}
		s.Y[i] = i % len(classes)
	}
	return s
}

func checkSize(name string, n, width int, noise float64) {
	if n < 0 || noise < 0 || notFinite(noise) {
		failf("%s needs n ≥ 0 and a finite noise ≥ 0; got n = %d, noise = %v", name, n, noise)
	}
	if err := mem.Fits(float64(n) * float64(8*width+32)); err != nil {
		failf("%s with %d rows %w", name, n, err)
	}
}

func polar(x []float64, radius, angle float64) {
	sin, cos := math.Sincos(angle)
	x[0], x[1] = radius*cos, radius*sin
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
