package learn

import (
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Solution is what a Method finds.
type Solution struct {
	Terms      []kernel.Term // over the training rows; in a Model, over its basis
	Result     Result
	Iterations int     // 0 for a direct method
	Gap        float64 // how far the objective may still be from its optimum, if that is known

	// Shifted is set by the shared code, where the plain sum of the terms would cancel.
	Shifted *ShiftedForm
}

// Result is what one kind of model knows beyond its terms. It is a pointer to a struct.
// Package modelfile says how each kind is stored.
type Result interface {
	// Kind names the model, as "SVM" does kml.SVMModel. Files hold it, so it never changes.
	Kind() string
	// Summary returns the name and value of each row that it adds to the model's summary.
	Summary(m *Model) [][]string
	// Consistent reports whether a model from a file has the lengths and indices that the
	// result's methods rely on.
	Consistent(m *Model) bool
}

// attacher is a Result that keeps something that it computes from the finished model.
type attacher interface{ attach(m *Model) }

// rescaler is a Result whose summary shows the kernel in another unit than the model computes in.
type rescaler interface {
	shownKernel(k *kernel.Kernel) *kernel.Kernel
}

// Model is a fitted learner: some terms over one basis of training points. It never changes,
// and is safe for concurrent use.
type Model struct {
	Solution
	Learner string // the learner's Name
	Rows    int    // in the training set
	Classes []int  // the labels, ascending; nil unless the model is a classifier

	Support []int           // the training row of each basis point
	Summed  bool            // it was fitted from sums, so Support only numbers the landmarks
	Points  sample.Sample   // the basis
	Basis   kernel.Prepared // the same, under the user's kernel after any scaling

	predictor predictor
}

// overUsedPoints finishes a model whose terms are over X. It keeps copies of just the points
// that they use. rows gives the training row of each point of X.
func (m Model) overUsedPoints(k *kernel.Kernel, X sample.Sample, rows []int) *Model {
	used := make([]bool, X.Len())
	for _, t := range m.Terms {
		require.Numbers("the solver overflowed; scale the features and targets: coefficient",
			append(slices.Clip(t.Coef), t.Bias))
		for c := range t.Coef {
			used[t.Place(c)] = true
		}
	}
	kept := seq.Where(len(used), func(i int) bool { return used[i] })
	m.Support = seq.Pick(rows, kept)
	if len(kept) == 0 {
		kept = []int{0} // a point with no coefficient, against which new ones are checked
	}
	m.Terms = slices.Clone(m.Terms)
	for n, t := range m.Terms {
		m.Terms[n].At = placesAmong(kept, t)
	}
	return m.over(k, X.Pick(kept).Clone())
}

// placesAmong returns a term's At, for a basis of just the kept points.
func placesAmong(kept []int, t kernel.Term) (places []int) {
	if len(t.Coef) == len(kept) {
		return nil
	}
	for c := range t.Coef {
		place, _ := slices.BinarySearch(kept, t.Place(c))
		places = append(places, place)
	}
	return places
}

// over finishes a model whose terms are over the given points, which it keeps.
func (m Model) over(k *kernel.Kernel, points sample.Sample) *Model {
	m.Points = points
	m.Basis = k.Prepare(points)
	m.predictor = m.newPredictor()
	m.predictor.basis = m.predictor.basis.AsBasis()
	result, attaches := m.Result.(attacher)
	if attaches {
		result.attach(&m)
	}
	return &m
}

// Restore finishes a model that was read from a file, and has every field but Points and Basis.
// It checks each length and index that the model's methods rely on.
func Restore(stored Model, k *kernel.Kernel, points sample.Sample) *Model {
	m := stored.over(k, points)
	n := m.Basis.N
	hasSupport := len(m.Support) == n || len(m.Support) == 0 && n == 1
	ok := n > 0 && len(m.Terms) > 0 && hasSupport && allBelow(m.Support, m.Rows) && ascends(m.Classes)
	for _, t := range m.Terms {
		hasPlaces := t.At == nil || len(t.At) == len(t.Coef)
		ok = ok && len(t.Coef) <= len(m.Support) && hasPlaces && allBelow(t.At, n) && ascends(t.At)
	}
	require.Intact(ok && m.Result.Consistent(m), "its parts do not fit together")
	return m
}

// allBelow reports whether every index is from 0 to n − 1.
func allBelow(indices []int, n int) bool {
	return !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= n })
}

// ascends reports whether each value is larger than the last.
func ascends(values []int) bool { return slices.Equal(values, seq.Distinct(values)) }

// isOneFunction reports whether the model is f(x) + b, with no classes.
func (m *Model) isOneFunction() bool { return len(m.Terms) == 1 && len(m.Classes) == 0 }

// hasTermsOfLogits reports whether the model has one term for two classes, or one for each of more.
func (m *Model) hasTermsOfLogits() bool {
	classes, terms := len(m.Classes), len(m.Terms)
	return classes == 2 && terms == 1 || classes > 2 && terms == classes
}

// Function returns term n without its bias.
func (m *Model) Function(n int) *rkhs.Function {
	t := m.Terms[n]
	coef := make([]float64, m.Basis.N)
	for c, v := range t.Coef {
		coef[t.Place(c)] = v
	}
	f := &rkhs.Function{Centres: m.Points, Basis: m.Basis, Coef: coef}
	if m.Shifted != nil {
		f.Linear = m.weightForm(n, coef)
	}
	return f
}

// CoefByRow returns the first term's coefficient for each training row.
func (m *Model) CoefByRow() []float64 {
	if m.Summed {
		fail.Now("the model was fitted from sums, which keep no rows; Function().Coef() has a coefficient for each landmark")
	}
	require.Memory("a coefficient for each training row", 8*float64(m.Rows), "use Function")
	return num.Scatter(make([]float64, m.Rows), m.Support, m.Function(0).Coef)
}

// Summary returns the name and value of each row of the model's summary.
func (m *Model) Summary() [][]string {
	rows := [][]string{{"kernel", m.kernelName()}, {"training rows", strconv.Itoa(m.Rows)}}
	if m.Classes != nil {
		rows = append(rows, []string{"classes", strconv.Itoa(len(m.Classes))})
	}
	rows = append(rows, m.Result.Summary(m)...)
	if m.Iterations > 0 {
		rows = append(rows,
			[]string{"iterations", strconv.Itoa(m.Iterations)},
			[]string{"remaining gap", strconv.FormatFloat(m.Gap, 'g', 2, 64)})
	}
	return rows
}

// kernelName returns the kernel as the summary shows it.
func (m *Model) kernelName() string {
	switch result := m.Result.(type) {
	case *CCAResult:
		return viewNames(m.Basis.Kernel)
	case rescaler:
		return result.shownKernel(m.Basis.Kernel).Name()
	}
	return m.Basis.Kernel.Name()
}
