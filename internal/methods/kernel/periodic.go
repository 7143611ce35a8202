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
		numbers: []number{tunable("period"), tunable("length")},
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
func (k periodic) prepare(X sample.Sample) points { return rbf{σ: k.ℓ}.prepare(k.wind(X)) }

// wind gives each point the sine and the cosine of each coordinate's phase.
func (k periodic) wind(X sample.Sample) sample.Sample {
	rows := X.Dense()
	return sample.Of(sample.MapRows(rows, 2*sample.Width(rows), func(dst, x sample.Vec) {
		for j, v := range x {
			turns := math.Remainder(v, k.period) / k.period
			dst[2*j], dst[2*j+1] = math.Sincos(2 * math.Pi * turns)
		}
	}))
}

// backward uses that a longer period acts as shorter features do.
func (k periodic) backward(t tile, g *gradient) {
	wound := t.through(k.wind)
	g.own[1] -= 2 / k.ℓ * wound.throughDistances(rbfGamma{γ: rbf{σ: k.ℓ}.gamma()}.slope)
	if !g.wanted[0] && t.stretch == nil {
		return
	}
	W := t.times(t.values(g.kernel)).W
	X, Z := t.X.Dense(), t.Z.Dense()
	for d := range X[0] {
		sum := 0.0
		for i, a := range wound.X.Dense() {
			for j, b := range wound.Z.Dense() {
				sine := a[2*d]*b[2*d+1] - a[2*d+1]*b[2*d] // of the difference of the phases
				sum += W.Data[i*W.Cols+j] * sine * (X[i][d] - Z[j][d])
			}
		}
		stretch := -2 * math.Pi / (k.period * k.ℓ * k.ℓ) * sum
		g.own[0] -= stretch / k.period
		if t.stretch != nil {
			t.stretch[d] += stretch
		}
	}
}

func (periodic) vcDimension(int) *big.Int { return nil }
