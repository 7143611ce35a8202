package kml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// landmarks is the span of some training rows. With LLᵀ their Gram matrix, the
// features φ(x) = L⁻¹k(landmarks, x) are orthonormal coordinates of that span.
// No method holds the features of more than a block of rows.
type landmarks struct {
	orthonormal
	t     *training
	rows  []int
	basis frame
	L     *linalg.Sym

	// blur is the squared length of the directions that rounding hides or distorts,
	// where a landmark is dropped or nearly so. It is 0 if none is.
	blur float64
}

// drawLandmarks draws the rows.
func (t *training) drawLandmarks() []int {
	requireAtLeast("Landmarks", t.Landmarks, 1)
	return newRand(t.Seed).Perm(t.n)[:min(t.Landmarks, t.n)]
}

// landmarks draws the rows, and drops those that the others already span.
func (t *training) landmarks(poll linalg.Poll) *landmarks {
	drawn := t.drawLandmarks()
	p := t.factorize(t.method.name, drawn, poll)
	if len(p.Pivots) == 0 {
		failf("the kernel %s is 0 on every landmark; use more landmarks or another kernel", t.kernel.label)
	}
	rows := seq.Pick(drawn, p.Pivots)
	l := &landmarks{t: t, rows: rows, basis: t.kernel.frame(t.x.pick(rows)), L: p.Triangle()}
	rounding := epsilon * maxAbs(l.basis.diagonal())
	if len(rows) < len(drawn) || square(floats.Min(l.L.Diagonal())) < 1e5*rounding {
		l.blur = max(maxAbs(p.Residual), rounding)
	}
	return l
}

// landmarksFor returns the span in which to fit a model with the penalty λ: either the
// landmarks or, where their Gram matrix would not do, a linear kernel's explicit features.
func (t *training) landmarksFor(λ float64) (*landmarks, *explicit) {
	if t.hasFaintFeature() {
		return nil, t.explicit()
	}
	l := t.landmarks(part(t.poll, 0, 0.05))
	// Large kernel values can blur directions that the penalty would let the model use. A
	// bounded kernel has none: there the landmarks that are kept are simply the approximation.
	if t.kernel.bounded || l.blur*floats.Max(t.weights) <= worstError*λ {
		return l, nil
	}
	x := t.explicit()
	if x == nil {
		t.diagonal() // a value that overflows is the plainer fault
		failIllConditioned(t.method.name)
	}
	return nil, x
}

// requireEvaluable fails if the coefficients of ⟨θ, φ(·)⟩ cancel so much that its
// values, which should have the given size, are lost in rounding.
func (l *landmarks) requireEvaluable(θ []float64, size float64) {
	if !(roundingError(l.basis.diagonal(), l.coefficients(θ)) <= worstError*size) {
		failIllConditioned(l.t.method.name)
	}
}

// coefficients returns the α with Σ αⱼ k(landmarkⱼ, ·) = ⟨θ, φ(·)⟩.
func (l *landmarks) coefficients(θ []float64) []float64 {
	α := slices.Clone(θ)
	l.L.Backward(α)
	return α
}

// term returns ⟨θ, φ(·)⟩ + bias over the training rows.
func (l *landmarks) term(θ []float64, bias float64) term {
	return sparseTerm(l.rows, l.coefficients(θ), bias)
}

// slopes turns derivatives by θ into derivatives by the coefficients, in the
// order of the training rows.
func (l *landmarks) slopes(byθ []float64) []float64 {
	out := make([]float64, len(byθ))
	for k, j := range seq.Argsort(l.rows) {
		out[k] = simd.Dot(l.L.Row(j), byθ)
	}
	return out
}

func (l *landmarks) values(θ, _ linalg.Matrix) linalg.Matrix {
	terms := make([]term, θ.Rows)
	for c := range terms {
		terms[c].Coef = l.coefficients(linalg.Row(θ, c))
	}
	return l.basis.values(terms, l.t.frame, part(l.t.poll, 0, 0))
}

func (l *landmarks) pull(r linalg.Matrix) linalg.Matrix {
	terms := make([]term, r.Rows)
	for c := range terms {
		terms[c].Coef = linalg.Row(r, c)
	}
	θ := l.t.values(terms, l.basis, part(l.t.poll, 0, 0))
	for _, row := range linalg.Rows(θ) {
		l.L.Forward(row)
	}
	return θ
}

// pullResiduals returns Σ wᵢrᵢ(φᵢ − μ) for rᵢ = tᵢ − ⟨θ, φᵢ − μ⟩, in one pass over the rows.
func (l *landmarks) pullResiduals(θ, μ, targets []float64) []float64 {
	const parts, height = 16, 2 * simd.TileRows // each part has its own sum
	m, t, all := l.L.N, l.t, seq.UpTo(l.t.n)
	α, offset, fill := l.coefficients(θ), simd.Dot(θ, μ), l.basis.bind(seq.UpTo(m))
	sums := linalg.NewMatrix(parts, m+1)
	parallel.ForSized(parts, t.work(t.n*m), func(part int) {
		K, sum, pulls := linalg.NewMatrix(height, m), linalg.Row(sums, part), make([]float64, height)
		values := linalg.Rows(K)
		for rows := range slices.Chunk(all[part*t.n/parts:(part+1)*t.n/parts], height) {
			t.poll(0)
			fill(K.Data, K.Stride, t.frame, rows, 0, m)
			for r, i := range rows {
				pulls[r] = t.weights[i] * (targets[i] - (simd.Dot(α, values[r]) - offset))
				sum[m] += pulls[r]
			}
			simd.Combine(pulls, values[:len(rows)], 0, sum[:m])
		}
	})
	total := make([]float64, m+1)
	linalg.AddRows(total, linalg.Rows(sums), repeat(1, parts))
	l.L.Forward(total)
	simd.Axpy(-total[m], μ, total)
	return total[:m]
}

// inverse estimates the Hessian from rows drawn in proportion to their weights.
func (l *landmarks) inverse(w []float64, ridge float64) inverseHessian {
	rows, weights := seq.UpTo(len(w)), w
	if most := 8 * l.L.N; len(w) > 2*most {
		rows, weights = nil, nil
		stride, passed := simd.Sum(w)/float64(most), 0.0
		for i, v := range w {
			if hits := math.Floor((passed+v)/stride) - math.Floor(passed/stride); hits > 0 {
				rows, weights = append(rows, i), append(weights, hits*stride)
			}
			passed += v
		}
	}
	H := linalg.NewSym(l.L.N)
	l.blocks(rows, true, part(l.t.poll, 0, 0), func(at int, Φ linalg.Matrix) {
		l.addScatter(H, Φ, nil, squareRoots(weights[at:at+Φ.Cols]), func(int, []float64) {})
	})
	return blockInverse(H, w, ridge, part(l.t.poll, 0, 0))
}

// blocks calls use with the features of rows[at:], a block at a time, one column a
// training row. Unless whitened, they are the plain kernel values.
func (l *landmarks) blocks(rows []int, whitened bool, poll linalg.Poll, use func(at int, Φ linalg.Matrix)) {
	const width = 8 * blockColumns
	m, all := l.L.N, seq.UpTo(l.L.N)
	cancel := part(l.t.poll, 0, 0)         // reports no progress
	buffer := linalg.NewMatrix(m, width+8) // off multiples of 4096 bytes
	for at := 0; at < len(rows); at += width {
		poll(float64(at) / float64(len(rows)))
		some := rows[at:min(at+width, len(rows))]
		if !whitened {
			Φ := linalg.View(buffer, 0, 0, m, len(some))
			l.basis.cross(Φ, all, l.t.frame, some, cancel)
			use(at, Φ)
			continue
		}
		Φ := linalg.Matrix{Rows: len(some), Cols: m, Stride: m, Data: buffer.Data}
		l.t.cross(Φ, some, l.basis, all, cancel)
		l.L.SolveRows(Φ, cancel)
		use(at, linalg.Transpose(Φ))
	}
}

// addScatter adds Σ wᵢ(φᵢ − centre)(φᵢ − centre)ᵀ to S, over the columns of Φ, which
// it replaces by √wᵢ(φᵢ − centre). centre may be nil. It shows each new row to see
// while that is in the cache.
func (l *landmarks) addScatter(S *linalg.Sym, Φ linalg.Matrix, centre, roots []float64, see func(j int, row []float64)) {
	even, ones := floats.Min(roots) == 1 && floats.Max(roots) == 1, repeat(1, Φ.Cols)
	parallel.ForSized(Φ.Rows, 8*Φ.Rows*Φ.Cols, func(j int) {
		row := linalg.Row(Φ, j)
		if centre != nil {
			simd.Axpy(-centre[j], ones, row)
		}
		if !even {
			floats.Mul(row, roots)
		}
		see(j, row)
	})
	S.AddOuter(1, Φ, part(l.t.poll, 0, 0))
}

func squareRoots(values []float64) []float64 {
	roots := slices.Clone(values)
	each(math.Sqrt)(roots)
	return roots
}

// moments returns the weighted mean μ of the features, their scatter
// Σ wᵢ(φᵢ − μ)(φᵢ − μ)ᵀ, and Σ wᵢtᵢφᵢ for targets whose weighted sum is 0.
func (l *landmarks) moments(targets []float64, whitened bool, poll linalg.Poll) (μ []float64, S *linalg.Sym, pulled []float64) {
	m, t := l.L.N, l.t
	S, pulled = linalg.NewSym(m), make([]float64, m)
	offset := make([]float64, m) // of the true mean from the first block's, about which the sums are taken
	l.blocks(seq.UpTo(t.n), whitened, poll, func(at int, Φ linalg.Matrix) {
		for j := len(μ); j < m; j++ {
			μ = append(μ, simd.Sum(linalg.Row(Φ, j))/float64(Φ.Cols))
		}
		roots := squareRoots(t.weights[at : at+Φ.Cols])
		scaled := floats.MulTo(make([]float64, Φ.Cols), roots, targets[at:at+Φ.Cols])
		l.addScatter(S, Φ, μ, roots, func(j int, row []float64) {
			offset[j] += simd.Dot(row, roots)
			pulled[j] += simd.Dot(row, scaled)
		})
	})
	total := floats.Sum(t.weights)
	S.AddOuter(-1/total, linalg.Matrix{Rows: m, Cols: 1, Stride: 1, Data: offset}, nil)
	simd.Axpy(1/total, offset, μ)
	if whitened {
		return μ, S, pulled
	}
	l.L.Forward(μ)
	l.L.Forward(pulled)
	D := S.Dense()
	l.L.SolveRows(D, part(poll, 1, 1))
	D = linalg.Transpose(D)
	l.L.SolveRows(D, part(poll, 1, 1))
	return μ, linalg.SymOf(D), pulled
}

// lateWhiteningError estimates the error in the scatter if the plain kernel values
// are summed and whitened afterwards, which halves the work but magnifies rounding
// by the inverse of the landmarks' least eigenvalue.
func (l *landmarks) lateWhiteningError() float64 {
	m, random := l.L.N, newRand(0)
	v, magnification := make([]float64, m), 0.0
	for j := range v {
		v[j] = random.NormFloat64()
	}
	for range 4 {
		floats.Scale(1/floats.Norm(v, 2), v)
		v = l.L.Solve(v)
		magnification = floats.Norm(v, 2)
	}
	typical := 0.0
	l.blocks(spread(l.t.n, blockColumns), false, unwatched, func(_ int, Φ linalg.Matrix) {
		for _, row := range linalg.Rows(Φ) {
			typical += stat.PopVariance(row, nil) / float64(m)
		}
	})
	return 4 * epsilon * math.Sqrt(float64(m)) * typical * floats.Sum(l.t.weights) * magnification
}
