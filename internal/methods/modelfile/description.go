package modelfile

import "encoding/json"

// The structs in this file are the format. Add fields, but never rename one or change its meaning.

// description is the text section.
type description struct {
	Model      string
	Learner    string
	Rows       int
	Support    []int
	Summed     bool `json:",omitempty"`
	Terms      []storedTerm
	Classes    []int   `json:",omitempty"`
	Iterations int     `json:",omitempty"`
	Gap        float64 `json:",omitempty"`

	// Each kind of model uses some of these: see results.go.
	Objective   float64      `json:",omitempty"`
	Pairs       []storedPair `json:",omitempty"`
	Calibrated  bool         `json:",omitempty"`
	Objectives  []float64    `json:",omitempty"`
	Norms       []float64    `json:",omitempty"`
	Gradient    []float64    `json:",omitempty"`
	Groups      []int        `json:",omitempty"`
	Centres     [][]float64  `json:",omitempty"`
	Eigenvalues []float64    `json:",omitempty"`
	Noise       float64      `json:",omitempty"`
	Scale       float64      `json:",omitempty"`
	storedGP

	Correlations []float64   `json:",omitempty"` // of CCA
	Sums         *storedSums `json:",omitempty"`

	Shifted   *storedShift `json:",omitempty"`
	PointType string
	Kernel    storedKernel
	Basis     storedPoints
	Probe     []float64 `json:",omitempty"`
	Source    *Source   `json:",omitempty"`
}

type storedTerm struct {
	At   []int `json:",omitempty"`
	Coef []float64
	Bias float64
}

type storedPair struct {
	Norm, Primal, Dual float64
	KKT                storedKKT
	Iterations         int
	Slope, Offset      float64
}

type storedKKT struct{ Balance, Feasibility, Slackness float64 }

type storedShift struct {
	Origins []storedSparse
	Biases  []float64
	Weights [][]float64 `json:",omitempty"`
}

type storedSparse struct {
	Index []int
	Value []float64
}

type storedKernel struct {
	Kind        string
	Name        string             `json:",omitempty"`
	Numbers     []float64          `json:",omitempty"`
	Parts       []storedKernel     `json:",omitempty"`
	Anchor      *storedPoints      `json:",omitempty"`
	Constraints []storedConstraint `json:",omitempty"`
}

type storedConstraint struct {
	Number  int
	Fixed   bool `json:",omitempty"`
	Limited bool `json:",omitempty"`

	// JSON has no infinity, so an infinite limit is left out.
	Min, Max *float64 `json:",omitempty"`
}

// storedPoints holds vectors in the section of numbers, strings as bytes, and other points as JSON.
type storedPoints struct {
	Offset, Count, Width int             `json:",omitempty"`
	Strings              [][]byte        `json:",omitempty"`
	Values               json.RawMessage `json:",omitempty"`
}
