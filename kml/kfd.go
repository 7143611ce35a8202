package kml

import (
	"context"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// KFD returns the kernel Fisher discriminant f = Σ αᵢ k(xᵢ, ·), which maximises
//
//	αᵀMα / αᵀ(N + λI)α,
//
// the scatter of f between the classes over its scatter within them. With two
// classes the threshold is midway between their means. With c classes there are
// c − 1 directions, and a point goes to the class whose mean is nearest along
// them. By default λ = 0.001.
func KFD[T any](k Kernel[T]) KFDLearner[T] {
	options := learn.KFD{Lambda: 1e-3}
	return KFDLearner[T]{setup: setupFor(k.anyKernel), options: options}
}

// KFDLearner is made by [KFD]. Each option returns a copy.
type KFDLearner[T any] struct {
	setup   learn.Setup
	options learn.KFD
}

func (l KFDLearner[T]) plan(T, int) learn.Learner { return l.setup.With(l.options) }

// Name returns a short description, with the kernel's name.
func (l KFDLearner[T]) Name() string { return l.setup.With(l.options).Name() }

// String returns the learner's name.
func (l KFDLearner[T]) String() string { return l.Name() }

// Lambda sets λ, the weight of the penalty.
func (l KFDLearner[T]) Lambda(λ float64) KFDLearner[T] {
	l.options.Lambda = λ
	return l
}

// Preprocess has Fit learn a scaling of the features and store it in the model.
func (l KFDLearner[T]) Preprocess(s Scaler[T]) KFDLearner[T] {
	l.setup.Scaler = s.scaler
	return l
}

// Context makes Fit stop, with an error, once ctx is done.
func (l KFDLearner[T]) Context(ctx context.Context) KFDLearner[T] {
	l.setup.Watcher.Context = ctx
	return l
}

// Progress has Fit call report with the share of the work done, from 0 to 1.
func (l KFDLearner[T]) Progress(report func(done float64)) KFDLearner[T] {
	l.setup.Watcher.Report = report
	return l
}

// Fit trains on the points X with the labels y.
func (l KFDLearner[T]) Fit(X []T, y []int) *KFDModel[T] {
	m := &KFDModel[T]{}
	m.outcome = fit(l.setup.With(l.options), X, y)
	return m
}

// KFDModel is a fitted [KFD]. Each direction is scaled so that αᵀ(N + λI)α is the
// number of training rows, which makes a class's spread along it about 1.
type KFDModel[T any] struct{ classifier[T] }

func kfdResult(m *learn.Model) *learn.KFDResult { return m.Result.(*learn.KFDResult) }

func scattersOf(m *learn.Model) learn.Scatters { return kfdResult(m).Scatters(m) }

// Transform returns each point's coordinates along the directions, the best first.
func (m *KFDModel[T]) Transform(X []T) []Vec { return m.core().Outputs(sample.Of(X)) }

// Rayleigh returns the quotient that was maximised, for two classes.
func (m *KFDModel[T]) Rayleigh() float64 { return kfdResult(m.core().OfTwo("Rayleigh")).Quotients[0] }

// Eigenvalues returns the quotient of each direction, descending.
func (m *KFDModel[T]) Eigenvalues() []float64 { return cloneVec(kfdResult(m.core()).Quotients) }

// Means returns μₖ = K1ₖ/|Cₖ| for each class, in the order of Classes.
func (m *KFDModel[T]) Means() []Vec { return linalg.Rows(scattersOf(m.core()).Means) }

// M returns the scatter between classes: (μ₂ − μ₁)(μ₂ − μ₁)ᵀ for two, and for
// more Σ |Cₖ|(μₖ − μ)(μₖ − μ)ᵀ, where μ is the mean over all rows.
func (m *KFDModel[T]) M() *mat.Dense { return scattersOf(m.core()).M() }

// N returns the scatter within classes, KKᵀ − Σ |Cₖ|μₖμₖᵀ.
func (m *KFDModel[T]) N() *mat.Dense { return scattersOf(m.core()).N() }

// UnmarshalBinary reads what MarshalBinary wrote. See [Load].
func (m *KFDModel[T]) UnmarshalBinary(data []byte) error { return m.slot().unmarshal(data) }

func (m *KFDModel[T]) slot() slot {
	return slot{outcome: &m.outcome, point: reflect.TypeFor[T](), like: (*learn.KFDResult)(nil)}
}
