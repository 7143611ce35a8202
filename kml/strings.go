package kml

import "unicode/utf8"

// KMer returns the spectrum kernel: the dot product of the counts of all
// substrings of p letters. A letter is a Unicode code point, not a byte. A string
// shorter than p has no such substring, so its values are 0.
func KMer(p int) Kernel[string] { return newKernel[string](func() *expr { return kmer(p) }) }

func kmer(p int) *expr {
	requireAtLeast("KMer's length", p, 1)
	return &expr{
		kind: kindKMer, numbers: []float64{float64(p)}, label: call("KMer", p), psd: true, bounded: true,
		formula: write(sumLevel, "Σ over |u| = %[1]v of count(u, $x)·count(u, $z)", `\sum_{|u| = %[1]v} \#_u($x)\,\#_u($z)`, p),
		prepare: func(X sample) points {
			out := &bagPoints[string]{}
			for _, s := range X.list.([]string) {
				var starts []int
				for at := range s {
					starts = append(starts, at)
				}
				starts = append(starts, len(s))
				var words []string
				for n := p; n < len(starts); n++ {
					words = append(words, s[starts[n-p]:starts[n]])
				}
				out.bags = append(out.bags, tally(words))
			}
			return out
		},
	}
}

// Subsequence returns the gap-weighted subsequence kernel of Lodhi and others
// (2002). Its features are the words of p letters; each way of finding one in a
// string, in order but perhaps with gaps, counts λ to the power of the length
// that it spans, for 0 < λ ≤ 1. One value costs p·|x|·|z| steps.
func Subsequence(p int, λ float64) Kernel[string] {
	return newKernel[string](func() *expr { return subsequence(p, λ) })
}

func subsequence(p int, λ float64) *expr {
	requireAtLeast("Subsequence's length", p, 1)
	if !(λ > 0 && λ <= 1) {
		failf("Subsequence's decay λ is %v; give a number above 0 and at most 1", λ)
	}
	return &expr{
		kind: kindSubsequence, numbers: []float64{float64(p), λ}, label: call("Subsequence", p, λ), psd: true,
		formula: write(sumLevel, "Σ over |i| = |j| = %[1]v with $x[i] = $z[j] of %[2]v^(span(i) + span(j))",
			`\sum_{\substack{|i| = |j| = %[1]v \\ $x[i] = $z[j]}} {%[2]v}^{\operatorname{span}(i) + \operatorname{span}(j)}`, p, λ),
		prepare: func(X sample) points {
			out := &subsequencePoints{p: p, λ: λ}
			for _, s := range X.list.([]string) {
				out.letters = append(out.letters, letters(s))
			}
			return out
		},
	}
}

// letters is []rune(s), but keeps apart the bytes that are not UTF-8.
func letters(s string) []rune {
	var out []rune
	for at, r := range s {
		if _, size := utf8.DecodeRuneInString(s[at:]); r == utf8.RuneError && size == 1 {
			r = -rune(s[at])
		}
		out = append(out, r)
	}
	return out
}

type subsequencePoints struct {
	letters [][]rune
	p       int
	λ       float64
}

func (s *subsequencePoints) cost() int                { return 10000 }
func (s *subsequencePoints) bind(columns []int) block { return entrywise(s, columns) }

func (s *subsequencePoints) at(i int, other points, j int) (sum float64) {
	x, z, λ := s.letters[i], other.(*subsequencePoints).letters[j], s.λ
	if s.p > min(len(x), len(z)) {
		return 0
	}
	// open[n][b] weighs the common subsequences of n letters in the part of x read
	// so far and z[:b], each as if it spanned to the ends of both.
	width := len(z) + 1
	withScratch(s.p*width, func(open []float64) {
		clear(open)
		for b := range width {
			open[b] = 1
		}
		for _, letter := range x {
			for b, other := range z {
				if letter == other {
					sum += λ * λ * open[(s.p-1)*width+b]
				}
			}
			for n := s.p - 1; n >= 1; n-- {
				shorter, row, ending := open[(n-1)*width:][:width], open[n*width:][:width], 0.0
				for b, other := range z {
					if ending *= λ; letter == other {
						ending += λ * λ * shorter[b]
					}
					row[b+1] = λ*row[b+1] + ending
				}
			}
		}
	})
	return sum
}
