package kml

import (
	"math"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/linalg"
)

// Custom returns the kernel that f computes. f is called from several
// goroutines, and must not change its arguments. It should be symmetric and
// positive semidefinite: [Kernel.Conforms] tests that. The name stands for f in
// formulas and in saved models.
func Custom[T any](name string, f func(x, z T) float64) Kernel[T] {
	return newKernel[T](func() *expr {
		requireFunction("Custom", f == nil)
		e := &expr{kind: kindCustom, label: name, opaque: true, user: &userFunction{name: name, from: reflect.TypeFor[T]()}}
		e.formula = write(atomLevel, "%[1]v($x, $z)", "%[1]v($x, $z)", symbol(name, `\kappa`))
		e.prepare = func(X sample) points {
			if rows, ok := X.list.([]Vec); ok {
				widthOf(rows)
			}
			return &customPoints[T]{X.list.([]T), f}
		}
		return e
	})
}

// userFunction is a function that only its name can stand for. Its address is
// its identity.
type userFunction struct {
	name     string
	from, to reflect.Type
	apply    func(sample) sample // of Compose
}

func requireFunction(where string, isNil bool) {
	if isNil {
		failf("%s needs a function, not nil", where)
	}
}

type customPoints[T any] struct {
	list []T
	f    func(x, z T) float64
}

func (p *customPoints[T]) cost() int { return 500 }

func (p *customPoints[T]) at(i int, z points, j int) float64 {
	o := z.(*customPoints[T])
	if rows, ok := any(&p.list).(*[]Vec); ok {
		requireWidth(len((*any(&o.list).(*[]Vec))[j]), len((*rows)[i]))
	}
	return p.f(p.list[i], o.list[j])
}

func (p *customPoints[T]) bind(columns []int) block { return entrywise(p, columns) }

// Compose returns the kernel k(f(x), f(z)). f is called once a point, not once
// a pair, so k keeps its speed. The name stands for f in formulas and in saved
// models.
func Compose[S, T any](name string, k Kernel[T], f func(S) T) Kernel[S] {
	return newKernel[S](func() *expr {
		requireFunction("Compose", f == nil)
		return compose(k.expr(), &userFunction{name, reflect.TypeFor[S](), reflect.TypeFor[T](), func(X sample) sample {
			out := make([]T, X.len())
			for i, x := range X.list.([]S) {
				out[i] = f(x)
			}
			return sample{out}
		}})
	})
}

func compose(k *expr, f *userFunction) *expr {
	mapped := write(atomLevel, "%[1]v($x)", "%[1]v($x)", symbol(f.name, `\varphi`))
	e := derive(kindCompose, k.receiver()+" ∘ "+f.name, k.formula.through(mapped), k)
	e.user, e.opaque, e.bounded = f, true, k.bounded
	e.prepare = func(X sample) points {
		if rows, ok := X.list.([]Vec); ok {
			widthOf(rows)
		}
		return k.prepare(f.apply(X))
	}
	return e
}

// FromMap returns the kernel ⟨φ(x), φ(z)⟩ of an explicit feature map.
func FromMap[T any](name string, φ func(T) Vec) Kernel[T] { return Compose(name, Linear(), φ) }

// Index is a row number of a [Precomputed] matrix.
type Index int

// Indices returns the sample 0, 1, …, n−1 for a [Precomputed] kernel.
func Indices(n int) []Index {
	X := make([]Index, max(n, 0))
	for i := range X {
		X[i] = Index(i)
	}
	return X
}

// Precomputed returns k(i, j) = K[i, j]. It copies K, which must be square and
// symmetric, and should cover the training and the test points alike.
func Precomputed(K mat.Matrix) Kernel[Index] {
	return newKernel[Index](func() *expr { return precomputed(GramOf(K).Dense().RawMatrix()) })
}

func precomputed(K linalg.Matrix) *expr {
	return &expr{
		kind: kindPrecomputed, numbers: K.Data, label: call("Precomputed", count(K.Rows, "row")), bounded: true,
		formula: write(atomLevel, "K[$x, $z]", "K_{$x, $z}"),
		prepare: func(X sample) points {
			list := X.list.([]Index)
			for row, i := range list {
				if i < 0 || int(i) >= K.Rows {
					failf("row %d is index %d, but the precomputed matrix has only %s, counted from 0", row, i, count(K.Rows, "row"))
				}
			}
			return &tablePoints{K, list}
		},
	}
}

type tablePoints struct {
	table linalg.Matrix
	list  []Index
}

// cost is high because a scattered read takes as long as dozens of multiplications.
func (p *tablePoints) cost() int { return 64 }

func (p *tablePoints) at(i int, z points, j int) float64 {
	return linalg.Row(p.table, int(p.list[i]))[z.(*tablePoints).list[j]]
}

func (p *tablePoints) bind(columns []int) block {
	theirs := pick(p.list, columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		for r, i := range rows {
			from, row := linalg.Row(p.table, int(x.(*tablePoints).list[i])), dst[r*ld:][:j1-j0]
			for c, j := range theirs[j0:j1] {
				row[c] = from[j]
			}
		}
	}
}

// requireSymmetric fails if K differs from its transpose by more than the
// rounding of single precision, in which matrices often arrive. rows names its rows.
func requireSymmetric(what string, K linalg.Matrix, rows []int) {
	size := 0.0
	for i := range K.Rows {
		for _, v := range linalg.Row(K, i) {
			size = max(size, math.Abs(v))
		}
	}
	for i := range K.Rows {
		for j, v := range linalg.Row(K, i)[:i] {
			if mirror := linalg.Row(K, j)[i]; math.Abs(v-mirror) > 1e-6*max(math.Abs(v), math.Abs(mirror))+1e-10*size {
				failf("%s is not symmetric: it is %v at rows %d and %d, but %v the other way round; average it with its transpose",
					what, v, rows[i], rows[j], mirror)
			}
		}
	}
}
