package linsvm

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// problem returns rows of which most entries are 0, and a classification or a regression on them.
func problem(n, width int, c, ε float64) ([][]float64, smo.Problem) {
	random := num.NewRand(int64(n))
	p := smo.Problem{Tol: 1e-4, Epsilon: ε, Lower: make([]float64, n), Upper: make([]float64, n)}
	var X [][]float64
	for i := range n {
		x := make([]float64, width)
		for range 6 {
			x[random.IntN(width)] = random.NormFloat64() + 0.5
		}
		X = append(X, x)
		t := x[0] - x[1] + 0.7 + random.NormFloat64()
		bound := c * float64(1+i%2)
		if ε == 0 {
			t = math.Copysign(1, t)
		}
		if ε > 0 || t > 0 {
			p.Upper[i] = bound
		}
		if ε > 0 || t < 0 {
			p.Lower[i] = -bound
		}
		p.Target = append(p.Target, t)
	}
	return X, p
}

func sparseOf(X [][]float64, spacing int, factor float64) Rows {
	return Sparse(len(X), func(i int) (indices []int, values []float64) {
		for j, v := range X[i] {
			if v != 0 {
				indices = append(indices, j*spacing)
				values = append(values, v)
			}
		}
		return indices, values
	}, factor)
}

// No solver is needed as a reference: the primal objective of w and b meets the dual of β only at the optimum.
func TestThePrimalMeetsTheDual(t *testing.T) {
	const factor = 0.25
	for _, shape := range [][2]int{{900, 8}, {120, 300}} {
		for _, c := range []float64{0.02, 0.3, 5} {
			for _, ε := range []float64{0, 0.2} {
				X, p := problem(shape[0], shape[1], c, ε)
				forms := []Rows{Dense(X, factor)}
				if shape[0] < shape[1] {
					forms = append(forms, sparseOf(X, 1, factor), sparseOf(X, 1<<22, factor))
				}
				for form, rows := range forms {
					t.Run(fmt.Sprint(shape, c, ε, form), func(t *testing.T) { checkOptimal(t, X, factor, p, Solve(rows, p)) })
				}
			}
		}
	}
}

func checkOptimal(t *testing.T, X [][]float64, factor float64, p smo.Problem, sol smo.Solution) {
	if sol.Stop != smo.Converged || math.Abs(floats.Sum(sol.Beta)) > 1e-10 {
		t.Fatalf("it stopped for reason %d, with a gap of %g and Σβ = %g", sol.Stop, sol.Gap, floats.Sum(sol.Beta))
	}
	w := make([]float64, len(X[0]))
	for i, β := range sol.Beta {
		floats.AddScaled(w, factor*β, X[i])
	}
	primal := floats.Dot(w, w) / factor / 2
	dual := -primal
	for i, β := range sol.Beta {
		r := p.Target[i] - floats.Dot(w, X[i])
		if β < p.Lower[i] || β > p.Upper[i] || math.Abs(r-sol.Residual[i]) > 1e-9 {
			t.Fatalf("row %d has β = %v and the residual %v, want %v", i, β, sol.Residual[i], r)
		}
		r -= sol.Bias
		primal += p.Upper[i]*max(r-p.Epsilon, 0) + p.Lower[i]*min(r+p.Epsilon, 0)
		dual += p.Target[i]*β - p.Epsilon*math.Abs(β)
	}
	if math.Abs(primal-dual) > 1e-3*primal {
		t.Errorf("the primal is %v and the dual %v", primal, dual)
	}
}

func TestAPoorPointIsFeasibleButNotCalledOptimal(t *testing.T) {
	X, p := problem(50, 8, 1, 0)
	β := slices.Clone(p.Upper)
	β[slices.Index(p.Target, -1)] = -0.5
	sol := judge(Dense(X, 1), p, β)
	outside := seq.Where(50, func(i int) bool { return β[i] < p.Lower[i] || β[i] > p.Upper[i] })
	if sol.Stop == smo.Converged || math.Abs(floats.Sum(β)) > 1e-12 || len(outside) > 0 {
		t.Errorf("got reason %d, Σβ = %g, and rows %v out of bounds", sol.Stop, floats.Sum(β), outside)
	}
}
