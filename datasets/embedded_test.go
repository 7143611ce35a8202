package datasets

import (
	"fmt"
	"strings"
	"testing"
)

// panicOf returns the text of f's panic, or "<nil>" if there is none.
func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestADamagedBuiltInSetIsRefused(t *testing.T) {
	for row, want := range map[string]string{
		"1,2x,3":  `"2x" is not a finite number`,
		"1,,3":    `"" is not a finite number`,
		"NaN,2,3": `"NaN" is not a finite number`,
		"1,2,y":   `"y" is not a finite number`,
		"1,2":     "has 2 cells, but the header has 3",
		"1,2,3,4": "has 4 cells, but the header has 3",
	} {
		got := panicOf(func() { builtIn[[]float64, float64]("Toy", "a,b,target\n1,2,3\n"+row+"\n", "") })
		if !strings.Contains(got, "Toy is damaged: line 3") || !strings.Contains(got, want) {
			t.Errorf("the row %q gave %q, want the set, the line and %q", row, got, want)
		}
	}
}
