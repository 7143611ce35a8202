package simd

import "golang.org/x/sys/cpu"

// paths returns those that this CPU runs, slowest first.
func paths() []Path {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []Path{Go}
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW:
		return []Path{Go, AVX2, AVX512}
	}
	return []Path{Go, AVX2}
}
