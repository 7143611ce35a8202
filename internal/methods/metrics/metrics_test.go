package metrics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/fail"
)

func TestMetricsAgainstClosedForms(t *testing.T) {
	y, p := []int{7, 7, 7, -2, -2}, []int{7, 7, -2, 7, 7}
	for name, c := range map[string][2]float64{
		"accuracy":        {Accuracy(y, p), 2.0 / 5},
		"F1 of two":       {F1(y, p), 4.0 / 7},
		"macro F1":        {F1([]int{0, 1, 2, 0, 1, 2}, []int{0, 2, 1, 0, 0, 1}), 0.8 / 3},
		"AUC":             {AUC([]int{0, 0, 1, 1}, []float64{0.1, 0.4, 0.35, 0.8}), 0.75},
		"AUC of ties":     {AUC([]int{0, 1, 0, 1}, []float64{3, 3, 3, 3}), 0.5},
		"log-loss":        {LogLoss([]int{5, 9}, []int{5, 9}, [][]float64{{0.5, 0.5}, {0.75, 0.25}}), 1.5 * math.Ln2},
		"log-loss at 0":   {LogLoss([]int{5}, []int{5, 9}, [][]float64{{0, 1}}), 52 * math.Ln2},
		"RMSE":            {RMSE([]float64{0, 0}, []float64{3, -4}), 5 / math.Sqrt2},
		"RMSE, huge":      {RMSE([]float64{0, 0}, []float64{3e200, -4e200}), 5e200 / math.Sqrt2},
		"R²":              {R2([]float64{1, 2, 3}, []float64{1, 2, 4}), 0.5},
		"R², far from 0":  {R2([]float64{1e15 + 1, 1e15 + 2, 1e15 + 3}, []float64{1e15 + 1, 1e15 + 2, 1e15 + 4}), 0.5},
		"R², flat target": {R2([]float64{0.1, 0.1, 0.1}, []float64{0.1, 0.1, 0.2}), 0},
		"R², flat, right": {R2([]float64{0.1, 0.1}, []float64{0.1, 0.1}), 1},
	} {
		if !(math.Abs(c[0]-c[1]) <= 1e-14*math.Abs(c[1])) {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}

func TestMetricTables(t *testing.T) {
	all := func(values ...any) []any { return values }
	for name, c := range map[string][2][]any{
		"confusion": {all(Confusion([]int{5, 5, 1}, []int{5, 9, 5})), {[]int{1, 5, 9}, [][]int{{0, 1, 0}, {0, 1, 1}, {0, 0, 0}}}},
		"ROC":       {all(ROC([]int{0, 0, 1, 1}, []float64{1, 2, 2, 3})), {[]float64{0, 0, 0.5, 1}, []float64{0, 0.5, 1, 1}}},
		"calibration": {
			all(Calibration([]int{0, 1, 1, 1}, []float64{0, 0.25, 0.875, 1}, 4)),
			{[]float64{0.125, 0.9375}, []float64{0.5, 1}, []int{2, 2}},
		},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}

func TestAUCCountsOrderedPairs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	y, score := make([]int, 200), make([]float64, 200)
	for i := range y {
		y[i] = r.IntN(2)
		score[i] = float64(r.IntN(8) + y[i])
	}
	var wins, pairs float64
	for i := range y {
		for j := range y {
			if y[i] > y[j] {
				pairs++
				wins += (1 + max(-1, min(1, score[i]-score[j]))) / 2
			}
		}
	}
	if got := AUC(y, score); math.Abs(got-wins/pairs) > 1e-14 {
		t.Errorf("AUC = %v, want %v", got, wins/pairs)
	}
}

func TestMetricsRefuseBadInput(t *testing.T) {
	for want, f := range map[string]func(){
		"2 true values but 1":    func() { Accuracy([]int{1, 2}, []int{1}) },
		"at least one row":       func() { F1(nil, nil) },
		"exactly two classes":    func() { AUC([]int{1, 1}, []float64{1, 2}) },
		"score of row 1 is NaN":  func() { ROC([]int{0, 1}, []float64{1, math.NaN()}) },
		"target of row 0":        func() { RMSE([]float64{math.Inf(1)}, []float64{1}) },
		"not among the classes":  func() { LogLoss([]int{3}, []int{0, 1}, [][]float64{{1, 0}}) },
		"not probabilities that": func() { LogLoss([]int{0}, []int{0, 1}, [][]float64{{2, -1}}) },
		"outside [0, 1]":         func() { Calibration([]int{0, 1}, []float64{0, 2}, 5) },
	} {
		if err := fail.Try(f); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
