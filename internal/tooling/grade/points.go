package grade

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

var pointsTag = regexp.MustCompile(`^points\s*[:=-]\s*(.+)$`)

// statedPoints returns the points that a cell's tags or metadata give, as written, or "".
func statedPoints(c notebook.Cell) string {
	tags, _ := c.Metadata["tags"].([]any)
	for _, tag := range tags {
		if match := pointsTag.FindStringSubmatch(fmt.Sprint(tag)); match != nil {
			return match[1]
		}
	}
	if value, isStated := c.Metadata["points"]; isStated {
		return fmt.Sprint(value)
	}
	return ""
}

// points returns the points that the first of the cells states. By default an exercise has one
// for each ★ in its title, and at least one.
func points(cells []notebook.Cell, title string) (float64, error) {
	for _, c := range cells {
		stated := statedPoints(c)
		if stated == "" {
			continue
		}
		value, err := strconv.ParseFloat(stated, 64)
		if err != nil || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
			return 0, fmt.Errorf("its points are %q; give a number that is not negative, as in points:2.5", stated)
		}
		return value, nil
	}
	return float64(max(1, strings.Count(title, "★"))), nil
}

// number writes points, without the rounding error of a sum such as 0.1 + 0.2.
func number(points float64) string { return strconv.FormatFloat(points, 'g', 10, 64) }
