package kernel

import (
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
)

// jaccard is |A ∩ B| / |A ∪ B|, on sets that are given as slices. Two empty sets have 1.
type jaccard struct{}

func init() { register(jaccard{}) }

// Jaccard returns the Jaccard, or Tanimoto, kernel.
func Jaccard() *Kernel { return newKernel(jaccard{}) }

func (jaccard) kind() kind {
	return kind{
		name:    "jaccard",
		build:   func(Spec) *Kernel { return Jaccard() },
		accepts: sample.IsSet,
		psd:     true,
		bounded: true,
	}
}

func (jaccard) spec() Spec   { return Spec{} }
func (jaccard) name() string { return "Jaccard()" }

func (jaccard) formula() formula.Formula {
	return formula.Write(formula.Product,
		"|$x ∩ $z| / |$x ∪ $z|", `\frac{\lvert $x \cap $z\rvert}{\lvert $x \cup $z\rvert}`)
}

func (jaccard) prepare(X sample.Sample) points { return jaccardPoints{sets: indicators(X)} }

type jaccardPoints struct{ sets *bagPoints[any] }

func (p jaccardPoints) cost() int { return p.sets.cost() }

// share returns the kernel's value at set i and set j of z, which have so many elements in common.
func (p jaccardPoints) share(common float64, i int, z jaccardPoints, j int) float64 {
	sizes := len(p.sets.bags[i].keys) + len(z.sets.bags[j].keys)
	if sizes == 0 {
		return 1
	}
	return common / (float64(sizes) - common)
}

func (p jaccardPoints) at(i int, z points, j int) float64 {
	other := z.(jaccardPoints)
	return p.share(p.sets.at(i, other.sets, j), i, other, j)
}

func (p jaccardPoints) bind(columns []int) block {
	fill := p.sets.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		other := x.(jaccardPoints)
		fill(dst, ld, other.sets, rows, j0, j1)
		for r, i := range rows {
			for c, j := range columns[j0:j1] {
				dst[r*ld+c] = other.share(dst[r*ld+c], i, p, j)
			}
		}
	}
}
