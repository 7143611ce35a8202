package modelfile

import (
	"github.com/kernelbook/kernelbook/internal/methods/learn"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// storedGP is the fields of a description that only Gaussian processes use.
type storedGP struct {
	Scales    []float64        `json:",omitempty"`
	RowNoise  []float64        `json:",omitempty"`
	Warnings  []string         `json:",omitempty"`
	Landmarks *storedLandmarks `json:",omitempty"`
}

type storedLandmarks struct {
	Count     int
	Seed      int64
	Precision [][]float64 // the rows of a lower triangle
}

func writeGP(r *learn.GPResult, d *description) {
	writeProcess(r, d)
	d.Scale = r.Scales[0]
}

func readGP(d *description) *learn.GPResult { return readProcess(d, []float64{d.Scale}) }

func writeMultiGP(r *learn.MultiGPResult, d *description) {
	writeProcess(&r.GPResult, d)
	d.Scales = r.Scales
}

func readMultiGP(d *description) *learn.MultiGPResult {
	return &learn.MultiGPResult{GPResult: *readProcess(d, d.Scales)}
}

// writeProcess writes what one target and several have in common.
func writeProcess(r *learn.GPResult, d *description) {
	d.Noise = r.Noise
	d.RowNoise = r.RowNoise
	d.Objective = r.LogLikelihood
	d.Warnings = r.Warnings
	if r.Precision == nil {
		return
	}
	d.Landmarks = &storedLandmarks{Count: r.Landmarks.Count, Seed: r.Landmarks.Seed}
	for i := range r.Precision.N {
		d.Landmarks.Precision = append(d.Landmarks.Precision, r.Precision.Row(i))
	}
}

func readProcess(d *description, scales []float64) *learn.GPResult {
	r := &learn.GPResult{
		Noise:         d.Noise,
		RowNoise:      d.RowNoise,
		Scales:        scales,
		LogLikelihood: d.Objective,
		Warnings:      d.Warnings,
	}
	if d.Landmarks == nil {
		return r
	}
	rows := d.Landmarks.Precision
	for i, row := range rows {
		require.Intact(len(row) == i+1 && row[i] > 0, "its precision is not a Cholesky factor")
	}
	r.Landmarks = learn.Landmarks{Use: true, Count: d.Landmarks.Count, Seed: d.Landmarks.Seed}
	r.Precision = linalg.NewSym(len(rows))
	for i, row := range rows {
		copy(r.Precision.Row(i), row)
	}
	return r
}

func writeGPClassifier(r *learn.GPClassifierResult, d *description) {
	d.Objective = r.LogLikelihood
	d.Warnings = r.Warnings
}

func readGPClassifier(d *description) *learn.GPClassifierResult {
	return &learn.GPClassifierResult{LogLikelihood: d.Objective, Warnings: d.Warnings}
}
