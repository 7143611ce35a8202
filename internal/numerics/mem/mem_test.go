package mem

import (
	"errors"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

func TestFormat(t *testing.T) {
	for bytes, want := range map[float64]string{
		0:        "0 B",
		1023:     "1023 B",
		1024:     "1.0 KiB",
		10 << 20: "10 MiB",
		21 << 30: "21 GiB",
		4e12:     "3.6 TiB",
		1 << 70:  "1024 EiB",
	} {
		if got := Format(bytes); got != want {
			t.Errorf("Format(%v) = %q, want %q", bytes, got, want)
		}
	}
}

func TestFitsRefusesWhatNoMachineHolds(t *testing.T) {
	for _, bytes := range []float64{1 << 70, math.Inf(1), math.NaN()} {
		var shortage *Shortage
		err := Fits(bytes)
		if !errors.As(err, &shortage) {
			t.Errorf("Fits(%v) = %v, want a Shortage", bytes, err)
		}
	}
}

func TestFitsHeedsTheMemoryLimit(t *testing.T) {
	const limit = 128 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(limit))

	if got := Available(); got <= 0 || got >= limit {
		t.Errorf("%v bytes are available, want some but not all of the limit", got)
	}
	err := Fits(limit / 4)
	if err != nil {
		t.Errorf("a quarter of the limit: %v", err)
	}
	err = Fits(2 * limit)
	if err == nil || !strings.HasPrefix(err.Error(), "needs 256 MiB, but ") {
		t.Errorf("twice the limit: got %v, want an error that gives the size", err)
	}
}

func TestFloats(t *testing.T) {
	// The last size asks for huge pages.
	for _, n := range []int{0, 1, 2, 3, 7, 8, 10, 13, 100, 1 << 19} {
		for range 8 { // an allocation may be aligned by chance
			s := Floats(n)
			if len(s) != n || cap(s) != n {
				t.Fatalf("Floats(%d) has the length %d and the capacity %d", n, len(s), cap(s))
			}
			if n > 0 && uintptr(unsafe.Pointer(&s[0]))%64 != 0 {
				t.Fatalf("Floats(%d) starts at %p, inside a cache line", n, &s[0])
			}
			if slices.ContainsFunc(s, func(v float64) bool { return v != 0 }) {
				t.Fatalf("Floats(%d) is not all zeros", n)
			}
		}
	}
}

func TestWithScratch(t *testing.T) {
	sizes := []int{5, 1000, 3, 0}
	var lengths []int
	for _, n := range sizes {
		WithScratch(n, func(outer []float64) {
			lengths = append(lengths, len(outer))
			for i := range outer {
				outer[i] = 1
			}
			WithScratch(n, func(inner []float64) { clear(inner) })
			if slices.Contains(outer, 0) {
				t.Errorf("two buffers of length %d that are in use overlap", n)
			}
		})
	}
	if !slices.Equal(lengths, sizes) {
		t.Errorf("the buffers have the lengths %v, want %v", lengths, sizes)
	}
}
