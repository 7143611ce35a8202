package kml

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// The kinds of model. Model files hold these names, so they never change.
const (
	modelSVM      = "SVM"
	modelKLR      = "KLR"
	modelKFD      = "KFD"
	modelRidge    = "Ridge"
	modelGP       = "GP"
	modelSVR      = "SVR"
	modelOneClass = "OneClass"
	modelPCA      = "PCA"
	modelKMeans   = "KMeans"
)

// state is what a fit found, and what a model file holds beside the kernel and
// the basis. Every model is some terms over one basis of training points.
// docs/model-format.md describes each field: add fields, but never rename one.
type state struct {
	Model      string
	Learner    string
	Rows       int   // in the training set
	Support    []int // the training row of each basis point
	Terms      []term
	Classes    []int   `json:",omitempty"`
	Iterations int     `json:",omitempty"`
	Gap        float64 `json:",omitempty"`
	Objective  float64 `json:",omitempty"`

	Pairs       []svmPair `json:",omitempty"` // SVM: one a term
	Calibrated  bool      `json:",omitempty"`
	Objectives  []float64 `json:",omitempty"` // KLR: one an iteration
	Norms       []float64 `json:",omitempty"`
	Gradient    []float64 `json:",omitempty"`
	Groups      []int     `json:",omitempty"` // KFD, KMeans: one a basis point
	Centres     []Vec     `json:",omitempty"` // KFD: one a class
	Eigenvalues []float64 `json:",omitempty"` // KFD, PCA: one a term
	Noise       float64   `json:",omitempty"` // GP
	Scale       float64   `json:",omitempty"`

	Shifted *shiftedForm `json:",omitempty"`
}

// fitted is a model.
type fitted struct {
	state
	points    sample
	basis     frame
	predictor predictor
	factor    func() *linalg.Sym // of a GP, computed on first use
}

// finish makes a model of terms over X, keeping copies of just the points that
// they use. origin gives X's training rows.
func (s state) finish(e *expr, X sample, origin []int) *fitted {
	used := make([]bool, X.len())
	for _, t := range s.Terms {
		requireNumbers("the solver overflowed; scale the features and targets: coefficient", append(slices.Clip(t.Coef), t.Bias))
		for k := range t.Coef {
			used[t.place(k)] = true
		}
	}
	kept := slices.DeleteFunc(seq.UpTo(len(used)), func(i int) bool { return !used[i] })
	s.Support = seq.Pick(origin, kept)
	if len(kept) == 0 {
		kept = []int{0} // a point with no coefficient, against which new ones are checked
	}
	s.Terms = slices.Clone(s.Terms)
	for n, t := range s.Terms {
		s.Terms[n].At = nil
		for k := 0; k < len(t.Coef) && len(t.Coef) < len(kept); k++ {
			at, _ := slices.BinarySearch(kept, t.place(k))
			s.Terms[n].At = append(s.Terms[n].At, at)
		}
	}
	return s.over(e, X.pick(kept).clone())
}

func (s state) over(e *expr, points sample) *fitted {
	m := &fitted{state: s, points: points, basis: e.frame(points)}
	m.predictor = newPredictor(m)
	m.factor = lazy(func() *linalg.Sym {
		return noisyFactor(m.basis.gram(seq.UpTo(m.basis.n), unwatched), m.Noise, unwatched)
	})
	return m
}

// place returns the basis point of coefficient k.
func (t *term) place(k int) int {
	if t.At != nil {
		return t.At[k]
	}
	return k
}

// sparseTerm returns Σ coef[k]·k(x_rows[k], ·) + bias without its zeros.
func sparseTerm(rows []int, coef []float64, bias float64) term {
	order := slices.DeleteFunc(seq.UpTo(len(rows)), func(k int) bool { return coef[k] == 0 })
	slices.SortFunc(order, func(a, b int) int { return rows[a] - rows[b] })
	return term{seq.Pick(rows, order), seq.Pick(coef, order), bias}
}

// rows returns width numbers for each point of X, which convert makes from the
// values of the terms there.
func (m *fitted) rows(X sample, width int, convert func(dst, values []float64)) []Vec {
	p := m.predictor
	z := p.basis.kernel.frame(X)
	out := newOutputs(z.n, width)
	watch("Predicting", func(poll linalg.Poll) {
		p.basis.evaluate(p.terms, z, poll, func(j int, block linalg.Matrix) {
			values := make([]float64, block.Rows)
			for c := range block.Cols {
				for t := range values {
					values[t] = block.Data[t*block.Stride+c]
				}
				convert(linalg.Row(out, j+c), values)
			}
		})
	})
	return linalg.Rows(out)
}

// newOutputs returns room for width numbers for each of n points.
func newOutputs(n, width int) linalg.Matrix {
	what := count(width, "value") + " for each of " + count(n, "point")
	requireMemory(what, float64(n)*(8*float64(width)+24), "take the points in batches")
	return linalg.NewMatrix(n, width)
}

// outputs returns the value of every term for each point of X.
func (m *fitted) outputs(X sample) []Vec {
	return m.rows(X, len(m.Terms), func(dst, values []float64) { copy(dst, values) })
}

// output returns the values of a model of one term.
func (m *fitted) output(X sample) (values []float64) {
	watch("Predicting", func(poll linalg.Poll) { values = linalg.Row(m.predictor.values(X, poll), 0) })
	return values
}

// function returns a term without its bias.
func (m *fitted) function(n int) function {
	t, coef := m.Terms[n], make([]float64, m.basis.n)
	for k, c := range t.Coef {
		coef[t.place(k)] = c
	}
	f := function{centres: m.points, basis: m.basis, coef: coef}
	if m.Shifted != nil {
		f.linear = m.weightForm(n, coef)
	}
	return f
}

// byRow returns the coefficients of a model of one term, one a training row.
func (m *fitted) byRow() []float64 {
	requireMemory("a coefficient for each training row", 8*float64(m.Rows), "use Function")
	return scatter(make([]float64, m.Rows), m.Support, m.function(0).coef)
}

func (m *fitted) scores(X sample) []Vec {
	switch m.Model {
	case modelSVM:
		return m.votes(X)
	case modelKFD:
		return m.rows(X, len(m.Classes), m.nearness)
	}
	return m.rows(X, len(m.Classes), logits)
}

func (m *fitted) predict(X sample) []int { return seq.Pick(m.Classes, tops(m.scores(X))) }

// tops returns the place of the first largest number in each row.
func tops(rows []Vec) []int {
	out := make([]int, len(rows))
	for i, row := range rows {
		out[i] = floats.MaxIdx(row)
	}
	return out
}

// binary returns m, having checked that it has two classes.
func (m *fitted) binary(what string) *fitted {
	if len(m.Classes) > 2 {
		mend := "use Scores"
		if m.Model == modelSVM {
			mend = "use Scores, or Binary(a, b) for one pair"
		}
		failf("%s is for two classes, but the model has %d; %s", what, len(m.Classes), mend)
	}
	return m
}

func (m *fitted) summary() Summary {
	s := Summary{Title: m.Learner}
	add := func(name, value string) { s.Rows = append(s.Rows, []string{name, value}) }
	add("kernel", m.basis.kernel.label)
	add("training rows", strconv.Itoa(m.Rows))
	if m.Classes != nil {
		add("classes", strconv.Itoa(len(m.Classes)))
	}
	switch m.Model {
	case modelSVM, modelSVR, modelOneClass:
		add("support vectors", strconv.Itoa(len(m.Support)))
	case modelKLR:
		add("objective", number(m.Objective))
	case modelKFD:
		add("Rayleigh quotient", number(m.Eigenvalues[0]))
	case modelGP:
		add("noise variance", number(m.Noise*m.Scale*m.Scale))
		add("log marginal likelihood", number(m.Objective))
	case modelPCA:
		add("components", strconv.Itoa(len(m.Terms)))
	case modelKMeans:
		add("clusters", strconv.Itoa(len(m.Terms)))
		add("inertia", number(m.Objective))
	}
	if m.Model == modelSVM && len(m.Terms) == 1 && m.Pairs[0].Norm > 0 {
		add("margin", number(1/m.Pairs[0].Norm))
	}
	if m.Iterations > 0 {
		add("iterations", strconv.Itoa(m.Iterations))
		add("remaining gap", strconv.FormatFloat(m.Gap, 'g', 2, 64))
	}
	return s
}
