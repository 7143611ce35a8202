package mem

import (
	"math"

	"golang.org/x/sys/unix"
)

// physicalRoom returns all of the memory: macOS compresses and swaps out other
// programs' pages on demand, so its count of free pages says little.
func physicalRoom() float64 {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.Inf(1)
	}
	return float64(total)
}
