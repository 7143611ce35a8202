package kml_test

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// Memory, cancelling, and panics in a user's function.

// allocated returns the bytes that f asks for, whether or not they are freed again.
func allocated(f func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// withRoom calls f under a GOMEMLIMIT that leaves about so many bytes.
func withRoom(bytes float64, f func()) {
	const ample = 1 << 30
	runtime.GC() // a sync.Pool gives up its buffers only at the second collection
	debug.FreeOSMemory()
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(ample))
	debug.SetMemoryLimit(int64(ample - mem.Available() + bytes))
	f()
}

func TestManyClassesVoteInLittleMemory(t *testing.T) {
	const classes = 200
	X, Z := gaussian(2*classes, 2, 1), gaussian(250, 2, 2)
	m := kml.SVM(kml.RBF(0.3)).Fit(X, mapped(seq.UpTo(len(X)), func(i int) int { return i / 2 }))
	var scores []vec
	bytes := allocated(func() { scores = m.Scores(Z) })
	if size := float64(8 * classes * len(Z)); bytes > 10*size {
		t.Errorf("scores of %s took %s", mem.Format(size), mem.Format(bytes))
	}

	// Count one class's votes again, from its own machines.
	const own = 7
	votes, sums := make(vec, len(Z)), make(vec, len(Z))
	for _, other := range seq.Without(m.Classes(), []int{own}) {
		decisions := m.Binary(own, other).Decision(Z)
		floats.Scale(math.Copysign(1, float64(own-other)), decisions)
		floats.Add(sums, decisions)
		for i, d := range decisions {
			if d > 0 || d == 0 && own < other {
				votes[i]++
			}
		}
	}
	floats.Add(votes, mapped(sums, func(s float64) float64 { return s / (3 * (math.Abs(s) + 1)) }))
	near(t, "the scores", kml.Column(scores, own), votes, 1e-12)
}

// probe is a context that notes from which functions it is asked.
type probe struct {
	context.Context
	callers sync.Map
}

func (p *probe) Err() error {
	stack := make([]uintptr, 32)
	for _, pc := range stack[:runtime.Callers(0, stack)] {
		p.callers.Store(pc, true)
	}
	return nil
}

func (p *probe) askedFrom(function string) (asked bool) {
	p.callers.Range(func(pc, _ any) bool {
		frame, _ := runtime.CallersFrames([]uintptr{pc.(uintptr)}).Next()
		asked = strings.Contains(frame.Function, function)
		return !asked
	})
	return asked
}

func TestKLRKeepsFactorsOnlyIfTheyFit(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many factorisations")
	}
	X := gaussian(300, 2, 1)
	y := mapped(seq.UpTo(len(X)), func(i int) int { return i % 60 })
	klr := kml.KLR(kml.RBF(0.5)).Lambda(0.1)
	ample, short := &probe{Context: t.Context()}, &probe{Context: t.Context()}
	want := klr.Context(ample).Fit(X, y).Objective()
	// The factors take 35 MiB, and twice that while new ones replace them.
	withRoom(50<<20, func() { near(t, "the objective", vec{klr.Context(short).Fit(X, y).Objective()}, vec{want}, 1e-10) })
	equal(t, "factors were made", []bool{ample.askedFrom("Cholesky"), short.askedFrom("Cholesky")}, []bool{true, false})
}

func TestLongStepsCanBeCancelled(t *testing.T) {
	X := gaussian(500, 8, 1)
	ridge, pca := &probe{Context: t.Context()}, &probe{Context: t.Context()}
	kml.Ridge(kml.RBF(1)).Landmarks(200).Context(ridge).Fit(X, kml.Column(X, 0))
	kml.PCA(kml.RBF(1)).Components(20).Context(pca).Fit(X)
	for ctx, steps := range map[*probe][]string{
		ridge: {"linalg.Cholesky", "SolveRows", "AddOuter", "CrossInto"},
		pca:   {"MulPolling", "tridiagonalize", "Await"},
	} {
		for _, step := range steps {
			if !ctx.askedFrom(step) {
				t.Errorf("%s never looks at the context", step)
			}
		}
	}
}

func TestARefusalForMemoryIsNotRemembered(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs matrices large enough to be refused")
	}
	X := gaussian(2100, 2, 1)
	K, gp := kml.RBF(1).Gram(X), kml.GP(kml.RBF(1)).Fit(X, kml.Column(X, 0))
	withRoom(8<<20, func() {
		says(t, kml.Try(func() { K.Eigenvalues() }), "is available")
		says(t, kml.Try(func() { gp.Variance(probes) }), "is available")
	})
	near(t, "the eigenvalues' sum", vec{floats.Sum(K.Eigenvalues())}, vec{2100}, 1e-12)
	near(t, "the prior variance", gp.Variance([]vec{{99, 99}}), vec{1}, 1e-12)
}

func faultyKernel(x, z vec) float64 {
	if x[0] == 77 && z[0] != 77 {
		panic("faulty")
	}
	return x[0] * z[0]
}

func TestAPanicsTraceNamesTheUsersFunction(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	k, X := kml.Custom("faulty", faultyKernel), slices.Concat(gaussian(499, 1, 1), line(77))
	y := above(kml.Column(X, 0), 0)
	for name, use := range map[string]func(){
		"Gram":   func() { k.Gram(X) },
		"Search": func() { kml.Search(kml.SVM(k)).Regularizers(1, 2).Fit(X, y) },
	} {
		func() {
			defer func() {
				trace := string(debug.Stack())
				if cause := recover(); cause != "faulty" || !strings.Contains(trace, "faultyKernel") {
					t.Errorf("%s panicked with %v at:\n%s", name, cause, trace)
				}
			}()
			use()
		}()
	}
}
