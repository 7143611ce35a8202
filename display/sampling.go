package display

import (
	"math"
	"slices"

	"github.com/kernelbook/kernelbook/kml"
)

// sampleCurve returns points on the graph of f from lo to hi. It starts from an even
// grid, and halves each step across which a straight line misses f, as far as
// mostLinePoints allows. f gives its values for a batch of arguments.
func sampleCurve(lo, hi float64, log bool, f func(x []float64) []float64) (x, y []float64) {
	const firstPoints, rounds = 401, 6
	x = kml.LinSpace(lo, hi, firstPoints)
	between := func(a, b float64) float64 { return a/2 + b/2 }
	if log && lo > 0 {
		x = kml.LogSpace(lo, hi, firstPoints)
		between = func(a, b float64) float64 { return math.Sqrt(a) * math.Sqrt(b) }
	}
	evaluate := func(x []float64) []float64 {
		y := f(x)
		requireLengths("the function's values", len(x), len(y))
		return y
	}
	y = evaluate(x)
	doubtful := slices.Repeat([]bool{true}, len(x)-1) // for each step
	for range rounds {
		var middles []float64
		for i, open := range doubtful {
			if open {
				middles = append(middles, between(x[i], x[i+1]))
			}
		}
		if middles == nil || len(x)+len(middles) > 2*mostLinePoints {
			break
		}
		x, y, doubtful = refine(x, y, doubtful, middles, evaluate(middles))
	}
	return x, y
}

// refine inserts those of the doubtful steps' middles that lie off the straight line by
// more than a pixel or so. The halves of those steps are doubtful in their turn.
func refine(x, y []float64, doubtful []bool, middles, values []float64) (xs, ys []float64, open []bool) {
	lo, hi := widen(extent(slices.Concat(y, values)))
	tolerance := (hi/2 - lo/2) / 200
	next := 0
	for i, check := range doubtful {
		xs, ys = append(xs, x[i]), append(ys, y[i])
		missed := check && math.Abs(values[next]-(y[i]/2+y[i+1]/2)) > tolerance
		open = append(open, missed)
		if missed {
			xs, ys = append(xs, middles[next]), append(ys, values[next])
			open = append(open, true)
		}
		if check {
			next++
		}
	}
	return append(xs, x[len(x)-1]), append(ys, y[len(y)-1]), open
}

// onLine turns a function of points into one of numbers on the line.
func onLine(f func([]kml.Vec) kml.Vec) func(x []float64) []float64 {
	return func(x []float64) []float64 { return f(kml.Scalars(x...)) }
}

// spanOf returns the figure's horizontal range if it is fixed, and otherwise that of
// the points on the line, with a margin of the given share on each side.
func spanOf(X []kml.Vec, l look, margin float64) (lo, hi float64) {
	if fixed := l.ranges[0]; fixed != nil {
		return fixed[0], fixed[1]
	}
	lo, hi = widen(extent(kml.Column(X, 0)))
	return lo - margin*(hi-lo), hi + margin*(hi-lo)
}
