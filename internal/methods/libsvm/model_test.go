package libsvm

import (
	"testing"

	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestTheTextOfAModel(t *testing.T) {
	m := Model{
		Kernel:  Kernel{Type: RBF, Gamma: 0.25},
		Labels:  []int{-1, 1},
		Rho:     []float64{0.5},
		Scaling: &Scaling{Lower: 0, Upper: 1, Min: []float64{2}, Max: []float64{4}},
		Vectors: [][]Vector{
			{{Coef: []float64{1}, Index: []int{0, 1}, Value: []float64{0, 3}}},
			{{Coef: []float64{-1}}},
		},
	}
	testkit.Equal(t, "the model", string(m.text()),
		"svm_type c_svc\nkernel_type rbf\ngamma 0.25\nnr_class 2\ntotal_sv 2\nrho 0.5\nlabel -1 1\nnr_sv 1 1\nSV\n1 2:3\n-1\n")
	testkit.Equal(t, "the scaling", string(m.Scaling.text()), "x\n0 1\n1 2 4\n")
}

func TestAProductOutOfRangeIsRefused(t *testing.T) {
	testkit.Equal(t, "with 0", Product(0, 1e-300), 0.0)
	testkit.Fails(t, func() { Product(1e-200, 1e-200) }, "out of range")
	testkit.Fails(t, func() { Product(1e200, 1e200) }, "out of range")
}
