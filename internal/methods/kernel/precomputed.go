package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"sync"
	"unsafe"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// precomputed reads its values from a symmetric matrix. Its points are row numbers.
type precomputed struct {
	K        linalg.Matrix
	checksum func() string
}

func init() { register(precomputed{}) }

// Precomputed returns k(i, j) = K[i, j]. It keeps K, which must be symmetric and have no gaps between its rows.
func Precomputed(K linalg.Matrix) *Kernel {
	return newKernel(precomputed{K: K, checksum: sync.OnceValue(func() string { return checksumOf(K) })})
}

func (precomputed) kind() kind {
	return kind{
		name: "precomputed",
		build: func(s Spec) *Kernel {
			n := whole(math.Sqrt(float64(len(s.Numbers))))
			return Precomputed(linalg.Matrix{Rows: n, Cols: n, Stride: n, Data: s.Numbers})
		},
		accepts: sample.IsIndex,
		numbers: []number{{}},
		isList:  true,
		bounded: true,
	}
}

func (k precomputed) spec() Spec   { return Spec{Numbers: k.K.Data} }
func (k precomputed) name() string { return words.Call("Precomputed", words.Count(k.K.Rows, "row")) }

func (precomputed) formula() formula.Formula {
	return formula.Write(formula.Atom, "K[$x, $z]", "K_{$x, $z}")
}

func (k precomputed) prepare(X sample.Sample) points { return newTablePoints(k.K, nil, X) }

// Checksum returns a short text that stands for the matrix of a Precomputed kernel, which is
// too large to hash or store for each fit. It is "" for other kernels.
func (k *Kernel) Checksum() string {
	def, ok := k.def.(precomputed)
	if !ok {
		return ""
	}
	return def.checksum()
}

// checksumOf hashes two CRCs of each row of a triangle. Processors compute CRCs many times
// faster than SHA-256, and rows that differ by accident agree in both with a chance of 2⁻⁶⁴.
func checksumOf(K linalg.Matrix) string {
	castagnoli := crc32.MakeTable(crc32.Castagnoli)
	sums := make([]byte, 8*K.Rows)
	parallel.ForSized(K.Rows, len(K.Data), func(i int) {
		row := unsafe.Slice((*byte)(unsafe.Pointer(&linalg.Row(K, i)[0])), 8*(i+1))
		binary.LittleEndian.PutUint32(sums[8*i:], crc32.ChecksumIEEE(row))
		binary.LittleEndian.PutUint32(sums[8*i+4:], crc32.Checksum(row, castagnoli))
	})
	sum := sha256.Sum256(sums)
	return hex.EncodeToString(sum[:])
}

// Table returns a kernel that stands in for p's. Its points are row numbers of p, as ints, and
// it reads its values from K, which holds p's whole Gram matrix. It cannot be saved.
func (p Prepared) Table(K linalg.Matrix) *Kernel {
	table := p.Kernel.standIn(func(X sample.Sample) points { return newTablePoints(K, p.points, X) })
	table.bounded = true // the values were checked when K was filled
	table.opaque = false
	return table
}

type tablePoints struct {
	table  linalg.Matrix
	source points // what the table was computed from, or nil
	rows   []int
}

func newTablePoints(K linalg.Matrix, source points, X sample.Sample) *tablePoints {
	for row, i := range X.Indices() {
		if i < 0 || i >= K.Rows {
			fail.Now("row %d is index %d, but the precomputed matrix has only %s, counted from 0",
				row, i, words.Count(K.Rows, "row"))
		}
	}
	return &tablePoints{table: K, source: source, rows: X.Indices()}
}

// cost is high because a scattered read takes as long as dozens of multiplications.
func (p *tablePoints) cost() int { return 64 }

func (p *tablePoints) at(i int, z points, j int) float64 {
	return linalg.Row(p.table, p.rows[i])[z.(*tablePoints).rows[j]]
}

func (p *tablePoints) bind(columns []int) block {
	theirs := seq.Pick(p.rows, columns)
	// Picking a few entries from a row reads most of it from memory, and may cost more than computing them.
	if p.source != nil && (p.source.cost()+16)*len(theirs) < 16*min(p.table.Cols, 8*len(theirs)) {
		fill := p.source.bind(theirs)
		return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
			fill(dst, ld, p.source, seq.Pick(x.(*tablePoints).rows, rows), j0, j1)
		}
	}
	return func(dst []float64, ld int, x points, rows []int, j0, j1 int) {
		for r, i := range rows {
			from := linalg.Row(p.table, x.(*tablePoints).rows[i])
			row := dst[r*ld:][:j1-j0]
			for c, j := range theirs[j0:j1] {
				row[c] = from[j]
			}
		}
	}
}

// RowAdder returns an smo.Kernel's AddRows if the points read a table, and otherwise nil.
func (p Prepared) RowAdder() func(g []float64, columns, rows []int, weights []float64) bool {
	table, isTable := p.points.(*tablePoints)
	if !isTable {
		return nil
	}
	return table.addRows
}

// addRows sums whole rows where they lie, so that the solver needs no copy of them.
// It declines unless the columns are most of the table's.
func (p *tablePoints) addRows(g []float64, columns, rows []int, weights []float64) bool {
	if 2*len(columns) < p.table.Cols {
		return false
	}
	whole := make([][]float64, len(rows))
	for k, i := range rows {
		whole[k] = linalg.Row(p.table, p.rows[i])
	}
	sum := make([]float64, p.table.Cols)
	linalg.AddRows(sum, whole, weights)
	for j, i := range columns {
		g[j] += sum[p.rows[i]]
	}
	return true
}
