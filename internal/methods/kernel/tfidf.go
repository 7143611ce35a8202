package kernel

import (
	"reflect"
	"slices"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/formula"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
)

// tfidf is a kernel of vectors, on the TF-IDF vectors of texts.
type tfidf struct {
	k          *Kernel
	vectorizer Vectorizer
	vocabulary *Vocabulary // nil until it has been learnt
}

func init() { register(tfidf{}) }

// Kernel returns k on texts. It has no values until it has learnt a vocabulary: see Kernel.Learn.
func (v Vectorizer) Kernel(k *Kernel) *Kernel { return newTFIDF(tfidf{k: k, vectorizer: v}) }

// Kernel returns k on the vectors of this vocabulary.
func (v *Vocabulary) Kernel(k *Kernel) *Kernel {
	return newTFIDF(tfidf{k: k, vectorizer: v.Vectorizer, vocabulary: v})
}

func newTFIDF(t tfidf) *Kernel {
	t.vectorizer.check()
	requireSparse("TFIDF", t.k)
	return newKernel(t)
}

func (tfidf) kind() kind {
	return kind{
		name:     "tfidf",
		build:    buildTFIDF,
		accepts:  sample.IsText,
		numbers:  []number{{}},
		isList:   true,
		parts:    1,
		anchored: true, // so a file must hold the vocabulary
		psd:      true,
		bounded:  true,
	}
}

// spec lists the four options and then each term's inverse document frequency. The terms are the anchor.
func (t tfidf) spec() Spec {
	v := t.vectorizer
	sublinear := 0.0
	if v.Sublinear {
		sublinear = 1
	}
	options := []float64{float64(v.Shortest), float64(v.Longest), float64(v.MinDocuments), sublinear}
	s := Spec{Numbers: options, Parts: []*Kernel{t.k}}
	if t.vocabulary != nil {
		s.Numbers = slices.Concat(options, t.vocabulary.IDF)
		s.Anchor = sample.Of(t.vocabulary.Terms)
	}
	return s
}

// buildTFIDF reads what spec lists, which may have come from a file.
func buildTFIDF(s Spec) *Kernel {
	const fault = "its vocabulary is not valid"
	const options = 4
	require.Intact(len(s.Numbers) == options+s.Anchor.Len(), fault)
	v := Vectorizer{
		Shortest:     whole(s.Numbers[0]),
		Longest:      whole(s.Numbers[1]),
		MinDocuments: whole(s.Numbers[2]),
		Sublinear:    s.Numbers[3] != 0,
	}
	if s.Anchor.List == nil {
		return v.Kernel(s.Parts[0])
	}
	terms := s.Anchor.List.([]string)
	idf := s.Numbers[options:]
	require.Intact(len(terms) > 0, fault)
	for j, term := range terms {
		ascends := j == 0 || terms[j-1] < term
		require.Intact(ascends && idf[j] >= 1 && idf[j] < 100, fault) // 100 would take e⁹⁹ texts
	}
	return v.vocabulary(terms, idf).Kernel(s.Parts[0])
}

func (t tfidf) name() string { return words.Call(t.vectorizer.Name()+".Kernel", t.k.name) }

func (t tfidf) formula() formula.Formula {
	return t.k.formula.Through(formula.Write(formula.Atom, "tfidf($x)", `\operatorname{tfidf}($x)`))
}

func (t tfidf) mapPoints(X sample.Sample) sample.Sample {
	if t.vocabulary == nil {
		fail.Now("%s has no vocabulary until a learner's Fit learns one; "+
			"outside a learner, use %s.Fit(texts).Kernel(%s)", t.name(), t.vectorizer.Name(), t.k.name)
	}
	return sample.Of(t.vocabulary.Vectors(X.List.([]string)))
}

func (t tfidf) prepare(X sample.Sample) points { return t.k.def.prepare(t.mapPoints(X)) }

// The methods below are optional: see abilities.go.

func (t tfidf) backward(over tile, g *gradient) { g.parts[0].add(over.through(t.mapPoints)) }

func (t tfidf) hasLearnt() bool { return t.vocabulary != nil }

func (t tfidf) learn(X sample.Sample) *Kernel {
	return t.vectorizer.Learn(X.List.([]string)).Kernel(t.k)
}

func (t tfidf) splitLinear(*Kernel) Split { return t.k.SplitLinear().through(t.mapPoints) }

func (tfidf) distributes() {}

func (tfidf) partTypes(Spec, reflect.Type) []reflect.Type {
	return []reflect.Type{reflect.TypeFor[sample.SparseVec]()}
}

// Vocabulary returns that of the first TF-IDF kernel within k. It fails if there is none.
func (k *Kernel) Vocabulary() (found *Vocabulary) {
	k.Walk(func(node *Kernel) {
		t, ok := node.def.(tfidf)
		if ok && found == nil {
			found = t.vocabulary
		}
	})
	if found == nil {
		fail.Now("%s has no vocabulary; give the Kernel() of a model that was fitted with a TFIDF kernel", k.name)
	}
	return found
}
