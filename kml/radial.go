package kml

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// RBF returns the Gaussian kernel k(x, z) = exp(−‖x − z‖² / 2σ²), for σ > 0.
// scikit-learn's and LIBSVM's gamma is 1/(2σ²): see [RBFGamma].
func RBF(σ float64) Kernel[Vec] { return newKernel[Vec](func() *expr { return rbf(σ) }) }

func rbf(σ float64) *expr {
	γ := inverseSquare("RBF's width σ", σ) / 2
	e := &expr{kind: kindRBF, numbers: []float64{σ}, label: call("RBF", σ)}
	e.formula = write(atomLevel, "exp(−‖$x − $z‖² / (2·%[1]v²))", `\exp\left(-\frac{\lVert $x - $z\rVert^2}{2\cdot %[2]v}\right)`, σ, squared(σ))
	return e.ofDistances(decay(γ))
}

// RBFGamma returns k(x, z) = exp(−γ‖x − z‖²), for γ > 0: [RBF] as scikit-learn
// and LIBSVM write it.
func RBFGamma(γ float64) Kernel[Vec] { return newKernel[Vec](func() *expr { return rbfGamma(γ) }) }

func rbfGamma(γ float64) *expr {
	requirePositive("RBFGamma's γ", γ)
	e := &expr{kind: kindRBFGamma, numbers: []float64{γ}, label: call("RBFGamma", γ)}
	e.formula = write(atomLevel, "exp(−%[1]v·‖$x − $z‖²)", `\exp\left(-%[1]v\,\lVert $x - $z\rVert^2\right)`, γ)
	return e.ofDistances(decay(γ))
}

func decay(γ float64) func(row []float64) { return func(row []float64) { simd.Exp(row, row, -γ) } }

// inverseSquare returns 1/length², having checked that it can be computed with.
func inverseSquare(name string, length float64) float64 {
	requirePositive(name, length)
	if length < 1e-150 || length > 1e150 {
		failf("%s is %v, whose square is out of range; scale the features instead", name, length)
	}
	return 1 / (length * length)
}

// squared writes v².
func squared(v float64) formula {
	f := write(atomLevel, "%[1]v", "%[1]v", v)
	if exponent.MatchString(number(v)) {
		f.level = productLevel
	}
	return write(productLevel, "%[1]v²", "%[1]v^2", f.within(atomLevel))
}

func (e *expr) ofDistances(apply func(row []float64)) *expr {
	e.psd, e.bounded, e.radial = true, true, apply
	e.prepare = func(X sample) points { return &mappedPoints{geometry(X, true), apply} }
	return e
}

// Laplacian returns k(x, z) = exp(−‖x − z‖₁ / σ), with the Manhattan norm, as
// scikit-learn's laplacian_kernel with gamma=1/σ. For the Euclidean norm, use
// Matern(0.5, σ).
func Laplacian(σ float64) Kernel[Vec] { return newKernel[Vec](func() *expr { return laplacian(σ) }) }

func laplacian(σ float64) *expr {
	inverseSquare("Laplacian's width σ", σ)
	return &expr{
		kind: kindLaplacian, numbers: []float64{σ}, label: call("Laplacian", σ), psd: true, bounded: true,
		formula: write(atomLevel, "exp(−‖$x − $z‖₁ / %[1]v)", `\exp\left(-\frac{\lVert $x - $z\rVert_1}{%[1]v}\right)`, σ),
		prepare: func(X sample) points {
			return &mappedPoints{coordinates(X, func(x, z Vec) float64 { return floats.Distance(x, z, 1) }), decay(1 / σ)}
		},
	}
}

// Matern returns the Matérn kernel of smoothness ν and length scale ℓ,
//
//	k(x, z) = 2¹⁻ᵛ/Γ(ν) · sᵛ Kᵥ(s),  s = √(2ν)‖x − z‖/ℓ,
//
// as in scikit-learn, for ν from 0.1 to 1000; the limit of large ν is RBF(ℓ).
// The usual ν = 0.5, 1.5 and 2.5 have closed forms. Any other is computed by
// quadrature, to about 1e-13, and is up to a hundred times slower.
func Matern(ν, ℓ float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return matern(ν, ℓ) })
}

func matern(ν, ℓ float64) *expr {
	if !(ν >= 0.1 && ν <= 1000) {
		failf("Matern's smoothness ν is %v; give a number from 0.1 to 1000, or use RBF for the limit", ν)
	}
	rate := 2 * ν * inverseSquare("Matern's length scale", ℓ) // s² over the squared distance
	e := &expr{kind: kindMatern, numbers: []float64{ν, ℓ}, label: call("Matern", ν, ℓ)}
	s := write(productLevel, "%[1]v·‖$x − $z‖", `%[1]v\,\lVert $x - $z\rVert`, math.Sqrt(rate))
	var linear, quadratic float64
	switch ν {
	case 0.5:
		e.formula = write(atomLevel, "exp(−%[1]v)", `\exp\left(-%[1]v\right)`, s)
	case 1.5:
		linear, e.formula = 1, write(productLevel, "(1 + %[1]v)·exp(−%[1]v)", `\left(1 + %[1]v\right)\exp\left(-%[1]v\right)`, s)
	case 2.5:
		linear, quadratic = 1, 1.0/3
		e.formula = write(productLevel, "(1 + %[1]v + (%[1]v)²/3)·exp(−%[1]v)", `\left(1 + %[1]v + \tfrac13\left(%[1]v\right)^2\right)\exp\left(-%[1]v\right)`, s)
	default:
		e.formula = write(productLevel, "2^(1−%[2]v)/Γ(%[2]v)·(%[1]v)^%[2]v·K_%[2]v(%[1]v)",
			`\frac{2^{1-%[2]v}}{\Gamma(%[2]v)}\left(%[1]v\right)^{%[2]v} K_{%[2]v}\left(%[1]v\right)`, s, ν)
		return e.ofDistances(gaussianMixture(ν, rate))
	}
	return e.ofDistances(func(row []float64) {
		withScratch(len(row), func(s []float64) {
			for i, d := range row {
				s[i] = math.Sqrt(min(rate*d, 1e9))
			}
			simd.Exp(row, s, -1)
			for i, v := range s {
				row[i] *= 1 + v*(linear+v*quadratic)
			}
		})
	})
}

// gaussianMixture returns the Matérn kernel as the mean of exp(−s²/4g) over
// g ~ Gamma(ν), by the trapezoid rule in log g. Every weight is positive, so the
// result is exactly positive semidefinite.
func gaussianMixture(ν, rate float64) func(row []float64) {
	var weights, rates []float64
	step, total := min(0.25, 0.4/math.Sqrt(ν)), 0.0
	for t := -40/ν - 4; t < 8; t += step { // g = ν·eᵗ
		if w := math.Exp(ν * (t - math.Expm1(t))); w > 1e-17 {
			weights, rates, total = append(weights, w), append(rates, rate/(4*ν)*math.Exp(-t)), total+w
		}
	}
	return func(row []float64) {
		withScratch(2*len(row), func(scratch []float64) {
			d, gaussian := scratch[:len(row)], scratch[len(row):]
			copy(d, row)
			clear(row)
			for k, w := range weights {
				simd.Exp(gaussian, d, -min(rates[k], math.MaxFloat64))
				floats.AddScaled(row, w, gaussian)
			}
			for i := range row {
				row[i] /= total
			}
		})
	}
}

// RationalQuadratic returns k(x, z) = (1 + ‖x − z‖² / 2αℓ²)^−α, for α > 0 and
// ℓ > 0, as in scikit-learn: a mixture of RBF kernels of many widths.
func RationalQuadratic(α, ℓ float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return rationalQuadratic(α, ℓ) })
}

func rationalQuadratic(α, ℓ float64) *expr {
	requirePositive("RationalQuadratic's α", α)
	rate := inverseSquare("RationalQuadratic's length scale", ℓ) / (2 * α)
	requirePositive("RationalQuadratic's 1/(2αℓ²)", rate)
	e := &expr{kind: kindRational, numbers: []float64{α, ℓ}, label: call("RationalQuadratic", α, ℓ)}
	e.formula = write(productLevel, "(1 + ‖$x − $z‖² / (2·%[1]v·%[2]v))^−%[1]v",
		`\left(1 + \frac{\lVert $x - $z\rVert^2}{2\cdot %[1]v\cdot %[2]v}\right)^{-%[1]v}`, α, squared(ℓ))
	return e.ofDistances(func(row []float64) {
		for i, d := range row {
			row[i] = math.Log1p(rate * d)
		}
		simd.Exp(row, row, -α)
	})
}

// Periodic returns k(x, z) = exp(−2 Σᵢ sin²(π(xᵢ − zᵢ)/period) / ℓ²). In one
// dimension it is scikit-learn's ExpSineSquared. In more it is a product over
// the coordinates, because the sine of a Euclidean distance is not a kernel.
func Periodic(period, ℓ float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return periodic(period, ℓ) })
}

func periodic(period, ℓ float64) *expr {
	requirePositive("Periodic's period", period)
	apply := decay(inverseSquare("Periodic's length scale", ℓ) / 2)
	return &expr{
		kind: kindPeriodic, numbers: []float64{period, ℓ}, label: call("Periodic", period, ℓ), psd: true, bounded: true,
		formula: write(atomLevel, "exp(−2·Σᵢ sin²(π($xᵢ − $zᵢ)/%[1]v) / %[2]v)",
			`\exp\left(-\frac{2}{%[2]v}\sum_i \sin^2\frac{\pi({$x}_i - {$z}_i)}{%[1]v}\right)`, period, squared(ℓ)),
		prepare: func(X sample) points { // an RBF kernel of the coordinates wound onto circles
			rows := X.list.([]Vec)
			wound := mapRows(rows, 2*widthOf(rows), func(dst, x Vec) {
				for j, v := range x {
					dst[2*j], dst[2*j+1] = math.Sincos(2 * math.Pi * (math.Remainder(v, period) / period))
				}
			})
			return &mappedPoints{geometry(sample{wound}, true), apply}
		},
	}
}
