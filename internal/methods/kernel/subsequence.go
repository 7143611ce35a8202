package kernel

import (
	"unicode/utf8"

	"gonum.org/v1/gonum/num/dual"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/linalg"
	"github.com/kernelbook/kernelbook/internal/numerics/mem"
)

// subsequence is the gap-weighted subsequence kernel of Lodhi and others (2002).
type subsequence struct {
	p int
	λ float64
}

func init() { register(subsequence{}) }

// Subsequence returns the kernel of subsequences of p letters, with the decay λ for each letter spanned.
func Subsequence(p int, λ float64) *Kernel {
	require.AtLeast("Subsequence's length", p, 1)
	if !(λ > 0 && λ <= 1) {
		fail.Now("Subsequence's decay λ is %v; give a number above 0 and at most 1", λ)
	}
	return newKernel(subsequence{p: p, λ: λ})
}

func (subsequence) kind() kind {
	return kind{
		name:    "subsequence",
		build:   func(s Spec) *Kernel { return Subsequence(whole(s.Numbers[0]), s.Numbers[1]) },
		accepts: sample.IsText,
		numbers: []number{{}, {name: "lambda", max: 1, fixed: true}},
		psd:     true,
	}
}

func (k subsequence) spec() Spec   { return Spec{Numbers: []float64{float64(k.p), k.λ}} }
func (k subsequence) name() string { return words.Call("Subsequence", k.p, k.λ) }

func (k subsequence) formula() formula.Formula {
	return formula.Write(formula.Sum,
		"Σ over |i| = |j| = %[1]v with $x[i] = $z[j] of %[2]v^(span(i) + span(j))",
		`\sum_{\substack{|i| = |j| = %[1]v \\ $x[i] = $z[j]}} {%[2]v}^{\operatorname{span}(i) + \operatorname{span}(j)}`,
		k.p, k.λ)
}

func (k subsequence) prepare(X sample.Sample) points {
	out := &subsequencePoints{subsequence: k}
	for _, s := range X.List.([]string) {
		out.letters = append(out.letters, lettersOf(s))
	}
	return out
}

// lettersOf is []rune(s), but keeps apart the bytes that are not UTF-8.
func lettersOf(s string) []rune {
	var letters []rune
	for at, r := range s {
		_, size := utf8.DecodeRuneInString(s[at:])
		if r == utf8.RuneError && size == 1 {
			r = -rune(s[at])
		}
		letters = append(letters, r)
	}
	return letters
}

type subsequencePoints struct {
	subsequence
	letters [][]rune
}

func (s *subsequencePoints) cost() int                { return 10000 }
func (s *subsequencePoints) bind(columns []int) block { return entrywise(s, columns) }

// at is the paper's dynamic programme, which reads x one letter at a time.
func (s *subsequencePoints) at(i int, other points, j int) (sum float64) {
	x := s.letters[i]
	z := other.(*subsequencePoints).letters[j]
	λ := s.λ
	if s.p > min(len(x), len(z)) {
		return 0
	}
	// Entry b of row n of the table is the paper's K′. It weighs the common subsequences of n
	// letters in the part of x read so far and z[:b], each as if it spanned to the ends of both.
	width := len(z) + 1
	mem.WithScratch(s.p*width, func(table []float64) {
		clear(table)
		for b := range width {
			table[b] = 1
		}
		longest := table[(s.p-1)*width:]
		for _, letter := range x {
			for b, theirs := range z {
				if letter == theirs {
					sum += λ * λ * longest[b]
				}
			}
			for n := s.p - 1; n >= 1; n-- {
				shorter := table[(n-1)*width:][:width]
				row := table[n*width:][:width]
				ending := 0.0 // the paper's K″: the subsequences that end in this letter of x
				for b, theirs := range z {
					ending *= λ
					if letter == theirs {
						ending += λ * λ * shorter[b]
					}
					row[b+1] = λ*row[b+1] + ending
				}
			}
		}
	})
	return sum
}

func (k subsequence) backward(t tile, g *gradient) {
	Z := k.prepare(t.Z).(*subsequencePoints).letters
	for i, x := range k.prepare(t.X).(*subsequencePoints).letters {
		for j, w := range linalg.Row(t.W, i) {
			if w != 0 {
				g.own[1] += w * k.byLambda(x, Z[j])
			}
		}
	}
}

// byLambda returns the derivative by λ. It runs the dynamic programme of at on dual numbers,
// each of which carries a value and its derivative.
func (k subsequence) byLambda(x, z []rune) float64 {
	if k.p > min(len(x), len(z)) {
		return 0
	}
	λ := dual.Number{Real: k.λ, Emag: 1}
	squared := dual.Mul(λ, λ)
	width := len(z) + 1
	table := make([]dual.Number, k.p*width)
	for b := range width {
		table[b].Real = 1
	}
	var sum dual.Number
	for _, letter := range x {
		for n := k.p; n >= 1; n-- {
			shorter := table[(n-1)*width:]
			var ending dual.Number
			for b, theirs := range z {
				var match dual.Number
				if letter == theirs {
					match = dual.Mul(squared, shorter[b])
				}
				if n == k.p {
					sum = dual.Add(sum, match)
					continue
				}
				ending = dual.Add(dual.Mul(λ, ending), match)
				table[n*width+b+1] = dual.Add(dual.Mul(λ, table[n*width+b+1]), ending)
			}
		}
	}
	return sum.Emag
}
