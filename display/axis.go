package display

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/display/internal/scene"
)

// axis is the range that one direction of a panel shows.
type axis struct {
	label    string
	log      bool
	whole    bool        // ticks fall on whole numbers
	tight    bool        // the data reaches both ends
	baseline bool        // an end at 0 gets no margin, so that bars stand on it
	fixed    *[2]float64 // the ends, if they are not the data's
	ticks    []scene.Tick

	lo, hi float64 // the ends; of a logarithmic axis, their logarithms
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
	if a.fixed != nil {
		values = a.fixed[:]
		if a.log && values[0] <= 0 {
			failf("a logarithmic axis cannot start at %v; give a range above 0", values[0])
		}
	}
	scaled := make([]float64, len(values))
	for i, v := range values {
		scaled[i] = a.scaled(v)
	}
	lo, hi := widen(extent(scaled))
	a.lo, a.hi = lo, hi
	if a.fixed == nil && !a.tight {
		a.grow(1.1)
	}
	if a.baseline && !a.log && lo == 0 {
		a.lo = 0
	}
	if a.log { // the ends themselves must be numbers
		a.lo = min(max(a.lo, -307), 306)
		a.hi = min(max(a.hi, a.lo+1e-9), 307)
	}
}

// grow widens the range about its middle. It works with halves, which cannot overflow.
func (a *axis) grow(factor float64) {
	extra := (a.hi/2 - a.lo/2) * (factor - 1)
	a.lo = max(a.lo-extra, -math.MaxFloat64)
	a.hi = min(a.hi+extra, math.MaxFloat64)
}

// share returns how far along the axis v lies, from 0 to 1, or NaN if it has no place.
// Very far values are brought nearer, so that clipping keeps its precision.
func (a *axis) share(v float64) float64 {
	v = a.scaled(v)
	if !finite(v) {
		return math.NaN()
	}
	return min(max((v/2-a.lo/2)/(a.hi/2-a.lo/2), -1e6), 1e6)
}

// value is the inverse of share.
func (a *axis) value(share float64) float64 {
	v := a.lo*(1-share) + a.hi*share
	if a.log {
		return math.Pow(10, v)
	}
	return v
}

// exponent returns the power of ten in which the axis is measured. It is 0 unless the
// values are so large or small that the libraries' arithmetic would overflow.
func (a *axis) exponent() int {
	size := max(math.Abs(a.lo), math.Abs(a.hi))
	if a.log || size < 1e100 && size > 1e-100 {
		return 0
	}
	return int(math.Floor(math.Log10(size)))
}

// coordinate returns what the scene holds for the value v.
func (a *axis) coordinate(v float64) float64 {
	return min(max(v, a.value(0)), a.value(1)) / math.Pow10(a.exponent())
}

// finish returns the axis as the scene describes it.
func (a *axis) finish() scene.Axis {
	out := scene.Axis{Label: a.label, Log: a.log, Whole: a.whole}
	out.Min = a.coordinate(a.value(0))
	out.Max = a.coordinate(a.value(1))
	if e := a.exponent(); e != 0 {
		out.Label = cmp.Or(a.label, "value") + " (× 10" + superscripts.Replace(strconv.Itoa(e)) + ")"
	}
	if a.ticks != nil {
		out.Ticks = []scene.Tick{}
	}
	for _, t := range a.ticks {
		if at := a.share(t.Value); at > -1e-9 && at < 1+1e-9 {
			out.Ticks = append(out.Ticks, scene.Tick{Value: a.coordinate(t.Value), Label: t.Label})
		}
	}
	return out
}

// XTicks puts the horizontal axis's ticks at the given values. Labels, if any, take the
// place of the numbers; give one for each.
func (f Figure) XTicks(values []float64, labels ...string) Figure { return f.ticks(0, values, labels) }

// YTicks is [Figure.XTicks] for the vertical axis.
func (f Figure) YTicks(values []float64, labels ...string) Figure { return f.ticks(1, values, labels) }

func (f Figure) ticks(axis int, values []float64, labels []string) Figure {
	return f.ask(askedTicks, func(l *look) {
		if labels != nil && len(labels) != len(values) {
			failf("there are %d values for the ticks, and %d labels; give a label for each, or none", len(values), len(labels))
		}
		ticks := make([]scene.Tick, len(values))
		for i, v := range values {
			ticks[i] = scene.Tick{Value: v, Label: text(v)}
			if labels != nil {
				ticks[i].Label = labels[i]
			}
		}
		l.ticks[axis] = slices.DeleteFunc(ticks, func(t scene.Tick) bool { return !finite(t.Value) })
	})
}

// roundValues returns about so many round numbers strictly between lo and hi.
func roundValues(lo, hi, about float64) (values []float64) {
	step := scene.RoundStep(hi/about - lo/about)
	for n := math.Ceil(lo / step); n*step < hi && len(values) < 50; n++ {
		if n*step > lo {
			values = append(values, n*step+0) // +0 turns −0 into 0
		}
	}
	return values
}
