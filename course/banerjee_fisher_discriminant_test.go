package course

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/vec"
)

func TestFisherXOR(t *testing.T) {
	type answer = func(a, lambda float64) float64
	monomial := func(factor, power float64) answer {
		return func(a, lambda float64) float64 { return factor * math.Pow(a, power) / lambda }
	}
	answers[answer]{
		right: []answer{monomial(64, 8)},
		wrong: map[string]answer{
			"sums for means": monomial(256, 8),
			"one entry":      monomial(16, 8),
			"only a = 1":     monomial(64, 0),
			"not squared":    monomial(8, 4),
		},
		secrets: []string{"64a", "a⁸", "/λ"},
	}.test(t, "fisher-xor")
}

func TestFisherNormPenalty(t *testing.T) {
	type answer = func(k Kernel, X []Vec, y Vec, lambda float64, Z []Vec) Vec
	type mistakes struct{ penalisesCoefficients, ignoresScatter, centresOnAll, unscaled bool }
	with := func(m mistakes) answer {
		return func(k Kernel, X []Vec, y Vec, lambda float64, Z []Vec) Vec {
			n := len(X)
			size := map[float64]float64{}
			for _, label := range y {
				size[label]++
			}
			means := matrix.Build(n, n, func(i, j int) float64 { return (1 + y[i]*y[j]) / 2 / size[y[i]] })
			P := matrix.Sub(matrix.Identity(n), means)
			K := k.Gram(X)
			e := vec.Map(y, func(label float64) float64 { return label / size[label] })
			alpha := matrix.Solve(matrix.AddDiagonal(matrix.Mul(P, K), lambda), e)
			if m.penalisesCoefficients {
				alpha = matrix.Solve(matrix.AddDiagonal(matrix.Mul(K, P, K), lambda), K.MulVec(e))
			}
			if m.ignoresScatter {
				alpha = e
			}
			v := K.MulVec(alpha)
			middle := vec.Dot(vec.Mul(y, e), v) / 2
			if m.centresOnAll {
				middle = vec.Mean(v)
			}
			scale := 2 / vec.Dot(e, v)
			if m.unscaled {
				scale = 1
			}
			values := matrix.MulVec(k.Cross(Z, X), alpha)
			return vec.Map(values, func(value float64) float64 { return scale * (value - middle) })
		}
	}
	answers[answer]{
		right: []answer{with(mistakes{})},
		wrong: map[string]answer{
			"N + λI":                 with(mistakes{penalisesCoefficients: true}),
			"the line of the means":  with(mistakes{ignoresScatter: true}),
			"zero at the mean point": with(mistakes{centresOnAll: true}),
			"not scaled":             with(mistakes{unscaled: true}),
		},
		secrets: []string{"PK", "Solve"},
	}.test(t, "fisher-norm-penalty")
}

func TestFisherThreshold(t *testing.T) {
	type set = datasets.Set[Vec, int]
	type answer = func(train, test set, fraction float64) float64
	right := func(train, test set, fraction float64) float64 {
		model := kml.KFD(kml.Linear()).Fit(train.X, train.Y)
		low := vec.Mean(model.Decision(train.Only(0).X))
		high := vec.Mean(model.Decision(train.Only(1).X))
		mistakes := 0.0
		for i, value := range model.Decision(test.X) {
			if (value > low+fraction*(high-low)) != (test.Y[i] == 1) {
				mistakes++
			}
		}
		return mistakes / float64(test.Len())
	}
	answers[answer]{
		right: []answer{right},
		wrong: map[string]answer{
			"always midway":  func(train, test set, _ float64) float64 { return right(train, test, 0.5) },
			"from class 1":   func(train, test set, f float64) float64 { return right(train, test, 1-f) },
			"accuracy":       func(train, test set, f float64) float64 { return 1 - right(train, test, f) },
			"training error": func(train, _ set, f float64) float64 { return right(train, train, f) },
			"fitted to test": func(_, test set, f float64) float64 { return right(test, test, f) },
		},
		secrets: []string{"high-low", "Only"},
	}.test(t, "fisher-threshold")
}

func TestFisherSeveralClasses(t *testing.T) {
	type answer = func(K *kml.Gram, y []int, q int, lambda float64) Vec
	type mistakes struct{ unweighted, uncentred, ignoresScatter bool }
	with := func(m mistakes) answer {
		return func(K *kml.Gram, y []int, q int, lambda float64) Vec {
			n := len(y)
			overall := K.MulVec(vec.Fill(n, 1/float64(n)))
			if m.uncentred {
				overall = vec.Fill(n, 0)
			}
			M := matrix.Diagonal(vec.Fill(n, 0))
			N := matrix.Mul(K, K)
			for c := range q {
				member := vec.Fill(n, 0)
				for i := range y {
					if y[i] == c {
						member[i] = 1
					}
				}
				size := vec.Sum(member)
				mean := vec.Scale(1/size, K.MulVec(member))
				N = matrix.Sub(N, matrix.Scale(size, matrix.Outer(mean, mean)))
				if m.unweighted {
					size = 1
				}
				offset := vec.Sub(mean, overall)
				M = matrix.Add(M, matrix.Scale(size, matrix.Outer(offset, offset)))
			}
			if m.ignoresScatter {
				N = matrix.Scale(0, N)
			}
			values, rows := matrix.Eigen(matrix.AddDiagonal(N, lambda))
			for j := range rows {
				rows[j] = vec.Scale(1/math.Sqrt(values[j]), rows[j])
			}
			B := kml.Dense(rows)
			quotients, _ := matrix.Eigen(matrix.Mul(B, M, B.T()))
			return quotients[:q-1]
		}
	}
	answers[answer]{
		right: []answer{with(mistakes{})},
		wrong: map[string]answer{
			"M without the sizes":        with(mistakes{unweighted: true}),
			"M without the overall mean": with(mistakes{uncentred: true}),
			"no N":                       with(mistakes{ignoresScatter: true}),
		},
		secrets: []string{"square root", "BMB"},
	}.test(t, "fisher-several-classes")
}
