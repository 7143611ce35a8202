package kml_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// Each learner on hundreds of hostile little problems, against its optimality
// conditions, which are solved here in 320 bits or on explicit features. A fit is
// either right or refused. For a larger sweep:
//
//	go test ./kml -run Differential -problems 20000 -timeout 2h

// drawLandmarks returns a number of landmarks, and a function that gives the Gram
// matrix within the span that a model on them must be optimal in.
func (p *problem) drawLandmarks() (m int, within func(kept []vec) exactMatrix) {
	if p.random.IntN(3) == 0 && !p.bounded { // no row may be dropped that matters
		return p.n, func([]vec) exactMatrix { return p.K }
	}
	return 1 + p.random.IntN(p.n), func(kept []vec) exactMatrix {
		return p.K.projected(slices.DeleteFunc(seq.UpTo(p.n), func(i int) bool {
			return !slices.ContainsFunc(kept, func(x vec) bool { return slices.Equal(x, p.X[i]) })
		}))
	}
}

// ridgeTruth solves (K + λW⁻¹)α + b1 = t and 1ᵀα = 0, and returns the predictions at all the points.
func (p *problem) ridgeTruth(K exactMatrix, w vec) vec {
	L := K.centred(p.n).factorPlus(mapped(w, func(w float64) float64 { return p.λ / w }))
	targets := L.forward(mapped(p.t, exactly))
	ones := L.forward(slices.Repeat([]exact{exactly(1)}, p.n))
	b := div(exactDot(ones, targets), exactDot(ones, ones))
	return mapped(K.centred(p.n), func(row []exact) float64 {
		k := L.forward(row)
		return rounded(add(sub(exactDot(k, targets), mul(b, exactDot(k, ones))), b))
	})
}

// featureCondition is the condition of a learner that can turn to a linear kernel's
// features, where rounding is magnified only by its square root.
func (p *problem) featureCondition() float64 {
	if p.linear {
		return math.Sqrt(p.shiftedCondition()) / 1e3
	}
	return p.shiftedCondition()
}

// landmarkCondition is the same with landmarks, whose span is not shifted.
func (p *problem) landmarkCondition() float64 {
	if p.linear {
		return p.featureCondition()
	}
	return p.condition(p.K)
}

func TestDifferentialRidge(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		m := kml.Ridge(p.k).Lambda(p.λ).Weights(p.w).Fit(p.X, p.t)
		if j.accepts(m.Err(), p.featureCondition()) {
			j.within("a prediction", m.Predict(p.all), p.ridgeTruth(p.K, p.w), allowance(p.shiftedCondition())*extent(p.t))
		}
	})
}

func TestDifferentialLeaveOneOut(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		var got vec
		err := kml.Try(func() { got = kml.Ridge(p.k).Lambda(p.λ).Weights(p.w).LeaveOneOut(p.X, p.t) })
		if !j.accepts(err, p.shiftedCondition()) {
			return
		}
		i, w := p.random.IntN(p.n), slices.Clone(p.w)
		w[i] = 1e-80
		want := p.ridgeTruth(p.K, w)[i]
		size := max(extent(p.t), math.Abs(want-p.t[i]))
		j.within("a prediction", got[i:i+1], vec{want}, allowance(p.shiftedCondition())*size)
	})
}

func TestDifferentialRidgeOnLandmarks(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		landmarks, within := p.drawLandmarks()
		m := kml.Ridge(p.k).Lambda(p.λ).Weights(p.w).Landmarks(landmarks).Fit(p.X, p.t)
		if j.accepts(m.Err(), p.landmarkCondition()) && largest(m.Coef()) > 0 { // f = 0 names no landmarks
			want := p.ridgeTruth(within(m.Function().Points()), p.w)
			j.within("a prediction", m.Predict(p.all), want, max(1e-5, allowance(p.condition(p.K)))*extent(p.t))
		}
	})
}

func TestDifferentialGP(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		p.w = slices.Repeat(vec{1}, p.n)
		if p.random.IntN(8) == 0 {
			p.λ = 0
		}
		m := kml.GP(p.k).Noise(p.λ).Fit(p.X, p.t)
		if !j.accepts(m.Err(), p.condition(p.K)) {
			return
		}
		L := p.K.factorPlus(slices.Repeat(vec{p.λ}, p.n))
		if L == nil {
			j.Errorf("%s: a singular covariance was accepted", j.name)
			return
		}
		targets, share := L.forward(mapped(p.t, exactly)), allowance(p.condition(p.K))
		likelihood := -rounded(exactDot(targets, targets))/2 - float64(p.n)*math.Log(2*math.Pi)/2
		for i, row := range L {
			likelihood -= math.Log(rounded(row[i]))
		}
		var mean, variance, prior vec
		for i, row := range p.K {
			k := L.forward(row)
			mean = append(mean, rounded(exactDot(k, targets)))
			variance = append(variance, rounded(sub(row[i], exactDot(k, k))))
			prior = append(prior, rounded(row[i]))
		}
		j.within("the mean", m.Predict(p.all), mean, share*max(largest(p.t), largest(mean)))
		j.within("the variance", m.Variance(p.all), variance, share*largest(variance)+1e-13*largest(prior))
		j.within("the likelihood", vec{m.LogLikelihood()}, vec{likelihood}, share*(math.Abs(likelihood)+float64(p.n)))
		j.atMost("minus the least variance", -mat.Min(mat.NewDiagDense(p.n, diagonalOf(m.Covariance(p.X)))), 0)
	})
}

func diagonalOf(A mat.Matrix) vec {
	n, _ := A.Dims()
	return mapped(seq.UpTo(n), func(i int) float64 { return A.At(i, i) })
}

// logisticTruth minimises KLR's objective on explicit features, by Newton's method with
// the whole Hessian. It returns the minimum, and the probabilities at all the points.
func (p *problem) logisticTruth(K exactMatrix) (minimum float64, proba []vec) {
	Φ := mapped(p.features(K), func(φ vec) vec { return append(φ, 1) }) // the last coordinate is the bias
	width := len(Φ[0])
	λ := p.λ
	if p.classes == 2 { // the scores ±f/2 have half of f's squared norm
		λ *= 2
	}
	evaluate := func(θ vec) (objective float64, proba []vec) {
		for c := range p.classes {
			f := θ[c*width:][:width-1]
			objective += λ * floats.Dot(f, f)
		}
		for i, φ := range Φ {
			scores := mapped(seq.UpTo(p.classes), func(c int) float64 { return floats.Dot(θ[c*width:][:width], φ) })
			top := floats.MaxIdx(scores)
			floats.AddConst(-scores[top], scores)
			odds := mapped(scores, math.Exp)
			proba = append(proba, floats.ScaleTo(make(vec, p.classes), 1/floats.Sum(odds), odds))
			if i < p.n {
				odds[top] = 0
				objective += p.w[i] * (math.Log1p(floats.Sum(odds)) - scores[p.y[i]])
			}
		}
		return objective, proba
	}
	θ := make(vec, p.classes*width)
	minimum, proba = evaluate(θ)
	for range 500 {
		step := p.logisticStep(Φ, θ, proba, λ)
		before := minimum
		for length := 1.0; length > 1e-9 && minimum == before; length /= 2 {
			trial := floats.AddScaledTo(make(vec, len(θ)), θ, -length, step)
			if value, at := evaluate(trial); value < minimum {
				θ, minimum, proba = trial, value, at
			}
		}
		if before-minimum <= 1e-15*minimum {
			break
		}
	}
	return minimum, proba
}

// logisticStep returns H⁻¹g for the softmax loss with the penalty λ.
func (p *problem) logisticStep(Φ []vec, θ vec, proba []vec, λ float64) vec {
	width := len(Φ[0])
	g, H := make(vec, len(θ)), mat.NewSymDense(len(θ), nil)
	for a := range θ {
		if a%width < width-1 {
			g[a] = 2 * λ * θ[a]
			H.SetSym(a, a, 2*λ)
		}
	}
	// Written with one term for each pair of classes, neither derivative cancels.
	for i, φ := range Φ[:p.n] {
		for c := range p.classes {
			for d := range p.classes {
				difference := make(vec, len(θ))
				floats.Add(difference[c*width:][:width], φ)
				floats.Sub(difference[d*width:][:width], φ)
				if d == p.y[i] {
					floats.AddScaled(g, p.w[i]*proba[i][c], difference)
				}
				if c < d {
					H.SymRankOne(H, p.w[i]*proba[i][c]*proba[i][d], mat.NewVecDense(len(θ), difference))
				}
			}
		}
	}
	for a := range θ { // one shift of all the classes changes nothing, so H is singular
		H.SetSym(a, a, H.At(a, a)*(1+1e-13)+1e-300)
	}
	var factor mat.Cholesky
	factor.Factorize(H)
	step := mat.NewVecDense(len(θ), nil)
	_ = factor.SolveVecTo(step, mat.NewVecDense(len(θ), g)) // it only warns of the features' scales
	return step.RawVector().Data
}

func (j judge) logistic(p *problem, m *kml.KLRModel[vec], K exactMatrix, condition float64) {
	j.Helper()
	minimum, proba := p.logisticTruth(K)
	share := max(1e-5, allowance(condition))
	j.within("the objective", vec{m.Objective()}, vec{minimum}, share*minimum/10)
	j.within("a probability", flat(m.Proba(p.X)), flat(proba[:p.n]), share)
}

func TestDifferentialKLR(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		m := kml.KLR(p.k).Lambda(p.λ).Weights(p.w).Fit(p.X, p.y)
		if j.accepts(m.Err(), p.featureCondition()) {
			j.logistic(p, m, p.K, p.shiftedCondition())
		}
	})
}

func TestDifferentialKLROnLandmarks(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		p.y, p.classes = mapped(p.y, func(c int) int { return min(c, 1) }), 2 // so that Function names the landmarks
		landmarks, within := p.drawLandmarks()
		m := kml.KLR(p.k).Lambda(p.λ).Weights(p.w).Landmarks(landmarks).Fit(p.X, p.y)
		if j.accepts(m.Err(), p.landmarkCondition()) && largest(m.Coef()) > 0 {
			j.logistic(p, m, within(m.Function().Points()), p.condition(p.K))
		}
	})
}

func TestDifferentialKFD(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		p.w = slices.Repeat(vec{1}, p.n)
		condition := p.condition(p.K) * p.condition(p.K) * p.λ // N is made of K's squares
		m := kml.KFD(p.k).Lambda(p.λ).Fit(p.X, p.y)
		if !j.accepts(m.Err(), math.Sqrt(condition)) {
			return
		}
		// means[c][i] is the mean of k(xᵢ, ·) over the class c.
		means, sizes := make(exactMatrix, p.classes), make(vec, p.classes)
		for c := range means {
			rows := slices.DeleteFunc(seq.UpTo(p.n), func(i int) bool { return p.y[i] != c })
			sizes[c] = float64(len(rows))
			means[c] = mapped(p.K[:p.n], func(row []exact) exact { return exactMean(seq.Pick(row, rows)) })
		}
		within := mapped(seq.UpTo(p.n), func(i int) []exact {
			return mapped(seq.UpTo(p.n), func(k int) exact { return sub(p.K[i][k], means[p.y[k]][i]) })
		})
		N := symmetricOf(p.n, func(a, b int) exact { return exactDot(within[a], within[b]) })
		L := N.factorPlus(slices.Repeat(vec{p.λ}, p.n))
		if L == nil {
			j.Errorf("%s: a singular scatter was accepted", j.name)
			return
		}

		// The quotients are the eigenvalues of Bᵀ(N + λI)⁻¹B, where M = BBᵀ.
		between := mapped(seq.UpTo(p.classes), func(c int) []exact {
			return L.forward(mapped(seq.UpTo(p.n), func(i int) exact {
				return mul(exactly(math.Sqrt(sizes[c])), sub(means[c][i], exactMean(p.K[i][:p.n])))
			}))
		})
		var eigen mat.EigenSym
		products := table(between, func(a, b []exact) float64 { return rounded(exactDot(a, b)) })
		eigen.Factorize(mat.NewSymDense(p.classes, products), false)
		want := eigen.Values(nil)[1:]
		slices.Reverse(want)
		if p.classes == 2 { // M is then (μ₂ − μ₁)(μ₂ − μ₁)ᵀ
			want[0] *= float64(p.n) / (sizes[0] * sizes[1])
		}
		j.within("a quotient", m.Eigenvalues(), want, max(1e-3, allowance(condition))*want[0]+1e-20)
	})
}

// principal checks a PCA, of so many copies of each row, against the singular values of the centred features.
func (j judge) principal(p *problem, m *kml.PCAModel[vec], copies int) {
	j.Helper()
	share := allowance(p.offsetCondition())
	Φ := kml.Dense(p.features(p.K)[:p.n])
	var svd mat.SVD
	svd.Factorize(Φ, mat.SVDNone)
	got := m.Eigenvalues()
	floats.Scale(1/float64(copies), got)
	want := append(mapped(svd.Values(nil), func(σ float64) float64 { return σ * σ }), make(vec, p.n)...)[:len(got)]
	for c, λ := range want {
		amount := share * want[0]
		if p.linear { // even the small eigenvalues must be right
			amount = 1e-5*λ + 1e-20*want[0]
		}
		j.within("an eigenvalue", got[c:c+1], want[c:c+1], amount)

		// The training rows' coordinates z have the squared length λ, and ΦΦᵀz = λz.
		z := mat.NewVecDense(p.n, kml.Column(m.Transform(p.X), c))
		var direction, image mat.VecDense
		direction.MulVec(Φ.T(), z)
		image.MulVec(Φ, &direction)
		image.AddScaledVec(&image, -λ, z)
		j.within("a squared length", vec{mat.Dot(z, z)}, want[c:c+1], amount)
		j.atMost("an eigenvector's residual", image.Norm(2), math.Sqrt(share)*math.Pow(want[0], 1.5))
	}
}

// offsetCondition returns how many times larger the kernel's values are than their differences.
func (p *problem) offsetCondition() float64 {
	if p.linear {
		return 1
	}
	return p.condition(p.K) / p.condition(p.K.centred(p.n))
}

func TestDifferentialPCA(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		m := kml.PCA(p.k).Components(1 + p.random.IntN(4)).Fit(p.X)
		if j.accepts(m.Err(), p.offsetCondition()) {
			j.principal(p, m, 1)
		}
	})
}

func TestDifferentialPCAOnLandmarks(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		m := kml.PCA(p.k).Components(1 + p.random.IntN(4)).Landmarks(p.n).Fit(p.X)
		if j.accepts(m.Err(), p.offsetCondition()) {
			j.principal(p, m, 1)
		}
	})
}

func TestDifferentialKMeans(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		m := kml.KMeans(p.k).Clusters(2).Fit(p.X)
		if !j.accepts(m.Err(), p.offsetCondition()) {
			return
		}
		Φ, labels := p.features(p.K)[:p.n], m.Labels()
		centres := mapped(seq.UpTo(2), func(c int) vec {
			members := mapped(labels, func(label int) float64 { return float64(1 - (label ^ c)) })
			return mapped(seq.UpTo(len(Φ[0])), func(d int) float64 { return stat.Mean(kml.Column(Φ, d), members) })
		})
		amount := allowance(p.offsetCondition()) * floats.Dot(flat(Φ), flat(Φ))
		inertia := 0.0
		for i, predicted := range m.Predict(p.X) {
			distances := mapped(centres, func(μ vec) float64 { return math.Pow(floats.Distance(Φ[i], μ, 2), 2) })
			inertia += distances[labels[i]]
			j.atMost("a row's distance from its centre", distances[labels[i]], floats.Min(distances)+amount)
			j.atMost("a row's distance from its predicted centre", distances[predicted], floats.Min(distances)+amount)
		}
		j.within("the inertia", vec{m.Inertia()}, vec{inertia}, amount)
	})
}

// Repeating every row, with a share of its weight, keeps the answer. It also makes the
// problem large enough for conjugate gradients without factors, Lanczos's method,
// and the SVM's check on a sample of rows.
func TestDifferentialRepeatedRows(t *testing.T) {
	eachProblem(t, func(j judge, p *problem) {
		if p.random.IntN(8) > 0 {
			return
		}
		times := 1 + 400/p.n
		X, w := slices.Repeat(p.X, times), slices.Repeat(p.w, times)
		floats.Scale(1/float64(times), w)

		klr := kml.KLR(p.k).Lambda(p.λ).Weights(w).Fit(X, slices.Repeat(p.y, times))
		if j.accepts(klr.Err(), p.featureCondition()) {
			j.logistic(p, klr, p.K, p.shiftedCondition())
		}

		pca := kml.PCA(p.k).Components(4).Fit(X)
		if j.accepts(pca.Err(), p.offsetCondition()) {
			j.principal(p, pca, times)
		}

		signs := p.firstPair()
		svm := kml.SVM(p.k).C(1/p.λ).Weights(w).MaxIterations(200_000).Fit(X, slices.Repeat(p.y, times))
		if j.accepts(svm.Err(), p.shiftedCondition()) {
			β := make(vec, p.n)
			for copies := range slices.Chunk(svm.Coef(), p.n) {
				floats.Add(β, copies)
			}
			j.optimal(p.marginProgramme(signs, 1/p.λ), β, svm.Decision(p.X), machineTolerance(1e-3, p.shiftedCondition()))
		}
	})
}
