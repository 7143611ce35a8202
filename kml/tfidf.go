package kml

import (
	"slices"
	"strconv"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
)

// TFIDF returns the vectorizer that weighs the words of a text as scikit-learn's
// TfidfVectorizer does by default. A word is a run of two or more letters, digits and
// underscores, in lower case. A term that occurs c times in a text, and in d of the n
// training texts, has the weight
//
//	c · (1 + ln((1 + n)/(1 + d))),
//
// and each text's vector is then scaled to length 1. To learn from raw texts:
//
//	svm := kml.SVM(kml.TFIDF().Kernel(kml.Linear())).Fit(texts, y)
func TFIDF() Vectorizer {
	return Vectorizer{options: kernel.Vectorizer{Shortest: 1, Longest: 1, MinDocuments: 1}}
}

// Vectorizer is made by [TFIDF]. Each option returns a copy.
type Vectorizer struct {
	_       [0]func()
	options kernel.Vectorizer
}

// String returns the vectorizer as it is written in Go.
func (v Vectorizer) String() string { return v.options.Name() }

// NGrams makes a term of each run of shortest to longest words, up to 10. NGrams(1, 2)
// takes words and pairs of words. The default is single words.
func (v Vectorizer) NGrams(shortest, longest int) Vectorizer {
	v.options.Shortest = shortest
	v.options.Longest = longest
	return v
}

// MinDocuments leaves out the terms that are in fewer than n training texts. The default is 1.
func (v Vectorizer) MinDocuments(n int) Vectorizer {
	v.options.MinDocuments = n
	return v
}

// Sublinear replaces a term's count c by 1 + ln c.
func (v Vectorizer) Sublinear() Vectorizer {
	v.options.Sublinear = true
	return v
}

// Kernel returns k on the texts' vectors, for any k that [Sparse] takes. A learner's Fit
// learns the vocabulary from its training rows and stores it in the model, so each fold of
// a cross-validation has its own. [MMD] and [HSIC] learn it from their samples. For other
// uses, such as a Gram matrix, take [Vocabulary.Kernel].
func (v Vectorizer) Kernel(k Kernel[Vec]) Kernel[string] {
	return Kernel[string]{anyKernel: tryKernel(func() *kernel.Kernel { return v.options.Kernel(k.core()) })}
}

// Fit learns the terms of the texts, and their weights.
func (v Vectorizer) Fit(texts []string) *Vocabulary {
	return tryVocabulary(func() *kernel.Vocabulary { return v.options.Learn(texts) })
}

// Vocabulary is a fitted [TFIDF]. It never changes. Methods that return plain values
// panic if it carries an error.
type Vocabulary struct {
	_      [0]func()
	learnt *kernel.Vocabulary
	err    error
}

func tryVocabulary(build func() *kernel.Vocabulary) *Vocabulary {
	v := &Vocabulary{}
	v.err = Try(func() { v.learnt = build() })
	return v
}

// VocabularyOf returns the vocabulary that a model has learnt, given the model's Kernel().
// If the kernel has several, it returns the first; [Kernel.Terms] splits a sum.
func VocabularyOf[T any](k Kernel[T]) *Vocabulary { return vocabularyOf(k.anyKernel) }

func vocabularyOf(k anyKernel) *Vocabulary {
	return tryVocabulary(func() *kernel.Vocabulary { return k.core().Vocabulary() })
}

// Err returns the error that stopped the fit.
func (v *Vocabulary) Err() error {
	if v == nil || v.learnt == nil && v.err == nil {
		return fail.Errorf("the vocabulary is a zero value; get one from TFIDF().Fit or VocabularyOf")
	}
	return v.err
}

func (v *Vocabulary) core() *kernel.Vocabulary {
	fail.If(v.Err())
	return v.learnt
}

// Terms returns the terms, ascending. Term j is coordinate j of the vectors.
func (v *Vocabulary) Terms() []string { return slices.Clone(v.core().Terms) }

// IDF returns each term's inverse document frequency, 1 + ln((1 + n)/(1 + d)).
func (v *Vocabulary) IDF() Vec { return cloneVec(v.core().IDF) }

// Transform returns each text's vector. Unknown terms are ignored, and a text that
// has no others gives the zero vector.
func (v *Vocabulary) Transform(texts []string) []SparseVec {
	vectors := make([]SparseVec, len(texts))
	for i, x := range v.core().Vectors(texts) {
		vectors[i] = SparseVec(x)
	}
	return vectors
}

// Kernel returns k on the vectors of this vocabulary, which a learner keeps as it is.
func (v *Vocabulary) Kernel(k Kernel[Vec]) Kernel[string] {
	return Kernel[string]{anyKernel: tryKernel(func() *kernel.Kernel { return v.core().Kernel(k.core()) })}
}

// Summary gives the vectorizer and the number of terms.
func (v *Vocabulary) Summary() Summary {
	learnt := v.core()
	return Summary{Title: learnt.Vectorizer.Name(), Rows: [][]string{{"terms", strconv.Itoa(len(learnt.Terms))}}}
}

// String lays the summary out for a terminal, or gives the error.
func (v *Vocabulary) String() string { return describe(v.Summary) }
