package kernel

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// weisfeilerLehman is the subtree kernel on graphs of Shervashidze and others (2011).
type weisfeilerLehman struct{ rounds int }

func init() { register(weisfeilerLehman{}) }

// WeisfeilerLehman returns the dot product of the counts of all node labels, over so many rounds of relabelling.
func WeisfeilerLehman(rounds int) *Kernel {
	if rounds < 0 || rounds > 100 {
		fail.Now("WeisfeilerLehman has %d rounds; give from 0 to 100, most often 2 to 5", rounds)
	}
	return newKernel(weisfeilerLehman{rounds: rounds})
}

func (weisfeilerLehman) kind() kind {
	return kind{
		name:    "weisfeiler-lehman",
		build:   func(s Spec) *Kernel { return WeisfeilerLehman(whole(s.Numbers[0])) },
		accepts: sample.IsGraph,
		numbers: []number{{}},
		psd:     true,
		bounded: true,
	}
}

func (k weisfeilerLehman) spec() Spec   { return Spec{Numbers: []float64{float64(k.rounds)}} }
func (k weisfeilerLehman) name() string { return words.Call("WeisfeilerLehman", k.rounds) }

func (k weisfeilerLehman) formula() formula.Formula {
	return formula.Write(formula.Sum,
		"Σ over rounds h ≤ %[1]v of ⟨labels_h($x), labels_h($z)⟩",
		`\sum_{h=0}^{%[1]v} \langle \operatorname{labels}_h($x), \operatorname{labels}_h($z)\rangle`, k.rounds)
}

func (k weisfeilerLehman) prepare(X sample.Sample) points {
	out := &bagPoints[string]{}
	for i, g := range X.Graphs() {
		out.bags = append(out.bags, tally(k.subtrees(g, neighboursOf(g, i))))
	}
	return out
}

// neighboursOf lists each node's neighbours. row is the graph's place in its sample.
func neighboursOf(g sample.Graph, row int) [][]int {
	n := len(g.Labels)
	neighbours := make([][]int, n)
	for _, edge := range g.Edges {
		a, b := edge[0], edge[1]
		if min(a, b) < 0 || max(a, b) >= n {
			fail.Now("the graph in row %d has the edge %v but %s, counted from 0; give each node a label",
				row, edge, words.Count(n, "node"))
		}
		neighbours[a] = append(neighbours[a], b)
		if a != b {
			neighbours[b] = append(neighbours[b], a)
		}
	}
	return neighbours
}

// subtrees lists every node's label in every round. Labels are digests, so
// graphs that are prepared apart agree on them.
func (k weisfeilerLehman) subtrees(g sample.Graph, neighbours [][]int) []string {
	n := len(g.Labels)
	all := make([]string, 0, n*(k.rounds+1))
	for _, label := range g.Labels {
		all = append(all, digest("0"+label))
	}
	for round := range k.rounds {
		labels := all[round*n:][:n]
		for node, label := range labels {
			around := seq.Pick(labels, neighbours[node])
			slices.Sort(around)
			all = append(all, digest("1"+label+strings.Join(around, "")))
		}
	}
	return all
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:16])
}
