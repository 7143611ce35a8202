package kml

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Normalize returns the kernel k(x, z) / √(k(x, x)·k(z, z)), the cosine in
// feature space. It is 0 where k(x, x) or k(z, z) is; a negative one is an error.
func (k Kernel[T]) Normalize() Kernel[T] {
	return newKernel[T](func() *expr { return normalize(k.expr()) })
}

// CenterOn returns the kernel ⟨φ(x) − μ, φ(z) − μ⟩, where μ is the mean of X in
// feature space. New points are centred on X's mean, not on their own.
func (k Kernel[T]) CenterOn(X []T) Kernel[T] {
	return newKernel[T](func() *expr { return centerOn(k.expr(), sample{X}.clone()) })
}

func normalize(a *expr) *expr {
	k := a.formula
	f := write(productLevel, "%[1]v / √(%[2]v)", `\frac{%[3]v}{\sqrt{%[2]v}}`, k.within(productLevel), product(k.of(argX, argX), k.of(argZ, argZ)), k)
	e := derive(kindNormalize, a.receiver()+".Normalize()", f, a)
	e.prepare = func(X sample) points {
		inner := a.frame(X)
		return &normalizedPoints{inner.points, norms(inner.diagonal(), 0)}
	}
	return e
}

// norms returns the square roots of a diagonal, with +Inf for an entry within
// noise of 0: dividing by it then gives 0.
func norms(diagonal []float64, noise float64) []float64 {
	out := make([]float64, len(diagonal))
	for i, d := range diagonal {
		switch {
		case d < -noise:
			failf("k(x, x) is %v at row %d, so that point has no norm to divide by; use a positive semidefinite kernel", d, i)
		case d <= noise:
			out[i] = math.Inf(1)
		default:
			out[i] = math.Sqrt(d)
		}
	}
	return out
}

type normalizedPoints struct {
	inner points
	norms []float64
}

func (p *normalizedPoints) cost() int { return p.inner.cost() + 8 }

func (p *normalizedPoints) at(i int, z points, j int) float64 {
	o := z.(*normalizedPoints)
	return cosine(p.inner.at(i, o.inner, j), p.norms[i], o.norms[j])
}

// cosine is exactly 1 for a point and itself.
func cosine(dot, a, b float64) float64 {
	if a == b && math.Sqrt(dot) == a {
		return 1
	}
	return dot / (a * b)
}

func (p *normalizedPoints) bind(columns []int) block {
	fill, theirs := p.inner.bind(columns), seq.Pick(p.norms, columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		o := x.(*normalizedPoints)
		fill(dst, ld, o.inner, rows, j0, j1)
		for r, i := range rows {
			row, own := dst[r*ld:][:j1-j0], o.norms[i]
			for c, norm := range theirs[j0:j1] {
				row[c] /= own * norm
			}
		}
	}
}

func centerOn(a *expr, X sample) *expr {
	requirePoints("CenterOn", X.len())
	near := a.shifted(a.originsFor(X)) // centring undoes the shift, and cancels less after it
	anchor := near.frame(X)
	mean := []term{{Coef: repeat(1/float64(anchor.n), anchor.n)}}
	means := func(f frame) []float64 { return linalg.Row(anchor.values(mean, f, unwatched), 0) }
	overall := lazy(func() float64 { return simd.Sum(means(anchor)) / float64(anchor.n) })
	size := 0.0
	for _, d := range anchor.diagonal() {
		size = max(size, math.Abs(d))
	}
	u, v := formula{text: "u", latex: "u"}, formula{text: "v", latex: "v"}
	k := a.formula.within(productLevel)
	f := write(sumLevel, "%[1]v − mean_u %[2]v − mean_u %[3]v + mean_uv %[4]v",
		`%[1]v - \mathbb{E}_u\, %[2]v - \mathbb{E}_u\, %[3]v + \mathbb{E}_{u,v}\, %[4]v`, k, k.of(argX, u), k.of(u, argZ), k.of(u, v))
	e := derive(kindCenterOn, call(a.receiver()+".CenterOn", count(anchor.n, "point")), f, a)
	e.anchor = X
	e.prepare = func(X sample) points {
		inner := near.frame(X)
		shift := means(inner)
		for i := range shift {
			shift[i] -= overall() / 2
		}
		return &centredPoints{inner.points, shift, centringNoise * size}
	}
	return e
}

// centringNoise is the rounding error that centring leaves in an entry, as a
// share of the largest entry before.
const centringNoise = 16 * epsilon

type centredPoints struct {
	inner points
	shift []float64 // ⟨φ(x), μ⟩ − ½‖μ‖²
	noise float64
}

func (p *centredPoints) cost() int { return p.inner.cost() + 4 }

func (p *centredPoints) at(i int, z points, j int) float64 {
	o := z.(*centredPoints)
	v := p.inner.at(i, o.inner, j) - (p.shift[i] + o.shift[j])
	if math.Abs(v) <= p.noise && p == o && i == j { // the point is the mean
		return 0
	}
	return v
}

func (p *centredPoints) bind(columns []int) block {
	fill, theirs := p.inner.bind(columns), seq.Pick(p.shift, columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		o := x.(*centredPoints)
		fill(dst, ld, o.inner, rows, j0, j1)
		for r, i := range rows {
			row := dst[r*ld:][:j1-j0]
			simd.Subtract(row, row, o.shift[i], theirs[j0:])
		}
	}
}
