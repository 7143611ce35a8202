package pairwise

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/internal/numerics/simd"
)

// normal returns n rows of normal random numbers with the given mean.
func normal(n, length int, mean float64) [][]float64 {
	r := rand.New(rand.NewPCG(uint64(n), uint64(length)))
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, length)
		for k := range rows[i] {
			rows[i][k] = mean + r.NormFloat64()
		}
	}
	return rows
}

func squaredDistance(x, z []float64) (sum float64) {
	for k := range x {
		sum += (x[k] - z[k]) * (x[k] - z[k])
	}
	return sum
}

// checkBlocks compares Dots and Distances with plain loops, from column j0 on. It
// takes the rows and the columns in reverse, and checks that the space between the
// rows of a block is left alone. A distance must be right relative to its own size.
func checkBlocks(t *testing.T, X, Z *Sample, j0 int) {
	t.Helper()
	const guard = -12345.0
	rows := seq.UpTo(len(X.Rows))
	at := seq.UpTo(len(Z.Rows))
	slices.Reverse(rows)
	slices.Reverse(at)
	ld := len(at) - j0 + 1
	dots := slices.Repeat([]float64{guard}, len(rows)*ld)
	distances := slices.Clone(dots)

	columns := Z.Columns(at)
	columns.Dots(dots, ld, X, rows, j0, len(at))
	columns.Distances(distances, ld, X, rows, j0, len(at))

	for r, i := range rows {
		x := X.Rows[i]
		for c, j := range at[j0:] {
			z := Z.Rows[j]
			got := dots[r*ld+c]
			want := floats.Dot(x, z)
			if got != want && !(math.Abs(got-want) <= 1e-13*floats.Norm(x, 2)*floats.Norm(z, 2)) {
				t.Fatalf("the dot product of rows %d and %d is %v, want %v", i, j, got, want)
			}
			got = distances[r*ld+c]
			want = squaredDistance(x, z)
			if got != want && !(math.Abs(got-want) <= 1e-12*want) {
				t.Fatalf("the squared distance of rows %d and %d is %v, want %v", i, j, got, want)
			}
		}
		if dots[r*ld+ld-1] != guard || distances[r*ld+ld-1] != guard {
			t.Fatalf("the entry after row %d was overwritten", r)
		}
	}
}

func TestBlocksAgainstPlainLoops(t *testing.T) {
	for _, path := range simd.Paths() {
		for _, shape := range []struct{ rows, columns, length, j0 int }{
			{rows: 1, columns: 1, length: 1},
			{rows: 3, columns: 5, length: 0},
			{rows: 2, columns: 0, length: 3},
			{rows: 17, columns: 53, length: longRow - 1, j0: Align},
			{rows: 17, columns: 53, length: longRow, j0: Align},
			{rows: 9, columns: 300, length: 257}, // several passes, bands and packing tasks
		} {
			t.Run(fmt.Sprint(path, shape), func(t *testing.T) {
				defer simd.Use(path)()
				X := &Sample{Rows: normal(shape.rows, shape.length, 0)}
				Z := &Sample{Rows: normal(shape.columns, shape.length, 0.5)}
				checkBlocks(t, X, Z, shape.j0)
			})
		}
	}
}

func TestDistancesThatTheExpandedFormWouldLose(t *testing.T) {
	nearDuplicates := normal(40, 30, 0)
	copy(nearDuplicates[1], nearDuplicates[0])
	nearDuplicates[1][7] += 1e-9

	hugeRow := normal(40, 30, 0)
	hugeRow[5][0] = 1.2e154 // its square is finite, but twice that is not

	for _, c := range []struct {
		name   string
		rows   [][]float64
		expand bool
	}{
		{name: "near duplicates", rows: nearDuplicates, expand: true},
		{name: "far from the origin", rows: normal(40, 30, 1e8)},
		{name: "a huge row", rows: hugeRow},
	} {
		t.Run(c.name, func(t *testing.T) {
			X := &Sample{Rows: c.rows}
			checkBlocks(t, X, X, 0)
			if X.expand != c.expand {
				t.Errorf("expand is %v, want %v", X.expand, c.expand)
			}
			checkBlocks(t, &Sample{Rows: normal(9, 30, 0)}, X, 0)
		})
	}
}

func TestPack(t *testing.T) {
	const length = 3
	for _, n := range []int{1, 5, Align, Align + 1} {
		for _, size := range []int{1, 2 * Align * length} {
			Z := normal(n, length, 0)
			buffer := make([]float64, size)
			p := Pack(Z, buffer)
			for j, z := range Z {
				for k, want := range z {
					if got := p.Data[j/Align*p.Step+k*p.Stride+j%Align]; got != want {
						t.Fatalf("of %d columns, entry (%d, %d) is %v, want %v", n, k, j, got, want)
					}
				}
			}
			if used := &p.Data[0] == &buffer[0]; used != (size > 1) {
				t.Errorf("%d columns, a buffer of %d: used = %v", n, size, used)
			}
		}
	}
}

func TestAnUnalignedBlockPanics(t *testing.T) {
	defer func() {
		cause := recover()
		if cause != "pairwise: unaligned block" {
			t.Errorf("recovered %v", cause)
		}
	}()
	X := &Sample{Rows: normal(4, 2, 0)}
	X.Columns(seq.UpTo(4)).Dots(make([]float64, 4), 4, X, []int{0}, 1, 4)
}
