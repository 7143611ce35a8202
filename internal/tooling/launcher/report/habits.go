package report

import "regexp"

// habits are things that a Python user types, each with what Go wants instead. They are looked
// for only in a line that has an error.
var habits = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^\s*#`), "A comment in Go starts with //."},
	{regexp.MustCompile(`^\s*(import|from) [\w.]+( as | import |\s*$)`),
		`Cells are Go, not Python. Most packages need no import; for another, write import "its/path".`},
	{regexp.MustCompile(`^\s*def `), "A function in Go is func f(x float64) float64 { … }, and goes above the %%."},
	{regexp.MustCompile(`^\s*for .* in `), "A loop in Go is for i := range 10 { … }, or for i, x := range list { … }."},
	{regexp.MustCompile(`^\s*while `), "Go writes while as for: for x < 10 { … }."},
	{regexp.MustCompile(`^\s*(else|elif)\b`), "Write } else { or } else if … { on the line of the closing brace."},
	{regexp.MustCompile(`^\s*if .*:\s*$`), "A block in Go stands in braces: if x > 0 { … }."},
	{regexp.MustCompile(`^\s*\.\pL`), "To break a chain of calls, end the line before with the dot."},
	{regexp.MustCompile(`[\pL\d)\]] ?\*\* ?[\pL\d(-]`), "Go has no **. Write x*x, or math.Pow(x, y)."},
	{regexp.MustCompile(`(^|[^\pL\d"])'[^'\\]{2,}'`), `A string in Go stands in double quotes: "text".`},
	{regexp.MustCompile(`[=(,]\s*\[+[-\d.]+\s*,`), "A list of numbers in Go is kml.Vec{1, 2, 3}, or []int{1, 2, 3}."},
	{regexp.MustCompile(`proof\.Todo\[.*\]\([^)]`), "Replace the whole of proof.Todo[…]() with your answer."},
}

// habitAdvice returns the advice for a place that has an error, or "".
func habitAdvice(p place) string {
	if p.cell == nil {
		return ""
	}
	for _, habit := range habits {
		if habit.pattern.MatchString(p.cell.lines[p.line]) {
			return habit.advice
		}
	}
	return ""
}
