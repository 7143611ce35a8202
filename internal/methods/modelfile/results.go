package modelfile

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/methods/learn"
)

// codecs says how the learn.Result of each kind of model is stored. A kind that needs more
// than the description has gets new fields there, and rows in docs/model-format.md.
var codecs = []codec{
	termsOnly[learn.RidgeResult](),
	termsOnly[learn.MultiRidgeResult](),
	termsOnly[learn.SVRResult](),
	termsOnly[learn.OneClassResult](),
	codecOf(writeSVM, readSVM),
	codecOf(writeKLR, readKLR),
	codecOf(writeKFD, readKFD),
	codecOf(writeGP, readGP),
	codecOf(writeMultiGP, readMultiGP),
	codecOf(writeGPClassifier, readGPClassifier),
	codecOf(writePCA, readPCA),
	codecOf(writeKMeans, readKMeans),
	codecOf(writeSpectral, readSpectral),
	codecOf(writeCCA, readCCA),
	codecOf(writeSums, readSums),
}

// codec copies one kind of result to a description, and back.
type codec struct {
	kind  string
	write func(r learn.Result, d *description)
	read  func(d *description) learn.Result
}

func codecOf[R learn.Result](write func(R, *description), read func(*description) R) codec {
	var none R // Kind works on a nil pointer
	return codec{
		kind:  none.Kind(),
		write: func(r learn.Result, d *description) { write(r.(R), d) },
		read:  func(d *description) learn.Result { return read(d) },
	}
}

// termsOnly returns the codec of a result that has no fields.
func termsOnly[R any, Pointer interface {
	*R
	learn.Result
}]() codec {
	return codecOf(func(Pointer, *description) {}, func(*description) Pointer { return new(R) })
}

func findCodec(kind string) (c codec, found bool) {
	at := slices.IndexFunc(codecs, func(c codec) bool { return c.kind == kind })
	if at < 0 {
		return codec{}, false
	}
	return codecs[at], true
}

func writeSVM(r *learn.SVMResult, d *description) {
	d.Calibrated = r.Calibrated
	for _, p := range r.Pairs {
		d.Pairs = append(d.Pairs, storedPair{
			Norm:       p.Norm,
			Primal:     p.Primal,
			Dual:       p.Dual,
			KKT:        storedKKT{Balance: p.Balance, Feasibility: p.Feasibility, Slackness: p.Slackness},
			Iterations: p.Iterations,
			Slope:      p.Platt.Slope,
			Offset:     p.Platt.Offset,
		})
	}
}

func readSVM(d *description) *learn.SVMResult {
	r := &learn.SVMResult{Calibrated: d.Calibrated}
	for _, p := range d.Pairs {
		r.Pairs = append(r.Pairs, learn.SVMPair{
			Norm:        p.Norm,
			Primal:      p.Primal,
			Dual:        p.Dual,
			Balance:     p.KKT.Balance,
			Feasibility: p.KKT.Feasibility,
			Slackness:   p.KKT.Slackness,
			Iterations:  p.Iterations,
			Platt:       learn.Sigmoid{Slope: p.Slope, Offset: p.Offset},
		})
	}
	return r
}

func writeKLR(r *learn.KLRResult, d *description) {
	d.Objective = r.Objective
	d.Gradient = r.Gradient
	d.Objectives = r.Objectives
	d.Norms = r.GradientNorms
}

func readKLR(d *description) *learn.KLRResult {
	return &learn.KLRResult{
		Objective:     d.Objective,
		Gradient:      d.Gradient,
		Objectives:    d.Objectives,
		GradientNorms: d.Norms,
	}
}

func writeKFD(r *learn.KFDResult, d *description) {
	d.Groups = r.Class
	d.Centres = r.Centres
	d.Eigenvalues = r.Quotients
}

func readKFD(d *description) *learn.KFDResult {
	return &learn.KFDResult{Class: d.Groups, Centres: d.Centres, Quotients: d.Eigenvalues}
}

func writePCA(r *learn.PCAResult, d *description) {
	d.Eigenvalues = r.Eigenvalues
	d.Objective = r.Total
}

func readPCA(d *description) *learn.PCAResult {
	return &learn.PCAResult{Eigenvalues: d.Eigenvalues, Total: d.Objective}
}

func writeKMeans(r *learn.KMeansResult, d *description) {
	d.Groups = r.Labels
	d.Objective = r.Inertia
}

func readKMeans(d *description) *learn.KMeansResult {
	return &learn.KMeansResult{Labels: d.Groups, Inertia: d.Objective}
}
