package require

import (
	"math"
	"testing"

	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestEachCheckPassesItsLimitAndRefusesBeyond(t *testing.T) {
	for _, c := range []struct {
		good, bad func()
		message   string
	}{
		{func() { Positive("σ", 1e-300) }, func() { Positive("σ", 0) }, "σ is 0"},
		{func() { NonNegative("c", 0) }, func() { NonNegative("c", math.NaN()) }, "c is NaN"},
		{func() { Finite("b", -1) }, func() { Finite("b", math.Inf(1)) }, "b is +Inf"},
		{func() { AtLeast("n", 2, 2) }, func() { AtLeast("n", 1, 2) }, "give 2 or more"},
		{func() { Numbers("t", nil) }, func() { Numbers("t", []float64{1, math.NaN()}) }, "t[1]"},
		{func() { Points("PCA", 1) }, func() { Points("PCA", 0) }, "empty"},
		{func() { Function("Custom", false) }, func() { Function("Custom", true) }, "not nil"},
		{func() { Memory("it", 1, "shrink") }, func() { Memory("it", 1e30, "shrink") }, "; shrink"},
		{func() { Intact(true, "torn") }, func() { Intact(false, "torn") }, "damaged: torn"},
	} {
		testkit.Succeeds(t, c.good)
		testkit.Fails(t, c.bad, c.message)
	}
}
