package kml

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/metrics"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Report returns the precision, recall and F1 of each label that occurs in either argument, against the rest.
func Report(y, predicted []int) ClassReport {
	classes, counts := metrics.ByClass("Report", y, predicted)
	r := ClassReport{Classes: classes}
	r.Accuracy = Accuracy(y, predicted)
	r.BalancedAccuracy = BalancedAccuracy(y, predicted)
	for _, c := range counts {
		r.Precision = append(r.Precision, c.Precision())
		r.Recall = append(r.Recall, c.Recall())
		r.F1 = append(r.F1, c.F1())
		r.Counts = append(r.Counts, c.TP+c.FN)
	}
	return r
}

// ClassReport is made by [Report]. Its lists are in the order of Classes.
type ClassReport struct {
	_                          [0]func()
	Classes                    []int // the labels, ascending
	Precision, Recall, F1      Vec
	Counts                     []int // how many rows truly have each label
	Accuracy, BalancedAccuracy float64

	names []string
}

// Names returns the report with names for its labels: one for each of its Classes, or a list that the
// labels index, such as a data set's Classes.
func (r ClassReport) Names(names ...string) ClassReport {
	isIndexed := !slices.ContainsFunc(r.Classes, func(label int) bool { return label < 0 || label >= len(names) })
	switch {
	case isIndexed:
		r.names = seq.Pick(names, r.Classes)
	case len(names) == len(r.Classes):
		r.names = slices.Clone(names)
	default:
		fail.Now("Names has %s for the labels %v; give one for each", words.Count(len(names), "name"), r.Classes)
	}
	return r
}

// Summary is the table of the classes, and their plain mean.
func (r ClassReport) Summary() Summary {
	s := Summary{Title: "Scores by class", Columns: []string{"class", "precision", "recall", "F1", "rows"}}
	add := func(name string, precision, recall, f1 float64, rows int) {
		row := []string{name, shareText(precision), shareText(recall), shareText(f1), strconv.Itoa(rows)}
		s.Rows = append(s.Rows, row)
	}
	total := 0
	for c, label := range r.Classes {
		name := strconv.Itoa(label)
		if r.names != nil {
			name = r.names[c]
		}
		add(name, r.Precision[c], r.Recall[c], r.F1[c], r.Counts[c])
		total += r.Counts[c]
	}
	add("mean", stat.Mean(r.Precision, nil), stat.Mean(r.Recall, nil), stat.Mean(r.F1, nil), total)
	s.Note = "Accuracy " + shareText(r.Accuracy) + "; balanced accuracy " + shareText(r.BalancedAccuracy) + "."
	return s
}

// String lays the summary out for a terminal.
func (r ClassReport) String() string { return r.Summary().String() }

func shareText(share float64) string { return strconv.FormatFloat(share, 'f', 3, 64) }
