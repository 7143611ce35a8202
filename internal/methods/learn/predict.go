package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// predictor is the terms, and their basis, that a model's answers are computed from. They are
// the model's own unless it has a ShiftedForm.
type predictor struct {
	basis kernel.Prepared
	terms []kernel.Term
}

// Output returns the value of a model of one term at each point.
func (m *Model) Output(X sample.Sample) (values []float64) {
	progress.Run("Predicting", func(poll linalg.Poll) { values = m.output(X, poll) })
	return values
}

func (m *Model) output(X sample.Sample, poll linalg.Poll) []float64 {
	p := m.predictor
	return p.basis.ValuesOf(p.terms[0], p.basis.Kernel.Prepare(X), poll)
}

// Outputs returns a row for each point, with the value of every term there.
func (m *Model) Outputs(X sample.Sample) []sample.Vec {
	return m.Convert(X, len(m.Terms), func(dst, values []float64) { copy(dst, values) })
}

// Convert returns a row of width numbers for each point, which convert makes from the values of
// the terms there. It calls convert from several goroutines.
func (m *Model) Convert(X sample.Sample, width int, convert func(dst, values []float64)) []sample.Vec {
	p := m.predictor
	z := p.basis.Kernel.Prepare(X)
	out := newOutputs(z.N, width)
	progress.Run("Predicting", func(poll linalg.Poll) {
		p.basis.Evaluate(p.terms, z, poll, func(j int, block linalg.Matrix) {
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
	what := words.Count(width, "value") + " for each of " + words.Count(n, "point")
	require.Memory(what, float64(n)*(8*float64(width)+24), require.UseBatches)
	return linalg.NewMatrix(n, width)
}

// Scorer is the Result of a classifier.
type Scorer interface {
	// Scores returns a row for each point, with a column for each class. The highest wins.
	Scores(m *Model, X sample.Sample) []sample.Vec
}

// Prober is the Result of a classifier that may have probabilities.
type Prober interface {
	// Proba returns a row for each point, with a column for each class.
	Proba(m *Model, X sample.Sample) []sample.Vec
}

// Scores returns a classifier's score for each point and class.
func (m *Model) Scores(X sample.Sample) []sample.Vec { return m.Result.(Scorer).Scores(m, X) }

// Labels returns a classifier's label for each point.
func (m *Model) Labels(X sample.Sample) []int { return seq.Pick(m.Classes, Winners(m.Scores(X))) }

// Proba returns a classifier's probability for each point and class. It fails if there are none.
func (m *Model) Proba(X sample.Sample) []sample.Vec {
	result, ok := m.Result.(Prober)
	if !ok {
		m.failWithoutProba()
	}
	return result.Proba(m, X)
}

func (m *Model) failWithoutProba() {
	fail.Now("%s has no probabilities; use KLR, or an SVM that is Calibrated()", m.Learner)
}

// Winners returns the place of the first largest number in each row.
func Winners(rows []sample.Vec) []int {
	winners := make([]int, len(rows))
	for i, row := range rows {
		winners[i] = floats.MaxIdx(row)
	}
	return winners
}

// logits turns a classifier's outputs into a score for each class. One output stands for two classes.
func logits(scores, outputs []float64) {
	if len(outputs) == 1 {
		scores[0] = -outputs[0] / 2
		scores[1] = outputs[0] / 2
		return
	}
	copy(scores, outputs)
}

// onePerPair is the Result of a classifier that has a model for each pair of classes.
type onePerPair interface {
	Binary(m *Model, a, b int) *Model
}

// OfTwo returns m, and fails if it has more than the two classes that what needs.
func (m *Model) OfTwo(what string) *Model {
	if len(m.Classes) <= 2 {
		return m
	}
	mend := "use Scores"
	_, hasPairs := m.Result.(onePerPair)
	if hasPairs {
		mend += ", or Binary(a, b) for one pair"
	}
	fail.Now("%s is for two classes, but the model has %d; %s", what, len(m.Classes), mend)
	return nil
}
