package simd

// Symmetric takes rows first, first+1, … of a symmetric matrix A through the
// product y += Ax. There are at most four; they lie lda apart in a, and hold
// the lower triangle. If v is not nil, vwᵀ + wvᵀ is first subtracted from
// them, in the same pass over memory.
func Symmetric(a []float64, lda, first, count int, x, y, v, w []float64) {
	var dots [4]float64
	done := 0
	if count == 4 {
		done = symmetricFront(a, lda, first, x, y, v, w, &dots)
	}
	for r := range count {
		i := first + r
		row, dot, own := a[r*lda:][done:i+1], dots[r], x[i]
		if v != nil {
			vi, wi, v, w := v[i], w[i], v[done:][:len(row)], w[done:][:len(row)]
			for j := range row {
				row[j] -= vi*w[j] + wi*v[j]
			}
		}
		x, y := x[done:i], y[done:i+1]
		for j, other := range x {
			dot += row[j] * other
			y[j] += row[j] * own
		}
		y[len(x)] += dot + row[len(x)]*own
	}
}

// Bundle is the number of vectors that BothWays takes.
const Bundle = 8

// BothWays takes a block A of a symmetric matrix, and its mirror image, through
// a product with a bundle of vectors: ownY += AX and Y += Aᵀ·ownX. Those four are
// row-major, with Bundle columns. A has a row for each row of ownX, lda apart in
// a, and a column for each row of X.
func BothWays(a []float64, lda int, X, Y, ownX, ownY []float64) {
	Y, ownY = Y[:len(X)], ownY[:len(ownX)]
	rows, columns := len(ownX)/Bundle, len(X)/Bundle
	for i := bothWaysFront(rows, columns, a, lda, X, Y, ownX, ownY); i < rows; i++ {
		for half := 0; half < Bundle; half += 4 {
			own := [4]float64(ownX[i*Bundle+half:])
			var s0, s1, s2, s3 float64
			for j, v := range a[i*lda:][:columns] {
				x, y := (*[4]float64)(X[j*Bundle+half:]), (*[4]float64)(Y[j*Bundle+half:])
				s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
				y[0], y[1], y[2], y[3] = y[0]+v*own[0], y[1]+v*own[1], y[2]+v*own[2], y[3]+v*own[3]
			}
			for k, s := range [4]float64{s0, s1, s2, s3} {
				ownY[i*Bundle+half+k] += s
			}
		}
	}
}
