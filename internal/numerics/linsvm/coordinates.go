package linsvm

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// This file is dual coordinate descent with shrinking (Hsieh and others, 2008). That method has no free bias.
// Here the method of multipliers supplies one: the objective gains b·Σβ + ½ρ(Σβ)², and after each pass
// the multiplier b, which is the bias, grows by ρ·Σβ.

// maxPasses is the most work that is spent, in passes over all the rows, before smo takes over.
const maxPasses = 1000

type descent struct {
	X       Rows
	p       *smo.Problem
	β, w    []float64
	bias, ρ float64
	sum     float64 // Σβ
}

// solveByCoordinates also returns the number of passes.
func solveByCoordinates(X Rows, p smo.Problem) (β []float64, passes int) {
	n := len(p.Target)
	d := &descent{X: X, p: &p, β: make([]float64, n), w: make([]float64, X.width())}
	for i := range n {
		d.ρ += X.squaredNorm(i) / float64(n)
	}
	// A large ρ damps every step. But with narrow bounds Σβ stays small, and the bias would creep.
	ranges := floats.Sum(p.Upper) - floats.Sum(p.Lower)
	d.ρ = max(d.ρ/32, floats.Norm(p.Target, 1)/ranges/100, 0x1p-500)

	// Violations are measured from the bias, so a pair's is at most twice as large.
	goal := 0.4 * p.Tol
	random := num.NewRand(0)
	active := seq.UpTo(n)
	margin := math.Inf(1)
	for visited := 0; visited < maxPasses*n; {
		random.Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] })
		visited += len(active) + 1
		wasWhole := len(active) == n
		active, margin = d.pass(active, margin)
		passes++
		d.bias += d.ρ * d.sum
		if !num.Finite(margin) {
			break
		}
		poll(&p, margin)
		if max(margin, 4*d.ρ*math.Abs(d.sum)) <= goal || len(active) == 0 {
			if wasWhole {
				break
			}
			active = seq.UpTo(n)
			margin = max(margin, goal)
		}
	}
	return d.β, passes
}

// pass minimises over each active variable in turn, and returns the largest violation that it met. It sets
// aside those that are held at a bound, or at 0, by more than the margin.
func (d *descent) pass(active []int, margin float64) (kept []int, worst float64) {
	p := d.p
	kept = active[:0]
	for _, i := range active {
		old := d.β[i]
		residual := p.Target[i] - d.X.dot(i, d.w) - (d.bias + d.ρ*d.sum)
		up, down := offsets(p, i, old)
		violation := max(residual+up, -(residual + down))
		if violation < -margin {
			continue
		}
		kept = append(kept, i)
		if violation <= 0 {
			continue
		}
		worst = max(worst, violation)
		curvature := d.X.squaredNorm(i) + d.ρ
		d.β[i] = clamp(shrink(old+residual/curvature, p.Epsilon/curvature), p.Lower[i], p.Upper[i])
		d.X.addTo(d.w, i, d.β[i]-old)
		d.sum += d.β[i] - old
	}
	return kept, worst
}

// poll reports the share of the violation's digits that have been removed.
func poll(p *smo.Problem, violation float64) {
	if p.Poll != nil {
		p.Poll(clamp(math.Log(max(violation, p.Tol))/math.Log(min(p.Tol, 0.5)), 0, 1))
	}
}
