package bfgs

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// valley is Rosenbrock's function, which is least at (1, 1).
func valley(gradient, x []float64) float64 {
	off := x[1] - x[0]*x[0]
	gradient[0] = -400*off*x[0] - 2*(1-x[0])
	gradient[1] = 200 * off
	return 100*off*off + (1-x[0])*(1-x[0])
}

func TestABoxFindsTheMinimumWithinItsBounds(t *testing.T) {
	// With x₀ ≤ 0.5 the least value is on the valley's floor, at (0.5, 0.25).
	for upper, want := range map[float64][]float64{9: {1, 1}, 0.5: {0.5, 0.25}} {
		box := Box{F: valley, Lower: []float64{-9, -9}, Upper: []float64{upper, 9}, Limit: 200, Tol: 1e-14}
		r := box.Minimize([]float64{-1.2, 20})
		if !r.Converged || !floats.EqualApprox(r.X, want, 1e-6) {
			t.Errorf("with the bound %v it found %+v", upper, r)
		}
	}
}

func TestABoxSaysWhenItHasNotConverged(t *testing.T) {
	box := Box{F: valley, Lower: []float64{-9, -9}, Upper: []float64{9, 9}, Limit: 3, Tol: 1e-14}
	r := box.Minimize([]float64{-1.2, 1})
	if r.Converged || r.Iterations != 3 {
		t.Errorf("at the limit it gave %+v", r)
	}
	box.Limit = 500
	box.F = func(gradient, x []float64) float64 {
		if x[0] > 0 {
			return math.NaN()
		}
		return valley(gradient, x)
	}
	r = box.Minimize([]float64{-1.2, 1})
	if r.Converged || !(r.X[0] <= 0 && r.X[0] > -1e-3) {
		t.Errorf("at the end of the function's domain it gave %+v", r)
	}
}
