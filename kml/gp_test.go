package kml_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
)

// noisySine returns n points of sin(frequency·u) + noise, for u from 0 to 1, at x = unit·u.
func noisySine(n int, frequency, unit float64) (X []vec, values vec) {
	noise := gaussian(n, 1, 3)
	for i, u := range kml.LinSpace(0, 1, n) {
		X = append(X, vec{unit * u})
		values = append(values, math.Sin(frequency*u)+0.05*noise[i][0])
	}
	return X, values
}

func TestMaunaLoa(t *testing.T) {
	if testing.Short() {
		t.Skip("it tunes on 521 rows")
	}
	set := datasets.MaunaLoa()
	mean := stat.Mean(set.Y, nil)
	floats.AddConst(-mean, set.Y)
	k := kml.RBF(50).Scale(2500).Plus(kml.RBF(100).Times(kml.Periodic(1, 1)).Scale(4))
	k = k.Plus(kml.RationalQuadratic(1, 1).Scale(0.25)).Plus(kml.RBF(0.1).Scale(0.01))

	// The expected values are scikit-learn 1.9.1's, to the digits given.
	near(t, "the start", vec{kml.GP(k).Fit(set.X, set.Y).LogLikelihood()}, vec{-380.27643}, 1e-7)
	g := kml.GP(k.Fix("period")).Tune().Fit(set.X, set.Y)
	near(t, "with the period fixed", vec{g.LogLikelihood()}, vec{-115.050}, 5e-6)
	near(t, "the forecast", vec{g.Predict(line(2020))[0] + mean}, vec{393.60}, 2e-5)
	near(t, "its deviation", vec{math.Sqrt(g.Variance(line(2020))[0] + g.Noise())}, vec{3.35}, 2e-3)
	equal(t, "the parameters", paramNames(g.Kernel().Params()), paramNames(k.Params()))
	equal(t, "the warnings", g.Warnings(), nil)
	free := kml.GP(k).Tune().Starts(1).Fit(set.X, set.Y).LogLikelihood()
	if free < -114.34 {
		t.Errorf("with the period free it reaches only %v", free)
	}
}

func TestTuningDoesNotDependOnTheUnitOfX(t *testing.T) {
	for n, frequency := range map[int]float64{30: 9, 60: 25} {
		var want float64
		for _, unit := range []float64{1, 1000, 0.1} {
			X, values := noisySine(n, frequency, unit)
			for _, σ := range []float64{1, kml.MedianHeuristic(X)} {
				g := kml.GP(kml.RBF(σ)).ScaleTargets().Tune().Fit(X, values)
				want = cmp.Or(want, g.LogLikelihood())
				near(t, g.Kernel().Name(), vec{g.LogLikelihood()}, vec{want}, 1e-6)
				near(t, "R²", vec{g.R2(X, values)}, vec{1}, 0.01)
			}
		}
	}
}

// requirePeak fails unless a small change of any parameter, or of the noise, lowers the likelihood.
func requirePeak(t *testing.T, k kml.Kernel[vec], noise float64, likelihood func(kml.Kernel[vec], float64) float64) {
	t.Helper()
	peak := likelihood(k, noise)
	for _, factor := range []float64{0.99, 1.01} {
		moved := map[string]float64{}
		if noise > 0 {
			moved["the noise"] = likelihood(k, factor*noise)
		}
		for _, p := range k.Params() {
			moved[p.Name] = likelihood(k.With(p.Name, factor*p.Value), noise)
		}
		for name, value := range moved {
			if value > peak+1e-6 {
				t.Errorf("%s: %s times %v raises the likelihood from %v to %v", k.Name(), name, factor, peak, value)
			}
		}
	}
}

// surface returns noisy values of two functions of two features.
func surface(n int) (X, values []vec) {
	X, values = gaussian(n, 2, 1), gaussian(n, 2, 2)
	for i, x := range X {
		values[i] = vec{math.Sin(2*x[0]) + x[1]/2 + values[i][0]/5, math.Cos(x[0]+x[1]) + values[i][1]/5}
	}
	return X, values
}

func TestTuningEndsOnAPeak(t *testing.T) {
	k := kml.LengthScales(kml.RBF(1), 1, 1)
	for n, landmarks := range map[int]int{80: 0, 300: 15, 4200: 10} {
		X, values := surface(n)
		learner := func(k kml.Kernel[vec]) kml.GPLearner[vec] {
			if landmarks > 0 {
				return kml.GP(k).Landmarks(landmarks)
			}
			return kml.GP(k)
		}
		g := learner(k).Tune().FitMany(X, values)
		requirePeak(t, g.Kernel(), g.Noise()[0], func(k kml.Kernel[vec], noise float64) float64 {
			return learner(k).Noise(noise).FitMany(X, values).LogLikelihood() / float64(n)
		})
	}
	iris := datasets.Iris().Select(0, 1)
	requirePeak(t, kml.GPClassifier(k).Tune().Fit(iris.X, iris.Y).Kernel(), 0, func(k kml.Kernel[vec], _ float64) float64 {
		return kml.GPClassifier(k).Fit(iris.X, iris.Y).LogLikelihood()
	})
}

func TestTuningSaysHowItEnded(t *testing.T) {
	X, values := noisySine(40, 9, 1)
	gp := kml.GP(kml.RBF(1)).Tune()
	limited := kml.GP(kml.RBF(1).Limit("sigma", 0.5, 2)).Tune()
	exact := mapped(X, func(x vec) float64 { return math.Sin(9 * x[0]) })
	for warning, g := range map[string]*kml.GPModel[vec]{
		"flat model":                       gp.Fit(X, flat(gaussian(40, 1, 1))),
		"sigma ended on its limit 0.5":     limited.Fit(X, values),
		"did not converge in 2 iterations": gp.MaxIterations(2).Fit(X, values),
		"noise ended on its lower limit":   gp.Fit(X, exact),
	} {
		var loaded kml.GPModel[vec]
		err := loaded.UnmarshalBinary(kml.Must(g.MarshalBinary()))
		says(t, cmp.Or(err, errors.New(strings.Join(loaded.Warnings(), "\n"))), warning)
		says(t, errors.New(g.String()), warning)
	}
	equal(t, "the warnings of a good fit", gp.Starts(4).Seed(1).Fit(X, values).Warnings(), nil)
	equal(t, "a fixed noise", vec{gp.Noise(0.3).FixNoise().Fit(X, values).Noise()}, vec{0.3})
	says(t, gp.Starts(0).Fit(X, values).Err(), "Starts is 0")
	says(t, gp.MaxIterations(-1).Fit(X, values).Err(), "MaxIterations is -1")
	says(t, gp.Noise(0).FixNoise().Fit(line(1, 1), vec{0, 1}).Err(), "cannot be tuned", "singular")
}

func TestAModelsLearnerGivesItAgain(t *testing.T) {
	crash := datasets.Mcycle()
	gp := kml.GP(kml.RBF(1)).ScaleTargets().Preprocess(kml.Standardize()).Tune()
	for _, l := range []kml.GPLearner[vec]{gp, gp.Landmarks(20).Seed(3), gp.RowNoise(kml.LinSpace(100, 900, 133))} {
		g := l.Fit(crash.X, crash.Y)
		var loaded kml.GPModel[vec]
		err := loaded.UnmarshalBinary(kml.Must(g.MarshalBinary()))
		if err != nil {
			t.Fatal(err)
		}
		again := loaded.Learner().Fit(crash.X, crash.Y)
		near(t, "the mean", again.Predict(crash.X), g.Predict(crash.X), 1e-10)
		near(t, "the variance", again.Variance(crash.X), g.Variance(crash.X), 1e-10)
		equal(t, "the loaded variance", loaded.Variance(crash.X), g.Variance(crash.X))
		equal(t, "the iterations", []int{again.Iterations()}, []int{0})
	}
	says(t, gp.Fit(nil, nil).Learner().Fit(crash.X, crash.Y).Err(), "empty")
}

func TestASummaryIsInTheTargetsUnits(t *testing.T) {
	// The targets have the variance 100.
	g := kml.GP(kml.RBF(1).Scale(2).Plus(kml.Constant[vec](3))).Noise(0.5).ScaleTargets().Fit(line(0, 1), vec{0, 20})
	says(t, errors.New(g.String()), "  200 × RBF(1) + Constant(300)\n", "  50\n")
}

func TestCancellingStopsTuningWithinOneFit(t *testing.T) {
	X, values := noisySine(50, 9, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls atomic.Int64
	k := kml.Custom("counting", func(x, z vec) float64 {
		if calls.Add(1) == 100_000 {
			cancel()
		}
		return math.Exp(-math.Abs(x[0] - z[0]))
	})
	err := kml.GP(k.Times(kml.RBF(1))).Tune().Context(ctx).Fit(X, values).Err()
	if !errors.Is(err, context.Canceled) || calls.Load() > 100_000+3*50*50 {
		t.Errorf("got %v after %d kernel values", err, calls.Load())
	}
}

// conditional returns the mean and covariance of a Gaussian, given others that have the covariance C and
// the given values. prior is its own covariance, and cross that with the others, one row each.
func conditional(prior, cross, C mat.Matrix, values vec) (mean, covariance vec) {
	var weights, explained, rest mat.Dense
	err := weights.Solve(C, cross.T())
	if err != nil {
		panic(err)
	}
	explained.Mul(cross, &weights)
	rest.Sub(prior, &explained)
	return matrix.MulVec(weights.T(), values), entries(&rest)
}

func variancesIn(square vec) vec { return every(square, int(math.Sqrt(float64(len(square))))+1) }

func TestRowNoiseAndTermsAgainstConditioning(t *testing.T) {
	X, both := surface(25)
	values := kml.Column(both, 0)
	noises := kml.LinSpace(0.01, 1, 25)
	k := kml.RBF(1).Plus(kml.Linear().Scale(0.5))
	C := matrix.Add(k.Gram(X), matrix.Diagonal(noises))
	g := kml.GP(k).RowNoise(noises).Fit(X, values)
	mean, covariance := conditional(k.Gram(probes), k.Cross(probes, X), C, values)
	near(t, "the mean", g.Predict(probes), mean, 1e-12)
	near(t, "the covariance", entries(g.Covariance(probes)), covariance, 1e-12)
	for n, summand := range k.Terms() {
		mean, covariance = conditional(summand.Gram(probes), summand.Cross(probes, X), C, values)
		near(t, g.Terms()[n].Name(), g.Terms()[n].Predict(probes), mean, 1e-12)
		near(t, g.Terms()[n].Name(), g.Terms()[n].Variance(probes), variancesIn(covariance), 1e-12)
	}

	scaled := kml.GP(k).RowNoise(noises).ScaleTargets().Fit(X, values)
	near(t, "the mean noise", vec{scaled.Noise()}, vec{0.505}, 1e-14)
	sum := scaled.Terms()[0].Predict(probes)
	floats.Add(sum, scaled.Terms()[1].Predict(probes))
	floats.AddConst(scaled.Bias(), sum)
	near(t, "the terms' sum", sum, scaled.Predict(probes), 1e-13)

	held := kml.CrossValidate(kml.GP(k).RowNoise(noises)).Folds(25).Run(X, values).Predictions()
	near(t, "a fold's own noises", held[:1], kml.GP(k).RowNoise(noises[1:]).Fit(X[1:], values[1:]).Predict(X[:1]), 1e-12)
	says(t, kml.GP(k).RowNoise(noises[1:]).Fit(X, values).Err(), "25 points", "24 variances")
	says(t, kml.GP(k).RowNoise(make(vec, 25)).Fit(X, values).Err(), "row 0", "above 0")
}

func TestTheSparseGPAgainstTitsiassFormulas(t *testing.T) {
	const noise = 0.1
	X, both := surface(60)
	values := kml.Column(both, 0)
	k := kml.RBF(0.6) // a wider one magnifies the jitter on the landmarks, which these formulas leave out
	g := kml.GP(k).Noise(noise).Landmarks(8).Fit(X, values)

	// It is the exact GP of the Nyström kernel q, with what q leaves out added to the prior.
	q := k.Nystrom(g.Function().Points()).Kernel()
	C := matrix.AddDiagonal(q.Gram(X), noise)
	mean, covariance := conditional(k.Gram(probes), q.Cross(probes, X), C, values)
	near(t, "the mean", g.Predict(probes), mean, 1e-5)
	near(t, "the covariance", entries(g.Covariance(probes)), covariance, 1e-5)
	near(t, "the variance", g.Variance(probes), variancesIn(covariance), 1e-5)
	bound := kml.GP(q).Noise(noise).Fit(X, values).LogLikelihood() - (60-q.Gram(X).Trace())/(2*noise)
	near(t, "the bound", vec{g.LogLikelihood()}, vec{bound}, 1e-5)

	exact, all := kml.GP(k).Noise(noise).Fit(X, values), kml.GP(k).Noise(noise).Landmarks(60).Fit(X, values)
	near(t, "with every row a landmark", vec{all.LogLikelihood()}, vec{exact.LogLikelihood()}, 1e-6)
	says(t, kml.GP(k).Noise(0).Landmarks(8).Fit(X, values).Err(), "needs some noise")
}

func TestSeveralTargetsGiveWhatEachWouldAlone(t *testing.T) {
	X, values := surface(40)
	for _, row := range values {
		row[1] = 100*row[1] + 7
	}
	dates := mapped(X, func(x vec) vec { return vec{1.7e12 + 1e6*x[0], x[1]} })
	ridge, linear := kml.Ridge(kml.RBF(1)).Weights(kml.LinSpace(0, 2, 40)), kml.Ridge(kml.Linear())
	gp := kml.GP(kml.RBF(1)).ScaleTargets()
	for c := range 2 {
		column := kml.Column(values, c)
		for _, l := range []kml.RidgeLearner[vec]{ridge, ridge.Landmarks(9)} {
			near(t, "ridge", kml.Column(l.FitMany(X, values).Predict(probes), c), l.Fit(X, column).Predict(probes), 1e-12)
		}
		near(t, "on dates", kml.Column(linear.FitMany(dates, values).Predict(dates), c), linear.Fit(dates, column).Predict(dates), 1e-9)
		for _, l := range []kml.GPLearner[vec]{gp, gp.Landmarks(9)} {
			many, one := l.FitMany(X, values), l.Fit(X, column)
			near(t, "the mean", kml.Column(many.Predict(probes), c), one.Predict(probes), 1e-10)
			near(t, "the variance", kml.Column(many.Variance(probes), c), one.Variance(probes), 1e-12)
			near(t, "the noise", many.Noise()[c:c+1], vec{one.Noise()}, 1e-15)
		}
	}
	values[3] = vec{1, math.NaN()}
	says(t, ridge.FitMany(X, values).Err(), "T[3][1]")
	values[3] = vec{1}
	says(t, gp.FitMany(X, values).Err(), "row 3 has 1 target")
}

func TestGPClassifierAgainstScikitLearn(t *testing.T) {
	// These are from GaussianProcessClassifier(4*RBF(1.5)) in scikit-learn 1.9.1, without its optimiser
	// and then with it. Its integral for the probabilities is good to about 1e-4.
	iris := datasets.Iris()
	some := []vec{iris.X[0], iris.X[70], iris.X[133]}
	l := kml.GPClassifier(kml.RBF(1.5).Scale(4))
	two := l.Fit(iris.X[50:], iris.Y[50:])
	near(t, "the likelihood", vec{two.LogLikelihood()}, vec{-26.90008752501582}, 1e-9)
	near(t, "the means", two.Decision(some), vec{-0.8679101162912859, -0.03375846247427128, 0.2577279733501119}, 1e-8)
	near(t, "the variances", two.Variance(some), vec{3.8242035046872105, 0.3375190205780796, 0.24752075092288184}, 1e-8)
	near(t, "the probabilities", kml.Column(two.Proba(some), 1), vec{0.369352, 0.492173, 0.560597}, 5e-4)
	three := l.Fit(iris.X, iris.Y)
	near(t, "the likelihood of three", vec{three.LogLikelihood()}, vec{-75.4889857927246}, 1e-9)
	near(t, "the probabilities of three", flat(three.Proba(some[1:])),
		vec{0.017957, 0.499030, 0.483012, 0.014365, 0.433792, 0.551843}, 5e-4)
	tuned := l.Tune().Fit(iris.X[50:], iris.Y[50:])
	near(t, "the tuned likelihood", vec{tuned.LogLikelihood()}, vec{-16.876072767445873}, 1e-7)
	equal(t, "its learner", tuned.Learner().Fit(iris.X[50:], iris.Y[50:]).Decision(some), tuned.Decision(some))

	// gonum's quadrature checks the integral more closely.
	for i, p := range kml.Column(two.Proba(some), 1) {
		mean := two.Decision(some)[i]
		want := kml.GaussHermite(math.Sqrt(two.Variance(some)[i]), 200).Integrate(func(f vec) float64 {
			return 1 / (1 + math.Exp(-mean-f[0]))
		})
		near(t, "the integral", vec{p}, vec{want}, 1e-10)
	}
}

func TestFoldsAndSearchesTakeTheirRowsNoise(t *testing.T) {
	X, both := surface(20)
	values := kml.Column(both, 0)
	noises := kml.LogSpace(0.01, 1, 20)
	gp := kml.GP(kml.RBF(1)).RowNoise(noises)
	late := kml.Split{Test: []int{0, 1, 2, 3}}
	want := kml.GP(kml.RBF(2)).RowNoise(noises[4:]).Fit(X[4:], values[4:]).Predict(X[:4])

	found := kml.Search(gp).Vary("sigma", 2).Splits(late).Fit(X, values)
	near(t, "the search's score", vec{found.Score()}, vec{kml.RMSE(values[:4], want)}, 1e-10)
	says(t, kml.Search(gp).Regularizers(0.1, 1).Fit(X, values).Err(), "noise by row", "leave Regularizers out")
	says(t, kml.Search(gp).Vary("Noise", 0.1, 1).Fit(X, values).Err(), "RowNoise", "no one noise")
}

func TestASearchVariesAGPsLandmarks(t *testing.T) {
	X, both := surface(60)
	found := kml.Search(kml.GP(kml.RBF(1))).Vary("Landmarks", 2, 40).Fit(X, kml.Column(both, 0))
	equal(t, "the landmarks", vec{found.Best()["Landmarks"]}, vec{40})
}

// The landmarks' Gram matrix is nearly singular at the wide start, where the gradient easily loses every digit.
func TestSparseTuningComesBackFromAWideKernel(t *testing.T) {
	X := gaussian(400, 4, 1)
	values := kml.Column(gaussian(400, 1, 2), 0)
	for i, x := range X {
		values[i] = values[i]/10 + math.Sin(x[0]*x[1]/2) + x[2]
	}
	peak := func(k kml.Kernel[vec]) vec {
		return vec{kml.GP(k).Noise(0.1).Landmarks(60).Tune().Starts(1).Fit(X, values).LogLikelihood()}
	}
	near(t, "the bound", peak(kml.RBF(100).Scale(1e6)), peak(kml.RBF(3)), 1e-4)
}
