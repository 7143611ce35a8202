package play

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Control is a setting that the reader can change. The type of its Value says what it is:
// a string is a choice, a float64 a slider, and a bool a switch.
type Control struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Value any    `json:"value"`
	Idle  bool   `json:"idle,omitempty"` // another setting leaves it without effect

	Choices []string `json:"choices,omitempty"`

	// A slider runs from Min to Max. A starting value may lie beyond them.
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	Log   bool    `json:"log,omitempty"`
	Whole bool    `json:"whole,omitempty"`
}

// defaults returns every control of the state's form, at its default value.
func (s State) defaults() []Control {
	var kernelNames, learnerNames []string
	for _, k := range kernels {
		kernelNames = append(kernelNames, k.name)
	}
	for _, l := range s.learners() {
		learnerNames = append(learnerNames, l.name)
	}
	shortest, longest := s.Axes[0].length(), s.Axes[0].length()
	if !s.IsRegression() {
		shortest = min(shortest, s.Axes[1].length())
		longest = max(longest, s.Axes[1].length())
	}
	controls := []Control{
		{Name: "kernel", Label: "Kernel", Value: "RBF", Choices: kernelNames},
		{
			Name: "sigma", Label: "σ", Value: 1.0,
			Min: significant(shortest/200, 1), Max: significant(3*longest, 1), Log: true,
		},
		{Name: "degree", Label: "degree", Value: 3.0, Min: 1, Max: 10, Whole: true},
		{Name: "offset", Label: "offset", Value: 1.0, Min: 0, Max: 5},
		{Name: "beta0", Label: "β₀", Value: 1.0, Min: 0.01, Max: 10, Log: true},
		{Name: "beta1", Label: "β₁", Value: -1.0, Min: -3, Max: 3},
		{Name: "learner", Label: "Learner", Value: learnerNames[0], Choices: learnerNames},
		{Name: "lambda", Label: "λ", Value: 0.1, Min: 1e-6, Max: 1000, Log: true},
		{Name: "section", Label: "k(·, x)", Value: true},
	}
	if s.IsRegression() {
		return append(controls,
			Control{Name: "noise", Label: "noise", Value: 0.1, Min: 1e-6, Max: 10, Log: true},
			Control{Name: "bumps", Label: "bumps", Value: true})
	}
	return append(controls,
		Control{Name: "C", Label: "C", Value: 10.0, Min: 0.01, Max: 1e4, Log: true},
		Control{Name: "hard margin", Label: "hard margin", Value: false})
}

// SettingNames lists the settings that the state's form has.
func (s State) SettingNames() (names []string) {
	for _, c := range s.defaults() {
		names = append(names, c.Name)
	}
	return names
}

// control returns the named control, at its present value.
func (s State) control(name string) (c Control, found bool) {
	for _, c := range s.defaults() {
		if c.Name != name {
			continue
		}
		if value, set := s.Settings[name]; set {
			c.Value = value
		}
		return c, true
	}
	return Control{}, false
}

// setting returns the value of a setting, or the zero value if the state's form lacks it.
func setting[T any](s State, name string) T {
	c, _ := s.control(name)
	value, _ := c.Value.(T)
	return value
}

func (s State) number(name string) float64 { return setting[float64](s, name) }

// ShowsBumps reports whether a regression draws each term of its fit.
func (s State) ShowsBumps() bool { return setting[bool](s, "bumps") }

// controls returns those that matter for the chosen kernel and learner.
func (s State) controls() (controls []Control) {
	names := slices.Concat([]string{"kernel"}, s.kernel().settings, []string{"learner"}, s.learner().settings)
	for _, name := range append(names, "section") {
		c, _ := s.control(name)
		c.Idle = name == "C" && s.hasHardMargin()
		controls = append(controls, c)
	}
	return controls
}

// SettingName returns the name of the setting that may be written as σ or λ, and any other as it is.
func SettingName(written string) string {
	return strings.NewReplacer("σ", "sigma", "λ", "lambda").Replace(written)
}

// Set returns the state with a setting changed, or an error that says what the setting takes.
func (s State) Set(name string, value any) (State, error) {
	c, found := s.control(SettingName(name))
	if !found {
		return s, fmt.Errorf("this playground has no setting %q; give one of %q", name, s.SettingNames())
	}
	if _, isKernel := value.(kernel); isKernel {
		return s, errors.New(`a playground takes a kernel by name, as in Set("kernel", "RBF").Set("sigma", 1)`)
	}
	accepted, wanted := c.accept(value)
	if accepted == nil {
		given := fmt.Sprintf("the %T %.40s", value, fmt.Sprint(value))
		return s, fmt.Errorf("the playground's %s cannot be %s; give %s", c.Name, given, wanted)
	}
	return s.with(c.Name, accepted), nil
}

// accept returns a value as the control stores it, or nil if it does not fit. wanted describes
// the values that do.
func (c Control) accept(value any) (accepted any, wanted string) {
	switch c.Value.(type) {
	case bool:
		if on, isBool := value.(bool); isBool {
			accepted = on
		}
		return accepted, "true or false"
	case string:
		text, _ := value.(string)
		for _, choice := range c.Choices {
			if strings.EqualFold(choice, text) {
				accepted = choice
			}
		}
		return accepted, fmt.Sprintf("one of %q", c.Choices)
	}

	number := math.NaN()
	switch v := value.(type) {
	case int:
		number = float64(v)
	case float64:
		number = v
	}
	fits := !math.IsNaN(number) && !math.IsInf(number, 0)
	wanted = "a finite number"
	switch {
	case c.Whole:
		fits = number == math.Trunc(number) && number >= 1 && number <= 100
		wanted = "a whole number from 1 to 100"
	case c.Log:
		fits = fits && number > 0
		wanted += " above 0"
	case c.Min == 0:
		fits = fits && number >= 0
		wanted += ", 0 or more"
	}
	if fits {
		accepted = number
	}
	return accepted, wanted
}
