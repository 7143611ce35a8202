package mem

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallBytes is the size up to which Fits does not ask the system.
const smallBytes = 16 << 20

// Available returns the number of bytes that this process may still take: the
// least that the system's memory, a container's limit, the address-space limit
// and GOMEMLIMIT leave. It is +Inf where none of them is known.
func Available() float64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	mapped := float64(samples[0].Value.Uint64())
	free := float64(samples[1].Value.Uint64())
	released := float64(samples[2].Value.Uint64())

	// The system counts the heap's free pages as taken, but they can be reused.
	room := min(physicalRoom()+free, addressRoom()+free+released)
	limit := debug.SetMemoryLimit(-1) // a negative argument only reads the limit
	if limit < math.MaxInt64 {
		inUse := mapped - free - released
		room = min(room, float64(limit)-inUse)
	}
	return max(room, 0)
}

// Shortage is the error of Fits.
type Shortage struct{ needed, available float64 }

func (s *Shortage) Error() string {
	return fmt.Sprintf("needs %s, but %s is available", Format(s.needed), Format(s.available))
}

// Fits returns an error that gives both sizes if that many bytes are more than
// Available, even after collecting garbage.
func Fits(bytes float64) error {
	if bytes <= smallBytes || bytes <= min(Available(), math.MaxInt) {
		return nil
	}
	runtime.GC()
	room := min(Available(), math.MaxInt)
	if !(bytes <= room) { // NaN does not fit either
		return &Shortage{needed: bytes, available: room}
	}
	return nil
}

// Format writes a number of bytes in binary units, as "3.6 TiB" or "21 GiB".
func Format(bytes float64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for bytes >= 1024 && len(units) > 1 {
		bytes /= 1024
		units = units[1:]
	}
	if bytes < 10 && units[0] != "B" {
		return fmt.Sprintf("%.1f %s", bytes, units[0])
	}
	return fmt.Sprintf("%.0f %s", bytes, units[0])
}
