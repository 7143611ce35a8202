package course

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
)

// explicitKernel is a kernel on ℝ² with its feature map written out. An answer is given the
// kernel, and its checker works with the features, so that their routes are independent.
type explicitKernel struct {
	k        kml.Kernel[kml.Vec]
	features func(x kml.Vec) kml.Vec
}

// explicitKernels returns two kernels, so that an answer cannot ignore the one it is given.
// In neither is k(x, x) constant.
func explicitKernels() []explicitKernel {
	affine := func(x kml.Vec) kml.Vec { return kml.Vec{x[0], x[1], 1} }
	quadratic := func(x kml.Vec) kml.Vec {
		return kml.Vec{x[0] * x[0], math.Sqrt2 * x[0] * x[1], x[1] * x[1]}
	}
	return []explicitKernel{
		{k: kml.Poly(1, 1), features: affine},
		{k: kml.Poly(2, 0), features: quadratic},
	}
}

// mean returns the mean of the points' features.
func (e explicitKernel) mean(X []kml.Vec) kml.Vec {
	mean := make(kml.Vec, len(e.features(X[0])))
	for _, x := range X {
		floats.AddScaled(mean, 1/float64(len(X)), e.features(x))
	}
	return mean
}

// squaredDistance returns ‖a − b‖².
func squaredDistance(a, b kml.Vec) float64 {
	distance := floats.Distance(a, b, 2)
	return distance * distance
}
