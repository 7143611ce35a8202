package kml

import (
	"math/big"
	"reflect"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// FeatureMap is an explicit map φ from points to vectors. Methods that return
// numbers panic if it carries an error.
type FeatureMap[T any] anyMap

// anyMap is a FeatureMap without the type of its points.
type anyMap struct {
	_        [0]func()
	features *rkhs.FeatureMap
	err      error
}

func tryMap(build func() *rkhs.FeatureMap) *anyMap {
	φ := &anyMap{}
	φ.err = Try(func() { φ.features = build() })
	return φ
}

func newMap[T any](build func() *rkhs.FeatureMap) *FeatureMap[T] {
	return (*FeatureMap[T])(tryMap(build))
}

func (φ *anyMap) firstError() error {
	if φ == nil || φ.features == nil && φ.err == nil {
		return fail.Errorf("the feature map is a zero value; make one with PolyMap, a kernel's Nystrom or their kin")
	}
	return φ.err
}

// Err returns the first error in the making of the map.
func (φ *FeatureMap[T]) Err() error { return (*anyMap)(φ).firstError() }

func (φ *FeatureMap[T]) core() *rkhs.FeatureMap {
	fail.If(φ.Err())
	return φ.features
}

// Dim returns the length of φ(x).
func (φ *FeatureMap[T]) Dim() int { return φ.core().Dim }

// Eval returns φ(x).
func (φ *FeatureMap[T]) Eval(x T) Vec { return φ.Transform([]T{x})[0] }

// Transform returns φ of each point.
func (φ *FeatureMap[T]) Transform(X []T) []Vec { return φ.core().Transform(sample.Of(X)) }

// Kernel returns ⟨φ(x), φ(z)⟩. To load a model that uses it, hand it back as a part.
func (φ *FeatureMap[T]) Kernel() Kernel[T] {
	return newKernel[T](func() *kernel.Kernel { return φ.core().Kernel(reflect.TypeFor[T]()) })
}

// Landmarks returns the rows that a Nyström map kept of those it was given, the
// most useful first. Other maps have none.
func (φ *FeatureMap[T]) Landmarks() []int { return cloneInts(φ.core().Landmarks) }

// Summary gives the map's name and dimension.
func (φ *FeatureMap[T]) Summary() Summary { return mapSummary(φ.core()) }

func mapSummary(φ *rkhs.FeatureMap) Summary {
	return Summary{Title: "Feature map " + φ.Name, Rows: [][]string{{"dimension", strconv.Itoa(φ.Dim)}}}
}

// String lays the summary out for a terminal, or gives the error.
func (φ *FeatureMap[T]) String() string { return describe(φ.Summary) }

// Nystrom returns the map that projects onto the span of the landmarks in feature
// space. Its kernel is k wherever one argument is a landmark. Landmarks that the
// others already span are dropped, so Dim may be less than their number.
func (k Kernel[T]) Nystrom(landmarks []T) *FeatureMap[T] {
	return newMap[T](func() *rkhs.FeatureMap { return rkhs.Nystrom(k.core(), sample.Of(landmarks)) })
}

// PivotedCholesky returns the Nyström map whose landmarks are picked from X one by
// one, each the point that those before it approximate worst. It stops at the given
// rank, or once no k(x, x) − ‖φ(x)‖² is above the share tol of the largest k(x, x).
// It takes n·rank² steps and 8n·rank bytes, and never forms the Gram matrix.
func (k Kernel[T]) PivotedCholesky(X []T, rank int, tol float64) *FeatureMap[T] {
	return newMap[T](func() *rkhs.FeatureMap { return rkhs.PivotedCholesky(k.core(), sample.Of(X), rank, tol) })
}

// Fourier returns random Fourier features for points of ℝⁿ: the cosine and the
// sine of ⟨ω, x⟩ for so many frequencies ω, drawn from k's spectrum (Rahimi and Recht,
// 2007). Their dot product is k(x, z) on average, with an error near 1/√frequencies.
// k must be [RBF], [RBFGamma], [Laplacian], [Matern] or [RationalQuadratic].
func Fourier(k Kernel[Vec], n, frequencies int, seed int64) *FeatureMap[Vec] {
	return newMap[Vec](func() *rkhs.FeatureMap { return rkhs.Fourier(k.core(), n, frequencies, seed) })
}

// PolyDim returns the dimension of the feature space of Poly(d, c) on ℝⁿ: the number
// C(n+d−1, d) of monomials of degree d if c = 0, and the number C(n+d, d) of those up
// to degree d if c > 0. It panics unless n ≥ 1, d ≥ 1 and c ≥ 0.
func PolyDim(n, d int, c float64) *big.Int { return kernel.PolyDim(n, d, c) }

// PolyMap returns the exact feature map of Poly(d, c) on ℝⁿ: each monomial times the
// square root of its coefficient, from the highest degree down, and in
// alphabetical order within a degree. For n = d = 2 that is
//
//	(x₁², √2·x₁x₂, x₂², √(2c)·x₁, √(2c)·x₂, c),
//
// without the last three if c = 0. More than 4,194,304 features are an error.
func PolyMap(n, d int, c float64) *FeatureMap[Vec] {
	return newMap[Vec](func() *rkhs.FeatureMap { return rkhs.PolyMap(n, d, c) })
}

// RBFMap returns the feature map of RBF(σ) on ℝⁿ, cut off after the given degree:
// exp(−‖x‖²/2σ²) times the monomials of x/σ that the series of exp(⟨x, z⟩/σ²) has, from
// degree 0 up. Its kernel tends to RBF(σ) as the degree grows, slowest far from 0.
func RBFMap(n int, σ float64, degree int) *FeatureMap[Vec] {
	return newMap[Vec](func() *rkhs.FeatureMap { return rkhs.RBFMap(n, σ, degree) })
}
