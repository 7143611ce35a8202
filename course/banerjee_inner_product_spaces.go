package course

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/kernelbook/kernelbook/kml"
	"github.com/kernelbook/kernelbook/matrix"
	"github.com/kernelbook/kernelbook/proof"
	"github.com/kernelbook/kernelbook/vec"
)

func init() {
	type answer = func(a, b, c float64) kml.Vec
	add("parabola-from-sections", "A parabola from three sections", func(p *proof.Proof, coefficients answer) {
		for range 20 {
			a, b, c, t := p.Float(-3, 3), p.Float(-3, 3), p.Float(-3, 3), p.Float(-3, 3)
			p.Given("a", a)
			p.Given("b", b)
			p.Given("c", c)
			p.Given("t", t)
			alpha := coefficients(a, b, c)
			p.Hint("Give one coefficient for each centre.").EqualInt("the number of coefficients", len(alpha), 3)
			if len(alpha) != 3 {
				return
			}
			sum := vec.Dot(alpha, kml.Vec{(1 - t) * (1 - t), 1, (1 + t) * (1 + t)})
			p.Within(1e-9).Hint("The centres are −1, 0 and 1, in that order. Compare each power of t.").
				Equal("the sum of sections at t", sum, a+b*t+c*t*t)
		}
	})
}

func init() {
	type answer = func(k kml.Kernel[kml.Vec], X []kml.Vec, steps int) []kml.Vec
	add("pivoted-cholesky", "Pivoted Cholesky", func(p *proof.Proof, factor answer) {
		for _, e := range explicitKernels() {
			for trial := range 12 {
				steps := 1 + trial%3
				X := p.Sample(4+trial%2, 2)
				p.Given("k", e.k.Name())
				p.Given("X", X)
				p.Given("steps", steps)
				want := pivotedGramSchmidt(e, X, steps)
				E := factor(e.k, X, steps)
				p.Hint("Return one row for each step.").EqualInt("the number of rows", len(E), steps)
				if len(E) != steps {
					return
				}
				p.Relative(1e-6).Hint("Scale the longest section to norm 1, and keep its sign.").
					EqualVec("the first row", E[0], want[0])
				for j := 1; j < steps; j++ {
					p.Relative(1e-6).Hint("Remove every earlier direction, and pivot on the residuals.").
						EqualVec("a later row", E[j], want[j])
				}
			}
		}
		// A symmetric K has n(n + 1)/2 distinct entries, so forming it goes over the allowance.
		const n, steps = 200, 3
		var calls atomic.Int64
		counted := kml.Custom("⟨x, z⟩ + 1", func(x, z kml.Vec) float64 {
			calls.Add(1)
			return vec.Dot(x, z) + 1
		})
		X := p.Sample(n, 2)
		p.Given("k", counted.Name())
		p.Given("X", "200 random points of the plane")
		p.Given("steps", steps)
		factor(counted, X, steps)
		p.Hint("Do not form K. Ask the kernel only for the values that a step uses.").
			AtMost("the number of kernel values", float64(calls.Load()), n*n/2-1)
	})
}

// pivotedGramSchmidt orthonormalises the explicit features of X, longest residual first.
// Row j of the result holds the coordinate of each point along direction j.
func pivotedGramSchmidt(e explicitKernel, X []kml.Vec, steps int) []kml.Vec {
	residuals := make([]kml.Vec, len(X))
	for i, x := range X {
		residuals[i] = e.features(x)
	}
	rows := make([]kml.Vec, steps)
	for j := range rows {
		norms := vec.Map(residuals, vec.Norm)
		pivot := slices.Index(norms, slices.Max(norms))
		direction := vec.Scale(1/norms[pivot], residuals[pivot])
		rows[j] = vec.Map(residuals, func(r kml.Vec) float64 { return vec.Dot(r, direction) })
		for i, r := range residuals {
			residuals[i] = vec.Sub(r, vec.Scale(rows[j][i], direction))
		}
	}
	return rows
}

func init() {
	type answer = func(k kml.Kernel[kml.Vec], n int, h float64) float64
	add("zigzag-norm", "The price of a zigzag", func(p *proof.Proof, norm answer) {
		// The last kernel depends on where the centres are, and not only on their spacing.
		for _, k := range []kml.Kernel[kml.Vec]{kml.RBF(1), kml.Laplacian(1), kml.RBF(0.5).Plus(kml.Linear())} {
			for n := 2; n <= 5; n++ {
				h := p.Float(0.3, 1)
				p.Given("k", k.Name())
				p.Given("n", n)
				p.Given("h", h)
				X := kml.Scalars(kml.LinSpace(0, float64(n-1)*h, n)...)
				y := vec.Build(n, func(i int) float64 { return float64(1 - 2*(i%2)) })
				values, vectors := matrix.Eigen(k.Gram(X))
				squared := 0.0
				for j, u := range vectors {
					along := vec.Dot(u, y)
					squared += along * along / values[j]
				}
				p.Relative(1e-6).Hint("The signs are values, not coefficients. Do not stop at the square.").
					Equal("‖f‖", norm(k, n, h), math.Sqrt(squared))
			}
		}
	})
}
