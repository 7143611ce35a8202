package selection

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// tables lets the fits of a cross-validation share kernel values. A kernel's Gram matrix, or
// table, serves all its folds and regularisers. For long rows one matrix of distances serves all
// the radial kernels. With a scaling, each fold has a table of its own.
type tables struct {
	X         sample.Sample
	kernels   []*kernel.Kernel
	enabled   bool
	poll      linalg.Poll
	distances func() *linalg.Sym
	shared    []func() table // one for each kernel

	mu    sync.Mutex
	users []int           // for each kernel, the folds that have yet to finish with it
	spare []linalg.Matrix // of tables that are done with: fresh pages cost more than filling them
}

// table is a kernel that reads its values from K.
type table struct {
	kernel *kernel.Kernel
	K      linalg.Matrix
}

// largestTable bounds the memory of one matrix, in bytes.
const largestTable = 1 << 30

// newTables is for a plan that tries each of the learners with so many regularisers. It also returns
// the number of each learner's kernel. The learners differ only in their kernels and options.
func newTables(p *plan, learners []Learner, regularizers int, poll linalg.Poll) (t *tables, kernelOf []int) {
	t = &tables{X: p.X, poll: poll}
	bytes := 8 * num.Square(float64(p.X.Len()))
	isReused := p.Learner.Scaler.IsZero() || regularizers > 1
	needsPoints := func(l Learner) bool { return !l.IsBuiltIn() || l.Method.Traits().NoTable }
	t.enabled = isReused && !p.needsPoints && !slices.ContainsFunc(learners, needsPoints) &&
		bytes <= largestTable && mem.Fits(4*float64(parallel.Workers())*bytes) == nil
	t.distances = parallel.Lazy(func() *linalg.Sym { return kernel.SquaredDistances(p.X, poll) })
	for _, l := range learners {
		k := slices.Index(t.kernels, l.Kernel)
		if k < 0 {
			k = len(t.kernels)
			t.kernels = append(t.kernels, l.Kernel)
			t.shared = append(t.shared, parallel.Lazy(func() table { return t.fill(l.Kernel) }))
			t.users = append(t.users, 0)
		}
		t.users[k] += len(p.folds)
		kernelOf = append(kernelOf, k)
	}
	return t, kernelOf
}

// fill returns the table of k on the whole sample.
func (t *tables) fill(k *kernel.Kernel) table {
	points := k.Prepare(t.X)
	K := t.borrow()
	profile := k.Profile()
	switch {
	case profile != nil && points.Cost() <= 128: // cheaper than mirroring a triangle
		all := seq.UpTo(points.N)
		points.CrossInto(K, all, points, all, t.poll)
	case profile != nil && len(t.kernels) > 1:
		t.distances().DenseInto(K)
		parallel.ForSized(K.Rows, 16*len(K.Data), func(i int) { profile(linalg.Row(K, i)) })
	default:
		points.Gram(t.poll).DenseInto(K)
	}
	return table{kernel: points.Table(K), K: K}
}

func (t *tables) borrow() linalg.Matrix {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.spare) == 0 {
		return linalg.NewMatrix(t.X.Len(), t.X.Len())
	}
	K := t.spare[0]
	t.spare = t.spare[1:]
	return K
}

// substitute gives l kernel number k, or a table that stands for it on a fold with the given
// training rows. It returns the whole sample in that kernel's terms. The table may be used
// until release is called.
func (t *tables) substitute(l *learn.Learner, k int, train []int) (all sample.Sample, release func()) {
	l.Kernel = t.kernels[k]
	var found table
	if t.enabled && !l.Kernel.Learns() { // what a kernel learns differs from fold to fold
		// If there is an error, each fit meets it for itself.
		_ = fail.Try(func() { found = t.tableFor(*l, k, train) })
	}
	if found.kernel == nil {
		return t.X, func() {}
	}
	isOwn := !l.Scaler.IsZero()
	l.Kernel = found.kernel
	l.Scaler = learn.Scaler{}
	return sample.Of(seq.UpTo(t.X.Len())), func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.users[k]--
		if isOwn || t.users[k] == 0 {
			t.spare = append(t.spare, found.K)
		}
	}
}

// tableFor returns the zero table if the method must see the points.
func (t *tables) tableFor(l learn.Learner, k int, train []int) table {
	counted := seq.Where(len(train), func(i int) bool { return l.Weights.Rows == nil || l.Weights.Rows[i] != 0 })
	scaled := l.Scaler.Before(l.Kernel, t.X.Pick(seq.Pick(train, counted)))

	// For accuracy a method may look into the kernel's linear summands, which a table would hide.
	traits := l.Method.Traits()
	usesFeatures := traits.UsesFeatures && scaled.SplitLinear().IsLinear()
	if usesFeatures || traits.ShiftInvariant && scaled.OriginsFor(t.X) != nil {
		return table{}
	}
	if learn.NeedsNoGram(scaled, t.X) {
		return table{}
	}
	if l.Scaler.IsZero() {
		return t.shared[k]()
	}
	return t.fill(scaled)
}
