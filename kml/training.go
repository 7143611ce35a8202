package kml

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/smo"
)

// training is a fit in hand. Rows of weight 0 have been left out.
type training struct {
	options
	frame
	method *method
	poll   linalg.Poll
	warm   *warmth // may be nil

	// The frame's kernel is the user's, after any scaling, or that kernel shifted to these origins.
	unshifted *expr
	origins   []SparseVec

	x       sample
	origin  []int // each row's number in the caller's data
	weights []float64
	targets []float64
	classes []int // ascending
	class   []int // each row's place in classes
}

// warmth is what one fit leaves for the next on the same data.
type warmth struct {
	regularizer float64
	solutions   [][]float64
	scale       []float64   // for each, the multiple of it that is best without bounds
	solver      *smo.Solver // with its cache, where a fit has only one
}

// reset releases the solver's cache, and forgets the solutions.
func (w *warmth) reset() {
	if w.solver != nil {
		w.solver.Close()
	}
	*w = warmth{}
}

func (r recipe) train(X sample, y any, warm *warmth, poll linalg.Poll) *fitted {
	t := r.start(X, y, poll)
	t.warm = warm
	s := r.method.fit(t)
	s.Model, s.Learner, s.Rows, s.Classes = r.method.model, r.Name(), X.len(), t.classes
	return t.finish(s)
}

// finish makes a model, in terms of the user's kernel, of what a method found.
func (t *training) finish(s state) *fitted {
	if t.origins != nil && s.Shifted == nil {
		s.unshift(t.unshifted, t.origins, t.x)
	}
	return s.finish(t.unshifted, t.x, t.origin)
}

// start checks the data and prepares it.
func (r recipe) start(X sample, y any, poll linalg.Poll) *training {
	name, n := r.method.name, X.len()
	requirePoints(name, n)
	t := &training{options: r.opt, method: r.method, poll: poll, x: X}
	labels, isLabels := y.([]int)
	targets, isTargets := y.([]float64)
	if given := len(labels) + len(targets); (isLabels || isTargets) && given != n {
		failf("%s has %s but %s; give one for each point", name, count(n, "point"), count(given, "label"))
	}
	requireNumbers("the target t", targets)
	weights := r.opt.rowWeights(n, labels)
	t.origin = slices.DeleteFunc(seq.UpTo(n), func(i int) bool { return weights[i] == 0 })
	if len(t.origin) == 0 {
		failf("every weight is 0; give some row a weight above 0")
	}
	e := r.kernel.expr()
	if len(t.origin) < n {
		if rows, ok := X.list.([]Vec); ok { // so that errors name the caller's rows
			widthOf(rows)
		} else {
			e.prepare(X)
		}
		t.x = X.pick(t.origin)
	}
	t.weights = seq.Pick(weights, t.origin)
	if isTargets {
		t.targets = seq.Pick(targets, t.origin)
	}
	if isLabels {
		t.classes, t.class = classify(seq.Pick(labels, t.origin))
		if len(t.classes) < 2 {
			failf("%s needs at least two classes, but every row that counts has the label %d", name, t.classes[0])
		}
	}
	r.checkRegularizer()
	t.unshifted = r.opt.Scaler.before(e, t.x)
	if r.method.shiftInvariant && !r.opt.Sketched { // a shift would change the landmarks' span
		t.origins = t.unshifted.originsFor(t.x)
	}
	t.frame = t.unshifted.shifted(t.origins).frame(t.x)
	if e.opaque { // a sample of the Gram matrix shows most asymmetric kernels up
		t.gram(spread(t.n, 16), unwatched)
	}
	return t
}

// before returns k behind the scaling that s learns from X.
func (s scaler) before(k *expr, X sample) *expr {
	if s.Kind == "" {
		return k
	}
	return scaled(k, s.learn(X.list.([]Vec)))
}

// spread returns up to most of the numbers below n, evenly spaced.
func spread(n, most int) []int {
	out := seq.UpTo(min(n, most))
	for k := range out {
		out[k] = k * n / len(out)
	}
	return out
}

// classify returns the distinct labels, ascending, and each row's place among them.
func classify(labels []int) (classes, class []int) {
	classes, class = seq.Distinct(labels), make([]int, len(labels))
	for i, label := range labels {
		class[i], _ = slices.BinarySearch(classes, label)
	}
	return classes, class
}

// members lists the rows of each class.
func (t *training) members() [][]int { return groups(t.class, len(t.classes)) }

func groups(group []int, n int) [][]int {
	rows := make([][]int, n)
	for i, g := range group {
		rows[g] = append(rows[g], i)
	}
	return rows
}

// rowWeights multiplies the weights of rows and of classes.
func (o options) rowWeights(n int, labels []int) []float64 {
	weights := repeat(1, n)
	if o.Weights != nil {
		if len(o.Weights) != n {
			failf("there are %s but %s; give one for each point", count(n, "point"), count(len(o.Weights), "weight"))
		}
		copy(weights, o.Weights)
	}
	totals, total := map[int]float64{}, 0.0
	for i, w := range weights {
		if !finite(w) || w < 0 {
			failf("the weight of row %d is %v; give a finite number that is 0 or more", i, w)
		}
		if total += w; labels != nil && w > 0 {
			totals[labels[i]] += w
		}
	}
	for _, label := range slices.Sorted(maps.Keys(o.ClassWeights)) {
		requireNonNegative("a class weight", o.ClassWeights[label])
		if !slices.Contains(labels, label) {
			failf("ClassWeights names the label %d, which no row has; the labels are %v", label, seq.Distinct(labels))
		}
	}
	for i, label := range labels {
		if o.Balanced && weights[i] > 0 {
			weights[i] *= total / (float64(len(totals)) * totals[label])
		}
		if w, ok := o.ClassWeights[label]; ok {
			weights[i] *= w
		}
	}
	return weights
}

// psdGram returns the Gram matrix of all the rows, for a method that needs it
// positive semidefinite and takes about so many matrices of that size in all.
func (t *training) psdGram(matrices float64, alternative string, poll linalg.Poll) *linalg.Sym {
	requireMemory(t.method.name+" on "+count(t.n, "point"), matrices*linalg.SymBytes(t.n), alternative)
	K := t.gram(seq.UpTo(t.n), part(poll, 0, 0.5))
	requirePSD(t.method.name, t.kernel, K, part(poll, 0.5, 1))
	return K
}

func newRand(seed int64) *rand.Rand {
	r := rand.New(rand.NewPCG(uint64(seed), 0x9e3779b97f4a7c15))
	return rand.New(rand.NewPCG(r.Uint64(), r.Uint64())) // neighbouring seeds give unrelated streams
}
