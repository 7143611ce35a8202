package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func eachPath(t *testing.T, test func(t *testing.T, draw func(n int) []float64)) {
	for _, p := range Paths() {
		t.Run(p.String(), func(t *testing.T) {
			defer Use(p)()
			r := rand.New(rand.NewPCG(1, 1))
			var buffers [][]float64
			// Small whole numbers make every sum exact. NaN guards show any stray read or write.
			test(t, func(n int) []float64 {
				all := slices.Repeat([]float64{math.NaN()}, n+64)
				for i := range n {
					all[32+i] = float64(r.IntN(19) - 9)
				}
				buffers = append(buffers, all)
				return all[32 : 32+n : 32+n]
			})
			for _, all := range buffers {
				if floats.Count(math.IsNaN, all) != 64 {
					t.Fatal("a guard was read or overwritten")
				}
			}
		})
	}
}

func TestVectorRoutines(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for n := range 80 {
			x, y := draw(n), draw(n)
			d := floats.SubTo(make([]float64, n), x, y)
			got := []float64{Dot(x, y), SqDist(x, y), Sum(x)}
			if want := []float64{floats.Dot(x, y), floats.Dot(d, d), floats.Sum(x)}; !slices.Equal(got, want) {
				t.Fatalf("n = %d: got %v, want %v", n, got, want)
			}
			want := floats.AddScaledTo(d, y, 3, x)
			if Axpy(3, x, y); !slices.Equal(y, want) {
				t.Fatalf("n = %d: Axpy gave %v, want %v", n, y, want)
			}
			rows, weights := make([][]float64, n%11), draw(n%11)
			for k := range rows {
				rows[k] = draw(3 + n)
				floats.AddScaled(want, weights[k], rows[k][3:])
			}
			if Combine(weights, rows, 3, y); !slices.Equal(y, want) {
				t.Fatalf("n = %d: Combine gave %v, want %v", n, y, want)
			}
			floats.Sub(want, x)
			floats.AddConst(-2, want)
			if Subtract(y, y, 2, x); !slices.Equal(y, want) {
				t.Fatalf("n = %d: Subtract gave %v, want %v", n, y, want)
			}
			floats.Add(want, x)
			floats.AddConst(20, want)
			cancels := false
			for i, v := range want {
				cancels = cancels || v < -8*(x[i]+20)
			}
			if got := Expand(y, x, 20, -8); got != cancels || !slices.Equal(y, want) {
				t.Fatalf("n = %d: Expand gave %v and %v, want %v and %v", n, y, got, want, cancels)
			}
			for i := range n {
				bad := slices.Clone(x)
				bad[i] = math.Inf(1)
				if Finite(bad) || !Finite(x) {
					t.Fatalf("n = %d: Finite is wrong at %d", n, i)
				}
			}
		}
	})
}

func TestExp(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		x := append(floats.Span(make([]float64, 20001), -760, 709), 0, 1e-300, math.Inf(-1), -1e300)
		got := draw(len(x))
		Exp(got, x, 1)
		for i, v := range x {
			var alone [1]float64
			Exp(alone[:], x[i:i+1], 1)
			if want := math.Exp(v); math.Abs(got[i]-want) > 0x1p-51*want+1e-323 || alone[0] != got[i] {
				t.Fatalf("exp(%v) = %v, alone %v, want %v", v, got[i], alone[0], want)
			}
		}
		special := []float64{0, math.NaN(), 711, math.Inf(1)}
		if Exp(special, special, 1); special[0] != 1 || !math.IsNaN(special[1]) || !math.IsInf(special[2], 1) || !math.IsInf(special[3], 1) {
			t.Fatalf("got %v, want 1, NaN, +Inf, +Inf", special)
		}
	})
}

func TestMultiply(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for _, shape := range [][3]int{{1, 1, 1}, {8, 24, 3}, {9, 25, 0}, {17, 77, 30}, {16, 72, 2}} {
			m, n, k := shape[0], shape[1], shape[2]
			for variant := range 4 {
				op, add := Op(variant%2), variant >= 2
				rows := make([][]float64, m)
				for i := range rows {
					rows[i] = draw(k)
				}
				b := Panels{Data: draw((n + 23) / 24 * 24 * k), Stride: 24, Step: 24 * k}
				c := draw(m * (n + 1))
				want := slices.Clone(c)
				for i, row := range rows {
					for j := range n {
						if !add {
							want[i*(n+1)+j] = 0
						}
						for l, x := range row {
							z := b.Data[j/24*b.Step+l*24+j%24]
							want[i*(n+1)+j] += 2 * [2]float64{x * z, (x - z) * (x - z)}[op]
						}
					}
				}
				if Multiply(op, 2, rows, b, add, c, n+1, n); !slices.Equal(c, want) {
					t.Fatalf("shape %v, variant %d: got %v, want %v", shape, variant, c, want)
				}
			}
		}
	})
}

func TestBothWays(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for _, shape := range [][2]int{{1, 8}, {4, 8}, {7, 24}, {12, 40}} {
			m, n := shape[0], shape[1]
			a, flat := draw(m*(n+1)), [][]float64{draw(8 * n), draw(8 * n), draw(8 * m), draw(8 * m)}
			wantY, wantOwn := slices.Clone(flat[1]), slices.Clone(flat[3])
			for i := range m {
				for j, v := range a[i*(n+1):][:n] {
					floats.AddScaled(wantOwn[8*i:][:8], v, flat[0][8*j:][:8])
					floats.AddScaled(wantY[8*j:][:8], v, flat[2][8*i:][:8])
				}
			}
			if BothWays(a, n+1, flat[0], flat[1], flat[2], flat[3]); !slices.Equal(flat[1], wantY) || !slices.Equal(flat[3], wantOwn) {
				t.Fatalf("shape %v: got %v and %v, want %v and %v", shape, flat[1], flat[3], wantY, wantOwn)
			}
		}
	})
}
