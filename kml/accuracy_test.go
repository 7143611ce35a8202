package kml_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// Problems on which a careless solver gives a wrong model and no error.

func TestKLROnLowRankProblems(t *testing.T) {
	klr := kml.KLR(kml.Linear())
	m := klr.Lambda(0.001).Fit(line(.8, 1, -.6, 2.9, .8, .7), []int{0, 1, 0, 1, 0, 1})
	near(t, "six points", vec{m.Objective(), m.Proba(line(2.9))[0][1]}, vec{2.6856037, 0.99978272}, 1e-8)

	iris := datasets.Iris().Select(2)
	m = klr.Fit(iris.X, iris.Y)
	near(t, "one feature of Iris", vec{m.Objective()}, vec{36.342752}, 2e-8)
	near(t, "its gradient", m.Gradient(), make(vec, len(m.Gradient())), 1e-6)

	x, y := vec{.5, .8, -.4, 1.8, -.4, .4, -.4, .8, .3, 1.2}, []int{0, 1, 0, 1, 0, 1, 0, 1, 0, 1}
	m = klr.Fit(line(x...), y)
	residuals := floats.SubTo(make(vec, len(x)), targets(y), kml.Column(m.Proba(line(x...)), 1))
	slope := m.Function().Eval(vec{1})
	near(t, "ten points", vec{floats.Dot(residuals, x), floats.Sum(residuals)}, vec{slope, 0}, 1e-9)
}

// dated returns the rows {start + step·i, sin i}, and the targets 3 sin i + 0.1 i.
func dated(n int, start, step float64) (X []vec, t vec) {
	for _, i := range targets(seq.UpTo(n)) {
		X = append(X, vec{start + step*i, math.Sin(i)})
		t = append(t, 3*math.Sin(i)+0.1*i)
	}
	return X, t
}

func above(values vec, threshold float64) []int {
	return mapped(values, func(v float64) int { return max(0, int(math.Copysign(1, v-threshold))) })
}

// shiftInvariant returns what each method that a shift cannot change makes of the rows.
func shiftInvariant[T any](k kml.Kernel[T], X []T, t vec) map[string]vec {
	y, K := above(t, 1.5), k.Gram(X)
	three := mapped(t, func(v float64) int { return int(v+3) / 3 })
	const tol = 1e-9
	return map[string]vec{
		"Ridge":       kml.Ridge(k).Fit(X, t).Predict(X),
		"LeaveOneOut": kml.Ridge(k).LeaveOneOut(X, t),
		"KLR":         kml.KLR(k).Fit(X, y).Decision(X),
		"SVM":         kml.SVM(k).Tol(tol).Fit(X, y).Decision(X),
		"Binary":      kml.SVM(k).Tol(tol).Fit(X, three).Binary(1, 2).Decision(X),
		"Calibrated":  flat(kml.SVM(k).Tol(tol).Calibrated().Fit(X, y).Proba(X)),
		"HardMargin":  kml.SVM(k).HardMargin().Tol(tol).Fit(X, y).Decision(X),
		"NuSVM":       kml.NuSVM(k).Tol(tol).Fit(X, y).Decision(X),
		"SVR":         kml.SVR(k).Tol(tol).Fit(X, t).Predict(X),
		"PCA":         kml.PCA(k).Fit(X).Eigenvalues(),
		"KMeans":      targets(kml.KMeans(k).Fit(X).Predict(X)),
		"Search":      flat(kml.Search(kml.SVR(k).Tol(tol)).Regularizers(0.1, 1).Fit(X, t).Grid().Mean),
		"Folds":       kml.CrossValidate(kml.Ridge(k)).Run(X, t).Predictions(),
		"Center":      entries(K.Center()),
		"CenterOn":    entries(k.CenterOn(X[:9]).Gram(X)),
		"distances":   {K.Distance(0, 1), K.DistanceToMean(3), K.TotalVariance()},
		"MMD":         {kml.MMD(k).Permutations(1).Run(X[:15], X[15:]).Statistic()},
		"Alignment":   {K.Alignment(kml.LabelGram(y))},
	}
}

func ignoresAnOffset[T any](t *testing.T, k kml.Kernel[T], point func(vec) T) {
	t.Helper()
	plain, values := dated(30, 0, 1)
	want := shiftInvariant(k, mapped(plain, point), values)
	for _, start := range (vec{2e7, -1.7e9}) {
		X, _ := dated(30, start, 1)
		for name, got := range shiftInvariant(k, mapped(X, point), values) {
			near(t, k.Name()+": "+name, got, want[name], 1e-6)
		}
	}
}

func TestAnOffsetChangesNothing(t *testing.T) {
	same := func(x vec) vec { return x }
	for _, k := range []kml.Kernel[vec]{
		kml.Linear(), kml.Poly(1, 2).Scale(3), kml.RBF(2).Plus(kml.Linear()),
		kml.LengthScales(kml.Linear().Times(kml.Constant[vec](2)).Plus(kml.RBF(1)), 4, 1),
	} {
		ignoresAnOffset(t, k, same)
	}
	ignoresAnOffset(t, kml.Sparse(kml.Linear()), func(x vec) kml.SparseVec {
		return kml.SparseVec{Index: []int{2, 70}, Value: x}
	})
	ignoresAnOffset(t, kml.FromMap("slice", func(x [2]float64) vec { return x[:] }), func(x vec) [2]float64 {
		return [2]float64(x)
	})
	near(t, "three points", kml.PCA(kml.Linear()).Fit(line(1e9, 1e9+1, 1e9+2)).Eigenvalues(), vec{2, 0}, 1e-14)
}

func TestUnixTimesAreAnOrdinaryColumn(t *testing.T) {
	const day = 86400
	for _, step := range (vec{1, day, 1000 * day}) {
		X, values := dated(200, 1.7e9, step)

		// Expected values come from the columns i and sin i, with the first one's penalty scaled to match.
		plain, _ := dated(200, 0, 1)
		design := kml.Dense(mapped(plain, func(x vec) vec { return vec{x[0], x[1], 1} }))
		var normal mat.Dense
		var moments, θ, want mat.VecDense
		normal.Mul(design.T(), design)
		normal.Add(&normal, mat.NewDiagDense(3, vec{1 / (step * step), 1, 0}))
		moments.MulVec(design.T(), mat.NewVecDense(200, values))
		if err := θ.SolveVec(&normal, &moments); err != nil {
			t.Fatal(err)
		}
		want.MulVec(design, &θ)
		w := vec{θ.AtVec(0) / step, θ.AtVec(1)}

		ridge := kml.Ridge(kml.Linear())
		for name, l := range map[string]kml.RidgeLearner[vec]{"exact": ridge, "landmarks": ridge.Landmarks(30)} {
			m := l.Fit(X, values)
			near(t, name, m.Predict(X), want.RawVector().Data, 1e-8)

			// The model still reads as w·x + b in the user's own coordinates.
			f := m.Function()
			near(t, name+": the bias", vec{m.Bias()}, vec{θ.AtVec(2) - 1.7e9*w[0]}, 1e-8)
			near(t, name+": f + b", vec{f.Eval(X[7]) + m.Bias()}, vec{want.AtVec(7)}, 1e-6)
			near(t, name+": a weight", vec{f.Plus(f.Scale(2)).Inner(kml.Linear().Section(vec{0, 1}))}, vec{3 * w[1]}, 1e-6)

			path := filepath.Join(t.TempDir(), "model")
			if err := kml.Save(path, m); err != nil {
				t.Fatal(err)
			}
			equal(t, name+": loaded", kml.Must(kml.Load[*kml.RidgeModel[vec]](path)).Predict(X), m.Predict(X))
		}

		pca := kml.PCA(kml.Linear())
		for _, l := range []kml.PCALearner[vec]{pca, pca.Landmarks(30)} {
			λ := l.Fit(X).Eigenvalues()
			near(t, "the eigenvalues", vec{λ[0] / (666650 * step * step), λ[1] / 99.74}, vec{1, 1}, 1e-4)
		}
		y := above(kml.Column(X, 1), 0)
		if accuracy := kml.KLR(kml.Linear()).Fit(X, y).Accuracy(X, y); accuracy < 0.97 {
			t.Errorf("KLR has the accuracy %v on the sign of the second column", accuracy)
		}
	}
}

func TestWhatRoundingDrownsIsRefused(t *testing.T) {
	X, values := dated(30, 2e7, 1)
	k, y := kml.Poly(2, 1), above(values, 1.5)
	farther, _ := dated(30, 1.7e9, 1)
	heavy := slices.Repeat(vec{1e16}, 30)
	for _, err := range []error{
		kml.Ridge(k).Fit(X, values).Err(),
		kml.Ridge(k).Landmarks(30).Fit(X, values).Err(),
		kml.Ridge(kml.RBF(1e3)).Weights(heavy).Fit(X, values).Err(),
		kml.Try(func() { kml.Ridge(k).LeaveOneOut(X, values) }),
		kml.GP(kml.Linear()).Fit(X, values).Err(),
		kml.KLR(k).Fit(X, y).Err(),
		kml.KFD(kml.Linear()).Fit(X, y).Err(),
		kml.SVM(k).Fit(X, y).Err(),
		kml.PCA(k).Fit(farther).Err(),
		kml.KMeans(k).Fit(farther).Err(),
		kml.ExportLIBSVM(filepath.Join(t.TempDir(), "model"), kml.SVM(kml.Linear()).Fit(farther, y)),
	} {
		says(t, err, "Standardize")
	}
}

func TestASingularGPIsRefusedAtEveryScale(t *testing.T) {
	for _, c := range kml.LinSpace(1, 50, 50) {
		for _, values := range []vec{{1, 2, 3}, {1, 2, 2}} {
			says(t, kml.GP(kml.RBF(1).Scale(c)).Noise(0).Fit(line(0, 1, 1), values).Err(), "singular", "raise Noise")
		}
	}
}

func TestNoiselessVariancesAreNotNegative(t *testing.T) {
	X := gaussian(40, 2, 1)
	m := kml.GP(kml.Matern(1.5, 1)).Noise(0).Fit(X, kml.Column(X, 0))
	if least := slices.Min(diagonalOf(m.Covariance(X))); least < 0 {
		t.Errorf("a variance is %v", least)
	}
}

func TestTheBiasLiesMidwayWhenNoMultiplierIsFree(t *testing.T) {
	X, y := line(.5, .6, 3, 3.1, 3.2), []int{0, 0, 1, 1, 1}
	for _, c := range kml.LinSpace(0.01, 0.3, 30) {
		m := kml.SVM(kml.RBF(1)).Balanced().C(c).Fit(X, y)
		f := m.Function().Values(X)
		// Every row is inside the margin: −1 ≤ f + b on one side, and f + b ≤ 1 on the other.
		near(t, "the bias", vec{1 + m.Bias()}, vec{1 - (floats.Min(f[:2])+floats.Max(f[2:]))/2}, 1e-12)
		equal(t, "the labels", m.Predict(X), y)
	}
}

func TestOneClassLeavesOutAtMostNu(t *testing.T) {
	X := datasets.Wine().X
	for _, ν := range (vec{0.001, 0.01, 0.1, 0.5}) {
		sides := targets(kml.OneClass(kml.RBF(1)).Nu(ν).Preprocess(kml.Standardize()).Fit(X).Predict(X))
		outside := floats.Count(func(side float64) bool { return side < 0 }, sides)
		if float64(outside) > ν*float64(len(X)) {
			t.Errorf("with ν = %v, %d of %d rows are outside", ν, outside, len(X))
		}
	}
}

func TestAFunctionOfDatesHasTheRightWeightsAndNorm(t *testing.T) {
	// read returns three models' weights, and checks their norms and that f + b is the model.
	read := func(k kml.Kernel[vec], start, step, λ float64) (numbers []vec) {
		X, values := dated(100, start, step)
		y := above(values, 5)
		ridge, klr := kml.Ridge(k).Lambda(λ).Fit(X, values), kml.KLR(k).Lambda(λ).Fit(X, y)
		svm := kml.SVM(k).Tol(1e-6).Fit(X, y)
		near(t, "f + b", vec{ridge.Function().Eval(X[3]) + ridge.Bias()}, ridge.Predict(X[3:4]), 1e-4)
		near(t, "the SVM's f + b", vec{svm.Function().Eval(X[3]) + svm.Bias()}, svm.Decision(X[3:4]), 1e-4)
		for _, f := range []*kml.Function[vec]{ridge.Function(), klr.Function(), svm.Function()} {
			w := f.Values([]vec{{1, 0}, {0, 1}, {0, 0}})
			factor := k.Eval(vec{1}, vec{1}) - k.Eval(vec{0}, vec{0})
			// Without an offset, the SVM's norm is a plain sum over kernel values of 10⁹.
			near(t, "the norm", vec{f.Norm()}, vec{math.Hypot(w[0], w[1]) / math.Sqrt(factor)}, 1e-6)
			numbers = append(numbers, vec{step * w[0], w[1], w[2]})
		}
		return numbers
	}
	for _, k := range []kml.Kernel[vec]{kml.Linear(), kml.Poly(1, 2).Scale(3)} {
		for _, c := range []struct{ start, step, λ float64 }{{1.7e9, 60, 1}, {1.7e12, 600, 1}, {1.7e9, 1, 1e-8}} {
			near(t, "the weights", flat(read(k, c.start, c.step, c.λ)), flat(read(k, 0, c.step, c.λ)), 1e-4)
		}
	}
}

func TestNanosecondsAreRefusedAndMillisecondsAreNot(t *testing.T) {
	X, values := dated(100, 1.7e18, 3600e9)
	k, y := kml.Linear(), above(values, 5)
	for _, err := range []error{
		kml.Ridge(k).Fit(X, values).Err(), kml.Ridge(k).Landmarks(20).Fit(X, values).Err(),
		kml.KLR(k).Fit(X, y).Err(), kml.KLR(k).Landmarks(20).Fit(X, y).Err(),
		kml.PCA(k).Fit(X).Err(), kml.PCA(k).Landmarks(20).Fit(X).Err(),
	} {
		says(t, err, "Standardize")
	}
	X, values = dated(100, 1.7e12, 30*864e5)
	folds := kml.CrossValidate(kml.Ridge(k)).Folds(100).Run(X, values)
	near(t, "LeaveOneOut on months", kml.Ridge(k).LeaveOneOut(X, values), folds.Predictions(), 1e-6)
}

func TestTuningRefusesTargetsThatItsNoiseFloorWouldFlatten(t *testing.T) {
	x := kml.LinSpace(0, 10, 60)
	pressure := mapped(x, func(v float64) float64 { return 1e5 + math.Sin(v) + 0.1*math.Cos(36*v*v) })
	gp := kml.GP(kml.RBF(1)).Tune()
	says(t, gp.Fit(line(x...), pressure).Err(), "ScaleTargets")
	near(t, "the noise", vec{gp.ScaleTargets().Fit(line(x...), pressure).Noise()}, vec{0.005}, 0.5)
}
