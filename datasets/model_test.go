package datasets

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/kernelbook/kernelbook/internal/testkit"
	"github.com/kernelbook/kernelbook/kml"
)

// The ages that are known have the mean 5.
const wines = "kind,size,site,age\nrosé,1.5,north,2\nred,4,south,8\nrosé,2,south,\nred,5,north,5\n"

// newWines has the points newWinePoints, whose features are the size, two sites and the age.
const newWines = "size,site,age\n1.25,south,3\n4.5,north,NA\n3,north,7\n"

var newWinePoints = [][]float64{{1.25, 0, 1, 3}, {4.5, 1, 0, 5}, {3, 1, 0, 7}}

func handOver[T, Y any](t *testing.T, model any, train Set[T, Y]) *Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.kml")
	err := SaveModel(path, model, train)
	if err != nil {
		t.Fatal(err)
	}
	return kml.Must(LoadModel(path))
}

func wineModel(t *testing.T) (*kml.KLRModel[kml.Vec], Set[[]float64, int]) {
	train := kml.Must(Load(file(t, "wines.csv", wines), Label("kind"), OneHot("site"), FillMean()))
	return kml.KLR(kml.RBF(2)).Preprocess(kml.Standardize()).Fit(train.X, train.Y), train
}

func mentions(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one that says %q", err, word)
		}
	}
}

func errorOf[V any](_ V, err error) error { return err }

func inSmallBlocks(t *testing.T, size int) {
	usual := blockBytes
	blockBytes = size
	t.Cleanup(func() { blockBytes = usual })
}

func TestAModelReadsItsColumnsHoweverTheFileIsSaved(t *testing.T) {
	klr, train := wineModel(t)
	m := handOver(t, klr, train)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(newWines) }
	extra := "age,café,site,kind,size\n3,\"a\nb\",south,,1.25\n?,x,north,,4.5\n7,y,north,red,3\n"
	for name, text := range map[string]string{
		"clean":             newWines,
		"swapped and extra": extra,
		"other case":        swap("size", " Size"),
		"decimal commas":    swap(",", ";", ".", ","),
		"CR":                swap("\n", "\r"),
		"title":             "New wines\n\n" + newWines,
		"gzip":              zipped(newWines),
		"byte-order mark":   "\ufeff" + swap("\n", "\r\n"),
		"UTF-16":            kml.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(extra)),
		"Windows-1252":      kml.Must(charmap.Windows1252.NewEncoder().String(extra)),
	} {
		p, err := m.Predict(file(t, "new.csv", text))
		equal(t, name, []any{p.Proba, p.Classes, err}, []any{klr.Proba(newWinePoints), []string{"red", "rosé"}, nil})
	}
	p := kml.Must(m.Predict(file(t, "new.csv", newWines)))
	equal(t, "the labels", p.Labels[:2], []string{"rosé", "red"})
	equal(t, "the notes", p.Notes, []string{"Filled in 1 missing value, from line 3 on."})
	equal(t, "the columns", m.Columns(), []string{"size", "site", "age"})
}

func TestAModelNamesWhatIsWrongWithAFile(t *testing.T) {
	klr, train := wineModel(t)
	m := handOver(t, klr, train)
	for text, words := range map[string][]string{
		"":                                  {"no rows"},
		"size,site,age\n":                   {"no rows"},
		"size,place,years\n1,north,2\n":     {"new.csv", `lacks: "site", "age"`, `"place"`},
		"1,north,2\n3,south,4\n":            {"lacks", "Header(false)"},
		"size,site,age,size\n1,north,2,3\n": {`two columns called "size"`},
		"size,site,age\n1,north,2\nbig,north,2\n":  {"line 3", `column "size"`, `"big"`},
		"size,site,age\n1,north,2\n1,\"north,2\n3": {"line 3", "quotation"},
	} {
		mentions(t, errorOf(m.Predict(file(t, "new.csv", text))), words...)
	}
	mentions(t, errorOf(m.Predict(file(t, "new.csv", newWines), DropMissing())), "every row")
	mentions(t, errorOf(m.Predict(file(t, "new.csv", newWines), ID("number"))), "ID", `"number"`)

	p := kml.Must(m.Predict(file(t, "new.csv", "size,site,age\n1,north,2\n1,east,2\n")))
	mentions(t, errors.New(p.Notes[0]), `"east"`, `"site"`, "line 3")
}

func TestWithoutNamesColumnsGoByPosition(t *testing.T) {
	klr, train := wineModel(t)
	m := handOver(t, klr, train)
	for _, text := range []string{"1.25,south,3\n4.5,north,5\n", "red,1.25,south,3\nred,4.5,north,5\n"} {
		p := kml.Must(m.Predict(file(t, "new.csv", text), Header(false)))
		equal(t, text, p.Proba, klr.Proba(newWinePoints[:2]))
	}
	mentions(t, errorOf(m.Predict(file(t, "new.csv", "1,2\n3,4\n"), Header(false))), "4 columns", "has 2")
}

func TestMissingValuesAreFilledAsInTraining(t *testing.T) {
	const table = "a,b,t\n1,2,3\n3,6,9\n0,1,1\n"
	gap := file(t, "new.csv", "b,a\n,1\n")
	predict := func(train Set[[]float64, float64], options ...Option) (Predictions, error) {
		sum := kml.Ridge(kml.Linear()).Lambda(1e-9).Fit(train.X, train.Y) // t = a + b
		return handOver(t, sum, train).Predict(gap, options...)
	}
	complete := kml.Must(LoadRegression(file(t, "train.csv", table)))
	mentions(t, errorOf(predict(complete)), "line 2", `column "b"`, "FillMean")
	testkit.Near(t, "the mean", kml.Must(predict(complete, FillMean())).Values, []float64{4}, 1e-6)
	alike := kml.Must(LoadRegression(file(t, "train.csv", table), Like(complete)))
	testkit.Near(t, "the mean after Like", kml.Must(predict(alike, FillMean())).Values, []float64{4}, 1e-6)
	constant := kml.Must(LoadRegression(file(t, "train.csv", table), FillMissing(-7)))
	testkit.Near(t, "the constant", kml.Must(predict(constant)).Values, []float64{-6}, 1e-6)
}

func TestEveryKindOfSetCanBeHandedOver(t *testing.T) {
	saved := func(name string, save func(string) error) string {
		path := filepath.Join(t.TempDir(), name)
		if err := save(path); err != nil {
			t.Fatal(err)
		}
		return path
	}
	named := func(classes []string, y []int) (names []string) {
		for _, c := range y {
			names = append(names, classes[c])
		}
		return names
	}

	all := kml.Must(Load(saved("iris.csv", Iris().Save)))
	some := all.Select(3, 0).Only("virginica", "versicolor")
	svm := kml.SVM(kml.RBF(1)).Fit(some.X, some.Y)
	p := kml.Must(handOver(t, svm, some).Predict(saved("some.csv", some.Save)))
	equal(t, "selected features and classes", p.Labels, named(some.Classes, svm.Predict(some.X)))

	dna := Promoters()
	byWords := kml.SVM(kml.KMer(3)).Fit(dna.X, dna.Y)
	p = kml.Must(handOver(t, byWords, dna).Predict(saved("dna.csv", dna.Save)))
	equal(t, "strings", p.Labels, named(dna.Classes, byWords.Predict(dna.X)))

	libsvm := saved("iris.libsvm", Iris().Save)
	sparse := kml.Must(LoadSparse(libsvm))
	kfd := kml.KFD(kml.Sparse(kml.RBF(1))).Fit(sparse.X, sparse.Y)
	p = kml.Must(handOver(t, kfd, sparse).Predict(libsvm))
	equal(t, "sparse points", p.Labels, named(sparse.Classes, kfd.Predict(sparse.X)))

	dense := kml.Must(Load(libsvm)).Select(2, 1)
	svm = kml.SVM(kml.RBF(1)).Fit(dense.X, dense.Y)
	p = kml.Must(handOver(t, svm, dense).Predict(libsvm))
	equal(t, "dense points from LIBSVM", p.Labels, named(dense.Classes, svm.Predict(dense.X)))

	crash := Mcycle()
	gp := kml.GP(kml.RBF(5)).ScaleTargets().Noise(0.2).Fit(crash.X, crash.Y)
	p = kml.Must(handOver(t, gp, crash).Predict(saved("crash.csv", crash.Save)))
	variance := gp.Variance(crash.X)[9]
	testkit.Near(t, "a GP", []float64{p.Values[9], p.SD[9], p.ObservationSD[9]},
		[]float64{gp.Predict(crash.X)[9], math.Sqrt(variance), math.Sqrt(variance + gp.Noise())}, 1e-12)
}

func TestOneColumnOfTextsIsNotSplitAtItsSpaces(t *testing.T) {
	train := kml.Must(LoadText(file(t, "train.csv", "text,kind\nsee you,ok\nwin now,junk\nsee me,ok\n")))
	m := handOver(t, kml.SVM(kml.KMer(2)).C(10).Fit(train.X, train.Y), train)
	p := kml.Must(m.Predict(file(t, "new.csv", "text\nwin now\nsee you\nwin now\n")))
	equal(t, "the labels", p.Labels, []string{"junk", "ok", "junk"})
}

func TestBlocksChangeNoPrediction(t *testing.T) {
	klr, train := wineModel(t)
	m := handOver(t, klr, train)
	var points [][]float64
	var ids []string
	text := "note,size,site,age\r\n"
	for i := range 300 {
		ids = append(ids, fmt.Sprintf("é%d%s.", i, strings.Repeat("\n,", i%4)))
		points = append(points, []float64{float64(i) / 64, 1, 0, 3})
		text += fmt.Sprintf("\"%s\",%v,north,3\r\n", ids[i], points[i][0])
	}
	lastLine := fmt.Sprint("line ", strings.Count(text, "\n")+1)
	for _, size := range []int{97, 128, 301, 1 << 20} {
		inSmallBlocks(t, size)
		p := kml.Must(m.Predict(file(t, "new.csv", text), ID("note")))
		equal(t, "the IDs", p.IDs, ids)
		testkit.Near(t, "the probabilities", slices.Concat(p.Proba...), slices.Concat(klr.Proba(points)...), 1e-12)
		mentions(t, errorOf(m.Predict(file(t, "new.csv", text+"x,big,north,3"))), lastLine)
	}
}

func TestWrittenPredictionsHoldNoFormula(t *testing.T) {
	train := kml.Must(Load(file(t, "train.csv", "x,y\n0,=A1\n1,=A1\n5,-1\n6,-1\n")))
	klr := kml.KLR(kml.RBF(1)).Fit(train.X, train.Y)
	m := handOver(t, klr, train)
	data := file(t, "new.csv", "@id,x\n\"=1+1,2\",0\n007,6\n")
	var out bytes.Buffer
	kml.Must(m.WritePredictions(t.Context(), &out, data, ID(0)))
	proba := klr.Proba(kml.Scalars(0, 6))
	equal(t, "the file", kml.Must(csv.NewReader(&out).ReadAll()), [][]string{
		{"prediction", "p_-1", "p_=A1", "'@id"},
		{"'=A1", fmt.Sprint(proba[0][0]), fmt.Sprint(proba[0][1]), "'=1+1,2"},
		{"-1", fmt.Sprint(proba[1][0]), fmt.Sprint(proba[1][1]), "007"},
	})

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	mentions(t, errorOf(m.WritePredictions(ctx, io.Discard, data)), "canceled")
}

func TestSaveModelRefusesWhatCouldNotPredict(t *testing.T) {
	klr, train := wineModel(t)
	path := filepath.Join(t.TempDir(), "model.kml")
	scaled := kml.Standardize().Apply(train.X, train.X)
	own := kml.Custom("dot", func(x, z kml.Vec) float64 { return x[0] * z[0] })
	mentions(t, SaveModel(path, kml.SVM(kml.RBF(1)).Fit(scaled, train.Y), train), "Preprocess")
	mentions(t, SaveModel(path, klr, Iris()), "not in the set")
	mentions(t, SaveModel(path, klr, Mcycle()), "trained on")
	mentions(t, SaveModel(path, kml.PCA(kml.RBF(1)).Fit(train.X), train), "PCA", "kml.Save")
	mentions(t, SaveModel(path, kml.SVM(own).Fit(train.X, train.Y), train), "Go function")
	mentions(t, SaveModel(path, kml.SVM(kml.RBF(1)).Fit(train.X, nil), train), "0 labels")
	mentions(t, SaveModel(path, kml.SVM(kml.RBF(1)), train), "Fit")
	mentions(t, errorOf(os.Stat(path)), "model.kml")
}

func TestTheTwoKindsOfModelFile(t *testing.T) {
	klr, train := wineModel(t)
	path := filepath.Join(t.TempDir(), "model.kml")
	equal(t, "saving", SaveModel(path, klr, train), nil)
	plain := kml.Must(kml.Load[*kml.KLRModel[kml.Vec]](path))
	equal(t, "kml.Load's model", plain.Proba(newWinePoints), klr.Proba(newWinePoints))

	equal(t, "saving", kml.Save(path, klr), nil)
	mentions(t, errorOf(LoadModel(path)), "does not know its columns", "datasets.SaveModel")
}

func TestLikeASetThatWasSavedAfterEncoding(t *testing.T) {
	_, train := wineModel(t)
	path := filepath.Join(t.TempDir(), "encoded.csv")
	equal(t, "saving", train.Save(path), nil)
	again := kml.Must(Load(path))
	test, err := LoadUnlabeled(file(t, "new.csv", newWines), Like(again), FillMean())
	equal(t, "the points", []any{test.X, err}, []any{newWinePoints, nil})
}

func TestAModelDoesNotGuessAtAFile(t *testing.T) {
	for _, table := range []string{"a,b,t\n1.5,2,3.5\n3,6,9\n0,1,1\n", "a;b;t\n1,5;2;3,5\n3;6;9\n0;1;1\n"} {
		train := kml.Must(LoadRegression(file(t, "train.csv", table)))
		m := handOver(t, kml.Ridge(kml.Linear()).Lambda(1e-9).Fit(train.X, train.Y), train) // t = a + b
		predict := func(text string, options ...Option) (Predictions, error) {
			return m.Predict(file(t, "new.csv", text), options...)
		}
		testkit.Near(t, "three decimals", kml.Must(predict("a,b\n3.125,5.250\n")).Values, []float64{8.375}, 1e-6)
		mentions(t, errorOf(predict("a;b\n3,125;5,250\n")), "Decimal")
		mentions(t, errorOf(predict("1,3,5\n2,3,5\n", Header(false), ID(0))), "ID", `"a"`)
		tagged := kml.Must(predict("2024,a,b\n#1,1,2\n,,\n#2,3,4\n", ID("2024")))
		equal(t, "IDs and notes", [][]string{tagged.IDs, tagged.Notes},
			[][]string{{"#1", "#2"}, {"Passed over 1 empty row, from line 3 on."}})

		inSmallBlocks(t, 64)
		mentions(t, errorOf(predict("a;b\n"+strings.Repeat("3;5\n", 99)+"3,125;5,250\n")), "line 101", "Decimal")
		mentions(t, errorOf(predict("a\tb\n1.234\t1\n"+strings.Repeat("3\t5\n", 99)+"3,5\t1\n")), "line 2", "Decimal")
	}

	tagged := kml.Must(LoadRegression(file(t, "train.csv", "tag,a,t\nu,1,1\nv,2,2\n"), Ignore("tag")))
	m := handOver(t, kml.Ridge(kml.Linear()).Fit(tagged.X, tagged.Y), tagged)
	p := kml.Must(m.Predict(file(t, "new.csv", "#1,1\n#2,2\n#3,3\n"), Header(false), ID(0)))
	equal(t, "IDs like comments", p.IDs, []string{"#1", "#2", "#3"})

	unnamed := kml.Must(LoadRegression(file(t, "train.csv", "1,0,1\n0,1,0\n2,2,2\n"))) // t = x1
	m = handOver(t, kml.Ridge(kml.Linear()).Lambda(1e-9).Fit(unnamed.X, unnamed.Y), unnamed)
	testkit.Near(t, "by its own names", kml.Must(m.Predict(file(t, "new.csv", "x2,x1\n5,7\n"))).Values, []float64{7}, 1e-6)

	sparse := kml.Must(LoadSparse(file(t, "train.svm", "1 1:1\n2 2:1\n")))
	m = handOver(t, kml.SVM(kml.Sparse(kml.Linear())).Fit(sparse.X, sparse.Y), sparse)
	mentions(t, errorOf(m.Predict(file(t, "new.csv", "5.1,3.5\n6,3\n"))), "LIBSVM")

	dna := Promoters()
	m = handOver(t, kml.SVM(kml.KMer(1)).Fit(dna.X, dna.Y), dna)
	mentions(t, errorOf(m.Predict(file(t, "new.csv", "ac gt\ntt ga\n"), Header(false))), "Separator")
}
