package kernel

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Tuning needs sums of the form Σᵢⱼ Wᵢⱼ·∂k(xᵢ, zⱼ)/∂θ, for every parameter θ. They are computed in
// reverse mode, a tile of W at a time: a node adds the derivatives by its own numbers, multiplies W
// by its derivative by each part's values, and hands that to the part. So the cost hardly grows
// with the number of parameters. See the ability differentiable.

// tile is a block of weights, with the points of its rows and columns.
type tile struct {
	X, Z sample.Sample
	W    linalg.Matrix // without gaps between its rows; it is not changed

	// stretch is nil, unless length scales lie above. The kernel then also adds, for each feature d,
	// Σ Wᵢⱼ·∂k(xᵢ, zⱼ)/∂log c, where c multiplies feature d of both points.
	stretch []float64

	arena *mem.Arena // for arrays that end with the tile; it may be nil
}

// gradient holds the sums for one node of a kernel, and for its parts.
type gradient struct {
	kernel *Kernel
	own    []float64 // by each of the node's numbers
	wanted []bool    // for each of them; the others may be left out
	parts  []*gradient
	isIdle bool // no number is wanted here or below
}

// newGradient takes a mark for each of the kernel's Params, and returns those that are left over.
func newGradient(k *Kernel, wanted []bool) (g *gradient, rest []bool) {
	g = &gradient{kernel: k, isIdle: true}
	takeOwn := func() {
		for _, p := range k.ownParams() {
			if g.own == nil {
				g.own = make([]float64, len(k.spec.Numbers))
				g.wanted = make([]bool, len(k.spec.Numbers))
			}
			g.wanted[p.number] = wanted[0]
			g.isIdle = g.isIdle && !wanted[0]
			wanted = wanted[1:]
		}
	}
	if k.numbersLead() {
		takeOwn()
	}
	for _, part := range k.spec.Parts {
		var below *gradient
		below, wanted = newGradient(part, wanted)
		g.parts = append(g.parts, below)
		g.isIdle = g.isIdle && below.isIdle
	}
	if !k.numbersLead() {
		takeOwn()
	}
	return g, wanted
}

// each calls visit for each parameter, in the order of Params.
func (g *gradient) each(visit func(sum *float64, wanted bool)) {
	visitOwn := func() {
		for _, p := range g.kernel.ownParams() {
			visit(&g.own[p.number], g.wanted[p.number])
		}
	}
	if g.kernel.numbersLead() {
		visitOwn()
	}
	for _, part := range g.parts {
		part.each(visit)
	}
	if !g.kernel.numbersLead() {
		visitOwn()
	}
}

// isNeeded reports whether the tile would add anything that is wanted.
func (g *gradient) isNeeded(t tile) bool { return !g.isIdle || t.stretch != nil }

// add adds the derivatives over one tile.
func (g *gradient) add(t tile) {
	if !g.isNeeded(t) {
		return
	}
	def, ok := g.kernel.def.(differentiable)
	if ok {
		def.backward(t, g)
		return
	}
	g.addByDifferences(t)
	t.stretchByDifferences(g.kernel)
}

// addDiagonal adds Σ wᵢ·∂k(xᵢ, xᵢ)/∂θ, through small tiles whose other weights are 0.
func (g *gradient) addDiagonal(X sample.Sample, w, stretch []float64) {
	for rows := range slices.Chunk(seq.UpTo(len(w)), 24) {
		W := linalg.NewMatrix(len(rows), len(rows))
		for r, i := range rows {
			linalg.Row(W, r)[r] = w[i]
		}
		some := X.Pick(rows)
		g.add(tile{X: some, Z: some, W: W, stretch: stretch})
	}
}

// differenceStep is the share by which central differences move a number.
const differenceStep = 1e-5

// addByDifferences serves a kernel that is not differentiable. It takes only numbers that are not 0.
func (g *gradient) addByDifferences(t tile) {
	values := ValuesOf(g.kernel.Params())
	free := g.kernel.withoutConstraints()
	place := 0
	g.each(func(sum *float64, wanted bool) {
		at := values[place]
		if wanted && at != 0 {
			values[place] = at * (1 + differenceStep)
			above := t.sum(t.values(free.WithValues(values)))
			values[place] = at * (1 - differenceStep)
			below := t.sum(t.values(free.WithValues(values)))
			values[place] = at
			*sum += (above - below) / (2 * differenceStep * at)
		}
		place++
	})
}

// withoutConstraints returns the kernel with no limits, so that a difference may step beyond one.
func (k *Kernel) withoutConstraints() *Kernel {
	return k.edit(func(_, _ int, s *Spec) { s.Constraints = nil })
}

// stretchByDifferences serves a kernel whose derivatives by its points are not known, as a user's are not.
func (t tile) stretchByDifferences(k *Kernel) {
	for d := range t.stretch {
		sumAt := func(c float64) float64 {
			a := Affine{Shift: make([]float64, len(t.stretch)), Divisor: num.Repeat(1, len(t.stretch))}
			a.Divisor[d] = 1 / c
			return t.sum(t.through(a.mapPoints).values(k))
		}
		t.stretch[d] += (sumAt(1+differenceStep) - sumAt(1-differenceStep)) / (2 * differenceStep)
	}
}

// fill returns the values of the tile's points as prepare prepares them, row after row.
func (t tile) fill(prepare func(X sample.Sample) points) []float64 {
	values := t.arena.Floats(len(t.W.Data))
	columns := prepare(t.Z).bind(seq.UpTo(t.W.Cols))
	columns(values, t.W.Cols, prepare(t.X), seq.UpTo(t.W.Rows), 0, t.W.Cols)
	return values
}

// values returns k over the tile.
func (t tile) values(k *Kernel) []float64 { return t.fill(k.def.prepare) }

// sum returns Σ Wᵢⱼ·valuesᵢⱼ.
func (t tile) sum(values []float64) float64 { return simd.Dot(t.W.Data, values) }

// times returns the tile with its weights multiplied by the factors, whose storage it takes over.
func (t tile) times(factors []float64) tile {
	floats.Mul(factors, t.W.Data)
	t.W.Data = factors
	return t
}

// through returns the tile of mapped points. It asks for no stretch, which would be of other features.
func (t tile) through(mapping func(X sample.Sample) sample.Sample) tile {
	return tile{X: mapping(t.X), Z: mapping(t.Z), W: t.W, arena: t.arena}
}

// throughDistances serves a radial kernel. slope replaces squared distances by the kernel's derivative
// by them. It returns the derivative by the logarithm of a factor of all the squared distances.
func (t tile) throughDistances(slope func(row []float64)) float64 {
	distances := t.fill(squaredDistances)
	slopes := t.arena.Floats(len(distances))
	copy(slopes, distances)
	slope(slopes)
	t = t.times(slopes)
	if t.stretch == nil {
		return t.sum(distances)
	}
	for d, feature := range linalg.Columns(sample.Matrix(t.Z.Dense())) {
		for i, x := range t.X.Dense() {
			t.stretch[d] += 2 * simd.WeightedSquares(linalg.Row(t.W, i), feature, x[d])
		}
	}
	return t.sum(distances)
}

// stretchDots adds the stretch of ⟨x, z⟩.
func (t tile) stretchDots() {
	if t.stretch == nil {
		return
	}
	WZ := linalg.Mul(t.W, sample.Matrix(t.Z.Dense()), false)
	for i, x := range t.X.Dense() {
		for d, v := range linalg.Row(WZ, i) {
			t.stretch[d] += 2 * x[d] * v
		}
	}
}

// stretchTerms adds the stretch of c·Σ term(x_d, z_d), for a term that doubles if both its arguments do.
func (t tile) stretchTerms(c float64, term func(x, z float64) float64) {
	for d := range t.stretch {
		for i, x := range t.X.Dense() {
			for j, z := range t.Z.Dense() {
				t.stretch[d] += c * t.W.Data[i*t.W.Cols+j] * term(x[d], z[d])
			}
		}
	}
}
