package kernel

import (
	"math/big"
	"math/rand/v2"
	"reflect"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// A definition may implement any of the interfaces in this file. Each unlocks something
// for that kernel, and one that lacks it gets a slower route or a clear error.

// radial is a kernel that is a function of ‖x − z‖² alone. A search over several such
// kernels computes the distances once.
type radial interface {
	// profile replaces each squared distance by the kernel's value.
	profile(row []float64)
}

// Profile returns the function that replaces squared distances by the kernel's values,
// or nil if the kernel is not radial.
func (k *Kernel) Profile() func(row []float64) {
	def, ok := k.def.(radial)
	if !ok {
		return nil
	}
	return def.profile
}

// differentiable is a kernel with analytic derivatives, which make tuning faster and more accurate
// than differences do. See gradient.go.
type differentiable interface {
	// backward adds Σ Wᵢⱼ·∂k(xᵢ, zⱼ) over the tile: by its own numbers to g.own, by its parts' through
	// g.parts, and by the features to any t.stretch.
	backward(t tile, g *gradient)
}

// pointMapper is a kernel that is its one part on other points.
type pointMapper interface {
	mapPoints(X sample.Sample) sample.Sample
}

// spectral is a kernel of the form E cos⟨ω, x − z⟩ (Bochner's theorem). It has random
// Fourier features.
type spectral interface {
	// drawFrequency sets ω to a draw from the kernel's spectrum.
	drawFrequency(ω []float64, random *rand.Rand)
}

// DrawFrequency sets ω to a draw from the kernel's spectrum. It fails if that is not known.
func (k *Kernel) DrawFrequency(ω []float64, random *rand.Rand) {
	def, ok := k.def.(spectral)
	if !ok {
		fail.Now("Fourier does not know the spectrum of %s; use RBF, Laplacian, Matern or RationalQuadratic, "+
			"or the kernel's Nystrom", k.name)
	}
	def.drawFrequency(ω, random)
}

// drawNormal sets ω to independent normal numbers with the given standard deviation.
func drawNormal(ω []float64, deviation float64, random *rand.Rand) {
	for j := range ω {
		ω[j] = deviation * random.NormFloat64()
	}
}

// drawGamma returns a number from the gamma distribution with the given shape and mean 1.
func drawGamma(shape float64, random *rand.Rand) float64 {
	return distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand()
}

// hasVCDimension is a kernel whose classifiers have a known VC dimension.
type hasVCDimension interface {
	// vcDimension returns that of the classifiers on ℝⁿ, or nil if it is infinite.
	vcDimension(n int) *big.Int
}

// VCDimension returns the VC dimension of the classifiers sign(Σ αᵢk(xᵢ, ·) + b) on ℝⁿ,
// or nil if it is infinite. It fails if it is not known.
func (k *Kernel) VCDimension(n int) *big.Int {
	def, ok := k.def.(hasVCDimension)
	if !ok {
		fail.Now("the VC dimension of %s is not known; try samples with Shatters", k.name)
	}
	return def.vcDimension(n)
}

// exportable is a kernel that may be a multiple of one of LIBSVM's. See libsvm.go.
type exportable interface {
	// libsvmForm returns the kernel's form, given those of its parts. ok is false if it has none.
	libsvmForm(parts []LIBSVMForm) (form LIBSVMForm, ok bool)
}

// splittable is a kernel that may have linear or constant summands. See split.go.
type splittable interface {
	// splitLinear is given the kernel that it defines, which it may return as the Rest.
	splitLinear(self *Kernel) Split
}

// distributive is a kernel of one part that distributes over a sum, as c·(a + b) = c·a + c·b.
// Summands looks inside it.
type distributive interface{ distributes() }

// learning is a kernel that learns something from the training points, as TF-IDF does its
// vocabulary. See learn.go.
type learning interface {
	hasLearnt() bool
	// learn returns the kernel that has learnt from X.
	learn(X sample.Sample) *Kernel
}

// infix is a kernel whose name is written with an operator, and so may need brackets.
type infix interface{ level() formula.Level }

// pointConverter is a kernel whose parts take another type of point than it does.
type pointConverter interface {
	// partTypes is called on the zero value, with the Spec that is being loaded.
	partTypes(s Spec, point reflect.Type) []reflect.Type
}
