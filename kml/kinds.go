package kml

import (
	"math"
	"reflect"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// The kinds of kernel. Model files hold these names, so they never change.
const (
	kindLinear       = "linear"
	kindPoly         = "poly"
	kindSigmoid      = "sigmoid"
	kindRBF          = "rbf"
	kindRBFGamma     = "rbf-gamma"
	kindLaplacian    = "laplacian"
	kindMatern       = "matern"
	kindRational     = "rational-quadratic"
	kindPeriodic     = "periodic"
	kindChiSquared   = "chi-squared"
	kindIntersection = "intersection"
	kindConstant     = "constant"
	kindKMer         = "kmer"
	kindSubsequence  = "subsequence"
	kindOverlap      = "overlap"
	kindJaccard      = "jaccard"
	kindWL           = "weisfeiler-lehman"
	kindPrecomputed  = "precomputed"
	kindCustom       = "custom"
	kindCompose      = "compose"
	kindPlus         = "plus"
	kindTimes        = "times"
	kindTensor       = "tensor"
	kindScale        = "scale"
	kindPow          = "pow"
	kindExp          = "exp"
	kindSeries       = "series"
	kindPowerSeries  = "power-series"
	kindNormalize    = "normalize"
	kindCenterOn     = "center-on"
	kindLengthScales = "length-scales"
	kindScaled       = "scaled"
	kindSparse       = "sparse"
)

// kind says how to build a kernel again from its description.
type kind struct {
	accepts func(point reflect.Type) bool // nil for any type
	parts   int
	numbers int // −1 for one or more
	tuned   int // how many of the last numbers are scales that a GP may tune; −1 for all
	sparse  bool
	build   func(e *expr) *expr // from numbers, parts, anchor and user alone
}

func is[T any](t reflect.Type) bool { return t == reflect.TypeFor[T]() }

func isSet(t reflect.Type) bool { return t.Kind() == reflect.Slice && t.Elem().Comparable() }

func isPair(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[Index]().PkgPath() && strings.HasPrefix(t.Name(), "Pair[")
}

func whole(v float64) int {
	if v != math.Trunc(v) || math.Abs(v) > 1<<53 {
		failf("%v is not a whole number", v)
	}
	return int(v)
}

var kinds map[string]kind

func init() { // not an initialiser, because some kinds look others up
	vec, text := is[Vec], is[string]
	kinds = map[string]kind{
		kindLinear:       {vec, 0, 0, 0, true, func(*expr) *expr { return linear() }},
		kindPoly:         {vec, 0, 2, 1, true, func(e *expr) *expr { return poly(whole(e.numbers[0]), e.numbers[1]) }},
		kindSigmoid:      {vec, 0, 2, 0, true, func(e *expr) *expr { return sigmoid(e.numbers[0], e.numbers[1]) }},
		kindRBF:          {vec, 0, 1, 1, true, func(e *expr) *expr { return rbf(e.numbers[0]) }},
		kindRBFGamma:     {vec, 0, 1, 1, true, func(e *expr) *expr { return rbfGamma(e.numbers[0]) }},
		kindLaplacian:    {vec, 0, 1, 1, false, func(e *expr) *expr { return laplacian(e.numbers[0]) }},
		kindMatern:       {vec, 0, 2, 1, true, func(e *expr) *expr { return matern(e.numbers[0], e.numbers[1]) }},
		kindRational:     {vec, 0, 2, 2, true, func(e *expr) *expr { return rationalQuadratic(e.numbers[0], e.numbers[1]) }},
		kindPeriodic:     {vec, 0, 2, 2, false, func(e *expr) *expr { return periodic(e.numbers[0], e.numbers[1]) }},
		kindChiSquared:   {vec, 0, 1, 1, false, func(e *expr) *expr { return chiSquared(e.numbers[0]) }},
		kindIntersection: {vec, 0, 0, 0, false, func(*expr) *expr { return intersection() }},
		kindConstant:     {nil, 0, 1, 1, true, func(e *expr) *expr { return constant(e.numbers[0]) }},
		kindKMer:         {text, 0, 1, 0, false, func(e *expr) *expr { return kmer(whole(e.numbers[0])) }},
		kindSubsequence:  {text, 0, 2, 0, false, func(e *expr) *expr { return subsequence(whole(e.numbers[0]), e.numbers[1]) }},
		kindOverlap:      {isSet, 0, 0, 0, false, func(*expr) *expr { return overlap() }},
		kindJaccard:      {isSet, 0, 0, 0, false, func(*expr) *expr { return jaccard() }},
		kindWL:           {is[Graph], 0, 1, 0, false, func(e *expr) *expr { return weisfeilerLehman(whole(e.numbers[0])) }},
		kindPlus:         {nil, 2, 0, 0, true, func(e *expr) *expr { return plus(e.parts[0], e.parts[1]) }},
		kindTimes:        {nil, 2, 0, 0, true, func(e *expr) *expr { return times(e.parts[0], e.parts[1]) }},
		kindTensor:       {isPair, 2, 0, 0, false, func(e *expr) *expr { return tensor(e.parts[0], e.parts[1]) }},
		kindScale:        {nil, 1, 1, 1, true, func(e *expr) *expr { return scale(e.parts[0], e.numbers[0]) }},
		kindPow:          {nil, 1, 1, 0, true, func(e *expr) *expr { return pow(e.parts[0], whole(e.numbers[0])) }},
		kindExp:          {nil, 1, 0, 0, true, func(e *expr) *expr { return exp(e.parts[0]) }},
		kindSeries:       {nil, 1, -1, 0, true, func(e *expr) *expr { return series(e.parts[0], e.numbers) }},
		kindPowerSeries:  {nil, 1, -1, 0, true, func(e *expr) *expr { return powerSeries(e.parts[0], e.numbers) }},
		kindNormalize:    {nil, 1, 0, 0, true, func(e *expr) *expr { return normalize(e.parts[0]) }},
		kindCenterOn:     {nil, 1, 0, 0, false, func(e *expr) *expr { return centerOn(e.parts[0], e.anchor) }},
		kindLengthScales: {vec, 1, -1, -1, false, func(e *expr) *expr { return lengthScales(e.parts[0], e.numbers) }},
		kindSparse:       {is[SparseVec], 1, 0, 0, false, func(e *expr) *expr { return sparse(e.parts[0]) }},
		kindCompose:      {nil, 1, 0, 0, false, func(e *expr) *expr { return compose(e.parts[0], e.user) }},
		kindScaled: {vec, 1, -1, 0, false, func(e *expr) *expr {
			if len(e.numbers)%2 == 0 {
				failf("a scaling has %d numbers", len(e.numbers))
			}
			return scaled(e.parts[0], affineOf(e.numbers))
		}},
		kindPrecomputed: {is[Index], 0, -1, 0, false, func(e *expr) *expr {
			n := whole(math.Sqrt(float64(len(e.numbers))))
			return precomputed(linalg.Matrix{Rows: n, Cols: n, Stride: n, Data: e.numbers}, nil)
		}},
	}
}
