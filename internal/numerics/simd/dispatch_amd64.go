package simd

// The functions here call the assembly of the current path. The assembly checks no
// bounds, so a statement such as _ = x[i] checks them beforehand.

// floatBytes converts strides for the routines that take them in bytes.
const floatBytes = 8

// front returns the path to use and how many of n entries it takes.
func front(n int) (Path, int) {
	switch {
	case current == AVX512 && n >= lanesAVX512:
		return AVX512, n &^ (lanesAVX512 - 1)
	case current == AVX2 && n >= lanesAVX2:
		return AVX2, n &^ (lanesAVX2 - 1)
	}
	return Go, 0
}

func dotFront(x, y []float64) (done int, s float64) {
	path, done := front(len(x))
	switch path {
	case AVX512:
		s = dotAVX512(done, &x[0], &y[0])
	case AVX2:
		s = dotAVX2(done, &x[0], &y[0])
	}
	return done, s
}

func sqDistFront(x, y []float64) (done int, s float64) {
	path, done := front(len(x))
	switch path {
	case AVX512:
		s = sqDistAVX512(done, &x[0], &y[0])
	case AVX2:
		s = sqDistAVX2(done, &x[0], &y[0])
	}
	return done, s
}

func weightedSquaresFront(w, x []float64, centre float64) (done int, s float64) {
	path, done := front(len(x))
	switch path {
	case AVX512:
		s = weightedSquaresAVX512(done, &x[0], &w[0], centre)
	case AVX2:
		s = weightedSquaresAVX2(done, &x[0], &w[0], centre)
	}
	return done, s
}

func sumFront(x []float64) (done int, s float64) {
	path, done := front(len(x))
	switch path {
	case AVX512:
		s = sumAVX512(done, &x[0], nil)
	case AVX2:
		s = sumAVX2(done, &x[0], nil)
	}
	return done, s
}

func axpyFront(a float64, x, y []float64) int {
	path, done := front(len(x))
	switch path {
	case AVX512:
		axpyAVX512(done, a, &x[0], &y[0])
	case AVX2:
		axpyAVX2(done, a, &x[0], &y[0])
	}
	return done
}

func axpy4Front(weights []float64, rows [][]float64, from int, y []float64) int {
	path, done := front(len(y))
	_ = weights[3]
	for _, row := range rows[:4] {
		_ = row[from:len(row):len(row)][:done]
	}
	switch path {
	case AVX512:
		axpy4AVX512(done, &weights[0], &rows[0], from, &y[0])
	case AVX2:
		axpy4AVX2(done, &weights[0], &rows[0], from, &y[0])
	}
	return done
}

func subtractFront(dst, x, theirs []float64, own float64) int {
	path, done := front(len(x))
	switch path {
	case AVX512:
		subtractAVX512(done, &dst[0], &x[0], &theirs[0], own)
	case AVX2:
		subtractAVX2(done, &dst[0], &x[0], &theirs[0], own)
	}
	return done
}

// expandFront also returns a number that is negative if any of its entries cancelled.
func expandFront(x, norms []float64, own, share float64) (done int, least float64) {
	path, done := front(len(x))
	switch path {
	case AVX512:
		least = expandAVX512(done, &x[0], &norms[0], own, share)
	case AVX2:
		least = expandAVX2(done, &x[0], &norms[0], own, share)
	}
	return done, least
}

func expFront(dst, x []float64, scale float64) int {
	path, done := front(len(x))
	switch path {
	case AVX512:
		expAVX512(done, &dst[0], &x[0], scale)
	case AVX2:
		expAVX2(done, &dst[0], &x[0], scale)
	}
	return done
}

func sqrtFront(dst, x []float64, scale, limit float64) int {
	path, done := front(len(x))
	switch path {
	case AVX512:
		sqrtAVX512(done, &dst[0], &x[0], scale, limit)
	case AVX2:
		sqrtAVX2(done, &dst[0], &x[0], scale, limit)
	}
	return done
}

func timesQuadraticFront(y, x []float64, a, b float64) int {
	path, done := front(len(x))
	switch path {
	case AVX512:
		timesQuadraticAVX512(done, &y[0], &x[0], 1, a, b)
	case AVX2:
		timesQuadraticAVX2(done, &y[0], &x[0], 1, a, b)
	}
	return done
}

func peak(n int) float64 {
	const (
		perRound   = 12 // fused multiply-adds in a round of the assembly's loop
		operations = 2  // a multiplication and an addition, in each lane
	)
	rounds := n / perRound
	switch current {
	case AVX512:
		peakAVX512(rounds)
		return operations * lanesAVX512 * perRound * float64(rounds)
	case AVX2:
		peakAVX2(rounds)
		return operations * lanesAVX2 * perRound * float64(rounds)
	}
	return 0
}

// tilesAssembly does the work of tiles and returns true, unless the path is plain Go.
func tilesAssembly(op Op, α float64, rows *[TileRows][]float64, b Panels, add bool, c []float64, ldc, panels int) bool {
	k := len(rows[0])
	adding := 0
	if add {
		adding = 1
	}
	ldbBytes := floatBytes * b.Stride
	stepBytes := floatBytes * b.Step
	ldcBytes := floatBytes * ldc
	switch {
	case current != Go && op == Manhattan:
		manhattanAVX2(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case current != Go && op == ChiSquared:
		chiSquaredAVX2(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case current == AVX512 && op == Products:
		productsAVX512(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case current == AVX512:
		distancesAVX512(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case current == AVX2 && op == Products:
		productsAVX2(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	case current == AVX2:
		distancesAVX2(k, &rows[0], &b.Data[0], ldbBytes, stepBytes, &c[0], ldcBytes, panels, α, adding)
	}
	return current != Go
}

// rowAssembly is tilesAssembly for one row, which is not empty. It returns false if it has no routine for that.
func rowAssembly(op Op, α float64, x []float64, b Panels, add bool, c []float64, panels int) bool {
	if current == Go || op > Distances {
		return false
	}
	_ = c[panels*TileColumns-1]
	_ = b.Data[(panels-1)*b.Step+(len(x)-1)*b.Stride+TileColumns-1]
	adding := 0
	if add {
		adding = 1
	}
	if op == Products {
		rowProductsAVX2(len(x), &x[0], &b.Data[0], floatBytes*b.Stride, floatBytes*b.Step, &c[0], panels, α, adding)
	} else {
		rowDistancesAVX2(len(x), &x[0], &b.Data[0], floatBytes*b.Stride, floatBytes*b.Step, &c[0], panels, α, adding)
	}
	return true
}

// symmetricFront takes four rows, in whole vectors of the columns before first.
func symmetricFront(a []float64, lda, first int, x, y, v, w []float64, dots *[4]float64) int {
	path, done := front(first)
	if path == Go {
		return 0
	}
	_, _ = a[3*lda+first], y[first]
	var own [12]float64 // the four rows' own entries of x, v and w
	copy(own[:], x[first:first+4])
	if v != nil {
		copy(own[4:], v[first:first+4])
		copy(own[8:], w[first:first+4])
	}
	switch {
	case path == AVX512 && v == nil:
		symvAVX512(done, &a[0], lda, &x[0], &y[0], nil, nil, &own, dots)
	case path == AVX512:
		reflectAVX512(done, &a[0], lda, &x[0], &y[0], &v[0], &w[0], &own, dots)
	case v == nil:
		symvAVX2(done, &a[0], lda, &x[0], &y[0], nil, nil, &own, dots)
	default:
		reflectAVX2(done, &a[0], lda, &x[0], &y[0], &v[0], &w[0], &own, dots)
	}
	return done
}

// bothWaysFront returns the number of rows done. The assembly takes rows in fours,
// and only if the columns come in eights.
func bothWaysFront(rows, columns int, a []float64, lda int, X, Y, ownX, ownY []float64) int {
	rows &^= 3
	if current == Go || rows == 0 || columns == 0 || columns%8 != 0 {
		return 0
	}
	_ = a[(rows-1)*lda+columns-1]
	if current == AVX512 {
		bothWaysAVX512(rows, columns, &a[0], floatBytes*lda, &X[0], &Y[0], &ownX[0], &ownY[0])
	} else {
		bothWaysAVX2(rows, columns, &a[0], floatBytes*lda, &X[0], &Y[0], &ownX[0], &ownY[0])
	}
	return rows
}
