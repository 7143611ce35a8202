package kml_test

import (
	"math"
	"math/big"
)

// Linear algebra with 320 bits, so that the differential tests' expected values
// owe nothing to the library or to float64.

type (
	exact       = *big.Float
	exactMatrix [][]exact
)

const exactBits = 320

func exactly(v float64) exact { return new(big.Float).SetPrec(exactBits).SetFloat64(v) }

func rounded(a exact) float64 {
	v, _ := a.Float64() // the second result only says which way it was rounded
	return v
}

func add(a, b exact) exact { return new(big.Float).Add(a, b) }
func sub(a, b exact) exact { return new(big.Float).Sub(a, b) }
func mul(a, b exact) exact { return new(big.Float).Mul(a, b) }
func div(a, b exact) exact { return new(big.Float).Quo(a, b) }

func exactDot(x, z []exact) exact {
	sum := exactly(0)
	for i := range x {
		sum.Add(sum, mul(x[i], z[i]))
	}
	return sum
}

func exactMean(x []exact) exact {
	sum := exactly(0)
	for _, v := range x {
		sum.Add(sum, v)
	}
	return div(sum, exactly(float64(len(x))))
}

// exactDecay returns exp(−a), for a ≥ 0, as a short Taylor series squared many times.
func exactDecay(a exact) exact {
	if rounded(a) > 200 {
		return exactly(0)
	}
	const halvings = 24
	x := mul(a, exactly(-math.Ldexp(1, -halvings)))
	sum, term := exactly(1), exactly(1)
	for n := 1; n < 12; n++ {
		term = div(mul(term, x), exactly(float64(n)))
		sum.Add(sum, term)
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// symmetricOf returns the symmetric n×n matrix with the given entries.
func symmetricOf(n int, entry func(i, j int) exact) exactMatrix {
	A := make(exactMatrix, n)
	for i := range A {
		A[i] = make([]exact, n)
		for j := range i + 1 {
			A[i][j] = entry(i, j)
			A[j][i] = A[i][j]
		}
	}
	return A
}

// centred returns the Gram matrix of φ(x) − μ, where μ is the mean of the first n points.
func (K exactMatrix) centred(n int) exactMatrix {
	means := mapped(K, func(row []exact) exact { return exactMean(row[:n]) })
	overall := exactMean(means[:n])
	return symmetricOf(len(K), func(i, j int) exact { return add(sub(sub(K[i][j], means[i]), means[j]), overall) })
}

// features returns each point's coordinates in an orthonormal basis of the span of
// the given points, by Cholesky's method with pivoting.
func (K exactMatrix) features(span []int) exactMatrix {
	Φ := make(exactMatrix, len(K))
	left := func(i int) float64 { return rounded(sub(K[i][i], exactDot(Φ[i], Φ[i]))) }
	floor := 0.0
	for {
		pivot := span[0]
		for _, i := range span {
			if left(i) > left(pivot) {
				pivot = i
			}
		}
		floor = max(floor, 1e-45*left(pivot), 1e-60)
		if left(pivot) <= floor {
			return Φ
		}
		own := Φ[pivot]
		length := new(big.Float).Sqrt(sub(K[pivot][pivot], exactDot(own, own)))
		for i := range Φ {
			Φ[i] = append(Φ[i], div(sub(K[i][pivot], exactDot(own, Φ[i])), length))
		}
	}
}

// projected returns the Gram matrix of the points' projections onto the span of some of them.
func (K exactMatrix) projected(span []int) exactMatrix {
	Φ := K.features(span)
	return symmetricOf(len(K), func(i, j int) exact { return exactDot(Φ[i], Φ[j]) })
}

// exactFactor is the lower-triangular Cholesky factor L of a matrix A.
type exactFactor [][]exact

// factorPlus factors the leading block of A, plus the given diagonal. It returns
// nil if that sum is singular.
func (A exactMatrix) factorPlus(diagonal []float64) exactFactor {
	L := make(exactFactor, len(diagonal))
	for i := range L {
		L[i] = L[:i].forward(A[i])
		entry := add(A[i][i], exactly(diagonal[i]))
		pivot := sub(entry, exactDot(L[i], L[i]))
		if rounded(pivot) <= 1e-45*rounded(entry) {
			return nil
		}
		L[i] = append(L[i], new(big.Float).Sqrt(pivot))
	}
	return L
}

// forward returns L⁻¹b, so that aᵀA⁻¹b is the dot product of forward(a) and forward(b).
func (L exactFactor) forward(b []exact) []exact {
	var x []exact
	for i, row := range L {
		x = append(x, div(sub(b[i], exactDot(x, row)), row[i]))
	}
	return x
}
