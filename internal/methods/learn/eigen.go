package learn

import (
	"github.com/kernelbook/kernelbook/internal/methods/progress"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
)

// leadingEigen returns the k ≤ S.N largest eigenvalues of S, with their vectors as rows. Unlike
// topEigen it keeps negative ones, and copes with many that are nearly equal: if Lanczos's method
// stalls on those, it finds all the eigenpairs. mend is what to do if there is no room for that.
func leadingEigen(S *linalg.Sym, k int, mend string, poll linalg.Poll) ([]float64, linalg.Matrix) {
	if 8*k < S.N {
		require.Memory(words.Count(k, "eigenvector"), 24*float64(min(S.N, 6*k+160))*float64(S.N+6*k), "ask for fewer")
		multiply := func(B linalg.Matrix) linalg.Matrix { return S.MulPolling(B, progress.CancelOnly(poll)) }
		values, vectors, err := linalg.TopEigen(S.N, k, multiply, progress.Part(poll, 0, 0.5))
		if err == nil {
			return values, vectors
		}
	}
	require.Memory("finding all "+words.Count(S.N, "eigenvector"), 5*linalg.SymBytes(S.N), mend)
	values, vectors := linalg.Eigen(S, progress.Part(poll, 0.5, 1))
	return values[:k:k], linalg.View(vectors, 0, 0, k, S.N)
}
