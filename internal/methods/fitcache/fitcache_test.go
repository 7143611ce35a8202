package fitcache

import (
	"math"
	"testing"
	"time"

	"github.com/kernelbook/kernelbook/internal/methods/fitstore"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestDifferentInputsHaveDifferentKeys(t *testing.T) {
	type hidden struct{ v float64 }
	rbf := kernel.RBF(1)
	ridge := learn.Setup{Kernel: rbf}.With(learn.Ridge{Lambda: 1})
	inputs := []any{
		nil, 0, 1, 1.0, true, false, "", "1", []float64(nil), []float64{}, []int{1}, []float64{1},
		[]sample.Vec{{1, 2}, {3}}, []sample.Vec{{1}, {2, 3}}, []string{"ab", "c"}, []string{"a", "bc"},
		map[int]float64{1: 2}, map[int]float64{2: 1}, []hidden{{1}}, []hidden{{2}},
		rbf, kernel.RBF(1 + 1e-15), kernel.Laplacian(1), rbf.Fix("sigma"), rbf.Limit("sigma", 0, 2),
		kernel.Plus(rbf, kernel.Linear()), kernel.Plus(kernel.Linear(), rbf),
		kernel.CenterOn(rbf, sample.Of([]sample.Vec{{1}})), kernel.CenterOn(rbf, sample.Of([]sample.Vec{{2}})),
		kernel.Precomputed(linalg.AsRow([]float64{1})), kernel.Precomputed(linalg.AsRow([]float64{2})),
		ridge, ridge.With(learn.KFD{Lambda: 1}), ridge.With(learn.Ridge{Lambda: 1, Landmarks: learn.Landmarks{Seed: 1}}),
		learn.Setup{Kernel: rbf, Weights: learn.Weights{Balanced: true}}.With(ridge.Method),
	}
	seen := map[string]int{}
	for i, input := range inputs {
		key, ok := KeyOf(input)
		other, repeated := seen[string(key)]
		if !ok || repeated {
			t.Errorf("input %d has no key (ok is %v), or that of input %d", i, ok, other)
		}
		seen[string(key)] = i
	}
}

func TestEqualInputsHaveOneKey(t *testing.T) {
	keyOf := func(watcher progress.Watcher) []byte {
		weights := learn.Weights{Classes: map[int]float64{1: 1, 2: 2, 3: 3, 4: 4, 5: 5}}
		key, _ := KeyOf(learn.Setup{Kernel: kernel.RBF(1), Weights: weights, Watcher: watcher}.With(learn.KFD{}))
		return key
	}
	testkit.Equal(t, "the key", keyOf(progress.Watcher{Context: t.Context(), Report: progress.Ignore}), keyOf(progress.Watcher{}))
}

func TestFunctionsAndPointersHaveNoKey(t *testing.T) {
	for i, input := range []any{new(1), math.Sqrt, kernel.Scale(kernel.Custom(&kernel.Function{Name: "f"}), 2)} {
		_, ok := KeyOf(input)
		if ok {
			t.Errorf("input %d has a key", i)
		}
	}
}

type mapStore map[string][]byte

func (s mapStore) Get(key []byte) []byte { return s[string(key)] }

func (s mapStore) Put(key []byte, _ time.Duration, encode func() []byte) { s[string(key)] = encode() }

func TestAResultIsComputedOnceUnlessItCannotBeKept(t *testing.T) {
	store := mapStore{}
	fitstore.Install(func() fitstore.Store { return store })
	defer fitstore.Install(func() fitstore.Store { return nil })
	computed := 0
	run := func(v float64) float64 {
		return Plain([]any{"double", v}, func() float64 {
			computed++
			return 2 * v
		})
	}
	testkit.Equal(t, "the results", []float64{run(1), run(1), run(2)}, []float64{2, 2, 4})
	testkit.Equal(t, "computed", computed, 2)
	testkit.Equal(t, "what JSON cannot hold", []float64{run(math.Inf(1)), run(math.Inf(1))}, num.Repeat(math.Inf(1), 2))
	for key := range store {
		store[key] = []byte("{")
	}
	testkit.Equal(t, "after damage", run(1), 2.0)
}
