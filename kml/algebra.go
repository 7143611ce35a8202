package kml

import (
	"reflect"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// Plus returns the kernel k(x, z) + k2(x, z).
func (k Kernel[T]) Plus(k2 Kernel[T]) Kernel[T] {
	return newKernel[T](func() *expr { return plus(k.expr(), k2.expr()) })
}

// Times returns the kernel k(x, z) · k2(x, z).
func (k Kernel[T]) Times(k2 Kernel[T]) Kernel[T] {
	return newKernel[T](func() *expr { return times(k.expr(), k2.expr()) })
}

// Scale returns the kernel c · k(x, z), for c ≥ 0.
func (k Kernel[T]) Scale(c float64) Kernel[T] {
	return newKernel[T](func() *expr { return scale(k.expr(), c) })
}

// Pow returns the kernel k(x, z)ⁿ, for n ≥ 0.
func (k Kernel[T]) Pow(n int) Kernel[T] {
	return newKernel[T](func() *expr { return pow(k.expr(), n) })
}

// Exp returns the kernel exp(k(x, z)).
func (k Kernel[T]) Exp() Kernel[T] { return newKernel[T](func() *expr { return exp(k.expr()) }) }

// Constant returns k(x, z) = c, for c ≥ 0, on points of any type: Constant[Vec](1).
func Constant[T any](c float64) Kernel[T] { return newKernel[T](func() *expr { return constant(c) }) }

// Pair is a point with two parts, for [Tensor].
type Pair[A, B any] struct {
	First  A
	Second B
}

// Tensor returns the tensor product k((a, b), (a′, b′)) = ka(a, a′) · kb(b, b′).
func Tensor[A, B any](ka Kernel[A], kb Kernel[B]) Kernel[Pair[A, B]] {
	return newKernel[Pair[A, B]](func() *expr { return tensor(ka.expr(), kb.expr()) })
}

// derive starts a kernel that is positive semidefinite if its parts are.
func derive(kind, label string, f formula, parts ...*expr) *expr {
	e := &expr{kind: kind, label: label, formula: f, parts: parts, psd: true}
	if len(label) > 300 {
		e.label = string([]rune(label)[:100]) + "…"
	}
	for _, part := range parts {
		e.psd, e.opaque = e.psd && part.psd, e.opaque || part.opaque
	}
	return e
}

// receiver is the label as it stands before a dot.
func (e *expr) receiver() string {
	if e.kind == kindPlus || e.kind == kindTimes || e.kind == kindScale {
		return "(" + e.label + ")"
	}
	return e.label
}

// factor is the label as it stands in a product.
func (e *expr) factor() string {
	if e.kind == kindPlus {
		return e.receiver()
	}
	return e.label
}

func plus(a, b *expr) *expr {
	e := derive(kindPlus, a.label+" + "+b.label, write(sumLevel, "%[1]v + %[2]v", "%[1]v + %[2]v", a.formula, b.formula), a, b)
	e.prepare = func(X sample) points { return &joinedPoints{a.prepare(X), b.prepare(X), floats.Add} }
	return e
}

func product(a, b formula) formula {
	return write(productLevel, "%[1]v·%[2]v", `%[1]v\cdot %[2]v`, a.within(productLevel), b.within(productLevel))
}

func times(a, b *expr) *expr {
	e := derive(kindTimes, a.factor()+" × "+b.factor(), product(a.formula, b.formula), a, b)
	e.prepare = func(X sample) points { return &joinedPoints{a.prepare(X), b.prepare(X), floats.Mul} }
	return e
}

func tensor(a, b *expr) *expr {
	first, second := write(atomLevel, "$x₁", "{$x}^{(1)}"), write(atomLevel, "$x₂", "{$x}^{(2)}")
	e := derive(kindTensor, call("Tensor", a, b), product(a.formula.through(first), b.formula.through(second)), a, b)
	e.prepare = func(X sample) points {
		return &joinedPoints{a.prepare(field(X, 0)), b.prepare(field(X, 1)), floats.Mul}
	}
	return e
}

// field returns one part of each of a sample of pairs.
func field(X sample, which int) sample {
	pairs := reflect.ValueOf(X.list)
	out := reflect.MakeSlice(reflect.SliceOf(pairs.Type().Elem().Field(which).Type), pairs.Len(), pairs.Len())
	for i := range pairs.Len() {
		out.Index(i).Set(pairs.Index(i).Field(which))
	}
	return sample{out.Interface()}
}

// applying finishes a kernel that is a function of the values of its one part.
func (e *expr) applying(apply func(row []float64), numbers ...float64) *expr {
	e.numbers = numbers
	e.prepare = func(X sample) points { return &mappedPoints{e.parts[0].prepare(X), apply} }
	return e
}

func requireMultiplier(name string, c float64) {
	if c < 0 {
		failf("%s is %v; a negative multiple of a kernel is not a kernel, so give 0 or more", name, c)
	}
	requireFinite(name, c)
}

func scale(a *expr, c float64) *expr {
	requireMultiplier("Scale's factor", c)
	f := product(write(atomLevel, "%[1]v", "%[1]v", c), a.formula)
	return derive(kindScale, number(c)+" × "+a.factor(), f, a).applying(func(row []float64) { floats.Scale(c, row) }, c)
}

func pow(a *expr, n int) *expr {
	requireAtLeast("Pow's exponent", n, 0)
	f := write(productLevel, "%[1]v^%[2]v", "{%[1]v}^{%[2]v}", a.formula.within(atomLevel), n)
	return derive(kindPow, call(a.receiver()+".Pow", n), f, a).applying(each(func(v float64) float64 { return power(v, n) }), float64(n))
}

func exp(a *expr) *expr {
	f := write(atomLevel, "exp(%[1]v)", `\exp\left(%[1]v\right)`, a.formula)
	return derive(kindExp, a.receiver()+".Exp()", f, a).applying(func(row []float64) { simd.Exp(row, row, 1) })
}

func constant(c float64) *expr {
	requireMultiplier("Constant's value", c)
	e := derive(kindConstant, call("Constant", c), write(atomLevel, "%[1]v", "%[1]v", c))
	e.numbers, e.bounded = []float64{c}, true
	e.prepare = func(X sample) points {
		X.checkVectors()
		return constantPoints(c)
	}
	return e
}

type constantPoints float64

func (p constantPoints) cost() int                   { return 0 }
func (p constantPoints) at(int, points, int) float64 { return float64(p) }

func (p constantPoints) bind(columns []int) block {
	row := repeat(float64(p), len(columns))
	return func(dst []float64, ld int, _ points, rows []int, j0, j1 int) {
		for r := range rows {
			copy(dst[r*ld:], row[j0:j1])
		}
	}
}

// joinedPoints combines the values of two kernels.
type joinedPoints struct {
	a, b points
	join func(dst, other []float64)
}

func (p *joinedPoints) cost() int { return p.a.cost() + p.b.cost() + 4 }

func (p *joinedPoints) at(i int, z points, j int) float64 {
	o := z.(*joinedPoints)
	v := []float64{p.a.at(i, o.a, j), p.b.at(i, o.b, j)}
	p.join(v[:1], v[1:])
	return v[0]
}

func (p *joinedPoints) bind(columns []int) block {
	a, b := p.a.bind(columns), p.b.bind(columns)
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		o, width := x.(*joinedPoints), j1-j0
		a(dst, ld, o.a, rows, j0, j1)
		withScratch(len(rows)*width, func(other []float64) {
			b(other, width, o.b, rows, j0, j1)
			for r := range rows {
				p.join(dst[r*ld:][:width], other[r*width:][:width])
			}
		})
	}
}
