package kml_test

import (
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
	"github.com/kernelbook/kernelbook/kml"
)

// thinRows returns rows with eight entries that are not 0, in both forms, with targets and three classes.
func thinRows(n, width int) (X []kml.Vec, S []kml.SparseVec, targets []float64, y []int) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		x := make(kml.Vec, width)
		for k := range 8 {
			x[random.IntN(min(width, 3<<k))] = 2 * random.Float64()
		}
		var s kml.SparseVec
		for j, v := range x {
			if v != 0 {
				s.Index = append(s.Index, j)
				s.Value = append(s.Value, v)
			}
		}
		t := x[0] - x[1] + random.NormFloat64()/2
		X, S, targets = append(X, x), append(S, s), append(targets, t)
		y = append(y, int(max(0, min(2, math.Round(t+1)))))
	}
	return X, S, targets, y
}

// A factor that is 1 everywhere hides that a kernel is linear, so the reference goes by the Gram matrix.
func TestLinearKernelsAgreeWithTheirGramMatrix(t *testing.T) {
	X, S, targets, y := thinRows(1700, 40)
	linear := kml.Poly(1, 3).Scale(0.5)
	hidden := kml.Poly(1, 3).Times(kml.RBF(1e100)).Scale(0.5)
	agree := func(what string, got, want []float64, tolerance float64) {
		t.Helper()
		if d := floats.Distance(got, want, math.Inf(1)); !(d <= tolerance) {
			t.Errorf("%s differs by %g", what, d)
		}
	}
	two := make([]int, len(y))
	for i, class := range y {
		two[i] = class / 2
	}
	want := kml.SVM(hidden).C(0.3).Tol(1e-7).Fit(X, two).Decision(X)
	agree("SVM", kml.SVM(linear).C(0.3).Tol(1e-7).Fit(X, two).Decision(X), want, 1e-4)
	agree("sparse SVM", kml.SVM(kml.Sparse(linear)).C(0.3).Tol(1e-7).Fit(S, two).Decision(S), want, 1e-4)
	agree("SVR", kml.SVR(linear).C(0.1).Tol(1e-7).Fit(X, targets).Predict(X),
		kml.SVR(hidden).C(0.1).Tol(1e-7).Fit(X, targets).Predict(X), 1e-4)

	// With so small a C hardly a coefficient is free, and coordinate descent may leave the end to SMO.
	agree("sparse SVR", kml.SVR(kml.Sparse(linear)).C(1e-4).Tol(1e-7).Fit(S, targets).Function().Values(S),
		kml.SVR(hidden).C(1e-4).Tol(1e-7).Fit(X, targets).Function().Values(X), 1e-4)

	ridge, ridgeWant := kml.Ridge(linear).Fit(X, targets), kml.Ridge(hidden).Fit(X, targets)
	agree("Ridge", ridge.Predict(X), ridgeWant.Predict(X), 1e-8)
	agree("its α", ridge.Coef(), ridgeWant.Coef(), 1e-8)
	agree("KLR", slices.Concat(kml.KLR(linear).Fit(X, y).Proba(X)...), slices.Concat(kml.KLR(hidden).Fit(X, y).Proba(X)...), 1e-5)

	weights := make([]float64, len(X))
	for i := range weights {
		weights[i] = float64(1 + i%3)
	}
	agree("sparse Ridge", kml.Ridge(kml.Sparse(linear)).Weights(weights).Fit(S, targets).Predict(S),
		kml.Ridge(hidden).Weights(weights).Fit(X, targets).Predict(X), 1e-8)
	agree("sparse KLR", slices.Concat(kml.KLR(kml.Sparse(linear)).Fit(S, y).Proba(S)...),
		slices.Concat(kml.KLR(hidden).Fit(X, y).Proba(X)...), 1e-5)

	// Far from the origin, the fit and its bias are the same.
	var far []kml.Vec
	for _, x := range X {
		x = slices.Clone(x)
		x[2] += 1e7
		far = append(far, x)
	}
	agree("SVM far away", kml.SVM(linear).C(0.3).Tol(1e-7).Fit(far, two).Decision(far), want, 1e-4)
}

// The Gram matrix of these rows would take 3.6 GB.
func TestLinearKernelsNeedNoGramMatrix(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	X, S, targets, y := thinRows(30_000, 20)
	dense, sparse := kml.Linear(), kml.Sparse(kml.Linear())
	if kml.Ridge(kml.RBF(1)).Fit(X, targets).Err() == nil {
		t.Fatal("the limit on memory does not refuse a Gram matrix")
	}
	ridge := floats.Distance(kml.Ridge(dense).Fit(X, targets).Predict(X), kml.Ridge(sparse).Fit(S, targets).Predict(S), 2)
	alone := kml.Ridge(dense).Fit(X[1:], targets[1:]).Predict(X[:1])[0]
	if got := kml.Ridge(dense).LeaveOneOut(X, targets)[0]; !(math.Abs(got-alone) < 1e-10) {
		t.Errorf("LeaveOneOut gives %v, and a fit without the row %v", got, alone)
	}
	klr := kml.KLR(dense).Fit(X, y).Objective()/kml.KLR(sparse).Fit(S, y).Objective() - 1
	if !(ridge < 1e-6 && math.Abs(klr) < 1e-8) {
		t.Errorf("dense and sparse rows differ by %g for Ridge, and by %g for KLR", ridge, klr)
	}
}

// The indexes of sparse rows have bands of columns, and store frequent keys in another way than rare ones.
func TestSparseGramMatricesAreTheDenseOnes(t *testing.T) {
	X, S, targets, _ := thinRows(2500, 300)
	got := kml.SVR(kml.Sparse(kml.RBF(2))).Tol(1e-8).Fit(S, targets).Predict(S)
	want := kml.SVR(kml.RBF(2)).Tol(1e-8).Fit(X, targets).Predict(X)
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Error("the SVRs differ")
	}
	for _, k := range []kml.Kernel[kml.Vec]{kml.Linear(), kml.RBF(2)} {
		if !mat.EqualApprox(kml.Sparse(k).Gram(S), k.Gram(X), 1e-13) {
			t.Errorf("%v: the Gram matrices differ", k)
		}
		if !mat.EqualApprox(kml.Sparse(k).Cross(S[:50], S[50:]), k.Cross(X[:50], X[50:]), 1e-13) {
			t.Errorf("%v: the cross matrices differ", k)
		}
	}
}

func sameAlone[T any](t *testing.T, k kml.Kernel[T], X []T, targets []float64) {
	t.Helper()
	model := kml.SVR(k).Fit(X[20:], targets[20:])
	for i, want := range model.Predict(X[:20]) {
		if got := model.Predict(X[i : i+1])[0]; got != want {
			t.Errorf("%v on %v: row %d is %v alone, and %v in a batch", k, simd.Current(), i, got, want)
			return
		}
	}
}

func TestOneRowGetsTheBitsOfABatch(t *testing.T) {
	for _, path := range simd.Paths() {
		restore := simd.Use(path)
		for _, width := range []int{9, 200} {
			X, S, targets, _ := thinRows(400, width)
			for _, k := range []kml.Kernel[kml.Vec]{
				kml.RBF(2), kml.Linear(), kml.Laplacian(3), kml.ChiSquared(0.3), kml.Matern(2.5, 2),
				kml.Poly(2, 1).Normalize().Plus(kml.RBF(1)),
			} {
				sameAlone(t, k, X, targets)
			}
			sameAlone(t, kml.Sparse(kml.RBF(2)), S, targets)
			sameAlone(t, kml.Sparse(kml.Linear()), S, targets)
		}
		_, S, targets, _ := thinRows(80, 26)
		var texts []string
		for _, s := range S {
			text := ""
			for _, j := range s.Index {
				text += string("ACGT"[j%4])
			}
			texts = append(texts, text+"AC")
		}
		sameAlone(t, kml.KMer(2).Normalize(), texts, targets)
		restore()
	}
}
