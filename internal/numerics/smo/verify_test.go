package smo

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// waves is a regression on a line, with a Gaussian kernel.
func waves(n int) (k Kernel, p Problem, entry func(i, j int) float64) {
	entry = func(i, j int) float64 { return math.Exp(-float64((i-j)*(i-j)) / 20) }
	k = Kernel{Points: seq.UpTo(n), Cost: 1, Bind: func(columns []int) Block {
		return func(dst []float64, ld int, rows []int, j0, j1 int) {
			for r, i := range rows {
				for c, j := range columns[j0:j1] {
					dst[r*ld+c] = entry(i, j)
				}
			}
		}
	}}
	p = Problem{Epsilon: 0.1, Tol: 1e-3}
	for i := range n {
		k.Diagonal = append(k.Diagonal, 1)
		p.Target = append(p.Target, math.Sin(float64(i)/5))
		p.Lower = append(p.Lower, -1)
		p.Upper = append(p.Upper, 1)
	}
	return k, p, entry
}

func TestAResidualThatHasDriftedIsMended(t *testing.T) {
	for _, n := range []int{60, 600} { // checked whole, and by a sample
		k, p, entry := waves(n)
		solver := New(k, 1<<20)
		defer solver.Close()

		// Solving a slightly different problem leaves a residual that is wrong for this one.
		p.MaxIterations = 1_000_000
		r := &run{Problem: p, root: newLevel(solver.rows, p)}
		for i := range r.root.residual {
			r.root.residual[i] += 0.01 * math.Cos(float64(i))
		}
		sol := r.solve()

		for i, got := range sol.Residual {
			want := p.Target[i]
			for j, β := range sol.Beta {
				want -= β * entry(i, j)
			}
			if math.Abs(got-want) > 1e-12 {
				t.Fatalf("of %d rows, residual %d is %v, want %v", n, i, got, want)
			}
		}
		if sol.Stop != Converged || sol.Gap > p.Tol {
			t.Errorf("on %d rows it stopped for reason %d, with the gap %v", n, sol.Stop, sol.Gap)
		}
	}
}

func TestARemainderOfRoundingDoesNotPinTheBias(t *testing.T) {
	// This is the solution at the bounds in TestClassificationOnALine, but for one
	// variable that rounding has left just inside. As a free one, it would make the bias −1.
	m := linear([]point{{x: 0}, {x: 1}, {x: 3}, {x: 7}})
	p := classification(4, 0.01)
	p.Start = []float64{math.Nextafter(-0.01, 0), -0.01, 0.01, 0.01}
	sol := m.solve(p)
	checkClose(t, "the bias", []float64{sol.Bias}, []float64{(-1 + 0.37) / 2})
}
