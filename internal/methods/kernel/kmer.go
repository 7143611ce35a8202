package kernel

import (
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// kmer is the spectrum kernel (Leslie, Eskin and Noble, 2002): the dot product of the
// counts of all substrings of p letters.
type kmer struct{ p int }

func init() { register(kmer{}) }

// KMer returns the spectrum kernel of substrings of p code points.
func KMer(p int) *Kernel {
	require.AtLeast("KMer's length", p, 1)
	return newKernel(kmer{p: p})
}

func (kmer) kind() kind {
	return kind{
		name:    "kmer",
		build:   func(s Spec) *Kernel { return KMer(whole(s.Numbers[0])) },
		accepts: sample.IsText,
		numbers: []number{{}},
		psd:     true,
		bounded: true,
	}
}

func (k kmer) spec() Spec   { return Spec{Numbers: []float64{float64(k.p)}} }
func (k kmer) name() string { return words.Call("KMer", k.p) }

func (k kmer) formula() formula.Formula {
	return formula.Write(formula.Sum,
		"Σ over |u| = %[1]v of count(u, $x)·count(u, $z)", `\sum_{|u| = %[1]v} \#_u($x)\,\#_u($z)`, k.p)
}

func (k kmer) prepare(X sample.Sample) points {
	out := &bagPoints[string]{}
	for _, s := range X.List.([]string) {
		out.bags = append(out.bags, tally(k.substrings(s)))
	}
	return out
}

func (k kmer) substrings(s string) []string {
	var starts []int // of each letter, and then the end
	for at := range s {
		starts = append(starts, at)
	}
	starts = append(starts, len(s))
	var found []string
	for n := k.p; n < len(starts); n++ {
		found = append(found, s[starts[n-k.p]:starts[n]])
	}
	return found
}
