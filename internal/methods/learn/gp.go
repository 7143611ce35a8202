package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// GP is Gaussian process regression. It is exact, or with landmarks variational.
// Several targets share the kernel and the noise, and so one factorisation.
type GP struct {
	Noise        float64 // its variance, on the scaled targets; 0 with RowNoise
	FixNoise     bool
	RowNoise     bool // each row's weight is 1 over the variance of its noise, in the targets' units
	ScaleTargets bool
	Tuning
	Landmarks Landmarks // its Seed also draws the starts
}

// Traits implements Method.
func (o GP) Traits() Traits {
	traits := Traits{Name: "GP", Setting: o.Regularizer().String(), Unweighted: true}
	traits.NoTable = o.Tune || o.Landmarks.Use
	if o.RowNoise {
		traits.Setting = "noise by row"
	}
	if o.Tune {
		traits.Setting = "tuned"
	}
	return traits
}

// Regularizer implements Regularized.
func (o GP) Regularizer() Regularizer {
	if o.RowNoise {
		return Regularizer{}
	}
	return Regularizer{Symbol: "noise", Value: o.Noise}
}

// WithRegularizer implements Regularized.
func (o GP) WithRegularizer(noise float64) Method {
	o.Noise = noise
	return o
}

// Check implements Method.
func (o GP) Check() {
	require.NonNegative("the noise's variance", o.Noise)
	if o.RowNoise && o.Noise != 0 {
		fail.Now("a GP with RowNoise has no one noise to vary; use Noise, or leave Regularizers out")
	}
	if o.Landmarks.Use && o.Noise == 0 && !o.RowNoise && (o.FixNoise || !o.Tune) {
		fail.Now("a GP with Landmarks cannot pass through every point, so it needs some noise; give Noise above 0")
	}
	o.checkTuning()
	o.Landmarks.check()
}

// gpData is what a Gaussian process is conditioned on.
type gpData struct {
	X       sample.Sample
	targets [][]float64 // one slice a target, scaled
	shares  []float64   // the noise of row i has the variance shares[i] times a setting's
}

func (d gpData) pick(rows []int) gpData {
	picked := gpData{X: d.X.Pick(rows), shares: seq.Pick(d.shares, rows)}
	for _, column := range d.targets {
		picked.targets = append(picked.targets, seq.Pick(column, rows))
	}
	return picked
}

// meanSquare returns that of all the targets.
func (d gpData) meanSquare() float64 {
	all := slices.Concat(d.targets...)
	return max(simd.Dot(all, all)/float64(len(all)), 0x1p-500)
}

// variance returns the mean of the targets' variances.
func (d gpData) variance() (variance float64) {
	for _, column := range d.targets {
		variance += num.Square(num.Spread(column)) / float64(len(column)*len(d.targets))
	}
	return variance
}

// baseline returns the log likelihood of the best constants, with the best multiple of the noise.
func (d gpData) baseline() float64 {
	precisions := slices.Clone(d.shares)
	num.Apply(precisions, func(v float64) float64 { return 1 / v })
	squares, logShares := 0.0, 0.0
	for _, column := range d.targets {
		mean := stat.Mean(column, precisions)
		for i, v := range column {
			squares += precisions[i] * num.Square(v-mean)
			logShares += math.Log(d.shares[i])
		}
	}
	count := float64(len(d.shares) * len(d.targets))
	return -(count*(math.Log(2*math.Pi*squares/count)+1) + logShares) / 2
}

// Fit implements Method.
func (o GP) Fit(t *Training) Solution {
	result := &GPResult{Landmarks: o.Landmarks}
	data := gpData{X: t.X, targets: t.targetColumns(), shares: num.Repeat(1, t.N)}
	var means []float64
	means, result.Scales = o.scaleTargets(data.targets)
	at := setting{kernel: t.kernel, noise: o.Noise}
	if o.RowNoise {
		at.noise = 1
		for i, w := range t.Weights {
			data.shares[i] = 1 / w / num.Square(result.Scales[0])
		}
		result.RowNoise = data.shares
	}
	var landmarks []int
	if o.Landmarks.Use {
		landmarks = seq.Distinct(o.Landmarks.draw(t.N))
	}

	s := Solution{Result: result}
	poll := t.Poll
	if o.Tune {
		requireVarying(t.Many)
		at, s.Iterations, result.Warnings = o.tune(t, data, landmarks, at.noise)
		t.useKernel(at.kernel)
		poll = t.Part(0.95, 1)
	}
	result.Noise = at.noise * stat.Mean(data.shares, nil)
	if o.Landmarks.Use {
		s.Terms = fitSparseGP(t, data, landmarks, at, result, poll)
	} else {
		s.Terms = fitExactGP(t, data, at, result, poll)
	}
	for c := range s.Terms {
		floats.Scale(result.Scales[c], s.Terms[c].Coef)
		s.Terms[c].Bias = means[c]
	}
	if t.Many != nil {
		s.Result = &MultiGPResult{GPResult: *result}
	}
	return s
}

// scaleTargets standardises each column if it is to, and returns what it subtracted and divided by.
func (o GP) scaleTargets(columns [][]float64) (means, scales []float64) {
	means = make([]float64, len(columns))
	scales = num.Repeat(1, len(columns))
	if !o.ScaleTargets {
		return means, scales
	}
	if o.RowNoise && len(columns) > 1 {
		fail.Now("RowNoise cannot suit several targets that are each scaled in their own way; " +
			"drop ScaleTargets, or fit them one by one")
	}
	for c, column := range columns {
		points := sample.Scalars(column)
		scaling := Scaler{Standardize: true}.Learn(points)
		means[c] = scaling.Shift[0]
		scales[c] = scaling.Divisor[0]
		columns[c] = slices.Concat(scaling.Apply(points)...)
	}
	return means, scales
}

// requireVarying fails if one of several targets is constant. It would pull down the noise of them all.
func requireVarying(targets [][]float64) {
	for c, column := range targets {
		if len(targets) > 1 && num.Spread(column) == 0 {
			fail.Now("target %d is the same in every row, which would mislead the tuning of the others; leave it out", c)
		}
	}
}

// tune maximises the marginal likelihood, or with landmarks the bound on it.
func (o GP) tune(t *Training, data gpData, landmarks []int, noise float64) (setting, int, []string) {
	var whole evidence = exactGP{gpData: data}
	if o.Landmarks.Use {
		whole = newSparseGP(t, data, landmarks)
	} else {
		t.Gram(7, "use Landmarks(m)", t.cancelOnly())
	}
	s := o.newTuner(t, whole, o.Landmarks.Seed, noise, data.meanSquare())
	if !o.FixNoise && !o.RowNoise {
		s.noiseFloor = 1e-10 * s.size // so that the covariance can be factored
	}
	var end bfgs.Result
	if o.Landmarks.Use {
		end = whole.(sparseGP).tune(s, t.Part(0, 0.95))
	} else {
		end = s.best(t.Part(0, 0.95))
	}
	best := s.settingAt(end.X)
	variance := data.variance()
	if best.noise < 2*s.noiseFloor && s.noiseFloor > variance/100 && variance > 0 {
		fail.Now("the GP cannot be tuned: the targets lie so far from 0, beside their spread, that the noise " +
			"cannot go low enough; use ScaleTargets")
	}
	return best, end.Iterations, s.warnings(end)
}

func failSingular(noise float64) {
	fail.Now("the GP's covariance is singular, or within rounding of it, with a noise of %v, as it is when points "+
		"repeat or lie close, or the kernel's values are huge; raise Noise, or %s", noise, require.ScaleFeatures)
}
