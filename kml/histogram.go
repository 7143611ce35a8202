package kml

// ChiSquared returns k(x, z) = exp(−γ Σᵢ (xᵢ − zᵢ)² / (xᵢ + zᵢ)) on histograms,
// whose entries are not negative. It is scikit-learn's chi2_kernel.
func ChiSquared(γ float64) Kernel[Vec] {
	return newKernel[Vec](func() *expr { return chiSquared(γ) })
}

func chiSquared(γ float64) *expr {
	requirePositive("ChiSquared's γ", γ)
	sum := func(x, z Vec) (s float64) {
		for i, v := range x {
			if d := v - z[i]; d != 0 {
				s += d * (d / (v + z[i]))
			}
		}
		return s
	}
	return &expr{
		kind: kindChiSquared, numbers: []float64{γ}, label: call("ChiSquared", γ), psd: true,
		formula: write(atomLevel, "exp(−%[1]v·Σᵢ ($xᵢ − $zᵢ)² / ($xᵢ + $zᵢ))", `\exp\left(-%[1]v\sum_i \frac{({$x}_i - {$z}_i)^2}{{$x}_i + {$z}_i}\right)`, γ),
		prepare: func(X sample) points { return &mappedPoints{histograms("ChiSquared", X, sum), decay(γ)} },
	}
}

// Intersection returns k(x, z) = Σᵢ min(xᵢ, zᵢ) on histograms, whose entries
// are not negative.
func Intersection() Kernel[Vec] { return newKernel[Vec](intersection) }

func intersection() *expr {
	sum := func(x, z Vec) (s float64) {
		for i, v := range x {
			s += min(v, z[i])
		}
		return s
	}
	return &expr{
		kind: kindIntersection, label: "Intersection()", psd: true,
		formula: write(sumLevel, "Σᵢ min($xᵢ, $zᵢ)", `\sum_i \min({$x}_i, {$z}_i)`),
		prepare: func(X sample) points { return histograms("Intersection", X, sum) },
	}
}

func histograms(kernel string, X sample, sum func(x, z Vec) float64) points {
	p := coordinates(X, sum)
	for i, x := range p.rows {
		for j, v := range x {
			if v < 0 {
				failf("row %d, column %d is %v, but %s is a kernel only on values of 0 or more; use RBF, or shift the features", i, j, v, kernel)
			}
		}
	}
	return p
}
