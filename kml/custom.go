package kml

import (
	"math"
	"reflect"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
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
			X.checkVectors()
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
	e.user, e.opaque = f, true
	return e.through(func(X sample) sample {
		X.checkVectors()
		return f.apply(X)
	})
}

// FromMap returns the kernel ⟨φ(x), φ(z)⟩ of an explicit feature map.
func FromMap[T any](name string, φ func(T) Vec) Kernel[T] { return Compose(name, Linear(), φ) }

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
