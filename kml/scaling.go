package kml

import (
	"math"
	"slices"
)

// LengthScales returns k(x/ℓ, z/ℓ), each feature being divided by its own
// length scale. LengthScales(RBF(1), ℓ...) is scikit-learn's RBF(length_scale=ℓ).
func LengthScales(k Kernel[Vec], ℓ ...float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return lengthScales(k.expr(), slices.Clone(ℓ)) })
}

func lengthScales(k *expr, ℓ []float64) *expr {
	requireAtLeast("the number of length scales", len(ℓ), 1)
	arguments := []any{k}
	for _, v := range ℓ {
		requirePositive("a length scale", v)
		arguments = append(arguments, v)
	}
	e := derive(kindLengthScales, call("LengthScales", arguments...), k.formula.through(write(atomLevel, "$x/ℓ", `$x/\ell`)), k)
	e.numbers = ℓ
	return e.after(affine{shift: make([]float64, len(ℓ)), divisor: ℓ})
}

// after finishes a kernel that is its one part on scaled points.
func (e *expr) after(a affine) *expr {
	return e.through(func(X sample) sample { return sample{a.apply(X.list.([]Vec))} })
}

// affine is x ↦ (x − shift)/divisor + offset, feature by feature.
type affine struct {
	shift, divisor []float64
	offset         float64
}

func (a affine) apply(X []Vec) []Vec {
	requireRows(X, len(a.shift))
	return mapRows(X, len(a.shift), func(dst, x Vec) {
		for j, v := range x {
			dst[j] = (v-a.shift[j])/a.divisor[j] + a.offset
		}
	})
}

// scaled returns k on points scaled by a, which has been learnt from data.
func scaled(k *expr, a affine) *expr {
	for _, d := range a.divisor {
		requirePositive("the spread of a feature", d)
	}
	e := derive(kindScaled, k.label+" on scaled features", k.formula.through(write(atomLevel, "s($x)", "s($x)")), k)
	e.numbers = slices.Concat(a.shift, a.divisor, []float64{a.offset})
	return e.after(a)
}

func affineOf(numbers []float64) affine {
	width := len(numbers) / 2
	return affine{numbers[:width], numbers[width : 2*width], numbers[2*width]}
}

// Scaler is a way to scale the features of points of type T. Give it to a
// learner's Preprocess, which learns it from the training rows alone and stores
// it in the model. The zero value leaves points as they are.
type Scaler[T any] struct {
	_ [0]func()
	scaler
}

type scaler struct {
	Kind   string
	Lo, Hi float64
}

// Standardize returns the scaler that gives each feature mean 0 and standard
// deviation 1, dividing by n as scikit-learn does. A constant feature becomes 0.
func Standardize() Scaler[Vec] { return Scaler[Vec]{scaler: scaler{Kind: "standard"}} }

// MinMax returns the scaler that maps each feature's range onto [lo, hi]. A
// constant feature becomes lo.
func MinMax(lo, hi float64) Scaler[Vec] { return Scaler[Vec]{scaler: scaler{"range", lo, hi}} }

// Apply returns X scaled as learnt from train, for work outside a learner. It
// panics if a point is invalid.
func (s Scaler[T]) Apply(train, X []T) []T {
	if s.Kind == "" {
		return sample{X}.clone().list.([]T)
	}
	return any(s.learn(any(train).([]Vec)).apply(any(X).([]Vec))).([]T)
}

func (s scaler) learn(X []Vec) affine {
	requirePoints("scaling", len(X))
	width, n := widthOf(X), float64(len(X))
	lo, hi := columnRanges(X)
	a := affine{shift: lo, divisor: repeat(1, width)}
	if s.Kind == "range" && !(s.Lo < s.Hi && finite(s.Hi-s.Lo)) {
		failf("MinMax's range is [%v, %v]; give finite ends, the lower first", s.Lo, s.Hi)
	}
	for j := range width {
		if hi[j] > lo[j] {
			a.divisor[j] = hi[j] - lo[j]
		}
	}
	if s.Kind == "range" {
		a.offset = s.Lo
		for j := range width {
			a.divisor[j] /= s.Hi - s.Lo
		}
		return a
	}
	// Moments are taken within the range, where they can neither cancel nor overflow.
	mean, variance := make([]float64, width), make([]float64, width)
	for _, x := range X {
		for j, v := range x {
			mean[j] += (v - lo[j]) / a.divisor[j] / n
		}
	}
	for _, x := range X {
		for j, v := range x {
			variance[j] += square((v-lo[j])/a.divisor[j]-mean[j]) / n
		}
	}
	for j := range width {
		if a.shift[j] += mean[j] * a.divisor[j]; variance[j] > 0 {
			a.divisor[j] *= math.Sqrt(variance[j])
		}
	}
	return a
}

// columnRanges returns the least and the largest value of each feature.
func columnRanges(X []Vec) (lo, hi Vec) {
	lo, hi = slices.Clone(X[0]), slices.Clone(X[0])
	for _, x := range X {
		for j, v := range x {
			lo[j], hi[j] = min(lo[j], v), max(hi[j], v)
		}
	}
	return lo, hi
}
