// Package geom is the geometry behind figures: clipping, simplifying, convex
// hulls and level sets.
package geom

import (
	"cmp"
	"math"
	"slices"
)

// Point is a point of the plane, or of space if Z is used.
type Point struct{ X, Y, Z float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y, p.Z + q.Z} }

// Sub returns p − q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y, p.Z - q.Z} }

// Times returns c·p.
func (p Point) Times(c float64) Point { return Point{c * p.X, c * p.Y, c * p.Z} }

// Dot returns ⟨p, q⟩.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y + p.Z*q.Z }

// Norm returns ‖p‖.
func (p Point) Norm() float64 { return math.Hypot(math.Hypot(p.X, p.Y), p.Z) }

// Toward returns the point that lies the share t of the way from p to q.
func (p Point) Toward(q Point, t float64) Point { return p.Times(1 - t).Add(q.Times(t)) }

// Finite reports whether p has no NaN or infinite coordinate.
func (p Point) Finite() bool { return p.X*0+p.Y*0+p.Z*0 == 0 }

// Box is a rectangle of the plane.
type Box struct{ X0, Y0, X1, Y1 float64 }

// Empty returns the box that covers nothing.
func Empty() Box { return Box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

// Union returns the least box that covers b and c.
func (b Box) Union(c Box) Box {
	return Box{min(b.X0, c.X0), min(b.Y0, c.Y0), max(b.X1, c.X1), max(b.Y1, c.Y1)}
}

// Cover returns the least box that covers b and the points.
func (b Box) Cover(points ...Point) Box {
	for _, p := range points {
		b = b.Union(Box{p.X, p.Y, p.X, p.Y})
	}
	return b
}

// Grow returns b with a margin on every side.
func (b Box) Grow(margin float64) Box {
	return Box{b.X0 - margin, b.Y0 - margin, b.X1 + margin, b.Y1 + margin}
}

// Has reports whether p lies in b.
func (b Box) Has(p Point) bool { return b.X0 <= p.X && p.X <= b.X1 && b.Y0 <= p.Y && p.Y <= b.Y1 }

// Corners returns b as a polygon.
func (b Box) Corners() []Point {
	return []Point{{X: b.X0, Y: b.Y0}, {X: b.X1, Y: b.Y0}, {X: b.X1, Y: b.Y1}, {X: b.X0, Y: b.Y1}}
}

// HalfSpace is the set of points p with ⟨Normal, p⟩ + Offset ≥ 0.
type HalfSpace struct {
	Normal Point
	Offset float64
}

// At returns ⟨Normal, p⟩ + Offset.
func (h HalfSpace) At(p Point) float64 { return h.Normal.Dot(p) + h.Offset }

// Sides returns the half-spaces whose intersection is b.
func (b Box) Sides() []HalfSpace {
	return []HalfSpace{{Point{X: 1}, -b.X0}, {Point{X: -1}, b.X1}, {Point{Y: 1}, -b.Y0}, {Point{Y: -1}, b.Y1}}
}

// crossing returns where the segment from p to q leaves or enters h.
func (h HalfSpace) crossing(p, q Point) Point {
	a, b := h.At(p), h.At(q)
	if math.Abs(a) > math.Abs(b) { // start from the nearer end, which keeps more digits
		p, q, a, b = q, p, b, a
	}
	return p.Toward(q, a/(a-b))
}

// ClipPolygon returns the part of a polygon that lies in all the half-spaces.
func ClipPolygon(polygon []Point, sides []HalfSpace) []Point {
	for _, h := range sides {
		var kept []Point
		for i, p := range polygon {
			q := polygon[(i+1)%len(polygon)]
			if h.At(p) >= 0 {
				kept = append(kept, p)
			}
			if (h.At(p) >= 0) != (h.At(q) >= 0) {
				kept = append(kept, h.crossing(p, q))
			}
		}
		polygon = kept
	}
	return polygon
}

// ClipLine returns the pieces of a polyline that lie in all the half-spaces.
func ClipLine(line []Point, sides []HalfSpace) [][]Point {
	pieces := [][]Point{line}
	for _, h := range sides {
		var kept [][]Point
		for _, piece := range pieces {
			var run []Point
			for i, p := range piece {
				inside := h.At(p) >= 0
				if i > 0 && inside != (h.At(piece[i-1]) >= 0) {
					run = append(run, h.crossing(piece[i-1], p))
				}
				if inside {
					run = append(run, p)
				}
				if len(run) > 0 && (!inside || i == len(piece)-1) {
					kept, run = append(kept, run), nil
				}
			}
		}
		pieces = kept
	}
	return pieces
}

// Runs splits a polyline at its points that are not finite.
func Runs(line []Point) [][]Point {
	var runs [][]Point
	start := 0
	for i := 0; i <= len(line); i++ {
		if i == len(line) || !line[i].Finite() {
			if i > start {
				runs = append(runs, line[start:i])
			}
			start = i + 1
		}
	}
	return runs
}

// Simplify drops the points of a polyline that move it by less than tolerance
// (Douglas and Peucker's method).
func Simplify(line []Point, tolerance float64) []Point {
	if len(line) < 3 {
		return line
	}
	kept := []Point{line[0]}
	for from, ends := 0, []int{len(line) - 1}; len(ends) > 0; {
		to := ends[len(ends)-1]
		chord := line[to].Sub(line[from])
		length := max(chord.Dot(chord), math.SmallestNonzeroFloat64)
		worst, far := 0, tolerance*tolerance
		for i := from + 1; i < to; i++ {
			v := line[i].Sub(line[from])
			v = v.Sub(chord.Times(min(max(v.Dot(chord)/length, 0), 1)))
			if d := v.Dot(v); d > far {
				worst, far = i, d
			}
		}
		if worst > 0 {
			ends = append(ends, worst)
			continue
		}
		kept, from, ends = append(kept, line[to]), to, ends[:len(ends)-1]
	}
	return kept
}

// Hull returns the corners of the convex hull of points in the plane, in order
// (Andrew's monotone chain).
func Hull(points []Point) []Point {
	sorted := slices.Compact(slices.SortedFunc(slices.Values(points), func(p, q Point) int {
		return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y))
	}))
	if len(sorted) < 3 {
		return sorted
	}
	var hull []Point
	for range 2 {
		base := len(hull)
		for _, p := range sorted {
			for len(hull) >= base+2 {
				a, b := hull[len(hull)-1].Sub(hull[len(hull)-2]), p.Sub(hull[len(hull)-2])
				if a.X*b.Y > a.Y*b.X {
					break
				}
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(sorted)
	}
	return hull
}
