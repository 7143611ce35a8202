package geom

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Grid is a lattice of Cols × Rows nodes that fills Box.
type Grid struct {
	Box        Box
	Cols, Rows int
}

func (g Grid) node(i, j int) Point {
	s, t := float64(i)/float64(g.Cols-1), float64(j)/float64(g.Rows-1)
	return Point{X: g.Box.X0*(1-s) + g.Box.X1*s, Y: g.Box.Y0*(1-t) + g.Box.Y1*t}
}

// Nodes returns the nodes row by row, the order of the values that Above and Regions take.
func (g Grid) Nodes() []Point {
	nodes := make([]Point, 0, g.Cols*g.Rows)
	for j := range g.Rows {
		for i := range g.Cols {
			nodes = append(nodes, g.node(i, j))
		}
	}
	return nodes
}

// Region is a part of a grid's box.
type Region struct {
	Outline [][]Point // closed loops; holes wind the other way
	Border  [][]Point // the outline without its stretches along the box, and beside undefined values
}

// Above returns the region where the values are at least level, interpolating
// between nodes. A NaN is above no level.
func (g Grid) Above(values []float64, level float64) Region {
	nodes := g.Nodes()
	loops := g.trace(func(n int) bool { return values[n] >= level })
	return region(loops, func(e edge) (Point, bool) {
		if e.out < 0 || math.IsNaN(values[e.out]) {
			return nodes[e.in], false
		}
		t := (values[e.in] - level) / (values[e.in] - values[e.out])
		if math.IsNaN(t) { // infinite values
			t = 0.5
		}
		return nodes[e.in].Toward(nodes[e.out], t), true
	})
}

// Regions returns the region of each label that classify gives in the box.
// Labels cannot be interpolated, so borders are placed by bisection.
func (g Grid) Regions(classify func([]Point) []int) map[int]Region {
	const bisections = 5
	nodes := g.Nodes()
	labels := classify(nodes)
	loops := map[int][][]edge{}
	index := map[edge]int{}
	var from, to []Point
	var label []int
	// Neighbours share their border's points: an edge is bisected once, from its lower node.
	key := func(e edge) edge { return edge{min(e.in, e.out), max(e.in, e.out)} }
	for _, class := range seq.Distinct(labels) {
		loops[class] = g.trace(func(n int) bool { return labels[n] == class })
		for _, e := range slices.Concat(loops[class]...) {
			if _, seen := index[key(e)]; !seen && e.out >= 0 {
				e = key(e)
				index[e] = len(from)
				from, to, label = append(from, nodes[e.in]), append(to, nodes[e.out]), append(label, labels[e.in])
			}
		}
	}
	middle := make([]Point, len(from))
	for round := 0; len(middle) > 0; round++ {
		for i := range middle {
			middle[i] = from[i].Toward(to[i], 0.5)
		}
		if round == bisections {
			break
		}
		for i, class := range classify(middle) {
			if class == label[i] {
				from[i] = middle[i]
			} else {
				to[i] = middle[i]
			}
		}
	}
	regions := map[int]Region{}
	for class := range loops {
		regions[class] = region(loops[class], func(e edge) (Point, bool) {
			if e.out < 0 {
				return nodes[e.in], false
			}
			return middle[index[key(e)]], true
		})
	}
	return regions
}

// edge joins a node inside a region to one outside it; out is −1 beyond the grid.
type edge struct{ in, out int }

// trace returns the edges that each loop of a region's outline crosses, in order.
func (g Grid) trace(inside func(node int) bool) [][]edge {
	steps := [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	index := func(i, j int) int {
		if i < 0 || j < 0 || i >= g.Cols || j >= g.Rows {
			return -1
		}
		return j*g.Cols + i
	}
	in := func(i, j int) bool { n := index(i, j); return n >= 0 && inside(n) }
	seen := make([]bool, 4*g.Cols*g.Rows)
	var loops [][]edge
	for n := range g.Cols * g.Rows {
		// Every loop has an edge that leaves the region in direction 0.
		i, j, d := n%g.Cols, n/g.Cols, 0
		if seen[4*n] || !inside(n) || in(i+1, j) {
			continue
		}
		var loop []edge
		for !seen[4*index(i, j)+d] {
			seen[4*index(i, j)+d] = true
			out, ahead := steps[d], steps[(d+1)%4]
			loop = append(loop, edge{index(i, j), index(i+out[0], j+out[1])})
			switch {
			case !in(i+ahead[0], j+ahead[1]):
				d = (d + 1) % 4
			case !in(i+ahead[0]+out[0], j+ahead[1]+out[1]):
				i, j = i+ahead[0], j+ahead[1]
			default:
				i, j, d = i+ahead[0]+out[0], j+ahead[1]+out[1], (d+3)%4
			}
		}
		loops = append(loops, loop)
	}
	return loops
}

// region places each edge's crossing, which may or may not belong to the border.
func region(loops [][]edge, place func(edge) (p Point, border bool)) Region {
	var r Region
	for _, loop := range loops {
		outline, border := make([]Point, len(loop)), make([]Point, len(loop))
		start := 0
		for i, e := range loop {
			p, ok := place(e)
			outline[i], border[i] = p, p
			if !ok {
				border[i].X, start = math.NaN(), i
			}
		}
		r.Outline = append(r.Outline, outline)
		r.Border = append(r.Border, Runs(slices.Concat(border[start:], border[:start+1]))...)
	}
	return r
}
