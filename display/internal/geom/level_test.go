package geom

import (
	"math"
	"testing"
)

// square is [−2, 2]², with nodes 0.1 apart.
var square = Grid{Box: Box{X0: -2, Y0: -2, X1: 2, Y1: 2}, Cols: 41, Rows: 41}

func valuesOf(f func(Point) float64) []float64 {
	var values []float64
	for _, p := range square.Nodes() {
		values = append(values, f(p))
	}
	return values
}

func TestAHoleWindsTheOtherWay(t *testing.T) {
	const radius = 1.25
	outside := square.Above(valuesOf(Point.Norm), radius)
	near(t, "the area", signedArea(outside.Outline...), 16-math.Pi*radius*radius, 0.02)
	if len(outside.Border) != 1 {
		t.Fatalf("the border has %d pieces, want the circle alone", len(outside.Border))
	}
	for _, p := range outside.Border[0] {
		near(t, "the distance of the border", p.Norm(), radius, 0.002)
	}
}

func TestUndefinedValuesHaveNoBorder(t *testing.T) {
	// The root is NaN on the left half of the square.
	region := square.Above(valuesOf(func(p Point) float64 { return math.Sqrt(p.X) }), -1)
	near(t, "the area", signedArea(region.Outline...), 8, 1e-9)
	equal(t, "the pieces of the border", len(region.Border), 0)
}

func TestRegionsMeetBetweenTheNodes(t *testing.T) {
	const cut = 0.33
	regions := square.Regions(func(points []Point) []int {
		labels := make([]int, len(points))
		for i, p := range points {
			if p.X > cut {
				labels[i] = 7
			}
		}
		return labels
	})
	left := signedArea(regions[0].Outline...)
	right := signedArea(regions[7].Outline...)
	near(t, "the two areas together", left+right, 16, 1e-9)
	// Five bisections of a step of 0.1 place the border to within 0.1/64, along a side of 4.
	near(t, "the area on the right", right, 4*(2-cut), 4*0.1/64)
}
