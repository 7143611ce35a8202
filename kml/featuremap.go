package kml

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// FeatureMap is an explicit map φ from points to vectors. Methods that return
// numbers panic if it carries an error.
type FeatureMap[T any] struct{ featureMap }

type featureMap struct {
	name      string
	dim       int
	transform func(X sample) []Vec
	landmarks []int
	err       error
}

func newMap[T any](construct func() featureMap) *FeatureMap[T] {
	φ := &FeatureMap[T]{}
	φ.err = Try(func() { φ.featureMap = construct() })
	return φ
}

// Err returns the first error in the making of the map.
func (φ *FeatureMap[T]) Err() error { return Try(func() { φ.core() }) }

func (φ *FeatureMap[T]) core() featureMap {
	if φ == nil || φ.err == nil && φ.transform == nil {
		failf("the feature map is a zero value; make one with PolyMap, a kernel's Nystrom or their kin")
	}
	raise(φ.err)
	return φ.featureMap
}

// Dim returns the length of φ(x).
func (φ *FeatureMap[T]) Dim() int { return φ.core().dim }

// Eval returns φ(x).
func (φ *FeatureMap[T]) Eval(x T) Vec { return φ.Transform([]T{x})[0] }

// Transform returns φ of each point.
func (φ *FeatureMap[T]) Transform(X []T) []Vec { return φ.core().apply(sample{X}) }

func (φ featureMap) apply(X sample) []Vec {
	requireMemory(count(X.len(), "row")+" of "+count(φ.dim, "feature"), 16*float64(X.len())*float64(φ.dim), "transform the points in batches, or use a learner's Landmarks(m)")
	out := φ.transform(X)
	if i := slices.IndexFunc(out, func(v Vec) bool { return !simd.Finite(v) }); i >= 0 {
		failf("%s overflowed at row %d; scale the features down", φ.name, i)
	}
	return out
}

// Kernel returns ⟨φ(x), φ(z)⟩. To load a model that uses it, hand it back as a part.
func (φ *FeatureMap[T]) Kernel() Kernel[T] {
	return newKernel[T](func() *expr {
		m := φ.core()
		return compose(linear(), &userFunction{m.name, reflect.TypeFor[T](), reflect.TypeFor[Vec](), func(X sample) sample { return sample{m.apply(X)} }})
	})
}

// Landmarks returns the rows that a Nyström map kept of those it was given, the
// most useful first. Other maps have none.
func (φ *FeatureMap[T]) Landmarks() []int { return slices.Clone(φ.core().landmarks) }

// Summary gives the map's name and dimension.
func (φ *FeatureMap[T]) Summary() Summary {
	return Summary{Title: "Feature map " + φ.core().name, Rows: [][]string{{"dimension", strconv.Itoa(φ.dim)}}}
}

// String lays the summary out for a terminal, or gives the error.
func (φ *FeatureMap[T]) String() string { return describe(φ.Summary) }

// Nystrom returns the map that projects onto the span of the landmarks in feature
// space. Its kernel is k wherever one argument is a landmark. Landmarks that the
// others already span are dropped, so Dim may be less than their number.
func (k Kernel[T]) Nystrom(landmarks []T) *FeatureMap[T] {
	return newMap[T](func() featureMap {
		requirePoints("Nystrom", len(landmarks))
		f := k.expr().frame(sample{landmarks})
		return projection("Nystrom", f.kernel, sample{landmarks}, f.factorize("Nystrom", seq.UpTo(f.n), unwatched))
	})
}

// PivotedCholesky returns the Nyström map whose landmarks are picked from X one by
// one, each the point that those before it approximate worst. It stops at the given
// rank, or once no k(x, x) − ‖φ(x)‖² is above the share tol of the largest k(x, x).
// It takes n·rank² steps and 8n·rank bytes, and never forms the Gram matrix.
func (k Kernel[T]) PivotedCholesky(X []T, rank int, tol float64) *FeatureMap[T] {
	return newMap[T](func() featureMap { return pivotedMap(k.expr(), sample{X}, rank, tol) })
}

func pivotedMap(e *expr, X sample, rank int, tol float64) (φ featureMap) {
	requirePoints("PivotedCholesky", X.len())
	requireAtLeast("the rank", rank, 1)
	requireNonNegative("the tolerance", tol)
	f, rank := e.frame(X), min(rank, X.len())
	requireMemory("PivotedCholesky", 8*float64(f.n)*float64(rank+8), "lower the rank, or use a subsample")
	diagonal, fill := f.diagonal(), f.bind(seq.UpTo(f.n))
	size := maxAbs(diagonal)
	watch("Pivoted Cholesky", func(poll linalg.Poll) {
		row := func(dst []float64, i int) { fill(dst, f.n, f, []int{i}, 0, f.n) }
		p := linalg.PivotedCholesky(diagonal, row, rank, size*max(tol, 4*epsilon*float64(rank)), poll)
		if floats.Min(p.Residual) < -1e-6*size {
			failf("PivotedCholesky needs a positive semidefinite kernel, but %s is not one on this sample", e.label)
		}
		φ = projection("PivotedCholesky", e, X, p)
	})
	return φ
}

func projection(name string, e *expr, X sample, p linalg.Pivoted) featureMap {
	if len(p.Pivots) == 0 {
		failf("%s found no landmark, because %s is 0 on every point or the tolerance is 1 or more", name, e.label)
	}
	basis, L := e.frame(X.pick(p.Pivots).clone()), p.Triangle()
	return featureMap{name: call(name, e, L.N), dim: L.N, landmarks: p.Pivots, transform: func(X sample) []Vec {
		Φ := e.frame(X).crossAll(basis, unwatched)
		L.SolveRows(Φ, nil)
		return linalg.Rows(Φ)
	}}
}

// Fourier returns random Fourier features for points of ℝⁿ: the cosine and the
// sine of ⟨ω, x⟩ for so many frequencies ω, drawn from k's spectrum (Rahimi and Recht,
// 2007). Their dot product is k(x, z) on average, with an error near 1/√frequencies.
// k must be [RBF], [RBFGamma], [Laplacian], [Matern] or [RationalQuadratic].
func Fourier(k Kernel[Vec], n, frequencies int, seed int64) *FeatureMap[Vec] {
	return newMap[Vec](func() featureMap {
		requireAtLeast("the points' dimension", n, 1)
		requireAtLeast("the number of frequencies", frequencies, 1)
		requireMemory(count(frequencies, "frequency vector"), 8*float64(n+3)*float64(frequencies), "ask for fewer")
		Ω, random := linalg.NewMatrix(frequencies, n), newRand(seed)
		for _, ω := range linalg.Rows(Ω) {
			drawFrequency(ω, k.expr(), random)
		}
		size := 1 / math.Sqrt(float64(frequencies))
		return featureMap{name: call("Fourier", k.expr(), frequencies, seed), dim: 2 * frequencies, transform: func(X sample) []Vec {
			points := X.list.([]Vec)
			requireRows(points, n)
			angles, out := linalg.Mul(matrixOf(points), Ω, true), linalg.Rows(linalg.NewMatrix(len(points), 2*frequencies))
			parallel.ForSized(len(out), 200*len(angles.Data), func(i int) {
				for j, angle := range linalg.Row(angles, i) {
					sin, cos := math.Sincos(angle)
					out[i][2*j], out[i][2*j+1] = size*cos, size*sin
				}
			})
			return out
		}}
	})
}

// requireRows checks the points, and that they have the given width.
func requireRows(X []Vec, width int) {
	if len(X) > 0 {
		requireWidth(widthOf(X), width)
	}
}

func drawFrequency(ω []float64, e *expr, random *rand.Rand) {
	gamma := func(shape float64) float64 { return distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand() }
	draw, size := random.NormFloat64, 0.0
	switch p := e.numbers; e.kind {
	case kindRBF:
		size = 1 / p[0]
	case kindRBFGamma:
		size = math.Sqrt(2 * p[0])
	case kindMatern:
		size = 1 / (p[1] * math.Sqrt(gamma(p[0])))
	case kindRational:
		size = math.Sqrt(gamma(p[0])) / p[1]
	case kindLaplacian:
		draw, size = func() float64 { return math.Tan(math.Pi * (random.Float64() - 0.5)) }, 1/p[0]
	default:
		failf("Fourier does not know the spectrum of %s; use RBF, Laplacian, Matern or RationalQuadratic, or the kernel's Nystrom", e.label)
	}
	for j := range ω {
		ω[j] = size * draw()
	}
}
