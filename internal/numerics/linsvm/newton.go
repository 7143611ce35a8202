package linsvm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// This file is the augmented Lagrangian method, with semismooth Newton steps.
//
// Each round moves β from its last value, the anchor, by a proximal step of size σ. With the residuals
// r = t − Xw − b, the new coefficients are
//
//	β(r) = clamp(shrink(anchor + σr, σε)),
//
// at the w and b that minimise a convex, piecewise quadratic function. Its gradient is (w − Xᵀβ, −Σβ), and
// its Hessian is I + σ Σ (xᵢ, 1)(xᵢ, 1)ᵀ over the free rows, without the I for b. Few rows are free once σ is large.

const (
	maxRounds     = 40
	maxSteps      = 60 // in a round
	growth        = 4  // of σ, from round to round
	scatterHeight = 512
)

type newton struct {
	X         *denseRows
	p         *smo.Problem
	σ         float64
	anchor    []float64
	w         []float64
	residuals []float64
	β         []float64
	changes   []float64 // of the decisions, along a step
	steps     int
}

// solveByNewton also returns the number of steps.
func solveByNewton(X *denseRows, p smo.Problem) (β []float64, steps int) {
	n := X.Rows
	s := &newton{X: X, p: &p, w: make([]float64, X.Cols), residuals: slices.Clone(p.Target)}
	s.anchor = make([]float64, n)
	s.β = make([]float64, n)
	s.changes = make([]float64, n)

	// At first a typical residual moves a coefficient across about half of its range.
	typical := max(floats.Norm(p.Target, 1)/float64(n), p.Tol)
	s.σ = (floats.Sum(p.Upper) - floats.Sum(p.Lower)) / float64(n) / (2 * typical)

	// A coefficient that moves by Δ violates its condition by Δ/σ at most.
	violation := typical
	for range maxRounds {
		isLast := violation <= p.Tol
		accuracy := violation / 16
		if isLast {
			accuracy = 1e-9 * p.Tol // an error in w is magnified in β
		}
		if !s.minimise(accuracy, violation) {
			break
		}
		violation = floats.Distance(s.β, s.anchor, math.Inf(1)) / s.σ
		if isLast && violation <= p.Tol/4 {
			break
		}
		copy(s.anchor, s.β)
		s.σ *= growth
	}
	return s.β, s.steps
}

// coefficient returns βᵢ at the given residual.
func (s *newton) coefficient(i int, residual float64) float64 {
	v := s.anchor[i] + s.σ*residual
	if s.p.Epsilon > 0 {
		v = shrink(v, s.σ*s.p.Epsilon)
	}
	return clamp(v, s.p.Lower[i], s.p.Upper[i])
}

// minimise takes steps until one changes no decision by more than accuracy. It returns false if it breaks down.
func (s *newton) minimise(accuracy, violation float64) bool {
	s.move(0)
	for range maxSteps {
		poll(s.p, violation)
		dw, slope := s.direction()
		if dw == nil || !num.Finite(slope) {
			return false
		}
		s.steps++
		length := s.lineSearch(dw, slope)
		simd.Axpy(length, dw, s.w)
		s.move(length)
		if length == 0 || num.MaxAbs(s.changes) <= max(accuracy, 64*num.Epsilon*num.MaxAbs(s.p.Target)) {
			break
		}
	}
	return true
}

// move goes some way along the step, and updates β.
func (s *newton) move(length float64) {
	inParts(len(s.β), 16*len(s.β), func(_, from, to int) {
		for i := from; i < to; i++ {
			s.residuals[i] -= length * s.changes[i]
			s.β[i] = s.coefficient(i, s.residuals[i])
		}
	})
}

// direction returns Newton's step in w and the objective's slope along it, and sets the changes. It is nil
// if the Hessian cannot be factored.
func (s *newton) direction() (dw []float64, slope float64) {
	width := s.X.Cols
	descent := combine(s.X, s.β)
	floats.Sub(descent, s.w)
	descent = append(descent, simd.Sum(s.β))

	H := s.scatter()
	H.AddDiagonal(1)
	H.Row(width)[width] += 1e-6*s.σ - 1 // the bias has no penalty, but needs some curvature if no row is free
	err := linalg.Cholesky(H, nil)
	if err != nil {
		return nil, 0
	}
	step := H.Solve(descent)
	dots(s.X, step[:width], s.changes)
	floats.AddConst(step[width], s.changes)
	return step[:width], -simd.Dot(step, descent)
}

// scatter returns σ Σ (xᵢ, 1)(xᵢ, 1)ᵀ over the free rows.
func (s *newton) scatter() *linalg.Sym {
	width := s.X.Cols
	var free []int
	for i, β := range s.β {
		if isFree(s.p, i, β) {
			free = append(free, i)
		}
	}
	H := linalg.NewSym(width + 1)
	block := linalg.NewMatrix(min(scatterHeight, len(free)), width+1)
	for rows := range slices.Chunk(free, scatterHeight) {
		for r, i := range rows {
			copy(linalg.Row(block, r), linalg.Row(s.X.Matrix, i))
			linalg.Row(block, r)[width] = 1
		}
		H.AddOuter(s.σ, linalg.Transpose(linalg.View(block, 0, 0, len(rows), width+1)), nil)
	}
	return H
}

// lineSearch returns a length at which the objective's slope has all but vanished. The slope rises
// piecewise linearly, so this is Newton's method on it, kept within a bracket.
func (s *newton) lineSearch(dw []float64, firstSlope float64) float64 {
	if !(firstSlope < 0) {
		return 0
	}
	squaredLength := simd.Dot(dw, dw)
	low, high := 0.0, math.Inf(1)
	length := 1.0
	for range 60 {
		gain, curvature := s.along(length)
		slope := firstSlope + length*squaredLength + gain
		if math.Abs(slope) <= -firstSlope/20 {
			return length
		}
		if slope < 0 {
			low = length
		} else {
			high = length
		}
		length -= slope / (squaredLength + curvature)
		if !(low < length && length < high) {
			length = min(low/2+high/2, 2*low+1)
		}
	}
	return low
}

// along returns how much the rows add to the slope by the given length, and their curvature there.
func (s *newton) along(length float64) (gain, curvature float64) {
	var gains, curvatures [parts]float64
	inParts(len(s.β), 16*len(s.β), func(part, from, to int) {
		var gain, curvature float64
		for i := from; i < to; i++ {
			change := s.changes[i]
			β := s.coefficient(i, s.residuals[i]-length*change)
			gain += (s.β[i] - β) * change
			if isFree(s.p, i, β) {
				curvature += change * change
			}
		}
		gains[part] = gain
		curvatures[part] = curvature
	})
	return floats.Sum(gains[:]), s.σ * floats.Sum(curvatures[:])
}
