package kml

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Graph is an undirected graph with labelled nodes.
type Graph struct {
	Labels []string // one a node; give them all "" if there are none
	Edges  [][2]int // pairs of nodes, counted from 0; list each edge once
}

// WeisfeilerLehman returns the subtree kernel of Shervashidze and others (2011).
// In each round a node's label becomes that label together with its neighbours'.
// The kernel is the dot product of the counts of all labels, from round 0 on.
func WeisfeilerLehman(rounds int) Kernel[Graph] {
	return newKernel[Graph](func() *expr { return weisfeilerLehman(rounds) })
}

func weisfeilerLehman(rounds int) *expr {
	if rounds < 0 || rounds > 100 {
		failf("WeisfeilerLehman has %d rounds; give from 0 to 100, most often 2 to 5", rounds)
	}
	return &expr{
		kind: kindWL, numbers: []float64{float64(rounds)}, label: call("WeisfeilerLehman", rounds), psd: true, bounded: true,
		formula: write(sumLevel, "Σ over rounds h ≤ %[1]v of ⟨labels_h($x), labels_h($z)⟩",
			`\sum_{h=0}^{%[1]v} \langle \operatorname{labels}_h($x), \operatorname{labels}_h($z)\rangle`, rounds),
		prepare: func(X sample) points {
			out := &bagPoints[string]{}
			for i, g := range X.list.([]Graph) {
				out.bags = append(out.bags, tally(g.subtrees(i, rounds)))
			}
			return out
		},
	}
}

// subtrees lists every node's label in every round. Labels are digests, so
// graphs that are prepared apart agree on them.
func (g Graph) subtrees(row, rounds int) []string {
	digest := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return string(sum[:16])
	}
	n := len(g.Labels)
	neighbours := make([][]int, n)
	for _, e := range g.Edges {
		a, b := e[0], e[1]
		if min(a, b) < 0 || max(a, b) >= n {
			failf("the graph in row %d has the edge %v but %s, counted from 0; give each node a label", row, e, count(n, "node"))
		}
		if neighbours[a] = append(neighbours[a], b); a != b {
			neighbours[b] = append(neighbours[b], a)
		}
	}
	all := make([]string, 0, n*(rounds+1))
	for _, label := range g.Labels {
		all = append(all, digest("0"+label))
	}
	for round := range rounds {
		labels := all[round*n:][:n]
		for node, label := range labels {
			around := seq.Pick(labels, neighbours[node])
			slices.Sort(around)
			all = append(all, digest("1"+label+strings.Join(around, "")))
		}
	}
	return all
}
