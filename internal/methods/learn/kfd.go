package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// KFD is the kernel Fisher discriminant (Mika and others, 1999). It maximises αᵀMα / αᵀ(N + λI)α,
// the scatter between classes over that within them. Each term of its model is one direction.
type KFD struct{ Lambda float64 }

// Traits implements Method.
func (o KFD) Traits() Traits {
	return Traits{Name: "KFD", Setting: o.Regularizer().String(), Unweighted: true}
}

// Regularizer implements Regularized.
func (o KFD) Regularizer() Regularizer { return Regularizer{Symbol: "λ", Value: o.Lambda} }

// WithRegularizer implements Regularized.
func (KFD) WithRegularizer(λ float64) Method { return KFD{Lambda: λ} }

// Check implements Method.
func (o KFD) Check() { require.Positive("λ", o.Lambda) }

// KFDResult is the Result of KFD.
type KFDResult struct {
	Class     []int        // of each basis point
	Centres   []sample.Vec // each class's mean, along the directions
	Quotients []float64    // of each direction, descending
}

// Kind implements Result.
func (*KFDResult) Kind() string { return "KFD" }

// Summary implements Result.
func (r *KFDResult) Summary(*Model) [][]string {
	return [][]string{{"Rayleigh quotient", words.Number(r.Quotients[0])}}
}

// Consistent implements Result.
func (r *KFDResult) Consistent(m *Model) bool {
	classes, directions := len(m.Classes), len(m.Terms)
	hasOtherLength := func(centre sample.Vec) bool { return len(centre) != directions }
	return directions == classes-1 && len(r.Quotients) == directions &&
		len(r.Class) == m.Basis.N && allBelow(r.Class, classes) &&
		len(r.Centres) == classes && !slices.ContainsFunc(r.Centres, hasOtherLength)
}

// Scores gives each class −½‖z − centre‖², less what is the same for all, where z is a point's coordinates.
func (r *KFDResult) Scores(m *Model, X sample.Sample) []sample.Vec {
	return m.Convert(X, len(m.Classes), func(scores, z []float64) {
		if len(z) == 1 {
			logits(scores, z)
			return
		}
		for c, centre := range r.Centres {
			scores[c] = floats.Dot(z, centre) - floats.Dot(centre, centre)/2
		}
	})
}

// Scatters computes the model's scatters again.
func (r *KFDResult) Scatters(m *Model) Scatters {
	require.Memory("the scatter matrices", 6*linalg.SymBytes(m.Basis.N), "use fewer rows")
	return newScatters(m.Basis.Gram(progress.Ignore), r.Class, len(m.Classes))
}

// Fit whitens by the Cholesky factor L of N + λI. The problem is then an ordinary eigenproblem
// of U·Uᵀ, for U = Between·L⁻ᵀ, which has only a row for each class.
func (o KFD) Fit(t *Training) Solution {
	classes := len(t.Classes)
	diagonal := t.Points.Diagonal()
	K := t.Gram(4, "use a subsample, or KLR with Landmarks(m)", t.Part(0, 0.1))
	scatters := newScatters(K, t.Class, classes)
	L := scatters.factor(o.Lambda, t.Part(0.1, 1))
	U := scatters.Between
	L.SolveRows(U, nil)
	quotients, mixes := linalg.Eigen(linalg.Outer(U, nil), nil)

	result := &KFDResult{Class: t.Class, Quotients: quotients[:classes-1]}
	result.Centres = linalg.Rows(linalg.NewMatrix(classes, classes-1))
	s := Solution{Result: result}
	for d, α := range linalg.Rows(linalg.Mul(mixes, U, false))[:classes-1] {
		if quotients[d] > 1e-14*quotients[0] {
			floats.Scale(math.Sqrt(float64(t.N)/quotients[d]), α) // so that a class's spread along α is about 1
		} else { // the means span fewer directions
			quotients[d] = 0
			clear(α)
		}
		L.Backward(α)
		values := t.Points.ValuesOf(kernel.Term{Coef: α}, t.Points, t.Part(1, 1))
		if !(roundingError(diagonal, α) <= worstError*(floats.Max(values)-floats.Min(values))) {
			failIllConditioned("KFD")
		}
		term, centres := scatters.orient(α)
		s.Terms = append(s.Terms, term)
		for c, v := range centres {
			result.Centres[c][d] = v
		}
	}
	return s
}

// Scatters holds square roots of the two scatters: M = Betweenᵀ·Between, and N = Within·Withinᵀ.
type Scatters struct {
	Means           linalg.Matrix // K1ₖ/|Cₖ|, one row a class
	Between, Within linalg.Matrix
	mean            []float64 // K1/n
}

func newScatters(K *linalg.Sym, class []int, classes int) Scatters {
	s := Scatters{Means: K.Mul(averaging(class, classes)), Within: K.Dense(), mean: K.RowMeans()}
	for i, means := range linalg.Columns(s.Means) {
		row := linalg.Row(s.Within, i)
		for j := range row {
			row[j] -= means[class[j]]
		}
	}
	if classes == 2 {
		s.Between = linalg.NewMatrix(1, K.N)
		floats.SubTo(s.Between.Data, linalg.Row(s.Means, 1), linalg.Row(s.Means, 0))
		return s
	}
	s.Between = linalg.NewMatrix(classes, K.N)
	for c, rows := range seq.Members(class, classes) {
		row := floats.SubTo(linalg.Row(s.Between, c), linalg.Row(s.Means, c), s.mean)
		floats.Scale(math.Sqrt(float64(len(rows))), row)
	}
	return s
}

// M returns the scatter between classes.
func (s Scatters) M() *mat.Dense {
	return linalg.Dense(linalg.Outer(linalg.Transpose(s.Between), nil).Dense())
}

// N returns the scatter within classes.
func (s Scatters) N() *mat.Dense { return linalg.Dense(linalg.Outer(s.Within, nil).Dense()) }

// orient gives a direction its sign and its bias, and returns each class's mean along it. With two
// classes, 0 lies midway between their means and the second is positive. With more, 0 is the mean of all.
func (s Scatters) orient(α []float64) (term kernel.Term, centres []float64) {
	centres = linalg.Mul(linalg.AsRow(α), s.Means, true).Data
	middle := simd.Dot(α, s.mean)
	if len(centres) == 2 {
		middle = (centres[0] + centres[1]) / 2
	}
	floats.AddConst(-middle, centres)
	sign := num.Orientation(centres)
	if len(centres) == 2 {
		sign = math.Copysign(1, centres[1])
	}
	floats.Scale(sign, α)
	floats.Scale(sign, centres)
	return kernel.Term{Coef: α, Bias: -sign * middle}, centres
}

// factor returns the Cholesky factor of N + λI. It may overwrite Within.
func (s Scatters) factor(λ float64, poll linalg.Poll) *linalg.Sym {
	trace := simd.Dot(s.Within.Data, s.Within.Data)
	if λ < num.Square(100*num.Epsilon)*trace || !num.Finite(trace) {
		failIllConditioned("KFD")
	}
	if λ > 1e4*num.Epsilon*trace { // forming N does not round λ away
		L := linalg.Outer(s.Within, progress.Part(poll, 0, 0.75))
		L.AddDiagonal(λ)
		err := linalg.Cholesky(L, progress.Part(poll, 0.75, 1))
		if err == nil {
			return L
		}
	}
	return s.factorByQR(λ, poll)
}

// factorByQR takes the factor from the QR factorisation of [Withinᵀ; √λ·I], which is slower but
// never forms N. Householder reflections fold Within into the diagonal √λ·I, a row at a time.
func (s Scatters) factorByQR(λ float64, poll linalg.Poll) *linalg.Sym {
	defer parallel.KeepAwake()()
	const height = 32 // the rows of a task
	n := s.Within.Rows
	L := linalg.NewSym(n)
	W := linalg.Rows(s.Within)
	root := math.Sqrt(λ)
	for k, v := range W {
		poll(1 - num.Square(1-float64(k)/float64(n)))
		length := math.Sqrt(λ + simd.Dot(v, v))
		L.Row(k)[k] = length
		below := n - k - 1
		parallel.ForSized((below+height-1)/height, 8*(n-k)*n, func(task int) {
			first := k + 1 + height*task
			for i := first; i < min(n, first+height); i++ {
				along := simd.Dot(v, W[i]) / length
				L.Row(i)[k] = along
				simd.Axpy(-along/(length+root), v, W[i])
			}
		})
	}
	return L
}
