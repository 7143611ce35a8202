package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// tuning is a search in x: the logarithms of the noise and of the kernel's tunable parameters.
type tuning struct {
	t       *Training
	kernel  *kernel.Kernel
	params  []kernel.Param
	tunable []int
	floor   float64 // of the noise, so that the covariance can be factored
	poll    linalg.Poll
}

// at returns the kernel and the noise that x stands for.
func (s tuning) at(x []float64) (*kernel.Kernel, float64) {
	values := make([]float64, len(s.params))
	for i, p := range s.params {
		values[i] = p.Value
	}
	for n, i := range s.tunable {
		values[i] = min(max(math.Exp(x[n+1]), s.params[i].Min), s.params[i].Max)
	}
	return s.kernel.WithValues(values), math.Exp(x[0]) + s.floor
}

func (s tuning) covariance(x []float64) *linalg.Sym {
	k, noise := s.at(x)
	C := k.Prepare(s.t.X).Gram(progress.CancelOnly(s.poll))
	C.AddDiagonal(noise)
	return C
}

// tune maximises the marginal likelihood by BFGS. It starts both from the given values and
// from values that fit the targets' size, and keeps the better end.
func (o GP) tune(t *Training, poll linalg.Poll) (best *kernel.Kernel, noise float64, iterations int) {
	k := t.kernel.WithFactor()
	power := max(simd.Dot(t.Targets, t.Targets)/float64(t.N), 0x1p-500)
	s := tuning{t: t, kernel: k, params: k.Params(), tunable: k.Tunable(), floor: 1e-10 * power, poll: poll}
	evaluations := 0.0
	loss := func(gradient, x []float64) (value float64) {
		evaluations++
		poll(evaluations / (evaluations + 30))
		err := fail.Try(func() { value = s.loss(gradient, x) })
		if err != nil {
			return math.Inf(1) // a step too far: the search backs off
		}
		return value
	}
	given := []float64{max(o.Noise, 1e-6*power)}
	for _, i := range s.tunable {
		given = append(given, s.params[i].Value)
	}
	sized := slices.Clone(given)
	sized[0] = power / 4
	if slices.Contains(s.tunable, 0) {
		sized[1] = sized[1] * power * float64(t.N) / max(floats.Sum(k.Prepare(t.X).Diagonal()), 0x1p-500)
	}
	end := bfgs.Result{Value: math.Inf(1)}
	for _, x := range [][]float64{given, sized} {
		num.Apply(x, math.Log)
		found := bfgs.Minimize(x, loss, 1000, 1e-10)
		iterations += found.Iterations
		if found.Value < end.Value {
			end = found
		}
	}
	if end.X == nil {
		fail.Now("the GP cannot be tuned from %s; scale the features and targets", k.Name())
	}
	if !end.Converged {
		fail.Now("tuning the GP did not converge in %s; start from other values, or use a simpler kernel",
			words.Count(end.Iterations, "iteration"))
	}
	best, noise = s.at(end.X)
	variance := num.Square(num.Spread(t.Targets)) / float64(t.N)
	if noise < 2*s.floor && s.floor > variance/100 && variance > 0 {
		fail.Now("the GP cannot be tuned: the targets lie so far from 0, beside their spread, that the noise " +
			"cannot go low enough; use ScaleTargets")
	}
	return best, noise, iterations
}

// loss returns minus the log marginal likelihood for the covariance C at x, and sets its
// gradient ½ tr((C⁻¹ − ααᵀ) ∂C), with ∂C by differences.
func (s tuning) loss(gradient, x []float64) float64 {
	const step = 1e-5
	targets := s.t.Targets
	// Stay well inside the region where the final fit passes its checks.
	L := s.covariance(x)
	diagonal := L.Diagonal()
	if !factorDefinite(L, nil) {
		return math.Inf(1)
	}
	α := L.Solve(targets)
	if !(roundingError(diagonal, α) <= worstError/100*num.MaxAbs(targets)) {
		return math.Inf(1)
	}
	W := linalg.Outer(L.InverseRoot(nil), nil)
	W.AddOuter(-1, linalg.AsColumn(α), nil)
	for p, v := range x {
		moved := slices.Clone(x)
		moved[p] = v + step
		above := s.covariance(moved)
		moved[p] = v - step
		below := s.covariance(moved)
		gradient[p] = 0
		for i := range W.N {
			d := above.Row(i)
			floats.Sub(d, below.Row(i))
			gradient[p] += (simd.Dot(d, W.Row(i)) - d[i]*W.Row(i)[i]/2) / (2 * step)
		}
	}
	return -logLikelihood(L, α, targets)
}
