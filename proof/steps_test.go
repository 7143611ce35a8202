package proof

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestTheWorstTrialIsShown(t *testing.T) {
	identityTimes := func(v float64) mat.Matrix { return mat.NewDiagDense(2, []float64{v, v}) }
	cases := []struct {
		name   string
		step   func(p *Proof, v float64)
		values []float64 // one for each trial, if not 5, 0.001 and 3
		want   []string  // the columns "left", "right" and "at worst"
	}{
		{
			name: "AtMost against zero",
			step: func(p *Proof, v float64) { p.AtMost("", 0, v) },
			want: []string{"0", "0.001", "slack 0.001"},
		},
		{
			name: "AtMost against a rounded zero",
			step: func(p *Proof, v float64) { p.AtMost("", -1e-17, v) },
			want: []string{"-1e-17", "0.001", "slack 0.001"},
		},
		{
			name: "AtMost fails against zero",
			step: func(p *Proof, v float64) { p.AtMost("", v, 0) },
			want: []string{"5", "0", "slack -5"},
		},
		{
			name: "AtMost exactly",
			step: func(p *Proof, v float64) { p.Within(0).AtMost("", 0, v) },
			want: []string{"0", "0.001", "slack 0.001"},
		},
		{
			name: "Less against zero",
			step: func(p *Proof, v float64) { p.Less("", -v, 0) },
			want: []string{"-0.001", "0", "slack 0.001"},
		},
		{
			name: "Less fails against zero",
			step: func(p *Proof, v float64) { p.Less("", v, 0) },
			want: []string{"5", "0", "slack -5"},
		},
		{
			name: "Less exactly",
			step: func(p *Proof, v float64) { p.Relative(0).Less("", 0, v) },
			want: []string{"0", "0.001", "slack 0.001"},
		},
		{
			name:   "Less meets a NaN",
			step:   func(p *Proof, v float64) { p.Less("", v, 1) },
			values: []float64{2, math.NaN(), 3},
			want:   []string{"NaN", "1", "slack NaN"},
		},
		{
			name: "Equal fails against zero",
			step: func(p *Proof, v float64) { p.Equal("", v, 0) },
			want: []string{"5", "0", "residual 5"},
		},
		{
			name: "Equal far within its tolerance",
			step: func(p *Proof, v float64) { p.Within(1).Equal("", v*1e-20, 0) },
			want: []string{"5e-20", "0", "residual 5e-20"},
		},
		{
			name: "EqualVec fails against zero",
			step: func(p *Proof, v float64) { p.EqualVec("", []float64{0, v}, []float64{0, 0}) },
			want: []string{"5", "0", "residual 5"},
		},
		{
			name: "EqualInt fails",
			step: func(p *Proof, v float64) { p.EqualInt("", int(v), -1) },
			want: []string{"5", "-1", ""},
		},
		{
			name: "PSD holds",
			step: func(p *Proof, v float64) { p.PSD("", identityTimes(v)) },
			want: []string{"0", "0.001", "eigenvalue 0.001"},
		},
		{
			name: "PSD fails",
			step: func(p *Proof, v float64) { p.PSD("", identityTimes(-v)) },
			want: []string{"0", "-5", "eigenvalue -5"},
		},
		{
			name:   "a relative tolerance ranks by the share of the size",
			step:   func(p *Proof, v float64) { p.AtMost("", v, v+math.Sqrt(v)) },
			values: []float64{4, 100, 1},
			want:   []string{"100", "110", "slack 10"},
		},
		{
			name: "a failure comes before a trial with a larger residual",
			step: func(p *Proof, v float64) { p.Within(v*v).Equal("", v, 0) },
			want: []string{"0.001", "0", "residual 0.001"},
		},
	}
	for _, c := range cases {
		values := c.values
		if values == nil {
			values = []float64{5, 0.001, 3}
		}
		// Each value has a turn to come first, since the order must not matter.
		for first := range values {
			order := slices.Concat(values[first:], values[:first])
			r := run(func(p *Proof) {
				for _, v := range order {
					c.step(p, v)
				}
			})
			cells := r.rows[0].cells()
			got := []string{cells[2], cells[3], cells[5]}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s, for %v: the row shows %q, want %q", c.name, order, got, c.want)
			}
		}
	}
}
