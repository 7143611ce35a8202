//go:build !linux && !darwin && !windows

package mem

// physicalRoom does not know this system, and so refuses only what no single
// machine holds.
func physicalRoom() float64 { return 1 << 40 }
