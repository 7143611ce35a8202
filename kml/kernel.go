package kml

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Kernel is a similarity k(x, z) between points of type T. The zero value is
// not a kernel: start from [RBF], [Poly], [Custom] or their kin.
type Kernel[T any] struct {
	_ [0]func()
	kernel
}

// kernel is the part of a Kernel that does not depend on the type of point.
type kernel struct {
	root *expr
	err  error
}

func build(construct func() *expr) (k kernel) {
	k.err = Try(func() { k.root = construct() })
	return k
}

func newKernel[T any](construct func() *expr) Kernel[T] { return Kernel[T]{kernel: build(construct)} }

// Err returns the first error in the making of the kernel.
func (k kernel) Err() error {
	if k.root == nil && k.err == nil {
		return errorf("the kernel is a zero value; make one with RBF, Poly, Custom or their kin")
	}
	return k.err
}

func (k kernel) expr() *expr {
	raise(k.Err())
	return k.root
}

// Name returns a short description, such as "RBF(1.5) + Linear()".
func (k kernel) Name() string { return k.expr().label }

// String returns the kernel's formula as text, or its error.
func (k kernel) String() string {
	if err := k.Err(); err != nil {
		return err.Error()
	}
	text, _ := k.root.formula.final()
	return text
}

// LaTeX returns the kernel's formula for typesetting, without delimiters.
func (k kernel) LaTeX() string {
	_, latex := k.expr().formula.final()
	return latex
}

// Summary gives the kernel's name and formula.
func (k kernel) Summary() Summary {
	return Summary{Title: k.Name(), Formula: "k(x, z) = " + k.String(), LaTeX: "k(x, z) = " + k.LaTeX()}
}

// Eval returns k(x, z). It panics if a point is invalid or the value is not finite.
func (k Kernel[T]) Eval(x, z T) float64 { return k.eval(sample{[]T{x}}, sample{[]T{z}}) }

func (k kernel) eval(x, z sample) float64 {
	e := k.expr()
	return e.frame(x).at(0, e.frame(z), 0)
}

// Gram returns the matrix of k(xᵢ, xⱼ). It takes 4n² bytes for n points, and
// carries an error if they are not to be had.
func (k Kernel[T]) Gram(X []T) *Gram { return k.gram(sample{X}) }

func (k kernel) gram(X sample) *Gram {
	return newGram(func(K *Gram) {
		e := k.expr()
		requirePoints("a Gram matrix", X.len())
		watch("Gram matrix", func(poll linalg.Poll) {
			f := e.frame(X)
			K.sym, K.name = f.gram(seq.UpTo(f.n), poll), e.label
			if c, ok := f.points.(*centredPoints); ok {
				K.noise = c.noise
			}
		})
		if origins := e.originsFor(X); origins != nil {
			shifted, kept := kernel{root: e.shifted(origins)}, X.clone()
			K.shifted = lazy(func() *Gram {
				near := shifted.gram(kept)
				raise(near.Err())
				return near
			})
		}
	})
}

// Cross returns the matrix of k(aᵢ, bⱼ), which is empty if either sample is. It
// panics if a point is invalid or the matrix would not fit in memory.
func (k Kernel[T]) Cross(A, B []T) *mat.Dense { return k.cross(sample{A}, sample{B}) }

func (k kernel) cross(A, B sample) (out *mat.Dense) {
	e := k.expr()
	watch("Kernel matrix", func(poll linalg.Poll) { out = dense(e.frame(A).crossAll(e.frame(B), poll)) })
	return out
}

func requirePoints(what string, n int) {
	if n == 0 {
		failf("%s needs at least one point, but the sample is empty", what)
	}
}

func dense(m linalg.Matrix) *mat.Dense {
	d := new(mat.Dense)
	if m.Rows > 0 && m.Cols > 0 {
		d.SetRawMatrix(m)
	}
	return d
}

// Rows copies a gonum matrix into a sample, one point a row. [Dense] is the way back.
func Rows(m mat.Matrix) []Vec {
	if K, ok := m.(*Gram); ok {
		return linalg.Rows(K.Dense().RawMatrix())
	}
	r, c := m.Dims()
	X := linalg.Rows(linalg.NewMatrix(r, c))
	for i, x := range X {
		mat.Row(x, i, m)
	}
	return X
}

// Dense copies a sample into a gonum matrix, one row a point. It panics if the
// rows differ in length or hold NaN or ±Inf.
func Dense(X []Vec) *mat.Dense { return dense(matrixOf(X)) }

func matrixOf(X []Vec) linalg.Matrix {
	m := linalg.NewMatrix(len(X), widthOf(X))
	for i, x := range X {
		copy(linalg.Row(m, i), x)
	}
	return m
}

// byPoint turns a matrix with one column a point into a sample.
func byPoint(m linalg.Matrix) []Vec { return linalg.Rows(linalg.Transpose(m)) }

// Scalars returns a sample of points on the line, one for each number.
func Scalars(values ...float64) []Vec { return cloneRows(slices.Collect(slices.Chunk(values, 1))) }

// Column returns feature j of each point. It panics if a point has no such feature.
func Column(X []Vec, j int) Vec {
	column := make(Vec, len(X))
	for i, x := range X {
		if j < 0 || j >= len(x) {
			failf("row %d has no column %d; it has %s, counted from 0", i, j, count(len(x), "value"))
		}
		column[i] = x[j]
	}
	return column
}
