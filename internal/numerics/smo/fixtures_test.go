package smo

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// ampleCache holds the whole matrix of any test here.
const ampleCache = 1 << 28

// matrix is a kernel matrix given by a formula. It counts the entries that a solver asks for.
type matrix struct {
	n        int
	entry    func(i, j int) float64
	computed atomic.Int64
}

// firstPoint is the number that the kernel gives to row 0. It is not 0, so that
// confusing a row with its point makes a test fail.
const firstPoint = 1_000_000

func (m *matrix) kernel() Kernel {
	k := Kernel{Cost: 2}
	for i := range m.n {
		k.Points = append(k.Points, firstPoint+i)
		k.Diagonal = append(k.Diagonal, m.entry(i, i))
	}
	k.Bind = func(columns []int) Block {
		return func(dst []float64, ld int, rows []int, j0, j1 int) {
			m.computed.Add(int64(len(rows) * (j1 - j0)))
			for r, i := range rows {
				for c, j := range columns[j0:j1] {
					dst[r*ld+c] = m.entry(i-firstPoint, j-firstPoint)
				}
			}
		}
	}
	return k
}

// times returns Kβ, straight from the formula.
func (m *matrix) times(β []float64) []float64 {
	product := make([]float64, m.n)
	for j, weight := range β {
		if weight == 0 {
			continue
		}
		for i := range product {
			product[i] += weight * m.entry(i, j)
		}
	}
	return product
}

func (m *matrix) solve(p Problem) Solution { return solveWith(m.kernel(), ampleCache, p) }

func solveWith(k Kernel, cacheBytes int, p Problem) Solution {
	solver := New(k, cacheBytes)
	defer solver.Close()
	return solver.Solve(p)
}

type point struct{ x, y float64 }

// cauchy returns the matrix of 1/(1 + γ‖a − b‖²), which is positive definite and cheap to compute.
func cauchy(points []point, γ float64) *matrix {
	return &matrix{n: len(points), entry: func(i, j int) float64 {
		dx := points[i].x - points[j].x
		dy := points[i].y - points[j].y
		return 1 / (1 + γ*(dx*dx+dy*dy))
	}}
}

// linear returns the matrix of dot products.
func linear(points []point) *matrix {
	return &matrix{n: len(points), entry: func(i, j int) float64 {
		return points[i].x*points[j].x + points[i].y*points[j].y
	}}
}

// label is the class of point i of n: −1 in the first half, and +1 in the second.
func label(i, n int) float64 {
	if i < n/2 {
		return -1
	}
	return 1
}

// clouds draws each class from a standard normal distribution centred at (label·shift, 0).
func clouds(n int, shift float64) []point {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	points := make([]point, n)
	for i := range points {
		points[i].x = r.NormFloat64() + label(i, n)*shift
		points[i].y = r.NormFloat64()
	}
	return points
}

// classification is the dual of the C-SVM on n points.
func classification(n int, C float64) Problem {
	p := Problem{Tol: 1e-6}
	for i := range n {
		y := label(i, n)
		p.Target = append(p.Target, y)
		p.Lower = append(p.Lower, min(0, y*C))
		p.Upper = append(p.Upper, max(0, y*C))
	}
	return p
}

// regression is the dual of ε-regression on a noisy wave.
func regression(points []point, C, ε float64) Problem {
	r := rand.New(rand.NewPCG(2, 2))
	p := Problem{Epsilon: ε, Tol: 1e-6}
	for _, a := range points {
		p.Target = append(p.Target, math.Sin(2*a.x)+0.2*r.NormFloat64())
		p.Lower = append(p.Lower, -C)
		p.Upper = append(p.Upper, C)
	}
	return p
}

// hulls asks for the nearest points of the two classes' convex hulls, in which no
// point may weigh more than maxWeight. It starts from the means. n must be even.
func hulls(n int, maxWeight float64) Problem {
	p := classification(n, maxWeight)
	p.Split = n / 2
	p.Start = p.Target
	floats.Scale(2/float64(n), p.Start)
	p.Target = make([]float64, n)
	return p
}

// checkFeasible checks the bounds, each group's sum and the reported residual.
// It returns the residual t − Kβ, computed from the matrix's formula.
func checkFeasible(t *testing.T, m *matrix, p Problem, sol Solution) (residual []float64) {
	t.Helper()
	for i, β := range sol.Beta {
		if !(p.Lower[i] <= β && β <= p.Upper[i]) {
			t.Fatalf("β[%d] = %v is outside [%v, %v]", i, β, p.Lower[i], p.Upper[i])
		}
	}
	rounding := 1e-13 * (1 + floats.Norm(sol.Beta, 1))

	change := make([]float64, m.n)
	copy(change, sol.Beta)
	if p.Start != nil {
		floats.Sub(change, p.Start)
	}
	for _, group := range [][]float64{change[:p.Split], change[p.Split:]} {
		if sum := floats.Sum(group); !(math.Abs(sum) <= rounding) {
			t.Fatalf("a group's sum changed by %g", sum)
		}
	}

	residual = floats.SubTo(make([]float64, m.n), p.Target, m.times(sol.Beta))
	if e := floats.Distance(sol.Residual, residual, math.Inf(1)); !(e <= rounding) {
		t.Fatalf("the reported residual is off by %g", e)
	}
	return residual
}

// checkOptimal checks that the solver converged, and that the Karush–Kuhn–Tucker
// conditions hold with its multipliers. They are stated as a textbook does, by the
// error of the fitted function at each point, and not by the solver's gap.
func checkOptimal(t *testing.T, m *matrix, p Problem, sol Solution) {
	t.Helper()
	if sol.Stop != Converged {
		t.Fatalf("stopped for reason %d after %d iterations, with the gap %g", sol.Stop, sol.Iterations, sol.Gap)
	}
	residual := checkFeasible(t, m, p, sol)
	tol := p.Tol
	if p.Split > 0 {
		tol *= sol.Rho
	}
	if !(sol.Gap <= tol) {
		t.Errorf("the reported gap %g is above the tolerance %g", sol.Gap, tol)
	}
	for i, β := range sol.Beta {
		// shortfall is how far the fitted function Kβ + b is below its goal, which is t or ±ρ.
		shortfall := residual[i] - sol.Bias + label(i, m.n)*sol.Rho

		// The subgradients of ε|β| are the interval [least, most]. A bound opens one end.
		least, most := -p.Epsilon, p.Epsilon
		if β > 0 {
			least = p.Epsilon
		} else if β < 0 {
			most = -p.Epsilon
		}
		if β == p.Lower[i] {
			least = math.Inf(-1)
		}
		if β == p.Upper[i] {
			most = math.Inf(1)
		}
		if !(least-tol <= shortfall && shortfall <= most+tol) {
			t.Fatalf("β[%d] = %v needs a shortfall in [%v, %v], but has %v", i, β, least, most, shortfall)
		}
	}
}

// support returns the variables that are not 0.
func support(sol Solution) []int {
	return seq.Where(len(sol.Beta), func(i int) bool { return sol.Beta[i] != 0 })
}

func checkClose(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
