package learn

import (
	"math"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Scaler is a way to scale the features of dense vectors. The zero value leaves them as they are.
type Scaler struct {
	Standardize bool // to mean 0 and standard deviation 1
	MinMax      bool // onto the range from Lo to Hi
	Lo, Hi      float64
}

// IsZero reports whether the scaler does nothing.
func (s Scaler) IsZero() bool { return !s.Standardize && !s.MinMax }

// Before returns k behind the scaling that s learns from X.
func (s Scaler) Before(k *kernel.Kernel, X sample.Sample) *kernel.Kernel {
	if s.IsZero() {
		return k
	}
	return kernel.Scaled(k, s.Learn(X.Dense()))
}

// Apply returns a copy of X, scaled as learnt from train.
func (s Scaler) Apply(train, X sample.Sample) sample.Sample {
	if s.IsZero() {
		return X.Clone()
	}
	return sample.Of(s.Learn(train.Dense()).Apply(X.Dense()))
}

// Learn returns the scaling that suits X. A constant feature is shifted, but not divided.
func (s Scaler) Learn(X []sample.Vec) kernel.Affine {
	require.Points("scaling", len(X))
	width := sample.Width(X)
	if s.MinMax && !(s.Lo < s.Hi && num.Finite(s.Hi-s.Lo)) {
		fail.Now("MinMax's range is [%v, %v]; give finite ends, the lower first", s.Lo, s.Hi)
	}

	// Start with the map of each feature onto [0, 1].
	lo, hi := sample.ColumnRanges(X)
	a := kernel.Affine{Shift: lo, Divisor: num.Repeat(1, width)}
	for j := range width {
		if hi[j] > lo[j] {
			a.Divisor[j] = hi[j] - lo[j]
		}
	}
	if s.MinMax {
		a.Offset = s.Lo
		for j := range width {
			a.Divisor[j] /= s.Hi - s.Lo
		}
		return a
	}
	mean, variance := moments(X, a)
	for j := range width {
		a.Shift[j] += mean[j] * a.Divisor[j]
		if variance[j] > 0 {
			a.Divisor[j] *= math.Sqrt(variance[j])
		}
	}
	return a
}

// moments returns the mean and variance of each feature after a has mapped it onto [0, 1],
// where the sums can neither cancel nor overflow.
func moments(X []sample.Vec, a kernel.Affine) (mean, variance []float64) {
	n := float64(len(X))
	mean = make([]float64, len(a.Shift))
	variance = make([]float64, len(a.Shift))
	for _, x := range X {
		for j, v := range x {
			mean[j] += (v - a.Shift[j]) / a.Divisor[j] / n
		}
	}
	for _, x := range X {
		for j, v := range x {
			variance[j] += num.Square((v-a.Shift[j])/a.Divisor[j]-mean[j]) / n
		}
	}
	return mean, variance
}
