package kml_test

import (
	"bytes"
	"encoding"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/kernelbook/kernelbook/internal/fixture"
	"github.com/kernelbook/kernelbook/kml"
)

// FuzzLoad starts from the released files. The tests here damage kinds that those lack.

// eachDamage gives use many files, each with one fault in its description: a number changed, an
// entry of a list dropped, or a field lost. kml may refuse them, but any other panic fails the test.
func eachDamage(t *testing.T, model encoding.BinaryMarshaler, use func(data []byte)) {
	text, numbers, err := fixture.Sections(kml.Must(model.MarshalBinary()))
	if err != nil {
		t.Fatal(err)
	}
	for pattern, replacements := range map[string][]string{
		`-?\d[\d.e+-]*`: {"0", "-1", "7", "1e300"},
		`,[^,\[\]{}:]+`: {""},
		`\[[^\[\]]*\]`:  {"[]"},
		`"\w+":`:        {`"Lost":`},
		`"tensor"`:      {`"plus"`},
	} {
		for _, at := range regexp.MustCompile(pattern).FindAllIndex(text, -1) {
			for _, replacement := range replacements {
				damaged := slices.Concat(text[:at[0]], []byte(replacement), text[at[1]:])
				_ = kml.Try(func() { use(modelFile(damaged, numbers)) })
			}
		}
	}
}

func TestDamagedFilesOfLaterKindsAreSafe(t *testing.T) {
	texts := []string{"good fun", "dull film", "good film"}
	X := probes[:3]
	eachDamage(t, kml.CCA(kml.TFIDF().Kernel(kml.Linear()), kml.RBF(1)).Fit(texts, X), func(data []byte) {
		var m kml.CCAModel[string, vec]
		_ = m.UnmarshalBinary(data)
		_ = fmt.Sprint(m.Summary(), m.TransformFirst(texts), m.TransformSecond(X))
	})
	eachDamage(t, kml.SpectralClustering(kml.Laplacian(1)).Fit(X), func(data []byte) {
		var m kml.SpectralClusteringModel[vec]
		_ = m.UnmarshalBinary(data)
		_ = fmt.Sprint(m.Summary(), m.Predict(X))
	})
	for _, k := range []kml.Kernel[vec]{kml.RBF(1), kml.Linear()} {
		eachDamage(t, kml.PCA(k).Preprocess(kml.Standardize()).Fit(X), func(data []byte) {
			var m kml.PCAModel[vec]
			_ = m.UnmarshalBinary(data)
			m.Denoise(X)
		})
	}
}

func TestAVocabularyOutOfOrderIsRefused(t *testing.T) {
	m := kml.Ridge(kml.TFIDF().Kernel(kml.Linear())).Fit([]string{"aaa!", "bbb!"}, vec{0, 1})
	text, numbers, err := fixture.Sections(kml.Must(m.MarshalBinary()))
	if err != nil {
		t.Fatal(err)
	}
	swapped := bytes.Replace(text, []byte(`"YWFh","YmJi"`), []byte(`"YmJi","YWFh"`), 1) // in base 64
	says(t, new(kml.RidgeModel[string]).UnmarshalBinary(modelFile(swapped, numbers)), "damaged", "vocabulary")
}
