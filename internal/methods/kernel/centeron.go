package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// centerOn is ⟨φ(x) − μ, φ(z) − μ⟩, where μ is the mean of some points, the anchor, in feature space.
type centerOn struct {
	k      *Kernel
	anchor sample.Sample

	// basis is the anchor under k, shifted near to it. Centring undoes the shift, and cancels less after it.
	basis       Prepared
	squaredNorm func() float64 // ‖μ‖²
	noise       float64        // the rounding error that centring leaves in a value
}

// CentringNoise is the rounding error that centring leaves in an entry, as a
// share of the largest entry before.
const CentringNoise = 16 * num.Epsilon

func init() { register(centerOn{}) }

// CenterOn returns k centred on the mean of X, which it keeps.
func CenterOn(k *Kernel, X sample.Sample) *Kernel {
	require.Points("CenterOn", X.Len())
	c := centerOn{k: k, anchor: X, basis: k.Shifted(k.OriginsFor(X)).Prepare(X)}
	c.squaredNorm = parallel.Lazy(func() float64 { return simd.Sum(c.meansAt(c.basis)) / float64(c.basis.N) })
	c.noise = CentringNoise * num.MaxAbs(c.basis.Diagonal())
	return newKernel(c)
}

func (centerOn) kind() kind {
	return kind{
		name:     "center-on",
		build:    func(s Spec) *Kernel { return CenterOn(s.Parts[0], s.Anchor) },
		parts:    1,
		anchored: true,
		psd:      true,
	}
}

func (c centerOn) spec() Spec   { return Spec{Parts: []*Kernel{c.k}, Anchor: c.anchor} }
func (c centerOn) name() string { return c.k.method("CenterOn", words.Count(c.basis.N, "point")) }

func (c centerOn) formula() formula.Formula {
	u := formula.Literal("u", "u")
	v := formula.Literal("v", "v")
	k := c.k.formula.Within(formula.Product)
	return formula.Write(formula.Sum,
		"%[1]v − mean_u %[2]v − mean_u %[3]v + mean_uv %[4]v",
		`%[1]v - \mathbb{E}_u\, %[2]v - \mathbb{E}_u\, %[3]v + \mathbb{E}_{u,v}\, %[4]v`,
		k, k.Of(formula.X, u), k.Of(u, formula.Z), k.Of(u, v))
}

// meansAt returns ⟨φ(z), μ⟩ for each point.
func (c centerOn) meansAt(z Prepared) []float64 {
	mean := Term{Coef: num.Repeat(1/float64(c.basis.N), c.basis.N)}
	return c.basis.ValuesOf(mean, z, progress.Ignore)
}

func (c centerOn) prepare(X sample.Sample) points {
	inner := c.basis.Kernel.Prepare(X)
	shift := c.meansAt(inner)
	for i := range shift {
		shift[i] -= c.squaredNorm() / 2
	}
	return &centredPoints{inner: inner.points, shift: shift, noise: c.noise}
}

// backward sends weights to each of the formula's four terms.
func (c centerOn) backward(t tile, g *gradient) {
	t.stretchByDifferences(g.kernel)
	if g.isIdle {
		return
	}
	m := c.basis.N
	average := num.Repeat(1/float64(m), m)
	rowSums := linalg.Mul(t.W, linalg.AsColumn(num.Repeat(1, t.W.Cols)), false).Data
	columnSums := linalg.Mul(linalg.AsRow(num.Repeat(1, t.W.Rows)), t.W, false).Data
	againstMean := func(X sample.Sample, weights []float64) {
		g.parts[0].add(tile{X: X, Z: c.anchor, W: linalg.Mul(linalg.AsColumn(weights), linalg.AsRow(average), false)})
	}
	g.parts[0].add(tile{X: t.X, Z: t.Z, W: t.W})
	againstMean(t.X, num.Scaled(-1, rowSums))
	againstMean(t.Z, num.Scaled(-1, columnSums))
	for rows := range slices.Chunk(seq.UpTo(m), tileRows) {
		againstMean(c.anchor.Pick(rows), num.Repeat(floats.Sum(rowSums)/float64(m), len(rows)))
	}
}

func (centerOn) distributes() {}

// Noise returns the rounding error in a kernel value beyond what its size explains.
func (p Prepared) Noise() float64 {
	centred, ok := p.points.(*centredPoints)
	if !ok {
		return 0
	}
	return centred.noise
}

type centredPoints struct {
	inner points
	shift []float64 // ⟨φ(x), μ⟩ − ½‖μ‖²
	noise float64
}

func (p *centredPoints) cost() int { return p.inner.cost() + 4 }

func (p *centredPoints) at(i int, z points, j int) float64 {
	other := z.(*centredPoints)
	v := p.inner.at(i, other.inner, j) - (p.shift[i] + other.shift[j])
	if math.Abs(v) <= p.noise && p == other && i == j { // the point is the mean
		return 0
	}
	return v
}

func (p *centredPoints) bind(columns []int) block {
	fill := p.inner.bind(columns)
	theirs := seq.Pick(p.shift, columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		other := x.(*centredPoints)
		fill(dst, ld, other.inner, rows, j0, j1)
		for r, i := range rows {
			row := dst[r*ld:][:j1-j0]
			simd.Subtract(row, row, other.shift[i], theirs[j0:])
		}
	}
}
