package simd

// Symmetric adds to y what count rows of a symmetric matrix A, from row first on,
// contribute to Ax. There are at most four rows; they lie lda apart in a, and hold
// the lower triangle, so each entry below the diagonal is used twice. If v is not
// nil, vwᵀ + wvᵀ is first subtracted from them, in the same pass over memory.
func Symmetric(a []float64, lda, first, count int, x, y, v, w []float64) {
	var dots [4]float64 // each row's product with x, over the columns that the assembly has done
	done := 0
	if count == len(dots) {
		done = symmetricFront(a, lda, first, x, y, v, w, &dots)
	}
	for r := range count {
		i := first + r
		row := a[r*lda:][done : i+1]
		dot := dots[r]
		xi := x[i]
		if v != nil {
			vi, wi := v[i], w[i]
			restV := v[done:][:len(row)]
			restW := w[done:][:len(row)]
			for j := range row {
				row[j] -= vi*restW[j] + wi*restV[j]
			}
		}
		restX := x[done:i]
		restY := y[done : i+1]
		for j, xj := range restX {
			dot += row[j] * xj
			restY[j] += row[j] * xi
		}
		diagonal := len(restX)
		restY[diagonal] += dot + row[diagonal]*xi
	}
}

// Bundle is the number of vectors that BothWays takes.
const Bundle = 8

// BothWays multiplies a bundle of vectors by a block A of a symmetric matrix and
// by its mirror image: ownY += AX and Y += Aᵀ·ownX. Those four are
// row-major, with Bundle columns. A has a row for each row of ownX, lda apart in
// a, and a column for each row of X.
func BothWays(a []float64, lda int, X, Y, ownX, ownY []float64) {
	Y = Y[:len(X)]
	ownY = ownY[:len(ownX)]
	rows := len(ownX) / Bundle
	columns := len(X) / Bundle
	done := bothWaysFront(rows, columns, a, lda, X, Y, ownX, ownY)
	for i := done; i < rows; i++ {
		// Half a bundle at a time, so that the sums stay in registers.
		for half := 0; half < Bundle; half += 4 {
			own := [4]float64(ownX[i*Bundle+half:])
			var s0, s1, s2, s3 float64
			for j, v := range a[i*lda:][:columns] {
				x := (*[4]float64)(X[j*Bundle+half:])
				y := (*[4]float64)(Y[j*Bundle+half:])
				s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
				y[0], y[1], y[2], y[3] = y[0]+v*own[0], y[1]+v*own[1], y[2]+v*own[2], y[3]+v*own[3]
			}
			for k, s := range [4]float64{s0, s1, s2, s3} {
				ownY[i*Bundle+half+k] += s
			}
		}
	}
}
