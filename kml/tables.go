package kml

import (
	"slices"
	"sync"

	"github.com/kernelbook/kernelbook/internal/linalg"
	"github.com/kernelbook/kernelbook/internal/mem"
	"github.com/kernelbook/kernelbook/internal/parallel"
)

// tables lets the fits of a cross-validation share kernel values. A kernel's Gram
// matrix serves all its folds and regularisers, and one matrix of distances serves
// all the radial kernels. With a scaling, each fold has a Gram matrix of its own.
type tables struct {
	x         sample
	kernels   []*expr
	enabled   bool
	poll      linalg.Poll
	distances func() linalg.Matrix

	mu     sync.Mutex
	shared []func() *expr
	users  []int // folds that have yet to take each
}

// largestTable bounds the memory of one matrix, in bytes.
const largestTable = 1 << 30

func newTables(opt options, kernels []*expr, X sample, folds, regularizers int, poll linalg.Poll) *tables {
	t := &tables{x: X, kernels: kernels, poll: poll}
	bytes := 8 * square(float64(X.len()))
	t.enabled = !opt.Sketched && !opt.Tune && (opt.Scaler.Kind == "" || regularizers > 1) &&
		bytes <= largestTable && mem.Fits(4*float64(parallel.Workers())*bytes) == nil
	t.distances = sync.OnceValue(func() linalg.Matrix {
		f := (&expr{bounded: true, prepare: func(X sample) points { return geometry(X, true) }}).frame(X)
		return f.gram(upTo(f.n), poll).Dense()
	})
	for _, e := range kernels {
		t.shared, t.users = append(t.shared, sync.OnceValue(func() *expr { return t.table(e) })), append(t.users, folds)
	}
	return t
}

// table returns e on the whole sample, as a precomputed kernel.
func (t *tables) table(e *expr) *expr {
	var K linalg.Matrix
	if e.radial != nil && len(t.kernels) > 1 {
		D := t.distances()
		K = linalg.NewMatrix(D.Rows, D.Cols)
		parallel.ForSized(K.Rows, 16*len(K.Data), func(i int) {
			copy(linalg.Row(K, i), linalg.Row(D, i))
			e.radial(linalg.Row(K, i))
		})
	} else {
		K = e.frame(t.x).gram(upTo(t.x.len()), t.poll).Dense()
	}
	table := precomputed(K)
	table.label, table.psd = e.label, e.psd
	return table
}

// substitute gives r kernel k, or a table that stands for it on a fold with the
// given training rows, and returns the whole sample in that kernel's terms.
func (t *tables) substitute(r *recipe, k int, train []int) sample {
	r.kernel = kernel{root: t.kernels[k]}
	if !t.enabled {
		return t.x
	}
	if r.opt.Scaler.Kind != "" {
		counted := slices.DeleteFunc(upTo(len(train)), func(i int) bool { return r.opt.Weights != nil && r.opt.Weights[i] == 0 })
		r.kernel.root, r.opt.Scaler = t.table(r.opt.Scaler.before(t.kernels[k], t.x.pick(pick(train, counted)))), scaler{}
		return sample{Indices(t.x.len())}
	}
	t.mu.Lock()
	get := t.shared[k]
	if t.users[k]--; t.users[k] == 0 {
		t.shared[k] = nil // the matrix goes when the last fold is done with it
	}
	t.mu.Unlock()
	r.kernel.root = get()
	return sample{Indices(t.x.len())}
}
