package datasets

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/kernelbook/kernelbook/kml"
)

func file(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(text string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write([]byte(text))
	_ = z.Close()
	return b.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const body = "1.5,-2,rosé\n2500.25,4,red\n0.125,6,rosé\n7,8,red\n"
	const clean = "size,age,kind\n" + body
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	encode := func(e encoding.Encoding) string { return kml.Must(e.NewEncoder().String(clean)) }
	for name, text := range map[string]string{
		"clean": clean, "no header": body, "byte-order mark": "\ufeff" + body, "gzip": zipped(clean), "no last line end": strings.TrimSpace(clean),
		"CRLF": swap("\n", "\r\n"), "CR": swap("\n", "\r"), "tabs": swap(",", "\t"), "bars": swap(",", " | "), "spaces": swap(",", "   "),
		"decimal commas": swap(",", ";", ".", ","), "grouped": swap("2500.25", "2.500,25", ",", ";", ".", ","),
		"quoted grouping": swap("2500.25", `"2,500.25"`), "minus sign": swap("-", "−"), "stray spaces": swap(",", " , ", "\n", " \n"),
		"quotes": `"` + strings.TrimSuffix(swap(",", `" , "`, "\n", "\"\n\""), `"`), "empty rows": "\n" + swap("\n", "\n,,\n\n"),
		"closing separator": swap("\n", ",\n"), "leading empty column": "," + swap("\n", "\n,"),
		"title": "Wines of 2020\n\n" + clean, "padded title": "Wines,,\n" + clean, "title with numbers": "Batch,7\n" + clean,
		"comments": "# a, b, c\n# d\n" + clean + "# end\n", "Excel's hint": "sep=;\n" + swap(",", ";"), "joined": swap("0.125", "size,age,kind\n0.125"),
		"pandas": ",size,age,kind\n0,1.5,-2,rosé\n1,2500.25,4,red\n2,0.125,6,rosé\n3,7,8,red\n",
		"R":      `"size" "age" "kind"` + "\n\"1\" 1.5 -2 \"rosé\"\n\"2\" 2500.25 4 \"red\"\n\"3\" 0.125 6 \"rosé\"\n\"4\" 7 8 \"red\"\n",
		"UTF-16": encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), "UTF-16 unmarked": encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Windows-1252": encode(charmap.Windows1252), "LIBSVM": "rosé 1:1.5 2:-2 # first\nred 2:4 1:2500.25\n\nrosé qid:3 1:.125 2:6\nred 1:7 2:8",
	} {
		set, err := Load(file(t, "data", text))
		equal(t, name, []any{set.X, set.Y, set.Classes, err}, []any{[][]float64{{1.5, -2}, {2500.25, 4}, {0.125, 6}, {7, 8}}, []int{1, 0, 1, 0}, []string{"red", "rosé"}, nil})
	}
	set := kml.Must(Load(file(t, "one", "\ufeff1.5,2")))
	equal(t, "one row", set.X, [][]float64{{1.5}})
	equal(t, "numeric classes", kml.Must(Load(file(t, "n", "x,y\n1,10\n2,+9\n3,9.0\n4,-1\n"))).Classes, []string{"-1", "9", "10"})
}

func TestErrorsNameTheCauseAndTheMend(t *testing.T) {
	for text, words := range map[string][]string{
		"": {"no rows"}, "a,b\n": {"no rows"}, "PK\x03\x04": {"save the sheet as CSV"}, "a\x00b,c\n1,2": {"not a text file"},
		zipped("1,2\n3,4\n")[:25]:            {"gzip"},
		"a,b,y\n1,2,u\n3,,v\n":               {"line 3", `column "b"`, "DropMissing"},
		"a,b,y\n1,2,u\n3,4,\n5,6,v\n":        {"line 3", "label is missing"},
		"a,b,y\n1,2,u\n3,v\n5,6,v\n":         {"line 3", "2 cells"},
		"1,u\n1,2,u\n3,4,v\n5,6,v\n":         {"line 1", "2 cells"},
		"a,b,y\n1,2,u\n3,inf,v\n":            {"line 3", "finite"},
		"a,b,y\n1,red,u\n3,blue,v\n":         {`OneHot("b")`},
		"a,y\n1,u\n2,\"v\n":                  {"line 3", "quotation"},
		"a;y\n1,234;u\n2,345;v\n":            {`"1,234"`, "Decimal"},
		"a;y\n1,5;u\n2.5;v\n":                {"mix", "line 2", "line 3"},
		"0,1,2\n5,6,0\n7,8,1\n":              {"Header(true)"},
		"1,2x,3,u\n4,5,6,u\n7,8,9,v\n":       {"line 1", "Header(false)"},
		"1 0:1 2:1\n":                        {"line 1", `"0:1"`, "IndexBase(0)"},
		"1 1:1\n1 3000000000:1\n":            {"line 2", `"3000000000:1"`},
		"1 1:1\n1 2000000000:1\n":            {"line 2", `"2000000000:1"`, "LoadSparse"},
		"1 2:1 2:5\n":                        {"line 1", `"2:5"`, "repeats"},
		"1 1:1 2:x\n":                        {`"2:x"`},
		strings.Repeat(",1", maxWidth+2):     {"limit"},
		strings.Repeat("1 1000000:1\n", 1e5): {"needs 745 GiB"},
	} {
		_, err := Load(file(t, "data", text))
		for _, word := range words {
			if err == nil || !strings.Contains(err.Error(), word) {
				t.Errorf("%.40q: got %v, want %q in it", text, err, word)
			}
		}
	}
}

func TestOptionsAndLike(t *testing.T) {
	path := file(t, "train", "y,id,colour,size\nb,7,red,1\na,8,blue,NA\nc,9,red,5\n")
	options := []Option{Label("y"), Ignore(1), OneHot("colour")}
	train := kml.Must(Load(path, append(options, FillMean())...))
	equal(t, "train", []any{train.Features, train.X}, []any{[]string{"colour=blue", "colour=red", "size"}, [][]float64{{0, 1, 1}, {1, 0, 3}, {0, 1, 5}}})
	equal(t, "dropped", kml.Must(Load(path, append(options, DropMissing())...)).X, [][]float64{{1, 1}, {1, 5}})
	equal(t, "chosen", kml.Must(LoadRegression(path, Label(1), Columns(-1), FillMissing(-1))).X, [][]float64{{1}, {-1}, {5}})
	path = file(t, "test", "size,colour,y\n,red,c\n2,green,c\n4,red,c\n")
	test := kml.Must(Load(path, Like(train), FillMean()))
	equal(t, "test", []any{test.X, test.Y, test.Classes}, []any{[][]float64{{0, 1, 3}, {0, 0, 2}, {0, 1, 4}}, []int{2, 2, 2}, train.Classes})
	equal(t, "selected", kml.Must(LoadUnlabeled(path, Like(train.Select("size")), FillMean())).X, [][]float64{{3}, {2}, {4}})

	wide := kml.Must(Load(file(t, "train", "1 0:1 2:1\n2 1:1\n"), IndexBase(0)))
	narrow := kml.Must(Load(file(t, "test", "2.0 1:5\n"), Like(wide)))
	equal(t, "a narrower LIBSVM file", []any{narrow.X, narrow.Y}, []any{[][]float64{{0, 5, 0}}, []int{1}})
	equal(t, "sparse", kml.Must(LoadSparse(file(t, "s", "1 2000000000:1\n"))).X, []kml.SparseVec{{Index: []int{1999999999}, Value: []float64{1}}})
}

func TestSaveRoundTrips(t *testing.T) {
	dir, set := t.TempDir(), Blobs(3, 1, 1, make([]float64, 10000), make([]float64, 10000))
	for _, name := range []string{"a.csv", "a.tsv.gz", "a.libsvm"} {
		path := filepath.Join(dir, name)
		equal(t, "Save", set.Save(path), nil)
		back := kml.Must(Load(path))
		equal(t, name, []any{back.X, back.Y, back.Classes}, []any{set.X, set.Y, set.Classes})
	}
	texts := Set[string, int]{X: []string{"=1+1", "'=x", "@a", " two\nlines ", `say "hi", ok`, "NA"}, Y: []int{0, 1, 0, 1, 0, 1}, Classes: []string{"+cmd", "-"}, Features: []string{"=f"}}
	path := filepath.Join(dir, "t.csv")
	equal(t, "Save", texts.Save(path), nil)
	back := kml.Must(LoadText(path))
	equal(t, "texts", []any{back.X, back.Classes, back.Features}, []any{texts.X, texts.Classes, texts.Features})
	for _, row := range kml.Must(csv.NewReader(bytes.NewReader(kml.Must(os.ReadFile(path)))).ReadAll()) {
		if slices.ContainsFunc(row, func(text string) bool { return strings.ContainsRune("=+-@", rune(text[0])) }) {
			t.Errorf("a spreadsheet would run a cell of %q", row)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{"a,b,y\n1,2,u\n3,?,v\n", "t\n\"a\";b\n1,5;2\n", "1 1:2 3:4\n-1 2:1\n", "\xff\xfe1\x00,\x002\x00", ",a b\n0 1 2"} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		path := file(t, "data", text)
		options := []Option{{}, FillMean(), DropMissing(), OneHot(0), Header(true), Header(false), Separator(' '), Format("libsvm")}
		options = []Option{options[choice%8], options[choice/8%8], Width(50)}
		_, _ = LoadText(path, options...)
		_, _ = LoadSparseRegression(path, options...)
		set, err := Load(path, options...)
		for i, x := range set.X {
			if err != nil || len(x) != len(set.Features) || slices.ContainsFunc(x, notFinite) || set.Y[i] >= len(set.Classes) {
				t.Fatalf("row %d is %v of class %d, in %v (%v)", i, x, set.Y[i], set, err)
			}
		}
		if err == nil {
			_, _ = LoadUnlabeled(path, Like(set))
		}
	})
}
