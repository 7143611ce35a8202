package kernel

import (
	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// weisfeilerLehmanEdges is the subtree kernel on graphs whose edges have labels too. A node sees
// each neighbour's label together with that of the edge which leads there.
type weisfeilerLehmanEdges struct{ plain weisfeilerLehman }

func init() { register(weisfeilerLehmanEdges{}) }

// WeisfeilerLehmanEdges is WeisfeilerLehman for graphs with labelled edges.
func WeisfeilerLehmanEdges(rounds int) *Kernel {
	requireRounds("WeisfeilerLehmanEdges", rounds)
	return newKernel(weisfeilerLehmanEdges{plain: weisfeilerLehman{rounds: rounds}})
}

func (weisfeilerLehmanEdges) kind() kind {
	return kind{
		name:    "weisfeiler-lehman-edges",
		build:   func(s Spec) *Kernel { return WeisfeilerLehmanEdges(whole(s.Numbers[0])) },
		accepts: sample.IsLabeledGraph,
		numbers: []number{{}},
		psd:     true,
		bounded: true,
	}
}

func (k weisfeilerLehmanEdges) spec() Spec               { return k.plain.spec() }
func (k weisfeilerLehmanEdges) formula() formula.Formula { return k.plain.formula() }

func (k weisfeilerLehmanEdges) name() string {
	return words.Call("WeisfeilerLehmanEdges", k.plain.rounds)
}

func (k weisfeilerLehmanEdges) prepare(X sample.Sample) points {
	out := &bagPoints[string]{}
	for i, g := range X.LabeledGraphs() {
		if len(g.EdgeLabels) != len(g.Edges) {
			fail.Now("the graph in row %d has %s but %s; give one for each edge",
				i, words.Count(len(g.Edges), "edge"), words.Count(len(g.EdgeLabels), "edge label"))
		}
		// Digests have one length, so an edge's label cannot run into its neighbour's.
		digests := make([]string, len(g.Edges))
		for e, label := range g.EdgeLabels {
			digests[e] = digest(label)
		}
		neighbours := neighboursOf(g.Graph, digests, i)
		out.bags = append(out.bags, tally(k.plain.subtrees(g.Graph, neighbours)))
	}
	return out
}
