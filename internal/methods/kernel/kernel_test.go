package kernel

import (
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

// Package kml puts every kernel through its conformance, saving and parameter tests.
// The tests here are of the machinery that the kernels share.

// bothWays returns a kernel's values on X by blocks, and one at a time.
func bothWays(k *Kernel, X sample.Sample) (blocks, single []float64) {
	p := k.Prepare(X)
	for i := range p.N {
		for j := range p.N {
			single = append(single, p.At(i, p, j))
		}
	}
	return p.Gram(progress.Ignore).Dense().Data, single
}

func TestValuesMatchTheirFormulas(t *testing.T) {
	X := testkit.Gaussian(210, 3, 1) // more than two stripes, and more than one block of columns
	distance := func(x, z []float64) float64 { return floats.Distance(x, z, 2) }
	gaussian := func(x, z []float64) float64 { return math.Exp(-num.Square(distance(x, z)) / 8) }
	for k, formula := range map[*Kernel]func(x, z []float64) float64{
		RBF(2):       gaussian,
		Poly(3, 1):   func(x, z []float64) float64 { return math.Pow(floats.Dot(x, z)+1, 3) },
		Laplacian(2): func(x, z []float64) float64 { return math.Exp(-floats.Distance(x, z, 1) / 2) },
		Matern(3.5, math.Sqrt(7)): func(x, z []float64) float64 {
			s := distance(x, z)
			return (1 + s + 2*s*s/5 + s*s*s/15) * math.Exp(-s)
		},
		RationalQuadratic(2, 0.5): func(x, z []float64) float64 { return math.Pow(1+num.Square(distance(x, z)), -2) },
		Plus(Scale(RBF(2), 3), Times(Linear(), Pow(RBF(2), 2))): func(x, z []float64) float64 {
			return 3*gaussian(x, z) + floats.Dot(x, z)*num.Square(gaussian(x, z))
		},
	} {
		var want []float64
		for _, x := range X {
			for _, z := range X {
				want = append(want, formula(x, z))
			}
		}
		blocks, single := bothWays(k, sample.Of(X))
		testkit.Near(t, k.Name()+" by blocks", blocks, want, 1e-12)
		testkit.Near(t, k.Name()+" one at a time", single, want, 1e-12)
	}
}

func TestBlocksMatchSingleValuesOnOtherData(t *testing.T) {
	texts := sample.Of([]string{"banana", "ananas", "", "bé"})
	sets := sample.Of([][]int{{1, 2}, {2, 3, 3}, nil})
	vectors := sample.Of([]sample.SparseVec{{}, {Index: []int{1, 9}, Value: []float64{1e8, 2}}, {Index: []int{1}, Value: []float64{1e8}}})
	graphs := sample.Of([]sample.Graph{{Labels: []string{"a", "b"}, Edges: [][2]int{{0, 1}}}, {Labels: []string{"a"}}})
	for k, X := range map[*Kernel]sample.Sample{
		Normalize(KMer(2)):                   texts,
		CenterOn(Subsequence(2, 0.5), texts): texts,
		Plus(Jaccard(), Overlap()):           sets,
		Sparse(RBF(2)):                       vectors,
		WeisfeilerLehman(2):                  graphs,
	} {
		blocks, single := bothWays(k, X)
		testkit.Near(t, k.Name(), blocks, single, 1e-14)
	}
}

func TestTermsAreSumsOverTheBasis(t *testing.T) {
	k := RBF(1)
	basis := k.Prepare(sample.Of(testkit.Gaussian(200, 2, 1)))
	z := k.Prepare(sample.Of(testkit.Gaussian(3, 2, 2)))
	term := SparseTerm([]int{150, 7, 20}, []float64{2, -1, 0}, 0.5)
	testkit.Equal(t, "the places", term.At, []int{7, 150})
	var want []float64
	for j := range z.N {
		want = append(want, 2*basis.At(150, z, j)-basis.At(7, z, j)+0.5)
	}
	testkit.Near(t, "the values", basis.ValuesOf(term, z, progress.Ignore), want, 1e-15)
}

func TestAShiftKeepsDistancesInFeatureSpace(t *testing.T) {
	X := sample.Of([]sample.Vec{{1e9}, {1e9 + 1}, {1e9 + 3}})
	k := Plus(Scale(Poly(1, 5), 2), RBF(1))
	split := k.SplitLinear()
	testkit.Equal(t, "the split", []any{split.Linear[0].Factor, split.Constant, split.Rest.Name()}, []any{2.0, 10.0, "RBF(1)"})
	p := k.Shifted(k.OriginsFor(X)).Prepare(X)
	squared := p.At(0, p, 0) + p.At(2, p, 2) - 2*p.At(0, p, 2)
	testkit.Near(t, "a squared distance", []float64{squared}, []float64{2*9 + 2 - 2*math.Exp(-4.5)}, 1e-15)
}

func TestATableStandsInForItsKernel(t *testing.T) {
	p := Poly(2, 1).Prepare(sample.Of(testkit.Gaussian(5, 2, 1)))
	table := p.Table(p.Gram(progress.Ignore).Dense())
	blocks, _ := bothWays(table, sample.Of([]int{4, 1}))
	testkit.Near(t, "the values", blocks, []float64{p.At(4, p, 4), p.At(4, p, 1), p.At(4, p, 1), p.At(1, p, 1)}, 1e-15)
	testkit.Equal(t, "the traits", []any{table.Name(), table.IsPSD()}, []any{"Poly(2, 1)", true})
}

func TestStoredSpecsAreChecked(t *testing.T) {
	dense := reflect.TypeFor[sample.Vec]()
	good := RBF(1).Spec()
	testkit.Succeeds(t, func() { CheckStored(good, 0, dense) })
	testkit.Fails(t, func() { CheckStored(good, 1, dense) }, "damaged")
	testkit.Fails(t, func() { CheckStored(good, 0, reflect.TypeFor[string]()) }, "damaged")
	testkit.Fails(t, func() { CheckStored(Spec{Kind: "rbf"}, 0, dense) }, "damaged")
	testkit.Fails(t, func() { CheckStored(Spec{Kind: "cubic"}, 0, dense) }, "newer")
	good.Constraints = []Constraint{{Number: 1, Fixed: true}}
	testkit.Fails(t, func() { Build(good) }, "damaged")
}

func TestTunableLeavesOutWhatTuningCannotUse(t *testing.T) {
	scales := LengthScales(RBF(1), []float64{1, 2})
	for k, want := range map[*Kernel][]int{
		Scale(Matern(1.5, 1), 2):         {0, 2},
		Plus(Poly(2, 0), RBF(1)):         {1},
		Scale(scales, 2):                 {0, 2, 3},
		scales.Fix("length[0]"):          {0, 2},
		Matern(1.5, 1).Limit("nu", 1, 2): {0, 1},
	} {
		testkit.Equal(t, k.Name(), k.Tunable(), want)
	}
}
