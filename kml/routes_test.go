package kml_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
)

// Each learner against an independent route.

func TestSVMMeetsItsOptimalityConditions(t *testing.T) {
	set, k := datasets.Moons(4200, 0.25, 1), kml.RBF(0.5) // enough for working sets, and a cache that picks its rows
	costly := kml.Custom("rbf", func(x, z vec) float64 { return math.Exp(-2 * ((x[0]-z[0])*(x[0]-z[0]) + (x[1]-z[1])*(x[1]-z[1]))) })
	for cache, same := range map[int]kml.Kernel[vec]{1: costly, 512: k} { // every costly row is kept, so the small cache overflows
		m := kml.SVM(same).C(3).Tol(1e-7).CacheSize(cache).Fit(set.X, set.Y)
		α, y := m.Alpha(), set.Signs()
		norm2, hinge := k.Gram(set.X).Quadratic(floats.MulTo(make(vec, len(α)), α, y)), 0.0
		for i, d := range m.Decision(set.X) {
			hinge += max(0, 1-y[i]*d)
		}
		primal, dual := norm2/2+3*hinge, floats.Sum(α)-norm2/2
		near(t, "primal and dual", vec{m.Primal(), m.Dual(), dual}, vec{primal, dual, primal}, 1e-8)
		near(t, "the margin", vec{m.Margin(), 1 / m.Function().Norm()}, vec{1 / math.Sqrt(norm2), 1 / math.Sqrt(norm2)}, 1e-9)
		near(t, "the residuals", vec{m.KKT().Balance, m.KKT().Feasibility, m.KKT().Slackness, floats.Dot(α, y)}, make(vec, 4), 1e-7)
	}
	hard := kml.SVM(kml.Linear()).HardMargin().Fit(line(1, 3, 4), []int{0, 1, 1})
	near(t, "a hard margin", append(hard.Alpha(), hard.Bias(), hard.Margin(), hard.Primal(), hard.Dual()), vec{0.5, 0.5, 0, -2, 1, 0.5, 0.5}, 1e-9)
}

func TestBinaryIsThePairsOwnMachine(t *testing.T) {
	iris, svm := datasets.Iris(), kml.SVM(kml.RBF(1))
	all, own := svm.Fit(iris.X, iris.Y), svm.Fit(iris.X[50:], iris.Y[50:])
	equal(t, "decisions", all.Binary(2, 1).Decision(iris.X), own.Decision(iris.X))
	equal(t, "multipliers", all.Binary(1, 2).Alpha(), append(make(vec, 50), own.Alpha()...))
	says(t, kml.Try(func() { all.Decision(iris.X) }), "Binary(a, b)")
	says(t, all.Binary(1, 7).Err(), "[0 1 2]")
	says(t, kml.Try(func() { all.Proba(iris.X) }), "Calibrated")
}

func TestWeightsRepeatRows(t *testing.T) {
	set, k := datasets.Moons(40, 0.3, 1), kml.RBF(1)
	w, X, y := slices.Repeat(vec{1}, 40), slices.Concat(set.X[1:], set.X[1:2]), slices.Concat(set.Y[1:], set.Y[1:2])
	w[0], w[1] = 0, 2
	near(t, "Ridge", kml.Ridge(k).Weights(w).Fit(set.X, targets(set.Y)).Predict(probes), kml.Ridge(k).Fit(X, targets(y)).Predict(probes), 1e-12)
	near(t, "SVR", kml.SVR(k).Tol(1e-10).Weights(w).Fit(set.X, targets(set.Y)).Predict(probes), kml.SVR(k).Tol(1e-10).Fit(X, targets(y)).Predict(probes), 1e-8)
	near(t, "Balanced", kml.KLR(k).Balanced().Fit(X, y).Decision(probes), kml.KLR(k).ClassWeights(map[int]float64{0: 20.0 / 19, 1: 20.0 / 21}).Fit(X, y).Decision(probes), 1e-10)
	says(t, kml.SVM(k).Weights(vec{1}).Fit(X, y).Err(), "40 points", "1 weight")
	says(t, kml.SVM(k).ClassWeights(map[int]float64{9: 1}).Fit(X, y).Err(), "label 9")
}

func TestKLRIsStationary(t *testing.T) {
	wdbc, digits, moons := datasets.WDBC(), datasets.Digits().Head(500), datasets.Moons(900, 0.05, 1)
	for name, c := range map[string]struct {
		k kml.Kernel[vec]
		λ float64
		datasets.Set[vec, int]
	}{
		"singular and unscaled": {kml.Linear(), 1, wdbc}, "separable": {kml.RBF(0.5), 1e-8, moons},
		"easy": {kml.RBF(0.5), 1, moons}, "ten classes": {kml.RBF(30), 1e-3, digits},
	} {
		m := kml.KLR(c.k).Lambda(c.λ).Fit(c.X, c.Y)
		if m.Err() != nil {
			t.Fatal(name, m.Err())
		}
		// At the minimum, each class's score is Σ (1[yᵢ = c] − P(c|xᵢ)) k(xᵢ, ·)/2λ plus a constant.
		last, P := len(m.Classes())-1, m.Proba(c.X)
		residual := make(vec, len(P))
		for i, p := range P {
			if residual[i] = -p[last]; c.Y[i] == last {
				residual[i] = floats.Sum(p[:last])
			}
		}
		if name == "singular and unscaled" { // compare weights: K magnifies any error a billion times
			w := func(α vec) vec {
				return mapped(kml.Rows(kml.Dense(c.X).T()), func(column vec) float64 { return floats.Dot(column, α) })
			}
			near(t, name, w(m.Coef()), w(floats.ScaleTo(residual, 1/(2*c.λ), residual)), 1e-3)
			continue
		}
		f, want := kml.Column(m.Scores(c.X), last), c.k.Span(c.X, residual).Scale(1/(2*c.λ)).Values(c.X)
		if last == 1 {
			f = m.Decision(c.X)
		}
		floats.AddConst(want[0]-f[0], f)
		near(t, name, f, want, 1e-6)
		near(t, name+": the gradient", m.Gradient(), make(vec, len(m.Gradient())), 1e-6)
	}
}

func TestKFDSolvesItsEigenproblem(t *testing.T) {
	iris := datasets.Iris()
	for _, from := range []int{0, 50} {
		m := kml.KFD(kml.RBF(1)).Lambda(0.01).Fit(iris.X[from:], iris.Y[from:])
		N := m.N()
		for i := range 150 - from {
			N.Set(i, i, N.At(i, i)+0.01)
		}
		var quotient mat.Dense
		var eigen mat.Eigen
		if err := quotient.Solve(N, m.M()); err != nil || !eigen.Factorize(&quotient, mat.EigenNone) {
			t.Fatal(err)
		}
		want := mapped(eigen.Values(nil), func(v complex128) float64 { return real(v) })
		slices.Sort(want)
		slices.Reverse(want)
		near(t, "the quotients", m.Eigenvalues(), want[:len(m.Classes())-1], 1e-9)
	}
	// As λ → 0 the linear kernel gives S_W⁻¹(m₂ − m₁), even on features whose scales differ a thousandfold.
	wine := datasets.Wine().Only(0, 1)
	var within, scatter mat.SymDense
	within.ReuseAsSym(13)
	difference := make(vec, 13)
	for c := range 2 {
		X := wine.Only(c).X
		stat.CovarianceMatrix(&scatter, kml.Dense(X), nil)
		scatter.ScaleSym(float64(len(X)-1), &scatter)
		within.AddSym(&within, &scatter)
		for j := range difference {
			difference[j] += float64(2*c-1) * stat.Mean(kml.Column(X, j), nil)
		}
	}
	var w mat.VecDense
	if err := w.SolveVec(&within, mat.NewVecDense(13, difference)); err != nil {
		t.Fatal(err)
	}
	near(t, "Fisher's quotient", vec{kml.KFD(kml.Linear()).Lambda(1e-6).Fit(wine.X, wine.Y).Rayleigh()}, vec{floats.Dot(w.RawVector().Data, difference)}, 1e-4)
}

func TestLandmarksEqualExplicitFeatures(t *testing.T) {
	set := datasets.Blobs(2000, 0.8, 1)
	t0, w := kml.Column(gaussian(2000, 1, 1), 0), kml.LinSpace(1, 2, 2000)
	floats.Add(t0, targets(set.Y))
	for _, σ := range (vec{0.3, 1, 3}) { // from a well-conditioned matrix of landmarks to a singular one
		k := kml.RBF(σ)
		ridge := kml.Ridge(k).Lambda(0.1).Weights(w).Landmarks(40).Fit(set.X, t0)
		φ := k.Nystrom(ridge.Function().Points()).Kernel()
		near(t, "Ridge", ridge.Predict(probes), kml.Ridge(φ).Lambda(0.1).Weights(w).Fit(set.X, t0).Predict(probes), 1e-6)
		near(t, "PCA", flat(kml.PCA(k).Landmarks(40).Fit(set.X).Transform(probes)), flat(kml.PCA(φ).Fit(set.X).Transform(probes)), 1e-6)
		near(t, "KLR", flat(kml.KLR(k).Landmarks(40).Fit(set.X, set.Y).Proba(probes)), flat(kml.KLR(φ).Fit(set.X, set.Y).Proba(probes)), 1e-6)
	}
}

func TestLeaveOneOutEqualsRefitting(t *testing.T) {
	set, ridge := datasets.Sinc(30, 0.1, 1), kml.Ridge(kml.RBF(2)).Lambda(0.1).Weights(kml.LinSpace(0, 2, 30))
	near(t, "predictions", ridge.LeaveOneOut(set.X, set.Y), kml.CrossValidate(ridge).Folds(30).Run(set.X, set.Y).Predictions(), 1e-11)
}

func TestGPDrawsHaveThePosteriorsMoments(t *testing.T) {
	set, at := datasets.Sinc(10, 0.1, 1), line(0, 0, 1, 30)
	m := kml.GP(kml.RBF(2)).Fit(set.X, set.Y)
	draws := m.Sample(at, 40000, 1)
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, kml.Dense(draws), nil)
	near(t, "covariance", entries(&covariance), entries(m.Covariance(at)), 0.03) // four standard errors
	near(t, "mean", vec{stat.Mean(kml.Column(draws, 2), nil)}, m.Predict(at[2:3]), 0.02)
	near(t, "variance", m.Variance(at), kml.GramOf(m.Covariance(at)).Diagonal(), 1e-12)
}

func TestKMeansFindsBlobsAndTheirInertia(t *testing.T) {
	blobs := datasets.Blobs(90, 0.2, 1)
	m, inertia := kml.KMeans(kml.Linear()).Clusters(3).Fit(blobs.X), 0.0
	for c := range 3 {
		for j := range 2 {
			inertia += 30 * stat.PopVariance(kml.Column(blobs.Only(c).X, j), nil)
		}
	}
	equal(t, "labels", slices.Concat(m.Labels(), m.Predict(blobs.X)), slices.Concat(blobs.Y, blobs.Y))
	near(t, "inertia", vec{m.Inertia()}, vec{inertia}, 1e-12)
	says(t, kml.KMeans(kml.Linear()).Fit(line(1, 1, 1)).Err(), "fewer")
}

func TestSearchEqualsFoldsByHand(t *testing.T) {
	set, kernels, costs := datasets.Wine(), kml.Family(kml.RBF, 1, 300), vec{30, 0.1, 3}
	w := kml.LinSpace(0, 2, set.Len())
	for _, scaler := range []kml.Scaler[vec]{{}, kml.Standardize()} {
		svm := kml.SVM(kml.Linear()).Tol(1e-8).Weights(w).Preprocess(scaler)
		found, folds := kml.Search(svm).Kernels(kernels...).Regularizers(costs...).Folds(3).Fit(set.X, set.Y), kml.CrossValidate(svm).Folds(3).Run(set.X, set.Y).Folds()
		g := found.Grid()
		for k := range kernels {
			for c, cost := range costs {
				mean := 0.0
				for _, held := range folds {
					weights := slices.Clone(w)
					for _, i := range held {
						weights[i] = 0
					}
					test := set.Rows(held...)
					mean += kml.SVM(kernels[k]).C(cost).Tol(1e-8).Weights(weights).Preprocess(scaler).Fit(set.X, set.Y).Accuracy(test.X, test.Y) / 3
				}
				near(t, "the mean score", g.Mean[k][c:c+1], vec{mean}, 1e-12)
			}
		}
		best := kml.SVM(kernels[g.BestKernel]).C(costs[g.BestRegularizer]).Tol(1e-8).Weights(w).Preprocess(scaler).Fit(set.X, set.Y)
		equal(t, "the winner", append(flat(found.Model().Scores(set.X)), found.Score()), append(flat(best.Scores(set.X)), slices.Max(flat(g.Mean))))
	}
	for _, l := range []kml.Learner[vec, int]{kml.KLR(kernels[0]), kml.KFD(kernels[0]), kml.NuSVM(kernels[0])} {
		iris := datasets.Iris()
		if score := kml.CrossValidate(l).Metric(kml.ByF1).Run(iris.X, iris.Y).Mean(); score < 0.9 || kml.Accuracy(iris.Y, kml.Fit(l, iris.X, iris.Y).Predict(iris.X)) < 0.9 {
			t.Errorf("%s scores %v", l.Name(), score)
		}
	}
	says(t, kml.Search(kml.SVM(kernels[0])).Regularizers(1, -1).Fit(set.X, set.Y).Model().Err(), "C is -1")
	says(t, kml.CrossValidate(kml.SVM(kernels[0])).Metric(kml.ByRMSE).Run(set.X, set.Y).Err(), "ByAccuracy")
}

// A search reads large problems from a table, which it fills in one of three ways and then uses again.
func TestTablesEqualTheirKernels(t *testing.T) {
	for _, shape := range [][2]int{{3300, 2}, {90, 140}} {
		set := datasets.Sinc(shape[0], 0.1, 1)
		for i, x := range gaussian(shape[0], shape[1], 1) {
			set.X[i] = floats.ScaleTo(x, 1/math.Sqrt(float64(shape[1])), x)
			set.Y[i] = math.Sin(3*x[0]) + set.Y[i]/10
		}
		svr, kernels := kml.SVR(kml.Linear()).Tol(1e-9), []kml.Kernel[vec]{kml.RBF(0.5), kml.RBF(0.7), kml.RBF(0.4).Scale(2)}
		grid, folds := kml.Search(svr).Kernels(kernels...).Folds(3).Fit(set.X, set.Y).Grid(), kml.CrossValidate(svr).Folds(3).Run(set.X, set.Y).Folds()
		for n, k := range kernels {
			mean := 0.0
			for f, held := range folds {
				train, test := set.Rows(slices.Concat(folds[(f+1)%3], folds[(f+2)%3])...), set.Rows(held...)
				mean += kml.RMSE(test.Y, kml.SVR(k).Tol(1e-9).Fit(train.X, train.Y).Predict(test.X)) / 3
			}
			near(t, k.Name(), grid.Mean[n], vec{mean}, 1e-6)
		}
	}
}

func TestALargeSVMRepeatsOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	set, svm := datasets.Moons(6000, 0.25, 1), kml.SVM(kml.RBF(0.3))
	want := svm.Fit(set.X, set.Y).Coef()
	runtime.GOMAXPROCS(5)
	equal(t, "the coefficients", svm.Fit(set.X, set.Y).Coef(), want)
}

func TestAlignFindsTheBestMixture(t *testing.T) {
	set := datasets.Circles(80, 0.1, 1)
	kernels, target := []kml.Kernel[vec]{kml.Linear(), kml.RBF(0.05), kml.Poly(2, 0), kml.RBF(0.6), kml.RBF(0.6).Scale(2)}, kml.LabelGram(set.Y)
	k, w := kml.Align(kernels, set.X, target)
	best := k.Gram(set.X).Alignment(target)
	A, B := entries(k.Gram(set.X).Center()), entries(target.Center())
	near(t, "the cosine", vec{best, floats.Sum(w)}, vec{floats.Dot(A, B) / floats.Norm(A, 2) / floats.Norm(B, 2), 1}, 1e-12)
	for _, other := range kernels {
		if got := k.Plus(other.Scale(0.01)).Gram(set.X).Alignment(target); got > best+1e-12 || slices.Min(w) < 0 {
			t.Errorf("more of %s raises the alignment from %v to %v; weights %v", other.Name(), best, got, w)
		}
	}
	near(t, "MedianHeuristic", vec{kml.MedianHeuristic(line(0, 0, 1, 5))}, vec{4}, 0)
}

func TestPermutationTests(t *testing.T) {
	k, X, Z := kml.RBF(1), gaussian(12, 2, 1), gaussian(12, 2, 2)
	within := func(X []vec) float64 {
		return (floats.Sum(table(X, k.Eval)) - float64(len(X))) / float64(len(X)*(len(X)-1))
	}
	near(t, "statistics", vec{kml.MMD(k).Run(X, Z[:9]).Statistic(), kml.HSIC(k, k).Run(X, Z).Statistic()},
		vec{within(X) + within(Z[:9]) - 2*mat.Sum(k.Cross(X, Z[:9]))/108, floats.Dot(entries(k.Gram(X).Center()), table(Z, k.Eval)) / 144}, 1e-12)
	var alarms [2]float64
	for seed := range uint64(500) {
		X, Z := gaussian(15, 1, 2*seed), gaussian(15, 1, 2*seed+1)
		for i, r := range []*kml.TestResult{kml.MMD(k).Permutations(39).Run(X, Z), kml.HSIC(k, k).Permutations(39).Run(X, Z)} {
			if r.PValue() <= 0.1 {
				alarms[i] += 1.0 / 500
			}
		}
	}
	near(t, "false alarms", alarms[:], vec{0.1, 0.1}, 0.4) // three standard errors
	X = gaussian(60, 1, 1)
	squares := mapped(X, func(x vec) vec { return vec{x[0] * x[0]} })
	near(t, "real effects, and ties", vec{kml.MMD(k).Run(X, line(kml.LinSpace(1, 3, 60)...)).PValue(), kml.HSIC(k, k).Run(X, squares).PValue(), kml.MMD(k).Run(line(1, 1), line(1, 1)).PValue()}, vec{0.001, 0.001, 1}, 0)
}
