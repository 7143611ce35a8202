package datasets

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func classSizes(y []int) map[int]int {
	sizes := map[int]int{}
	for _, c := range y {
		sizes[c]++
	}
	return sizes
}

func TestSplitIsAStratifiedPartition(t *testing.T) {
	for seed := range int64(200) {
		r := newRand(seed)
		s := Set[int, int]{X: seq.UpTo(60 + r.IntN(100))}
		for i := range s.X {
			s.Y = append(s.Y, []int{-1, 4, 4, 9, 4}[i%5])
		}
		share := 0.05 + 0.8*r.Float64()
		train, test := s.Split(share, seed)
		equal(t, "rows", slices.Sorted(slices.Values(slices.Concat(train.X, test.X))), s.X)
		equal(t, "labels", test.Y, seq.Pick(s.Y, test.X))
		equal(t, "test size", test.Len(), int(math.Round(share*float64(s.Len()))))
		for c, n := range classSizes(s.Y) {
			if got, want := classSizes(test.Y)[c], float64(n*test.Len())/float64(s.Len()); math.Abs(float64(got)-want) >= 1 {
				t.Fatalf("seed %d: class %d has %d test rows, want about %v", seed, c, got, want)
			}
		}
	}
}

func TestSplitKeepsEveryClassInTraining(t *testing.T) {
	train, _ := Set[int, int]{X: seq.UpTo(6), Y: []int{0, 1, 1, 2, 2, 2}}.Split(0.9, 1)
	equal(t, "training labels", train.Y, []int{0, 1, 2})
}

func TestSeeds(t *testing.T) {
	for name, draw := range map[string]func(int64) any{
		"Split":   func(seed int64) any { _, test := Mcycle().Split(0.3, seed); return test },
		"Sample":  func(seed int64) any { return Iris().Sample(30, seed) },
		"Shuffle": func(seed int64) any { return Iris().Shuffle(seed) },
		"Moons":   func(seed int64) any { return Moons(9, 0.1, seed) },
		"Sinc":    func(seed int64) any { return Sinc(9, 0.1, seed) },
	} {
		if !reflect.DeepEqual(draw(1), draw(1)) || reflect.DeepEqual(draw(1), draw(2)) {
			t.Errorf("%s is not a function of its seed", name)
		}
	}
}

func TestViews(t *testing.T) {
	iris := Iris()
	s := iris.Only("virginica", 1).Select("petal_width", 0).Rows(0, 50)
	equal(t, "X", s.X, [][]float64{{1.4, 7}, {2.5, 6.3}})
	equal(t, "signs", s.Signs(), []float64{1, -1})
	equal(t, "names", [][]string{s.Features, s.Classes}, [][]string{{"petal_width", "sepal_length"}, {"virginica", "versicolor"}})
	equal(t, "sample", classSizes(iris.Sample(30, 1).Y), map[int]int{0: 10, 1: 10, 2: 10})
	equal(t, "long head", iris.Head(1000), iris)
	equal(t, "the original", iris, Iris())
}

func TestMisuseSaysWhatToDo(t *testing.T) {
	for want, f := range map[string]func(){
		`one of "sepal_length"`: func() { Iris().Select("sepal") },
		"no class 3":            func() { Iris().Only(3) },
		"named twice":           func() { Iris().Only(0, "setosa") },
		"with Only":             func() { Iris().Signs() },
		"has no classes":        func() { Mcycle().Only(0) },
		"this set has string":   func() { Promoters().Select(0) },
		"such as 0.25":          func() { Iris().Split(25, 1) },
		"cannot split 1 rows":   func() { Iris().Head(1).Split(0.5, 1) },
		"no row 150":            func() { Iris().Rows(150) },
		"n = -1":                func() { Moons(-1, 0, 1) },
		"centres of one length": func() { Blobs(4, 1, 1, []float64{1}, []float64{1, 2}) },
	} {
		got := fmt.Sprint(kml.Try(f))
		if !strings.HasPrefix(got, "datasets: ") || !strings.Contains(got, want) {
			t.Errorf("kml.Try returned %s, want an error of package datasets with %q", got, want)
		}
	}
}

func TestBuiltInSets(t *testing.T) {
	for _, c := range []struct {
		set   Set[[]float64, int]
		width int
		sizes map[int]int
	}{
		{Iris(), 4, map[int]int{0: 50, 1: 50, 2: 50}},
		{Wine(), 13, map[int]int{0: 59, 1: 71, 2: 48}},
		{WDBC(), 30, map[int]int{0: 357, 1: 212}},
		{Sonar(), 60, map[int]int{0: 111, 1: 97}},
		{Ionosphere(), 34, map[int]int{0: 126, 1: 225}},
		{Digits(), 64, map[int]int{0: 178, 1: 182, 2: 177, 3: 183, 4: 181, 5: 182, 6: 181, 7: 179, 8: 174, 9: 180}},
	} {
		equal(t, c.set.Name+" classes", classSizes(c.set.Y), c.sizes)
		equal(t, c.set.Name+" width", []int{len(c.set.X[0]), len(c.set.Features)}, []int{c.width, c.width})
		if !strings.Contains(c.set.String(), "doi:10.24432/") {
			t.Errorf("%s shows no credit", c.set.Name)
		}
	}
	p, m := Promoters(), Mcycle()
	equal(t, "promoters", []any{classSizes(p.Y), len(p.X[105])}, []any{map[int]int{0: 53, 1: 53}, 57})
	equal(t, "mcycle", []any{m.Len(), m.X[1], m.Y[1]}, []any{133, []float64{2.6}, -1.3})
}

func TestGeneratorsFollowTheirFormulas(t *testing.T) {
	for name, c := range map[string]struct {
		set Set[[]float64, int]
		off func(x, y, class float64) float64
	}{
		"Moons":   {Moons(50, 0, 1), func(x, y, c float64) float64 { return math.Hypot(x-c, y-c/2) - 1 + min(0, (1-2*c)*(y-c/2)) }},
		"Circles": {Circles(50, 0, 1), func(x, y, c float64) float64 { return math.Hypot(x, y) - 1 + c/2 }},
		"XOR":     {XOR(50, 0, 1), func(x, y, c float64) float64 { return x*y - 1 + 2*c }},
		"Spirals": {Spirals(50, 0, 1), func(x, y, c float64) float64 {
			return math.Remainder(math.Atan2(y, x)-3*math.Pi*math.Hypot(x, y)-c*math.Pi, 2*math.Pi)
		}},
	} {
		for i, x := range c.set.X {
			if off := c.off(x[0], x[1], float64(c.set.Y[i])); math.Abs(off) > 1e-13 {
				t.Fatalf("%s row %d is off its curve by %v", name, i, off)
			}
		}
	}
	equal(t, "a longer set's head", Moons(50, 0.1, 1).Head(20), Moons(20, 0.1, 1))
	var blobs, sinc float64
	const n = 10000
	b, s := Blobs(n, 0.5, 1, []float64{0}, []float64{10}), Sinc(n, 0.5, 1)
	for i := range n {
		blobs += math.Pow(b.X[i][0]-10*float64(b.Y[i]), 2) / n
		sinc += math.Pow(s.Y[i]-math.Sin(s.X[i][0])/s.X[i][0], 2) / n
	}
	if fiveErrors := 5 * 0.25 * math.Sqrt(2.0/n); math.Abs(blobs-0.25) > fiveErrors || math.Abs(sinc-0.25) > fiveErrors {
		t.Errorf("noise variances %v and %v, want 0.25", blobs, sinc)
	}
}
