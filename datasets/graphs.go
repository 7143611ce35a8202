package datasets

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/kml"
)

// This file reads the format of the TUDataset collection. A set called DS is some text files, which number all
// its nodes from 1. DS_A.txt has an edge on each line, DS_graph_indicator.txt each node's graph, and so on.

const (
	graphIndicatorFile = "_graph_indicator.txt"
	maxGraphBytes      = 1 << 30 // of each file, unpacked
)

// LoadGraphs reads classified graphs in the TU format, from their folder or its zip archive. An edge that is
// listed in both directions becomes one. Labels on the edges, and real-valued attributes, are left out
// with a note. Each of the files may have 1 GiB.
func LoadGraphs(path string) (Set[kml.Graph, int], error) {
	labelled, err := loadGraphs(path, false)
	set := Set[kml.Graph, int]{Y: labelled.Y, Classes: labelled.Classes, Name: labelled.Name, Notes: labelled.Notes}
	for _, g := range labelled.X {
		set.X = append(set.X, kml.Graph{Labels: g.Labels, Edges: g.Edges})
	}
	return set, err
}

// LoadLabeledGraphs is [LoadGraphs] for a set whose edges have labels too, for kml.WeisfeilerLehmanEdges.
func LoadLabeledGraphs(path string) (Set[kml.LabeledGraph, int], error) {
	return loadGraphs(path, true)
}

func loadGraphs(path string, withEdgeLabels bool) (set Set[kml.LabeledGraph, int], err error) {
	info, err := os.Stat(path)
	if err != nil {
		return set, err
	}
	r := graphReader{folder: os.DirFS(path), withEdgeLabels: withEdgeLabels}
	if !info.IsDir() {
		archive, err := zip.OpenReader(path)
		if err != nil {
			return set, fmt.Errorf("%s: name the graphs' folder, or its zip archive (%w)", path, err)
		}
		defer func() { _ = archive.Close() }() // it was only read
		r.folder = archive
	}
	for _, step := range []func() error{r.findPrefix, r.readClasses, r.readNodes, r.readEdges} {
		err := step()
		if err != nil {
			return set, fmt.Errorf("%s: %w", path, err)
		}
	}
	r.noteUnused()
	r.set.Notes = r.content.notes
	return r.set, nil
}

// graphReader is the state of reading one set.
type graphReader struct {
	folder         fs.FS
	withEdgeLabels bool
	prefix         string // of the files' paths
	set            Set[kml.LabeledGraph, int]
	content        content
	nodes          []nodePlace
}

// nodePlace is a node's graph, and its number within that.
type nodePlace struct{ graph, index int }

// findPrefix looks for the one set in the folder, or in a folder within it.
func (r *graphReader) findPrefix() error {
	here, _ := fs.Glob(r.folder, "[^.]*"+graphIndicatorFile) // the patterns are valid
	below, _ := fs.Glob(r.folder, "*/[^.]*"+graphIndicatorFile)
	found := append(here, below...)
	if len(found) != 1 {
		return fmt.Errorf("there must be one file whose name ends in %s, but there are %d; name the folder of one set",
			graphIndicatorFile, len(found))
	}
	r.prefix = strings.TrimSuffix(found[0], graphIndicatorFile)
	r.set.Name = path.Base(r.prefix)
	return nil
}

// readLines returns the trimmed lines of one of the set's files. If want is not negative, there must be so many.
func (r *graphReader) readLines(suffix string, want int) ([]string, error) {
	name := r.prefix + suffix
	info, err := fs.Stat(r.folder, name)
	if err != nil {
		return nil, err
	}
	err = formats.RequireSize(float64(info.Size()), maxGraphBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file, err := r.folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	in := &input{size: info.Size()}
	in.readFrom(file)
	in.decodeFrom(nil)
	text, _, err := in.readText()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var lines []string
	for line := range strings.Lines(strings.TrimRight(text, " \t\n")) {
		line = strings.TrimSpace(line)
		if line == "" {
			return nil, fmt.Errorf("%s, line %d is empty; a line's number is its meaning, so mend or remove it", name, len(lines)+1)
		}
		lines = append(lines, line)
	}
	if want >= 0 && len(lines) != want {
		return nil, fmt.Errorf("%s has %s, but the other files call for %d; copy the set again",
			name, plural(len(lines), "line"), want)
	}
	return lines, nil
}

func (r *graphReader) readClasses() (err error) {
	r.content.labels, err = r.readLines("_graph_labels.txt", -1)
	if err != nil {
		return err
	}
	r.set.X = make([]kml.LabeledGraph, len(r.content.labels))
	r.set.Y, r.set.Classes, err = r.content.encodeLabels(nil)
	return err
}

func (r *graphReader) readNodes() error {
	graphs, err := r.readLines(graphIndicatorFile, -1)
	if err != nil {
		return err
	}
	labels, err := r.readLines("_node_labels.txt", len(graphs))
	if errors.Is(err, fs.ErrNotExist) {
		r.content.notef("The nodes have no labels, so all are alike.")
		labels = make([]string, len(graphs))
	} else if err != nil {
		return err
	}
	for i, text := range graphs {
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 || number > len(r.set.X) {
			return fmt.Errorf("%s, line %d: %q is not a graph's number from 1 to %d; mend it",
				r.prefix+graphIndicatorFile, i+1, shorten(text, maxQuoted), len(r.set.X))
		}
		g := &r.set.X[number-1]
		r.nodes = append(r.nodes, nodePlace{graph: number - 1, index: len(g.Labels)})
		g.Labels = append(g.Labels, labels[i])
	}
	return nil
}

func (r *graphReader) readEdges() error {
	edges, err := r.readLines("_A.txt", -1)
	if err != nil {
		return err
	}
	labels := make([]string, len(edges))
	if r.withEdgeLabels {
		labels, err = r.readLines("_edge_labels.txt", len(edges))
		if err != nil {
			return fmt.Errorf("%w; for edges without labels, use LoadGraphs", err)
		}
	}
	labelOf := map[[2]int]string{}
	for i, text := range edges {
		fault := func(cause string) error {
			return fmt.Errorf("%s_A.txt, line %d: %q %s; mend it", r.prefix, i+1, shorten(text, maxQuoted), cause)
		}
		ends, ok := r.parseEdge(text)
		if !ok {
			return fault("is not two nodes of one graph")
		}
		label, isListed := labelOf[ends]
		if isListed && label != labels[i] {
			return fault("is listed earlier with another label, but the graphs are undirected")
		}
		if isListed {
			continue
		}
		labelOf[ends] = labels[i]
		from, to := r.nodes[ends[0]], r.nodes[ends[1]]
		g := &r.set.X[from.graph]
		g.Edges = append(g.Edges, [2]int{from.index, to.index})
		g.EdgeLabels = append(g.EdgeLabels, labels[i])
	}
	return nil
}

// parseEdge returns an edge's nodes, counted from 0, with the lower first.
func (r *graphReader) parseEdge(text string) (ends [2]int, ok bool) {
	fields := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(",; \t", c) })
	if len(fields) != 2 {
		return ends, false
	}
	for k, field := range fields {
		number, err := strconv.Atoi(field)
		if err != nil || number < 1 || number > len(r.nodes) {
			return ends, false
		}
		ends[k] = number - 1
	}
	ends = [2]int{min(ends[0], ends[1]), max(ends[0], ends[1])}
	return ends, r.nodes[ends[0]].graph == r.nodes[ends[1]].graph
}

func (r *graphReader) noteUnused() {
	has := func(suffix string) bool {
		_, err := fs.Stat(r.folder, r.prefix+suffix)
		return err == nil
	}
	if !r.withEdgeLabels && has("_edge_labels.txt") {
		r.content.notef("Left out the edges' labels; LoadLabeledGraphs keeps them.")
	}
	for _, owner := range []string{"node", "edge", "graph"} {
		if has("_" + owner + "_attributes.txt") {
			r.content.notef("Left out the %ss' real-valued attributes.", owner)
		}
	}
}
