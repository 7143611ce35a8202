// Package metrics scores predictions against the truth, which always comes first.
// Package kml documents each metric for users. Bad input fails by package fail.
package metrics

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/numerics/num"
)

func requireRows(metric string, truths, predictions int) {
	if truths != predictions {
		fail.Now("%s: %d true values but %d predicted; predict on the rows that the true values belong to",
			metric, truths, predictions)
	}
	if truths == 0 {
		fail.Now("%s needs at least one row", metric)
	}
}

// requireValues checks one number for each row. noun says what they are.
func requireValues(metric, noun string, truths int, values []float64) {
	requireRows(metric, truths, len(values))
	for i, v := range values {
		if !num.Finite(v) {
			fail.Now("%s: the %s of row %d is %v", metric, noun, i, v)
		}
	}
}
