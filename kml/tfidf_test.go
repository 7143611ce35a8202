package kml_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
	"github.com/kernelbook/kernelbook/kml"
)

var (
	reviews = []string{
		"A good film, a GOOD cast; good fun!", "Not a good film. It's dull_ish, 2 of 10",
		"Très bon café, très bon film", "dull plot, dull cast, not fun", "good plot and good fun", "I x y",
		"not good, not fun, 10 dull hours", "A fun film with a good cast",
	}
	stars     = vec{5, 1, 4, 1, 5, 3, 2, 4}
	newReview = []string{"TRÈS good good film, unseen dull cast: not fun"}
)

// The expected values are scikit-learn's get_feature_names_out() and transform(newReview), after
// fit(reviews), for TfidfVectorizer() and TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).
func TestTFIDFMatchesScikitLearn(t *testing.T) {
	for _, c := range []struct {
		vectorizer kml.Vectorizer
		terms      string
		index      []int
		value      vec
	}{{
		vectorizer: kml.TFIDF(),
		terms:      "10|and|bon|café|cast|dull|dull_ish|film|fun|good|hours|it|not|of|plot|très|with",
		index:      []int{4, 5, 7, 8, 9, 12, 15},
		value: vec{0.3326800782148, 0.3855292126028, 0.291687104858, 0.2581934068506, 0.5163868137011,
			0.3326800782148, 0.460015883967},
	}, {
		vectorizer: kml.TFIDF().NGrams(1, 2).MinDocuments(2).Sublinear(),
		terms:      "10|cast|dull|film|fun|good|good cast|good film|good fun|not|not fun|not good|plot",
		index:      []int{1, 2, 3, 4, 5, 7, 9, 10},
		value: vec{0.3310120138028, 0.3835961615985, 0.2902245800153, 0.2568988200641, 0.4349675128808,
			0.3835961615985, 0.3310120138028, 0.3835961615985},
	}} {
		vocabulary := c.vectorizer.Fit(reviews)
		x := vocabulary.Transform(newReview)[0]
		equal(t, "the terms", vocabulary.Terms(), strings.Split(c.terms, "|"))
		equal(t, "the indices", x.Index, c.index)
		near(t, "the values", x.Value, c.value, 1e-12)
		near(t, "the IDF of a term in 2 of 8 texts", vocabulary.IDF()[:1], vec{1 + math.Log(3)}, 1e-15)
		equal(t, "a text of unknown words", vocabulary.Transform([]string{"unseen"})[0].Index, nil)
	}
}

// byVectors predicts Z by ridge regression on explicit TF-IDF vectors.
func byVectors(k kml.Kernel[vec], X []string, y vec, Z []string) vec {
	vocabulary := kml.TFIDF().Fit(X)
	return kml.Ridge(kml.Sparse(k)).Fit(vocabulary.Transform(X), y).Predict(vocabulary.Transform(Z))
}

func TestTFIDFIsLearntInFitAndSaved(t *testing.T) {
	for _, k := range []kml.Kernel[vec]{kml.Linear(), kml.RBF(1).Plus(kml.Linear())} {
		m := kml.Ridge(kml.TFIDF().Kernel(k)).Fit(reviews, stars)
		near(t, k.Name(), m.Predict(newReview), byVectors(k, reviews, stars, newReview), 1e-12)
		path := filepath.Join(t.TempDir(), "model")
		err := kml.Save(path, m)
		if err != nil {
			t.Fatal(err)
		}
		loaded := kml.Must(kml.Load[*kml.RidgeModel[string]](path))
		equal(t, "the loaded model", loaded.Predict(newReview), m.Predict(newReview))
		equal(t, "its terms", kml.VocabularyOf(loaded.Kernel()).Terms(), kml.TFIDF().Fit(reviews).Terms())
	}
}

func TestTFIDFIsLearntAfreshInEachFold(t *testing.T) {
	for _, k := range []kml.Kernel[vec]{kml.Linear(), kml.RBF(1)} {
		result := kml.CrossValidate(kml.Ridge(kml.TFIDF().Kernel(k))).Folds(4).Run(reviews, stars)
		for _, held := range result.Folds() {
			train := seq.Without(seq.UpTo(len(reviews)), seq.Distinct(held))
			want := byVectors(k, seq.Pick(reviews, train), seq.Pick(stars, train), seq.Pick(reviews, held))
			near(t, k.Name(), seq.Pick(result.Predictions(), held), want, 1e-12)
		}
	}
}

func TestTFIDFLearnsWithinOtherKernels(t *testing.T) {
	text := kml.TFIDF().Kernel(kml.RBF(9)).With("sigma", 1)
	want := byVectors(kml.RBF(1), reviews, stars, reviews)

	numbered := kml.Compose("review", text.Scale(1), func(i int) string { return reviews[i] })
	rows := seq.UpTo(len(reviews))
	near(t, "in Compose", kml.Ridge(numbered).Fit(rows, stars).Predict(rows), want, 1e-12)

	pairs := mapped(reviews, func(s string) kml.Pair[int, string] { return kml.Pair[int, string]{Second: s} })
	tensor := kml.Tensor(kml.Constant[int](1), text)
	near(t, "in Tensor", kml.Ridge(tensor).Fit(pairs, stars).Predict(pairs), want, 1e-12)

	weighted := kml.Ridge(text).Weights(vec{1, 1, 0, 1, 1, 1, 1, 1}).Fit(reviews, stars)
	if slices.Contains(kml.VocabularyOf(weighted.Kernel()).Terms(), "café") {
		t.Error("a row of weight 0 gave a term")
	}

	pooled := kml.TFIDF().Fit(reviews).Kernel(kml.RBF(1))
	got := kml.MMD(text).Run(reviews[:4], reviews[4:]).Null()
	equal(t, "MMD", got, kml.MMD(pooled).Run(reviews[:4], reviews[4:]).Null())
}

func TestTFIDFRefusesBadInput(t *testing.T) {
	says(t, kml.TFIDF().NGrams(2, 1).Kernel(kml.Linear()).Err(), "NGrams", "lower first")
	says(t, kml.TFIDF().MinDocuments(0).Fit(reviews).Err(), "MinDocuments is 0")
	says(t, kml.TFIDF().MinDocuments(9).Fit(reviews).Err(), "lower MinDocuments")
	says(t, kml.TFIDF().Fit([]string{"a b", ""}).Err(), "no terms", "KMer")
	says(t, kml.TFIDF().Fit(nil).Err(), "empty")
	says(t, kml.TFIDF().Kernel(kml.Laplacian(1)).Err(), "no sparse form", "TFIDF takes")
	says(t, kml.TFIDF().Kernel(kml.Linear()).Gram(reviews).Err(), "TFIDF().Fit(texts).Kernel(Linear())")
	says(t, kml.Vectorizer{}.Fit(reviews).Err(), "zero value")
	says(t, new(kml.Vocabulary).Kernel(kml.Linear()).Err(), "zero value")
	says(t, kml.VocabularyOf(kml.KMer(2)).Err(), "no vocabulary")
}
