package learn

import (
	"math"
	"reflect"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Ridge and the sparse GP need only a few sums over the rows' whitened features φ, which gp_sparse.go defines.
// This file keeps those sums, so that rows can come in blocks and from several machines.

// SumsResult is the Result of a model whose basis is the landmarks, and whose one term is 0.
// Its sums are taken about the means, so that they do not cancel.
type SumsResult struct {
	Count      int
	Mean       []float64   // of φ
	Scatter    *linalg.Sym // Σ (φ − mean)(φ − mean)ᵀ
	Cross      []float64   // Σ (φ − mean)(t − mean)
	TargetMean float64
	Squares    float64 // Σ (t − mean)²
	Prior      float64 // Σ k(x, x)

	factor func() *linalg.Sym // L; it is not stored, but computed on first use
}

// Kind implements Result.
func (*SumsResult) Kind() string { return "Sums" }

// Summary implements Result.
func (r *SumsResult) Summary(m *Model) [][]string {
	return [][]string{{"landmarks", strconv.Itoa(m.Basis.N)}}
}

// Consistent implements Result.
func (r *SumsResult) Consistent(m *Model) bool {
	n := m.Basis.N
	return m.isOneFunction() && r.Count >= 0 && len(r.Mean) == n && len(r.Cross) == n && r.Scatter != nil && r.Scatter.N == n
}

func (r *SumsResult) attach(m *Model) {
	r.factor = parallel.Lazy(func() *linalg.Sym { return landmarkFactor(m.Basis, progress.Ignore) })
}

// NewSums returns the sums over no rows.
func NewSums(k *kernel.Kernel, landmarks sample.Sample) *Model {
	m := landmarks.Len()
	require.Points("NewSums", m)
	require.Memory("sums over "+words.Count(m, "landmark"), 12*linalg.SymBytes(m)+24*float64(m)*nystromBlock, "use fewer")
	k = k.Learn(landmarks)
	rkhs.RequirePSD("NewSums", k, k.Prepare(landmarks).Gram(progress.Ignore), progress.Ignore)
	sums := &SumsResult{Mean: make([]float64, m), Scatter: linalg.NewSym(m), Cross: make([]float64, m)}
	model := Model{Learner: "Sums(" + k.Name() + ")", Rows: m, Support: seq.UpTo(m)}
	model.Solution = Solution{Terms: []kernel.Term{{Coef: make([]float64, m)}}, Result: sums}
	return model.over(k, landmarks.Clone())
}

func sumsOf(m *Model) *SumsResult { return m.Result.(*SumsResult) }

// span returns the landmarks' span, for the given rows.
func (r *SumsResult) span(m *Model, rows *Training) *nystrom {
	return &nystrom{t: rows, basis: m.Basis, L: r.factor()}
}

// AddToSums returns the sums of m, with more rows.
func AddToSums(m *Model, X sample.Sample, targets []float64) (sums *Model) {
	n := X.Len()
	if len(targets) != n {
		fail.Now("Add has %s but %s; give one for each point", words.Count(n, "point"), words.Count(len(targets), "target"))
	}
	if n == 0 {
		return m
	}
	require.Numbers("the target t", targets)
	progress.Run("Summing", func(poll linalg.Poll) {
		rows := &Training{N: n, Points: m.Basis.Kernel.Prepare(X), Weights: num.Repeat(1, n), Poll: poll}
		m.Basis.Admit(rows.Points)
		block := &SumsResult{Count: n, TargetMean: stat.Mean(targets, nil), Prior: simd.Sum(rows.Points.Diagonal())}
		centred := slices.Clone(targets)
		floats.AddConst(-block.TargetMean, centred)
		block.Squares = simd.Dot(centred, centred)
		moments := sumsOf(m).span(m, rows).moments([][]float64{centred}, false, poll)
		block.Mean, block.Scatter, block.Cross = moments.mean, moments.scatter, moments.cross[0]
		sums = withSums(m, block)
	})
	return sums
}

// MergeSums returns the sums over the rows of both.
func MergeSums(a, b *Model) *Model {
	const advice = "start every shard from one NewSums, or from its saved file"
	if a.Basis.N != b.Basis.N {
		fail.Now("the sums have %d and %d landmarks; %s", a.Basis.N, b.Basis.N, advice)
	}
	if !reflect.DeepEqual(a.Points.List, b.Points.List) {
		fail.Now("the sums have different landmarks; %s", advice)
	}
	// A name rounds its parameters, and kernels that agree on the landmarks may differ elsewhere. So both count.
	same := a.Basis.Kernel.Name() == b.Basis.Kernel.Name()
	for i := 0; same && i < a.Basis.N; i++ {
		same = a.Basis.At(i, a.Basis, i/2) == b.Basis.At(i, b.Basis, i/2)
	}
	if !same {
		fail.Now("the sums have different kernels, %s and %s; %s", a.Basis.Kernel.Name(), b.Basis.Kernel.Name(), advice)
	}
	return withSums(a, sumsOf(b))
}

// withSums returns a copy of m that has the other sums too, by the update of Chan, Golub and LeVeque (1979).
func withSums(m *Model, other *SumsResult) *Model {
	old := sumsOf(m)
	if other.Count == 0 {
		return m
	}
	r := &SumsResult{Count: old.Count + other.Count, Prior: old.Prior + other.Prior, factor: old.factor}
	share := float64(other.Count) / float64(r.Count)
	weight := share * float64(old.Count)
	shift := floats.SubTo(make([]float64, len(old.Mean)), other.Mean, old.Mean)
	targetShift := other.TargetMean - old.TargetMean

	r.Mean = floats.AddScaledTo(make([]float64, len(shift)), old.Mean, share, shift)
	r.TargetMean = old.TargetMean + share*targetShift
	r.Squares = old.Squares + other.Squares + weight*targetShift*targetShift
	r.Cross = floats.AddScaledTo(make([]float64, len(shift)), old.Cross, weight*targetShift, shift)
	floats.Add(r.Cross, other.Cross)
	r.Scatter = old.Scatter.Map(func(i int, dst, row []float64) { floats.AddTo(dst, row, other.Scatter.Row(i)) })
	r.Scatter.AddOuter(weight, linalg.AsColumn(shift), nil)
	if !num.Finite(r.Squares + r.Prior + r.Scatter.MaxAbs()) {
		fail.Now("the sums overflowed; scale the features and the targets")
	}

	merged := *m
	merged.Result = r
	merged.Rows = max(r.Count, m.Basis.N) // a file's Support must lie within its Rows
	return &merged
}

// modelOf returns the model ⟨θ, φ(·)⟩ + bias.
func (r *SumsResult) modelOf(m *Model, l Learner, θ []float64, bias float64, result Result) *Model {
	α := r.span(m, nil).coefficients(θ)
	size := math.Hypot(math.Sqrt(r.Squares/float64(r.Count)), r.TargetMean-bias)
	if !(roundingError(m.Basis.Diagonal(), α) <= worstError*size) {
		failInaccurateSums(l.Method.Traits().Name)
	}
	model := Model{Learner: l.Name(), Rows: m.Rows, Support: m.Support, Summed: true}
	model.Solution = Solution{Terms: []kernel.Term{{Coef: α, Bias: bias}}, Result: result}
	return model.over(m.Basis.Kernel, m.Points)
}

func failInaccurateSums(method string) {
	fail.Now("%s cannot be fitted accurately from these sums: the kernel's values are too large beside λ or the noise; "+
		"raise that, or centre and scale the features of the landmarks and of every block alike", method)
}

func (r *SumsResult) requireRows() {
	if r.Count == 0 {
		fail.Now("the sums have no rows; Add some, and keep what Add returns")
	}
}

// RidgeOfSums returns the ridge regression within the landmarks' span.
func RidgeOfSums(m *Model, λ float64) *Model {
	r := sumsOf(m)
	o := Ridge{Lambda: λ}
	o.Check()
	r.requireRows()
	L := r.Scatter.Clone()
	L.AddDiagonal(λ)
	if !factorDefinite(L, nil) {
		failInaccurateSums("Ridge")
	}
	θ := L.Solve(r.Cross)
	return r.modelOf(m, Setup{Kernel: m.Basis.Kernel}.With(o), θ, r.TargetMean-simd.Dot(θ, r.Mean), &RidgeResult{})
}

// GPOfSums returns the sparse GP. The formulas are those of gp_sparse.go, with the means put back into the sums.
func GPOfSums(m *Model, noise float64) *Model {
	r := sumsOf(m)
	require.Positive("the noise's variance", noise)
	r.requireRows()
	n := float64(r.Count)
	B := r.Scatter.Map(func(_ int, dst, row []float64) { floats.ScaleTo(dst, 1/noise, row) })
	B.AddOuter(n/noise, linalg.AsColumn(r.Mean), nil)
	missing := r.Prior/noise - simd.Sum(B.Diagonal())
	B.AddDiagonal(1)
	total := (r.Squares + n*r.TargetMean*r.TargetMean) / noise
	if !factorDefinite(B, nil) || num.Epsilon*(r.Prior/noise+total) > worstError*n {
		failInaccurateSums("GP")
	}
	side := num.Scaled(1/noise, r.Cross)
	simd.Axpy(n*r.TargetMean/noise, r.Mean, side)
	u := B.Solve(side)

	twice := n*math.Log(2*math.Pi*noise) + missing + total - simd.Dot(u, side) // minus twice the bound
	for _, d := range B.Diagonal() {
		twice += 2 * math.Log(d)
	}
	o := GP{Noise: noise, Landmarks: Landmarks{Use: true, Count: m.Basis.N}}
	result := &GPResult{Noise: noise, Scales: []float64{1}, LogLikelihood: -twice / 2, Landmarks: o.Landmarks, Precision: B}
	return r.modelOf(m, Setup{Kernel: m.Basis.Kernel}.With(o), u, 0, result)
}
