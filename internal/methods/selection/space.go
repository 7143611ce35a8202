package selection

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

// Axis is one option or kernel parameter that a search varies: over a list, or over a range.
type Axis struct {
	Name     string
	Values   []float64
	IsRange  bool
	Log      bool // the range is drawn from uniformly in the logarithm
	Min, Max float64
}

func (a Axis) check(isRandom bool) {
	switch {
	case !a.IsRange && len(a.Values) == 0:
		fail.Now("Vary has no values for %s; give at least one", a.Name)
	case !a.IsRange:
	case !isRandom:
		fail.Now("%s has a range, which a grid cannot cover; add Random(n) to draw n settings, or use Vary", a.Name)
	case !(a.Min < a.Max) || !num.Finite(a.Max-a.Min):
		fail.Now("the range of %s is %v to %v; give finite ends, the lower first", a.Name, a.Min, a.Max)
	case a.Log && a.Min <= 0:
		fail.Now("the range of %s starts at %v, which has no logarithm; start above 0, or use Uniform", a.Name, a.Min)
	}
}

// first returns a value that the axis can take.
func (a Axis) first() float64 {
	if a.IsRange {
		return a.Max
	}
	return a.Values[0]
}

// draw returns a random value. An option that is not a real number gets a whole one, and both ends can be drawn.
func (a Axis) draw(random *rand.Rand, kind reflect.Kind) float64 {
	if !a.IsRange {
		return a.Values[random.IntN(len(a.Values))]
	}
	top := a.Max
	if kind != reflect.Float64 {
		top++
	}
	u := random.Float64()
	value := a.Min + u*(top-a.Min)
	if a.Log {
		value = math.Exp((1-u)*math.Log(a.Min) + u*math.Log(top))
	}
	if kind == reflect.Float64 {
		value = a.shorten(value)
	} else {
		value = math.Floor(value)
	}
	return min(max(value, a.Min), a.Max)
}

// shorten rounds a value to three digits, or to more in a narrow range, so that the setting that a summary
// shows can be typed in again.
func (a Axis) shorten(value float64) float64 {
	narrowness := math.Abs(value) / (a.Max - a.Min)
	digits := 3 + int(math.Log10(max(narrowness, 1))+0.5)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return rounded
}

// setting is one learner of a search, with what was set to reach it.
type setting struct {
	learner Learner
	values  map[string]float64
	shown   []string // the options that the kernel's name does not show
}

func (s setting) with(name string, value float64) setting {
	o := s.learner.find(name)
	o.apply(&s.learner, value)
	s.values = Named{Options: s.values}.With(name, value).Options
	if !o.ofKernel {
		s.shown = append(slices.Clip(s.shown), assignment(name, value))
	}
	return s
}

// name is the heading of the setting's row in the grid.
func (s setting) name() string {
	parts := s.shown
	if s.learner.Other == nil {
		parts = slices.Concat([]string{s.learner.Kernel.Name()}, parts)
	}
	return cmp.Or(strings.Join(parts, ", "), s.learner.Name())
}

// space is the settings of a search, laid out as its Grid is. Those in a row differ only in their regulariser.
type space struct {
	rowNames []string
	settings [][]setting
}

// mostSettings bounds a search, so that a slip fails at once and does not exhaust the memory.
const mostSettings = 1_000_000

// space lists the settings, and checks each.
func (s Search) space() space {
	starts := s.starts()
	axes := s.axes(starts[0].learner)
	requireDistinct(starts, axes)
	var sp space
	if s.IsRandom {
		sp = randomSpace(starts, axes, s.Draws, s.Seed)
	} else {
		sp = gridSpace(starts, axes)
	}
	for _, one := range slices.Concat(sp.settings...) {
		if one.learner.Other == nil {
			one.learner.Method.Check()
		}
	}
	return sp
}

// starts returns the learner with each of the kernels.
func (s Search) starts() (starts []setting) {
	fail.If(s.KernelErr)
	l := s.Learner
	_, isSearch := l.Other.(Search)
	retypes := slices.ContainsFunc(l.Steps, func(step Step) bool { return step.Retypes })
	switch {
	case isSearch:
		fail.Now("a search cannot search another; give one Search all the options, or nest it in CrossValidate")
	case len(s.Kernels) == 0:
		l.check()
		return []setting{{learner: l}}
	case l.Other != nil:
		fail.Now("%s has no kernel to replace; leave Kernels out, and Vary its options", l.Name())
	case retypes:
		fail.Now("the steps of %s change the type of the points, so these Kernels do not fit its learner; "+
			"Vary its kernel's parameters instead", l.Name())
	case l.Method == nil:
		l.RequireValid()
	}
	l.KernelErr = nil
	for _, k := range s.Kernels {
		l.Kernel = k
		l.check()
		starts = append(starts, setting{learner: l})
	}
	return starts
}

// axes returns the search's axes, among them its Regularizers, and checks them against a learner.
func (s Search) axes(l Learner) []Axis {
	axes := slices.Clone(s.Axes)
	if len(s.Regularizers) > 0 {
		options := l.options()
		at := slices.IndexFunc(options, func(o option) bool { return o.isRegularizer })
		if at < 0 {
			fail.Now("%s has no regulariser to vary; leave Regularizers out", l.Name())
		}
		axes = append(axes, Axis{Name: options[at].name, Values: s.Regularizers})
	}
	for i, a := range axes {
		l.find(a.Name)
		a.check(s.IsRandom)
		if slices.ContainsFunc(axes[:i], func(other Axis) bool { return other.Name == a.Name }) {
			fail.Now("%s is varied twice; give all its values in one call", a.Name)
		}
	}
	return axes
}

// requireDistinct fails if the axes overwrite all that tells two of the kernels apart.
func requireDistinct(starts []setting, axes []Axis) {
	origins := map[string]string{}
	for _, s := range starts {
		before := s.learner.Kernel
		var names []string
		for _, a := range axes {
			if len(starts) > 1 && s.learner.find(a.Name).ofKernel {
				names = append(names, a.Name)
				s = s.with(a.Name, a.first())
			}
		}
		if names == nil {
			continue
		}
		other, isTaken := origins[s.name()]
		if isTaken && other != before.Name() {
			fail.Now("the kernels %s and %s differ only in what the search varies, %s; keep one of them",
				other, before.Name(), strings.Join(names, " and "))
		}
		origins[s.name()] = before.Name()
	}
}

// gridSpace returns every combination. The kernel's parameters are set first, so that settings that
// differ only in other options hold the same kernel, and share its table.
func gridSpace(rows []setting, axes []Axis) (sp space) {
	var ofKernel, others, regularizer []Axis
	count := float64(len(rows))
	for _, a := range axes {
		count *= float64(len(a.Values))
		o := rows[0].learner.find(a.Name)
		switch {
		case o.ofKernel:
			ofKernel = append(ofKernel, a)
		case o.isRegularizer:
			regularizer = append(regularizer, a)
		default:
			others = append(others, a)
		}
	}
	if count > mostSettings {
		fail.Now("the grid has %.0f settings, which is too many; add Random(n) to try n of them", count)
	}
	for _, row := range combinations(rows, slices.Concat(ofKernel, others)) {
		sp.rowNames = append(sp.rowNames, row.name())
		sp.settings = append(sp.settings, combinations([]setting{row}, regularizer))
	}
	return sp
}

func combinations(settings []setting, axes []Axis) []setting {
	for _, a := range axes {
		var longer []setting
		for _, s := range settings {
			for _, value := range a.Values {
				longer = append(longer, s.with(a.Name, value))
			}
		}
		settings = longer
	}
	return settings
}

// randomSpace draws different settings, one a row. It returns fewer if the axes allow no more.
func randomSpace(starts []setting, axes []Axis, draws int, seed int64) (sp space) {
	if draws < 1 || draws > mostSettings {
		fail.Now("Random is %d; give from 1 to %d settings", draws, mostSettings)
	}
	var kinds []reflect.Kind
	for _, a := range axes {
		kinds = append(kinds, starts[0].learner.find(a.Name).kind)
	}
	random := num.NewRand(seed)
	seen := map[string]bool{}
	for attempt := 0; len(sp.settings) < draws && attempt < 30*draws; attempt++ {
		start := random.IntN(len(starts))
		values := make([]float64, len(axes))
		for i, a := range axes {
			values[i] = a.draw(random, kinds[i])
		}
		key := fmt.Sprint(start, values)
		if seen[key] {
			continue
		}
		seen[key] = true
		s := starts[start]
		for i, a := range axes {
			s = s.with(a.Name, values[i])
		}
		sp.rowNames = append(sp.rowNames, s.name())
		sp.settings = append(sp.settings, []setting{s})
	}
	return sp
}

func (sp space) learners() [][]Learner {
	learners := make([][]Learner, len(sp.settings))
	for r, row := range sp.settings {
		for _, s := range row {
			learners[r] = append(learners[r], s.learner)
		}
	}
	return learners
}
