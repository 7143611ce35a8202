package sample

import (
	"math"
	"reflect"
	"testing"

	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestACloneSharesNothing(t *testing.T) {
	type point struct {
		Values []int
		Counts map[string][]int
	}
	make1 := func() []point { return []point{{Values: []int{1}, Counts: map[string][]int{"a": {2}}}, {}} }
	original := make1()
	clone := Of(original).Clone()
	original[0].Values[0] = 9
	original[0].Counts["a"][0] = 9
	testkit.Equal(t, "the clone", clone.List, make1())
}

func TestPickConcatAndField(t *testing.T) {
	type pair struct {
		First  string
		Second int
	}
	list := []pair{{"a", 1}, {"b", 2}, {"c", 3}}
	joined := Of(list[:1]).Concat(Of(list).Pick([]int{2, 0}))
	testkit.Equal(t, "the first fields", joined.Field(0).List, []string{"a", "c", "a"})
	testkit.Equal(t, "the list that was appended to", list[1].First, "b")
	testkit.Equal(t, "a pair", IsPair(joined.PointType()), true)
}

func TestOnlyTwinsAreViewed(t *testing.T) {
	type twin SparseVec
	list := []twin{{Index: []int{4}, Value: []float64{2}}}
	testkit.Equal(t, "the view", Of(list).Sparse(), []SparseVec{SparseVec(list[0])})
	testkit.Equal(t, "an int32 is an index", IsIndex(reflect.TypeFor[int32]()), false)
	testkit.Equal(t, "a graph is a sparse vector", IsSparse(reflect.TypeFor[Graph]()), false)
}

func TestBadVectorsAreNamed(t *testing.T) {
	testkit.Fails(t, func() { Width([]Vec{{1, 2}, {3}}) }, "row 1 has 1 value")
	testkit.Fails(t, func() { Width([]Vec{{1, math.NaN()}}) }, "row 0, column 1")
	testkit.Fails(t, func() { RequireRows([]Vec{{1}}, 2) }, "1 feature", "made for 2")
	testkit.Fails(t, func() { CheckSparse([]SparseVec{{Index: []int{3, 3}, Value: Vec{1, 1}}}) }, "ascend")
}

func TestSparseArithmetic(t *testing.T) {
	x := SparseVec{Index: []int{0, 5}, Value: Vec{1, 2}}
	z := SparseVec{Index: []int{5, 7}, Value: Vec{3, 4}}
	want := SparseVec{Index: []int{0, 5, 7}, Value: Vec{1, -1, -4}}
	testkit.Equal(t, "Minus", x.Minus(z), want)
	testkit.Equal(t, "Combination", Combination([]SparseVec{x, z}, Vec{1, -1}), want)
	testkit.Equal(t, "Dot", x.Dot(z), 6.0)
}

func TestMedianDistanceSkipsEqualPoints(t *testing.T) {
	testkit.Equal(t, "of 1, 1, 2, 3 and 3", MedianDistance(Scalars(Vec{0, 0, 1, 3})), 2.0)
}
