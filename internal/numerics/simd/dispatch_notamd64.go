//go:build !amd64

package simd

// Only amd64 has assembly for these.

func peak(int) float64 { return 0 }

func rowAssembly(Op, float64, []float64, Panels, bool, []float64, int) bool { return false }

func symmetricFront(_ []float64, _, _ int, _, _, _, _ []float64, _ *[4]float64) int { return 0 }

func bothWaysFront(_, _ int, _ []float64, _ int, _, _, _, _ []float64) int { return 0 }

func sqrtFront(_, _ []float64, _, _ float64) int { return 0 }

func timesQuadraticFront(_, _ []float64, _, _ float64) int { return 0 }

func weightedSquaresFront(_, _ []float64, _ float64) (done int, s float64) { return 0, 0 }
