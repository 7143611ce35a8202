package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/rkhs"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/bfgs"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// This file is the variational sparse GP of Titsias (2009), whose inducing points are the landmarks.
//
// With LLᵀ the landmarks' Gram matrix, A = L⁻¹K(landmarks, X) holds the rows' whitened features. With Λ the
// inverse of the noise, B = I + AΛAᵀ is the posterior precision of the weights of those features, and
// u = B⁻¹AΛt is their mean. The bound on the log likelihood is, for each target,
//
//	−½[n·log 2π − log|Λ| + log|B| + tᵀΛt − uᵀBu + tr Λ(K − AᵀA)].
//
// Each pass over the rows holds one block of them, so memory does not grow with their number.

// jitter is the share by which the diagonal of the landmarks' Gram matrix is raised. The inducing
// values then carry a little noise, under which the bound still holds.
const jitter = 1e-8

// sparseGP is the evidence of the sparse GP.
type sparseGP struct {
	gpData
	t         *Training
	landmarks []int
	points    sample.Sample // the landmarks
}

func newSparseGP(t *Training, data gpData, landmarks []int) sparseGP {
	m := len(landmarks)
	bytes := 20*linalg.SymBytes(m) + 3*8*float64(m)*nystromBlock
	require.Memory("GP with "+words.Count(m, "landmark"), bytes, "use fewer")
	points := data.X.Pick(landmarks)
	rkhs.RequirePSD("GP", t.kernel, t.kernel.Prepare(points).Gram(t.cancelOnly()), t.cancelOnly())
	return sparseGP{gpData: data, t: t, landmarks: landmarks, points: points}
}

// landmarkFactor returns the Cholesky factor of the landmarks' Gram matrix, with the jitter.
func landmarkFactor(basis kernel.Prepared, poll linalg.Poll) *linalg.Sym {
	L := basis.Gram(poll)
	for i := range L.N {
		L.Row(i)[i] = max(L.Row(i)[i]*(1+jitter), 0x1p-500) // a landmark may be 0 in feature space
	}
	err := linalg.Cholesky(L, poll)
	if err != nil {
		fail.Now("the landmarks' Gram matrix under %s cannot be factored; %s", basis.Kernel.Name(), require.ScaleFeatures)
	}
	return L
}

// variational is the posterior at one setting.
type variational struct {
	span       *nystrom
	precisions []float64   // Λ
	scatter    *linalg.Sym // AΛAᵀ
	root       *linalg.Sym // B's Cholesky factor
	u          [][]float64 // one a target

	misfit  float64 // Σ tᵀΛt − uᵀBu over the targets
	missing float64 // tr Λ(K − AᵀA), what the landmarks leave out
	bound   float64
}

func (e sparseGP) posterior(s setting, poll linalg.Poll) *variational {
	n, m := e.X.Len(), len(e.landmarks)
	rows := &Training{N: n, Points: s.kernel.Prepare(e.X), Poll: poll}
	v := &variational{span: &nystrom{t: rows, basis: s.kernel.Prepare(e.points)}, scatter: linalg.NewSym(m)}
	v.span.L = landmarkFactor(v.span.basis, rows.cancelOnly())
	logNoises := 0.0
	for _, share := range e.shares {
		v.precisions = append(v.precisions, 1/(s.noise*share))
		logNoises += math.Log(s.noise * share)
	}

	sides := linalg.NewMatrix(len(e.targets), m) // AΛt
	v.span.eachBlock(seq.UpTo(n), true, poll, func(at int, A linalg.Matrix) {
		roots := num.SquareRoots(v.precisions[at : at+A.Cols])
		v.span.addScatter(v.scatter, A, nil, roots, func(int, []float64) {})
		linalg.AddMul(sides, 1, e.weightedTargets(at, roots), A, true)
	})
	v.root = v.scatter.Clone()
	v.root.AddDiagonal(1)
	if !factorDefinite(v.root, rows.cancelOnly()) {
		failSingular(s.noise)
	}
	v.u = solveEach(v.root, linalg.Rows(sides))

	total := 0.0
	for c, targets := range e.targets {
		total += simd.Dot(num.Products(v.precisions, targets), targets)
		v.misfit -= simd.Dot(v.u[c], linalg.Row(sides, c))
	}
	v.misfit += total
	prior := simd.Dot(v.precisions, rows.Points.Diagonal())
	v.missing = prior - simd.Sum(v.scatter.Diagonal())
	if num.Epsilon*(prior+total) > worstError*float64(n) { // those differences have cancelled
		failSingular(s.noise)
	}
	logDeterminant := 0.0
	for _, d := range v.root.Diagonal() {
		logDeterminant += 2 * math.Log(d)
	}
	shared := float64(n)*math.Log(2*math.Pi) + logNoises + logDeterminant + v.missing
	v.bound = -(float64(len(e.targets))*shared + v.misfit) / 2
	return v
}

// weightedTargets returns each target from row at on, times the weights, one row a target.
func (e sparseGP) weightedTargets(at int, weights []float64) linalg.Matrix {
	out := linalg.NewMatrix(len(e.targets), len(weights))
	for c, targets := range e.targets {
		floats.MulTo(linalg.Row(out, c), weights, targets[at:at+len(weights)])
	}
	return out
}

func (e sparseGP) at(s setting, poll linalg.Poll) evaluation {
	v := e.posterior(s, poll)
	return evaluation{value: v.bound, gradient: func(d kernel.Derivatives) ([]float64, float64) { return e.gradient(v, d) }}
}

// gradient takes a second pass over the rows. For T targets, and β = L⁻ᵀu, the bound's derivatives are
//
//	by K(landmarks, X):          (Σ βtᵀ + [T·L⁻ᵀ(I − B⁻¹) − Σ βuᵀ]·A)·Λ
//	by K(landmarks, landmarks):  −½ L⁻ᵀ[T·(B + B⁻¹ − 2I) + Σ uuᵀ]L⁻¹
//	by k(xᵢ, xᵢ):                −½ T·Λᵢ
func (e sparseGP) gradient(v *variational, d kernel.Derivatives) (byKernel []float64, byLogNoise float64) {
	n, m := e.X.Len(), len(e.landmarks)
	count := float64(len(e.targets))
	inverse := v.root.Inverse(d.Poll)
	U := linalg.Transpose(sample.Matrix(v.u))
	R := v.span.L.InverseRoot(d.Poll) // L⁻ᵀ
	unwhiten := func(S *linalg.Sym) linalg.Matrix { return linalg.Mul(linalg.Mul(R, S.Dense(), false), R, true) }

	ofLandmarks := inverse.Map(func(i int, dst, row []float64) {
		floats.AddTo(dst, row, v.scatter.Row(i))
		dst[i]--
		floats.Scale(-count/2, dst)
	})
	ofLandmarks.AddOuter(-0.5, U, d.Poll)
	W := linalg.SymOf(unwhiten(ofLandmarks))
	for i := range m {
		W.Row(i)[i] *= 1 + jitter
	}
	byKernel = d.OfGram(e.points, W)
	floats.AddScaled(byKernel, -count/2, d.OfDiagonal(e.X, v.precisions))

	explained := inverse.Map(func(i int, dst, row []float64) {
		floats.ScaleTo(dst, -count, row)
		dst[i] += count
	})
	// M multiplies whitened features. With L⁻¹ folded into it, a wide kernel would leave no digit of the result.
	M := linalg.Mul(R, explained.Dense(), false)
	β := linalg.Mul(R, U, false)
	weights := linalg.NewMatrix(m, nystromBlock)
	v.span.eachBlock(seq.UpTo(n), true, d.Poll, func(at int, A linalg.Matrix) {
		residuals := e.weightedTargets(at, num.Repeat(1, A.Cols))
		linalg.AddMul(residuals, -1, linalg.Transpose(U), A, false)
		clear(weights.Data)
		block := linalg.View(weights, 0, 0, m, A.Cols)
		linalg.AddMul(block, 1, M, A, false)
		linalg.AddMul(block, 1, β, residuals, false)
		parallel.ForSized(m, 8*m*A.Cols, func(j int) { floats.Mul(linalg.Row(block, j), v.precisions[at:at+A.Cols]) })
		rows := seq.UpTo(at + A.Cols)[at:]
		floats.Add(byKernel, d.OfCross(e.points, e.X.Pick(rows), block))
	})

	squaredResiduals := v.misfit - simd.Dot(U.Data, U.Data) // weighted by Λ
	degrees := float64(m) - simd.Sum(inverse.Diagonal())
	return byKernel, (squaredResiduals + count*(v.missing+degrees-float64(n))) / 2
}

// tune runs the searches on a subsample, which finds the right hill at a fraction of the cost,
// and then climbs it with all the rows.
func (e sparseGP) tune(s *tuner, poll linalg.Poll) bfgs.Result {
	n := e.X.Len()
	size := max(8*len(e.landmarks), 2000)
	s.tol = 1e-7 * float64(n)
	if n <= 2*size {
		return s.best(poll)
	}
	sub := e
	sub.gpData = e.pick(seq.Distinct(num.NewRand(s.seed + 1).Perm(n)[:size]))
	s.evidence = sub
	s.tol = 1e-6 * float64(size)
	rough := s.best(progress.Part(poll, 0, 0.3))

	s.evidence = e
	s.tol = 1e-6 * float64(n)
	end := s.search(rough.X, progress.Part(poll, 0.3, 1))
	s.requireFound(end)
	end.Iterations += rough.Iterations
	return end
}

// fitSparseGP returns each target's posterior mean, and sets the result's likelihood and precision.
func fitSparseGP(
	t *Training, data gpData, landmarks []int, at setting, result *GPResult, poll linalg.Poll,
) (terms []kernel.Term) {
	v := newSparseGP(t, data, landmarks).posterior(at, poll)
	result.LogLikelihood = v.bound
	result.Precision = v.root
	for c, u := range v.u {
		β := v.span.coefficients(u)
		if !(roundingError(v.span.basis.Diagonal(), β) <= worstError*num.MaxAbs(data.targets[c])) {
			failSingular(at.noise)
		}
		terms = append(terms, kernel.Term{At: landmarks, Coef: β})
	}
	return terms
}
