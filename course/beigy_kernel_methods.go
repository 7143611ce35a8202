package course

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/kml"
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
			p.Hint("Use one feature for each power of x.").EqualInt("the number of features", len(u), 4)
			if len(u) != 4 {
				return
			}
			p.Within(1e-9).Hint("A factor in a feature occurs twice in the dot product.").
				Equal("⟨cubic(x), cubic(z)⟩", floats.Dot(u, v), math.Pow(x*z+1, 3))
		}
	})
}

func init() {
	add("max-is-no-kernel", "max(x, z) is not a kernel", func(p *proof.Proof, witness func() (x, c kml.Vec)) {
		points, c := witness()
		p.Given("points", points)
		p.Given("c", c)
		p.AtLeast("the number of points", float64(len(points)), 1)
		p.EqualInt("the number of coefficients", len(c), len(points))
		if len(points) == 0 || len(c) != len(points) {
			return
		}
		p.Greater("the least point", floats.Min(points), 0)
		form := kml.Custom("max", math.Max).Gram(points).Quadratic(c)
		p.Hint("Every entry of K is positive, so the coefficients cannot all have one sign.").
			Less("cᵀKc", form, 0)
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
