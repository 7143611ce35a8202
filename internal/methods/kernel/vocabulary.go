package kernel

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/internal/fail"
	"github.com/kernelbook/kernelbook/internal/methods/require"
	"github.com/kernelbook/kernelbook/internal/methods/sample"
	"github.com/kernelbook/kernelbook/internal/methods/words"
	"github.com/kernelbook/kernelbook/internal/numerics/parallel"
)

// Vectorizer is a way to turn texts into TF-IDF vectors (Salton and Buckley, 1988). Its words and
// weights are those of scikit-learn's TfidfVectorizer.
type Vectorizer struct {
	Shortest, Longest int  // the number of words in a term
	MinDocuments      int  // a term in fewer training texts is left out
	Sublinear         bool // a count c becomes 1 + ln c
}

// longestTerm bounds the words in a term, so that a text's terms take memory in proportion to it.
const longestTerm = 10

func (v Vectorizer) check() {
	if v == (Vectorizer{}) {
		fail.Now("the vectorizer is a zero value; start from TFIDF()")
	}
	if v.Shortest < 1 || v.Shortest > v.Longest || v.Longest > longestTerm {
		fail.Now("NGrams has the lengths %d and %d; give two from 1 to %d, the lower first",
			v.Shortest, v.Longest, longestTerm)
	}
	require.AtLeast("MinDocuments", v.MinDocuments, 1)
}

// Name writes the vectorizer as it is written in Go, without the options that have their defaults.
func (v Vectorizer) Name() string {
	name := "TFIDF()"
	if v.Shortest != 1 || v.Longest != 1 {
		name += words.Call(".NGrams", v.Shortest, v.Longest)
	}
	if v.MinDocuments != 1 {
		name += words.Call(".MinDocuments", v.MinDocuments)
	}
	if v.Sublinear {
		name += ".Sublinear()"
	}
	return name
}

// wordsOf returns the runs of two or more letters, digits and underscores, in lower case.
func wordsOf(text string) []string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' }
	runs := strings.FieldsFunc(strings.ToLower(text), separates)
	return slices.DeleteFunc(runs, func(run string) bool { return utf8.RuneCountInString(run) < 2 })
}

// count returns the terms of a text, with the number of times that each occurs.
func (v Vectorizer) count(text string) bag[string] {
	all := wordsOf(text)
	var terms []string
	for length := v.Shortest; length <= v.Longest; length++ {
		for end := length; end <= len(all); end++ {
			terms = append(terms, strings.Join(all[end-length:end], " "))
		}
	}
	return tally(terms)
}

// mostTerms estimates the number of terms in the texts, with repeats, at six bytes a word.
func (v Vectorizer) mostTerms(texts []string) float64 {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	return float64(size) / 6 * float64(v.Longest-v.Shortest+1)
}

// Learn returns the vocabulary of the texts. A term that is in d of n texts has the
// inverse document frequency 1 + ln((1 + n)/(1 + d)).
func (v Vectorizer) Learn(texts []string) *Vocabulary {
	v.check()
	require.Points("TFIDF", len(texts))
	require.Memory("the vocabulary of "+words.Count(len(texts), "text"), 32*v.mostTerms(texts),
		"use fewer texts or shorter NGrams")
	documents := map[string]int{}
	for _, text := range texts {
		for _, term := range v.count(text).keys {
			documents[term]++
		}
	}
	if len(documents) == 0 {
		fail.Now("%s finds no terms in %s; a word is two or more letters or digits, so use KMer for other strings",
			v.Name(), words.Count(len(texts), "text"))
	}
	maps.DeleteFunc(documents, func(_ string, d int) bool { return d < v.MinDocuments })
	if len(documents) == 0 {
		fail.Now("no term is in %d of the %s; lower MinDocuments", v.MinDocuments, words.Count(len(texts), "text"))
	}
	terms := slices.Sorted(maps.Keys(documents))
	idf := make([]float64, len(terms))
	for j, term := range terms {
		terms[j] = strings.Clone(term) // so that it does not keep its whole text alive
		idf[j] = 1 + math.Log(float64(1+len(texts))/float64(1+documents[term]))
	}
	return v.vocabulary(terms, idf)
}

// Vocabulary is what a Vectorizer has learnt. It never changes.
type Vocabulary struct {
	Vectorizer Vectorizer
	Terms      []string  // ascending; term j is coordinate j
	IDF        []float64 // one a term

	columns func() map[string]int // each term's coordinate
}

func (v Vectorizer) vocabulary(terms []string, idf []float64) *Vocabulary {
	columns := parallel.Lazy(func() map[string]int {
		index := make(map[string]int, len(terms))
		for j, term := range terms {
			index[term] = j
		}
		return index
	})
	return &Vocabulary{Vectorizer: v, Terms: terms, IDF: idf, columns: columns}
}

// Vectors returns a vector of length 1 for each text, or the zero vector if it has no known term.
func (v *Vocabulary) Vectors(texts []string) []sample.SparseVec {
	size := v.Vectorizer.mostTerms(texts)
	require.Memory("the vectors of "+words.Count(len(texts), "text"), 16*size, require.UseBatches)
	columns := v.columns()
	vectors := make([]sample.SparseVec, len(texts))
	parallel.ForSized(len(texts), 1000*int(size), func(i int) { vectors[i] = v.vector(texts[i], columns) })
	return vectors
}

func (v *Vocabulary) vector(text string, columns map[string]int) sample.SparseVec {
	counts := v.Vectorizer.count(text)
	known := map[int]float64{}
	for k, term := range counts.keys {
		j, isKnown := columns[term]
		if isKnown {
			known[j] = counts.values[k]
		}
	}
	x := sample.SparseVec{Index: slices.Sorted(maps.Keys(known))}
	for _, j := range x.Index {
		frequency := known[j]
		if v.Vectorizer.Sublinear {
			frequency = 1 + math.Log(frequency)
		}
		x.Value = append(x.Value, frequency*v.IDF[j])
	}
	floats.Scale(1/floats.Norm(x.Value, 2), x.Value)
	return x
}
