package kml

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

var kfdMethod = method{name: "KFD", model: modelKFD, regularizer: "λ", fit: fitKFD, checkRegularizer: requireLambda}

// KFD returns the kernel Fisher discriminant f = Σ αᵢ k(xᵢ, ·), which maximises
//
//	αᵀMα / αᵀ(N + λI)α,
//
// the scatter of f between the classes over its scatter within them. With two
// classes the threshold is midway between their means. With c classes there are
// c − 1 directions, and a point goes to the class whose mean is nearest along
// them. By default λ = 0.001.
func KFD[T any](k Kernel[T]) KFDLearner[T] {
	return KFDLearner[T]{recipe{method: &kfdMethod, kernel: k.kernel, opt: options{Regularizer: 1e-3}}}
}

// KFDLearner is made by [KFD]. Each option returns a copy.
type KFDLearner[T any] struct{ recipe }

func (l KFDLearner[T]) plan(T, int) recipe { return l.recipe }

// Lambda sets λ, the weight of the penalty.
func (l KFDLearner[T]) Lambda(λ float64) KFDLearner[T] {
	l.opt.Regularizer = λ
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l KFDLearner[T]) Preprocess(s Scaler[T]) KFDLearner[T] {
	l.opt.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l KFDLearner[T]) Context(ctx context.Context) KFDLearner[T] {
	l.watch.ctx = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l KFDLearner[T]) Progress(report func(done float64)) KFDLearner[T] {
	l.watch.progress = report
	return l
}

// Fit trains on the points X with the labels y.
func (l KFDLearner[T]) Fit(X []T, y []int) *KFDModel[T] {
	return &KFDModel[T]{newClassifier[T](l.fit(sample{X}, y))}
}

// KFDModel is a fitted [KFD]. Each direction is scaled so that αᵀ(N + λI)α is the
// number of training rows, which makes a class's spread along it about 1.
type KFDModel[T any] struct{ classifier[T] }

// Transform returns each point's coordinates along the directions, the best first.
func (m *KFDModel[T]) Transform(X []T) []Vec { return m.core().outputs(sample{X}) }

// Rayleigh returns the quotient that was maximised, for two classes.
func (m *KFDModel[T]) Rayleigh() float64 { return m.core().binary("Rayleigh").Eigenvalues[0] }

// Eigenvalues returns the quotient of each direction, descending.
func (m *KFDModel[T]) Eigenvalues() []float64 { return slices.Clone(m.core().Eigenvalues) }

// Means returns μₖ = K1ₖ/|Cₖ| for each class, in the order of Classes.
func (m *KFDModel[T]) Means() []Vec { return linalg.Rows(m.core().fisher().means) }

// M returns the scatter between classes: (μ₂ − μ₁)(μ₂ − μ₁)ᵀ for two, and for
// more Σ |Cₖ|(μₖ − μ)(μₖ − μ)ᵀ, where μ is the mean over all rows.
func (m *KFDModel[T]) M() *mat.Dense {
	return dense(outer(linalg.Transpose(m.core().fisher().between), nil).Dense())
}

// N returns the scatter within classes, KKᵀ − Σ |Cₖ|μₖμₖᵀ.
func (m *KFDModel[T]) N() *mat.Dense { return dense(outer(m.core().fisher().within, nil).Dense()) }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *KFDModel[T]) UnmarshalBinary(data []byte) error { return m.restore(data, m.kind(), nil) }

func (*KFDModel[T]) kind() string { return modelKFD }

// outer returns AAᵀ.
func outer(A linalg.Matrix, poll linalg.Poll) *linalg.Sym {
	S := linalg.NewSym(A.Rows)
	S.AddOuter(1, A, poll)
	return S
}

// fisher holds square roots of the two scatters: M = betweenᵀ·between, and
// N = within·withinᵀ.
type fisher struct {
	means, between, within linalg.Matrix
	mean                   []float64
}

func (m *fitted) fisher() fisher {
	requireMemory("the scatter matrices", 6*linalg.SymBytes(m.basis.n), "use fewer rows")
	return newFisher(m.basis.gram(seq.UpTo(m.basis.n), unwatched), m.Groups, len(m.Classes))
}

// averaging returns the matrix whose row g averages the members of group g.
func averaging(group []int, n int) linalg.Matrix {
	A := linalg.NewMatrix(n, len(group))
	for g, rows := range groups(group, n) {
		scatter(linalg.Row(A, g), rows, repeat(1/float64(len(rows)), len(rows)))
	}
	return A
}

func newFisher(K *linalg.Sym, class []int, classes int) fisher {
	f := fisher{means: K.Mul(averaging(class, classes)), within: K.Dense(), mean: rowMeans(K), between: linalg.NewMatrix(classes, K.N)}
	for i, means := range byPoint(f.means) {
		for j, row := 0, linalg.Row(f.within, i); j < K.N; j++ {
			row[j] -= means[class[j]]
		}
	}
	if classes == 2 {
		f.between = linalg.AsRow(floats.SubTo(make([]float64, K.N), linalg.Row(f.means, 1), linalg.Row(f.means, 0)))
		return f
	}
	for c, rows := range groups(class, classes) {
		floats.Scale(math.Sqrt(float64(len(rows))), floats.SubTo(linalg.Row(f.between, c), linalg.Row(f.means, c), f.mean))
	}
	return f
}

// factor returns the Cholesky factor of N + λI. Where forming N would round λ
// away, it comes from the QR factorisation of [withinᵀ; √λ·I], which is slower.
func (f fisher) factor(λ float64, poll linalg.Poll) *linalg.Sym {
	n := f.within.Rows
	if size := simd.Dot(f.within.Data, f.within.Data); λ > 1e4*epsilon*size {
		L := outer(f.within, part(poll, 0, 0.75))
		if L.AddDiagonal(λ); linalg.Cholesky(L, part(poll, 0.75, 1)) == nil {
			return L
		}
	} else if λ < square(100*epsilon)*size || !finite(size) {
		failIllConditioned("KFD")
	}
	// Householder reflections fold within into the diagonal √λ·I, a row at a time.
	L, W := linalg.NewSym(n), linalg.Rows(f.within)
	for k, v := range W {
		poll(1 - square(1-float64(k)/float64(n)))
		root, length := math.Sqrt(λ), math.Sqrt(λ+simd.Dot(v, v))
		L.Row(k)[k] = length
		parallel.ForSized((n-k+30)/32, 8*(n-k)*n, func(task int) {
			for i := k + 1 + 32*task; i < min(n, k+33+32*task); i++ {
				along := simd.Dot(v, W[i]) / length
				L.Row(i)[k] = along
				simd.Axpy(-along/(length+root), v, W[i])
			}
		})
	}
	return L
}

func fitKFD(t *training) state {
	classes, diagonal := len(t.classes), t.diagonal()
	f := newFisher(t.psdGram(4, "use a subsample, or KLR with Landmarks(m)", part(t.poll, 0, 0.1)), t.class, classes)
	L, U := f.factor(t.Regularizer, part(t.poll, 0.1, 1)), f.between
	L.SolveRows(U, nil)
	quotients, mixes := linalg.Eigen(outer(U, nil), nil)
	s := state{Groups: t.class, Eigenvalues: quotients[:classes-1], Centres: linalg.Rows(linalg.NewMatrix(classes, classes-1))}
	for d, α := range linalg.Rows(linalg.Mul(mixes, U, false))[:classes-1] {
		if quotients[d] > 1e-14*quotients[0] {
			floats.Scale(math.Sqrt(float64(t.n)/quotients[d]), α)
		} else { // the means span fewer directions
			quotients[d] = 0
			clear(α)
		}
		L.Backward(α)
		// A class's spread along α is about 1, or less where λ outweighs its scatter.
		values := linalg.Row(t.values([]term{{Coef: α}}, t.frame, part(t.poll, 1, 1)), 0)
		if !(roundingError(diagonal, α) <= worstError*(floats.Max(values)-floats.Min(values))) {
			failIllConditioned("KFD")
		}
		centres := linalg.Mul(linalg.AsRow(α), f.means, true).Data
		middle := simd.Dot(α, f.mean)
		if classes == 2 {
			middle = (centres[0] + centres[1]) / 2
		}
		floats.AddConst(-middle, centres)
		sign := orientation(centres)
		if classes == 2 {
			sign = math.Copysign(1, centres[1])
		}
		floats.Scale(sign, α)
		s.Terms = append(s.Terms, term{Coef: α, Bias: -sign * middle})
		for c, v := range centres {
			s.Centres[c][d] = sign * v
		}
	}
	return s
}

// nearness scores each class by −½‖z − centre‖², less what is the same for all.
func (m *fitted) nearness(scores, z []float64) {
	if len(z) == 1 {
		logits(scores, z)
		return
	}
	for c, centre := range m.Centres {
		scores[c] = floats.Dot(z, centre) - floats.Dot(centre, centre)/2
	}
}
