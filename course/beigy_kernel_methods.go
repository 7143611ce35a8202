package course

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
)

func init() {
	add("cubic-map", "The map of (xz + 1)³", func(p *proof.Proof, cubic func(x float64) kml.Vec) {
		for range 50 {
			x := p.Float(-2, 2)
			z := p.Float(-2, 2)
			p.Given("x", x)
			p.Given("z", z)
			u := slices.Clone(cubic(x)) // the answer may use its slice again
			v := cubic(z)
			base := x*z + 1
			p.Hint("Use one feature for each power of x.").EqualInt("the number of features", len(u), 4)
			if len(u) != 4 {
				return
			}
			p.Within(1e-9).Hint("A factor in a feature occurs twice in the dot product.").
				Equal("⟨cubic(x), cubic(z)⟩", floats.Dot(u, v), base*base*base)
		}
	})
}

func init() {
	add("max-is-no-kernel", "max(x, z) is not a kernel", func(p *proof.Proof, witness func() (x, c kml.Vec)) {
		points, c := witness()
		p.Given("points", points)
		p.Given("alpha", c)
		p.AtLeast("the number of points", float64(len(points)), 1)
		p.EqualInt("the number of coefficients", len(c), len(points))
		if len(points) == 0 || len(c) != len(points) {
			return
		}
		p.Greater("the least point", floats.Min(points), 0)
		form := kml.Custom("max", math.Max).Gram(points).Quadratic(c)
		p.Hint("Every entry of K is positive, so the coefficients cannot all have one sign.").
			Less("αᵀKα", form, 0)
	})
}

func init() {
	add("rbf-from-parts", "RBF from parts", func(p *proof.Proof, rbf func(sigma float64) kml.Kernel[kml.Vec]) {
		for range 20 {
			sigma := p.Float(1, 3)
			x := p.Vec(2)
			z := p.Vec(2)
			p.Given("sigma", sigma)
			p.Given("x", x)
			p.Given("z", z)
			want := math.Exp(-squaredDistance(x, z) / (2 * sigma * sigma))
			p.Hint("Write your kernel out on paper, and compare the two exponents.").
				Equal("k(x, z)", rbf(sigma).Eval(x, z), want)
		}

		// A kernel's name spells out how it was built, as in "(0.25 × Linear()).Exp()".
		allowed := regexp.MustCompile(`^(Linear\(\)|\.Exp\(\)|\.Normalize\(\)|[-+.\de]+ × |[()])+$`)
		name := rbf(2).Name()
		p.Given("your kernel", name)
		p.True("it uses only Linear, Scale, Exp and Normalize", allowed.MatchString(name))
	})
}

func init() {
	type answer = func(K mat.Matrix, y kml.Vec, passes int) kml.Vec
	add("kernel-perceptron", "The kernel perceptron", func(p *proof.Proof, train answer) {
		// The chapter's example comes first, because a student can trace it by hand.
		xor := mat.NewDense(4, 4, kml.Vec{9, 1, 1, 1, 1, 9, 1, 1, 1, 1, 9, 1, 1, 1, 1, 9})
		labels := kml.Vec{-1, 1, -1, 1}
		p.Given("K", mat.DenseCopyOf(xor))
		p.Given("y", labels)
		p.Given("passes", 2)
		p.EqualVec("the counts on XOR", train(xor, slices.Clone(labels), 2), kml.Vec{1, 1, 1, 1})

		const n = 7
		for trial := range 30 {
			// Whole numbers keep the arithmetic exact, so that both routes agree on every tie.
			// They come from Rand, so that a counterexample shows K and not the draws behind it.
			features := make([]kml.Vec, n)
			for i := range features {
				a := float64(p.Rand().IntN(5) - 2)
				b := float64(p.Rand().IntN(5) - 2)
				features[i] = kml.Vec{a * a, a * b, b * b, a, b, 1}
			}
			y := p.Signs(n)
			passes := 1 + trial%6
			K := matrix.Build(n, n, func(i, j int) float64 { return floats.Dot(features[i], features[j]) })
			want := mistakesOnFeatures(features, y, passes)

			p.Given("K", mat.DenseCopyOf(K))
			p.Given("y", y)
			p.Given("passes", passes)
			p.Hint("A score of exactly 0 is a mistake, and each update counts at once for the next point.").
				EqualVec("the counts of mistakes", train(K, slices.Clone(y), passes), want)
		}
	})
}

// mistakesOnFeatures runs the ordinary perceptron, with a weight vector and no bias, and
// returns the number of mistakes that it makes on each point.
func mistakesOnFeatures(features []kml.Vec, y kml.Vec, passes int) kml.Vec {
	w := make(kml.Vec, len(features[0]))
	mistakes := make(kml.Vec, len(features))
	for range passes {
		for i, point := range features {
			if y[i]*floats.Dot(w, point) <= 0 {
				floats.AddScaled(w, y[i], point)
				mistakes[i]++
			}
		}
	}
	return mistakes
}

func init() {
	type answer = func(n int, sigma float64) int
	add("rbf-numerical-rank", "The numerical rank of an RBF matrix", func(p *proof.Proof, rank answer) {
		try := func(n int, sigma float64, want int) {
			p.Given("n", n)
			p.Given("sigma", sigma)
			p.Hint("The points include both 0 and 1, and the threshold is a share of the largest eigenvalue.").
				EqualInt("the numerical rank", rank(n, sigma), want)
		}
		for _, n := range []int{5, 20, 60} {
			for _, sigma := range []float64{0.02, 0.05, 0.1, 0.3, 1, 3} {
				try(n, sigma, evenRBFSpectrum(n, sigma).Rank(1e-6))
			}
		}
		for tried := 0; tried < 6; {
			n, sigma := drawInt(p, 5, 60), drawFloat(p, 0.03, 0.3)
			// An eigenvalue near the threshold would leave the rank to rounding.
			if svd := evenRBFSpectrum(n, sigma); svd.Rank(0.99e-6) == svd.Rank(1.01e-6) {
				try(n, sigma, svd.Rank(1e-6))
				tried++
			}
		}
	})
}

// evenRBFSpectrum factorises the RBF Gram matrix of n evenly spaced points from 0 to 1.
// The singular values of a positive semidefinite matrix are its eigenvalues.
func evenRBFSpectrum(n int, sigma float64) *mat.SVD {
	K := matrix.Build(n, n, func(i, j int) float64 {
		gap := float64(i-j) / float64(n-1)
		return math.Exp(-gap * gap / (2 * sigma * sigma))
	})
	var svd mat.SVD
	svd.Factorize(K, mat.SVDNone)
	return &svd
}
