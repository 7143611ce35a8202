//go:build !linux

package mem

import "math"

func adviseHuge([]byte) {}

func addressRoom() float64 { return math.Inf(1) }
