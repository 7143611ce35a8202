package kernel

import (
	"math"
	"math/big"

	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// periodic is exp(−2 Σᵢ sin²(π(xᵢ − zᵢ)/period) / ℓ²).
type periodic struct{ period, ℓ float64 }

func init() { register(periodic{}) }

// Periodic returns the periodic kernel of the given period and length scale.
func Periodic(period, ℓ float64) *Kernel {
	require.Positive("Periodic's period", period)
	requireLength("Periodic's length scale", ℓ)
	return newKernel(periodic{period: period, ℓ: ℓ})
}

func (periodic) kind() kind {
	return kind{
		name:    "periodic",
		build:   func(s Spec) *Kernel { return Periodic(s.Numbers[0], s.Numbers[1]) },
		accepts: sample.IsDense,
		numbers: []number{positive("period"), positive("length")},
		psd:     true,
		bounded: true,
	}
}

func (k periodic) spec() Spec   { return Spec{Numbers: []float64{k.period, k.ℓ}} }
func (k periodic) name() string { return words.Call("Periodic", k.period, k.ℓ) }

func (k periodic) formula() formula.Formula {
	return formula.Write(formula.Atom,
		"exp(−2·Σᵢ sin²(π($xᵢ − $zᵢ)/%[1]v) / %[2]v)",
		`\exp\left(-\frac{2}{%[2]v}\sum_i \sin^2\frac{\pi({$x}_i - {$z}_i)}{%[1]v}\right)`,
		k.period, formula.Squared(k.ℓ))
}

// prepare winds each coordinate onto a circle, where the kernel is RBF(ℓ) (MacKay, 1998).
func (k periodic) prepare(X sample.Sample) points {
	rows := X.Dense()
	wound := sample.MapRows(rows, 2*sample.Width(rows), func(dst, x sample.Vec) {
		for j, v := range x {
			turns := math.Remainder(v, k.period) / k.period
			dst[2*j], dst[2*j+1] = math.Sincos(2 * math.Pi * turns)
		}
	})
	return rbf{σ: k.ℓ}.prepare(sample.Of(wound))
}

func (periodic) vcDimension(int) *big.Int { return nil }
