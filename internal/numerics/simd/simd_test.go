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
			x := draw(n)
			y := draw(n)
			d := floats.SubTo(make([]float64, n), x, y)
			got := []float64{Dot(x, y), SqDist(x, y), Sum(x)}
			if want := []float64{floats.Dot(x, y), floats.Dot(d, d), floats.Sum(x)}; !slices.Equal(got, want) {
				t.Fatalf("n = %d: got %v, want %v", n, got, want)
			}
			want := floats.AddScaledTo(d, y, 3, x)
			Axpy(3, x, y)
			if !slices.Equal(y, want) {
				t.Fatalf("n = %d: Axpy gave %v, want %v", n, y, want)
			}
			rows := make([][]float64, n%11)
			weights := draw(n % 11)
			for k := range rows {
				rows[k] = draw(3 + n)
				floats.AddScaled(want, weights[k], rows[k][3:])
			}
			Combine(weights, rows, 3, y)
			if !slices.Equal(y, want) {
				t.Fatalf("n = %d: Combine gave %v, want %v", n, y, want)
			}
			floats.Sub(want, x)
			floats.AddConst(-2, want)
			Subtract(y, y, 2, x)
			if !slices.Equal(y, want) {
				t.Fatalf("n = %d: Subtract gave %v, want %v", n, y, want)
			}
			floats.Add(want, x)
			floats.AddConst(20, want)
			cancels := false
			for i, v := range want {
				cancels = cancels || v < -8*(x[i]+20)
			}
			cancelled := Expand(y, x, 20, -8)
			if cancelled != cancels || !slices.Equal(y, want) {
				t.Fatalf("n = %d: Expand gave %v and %v, want %v and %v", n, y, cancelled, want, cancels)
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

func TestWeightedSquares(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for n := range 80 {
			w, x := draw(n), draw(n)
			want := 0.0
			for i, v := range x {
				want += w[i] * (v - 3) * (v - 3)
			}
			if got := WeightedSquares(w, x, 3); got != want {
				t.Fatalf("n = %d: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestSqrtAndTimesQuadratic(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for n := range 40 {
			x, y, roots := draw(n), draw(n), draw(n)
			var wantY, wantRoots []float64
			for i, v := range x {
				wantY = append(wantY, y[i]*(1+2*v+3*v*v))
				wantRoots = append(wantRoots, min(2*math.Abs(v), 10))
			}
			TimesQuadratic(y, x, 2, 3)
			floats.Mul(x, x)
			Sqrt(roots, x, 4, 100)
			if !slices.Equal(y, wantY) || !slices.Equal(roots, wantRoots) {
				t.Fatalf("n = %d: got %v and %v, want %v and %v", n, y, roots, wantY, wantRoots)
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
		Exp(special, special, 1)
		inf := math.Inf(1)
		if !floats.Same(special, []float64{1, math.NaN(), inf, inf}) {
			t.Fatalf("got %v, want 1, NaN, +Inf, +Inf", special)
		}
	})
}

func TestMultiply(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for _, shape := range [][3]int{{1, 1, 1}, {8, 24, 3}, {9, 25, 0}, {17, 77, 30}, {16, 72, 2}, {3, 50, 7}} {
			m, n, k := shape[0], shape[1], shape[2]
			for variant := range 6 {
				op := Op(variant % 3)
				add := variant >= 3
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
							want[i*(n+1)+j] += 2 * [3]float64{x * z, (x - z) * (x - z), math.Abs(x - z)}[op]
						}
					}
				}
				Multiply(op, 2, rows, b, add, c, n+1, n)
				if !slices.Equal(c, want) {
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
			a := draw(m * (n + 1))
			X := draw(8 * n)
			Y := draw(8 * n)
			ownX := draw(8 * m)
			ownY := draw(8 * m)
			wantY := slices.Clone(Y)
			wantOwn := slices.Clone(ownY)
			for i := range m {
				for j, v := range a[i*(n+1):][:n] {
					floats.AddScaled(wantOwn[8*i:][:8], v, X[8*j:][:8])
					floats.AddScaled(wantY[8*j:][:8], v, ownX[8*i:][:8])
				}
			}
			BothWays(a, n+1, X, Y, ownX, ownY)
			if !slices.Equal(Y, wantY) || !slices.Equal(ownY, wantOwn) {
				t.Fatalf("shape %v: got %v and %v, want %v and %v", shape, Y, ownY, wantY, wantOwn)
			}
		}
	})
}

func TestSymmetric(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		for _, n := range []int{1, 4, 7, 24, 43} {
			for _, update := range []bool{false, true} {
				a := draw(n * n)
				x := draw(n)
				y := draw(n)
				var v, w []float64
				if update {
					v = draw(n)
					w = draw(n)
				}
				wantA := slices.Clone(a)
				wantY := slices.Clone(y)
				for i := range n {
					for j := range i + 1 {
						if update {
							wantA[i*n+j] -= v[i]*w[j] + w[i]*v[j]
						}
						wantY[i] += wantA[i*n+j] * x[j]
						if j < i {
							wantY[j] += wantA[i*n+j] * x[i]
						}
					}
				}
				for i := 0; i < n; i += 4 {
					Symmetric(a[i*n:], n, i, min(4, n-i), x, y, v, w)
				}
				if !slices.Equal(a, wantA) || !slices.Equal(y, wantY) {
					t.Fatalf("n = %d, update = %v: got y = %v, want %v, or a wrong matrix", n, update, y, wantY)
				}
			}
		}
	})
}

func TestChiSquared(t *testing.T) {
	eachPath(t, func(t *testing.T, draw func(int) []float64) {
		const m, n, k = 9, 48, 5
		bins := func(size int) []float64 { // half of them empty
			x := draw(size)
			for i, v := range x {
				x[i] = max(v, 0)
			}
			return x
		}
		rows := slices.Collect(slices.Chunk(bins(m*k), k))
		b := Panels{Data: bins(n * k), Stride: 24, Step: 24 * k}
		c := draw(m * n)
		Multiply(ChiSquared, 1, rows, b, false, c, n, n)
		for at, got := range c {
			want := 0.0
			for l, x := range rows[at/n] {
				if z := b.From(at % n).Data[l*24+at%24]; x+z > 0 {
					want += (x - z) * (x - z) / (x + z)
				}
			}
			if !(math.Abs(got-want) <= 1e-14*want) {
				t.Fatalf("entry %d is %v, want %v", at, got, want)
			}
		}
	})
}
