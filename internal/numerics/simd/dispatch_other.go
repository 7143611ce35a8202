//go:build !amd64 && !arm64

package simd

// There is no assembly for this architecture: the plain loops do everything.

func paths() []Path { return []Path{Go} }

func dotFront(_, _ []float64) (int, float64)      { return 0, 0 }
func sqDistFront(_, _ []float64) (int, float64)   { return 0, 0 }
func sumFront([]float64) (int, float64)           { return 0, 0 }
func axpyFront(float64, []float64, []float64) int { return 0 }
func expFront(_, _ []float64, _ float64) int      { return 0 }

func axpy4Front([]float64, [][]float64, int, []float64) int { return 0 }

func subtractFront(_, _, _ []float64, _ float64) int { return 0 }

func expandFront(_, _ []float64, _, _ float64) (int, float64) { return 0, 0 }

func tilesAssembly(Op, float64, *[TileRows][]float64, Panels, bool, []float64, int, int) bool {
	return false
}
