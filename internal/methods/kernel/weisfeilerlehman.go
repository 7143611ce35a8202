package kernel

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// weisfeilerLehman is the subtree kernel on graphs of Shervashidze and others (2011).
type weisfeilerLehman struct{ rounds int }

func init() { register(weisfeilerLehman{}) }

// WeisfeilerLehman returns the dot product of the counts of all node labels, over so many rounds of relabelling.
func WeisfeilerLehman(rounds int) *Kernel {
	requireRounds("WeisfeilerLehman", rounds)
	return newKernel(weisfeilerLehman{rounds: rounds})
}

func requireRounds(kernel string, rounds int) {
	if rounds < 0 || rounds > 100 {
		fail.Now("%s has %d rounds; give from 0 to 100, most often 2 to 5", kernel, rounds)
	}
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
		unlabelled := make([]string, len(g.Edges))
		out.bags = append(out.bags, tally(k.subtrees(g, neighboursOf(g, unlabelled, i))))
	}
	return out
}

// neighbour is a node at the other end of an edge, with that edge's label.
type neighbour struct {
	node int
	edge string
}

// neighboursOf lists each node's neighbours. row is the graph's place in its sample.
func neighboursOf(g sample.Graph, edgeLabels []string, row int) [][]neighbour {
	n := len(g.Labels)
	neighbours := make([][]neighbour, n)
	for e, edge := range g.Edges {
		a, b := edge[0], edge[1]
		if min(a, b) < 0 || max(a, b) >= n {
			fail.Now("the graph in row %d has the edge %v but %s, counted from 0; "+
				"mend the edge, or give each node a label",
				row, edge, words.Count(n, "node"))
		}
		neighbours[a] = append(neighbours[a], neighbour{node: b, edge: edgeLabels[e]})
		if a != b {
			neighbours[b] = append(neighbours[b], neighbour{node: a, edge: edgeLabels[e]})
		}
	}
	return neighbours
}

// subtrees lists every node's label in every round. Labels are digests, so
// graphs that are prepared apart agree on them.
func (k weisfeilerLehman) subtrees(g sample.Graph, neighbours [][]neighbour) []string {
	n := len(g.Labels)
	all := make([]string, 0, n*(k.rounds+1))
	for _, label := range g.Labels {
		all = append(all, digest("0"+label))
	}
	for round := range k.rounds {
		labels := all[round*n:][:n]
		for node, label := range labels {
			around := make([]string, len(neighbours[node]))
			for i, next := range neighbours[node] {
				around[i] = next.edge + labels[next.node]
			}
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
