package bfgs

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// rosenbrock has a curved valley, with its minimum 0 at (1, 1).
func rosenbrock(gradient, x []float64) float64 {
	valley := x[1] - x[0]*x[0]
	gradient[0] = -400*valley*x[0] - 2*(1-x[0])
	gradient[1] = 200 * valley
	return 100*valley*valley + (1-x[0])*(1-x[0])
}

// kinked is 1 + |x − 2| + 10|x + y|, which has no gradient at its minimum (2, −2).
func kinked(gradient, x []float64) float64 {
	gradient[1] = math.Copysign(10, x[0]+x[1])
	gradient[0] = math.Copysign(1, x[0]-2) + gradient[1]
	return 1 + math.Abs(x[0]-2) + 10*math.Abs(x[0]+x[1])
}

// barrier returns 100x − log x, which is least at 0.01, with the given value where x ≤ 0.
func barrier(outside float64) Func {
	return func(gradient, x []float64) float64 {
		if x[0] <= 0 {
			return outside
		}
		gradient[0] = 100 - 1/x[0]
		return 100*x[0] - math.Log(x[0])
	}
}

func TestKnownMinima(t *testing.T) {
	lowest := 1 + math.Log(100)
	for _, c := range []struct {
		name        string
		f           Func
		start, want []float64
		value       float64
	}{
		{name: "a curved valley", f: rosenbrock, start: []float64{-1.2, 1}, want: []float64{1, 1}},
		{name: "starting at the minimum", f: rosenbrock, start: []float64{1, 1}, want: []float64{1, 1}},
		{name: "a kink", f: kinked, start: []float64{-3, 0.7}, want: []float64{2, -2}, value: 1},
		{name: "+Inf outside", f: barrier(math.Inf(1)), start: []float64{0.3}, want: []float64{0.01}, value: lowest},
		{name: "NaN outside", f: barrier(math.NaN()), start: []float64{0.3}, want: []float64{0.01}, value: lowest},
	} {
		t.Run(c.name, func(t *testing.T) {
			x := slices.Clone(c.start)
			r := Minimize(x, c.f, 200, 1e-14)
			if !r.Converged || r.Unbounded || !floats.EqualApprox(r.X, c.want, 1e-7) {
				t.Errorf("got %+v, want convergence to %v", r, c.want)
			}
			if !(math.Abs(r.Value-c.value) < 1e-10) {
				t.Errorf("the value is %v, want %v", r.Value, c.value)
			}
			if !slices.Equal(x, c.start) {
				t.Errorf("the start was changed to %v", x)
			}
		})
	}
}

// The update must equal its product form (I − ρsyᵀ)H(I − ρysᵀ) + ρssᵀ, where ρ = 1/sᵀy.
func TestUpdateAgainstTheProductForm(t *testing.T) {
	H := inverseHessian{{2, 1}, {1, 3}}
	s := mat.NewVecDense(2, []float64{1, -2})
	y := mat.NewVecDense(2, []float64{0.5, -3})
	ρ := 1 / mat.Dot(s, y)
	var left, want mat.Dense
	left.RankOne(mat.NewDiagDense(2, []float64{1, 1}), -ρ, s, y)
	want.Product(&left, mat.NewDense(2, 2, slices.Concat(H...)), left.T())
	want.RankOne(&want, ρ, s, s)

	H.update(s.RawVector().Data, y.RawVector().Data)
	H.update([]float64{1, 0}, []float64{-1, 0}) // negative curvature, which must be ignored
	if !floats.EqualApprox(slices.Concat(H...), want.RawMatrix().Data, 1e-14) {
		t.Errorf("got %v, want %v", H, want.RawMatrix().Data)
	}
}

func TestARestartGoesOnAfterAStall(t *testing.T) {
	// With so loose a tolerance, one run stops after its first window of steps.
	const tol = 1e6
	start := []float64{-1.2, 1}
	once := descend(start, rosenbrock, 1000, tol)
	if once.Iterations != window || once.Value < 0.1 {
		t.Fatalf("one run gave %+v, want a stall far from the minimum", once)
	}
	r := Minimize(start, rosenbrock, 1000, tol)
	if r.Value > once.Value/100 || r.Iterations <= window {
		t.Errorf("restarts gave %+v, after %+v", r, once)
	}
}

func TestTheLimitOnSteps(t *testing.T) {
	// At the limit of one window a run converges, but leaves no step for checking that.
	for _, limit := range []int{0, 3, window} {
		r := Minimize([]float64{-1.2, 1}, rosenbrock, limit, 1e6)
		if r.Converged || r.Iterations != limit {
			t.Errorf("with the limit %d: got %+v", limit, r)
		}
	}
}

func TestUnbounded(t *testing.T) {
	slope := func(gradient, x []float64) float64 {
		gradient[0] = 3
		return 3 * x[0]
	}
	r := Minimize([]float64{1}, slope, 100, 1e-10)
	if !r.Unbounded {
		t.Errorf("got %+v for a straight line", r)
	}
}
