package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// matern is 2¹⁻ᵛ/Γ(ν) · sᵛ Kᵥ(s), where s = √(2ν)‖x − z‖/ℓ (Rasmussen and Williams, 2006, section 4.2).
type matern struct {
	ν, ℓ    float64
	mixture *gaussianMixture // nil if ν has a closed form
}

const leastNu, mostNu = 0.1, 1000

func init() { register(matern{}) }

// Matern returns the Matérn kernel of smoothness ν and length scale ℓ.
func Matern(ν, ℓ float64) *Kernel {
	if !(ν >= leastNu && ν <= mostNu) {
		fail.Now("Matern's smoothness ν is %v; give a number from 0.1 to 1000, or use RBF for the limit", ν)
	}
	requireLength("Matern's length scale", ℓ)
	k := matern{ν: ν, ℓ: ℓ}
	if ν != 0.5 && ν != 1.5 && ν != 2.5 {
		k.mixture = newGaussianMixture(ν, k.rate())
	}
	return newKernel(k)
}

func (matern) kind() kind {
	return kind{
		name:    "matern",
		build:   func(s Spec) *Kernel { return Matern(s.Numbers[0], s.Numbers[1]) },
		accepts: sample.IsDense,
		numbers: []number{{name: "nu", min: leastNu, max: mostNu, fixed: true}, widthParam("length")},
		psd:     true,
		bounded: true,
		sparse:  true,
	}
}

func (k matern) spec() Spec   { return Spec{Numbers: []float64{k.ν, k.ℓ}} }
func (k matern) name() string { return words.Call("Matern", k.ν, k.ℓ) }

// rate returns s² over the squared distance.
func (k matern) rate() float64 { return 2 * k.ν * (1 / (k.ℓ * k.ℓ)) }

func (k matern) formula() formula.Formula {
	s := formula.Write(formula.Product, "%[1]v·‖$x − $z‖", `%[1]v\,\lVert $x - $z\rVert`, math.Sqrt(k.rate()))
	switch k.ν {
	case 0.5:
		return formula.Write(formula.Atom, "exp(−%[1]v)", `\exp\left(-%[1]v\right)`, s)
	case 1.5:
		return formula.Write(formula.Product,
			"(1 + %[1]v)·exp(−%[1]v)", `\left(1 + %[1]v\right)\exp\left(-%[1]v\right)`, s)
	case 2.5:
		return formula.Write(formula.Product,
			"(1 + %[1]v + (%[1]v)²/3)·exp(−%[1]v)",
			`\left(1 + %[1]v + \tfrac13\left(%[1]v\right)^2\right)\exp\left(-%[1]v\right)`, s)
	}
	return formula.Write(formula.Product,
		"2^(1−%[2]v)/Γ(%[2]v)·(%[1]v)^%[2]v·K_%[2]v(%[1]v)",
		`\frac{2^{1-%[2]v}}{\Gamma(%[2]v)}\left(%[1]v\right)^{%[2]v} K_{%[2]v}\left(%[1]v\right)`, s, k.ν)
}

func (k matern) prepare(X sample.Sample) points { return mapped(squaredDistances(X), k.profile) }

// closedForm returns a and b such that the kernel is (1 + a·s + b·s²)·exp(−s).
func (k matern) closedForm() (a, b float64) {
	switch k.ν {
	case 1.5:
		return 1, 0
	case 2.5:
		return 1, 1.0 / 3
	}
	return 0, 0
}

func (k matern) profile(row []float64) {
	if k.mixture != nil {
		k.mixture.profile(row)
		return
	}
	a, b := k.closedForm()
	rate := k.rate()
	mem.WithScratch(len(row), func(s []float64) {
		simd.Sqrt(s, row, rate, 1e9) // the value is 0 long before, and s² must not overflow
		simd.Exp(row, s, -1)
		simd.TimesQuadratic(row, s, a, b)
	})
}

// slope replaces each squared distance by the kernel's derivative by it. At 0, where that may be
// infinite and is only ever multiplied by 0, it leaves 0.
func (k matern) slope(row []float64) {
	if k.mixture != nil {
		k.mixture.slope(row)
		return
	}
	rate := k.rate()
	for i, d := range row {
		s := math.Sqrt(min(rate*d, 1e9))
		switch {
		case d == 0:
		case k.ν == 0.5:
			row[i] = -rate / (2 * s) * math.Exp(-s)
		case k.ν == 1.5:
			row[i] = -rate / 2 * math.Exp(-s)
		default:
			row[i] = -rate / 6 * (1 + s) * math.Exp(-s)
		}
	}
}

func (k matern) backward(t tile, g *gradient) {
	g.own[1] -= 2 / k.ℓ * t.throughDistances(k.slope)
	if g.wanted[0] {
		row := t.fill(squaredDistances)
		newGaussianMixture(k.ν, k.rate()).byNu(row)
		g.own[0] += t.sum(row)
	}
}

// drawFrequency draws from Student's t distribution with 2ν degrees of freedom.
func (k matern) drawFrequency(ω []float64, random *rand.Rand) {
	drawNormal(ω, 1/(k.ℓ*math.Sqrt(drawGamma(k.ν, random))), random)
}

func (matern) vcDimension(int) *big.Int { return nil }

// gaussianMixture is the Matérn kernel as the mean of exp(−s²/4g) over g ~ Gamma(ν), by the
// trapezoid rule in log g. Every weight is positive, so it is exactly positive semidefinite.
type gaussianMixture struct {
	weights []float64
	rates   []float64 // of each Gaussian, over the squared distance
	total   float64   // of the weights
	scores  []float64 // the derivative of each weight's logarithm by ν, on which the rates do not depend
}

func newGaussianMixture(ν, rate float64) *gaussianMixture {
	m := &gaussianMixture{}
	step := min(0.25, 0.4/math.Sqrt(ν))
	for t := -40/ν - 4; t < 8; t += step { // g = ν·eᵗ
		w := math.Exp(ν * (t - math.Expm1(t)))
		if w > 1e-17 {
			m.weights = append(m.weights, w)
			m.rates = append(m.rates, min(rate/(4*ν)*math.Exp(-t), math.MaxFloat64))
			m.total += w
			m.scores = append(m.scores, t-math.Expm1(t))
		}
	}
	return m
}

func (m *gaussianMixture) profile(row []float64) { m.combine(row, m.weights) }

// combine replaces each squared distance by the sum of the Gaussians there, each times a
// coefficient, over the total of the weights.
func (m *gaussianMixture) combine(row, coefficients []float64) {
	mem.WithScratch(2*len(row), func(scratch []float64) {
		distances, gaussian := scratch[:len(row)], scratch[len(row):]
		copy(distances, row)
		clear(row)
		for k, c := range coefficients {
			simd.Exp(gaussian, distances, -m.rates[k])
			floats.AddScaled(row, c, gaussian)
		}
		for i := range row {
			row[i] /= m.total
		}
	})
}

func (m *gaussianMixture) slope(row []float64) {
	atZero := seq.Where(len(row), func(i int) bool { return row[i] == 0 })
	m.combine(row, num.Scaled(-1, num.Products(m.weights, m.rates)))
	num.Scatter(row, atZero, make([]float64, len(atZero)))
}

// byNu replaces each squared distance by the kernel's derivative by ν.
func (m *gaussianMixture) byNu(row []float64) {
	centred := slices.Clone(m.scores)
	floats.AddConst(-stat.Mean(m.scores, m.weights), centred)
	m.combine(row, num.Products(m.weights, centred))
}
