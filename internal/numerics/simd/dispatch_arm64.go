package simd

// The functions here call the NEON assembly, which every arm64 CPU runs. It checks no
// bounds, so a statement such as _ = x[i] checks them beforehand.

func paths() []Path { return []Path{Go, NEON} }

// front returns how many of n entries the assembly takes, which is eight at a time.
func front(n int) int {
	if current == Go {
		return 0
	}
	return n &^ 7
}

//go:noescape
func dotNEON(n int, x, y *float64) float64

func dotFront(x, y []float64) (done int, s float64) {
	done = front(len(x))
	if done > 0 {
		s = dotNEON(done, &x[0], &y[0])
	}
	return done, s
}

//go:noescape
func sqDistNEON(n int, x, y *float64) float64

func sqDistFront(x, y []float64) (done int, s float64) {
	done = front(len(x))
	if done > 0 {
		s = sqDistNEON(done, &x[0], &y[0])
	}
	return done, s
}

//go:noescape
func sumNEON(n int, x *float64) float64

func sumFront(x []float64) (done int, s float64) {
	done = front(len(x))
	if done > 0 {
		s = sumNEON(done, &x[0])
	}
	return done, s
}

//go:noescape
func axpyNEON(n int, a float64, x, y *float64)

func axpyFront(a float64, x, y []float64) int {
	done := front(len(x))
	if done > 0 {
		axpyNEON(done, a, &x[0], &y[0])
	}
	return done
}

//go:noescape
func axpy4NEON(n int, weights *float64, rows *[]float64, from int, y *float64)

func axpy4Front(weights []float64, rows [][]float64, from int, y []float64) int {
	done := front(len(y))
	_ = weights[3]
	for _, row := range rows[:4] {
		_ = row[from:len(row):len(row)][:done]
	}
	if done > 0 {
		axpy4NEON(done, &weights[0], &rows[0], from, &y[0])
	}
	return done
}

//go:noescape
func subtractNEON(n int, dst, x, theirs *float64, own float64)

func subtractFront(dst, x, theirs []float64, own float64) int {
	done := front(len(x))
	if done > 0 {
		subtractNEON(done, &dst[0], &x[0], &theirs[0], own)
	}
	return done
}

//go:noescape
func expandNEON(n int, x, norms *float64, own, share float64) float64

// expandFront also returns a number that is negative if any of its entries cancelled.
func expandFront(x, norms []float64, own, share float64) (done int, least float64) {
	done = front(len(x))
	if done > 0 {
		least = expandNEON(done, &x[0], &norms[0], own, share)
	}
	return done, least
}

//go:noescape
func expNEON(n int, dst, x *float64, scale float64)

func expFront(dst, x []float64, scale float64) int {
	done := front(len(x))
	if done > 0 {
		expNEON(done, &dst[0], &x[0], scale)
	}
	return done
}

//go:noescape
func productsNEON(k int, rows *[]float64, right *float64, ldb, step int, out *float64, ldc, panels int, alpha float64, add int)

//go:noescape
func distancesNEON(k int, rows *[]float64, right *float64, ldb, step int, out *float64, ldc, panels int, alpha float64, add int)

//go:noescape
func manhattanNEON(k int, rows *[]float64, right *float64, ldb, step int, out *float64, ldc, panels int, alpha float64, add int)

//go:noescape
func chiSquaredNEON(k int, rows *[]float64, right *float64, ldb, step int, out *float64, ldc, panels int, alpha float64, add int)

// tilesAssembly does the work of tiles and returns true, unless the path is plain Go.
func tilesAssembly(op Op, α float64, rows *[TileRows][]float64, b Panels, add bool, c []float64, ldc, panels int) bool {
	const floatBytes = 8
	if current == Go {
		return false
	}
	k := len(rows[0])
	adding := 0
	if add {
		adding = 1
	}
	ldbBytes := floatBytes * b.Stride
	stepBytes := floatBytes * b.Step
	ldcBytes := floatBytes * ldc
	switch op {
	case Products:
		productsNEON(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case Distances:
		distancesNEON(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case Manhattan:
		manhattanNEON(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case ChiSquared:
		chiSquaredNEON(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	}
	return true
}
