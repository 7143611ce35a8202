package learn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

// Package kml compares every learner with scikit-learn and with closed forms. The tests here
// check each method's optimality conditions on an explicit Gram matrix.

var (
	points  = sample.Of(testkit.Gaussian(40, 2, 1))
	setup   = Setup{Kernel: kernel.RBF(1)}
	gram    = linalg.Dense(setup.Kernel.Prepare(points).Gram(progress.Ignore).Dense())
	targets = slices.Concat(testkit.Gaussian(40, 1, 2)...)
	labels  = signsOf(points.Dense())
)

func signsOf(X []sample.Vec) (signs []int) {
	for _, x := range X {
		signs = append(signs, int(math.Copysign(1, x[0]*x[1])))
	}
	return signs
}

func train(method Method, y any) *Model {
	return setup.With(method).Train(points, y, nil, progress.Ignore)
}

// fitted returns Kα + b at the training rows, by gonum.
func fitted(m *Model) []float64 {
	var values mat.VecDense
	values.MulVec(gram, mat.NewVecDense(points.Len(), m.CoefByRow()))
	floats.AddConst(m.Terms[0].Bias, values.RawVector().Data)
	return values.RawVector().Data
}

func TestRidgeAndGPSolveTheirEquations(t *testing.T) {
	const λ = 0.1
	for _, method := range []Method{Ridge{Lambda: λ}, GP{Noise: λ, Tuning: DefaultTuning}} {
		m := train(method, targets)
		residuals := floats.SubTo(make([]float64, len(targets)), targets, fitted(m))
		testkit.Near(t, m.Learner, num.Scaled(λ, m.CoefByRow()), residuals, 1e-12)
		testkit.Near(t, "the predictions", m.Output(points), fitted(m), 1e-12)
	}
	all := train(Ridge{Lambda: λ, Landmarks: Landmarks{Use: true, Count: 40}}, targets)
	testkit.Near(t, "with every row a landmark", all.Output(points), fitted(train(Ridge{Lambda: λ}, targets)), 1e-6)
}

func TestKLRHasNoGradient(t *testing.T) {
	m := train(KLR{Lambda: 0.05, Tol: 1e-12}, labels)
	var want []float64
	for i, f := range fitted(m) {
		want = append(want, (float64(labels[i]+1)/2-num.Logistic(f))/(2*0.05))
	}
	testkit.Near(t, "α", m.CoefByRow(), want, 1e-6)
}

func TestSupportVectorsLieOnOrWithinTheMargin(t *testing.T) {
	options := Pairwise{Solver: Solver{Tol: 1e-9, CacheSize: 1}}
	for _, method := range []Method{
		SVM{C: 2, Pairwise: options}, SVM{HardMargin: true, Pairwise: options}, NuSVM{Nu: 0.4, Pairwise: options},
	} {
		m := train(method, labels)
		α := m.Result.(*SVMResult).Alpha(m)
		for i, f := range fitted(m) {
			margin := float64(labels[i]) * f
			if α[i] > 0 && margin > 1+1e-6 || α[i] < floats.Max(α) && margin < 1-1e-6 {
				t.Errorf("%s: row %d has α = %v and the margin %v", m.Learner, i, α[i], margin)
			}
		}
	}
}

func TestAWarmStartReachesTheSameModel(t *testing.T) {
	solver := Solver{Tol: 1e-10, CacheSize: 1}
	for method, y := range map[Regularized]any{
		SVM{Pairwise: Pairwise{Solver: solver}}: labels,
		SVR{Solver: solver}:                     targets,
		KLR{Tol: 1e-14}:                         labels,
	} {
		warm := &WarmStart{}
		for _, value := range []float64{0.5, 2} {
			l := setup.With(method.WithRegularizer(value))
			got := l.Train(points, y, warm, progress.Ignore)
			testkit.Near(t, got.Learner, fitted(got), fitted(train(l.Method, y)), 1e-6)
		}
		warm.Reset()
	}
}

func TestPCAAndKMeansAccountForTheVariance(t *testing.T) {
	total := mat.Trace(gram) - mat.Sum(gram)/40
	pca := train(PCA{Components: 40}, nil).Result.(*PCAResult)
	one := train(KMeans{Clusters: 1, Starts: 1}, nil).Result.(*KMeansResult)
	testkit.Near(t, "the sums", []float64{floats.Sum(pca.Eigenvalues), one.Inertia}, []float64{total, total}, 1e-11)
}

func TestKFDReachesItsQuotient(t *testing.T) {
	const λ = 0.01
	m := train(KFD{Lambda: λ}, labels)
	values := fitted(m)
	_, class := seq.Classify(labels)
	var means []float64
	within := λ * floats.Dot(m.Terms[0].Coef, m.Terms[0].Coef)
	for _, rows := range seq.Members(class, 2) {
		means = append(means, stat.Mean(seq.Pick(values, rows), nil))
		within += num.Square(num.Spread(seq.Pick(values, rows)))
	}
	testkit.Near(t, "the quotient", m.Result.(*KFDResult).Quotients, []float64{num.Square(means[1]-means[0]) / within}, 1e-9)
}

func TestTheSigmoidIsFoundAgain(t *testing.T) {
	decisions := []float64{-3, -1, 0.5, 2}
	var exact []float64
	for _, d := range decisions {
		exact = append(exact, num.Logistic(1.5*d-0.5))
	}
	got := fitSigmoid(decisions, exact, num.Repeat(1, 4))
	testkit.Near(t, "the slope and offset", []float64{got.Slope, got.Offset}, []float64{1.5, -0.5}, 1e-7)
	noise := []float64{1, 1 + 1e-12, 1 + 2e-12, 1 + 3e-12}
	testkit.Equal(t, "the slope for decisions that are all but equal", fitSigmoid(noise, exact, num.Repeat(1, 4)).Slope, 0.0)
}

func TestWeightsMultiply(t *testing.T) {
	w := Weights{Rows: []float64{1, 2, 0, 1}, Classes: map[int]float64{7: 10}, Balanced: true}
	testkit.Near(t, "the weights", w.ForRows(4, []int{5, 5, 7, 7}), []float64{2.0 / 3, 4.0 / 3, 0, 20}, 1e-15)
}
