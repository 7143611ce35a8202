package display

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/kernelbook/kernelbook/display/internal/geom"
	"github.com/kernelbook/kernelbook/display/internal/scene"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

// view is the plane through which points of any width are seen.
type view struct {
	origin  kml.Vec
	along   [2]kml.Vec // orthonormal; the second is zero for points on a line
	labels  [2]string
	note    string // how the points are projected
	slice   string // where the plane lies
	follows settings
}

// Slice makes a figure of points with more than two features show features i and j,
// counted from 0, in place of the two principal components. A model is then drawn with
// the other features held at their means.
func (f Figure) Slice(i, j int) Figure {
	return f.ask(askedSlice, func(l *look) { l.slice = &[2]int{i, j} })
}

func newView(X []kml.Vec, l look) view {
	width := len(X[0])
	v := view{origin: make(kml.Vec, width), along: [2]kml.Vec{make(kml.Vec, width), make(kml.Vec, width)}}
	for j := range v.origin {
		v.origin[j] = stat.Mean(kml.Column(X, j), nil)
	}
	if width > 2 && l.slice == nil {
		v.principal(X)
		v.follows = askedAxes // the features' names are welcome, though none is shown
		return v
	}
	v.follows = askedAxes | askedSlice
	for n, j := range cmp.Or(l.slice, &[2]int{0, 1})[:min(width, 2)] {
		if j < 0 || j >= width || n == 1 && v.along[0][j] == 1 {
			failf("Slice needs two different features from 0 to %d, not %d and %d", width-1, l.slice[0], l.slice[1])
		}
		v.origin[j], v.along[n][j], v.labels[n] = 0, 1, "x"+subscripts.Replace(strconv.Itoa(j+1))
		if len(l.axes) == width {
			v.labels[n] = l.axes[j]
		} else if n < len(l.axes) {
			v.labels[n] = l.axes[n]
		}
	}
	if width > 2 {
		v.note, v.slice = fmt.Sprintf("Two of %d features are shown.", width), "The colours hold the others at their means."
	}
	return v
}

// principal looks along the two directions of most variance.
func (v *view) principal(X []kml.Vec) {
	var some []kml.Vec
	for i := 0; i < len(X); i += 1 + len(X)/1000 {
		some = append(some, floats.SubTo(make(kml.Vec, len(v.origin)), X[i], v.origin))
	}
	some = append(some, make(kml.Vec, len(v.origin))) // so that there are two rows at least
	pca := kml.PCA(kml.Linear()).Fit(some)
	for i, z := range pca.Transform(some) {
		for n, λ := range pca.Eigenvalues() {
			if λ > 0 {
				floats.AddScaled(v.along[n], z[n]/λ, some[i])
			}
		}
	}
	for n, share := range pca.Explained() {
		v.labels[n] = fmt.Sprintf("principal component %d (%.0f%% of the variance)", n+1, 100*share)
	}
	v.note = fmt.Sprintf("The %d features are projected onto two principal components.", len(v.origin))
	v.slice = "The colours are those of that plane, and points off it may be classed otherwise."
}

func (v view) project(X []kml.Vec) (x, y []float64) {
	shifted := make(kml.Vec, len(v.origin))
	for _, p := range X {
		floats.SubTo(shifted, p, v.origin)
		x, y = append(x, floats.Dot(shifted, v.along[0])), append(y, floats.Dot(shifted, v.along[1]))
	}
	return x, y
}

// lift returns the points of the plane that lie at the given places in the canvas's box.
func (v view) lift(c *canvas, pixels []geom.Point) []kml.Vec {
	X := make([]kml.Vec, len(pixels))
	for i, p := range pixels {
		x, y := c.data(p)
		X[i] = floats.AddScaledTo(make(kml.Vec, len(v.origin)), v.origin, x, v.along[0])
		floats.AddScaled(X[i], y, v.along[1])
	}
	return X
}

// sample is labelled points, checked and copied.
type sample struct {
	X []kml.Vec
	y []int // nil for none
}

func newSample(what string, X []kml.Vec, y []int) sample {
	if len(X) == 0 || y != nil && len(y) != len(X) {
		failf("%s has %d points and %d labels; give at least one point, and a label for each", what, len(X), len(y))
	}
	return sample{kml.Rows(kml.Dense(X)), slices.Clone(y)}
}

// groups calls f with the rows of each class, or with all rows and nil if there are
// no labels. It includes any further labels, with no rows.
func (s sample) groups(further []int, f func(class *int, rows []int)) {
	rows := map[int][]int{}
	for i := range s.X {
		if s.y == nil {
			rows[0] = append(rows[0], i)
		} else {
			rows[s.y[i]] = append(rows[s.y[i]], i)
		}
	}
	if s.y == nil {
		f(nil, rows[0])
		clear(rows)
	}
	for _, label := range seq.Distinct(slices.Concat(s.y, further)) {
		f(&label, rows[label])
	}
}

// panel shows the sample through v, over the backdrops.
func (s sample) panel(kind string, v view, further []int, backdrops ...layer) panel {
	p := panel{kind: kind, follows: v.follows, ownNames: true, roughlyEqual: true, layers: backdrops}
	p.axes = [2]axis{{label: v.labels[0]}, {label: v.labels[1]}}
	if v.note != "" {
		p.notes = []string{v.note}
	}
	if v.slice != "" && backdrops != nil {
		p.notes = append(p.notes, v.slice)
	}
	x, y := v.project(s.X)
	s.groups(further, func(class *int, rows []int) {
		l := points("", seq.Pick(x, rows), seq.Pick(y, rows), rows)
		if l.class = class; class == nil && backdrops != nil {
			l.series, l.style = false, style{color: scene.Ink}
		}
		if rows == nil { // the class has only a region
			l.key = keyPatch
		}
		p.layers = append(p.layers, l)
	})
	return p
}

// Scatter draws the points X, coloured by their labels y, which may be nil. Points
// with more than two features are projected; see [Figure.Slice].
func Scatter(X []kml.Vec, y []int) Figure {
	return newFigure(func() func(look) panel {
		s := newSample("Scatter", X, y)
		return func(l look) panel { return s.panel("a scatter plot", newView(s.X, l), nil) }
	}).withClasses(y != nil)
}

// Hulls is [Scatter] with each class's convex hull shaded.
func Hulls(X []kml.Vec, y []int) Figure {
	return newFigure(func() func(look) panel {
		s := newSample("Hulls", X, y)
		return func(l look) panel {
			v := newView(s.X, l)
			p := s.panel("the classes' convex hulls", v, nil)
			s.groups(nil, func(class *int, rows []int) {
				h := hull(v.project(seq.Pick(s.X, rows)))
				h.class, h.style = class, neutral
				p.layers = append([]layer{h}, p.layers...)
			})
			slices.Reverse(p.layers[:len(p.layers)/2])
			return p
		}
	}).withClasses(y != nil)
}

// Projection draws what a KFD or PCA model makes of the points X, coloured by their
// labels y, which may be nil: the first two coordinates, or a histogram of the only one.
func Projection[T any](m interface{ Transform([]T) []kml.Vec }, X []T, y []int) Figure {
	return newFigure(func() func(look) panel {
		if m == nil {
			failf("Projection needs a model, not nil")
		}
		return projection(m.Transform(X), y)
	}).withClasses(y != nil)
}

func projection(Z []kml.Vec, y []int) func(look) panel {
	s := newSample("Projection", Z, y)
	return func(l look) panel {
		if len(s.X[0]) > 1 {
			if l.slice = cmp.Or(l.slice, &[2]int{0, 1}); l.axes == nil {
				l.axes = []string{fmt.Sprint("direction ", l.slice[0]+1), fmt.Sprint("direction ", l.slice[1]+1)}
			}
			return s.panel("a projection", newView(s.X, l), nil)
		}
		var samples [][]float64
		var classes []*int
		s.groups(nil, func(class *int, rows []int) {
			samples, classes = append(samples, kml.Column(seq.Pick(s.X, rows), 0)), append(classes, class)
		})
		p := histograms(samples)
		for i := range p.layers {
			p.layers[i].class = classes[i]
		}
		p.axes[0].label = "projection"
		return p
	}
}
