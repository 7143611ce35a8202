package datasets

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Predictions has an entry for each row of a data file, in its order. What a model does not give is nil.
type Predictions struct {
	_       [0]func()
	Labels  []string    // a classifier's predictions
	Classes []string    // the columns of Proba
	Proba   [][]float64 // of KLR, GPClassifier and a calibrated SVM

	Values        []float64 // a regressor's predictions
	SD            []float64 // a Gaussian process's standard deviation of f
	ObservationSD []float64 // and that of a new observation, unless it had RowNoise

	IDs   []string // the column that the option ID named
	Notes []string // what the reader filled in or assumed
}

// ID names a column that a [Model] copies into its predictions, such as a customer's number.
func ID(column any) Option { return Option{func(s *settings) { s.id = column }} }

// Predict reads a file as the training set was read, and predicts for each row. Columns are matched by
// name, and any others are ignored. The options may be [ID], [FillMean], [FillMissing], and those that
// say how the file is written, such as [Decimal].
func (m *Model) Predict(path string, options ...Option) (Predictions, error) {
	var all Predictions
	notes, err := m.eachBlock(context.Background(), path, options, func(b block) error {
		p, err := m.answer(b)
		all.Classes = p.Classes
		all.Labels = append(all.Labels, p.Labels...)
		all.Proba = append(all.Proba, p.Proba...)
		all.Values = append(all.Values, p.Values...)
		all.SD = append(all.SD, p.SD...)
		all.ObservationSD = append(all.ObservationSD, p.ObservationSD...)
		all.IDs = append(all.IDs, p.IDs...)
		return err
	})
	if err != nil {
		return Predictions{}, err
	}
	all.Notes = notes
	return all, nil
}

// WritePredictions is Predict, but writes CSV to w as it goes, in memory that does not grow with the
// file. It returns the notes. The columns are "prediction", then "p_" and each class or else "sd" and
// "sd_observation", and then the ID. No cell is one that a spreadsheet would run as a formula.
func (m *Model) WritePredictions(ctx context.Context, w io.Writer, path string, options ...Option) ([]string, error) {
	isFirst := true
	return m.eachBlock(ctx, path, options, func(b block) error {
		p, err := m.answer(b)
		if err != nil {
			return err
		}
		table := newTableWriter(',')
		if isFirst {
			p.writeHeader(table, b.idName)
			isFirst = false
		}
		p.writeRows(table)
		_, err = w.Write(table.bytes())
		return err
	})
}

// answer predicts for one block.
func (m *Model) answer(b block) (p Predictions, err error) {
	p.IDs = b.ids
	err = fail.Try(func() {
		if m.isClassifier() {
			m.classify(b.points, &p)
		} else {
			m.regress(b.points, &p)
		}
	})
	if err != nil {
		err = b.locate(err)
	}
	return p, err
}

func (m *Model) classify(X sample.Sample, p *Predictions) {
	p.Classes = m.Classes()
	p.Labels = seq.Pick(p.Classes, learn.Winners(m.core.Scores(X)))
	_ = fail.Try(func() { p.Proba = m.core.Proba(X) }) // the points are sound, so it fails only if the model has none
}

func (m *Model) regress(X sample.Sample, p *Predictions) {
	p.Values = m.core.Output(X)
	gp, isGP := m.core.Result.(*learn.GPResult)
	if !isGP {
		return
	}
	noise := gp.Noise * gp.Scales[0] * gp.Scales[0]
	for _, variance := range gp.Posterior(m.core).Variance(X) {
		p.SD = append(p.SD, math.Sqrt(variance))
		if gp.RowNoise == nil {
			p.ObservationSD = append(p.ObservationSD, math.Sqrt(variance+noise))
		}
	}
}

func (p Predictions) writeHeader(w *tableWriter, idName string) {
	names := []string{"prediction"}
	if p.Proba != nil {
		for _, class := range p.Classes {
			names = append(names, "p_"+class)
		}
	}
	if p.SD != nil {
		names = append(names, "sd")
	}
	if p.ObservationSD != nil {
		names = append(names, "sd_observation")
	}
	if p.IDs != nil {
		for slices.Contains(names, idName) {
			idName = "id_" + idName
		}
		names = append(names, idName)
	}
	for _, name := range names {
		w.writeText(name)
	}
	w.endLine()
}

func (p Predictions) writeRows(w *tableWriter) {
	for i := range max(len(p.Labels), len(p.Values)) {
		if p.Labels != nil {
			w.writeText(p.Labels[i])
		}
		if p.Proba != nil {
			w.writeNumbers(p.Proba[i])
		}
		for _, column := range [][]float64{p.Values, p.SD, p.ObservationSD} {
			if column != nil {
				w.writeNumbers(column[i : i+1])
			}
		}
		if p.IDs != nil {
			w.writeText(p.IDs[i])
		}
		w.endLine()
	}
}
