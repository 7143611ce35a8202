package simd

import "golang.org/x/sys/cpu"

// fastest returns the fastest path that this CPU runs.
func fastest() Path {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return Go
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW:
		return AVX512
	}
	return AVX2
}
