package modelfile

import "github.com/kernelbook/kernelbook/internal/methods/learn"

// This file stores the results of spectral clustering and CCA. See codecs, in results.go.

func writeSpectral(r *learn.SpectralResult, d *description) {
	d.Groups = r.Labels
	d.Centres = r.Centres
	d.Eigenvalues = r.Eigenvalues
}

func readSpectral(d *description) *learn.SpectralResult {
	return &learn.SpectralResult{Labels: d.Groups, Centres: d.Centres, Eigenvalues: d.Eigenvalues}
}

func writeCCA(r *learn.CCAResult, d *description) { d.Correlations = r.Correlations }

func readCCA(d *description) *learn.CCAResult { return &learn.CCAResult{Correlations: d.Correlations} }
