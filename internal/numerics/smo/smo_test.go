package smo

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// largeSize is enough variables for the solver to use working sets and to limit its cache.
const largeSize = directSize + 152

// tinyCache holds some twenty rows of a large problem.
const tinyCache = 1 << 19

func largeProblem() (*matrix, Problem) {
	p := classification(largeSize, 1)
	p.Tol = 1e-3
	return cauchy(clouds(largeSize, 1.5), 1), p
}

func TestClassification(t *testing.T) {
	for _, n := range []int{2, 30, 400} {
		for _, C := range []float64{0.01, 1, 30} {
			t.Run(fmt.Sprintf("n=%d,C=%v", n, C), func(t *testing.T) {
				m := cauchy(clouds(n, 1), 1)
				p := classification(n, C)
				checkOptimal(t, m, p, m.solve(p))
			})
		}
	}
}

func TestClassificationOnALine(t *testing.T) {
	m := linear([]point{{x: 0}, {x: 1}, {x: 3}, {x: 7}})

	// The widest margin runs from 1 to 3, so f(x) = x − 2.
	sol := m.solve(classification(4, 100))
	checkClose(t, "β", sol.Beta, []float64{0, -0.5, 0.5, 0})
	checkClose(t, "the bias", []float64{sol.Bias}, []float64{-2})

	// With C = 0.01 every variable is at its bound, and f(x) = 0.09x + b. Any b for which
	// f(0) ≥ −1 and f(7) ≤ 1 is optimal, and the solver takes the middle.
	sol = m.solve(classification(4, 0.01))
	checkClose(t, "β at the bounds", sol.Beta, []float64{-0.01, -0.01, 0.01, 0.01})
	checkClose(t, "the bias at the bounds", []float64{sol.Bias}, []float64{(-1 + 0.37) / 2})
}

func TestRegression(t *testing.T) {
	points := clouds(300, 0)
	m := cauchy(points, 1)
	for _, ε := range []float64{0, 0.1, 0.5, 10} {
		t.Run(fmt.Sprint("ε=", ε), func(t *testing.T) {
			p := regression(points, 2, ε)
			checkOptimal(t, m, p, m.solve(p))
		})
	}
}

func TestNearestPointsOfTwoSegments(t *testing.T) {
	// The point (1, 0), a quarter of the way up the first segment, is nearest to the
	// second one's end (4, 0). So w = (3, 0), and f(x) = 3x − 7.5 is ±4.5 at the two.
	m := linear([]point{{x: 1, y: -1}, {x: 1, y: 3}, {x: 4, y: 0}, {x: 6, y: 1}})
	p := hulls(4, math.Inf(1))
	sol := m.solve(p)
	checkOptimal(t, m, p, sol)
	checkClose(t, "β", sol.Beta, []float64{-0.75, -0.25, 1, 0})
	checkClose(t, "the bias and ρ", []float64{sol.Bias, sol.Rho}, []float64{-7.5, 4.5})
}

func TestHulls(t *testing.T) {
	const n = 200
	points := clouds(n, 1)
	t.Run("apart in feature space", func(t *testing.T) {
		m := cauchy(points, 20)
		p := hulls(n, math.Inf(1))
		checkOptimal(t, m, p, m.solve(p))
	})
	t.Run("apart once reduced", func(t *testing.T) {
		m := linear(points)
		p := hulls(n, 3.0/n)
		checkOptimal(t, m, p, m.solve(p))
	})
	t.Run("overlapping", func(t *testing.T) {
		m := linear(points)
		p := hulls(n, math.Inf(1))
		sol := m.solve(p)
		if sol.Stop != Overlap {
			t.Fatalf("stopped for reason %d, want Overlap", sol.Stop)
		}
		// β is the proof: it gives one point as a convex combination of either class.
		checkFeasible(t, m, p, sol)
		var between point
		for i, β := range sol.Beta {
			between.x += β * points[i].x
			between.y += β * points[i].y
		}
		checkClose(t, "the difference of the two combinations", []float64{between.x, between.y}, []float64{0, 0})
	})
}

func TestWarmStart(t *testing.T) {
	const n = 300
	m := cauchy(clouds(n, 1), 1)
	solver := New(m.kernel(), ampleCache)
	defer solver.Close()
	p := classification(n, 1)
	first := solver.Solve(p)

	p.Start = first.Beta
	again := solver.Solve(p)
	checkOptimal(t, m, p, again)
	if again.Iterations != 0 {
		t.Errorf("starting from the solution took %d iterations", again.Iterations)
	}

	wider := classification(n, 2)
	wider.Start = slices.Clone(first.Beta)
	checkOptimal(t, m, wider, solver.Solve(wider))

	original := classification(n, 2)
	original.Start = first.Beta
	if !reflect.DeepEqual(wider, original) {
		t.Error("Solve changed the problem's slices")
	}
}

// The one-class machine has no target, and a sum that only Start sets.
func TestStartSetsTheSum(t *testing.T) {
	const n = 100
	m := cauchy(clouds(n, 0), 1)
	p := Problem{
		Target: make([]float64, n),
		Lower:  make([]float64, n),
		Upper:  slices.Repeat([]float64{1}, n),
		Start:  slices.Repeat([]float64{0.2}, n),
		Tol:    1e-6,
	}
	checkOptimal(t, m, p, m.solve(p))
}

func TestLargeProblemWithATinyCache(t *testing.T) {
	m, p := largeProblem()
	checkOptimal(t, m, p, m.solve(p))
	withAmple := m.computed.Swap(0)

	solver := New(m.kernel(), tinyCache)
	defer solver.Close()
	checkOptimal(t, m, p, solver.Solve(p))
	withTiny := m.computed.Load()

	if len(solver.rows.cached) == 0 {
		t.Error("no row was cached")
	}
	if held := len(solver.rows.cached) * largeSize * floatBytes; held > tinyCache {
		t.Errorf("the cache holds %d bytes, but may hold %d", held, tinyCache)
	}
	if withAmple >= withTiny {
		t.Errorf("an ample cache needed %d kernel values, and a tiny one only %d", withAmple, withTiny)
	}
}

func TestLargeRegressionAndHulls(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves two more large problems")
	}
	// Above twice directSize, a row is cached only after it has been used several times.
	const n = 2*directSize + 100
	points := clouds(n, 1.5)
	m := cauchy(points, 1)
	for name, p := range map[string]Problem{"regression": regression(points, 1, 0.3), "hulls": hulls(n, 8.0/n)} {
		t.Run(name, func(t *testing.T) {
			p.Tol = 1e-3
			checkOptimal(t, m, p, solveWith(m.kernel(), tinyCache, p))
		})
	}
}

// With a nearly singular K and a huge C, SMO alone would exhaust the iterations allowed here.
func TestIllConditionedProblemsNeedNewtonSteps(t *testing.T) {
	const n = 100
	points := clouds(n, 0.5)
	m := cauchy(points, 0.05)
	for name, p := range map[string]Problem{
		"classification": classification(n, 1e6),
		"regression":     regression(points, 1e6, 0.1),
		"hulls":          hulls(n, 4.0/n),
	} {
		t.Run(name, func(t *testing.T) {
			p.Tol = 1e-5
			p.MaxIterations = 10 * newtonAfter
			checkOptimal(t, m, p, m.solve(p))
		})
	}
}

func TestIndefiniteKernelEndsAtAStationaryPoint(t *testing.T) {
	points := clouds(80, 1)
	dots := linear(points)
	m := &matrix{n: dots.n, entry: func(i, j int) float64 { return math.Tanh(dots.entry(i, j) - 1) }}
	p := classification(m.n, 5)
	checkOptimal(t, m, p, m.solve(p))
}

func TestExhausted(t *testing.T) {
	m := cauchy(clouds(200, 1), 1)
	p := classification(m.n, 10)
	p.MaxIterations = 7
	sol := m.solve(p)
	if sol.Stop != Exhausted || sol.Iterations != p.MaxIterations {
		t.Fatalf("stopped for reason %d after %d iterations, want Exhausted after 7", sol.Stop, sol.Iterations)
	}

	// The point is feasible all the same, and the gap is that of its worst pair.
	residual := checkFeasible(t, m, p, sol)
	worst := 0.0
	for i := range m.n {
		for j := range m.n {
			if sol.Beta[i] < p.Upper[i] && sol.Beta[j] > p.Lower[j] {
				worst = max(worst, residual[i]-residual[j])
			}
		}
	}
	checkClose(t, "the gap", []float64{sol.Gap}, []float64{worst})
}

func TestAToleranceBelowRounding(t *testing.T) {
	m := cauchy(clouds(60, 1), 1)
	p := classification(m.n, 1)
	p.Tol = 1e-30
	sol := m.solve(p)
	if sol.Stop != Rounding {
		t.Fatalf("stopped for reason %d, want Rounding", sol.Stop)
	}
	// It is a solution for a tolerance that can be met.
	p.Tol = 1e-12
	sol.Stop = Converged
	checkOptimal(t, m, p, sol)
}

func TestOverflowed(t *testing.T) {
	for _, bad := range []float64{math.Inf(1), math.NaN()} {
		finite := cauchy(clouds(20, 1), 1)
		m := &matrix{n: finite.n, entry: func(i, j int) float64 {
			if i != j && (i == 3 || j == 3) {
				return bad
			}
			return finite.entry(i, j)
		}}
		sol := m.solve(classification(m.n, 1))
		if sol.Stop != Overflowed {
			t.Errorf("with %v in K, it stopped for reason %d, want Overflowed", bad, sol.Stop)
		}
	}
}

func TestAddRows(t *testing.T) {
	m, p := largeProblem()
	k := m.kernel()
	// The shortcut declines every other call, so that both ways must add up to the residual.
	calls := 0
	k.AddRows = func(g []float64, columns, rows []int, weight []float64) bool {
		calls++
		if calls%2 == 0 {
			return false
		}
		for r, i := range rows {
			for c, j := range columns {
				g[c] += weight[r] * m.entry(i-firstPoint, j-firstPoint)
			}
		}
		return true
	}
	checkOptimal(t, m, p, solveWith(k, tinyCache, p))
	if calls < 2 {
		t.Errorf("AddRows was called %d times", calls)
	}
}

func TestPollReportsProgress(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that the calls come in order
	m := cauchy(clouds(300, 1), 1)
	p := classification(m.n, 10)
	var shares []float64
	p.Poll = func(done float64) { shares = append(shares, done) }
	m.solve(p)
	if len(shares) == 0 {
		t.Fatal("Poll was not called")
	}
	if !slices.IsSorted(shares) || floats.HasNaN(shares) {
		t.Errorf("the progress does not only rise: %v", shares)
	}
	first, last := shares[0], shares[len(shares)-1]
	if first != 0 || last < 0.5 || last > 1 {
		t.Errorf("the progress goes from %v to %v, want from 0 to nearly 1", first, last)
	}
}

func TestPollCancels(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4)) // so that some polls come from other goroutines
	m, p := largeProblem()
	for _, allowed := range []int64{0, 3, 20} {
		var polls atomic.Int64
		p.Poll = func(float64) {
			count := polls.Add(1)
			if count > allowed {
				panic("cancelled")
			}
		}
		var cause any
		func() {
			defer func() { cause = recover() }()
			m.solve(p)
		}()
		if cause != "cancelled" {
			t.Errorf("after %d polls: recovered %v, want the poll's panic", allowed, cause)
		}
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	m, p := largeProblem()
	solveOn := func(cores int) Solution {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return solveWith(m.kernel(), tinyCache, p)
	}
	one := solveOn(1)
	five := solveOn(5)
	if len(support(one)) == 0 {
		t.Fatal("no variable moved")
	}
	if !reflect.DeepEqual(one, five) {
		t.Error("one core and five give different bits")
	}
}
