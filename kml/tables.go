package kml

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// tables lets the fits of a cross-validation share kernel values. A kernel's Gram
// matrix serves all its folds and regularisers, and for long rows one matrix of distances
// serves all the radial kernels. With a scaling, each fold has a Gram matrix of its own.
type tables struct {
	x         sample
	kernels   []*expr
	enabled   bool
	poll      linalg.Poll
	distances func() *linalg.Sym

	mu     sync.Mutex
	shared []func() *expr
	users  []int           // folds that have yet to finish with each
	spare  []linalg.Matrix // of tables that are done with: fresh pages cost more than filling them
}

// largestTable bounds the memory of one matrix, in bytes.
const largestTable = 1 << 30

func newTables(opt options, kernels []*expr, X sample, folds, regularizers int, poll linalg.Poll) *tables {
	t := &tables{x: X, kernels: kernels, poll: poll}
	bytes := 8 * square(float64(X.len()))
	t.enabled = !opt.Sketched && !opt.Tune && (opt.Scaler.Kind == "" || regularizers > 1) &&
		bytes <= largestTable && mem.Fits(4*float64(parallel.Workers())*bytes) == nil
	t.distances = lazy(func() *linalg.Sym {
		f := (&expr{bounded: true, prepare: func(X sample) points { return geometry(X, true) }}).frame(X)
		return f.gram(seq.UpTo(f.n), poll)
	})
	for _, e := range kernels {
		t.shared, t.users = append(t.shared, lazy(func() *expr { return t.table(e) })), append(t.users, folds)
	}
	return t
}

// table returns e on the whole sample, as a precomputed kernel.
func (t *tables) table(e *expr) *expr {
	f, K := e.frame(t.x), t.borrow()
	switch all := seq.UpTo(f.n); {
	case e.radial != nil && f.points.cost() <= 128: // cheaper than mirroring a triangle
		f.cross(K, all, f, all, t.poll)
	case e.radial != nil && len(t.kernels) > 1:
		t.distances().DenseInto(K)
		parallel.ForSized(K.Rows, 16*len(K.Data), func(i int) { e.radial(linalg.Row(K, i)) })
	default:
		f.gram(all, t.poll).DenseInto(K)
	}
	table := precomputed(K, f.points)
	table.label, table.psd = e.label, e.psd
	return table
}

func (t *tables) borrow() (K linalg.Matrix) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.spare) == 0 {
		return linalg.NewMatrix(t.x.len(), t.x.len())
	}
	K, t.spare = t.spare[0], t.spare[1:]
	return K
}

// substitute gives r kernel k, or a table that stands for it on a fold with the
// given training rows, and returns the whole sample in that kernel's terms. The
// table may be used until done is called.
func (t *tables) substitute(r *recipe, k int, train []int) (all sample, done func()) {
	e := t.kernels[k]
	r.kernel = kernel{root: e}
	if !t.enabled {
		return t.x, func() {}
	}
	n, own := t.x.len(), r.opt.Scaler.Kind != ""
	var table *expr
	err := Try(func() {
		if own {
			counted := slices.DeleteFunc(seq.UpTo(len(train)), func(i int) bool {
				return r.opt.Weights != nil && r.opt.Weights[i] == 0
			})
			e = r.opt.Scaler.before(e, t.x.pick(seq.Pick(train, counted)))
		}
		switch {
		case r.method.needsPoints(e, t.x):
		case own:
			table = t.table(e)
		default:
			table = t.shared[k]()
		}
	})
	if err != nil || table == nil { // without a table, each fit meets the error for itself
		return t.x, func() {}
	}
	r.kernel.root, r.opt.Scaler = table, scaler{}
	return sample{Indices(n)}, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.users[k]--; own || t.users[k] == 0 {
			t.spare = append(t.spare, linalg.Matrix{Rows: n, Cols: n, Stride: n, Data: r.kernel.root.numbers})
		}
	}
}

// needsPoints reports whether the method may look into the kernel's linear summands
// for accuracy, which a table of its values would hide.
func (m *method) needsPoints(e *expr, X sample) bool {
	if m.usesFeatures && e.summands().isLinear() {
		return true
	}
	return m.shiftInvariant && e.originsFor(X) != nil
}
