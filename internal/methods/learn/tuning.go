package learn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Tuning is the options by which a Gaussian process chooses its kernel's parameters and its noise.
type Tuning struct {
	Tune          bool
	Starts        int // the number of searches
	MaxIterations int // in each; 0 picks a limit
}

// DefaultTuning searches from the given values, and from the best that the data suggests.
var DefaultTuning = Tuning{Starts: 2}

func (o Tuning) checkTuning() {
	require.AtLeast("Starts", o.Starts, 1)
	require.AtLeast("MaxIterations", o.MaxIterations, 0)
}

// setting is what tuning chooses.
type setting struct {
	kernel *kernel.Kernel
	noise  float64
}

// evidence is a model's log marginal likelihood, or a bound on it.
type evidence interface {
	// at evaluates it, and fails where it cannot be computed accurately.
	at(s setting, poll linalg.Poll) evaluation
	// baseline returns the evidence of the best model that ignores the points.
	baseline() float64
}

// evaluation is the evidence at one setting.
type evaluation struct {
	value float64
	// gradient returns its derivatives by some of the kernel's parameters, and by the noise's logarithm.
	gradient func(d kernel.Derivatives) (byKernel []float64, byLogNoise float64)
}

// tuner maximises the evidence over x, the logarithms of the kernel's tunable parameters
// and then, if it is free, of the noise.
type tuner struct {
	Tuning
	t        *Training
	evidence evidence
	seed     int64
	tol      float64 // in the evidence

	given   setting // with a factor on each summand
	params  []kernel.Param
	tunable []int

	size       float64 // the prior variance that would suit the targets
	noiseFloor float64 // 0 if the noise is not tuned

	lastErr error // the last reason why the evidence could not be computed
}

func (o Tuning) newTuner(t *Training, e evidence, seed int64, noise, size float64) *tuner {
	k := t.kernel.WithFactors()
	return &tuner{
		Tuning:   o,
		t:        t,
		evidence: e,
		seed:     seed,
		tol:      1e-9 * float64(t.N),
		given:    setting{kernel: k, noise: noise},
		params:   k.Params(),
		tunable:  k.Tunable(),
		size:     size,
	}
}

func (s *tuner) tunesNoise() bool { return s.noiseFloor > 0 }

// pointOf returns the x that stands for a value of each parameter, and a noise.
func (s *tuner) pointOf(values []float64, noise float64) []float64 {
	x := seq.Pick(values, s.tunable)
	if s.tunesNoise() {
		x = append(x, noise)
	}
	num.Apply(x, math.Log)
	return x
}

// settingAt is the way back. A parameter that is on a limit gets exactly that value.
func (s *tuner) settingAt(x []float64) setting {
	values := kernel.ValuesOf(s.params)
	for n, i := range s.tunable {
		p := s.params[i]
		switch {
		case x[n] <= math.Log(p.Min):
			values[i] = p.Min
		case x[n] >= math.Log(p.Max):
			values[i] = p.Max
		default:
			values[i] = min(max(math.Exp(x[n]), p.Min), p.Max)
		}
	}
	at := setting{kernel: s.given.kernel.WithValues(values), noise: s.given.noise}
	if s.tunesNoise() {
		at.noise = math.Exp(x[len(s.tunable)])
	}
	return at
}

// loss returns minus the evidence at x, and sets gradient unless that is nil. It returns +Inf
// where the evidence cannot be computed, and the search then backs off.
func (s *tuner) loss(gradient, x []float64) (loss float64) {
	poll := s.t.cancelOnly()
	err := fail.Try(func() {
		at := s.settingAt(x)
		found := s.evidence.at(at, poll)
		loss = -found.value
		if gradient == nil {
			return
		}
		byKernel, byLogNoise := found.gradient(kernel.Derivatives{Kernel: at.kernel, Places: s.tunable, Poll: poll})
		for n, slope := range byKernel {
			gradient[n] = -slope * math.Exp(x[n])
		}
		if s.tunesNoise() {
			gradient[len(byKernel)] = -byLogNoise
		}
	})
	poll(0) // a cancellation is no reason to back off
	if err != nil {
		s.lastErr = err
		return math.Inf(1)
	}
	return loss
}

// search runs one search from x. Where the user gave no limit, a parameter may move by a factor
// of 10¹² from its start, which is as good as 0 or infinity.
func (s *tuner) search(x []float64, poll linalg.Poll) bfgs.Result {
	reach := math.Log(1e12)
	box := bfgs.Box{Limit: cmp.Or(s.MaxIterations, 1000), Tol: s.tol}
	for n, i := range s.tunable {
		box.Lower = append(box.Lower, max(math.Log(s.params[i].Min), min(x[n], math.Log(s.params[i].Max))-reach))
		box.Upper = append(box.Upper, min(math.Log(s.params[i].Max), max(x[n], math.Log(s.params[i].Min))+reach))
	}
	if s.tunesNoise() {
		box.Lower = append(box.Lower, math.Log(s.noiseFloor))
		box.Upper = append(box.Upper, math.Inf(1))
	}
	evaluations := 0.0
	box.F = func(gradient, x []float64) float64 {
		evaluations++
		poll(evaluations / (evaluations + 20))
		return s.loss(gradient, x)
	}
	return box.Minimize(x)
}

// best runs a search from each start. It returns the best end, with the iterations of them all.
func (s *tuner) best(poll linalg.Poll) bfgs.Result {
	defer parallel.KeepAwake()()
	best := bfgs.Result{Value: math.Inf(1)}
	iterations := 0
	starts := s.starts()
	for n, x := range starts {
		found := s.search(x, progress.Part(poll, float64(n)/float64(len(starts)), float64(n+1)/float64(len(starts))))
		iterations += found.Iterations
		if found.Value < best.Value-100*s.tol { // of ends that are as good, the first is nearest to what was given
			best = found
		}
	}
	best.Iterations = iterations
	s.requireFound(best)
	return best
}

func (s *tuner) requireFound(end bfgs.Result) {
	if num.Finite(end.Value) {
		return
	}
	cause := "the likelihood is not finite; scale the features and targets"
	if s.lastErr != nil {
		cause = strings.TrimPrefix(s.lastErr.Error(), "kml: ")
	}
	fail.Now("%s cannot be tuned from %s: %s", s.t.name, s.given.kernel.Name(), cause)
}

// starts returns the given values, then the best of those that the data suggests, and then random ones near that.
func (s *tuner) starts() [][]float64 {
	given := kernel.ValuesOf(s.params)
	starts := [][]float64{s.pointOf(given, max(s.given.noise, 1e-6*s.size))}
	if s.Starts == 1 {
		return starts
	}
	candidates := [][]float64{s.sized(given, 0.01), s.sized(given, 0.25)}
	for _, share := range []float64{1, 0.3, 0.1, 0.03, 0.01} {
		values := s.given.kernel.ValuesFor(s.t.X, share)
		candidates = append(candidates, s.sized(values, 0.01), s.sized(values, 0.25))
	}
	candidates = distinctPoints(candidates)
	var losses []float64
	for _, x := range candidates {
		losses = append(losses, s.loss(nil, x))
	}
	suggested := candidates[floats.MinIdx(losses)]
	starts = append(starts, suggested)
	random := num.NewRand(s.seed)
	for len(starts) < s.Starts {
		x := slices.Clone(suggested)
		num.Apply(x, func(v float64) float64 { return v + 1.5*random.NormFloat64() })
		starts = append(starts, x)
	}
	return starts
}

func distinctPoints(points [][]float64) (distinct [][]float64) {
	for _, x := range points {
		if !slices.ContainsFunc(distinct, func(z []float64) bool { return slices.Equal(x, z) }) {
			distinct = append(distinct, x)
		}
	}
	return distinct
}

// sized returns the x of some values, with their factors scaled so that the prior has the size
// of the targets. The noise is the given share of that.
func (s *tuner) sized(values []float64, noiseShare float64) []float64 {
	x := s.pointOf(values, noiseShare*s.size)
	some := s.t.X.Pick(seq.Evenly(s.t.N, 200))
	prior := 0.0
	err := fail.Try(func() { prior = stat.Mean(s.settingAt(x).kernel.Prepare(some).Diagonal(), nil) })
	if err != nil || !(prior > 0) {
		return x
	}
	factors := s.given.kernel.Factors()
	for n, i := range s.tunable {
		if slices.Contains(factors, i) {
			x[n] += math.Log(s.size / prior)
		}
	}
	return x
}

// warnings says what a user should know about where tuning ended.
func (s *tuner) warnings(end bfgs.Result) (warnings []string) {
	add := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	switch {
	case end.Converged:
	case end.Iterations >= cmp.Or(s.MaxIterations, 1000):
		add("tuning did not converge in %s; raise MaxIterations", words.Count(cmp.Or(s.MaxIterations, 1000), "iteration"))
	default:
		add("tuning did not converge: it stopped where rounding spoils the fit; " +
			"Limit the kernel's parameters, or use a rougher kernel such as Matern")
	}
	const leastGain = 2 // in the log likelihood: a model that gains less has found nothing to speak of
	if -end.Value < s.evidence.baseline()+leastGain {
		add("tuning ended on a flat model, which explains no more than a constant does; " +
			"try more Starts or another kernel, or the data holds no signal")
	}
	at := s.settingAt(end.X)
	params := at.kernel.Params()
	for _, p := range seq.Pick(params, s.tunable) {
		if p.Value == p.Min || p.Value == p.Max {
			add("%s ended on its limit %s", p.Name, words.Number(p.Value))
		}
	}
	if s.tunesNoise() && at.noise < 2*s.noiseFloor {
		add("the noise ended on its lower limit, 1e-10 of the targets' mean square, so they seem to have none")
	}
	return warnings
}

func warningRows(warnings []string) (rows [][]string) {
	for _, warning := range warnings {
		rows = append(rows, []string{"warning", warning})
	}
	return rows
}
