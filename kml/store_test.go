package kml_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/kernelbook/kernelbook/datasets"
	"github.com/kernelbook/kernelbook/internal/fixture"
	"github.com/kernelbook/kernelbook/internal/methods/kernel"
	"github.com/kernelbook/kernelbook/internal/tooling/memo"
	"github.com/kernelbook/kernelbook/kml"
)

func TestSavedModelsAreExact(t *testing.T) {
	eachLearner(t, func(t *testing.T, e entry, s setup, X []vec, y []int) {
		s.scaler = kml.Standardize()
		m := e.fit(s, X, y)
		path := filepath.Join(t.TempDir(), "model")
		err := kml.Save(path, m.model)
		if err != nil {
			t.Fatal(err)
		}
		loaded := kml.Must(m.load(path))
		equal(t, "the loaded model", loaded.numbers(probes), m.numbers(probes))
		equal(t, "the summary", []string{fmt.Sprint(loaded.model)}, []string{fmt.Sprint(m.model)})
		if e.classifies {
			equal(t, "as a classifier", scores(kml.Must(kml.LoadClassifier[vec](path)), probes),
				scores(m.model.(kml.Classifier[vec]), probes))
		}
		equal(t, "saved again", kml.Must(loaded.model.MarshalBinary()), kml.Must(os.ReadFile(path)))
	})
}

// roundTrip saves and loads a model that has the kernel k. It returns the kinds of
// kernel that the file held.
func roundTrip[T any](t *testing.T, k kml.Kernel[T], X []T, parts ...any) []string {
	t.Helper()
	m := kml.SVR(k).Fit(X, kml.LinSpace(0, 1, len(X))) // an SVR accepts a kernel that is not PSD
	path := filepath.Join(t.TempDir(), "model")
	err := kml.Save(path, m)
	if err != nil {
		t.Fatal(err)
	}
	loaded := kml.Must(kml.Load[*kml.SVRModel[T]](path, parts...))
	equal(t, k.Name(), loaded.Predict(X), m.Predict(X))
	equal(t, "the values of "+k.Name(), entries(loaded.Kernel().Gram(X)), entries(k.Gram(X)))
	equal(t, "the formula", []string{loaded.Kernel().String()}, []string{k.String()})
	data := kml.Must(os.ReadFile(path))
	return kml.Must(fixture.Describe(data)).Kernel.Kinds()
}

func TestEveryKernelIsSaved(t *testing.T) {
	X := []vec{{1, 2}, {0.5, 0}, {3, 1}}
	words := []string{"abc", "b\xffc", "é"}
	pairs := []kml.Pair[kml.Graph, vec]{{First: path3, Second: X[0]}, {First: triangle, Second: X[1]}}
	scaled := kml.Ridge(kml.RBF(1)).Preprocess(kml.MinMax(-1, 2)).Fit(X, vec{0, 1, 2}).Kernel()
	length := kml.Compose("length", kml.RBF(1), func(s string) vec { return vec{float64(len(s))} })
	same := kml.Custom("same", func(x, z string) float64 { return kml.KMer(1).Eval(x, z) })

	saved := slices.Concat(
		roundTrip(t, kml.Sigmoid(0.3, -0.5), X),
		roundTrip(t, scaled, X),
		roundTrip(t, kml.KMer(1).Plus(kml.Subsequence(2, 0.5)).CenterOn(words), words),
		roundTrip(t, kml.Jaccard[int]().Plus(kml.Overlap[int]()), [][]int{{1}, {1, 2}, nil}),
		roundTrip(t, kml.Tensor(kml.WeisfeilerLehman(1), kml.RBF(1)), pairs),
		roundTrip(t, kml.Sparse(kml.RBF(1).Normalize()), []kml.SparseVec{{}, {Index: []int{7}, Value: vec{0.1}}}),
		roundTrip(t, kml.WeisfeilerLehmanEdges(2), []kml.LabeledGraph{chain("-", "="), chain("-", "-"), {}}),
		roundTrip(t, kml.TFIDF().NGrams(1, 2).Sublinear().Fit(reviews).Kernel(kml.RBF(1)), reviews),
		roundTrip(t, kml.Precomputed(kml.RBF(1).Gram(X)), kml.Indices(3)),
		roundTrip(t, length.Plus(same.Scale(2)), words, same, length),
	)
	for _, k := range vectorKernels(2) {
		saved = append(saved, roundTrip(t, k, X)...)
	}
	requireAll(t, "is a kind of kernel that was not saved", saved, kernel.Kinds())
}

func TestLoadSaysWhatIsWrong(t *testing.T) {
	dir, X, y := t.TempDir(), kml.Scalars(0, 1), []int{0, 1}
	path := filepath.Join(dir, "model")
	load := func(data []byte, parts ...any) error {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := kml.LoadClassifier[vec](path, parts...)
		return err
	}
	good := kml.Must(kml.SVM(kml.RBF(1)).Fit(X, y).MarshalBinary())
	for n := 1; n < len(good); n++ {
		says(t, load(good[:n]), path, "truncated")
	}
	says(t, load([]byte("svm_type c_svc")), "not a Kernelbook model")
	says(t, load(slices.Concat(good[:8], []byte{2}, good[9:])), "newer")
	says(t, load(slices.Concat(good[:99], []byte{0}, good[100:])), "damaged")
	if err := load(good); err != nil {
		t.Fatal(err)
	}
	_, err := kml.Load[*kml.KLRModel[vec]](path)
	says(t, err, "SVMModel")
	_, err = kml.Load[*kml.SVMModel[string]](path)
	says(t, err, "[]float64")
	_, err = kml.Load[kml.Classifier[vec]](path)
	says(t, err, "LoadClassifier")

	mine, other := kml.Custom("mine", floats.Dot), kml.Custom("mine", func(x, z vec) float64 { return 1 + x[0]*z[0] })
	custom := kml.Must(kml.SVM(mine).Fit(X, y).MarshalBinary())
	says(t, load(custom), `"mine"`, "part")
	says(t, load(custom, other), "other values")
	says(t, kml.Save(path, kml.SVM(mine.Plus(other)).Fit(X, y)), "two functions")
	says(t, kml.Save(path, kml.SVM(mine).Fit(nil, nil)), "empty")
	says(t, kml.Save(path, 3), "int")
	type hidden struct{ v float64 }
	says(t, kml.Save(path, kml.SVM(kml.FromMap("v", func(h hidden) vec { return vec{h.v} })).Fit([]hidden{{1}, {2}}, y)), "export their fields")
	equal(t, "the file after failed saves", kml.Must(os.ReadFile(path)), custom)
}

// FuzzLoad changes the sections of the released files. It mends the lengths and the
// checksum, so that changes reach the decoder. kml may refuse a file or a question,
// but any other panic fails the test.
func FuzzLoad(f *testing.F) {
	for _, file := range releasedFiles(f) {
		text, numbers, err := fixture.Sections(file.data)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text, numbers)
	}
	path := filepath.Join(f.TempDir(), "model")
	f.Fuzz(func(t *testing.T, text, numbers []byte) {
		data := modelFile(text, numbers)
		d, _ := fixture.Describe(data) // kml must be shown a broken description too
		opener, known := fixture.Openers[d.PointType]
		if !known || !slices.Contains(releasedModelKinds, d.Model) {
			_ = new(kml.SVMModel[vec]).UnmarshalBinary(data)
			return
		}
		err := os.WriteFile(path, data, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		model, err := opener.Load(d.Model, path)
		if err != nil {
			return
		}
		_ = model.(fmt.Stringer).String()
		opener.Computed(model)
		svm, isSVM := model.(*kml.SVMModel[vec])
		if isSVM {
			_ = kml.Try(func() { svm.Binary(0, 1).Margin() })
		}
	})
}

// modelFile puts a header and a checksum round two sections.
func modelFile(text, numbers []byte) []byte {
	count := len(numbers) / 8
	data := []byte("\x89KML\r\n\x1a\n\x01\x00\x00\x00")
	data = binary.LittleEndian.AppendUint64(data, uint64(len(text)))
	data = binary.LittleEndian.AppendUint64(data, uint64(count))
	data = slices.Concat(data, text, numbers[:8*count])
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func TestANotebookRemembersFits(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GONB_TMP_DIR", dir)
	defer func(slow time.Duration) { memo.Slow = slow }(memo.Slow)
	memo.Slow = 0
	set, svm := datasets.Blobs(60, 0.6, 1), kml.SVM(kml.RBF(1))
	trains := func(l kml.SVMLearner[vec], X []vec, y []int) (worked bool) {
		got := l.Progress(func(done float64) { worked = worked || done < 1 }).Fit(X, y)
		equal(t, "the model", flat(got.Scores(probes)), flat(l.Fit(X, y).Scores(probes)))
		return worked
	}
	stored := func() []string { return kml.Must(filepath.Glob(filepath.Join(dir, "*", "*"))) }
	other := slices.Concat([]vec{{0, 0}}, set.X[1:])
	closure := kml.SVM(kml.Custom("dot", floats.Dot))
	equal(t, "what trains", []bool{
		trains(svm, set.X, set.Y), trains(svm, set.X, set.Y), trains(svm.C(2), set.X, set.Y), trains(kml.SVM(kml.RBF(2)), set.X, set.Y),
		trains(svm, other, set.Y), trains(svm, set.X, slices.Concat([]int{1}, set.Y[1:])), trains(closure, set.X, set.Y), trains(closure, set.X, set.Y),
	}, []bool{true, false, true, true, true, true, true, true})
	for _, path := range stored() {
		if err := os.Truncate(path, 100); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, "after damage", []bool{trains(svm, set.X, set.Y), trains(svm, set.X, set.Y)}, []bool{true, false})
	search := kml.Search(svm).Regularizers(1, 10)
	if first, second := search.Fit(set.X, set.Y), search.Fit(set.X, set.Y); !reflect.DeepEqual(first.Grid(), second.Grid()) || len(stored()) < 6 {
		t.Errorf("the search is not remembered whole: %v, then %v", first, second)
	}

	t.Setenv("KERNELBOOK_CACHE", "1")
	for i := range 5 {
		kml.PCA(kml.Linear()).Fit(gaussian(50, 1000, uint64(i))) // 0.4 MB each
	}
	equal(t, "entries within 1 MiB", []int{len(stored())}, []int{2})
	t.Setenv("KERNELBOOK_CACHE", "off")
	equal(t, "turned off", []bool{trains(svm, set.X, set.Y), trains(svm, set.X, set.Y)}, []bool{true, true})
}

func TestTheCacheDoesNotStoreAPrecomputedMatrix(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GONB_TMP_DIR", dir)
	defer func(slow time.Duration) { memo.Slow = slow }(memo.Slow)
	memo.Slow = 0
	const n = 300
	X := gaussian(n, 2, 1)
	fit := func(σ float64) (predictions vec, trained bool) {
		ridge := kml.Ridge(kml.Precomputed(kml.RBF(σ).Gram(X)).Scale(2))
		ridge = ridge.Progress(func(done float64) { trained = trained || done < 1 })
		return ridge.Fit(kml.Indices(n-5), kml.Column(X[:n-5], 0)).Predict(kml.Indices(n)), trained
	}
	want, first := fit(1)
	got, second := fit(1)
	_, other := fit(1 + 1e-12)
	equal(t, "what trains", []bool{first, second, other}, []bool{true, false, true})
	equal(t, "the predictions", got, want)
	for _, path := range kml.Must(filepath.Glob(filepath.Join(dir, "*", "*"))) {
		size := kml.Must(os.Stat(path)).Size()
		if size > 50*n {
			t.Errorf("an entry for %d rows has %d bytes", n, size)
		}
	}
}
