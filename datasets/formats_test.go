package datasets_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/datasets"
	_ "github.com/kernelbook/kernelbook/datasets/charset"
	"github.com/kernelbook/kernelbook/datasets/fasta"
	"github.com/kernelbook/kernelbook/datasets/npy"
	_ "github.com/kernelbook/kernelbook/datasets/parquet"
	_ "github.com/kernelbook/kernelbook/datasets/xlsx"
	"github.com/kernelbook/kernelbook/internal/formats"
	"github.com/kernelbook/kernelbook/kml"
)

// testdata/write.py wrote the binary files, through openpyxl, pyarrow and NumPy.

var wines = [][]float64{{1.5, -2}, {2500.25, 4}, {0.125, 6}, {7, 8}}

// leapDay is 2024-02-29, in days since 1970: 54 years, 13 earlier leap days, and 59 days.
const leapDay = 54*365 + 13 + 59

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func says(t *testing.T, what string, got any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(got), word) {
			t.Errorf("%s: got %v, want %q in it", what, got, word)
		}
	}
}

func stored(name string) string { return filepath.Join("testdata", name) }

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		same(t, name, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600), nil)
	}
	return dir
}

func from(text string) datasets.Option { return datasets.From(strings.NewReader(text)) }

var winesInEachFormat = []string{
	"wines.xlsx", "wines.snappy.parquet", "wines.zstd.parquet", "wines.gzip.parquet", "wines.npz", "unnamed.npz", "wines.csv.bz2",
}

func TestEveryFormatGivesTheSameSetAndPredictions(t *testing.T) {
	for _, name := range winesInEachFormat {
		content := kml.Must(os.ReadFile(stored(name)))
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		kml.Must(z.Write(content))
		same(t, "gzip", z.Close(), nil)
		sources := []datasets.Option{{}, from(string(content))}
		if !strings.HasSuffix(name, ".bz2") {
			sources = append(sources, datasets.From(&packed), datasets.Decimal(','))
		}
		for _, source := range sources {
			set, err := datasets.Load(stored(name), source)
			same(t, name, []any{set.X, set.Y, set.Classes, err}, []any{wines, []int{1, 0, 1, 0}, []string{"red", "rosé"}, nil})
		}

		set := kml.Must(datasets.Load(stored(name)))
		path := filepath.Join(t.TempDir(), "model")
		same(t, "SaveModel", datasets.SaveModel(path, kml.SVM(kml.RBF(1)).C(100).Fit(set.X, set.Y), set), nil)
		p, err := kml.Must(datasets.LoadModel(path)).Predict(stored(name))
		same(t, name, []any{p.Labels, err}, []any{[]string{"rosé", "red", "rosé", "red"}, nil})
	}
}

func TestAFileCutShortIsAnError(t *testing.T) {
	for _, name := range append(winesInEachFormat, "x.npy") {
		content := kml.Must(os.ReadFile(stored(name)))
		for _, length := range []int{12, len(content) / 2, len(content) - 9} {
			_, err := datasets.LoadUnlabeled(name, from(string(content[:length])))
			says(t, name, err, name, "cut short")
		}
	}
}

func TestAWorkbookAsAPersonKeepsIt(t *testing.T) {
	for _, name := range []string{"kept.xlsx", "kept1904.xlsx"} {
		set, err := datasets.Load(stored(name), datasets.Sheet("sales"), datasets.Label("code"), datasets.Ignore("note"),
			datasets.FillMissing(-1))
		want := [][]float64{{leapDay, leapDay + 0.75, 18, 0.07, 1.0 / 3, 1}, {1, leapDay + 0.75, 0, 1, -1, 0}}
		same(t, name, []any{set.X, set.Classes, err}, []any{want, []string{"007", "7a"}, nil})
		says(t, name, set.Notes, "above row 3", "from row 5")
	}
	same(t, "merged cells", kml.Must(datasets.Load(stored("merged.xlsx"))).X, [][]float64{{10, 1}, {10, 2}, {20, 1}})
	_, err := datasets.Load(stored("kept.xlsx"))
	says(t, "two sheets", err, `"Read me" "Sales"`, "Sheet")
	_, err = datasets.Load(stored("kept.xlsx"), datasets.Sheet("Costs"))
	says(t, "an unknown sheet", err, `"Costs"`, `"Sales"`)
	_, err = datasets.Load(stored("wines.npz"), datasets.Sheet("Sales"))
	says(t, "no workbook", err, "leave out Sheet")
}

func TestParquetsTypes(t *testing.T) {
	set, err := datasets.Load(stored("types.parquet"), datasets.Ignore("tags"), datasets.FillMissing(-9))
	want := [][]float64{
		{leapDay, leapDay + 0.75, 18, 12.5, 4e9, float64(float32(0.1)), 0.5, 1, 3},
		{-1, -9, 0.5, -0.07, 1, -9, -2, 0, -4},
	}
	same(t, "types", []any{set.X, set.Classes, err}, []any{want, []string{"NA", "two\nlines"}, nil})
	says(t, "a struct's field", set.Features, "size.width")
	_, err = datasets.Load(stored("types.parquet"), datasets.FillMean())
	says(t, "a list", err, "row 1", "(a list)", `Ignore("tags")`)
	says(t, "durations", kml.Must(datasets.Load(stored("waits.parquet"))).Notes, `"wait"`, "timedelta64")
	same(t, "Spark", kml.Must(datasets.Load(stored("spark.parquet"))).X, [][]float64{{leapDay + 0.75}})
}

func TestNumPysArrays(t *testing.T) {
	x := mat.NewDense(4, 2, []float64{1.5, -2, 2500.25, 4, 0.125, 6, 7, 8})
	for name, want := range map[string]*mat.Dense{
		"x.npy": x, "x.fortran.npy": x, "x.big.npy": x,
		"half.npy":   mat.NewDense(2, 1, []float64{0.5, math.Ldexp(1, -24)}),
		"images.npy": mat.NewDense(2, 6, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
	} {
		got, err := npy.Load(stored(name))
		same(t, name, []any{got, err}, []any{want, nil})
	}
	same(t, "a table", kml.Must(datasets.LoadUnlabeled(stored("x.npy"))).X, wines)
	same(t, "chosen", kml.Must(datasets.Load(stored("split.npz"), datasets.Arrays("x_train", "y_train"))).X, wines)
	same(t, "an archive", kml.Must(npy.LoadArchive(stored("wines.npz"), "X"))["X"], x)
	for name, words := range map[string][]string{
		"split.npz": {"x_test", "Arrays"}, "objects.npy": {"astype"}, "scipy.npz": {"sparse", "LoadSparse"},
	} {
		_, err := datasets.Load(stored(name))
		says(t, name, err, words...)
	}
}

func TestWritingNumPysFiles(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "gram.npy")
	K := kml.Linear().Gram([][]float64{{1, 2}, {3, 4}})
	same(t, "Save", npy.Save(path, K), nil)
	same(t, "a Gram matrix", kml.GramOf(kml.Must(npy.Load(path))).Dense(), mat.NewDense(2, 2, []float64{5, 11, 11, 25}))
	says(t, "a failed one", npy.Save(path, kml.RBF(-1).Gram(wines)), "RBF")

	// The values lie in the file as NumPy itself wrote them.
	same(t, "Save", npy.Save(path, kml.Must(npy.Load(stored("x.fortran.npy")))), nil)
	ours, theirs := kml.Must(os.ReadFile(path)), kml.Must(os.ReadFile(stored("x.npy")))
	same(t, "the bytes", ours[len(ours)-64:], theirs[len(theirs)-64:])
	says(t, "the header", string(ours), "{'descr': '<f8', 'fortran_order': False, 'shape': (4, 2), }")

	path = filepath.Join(dir, "both.npz")
	same(t, "SaveArchive", npy.SaveArchive(path, map[string]mat.Matrix{"K": K, "v": mat.NewVecDense(2, []float64{8, 9})}), nil)
	same(t, "a vector", kml.Must(npy.LoadArchive(path))["v"], mat.NewDense(2, 1, []float64{8, 9}))

	iris := datasets.Iris()
	iris.Classes = []string{"a", "rosé", "ü"}
	for _, name := range []string{"iris.npz", "iris.npy"} {
		path = filepath.Join(dir, name)
		same(t, name, iris.Save(path), nil)
		back := kml.Must(datasets.Load(path))
		same(t, name, []any{back.X, back.Y}, []any{iris.X, iris.Y})
		if name == "iris.npz" {
			same(t, "names", [][]string{back.Features, back.Classes}, [][]string{iris.Features, iris.Classes})
		}
	}
}

// claiming returns a small zip archive whose one member claims to be of the given size.
func claiming(name string, size uint64) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	header := &zip.FileHeader{Name: name, UncompressedSize64: size, CompressedSize64: 1, CRC32: crc32.ChecksumIEEE([]byte("x"))}
	kml.Must(kml.Must(z.CreateRaw(header)).Write([]byte("x")))
	_ = z.Close()
	return out.String()
}

func TestFilesBeyondTheLimitsAreRefused(t *testing.T) {
	huge := strings.Replace(string(kml.Must(os.ReadFile(stored("x.npy")))), "(4, 2), }         ", "(4000000000, 2), }", 1)
	var wide strings.Builder
	wide.WriteString("@relation r\n" + strings.Repeat("@attribute a real\n", 30000) + "@data\n" + strings.Repeat("{}\n", 30000))
	for name, c := range map[string]struct{ content, limit string }{
		"xlsx":       {claiming("xl/workbook.xml", 300<<20), "limit is 256 MiB"},
		"stray cell": {string(kml.Must(os.ReadFile(stored("stray.xlsx")))), "row 1048576"},
		"npz":        {claiming("X.npy", 5<<30), "limit is 4"},
		"npy":        {huge, "limit is 4"},
		"arff":       {wide.String(), "limit is 4"},
		"zip":        {claiming("iris.data", 1), `zip archive of "iris.data"`},
	} {
		_, err := datasets.Load(name, from(c.content))
		says(t, name, err, c.limit)
	}
	dir := folder(t, map[string]string{"g.zip": claiming("g_graph_labels.txt", 2<<30)})
	_, err := datasets.LoadGraphs(filepath.Join(dir, "g.zip"))
	says(t, "no graphs", err, "_graph_indicator.txt")
}

func TestAFormatNamesItsPackage(t *testing.T) {
	read := formats.Readers["xlsx"]
	delete(formats.Readers, "xlsx")
	defer func() { formats.Readers["xlsx"] = read }()
	_, err := datasets.Load(stored("wines.xlsx"))
	says(t, "not imported", err, `import _ "github.com/kernelbook/kernelbook/datasets/xlsx"`)
}

func TestARFF(t *testing.T) {
	const header = "% A comment\n@RELATION 'wine list'\n\n@attribute 'the size' REAL % in litres\n" +
		"@attribute land{ 'New Zealand', NA }\n@attribute day date\n@attribute kind {red,'it\\'s ros\xe9'}\n@data\n"
	want := [][]float64{{1.5, 0, 1, 1}, {-1, 1, 0, leapDay + 0.5}, {0, 0, 1, 2}}
	for name, rows := range map[string]string{
		"dense":  "1.5, 'New Zealand', 1970-01-02, red\n% c\n?,NA,2024-02-29T12:00:00,'it\\'s ros\xe9' % c\n0\t\"New Zealand\"\t1970-01-03\tred\n",
		"sparse": "{0 1.5, 2 1970-01-02}\n{0 ?,1 NA,2 '2024-02-29 12:00',3 'it\\'s ros\xe9'}\n{ 2 1970-01-03 }\n",
	} {
		set, err := datasets.Load(name, from(strings.ReplaceAll(header+rows, "\n", "\r\n")), datasets.FillMissing(-1))
		same(t, name, []any{set.X, set.Y, set.Classes, err}, []any{want, []int{1, 0, 1}, []string{"it's rosé", "red"}, nil})
		same(t, name, set.Features, []string{"the size", "land=NA", "land=New Zealand", "day"})
	}
	for rows, words := range map[string][]string{
		"1,NA,red\n": {"line 9", "3 values"}, "1,'NA,2,red\n": {"line 9", "quotation"},
		"{7 1}\n": {"line 9", "from 0 to 3"}, "1,NA,1970-01-02,red,{5}\n": {"weight"},
	} {
		_, err := datasets.Load("faulty", from(header+rows))
		says(t, rows, err, words...)
	}
}

func TestFASTA(t *testing.T) {
	dir := folder(t, map[string]string{
		"bound.fa": "\ufeff>s1 site one\r\nACGT\r\nacg\r\n\r\n>s2\r\nTT\r\n", "free.fasta": ">s3 far, away\nGGC",
		"mixed.fa": ">a yes\nAC\n>b no\nGT\n", "hollow.fa": ">a\nAC\n>b\n>c\nT\n",
	})
	set, err := fasta.Load(filepath.Join(dir, "bound.fa"), filepath.Join(dir, "free.fasta"))
	same(t, "a file a class", []any{set.X, set.Y, set.Classes, err},
		[]any{[]string{"ACGTACG", "TT", "GGC"}, []int{0, 0, 1}, []string{"bound", "free"}, nil})
	says(t, "notes", set.Notes, "upper case")

	path := filepath.Join(dir, "model")
	same(t, "SaveModel", datasets.SaveModel(path, kml.SVM(kml.KMer(2).Normalize()).C(100).Fit(set.X, set.Y), set), nil)
	p, err := kml.Must(datasets.LoadModel(path)).Predict(filepath.Join(dir, "free.fasta"), datasets.ID("id"))
	same(t, "predictions", []any{p.IDs, p.Labels, err}, []any{[]string{"s3"}, []string{"free"}, nil})

	mixed := kml.Must(datasets.LoadText(filepath.Join(dir, "mixed.fa")))
	same(t, "described", []any{mixed.X, mixed.Y}, []any{[]string{"AC", "GT"}, []int{1, 0}})
	_, err = fasta.Load(filepath.Join(dir, "hollow.fa"))
	says(t, "an empty entry", err, `"b" has no sequence`)
}

func TestGraphsInTheTUFormat(t *testing.T) {
	files := map[string]string{
		"M_graph_labels.txt": "1\n-1\n", "M_graph_indicator.txt": "1\n1\n1\n2\n2\n", "M_node_labels.txt": "0\r\n0\r\n2\r\n1\r\n0\r\n",
		"M_A.txt": "1, 2\n2, 1\n3, 2\n2, 3\n5, 4\n4, 5\n", "M_edge_labels.txt": "0\n0\n1\n1\n2\n2\n",
	}
	var packed bytes.Buffer
	z := zip.NewWriter(&packed)
	for name, text := range files {
		kml.Must(kml.Must(z.Create("M/" + name)).Write([]byte(text)))
	}
	same(t, "zip", z.Close(), nil)
	want := []kml.Graph{
		{Labels: []string{"0", "0", "2"}, Edges: [][2]int{{0, 1}, {1, 2}}}, {Labels: []string{"1", "0"}, Edges: [][2]int{{0, 1}}},
	}
	for _, path := range []string{folder(t, files), filepath.Join(folder(t, map[string]string{"M.zip": packed.String()}), "M.zip")} {
		set, err := datasets.LoadGraphs(path)
		same(t, path, []any{set.X, set.Y, set.Classes, err}, []any{want, []int{1, 0}, []string{"-1", "1"}, nil})
		says(t, "notes", set.Notes, "LoadLabeledGraphs")
		same(t, "edge labels", kml.Must(datasets.LoadLabeledGraphs(path)).X[0].EdgeLabels, []string{"0", "1"})
	}
	files["M_A.txt"] = "1, 2\n3, 4\n"
	_, err := datasets.LoadGraphs(folder(t, files))
	says(t, "an edge between graphs", err, "M_A.txt, line 2", "one graph")
	files["M_node_labels.txt"] = "0\n"
	_, err = datasets.LoadGraphs(folder(t, files))
	says(t, "too few labels", err, "M_node_labels.txt has 1 line")
}
