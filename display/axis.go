package display

import (
	"math"
	"strconv"
	"strings"
)

// axis maps numbers to pixels.
type axis struct {
	label string
	log   bool
	whole bool        // ticks fall on whole numbers
	tight bool        // the data reaches the ends
	fixed *[2]float64 // the ends, if they are not the data's

	lo, hi   float64 // the ends; of a logarithmic axis, their logarithms
	from, to float64 // where they lie
}

func (a *axis) scaled(v float64) float64 {
	if !a.log {
		return v
	}
	if v <= 0 {
		return math.NaN()
	}
	return math.Log10(v)
}

// fit sets the ends so as to cover the values.
func (a *axis) fit(values []float64) {
	margin := 0.05
	if a.fixed != nil {
		if values = a.fixed[:]; a.log && values[0] <= 0 {
			failf("a logarithmic axis cannot start at %v; give a range above 0", values[0])
		}
	}
	if a.fixed != nil || a.tight {
		margin = 0
	}
	scaled := make([]float64, len(values))
	for i, v := range values {
		scaled[i] = a.scaled(v)
	}
	a.lo, a.hi = widen(extent(scaled))
	a.grow(1 + 2*margin)
}

func (a *axis) grow(factor float64) {
	extra := (a.hi/2 - a.lo/2) * (factor - 1)
	a.lo, a.hi = max(a.lo-extra, -math.MaxFloat64), min(a.hi+extra, math.MaxFloat64)
}

// at returns where v lies. Halves cannot overflow, and far points are brought nearer
// so that clipping keeps its precision.
func (a *axis) at(v float64) float64 {
	if v = a.scaled(v); !finite(v) {
		return math.NaN()
	}
	return a.from + (a.to-a.from)*min(max((v/2-a.lo/2)/(a.hi/2-a.lo/2), -1e6), 1e6)
}

// value is the inverse of at.
func (a *axis) value(pixel float64) float64 {
	t := (pixel - a.from) / (a.to - a.from)
	v := a.lo*(1-t) + a.hi*t
	if a.log {
		return math.Pow(10, v)
	}
	return v
}

type tick struct {
	value float64
	label string
}

// ticks returns about so many round values on the axis.
func (a *axis) ticks(about float64) []tick {
	if !a.log {
		return linearTicks(a.lo, a.hi, about, a.whole)
	}
	if a.hi-a.lo < 0.7 {
		return linearTicks(math.Pow(10, a.lo), math.Pow(10, a.hi), about, false)
	}
	var ticks []tick
	step, leads := math.Ceil((a.hi-a.lo)/(about+1)), []float64{1}
	if a.hi-a.lo < min(2.4, about/2) || a.hi-a.lo < 1.5 {
		leads = []float64{1, 2, 5}
	}
	for e := step * math.Floor(a.lo/step); e <= a.hi+1e-9; e += step {
		for _, lead := range leads {
			t := tick{value: lead * math.Pow(10, e)}
			if t.label = number(t.value); len(leads) == 1 && (a.lo < -3.5 || a.hi > 4) {
				t.label = "10" + superscripts.Replace(strconv.Itoa(int(e)))
			}
			if at := math.Log10(t.value); at >= a.lo-1e-9 && at <= a.hi+1e-9 {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// roundStep returns 1, 2 or 5 times a power of ten, near the given step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, lead := range []float64{1, 2, 5} {
		if step <= 1.45*lead*power {
			return lead * power
		}
	}
	return 10 * power
}

func linearTicks(lo, hi, about float64, whole bool) (ticks []tick) {
	step := roundStep(hi/about - lo/about)
	if whole {
		step = max(step, 1)
	}
	size, last := max(math.Abs(lo), math.Abs(hi)), math.Floor(math.Log10(step)+1e-9)
	for n := math.Ceil(lo/step - 1e-9); n <= hi/step+1e-9 && len(ticks) < 50; n++ {
		t := tick{value: n*step + 0}
		t.label = strconv.FormatFloat(t.value, 'f', int(max(0, -last)), 64)
		if size >= 1e6 || size < 1e-3 {
			t.label = strconv.FormatFloat(t.value, 'g', int(math.Log10(size)-last)+1, 64)
		}
		t.label = minus(t.label)
		ticks = append(ticks, t)
	}
	return ticks
}
