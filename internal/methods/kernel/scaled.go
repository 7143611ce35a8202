package kernel

import (
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// Affine is the map x ↦ (x − Shift)/Divisor + Offset, feature by feature.
type Affine struct {
	Shift, Divisor []float64
	Offset         float64
}

// Apply checks the points, and returns their images.
func (a Affine) Apply(X []sample.Vec) []sample.Vec {
	sample.RequireRows(X, len(a.Shift))
	return sample.MapRows(X, len(a.Shift), func(dst, x sample.Vec) {
		for j, v := range x {
			dst[j] = (v-a.Shift[j])/a.Divisor[j] + a.Offset
		}
	})
}

func (a Affine) mapPoints(X sample.Sample) sample.Sample { return sample.Of(a.Apply(X.Dense())) }

// scaled is a kernel on features that are scaled as was learnt from data.
type scaled struct {
	k       *Kernel
	scaling *Affine
}

func init() { register(scaled{}) }

// Scaled returns k on the points that a gives.
func Scaled(k *Kernel, a Affine) *Kernel {
	for _, d := range a.Divisor {
		require.Positive("the spread of a feature", d)
	}
	return newKernel(scaled{k: k, scaling: &a})
}

func (scaled) kind() kind {
	return kind{
		name:    "scaled",
		build:   buildScaled,
		accepts: sample.IsDense,
		numbers: []number{{}},
		isList:  true,
		parts:   1,
		psd:     true,
		bounded: true,
	}
}

// buildScaled reads the numbers that spec lists: the shifts, the divisors and the offset.
func buildScaled(s Spec) *Kernel {
	if len(s.Numbers)%2 == 0 {
		fail.Now("a scaling has %d numbers", len(s.Numbers))
	}
	width := len(s.Numbers) / 2
	a := Affine{Shift: s.Numbers[:width], Divisor: s.Numbers[width : 2*width], Offset: s.Numbers[2*width]}
	return Scaled(s.Parts[0], a)
}

func (s scaled) spec() Spec {
	numbers := slices.Concat(s.scaling.Shift, s.scaling.Divisor, []float64{s.scaling.Offset})
	return Spec{Numbers: numbers, Parts: []*Kernel{s.k}}
}

func (s scaled) name() string { return s.k.name + " on scaled features" }

func (s scaled) formula() formula.Formula {
	return s.k.formula.Through(formula.Write(formula.Atom, "s($x)", "s($x)"))
}

func (s scaled) mapPoints(X sample.Sample) sample.Sample { return s.scaling.mapPoints(X) }

func (s scaled) prepare(X sample.Sample) points { return s.k.def.prepare(s.mapPoints(X)) }

func (s scaled) splitLinear(*Kernel) Split { return s.k.SplitLinear().through(s.mapPoints) }

func (scaled) distributes() {}

// libsvmForm takes no second scaling, because svm-scale applies one.
func (s scaled) libsvmForm(parts []LIBSVMForm) (LIBSVMForm, bool) {
	form := parts[0]
	ok := form.Scaling == nil
	form.Scaling = s.scaling
	return form, ok
}

func (s scaled) backward(t tile, g *gradient) {
	g.parts[0].add(t.through(s.mapPoints))
	t.stretchByDifferences(g.kernel)
}
