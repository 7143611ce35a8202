package kml_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/kml"
)

// chain returns a path of carbon atoms with the given bonds.
func chain(bonds ...string) kml.LabeledGraph {
	g := kml.LabeledGraph{Labels: slices.Repeat([]string{"C"}, len(bonds)+1), EdgeLabels: bonds}
	for i := range bonds {
		g.Edges = append(g.Edges, [2]int{i, i + 1})
	}
	return g
}

func TestEdgeLabelsAreCounted(t *testing.T) {
	// Round 0 gives 3·3 to every pair. In round 1 a node is known by its bonds: the first two
	// chains have {-}, {-, =} and {=} once each, and the third has {-} twice and {-, -} once.
	X := []kml.LabeledGraph{chain("-", "="), chain("=", "-"), chain("-", "-")}
	equal(t, "the values", entries(kml.WeisfeilerLehmanEdges(1).Gram(X)), vec{12, 12, 11, 12, 12, 11, 11, 11, 14})

	// Each label stays with its own neighbour: N-C=O and N=C-O share only round 0.
	a, b := chain("-", "="), chain("=", "-")
	a.Labels = []string{"N", "C", "O"}
	b.Labels = a.Labels
	equal(t, "swapped bonds", vec{kml.WeisfeilerLehmanEdges(2).Eval(a, b)}, vec{3})

	a.EdgeLabels = nil
	says(t, kml.WeisfeilerLehmanEdges(1).Gram([]kml.LabeledGraph{b, a}).Err(), "row 1", "2 edges", "0 edge labels")
	says(t, kml.WeisfeilerLehmanEdges(-1).Err(), "WeisfeilerLehmanEdges has -1 rounds")
}

func TestEqualEdgeLabelsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var plain []kml.Graph
	var labeled []kml.LabeledGraph
	for range 20 {
		var g kml.Graph
		for range 6 {
			g.Labels = append(g.Labels, []string{"a", "b"}[random.IntN(2)])
			g.Edges = append(g.Edges, [2]int{random.IntN(6), random.IntN(6)})
		}
		same := slices.Repeat([]string{"bond"}, len(g.Edges))
		plain = append(plain, g)
		labeled = append(labeled, kml.LabeledGraph{Labels: g.Labels, Edges: g.Edges, EdgeLabels: same})
	}
	want := entries(kml.WeisfeilerLehman(3).Gram(plain))
	equal(t, "the values", entries(kml.WeisfeilerLehmanEdges(3).Gram(labeled)), want)
}
