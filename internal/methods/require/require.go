// Package require checks a user's arguments. Each function fails, by package fail,
// with a message that names the cause and the mend.
package require

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Positive fails unless the argument called name is a finite number above 0.
func Positive(name string, v float64) {
	if !num.Finite(v) || v <= 0 {
		fail.Now("%s is %v; give a finite number above 0", name, v)
	}
}

// NonNegative fails unless the argument called name is finite and at least 0.
func NonNegative(name string, v float64) {
	if !num.Finite(v) || v < 0 {
		fail.Now("%s is %v; give a finite number that is 0 or more", name, v)
	}
}

// Finite fails if the argument called name is NaN or infinite.
func Finite(name string, v float64) {
	if !num.Finite(v) {
		fail.Now("%s is %v; give a finite number", name, v)
	}
}

// AtLeast fails if the count called name is below least.
func AtLeast(name string, v, least int) {
	if v < least {
		fail.Now("%s is %d; give %d or more", name, v, least)
	}
}

// Numbers fails at the first NaN or infinity in the slice called name.
func Numbers(name string, values []float64) {
	for i, v := range values {
		if !num.Finite(v) {
			fail.Now("%s[%d] is %v; drop that row or fill the value in", name, i, v)
		}
	}
}

// Points fails if what, which needs points, has been given n = 0 of them.
func Points(what string, n int) {
	if n == 0 {
		fail.Now("%s needs at least one point, but the sample is empty", what)
	}
}

// Function fails if where, which needs a function, has been given nil.
func Function(where string, isNil bool) {
	if isNil {
		fail.Now("%s needs a function, not nil", where)
	}
}

// Memory fails if what, which takes so many bytes, would not fit. Running out of
// memory ends a Go program, so call it before allocating.
func Memory(what string, bytes float64, mend string) {
	err := mem.Fits(bytes)
	if err != nil {
		fail.Now("%s %w; %s", what, err, mend)
	}
}

// Intact fails unless ok, and says that a stored model has the given fault.
func Intact(ok bool, fault string) {
	if !ok {
		fail.Now("the model is damaged: %s; copy or save it again", fault)
	}
}

// Mends that several messages end with.
const (
	ScaleFeatures = "scale the features, for example with Preprocess(kml.Standardize())"
	UseLandmarks  = "use a subsample, a Nystrom or Fourier feature map, or a learner's Landmarks(m)"
	UseBatches    = "take the points in batches"
)
