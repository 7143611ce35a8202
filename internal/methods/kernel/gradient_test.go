package kernel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

// checkGradient compares the three kinds of sum with central differences, for every parameter.
func checkGradient(t *testing.T, k *Kernel, X sample.Sample) {
	t.Helper()
	n := X.Len()
	W := linalg.SymOf(sample.Matrix(testkit.Gaussian(n, n, 7)))
	weighted := func(values []float64) (whole, diagonal float64) {
		K := k.WithValues(values).Prepare(X).Gram(progress.Ignore)
		return floats.Dot(K.Dense().Data, W.Dense().Data), floats.Dot(K.Diagonal(), W.Diagonal())
	}
	values := ValuesOf(k.Params())
	d := Derivatives{Kernel: k, Places: seq.UpTo(len(values)), Poll: progress.Ignore}
	got := [][]float64{d.OfGram(X, W), d.OfCross(X, X, W.Dense()), d.OfDiagonal(X, W.Diagonal())}
	for i, p := range k.Params() {
		step := 1e-6 * p.Value
		values[i] = p.Value + step
		above, diagonalAbove := weighted(values)
		values[i] = p.Value - step
		below, diagonalBelow := weighted(values)
		values[i] = p.Value
		whole := (above - below) / (2 * step)
		testkit.Near(t, k.Name()+" by "+p.Name, []float64{got[0][i], got[1][i], got[2][i]},
			[]float64{whole, whole, (diagonalAbove - diagonalBelow) / (2 * step)}, 2e-6)
	}
}

func vectorKernels() []*Kernel {
	r := RBF(1.3)
	double := &Function{Name: "f", Map: Affine{Shift: []float64{1, 0}, Divisor: []float64{2, 3}}.mapPoints}
	return []*Kernel{
		r, RBFGamma(0.4), Laplacian(2), Matern(0.5, 2), Matern(1.5, 2), Matern(2.5, 2), Matern(0.8, 2),
		RationalQuadratic(0.7, 2), Periodic(1.7, 0.9), ChiSquared(0.5), Intersection(), Linear(), Poly(3, 0.5),
		Sigmoid(0.3, -0.4), Constant(2), Plus(Scale(r, 2), Poly(2, 1)), Times(r, Periodic(2, 1)), Pow(Poly(1, 1), 3),
		Exp(r), Series(r, []float64{1, 0.5, 2}), Normalize(Plus(Poly(2, 1), r)), Compose(r, double),
		PowerSeries(Scale(r, 0.5), func(int) float64 { return 1 }, 1), LengthScales(r, []float64{2, 3}),
		CenterOn(r, sample.Of(testkit.Gaussian(5, 2, 3))), Scaled(r, Affine{Shift: []float64{1, 2}, Divisor: []float64{2, 1}}),
	}
}

func positivePoints(n int) sample.Sample {
	X := testkit.Gaussian(n, 2, 1)
	for _, x := range X {
		num.Apply(x, math.Abs)
	}
	X[1] = X[0] // a distance of 0, where some slopes are infinite
	return sample.Of(X)
}

func TestGradientsOnVectors(t *testing.T) {
	for _, k := range vectorKernels() {
		checkGradient(t, k, positivePoints(12))
		checkGradient(t, LengthScales(k, []float64{0.8, 1.5}), positivePoints(12))
	}
}

func TestGradientsOverManyTiles(t *testing.T) {
	checkGradient(t, Scale(LengthScales(Normalize(Plus(RBF(1), Linear())), []float64{0.8, 1.5}), 2), positivePoints(410))
}

func TestGradientsOnOtherData(t *testing.T) {
	notes := sample.Of([]string{"red fox", "red hen red", "grey fox", "an old grey hen"})
	checkGradient(t, Vectorizer{Shortest: 1, Longest: 1, MinDocuments: 1}.Kernel(RBF(1)).Learn(notes), notes)
	type pair struct {
		First  string
		Second sample.Vec
	}
	texts := []string{"banana", "ananas", "nab", ""}
	var pairs []pair
	for i, text := range texts {
		pairs = append(pairs, pair{First: text, Second: sample.Vec{float64(i)}})
	}
	checkGradient(t, Scale(Normalize(Subsequence(3, 0.6)), 2), sample.Of(texts))
	checkGradient(t, Tensor(Scale(KMer(2), 3), RBF(2)), sample.Of(pairs))
	checkGradient(t, Sparse(Times(Matern(1.5, 2), Poly(2, 1))), sample.Of(positivePoints(6).AsSparse()))
}

// undifferentiated hides a definition's abilities.
type undifferentiated struct{ definition }

func TestAKernelWithoutDerivativesGetsDifferences(t *testing.T) {
	k := RBF(1.3).Limit("sigma", 1, 1.3)
	X := positivePoints(8)
	W := linalg.SymOf(sample.Matrix(testkit.Gaussian(8, 8, 7)))
	sums := func(k *Kernel) []float64 {
		g, _ := newGradient(k, []bool{true})
		stretch := make([]float64, 2)
		g.add(tile{X: X, Z: X, W: W.Dense(), stretch: stretch})
		return append(stretch, g.own...)
	}
	hidden := *k
	hidden.def = undifferentiated{definition: k.def}
	testkit.Near(t, "the sums", sums(&hidden), sums(k), 1e-8)
}

func TestFactorsScaleTheWholeKernel(t *testing.T) {
	r := RBF(1)
	for k, want := range map[*Kernel]string{
		r:                                        "1 × RBF(1)",
		Plus(Scale(r, 2), Times(r, Constant(3))): "2 × RBF(1) + RBF(1) × Constant(3)",
		Plus(Scale(r, 2), Linear()):              "2 × RBF(1) + 1 × Linear()",
		Normalize(Scale(r, 2)):                   "1 × (2 × RBF(1)).Normalize()",
		LengthScales(Plus(r, r), []float64{1, 2}): "LengthScales(1 × RBF(1) + 1 × RBF(1), 1, 2)",
	} {
		k = k.WithFactors()
		testkit.Equal(t, "the name", k.Name(), want)
		values := ValuesOf(k.Params())
		for _, i := range k.Factors() {
			values[i] *= 5
		}
		before, _ := bothWays(k, positivePoints(3))
		after, _ := bothWays(k.WithValues(values), positivePoints(3))
		testkit.Near(t, want, after, num.Scaled(5, before), 1e-15)
	}
}

func TestValuesForFollowTheUnitsOfTheData(t *testing.T) {
	X := positivePoints(30)
	stretched := Affine{Shift: []float64{0, 0}, Divisor: []float64{1e-3, 1e-3}}.mapPoints(X)
	uneven := Affine{Shift: []float64{0, 0}, Divisor: []float64{1e-3, 50}}.mapPoints(X)
	for k, other := range map[*Kernel]sample.Sample{
		Plus(Scale(RBF(1), 2), Times(RBFGamma(1), Matern(1.5, 1))): stretched,
		LengthScales(RBFGamma(7), []float64{1, 1}):                 uneven,
	} {
		want, _ := bothWays(k.WithValues(k.ValuesFor(X, 0.5)), X)
		got, _ := bothWays(k.WithValues(k.ValuesFor(other, 0.5)), other)
		testkit.Near(t, k.Name(), got, want, 1e-12)
	}
}
