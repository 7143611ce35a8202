package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/kernelbook/kernelbook/kml"
)

// lines turns a file on one line into its text: " / " ends a line, and → is a tab.
func lines(text string) string {
	return strings.NewReplacer(" / ", "\n", "→", "\t").Replace(text) + "\n"
}

func fromText(text string) Option { return From(strings.NewReader(lines(text))) }

func requireWords(t *testing.T, what string, got any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(got), word) {
			t.Errorf("%s: got %v, want %q in it", what, got, word)
		}
	}
}

// days gives a time as the readers should.
func days(year int, month time.Month, day int, hours float64) float64 {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Sub(time.Unix(0, 0)).Hours()/24 + hours/24
}

func TestTablesThatReadInOneWay(t *testing.T) {
	type X = [][]float64
	for _, c := range []struct {
		text    string
		options []Option
		want    X
		note    string
	}{
		{text: "x,y / 1,a / 2,b", want: X{{1}, {2}}},
		{text: "1,a / 2,b / 3,a", want: X{{1}, {2}, {3}}, note: "no header"},
		{text: "1,2,3,a / 4.5,5.5,6.5,b / 7.5,8.5,9.5,a", want: X{{1, 2, 3}, {4.5, 5.5, 6.5}, {7.5, 8.5, 9.5}}, note: "no header"},
		{text: "0,0,0,0 / 4.5,5.5,6.5,1 / 7.5,8.5,9.5,1", want: X{{0, 0, 0}, {4.5, 5.5, 6.5}, {7.5, 8.5, 9.5}}, note: "no header"},
		{text: "#,size,kind / #101,1.5,a / #102,1.7,b", options: []Option{Ignore("#")}, want: X{{1.5}, {1.7}}},
		{text: "# made, by, me / # x,z,y / 1,2,a / 3,4,b", want: X{{1, 2}, {3, 4}}, note: "above line 2"},
		{text: "x,y / 1,a / # 2 / 3,b", want: X{{1}, {3}}, note: "1 comment starting with #, from line 3"},
		{text: "x,y / 1,a / x,y / 3,b", want: X{{1}, {3}}, note: "1 repeat of the header, from line 3"},
		{text: "x,y / 1,a / , / 3,b /  / ", want: X{{1}, {3}}, note: "1 empty row, from line 3"},
		{text: "x,y / 1,\"a / b\" / 3,c", want: X{{1}, {3}}, note: "Joined the lines of 1 row"},
		{text: "len→wid→kind / s1→5.1→3.5→a / s2→4.9→3→b", want: X{{5.1, 3.5}, {4.9, 3}}, note: "only names the rows"},
		{text: "len wid kind / 1 5.1 3.5 a / 2 4.9 3 b", want: X{{5.1, 3.5}, {4.9, 3}}, note: "only names the rows"},
		{text: "1.5→2→1 / 3→→4→1 / 5→6→→2 / 7→8→2", want: X{{1.5, 2}, {3, 4}, {5, 6}, {7, 8}}, note: "run of tabs"},
		{text: `18.0   8  307.0→"a b" / 15.0   6  350.0→"a b"`, want: X{{18, 8, 307}, {15, 6, 350}}, note: "run of tabs"},
		{text: "# made by / x→z→y / 1→2→a / 3→4→b", want: X{{1, 2}, {3, 4}}, note: "above line 2"},
		{text: "x→z→y / 1→→a / 3→4→b", options: []Option{FillMissing(9)}, want: X{{1, 9}, {3, 4}}, note: "Filled in 1 missing"},
		{text: "x,y / 7%,a / 0,b / -12.5 %,a", want: X{{0.07}, {0}, {-0.125}}, note: "7% is 0.07"},
		{text: `x,y / $12.50,a / "-$1,200.50",b / ($3.00),a / 4,b`, want: X{{12.5}, {-1200.5}, {-3}, {4}}, note: "amounts in $"},
		{text: "x;y / 12,50 €;a / 1.200,00\u00a0€;b", want: X{{12.5}, {1200}}, note: "amounts in €"},
		{text: "x;z;y / 1,5;1.500;a / 2,5;2.250;b", want: X{{1.5, 1500}, {2.5, 2250}}, note: "grouped thousands"},
		{text: "x;y / 1.234.567;a / 2;b", want: X{{1234567}, {2}}, note: "grouped thousands"},
		{text: "x,y / TRUE,a / false,b", want: X{{1}, {0}}, note: "TRUE as 1"},
		{
			text: "x,y / 1970-01-02,a / 2024-02-29T18:00:00+06:00,b / 1969-12-31 06:00,a / 1958-03,b / 5 Mar 2001,a",
			want: X{{1}, {days(2024, 2, 29, 12)}, {-0.75}, {days(1958, 3, 1, 0)}, {days(2001, 3, 5, 0)}}, note: "days since 1970",
		},
		{text: "1970-01-02,a / 1970-01-03,b / 1970-01-04,a", want: X{{1}, {2}, {3}}, note: "no header"},
		{text: "2020-01,2020-02,2020-03 / 1,2,3 / 4,5,6", want: X{{1, 2}, {4, 5}}},
		{text: "x,y / 06:30,a / 1:15:00 PM,b", want: X{{6.5}, {13.25}}, note: "hours since midnight"},
		{text: "x,y / 01/02/2024,a", options: []Option{Dates("dmy")}, want: X{{days(2024, 2, 1, 0)}}, note: "days"},
		{text: "x,y / 1/2/24 6:00 PM,a", options: []Option{Dates("mdy")}, want: X{{days(2024, 1, 2, 18)}}, note: "days"},
		{text: "y,x,z / a,1,20 / b,5,23 / Total,6,43", options: []Option{Label(0), SkipLast(1)}, want: X{{1, 20}, {5, 23}}},
		{text: "y,x / a,1 / b,5 / Total,6", options: []Option{Label(0), SkipLast(0)}, want: X{{1}, {5}, {6}}},
		{text: "x,z,y / 1,20,a / 5,23,b / 6,43,c", want: X{{1, 20}, {5, 23}, {6, 43}}, note: "line 4, equals the sum"},
		{text: "c,y / NORTH,a / north,b", options: []Option{OneHot(0), Header(true)}, want: X{{1, 0}, {0, 1}}, note: `"NORTH" and "north"`},
		{text: "c,x,y / NA,1,a / EU,2,b", options: []Option{OneHot(0), FillMean()}, want: X{{0, 1}, {1, 2}}, note: "missing category"},
		{text: "c,x,y / NA,1,a / EU,2,b", options: []Option{OneHot(0), Missing()}, want: X{{0, 1, 1}, {1, 0, 2}}},
		{text: "x,y / -999,a / 2,b / 4,b", options: []Option{Missing("-999"), FillMean()}, want: X{{3}, {2}, {4}}, note: "Filled"},
		{text: "x,y / -999.0,a / 2,b", options: []Option{Missing("-999"), FillMean()}, want: X{{2}, {2}}, note: "Filled"},
		{text: "x,z,y / 19700102,7,a / 19700201,19700102,b", options: []Option{Dates("ymd")}, want: X{{1, 7}, {31, 19700102}}, note: "days"},
		{text: "x,y / $5,a /  $-   ,b", want: X{{5}, {0}}, note: "amounts"},
		{text: "x,y / 1,average / 3,good / 2,average", want: X{{1}, {3}, {2}}},
		{text: "x;y / 1,234;a", options: []Option{Decimal(',')}, want: X{{1.234}}},
		{text: "x;y / 1,234;a", options: []Option{Decimal('.')}, want: X{{1234}}, note: "grouped"},
		{text: "1,2 / 3,4 / x,y / 5,a", options: []Option{SkipLines(2)}, want: X{{5}}},
	} {
		set, err := Load("data", append(c.options, fromText(c.text))...)
		equal(t, c.text, []any{set.X, err}, []any{c.want, nil})
		requireWords(t, c.text, set.Notes, c.note)
		if c.note == "" && set.Notes != nil {
			t.Errorf("%s: there is nothing to note, but got %q", c.text, set.Notes)
		}
	}
}

func TestTablesThatDoNot(t *testing.T) {
	spectra := "400,410,420,variety"
	for i := range 30 {
		spectra += fmt.Sprintf(" / 0.%d,0.5,0.%d,v%d", i+1, 99-i, i%10)
	}
	for text, words := range map[string][]string{
		spectra: {"line 1", "Header(true)"},
		"region,2019,2020,2021 / North,1.5,2.5,3.1 / South,2.2,1.1,0.4":      {"Header(true)"},
		"region,2019,2020,2021 / North,1500,2500,3100 / South,2200,1100,400": {"Header(true)"},
		"400.5,402.1,405 / 0.1,0.2,0.3 / 0.2,0.4,0.1":                        {"Header(true)"},
		"ip,x,y / 192.168.100.200,1.500,a / 192.168.100.201,2.250,b":         {`Ignore("ip")`},
		"ip;x;y / 192.168.100.200;1.500;a / 192.168.100.201;2.250;b":         {"Decimal('.')"},
		"z→x→y / 1,5→1.500→a / 2→2.250→b":                                    {"Decimal('.')"},
		"y,x,z / a,1,20 / b,5,23 / Total,6,43":                               {`"a"`},
		"x,z,y / 1,20,a / 5,23,b / 6,43,Total":                               {"line 4", "SkipLast(1)"},
		"x,z,y / 1,20,a / 5,23,b / Total,43,":                                {"line 4", "SkipLast(1)"},
		"x,y / 1,a / 5,b / 6,Total / 3,Mean":                                 {"line 4", "SkipLast(2)"},
		"x,y / 1,a / 5,b / 3,Average / ,":                                    {"line 4", "SkipLast(1)"},
		"x,y / 01/02/2024,a / 13/02/2024,b":                                  {"line 2", `Dates("dmy")`},
		"x,y / 2024-02-01,a / 2024-02-30,b / 2024-03-01,a":                   {"line 3", "2024-02-30"},
		"x,y / 7%,a / 0.5,b":                                                 {"line 3", "percentages"},
		"x,y / $7,a / €5,b":                                                  {"line 3", "amounts in $"},
		"0,3 1:3 2:2 / 1 1:1":                                                {"multi-label"},
		"1 0:1 1:4 2:6 / 2 0:2 1:6 2:18":                                     {"precomputed"},
		`{"x": 1, "y": "a"} / {"x": 2, "y": "b"}`:                            {"JSON Lines"},
		"[ /   { /     \"x\": 1 /   } / ]":                                   {"JSON"},
		"\xfd7zXZ\x00":                                                       {"xz"},
	} {
		_, err := Load("data", From(strings.NewReader(lines(text))))
		requireWords(t, text, err, words...)
	}
}

func TestEveryTextIsARow(t *testing.T) {
	const stray = `label→text / a→"Big screen / b→small / a→it has 24" / a→none`
	_, err := LoadText("data", fromText(stray), Label(0))
	requireWords(t, "stray quotes", err, "line 2", "Quotes(false)")
	for _, c := range []struct {
		text   string
		option Option
		want   []string
	}{
		{text: stray, option: Quotes(false), want: []string{`"Big screen`, "small", `it has 24"`, "none"}},
		{text: stray, option: Quotes(true), want: []string{"Big screen\nb\tsmall\na\tit has 24", "none"}},
		{text: "ok→see you / junk→win now / ok→late / junk→win now", want: []string{"see you", "win now", "late", "win now"}},
		{text: `a→say "hi" / b→"so" he said / a→5" nail`, want: []string{`say "hi"`, `"so" he said`, `5" nail`}},
	} {
		set, err := LoadText("data", fromText(c.text), Label(0), c.option)
		equal(t, c.text, []any{set.X, err}, []any{c.want, nil})
	}
	set, err := LoadText("data", fromText("#fun day,yes / #sad day,no / a day,yes / #rain,no"))
	equal(t, "hashtags", []any{set.X, err}, []any{[]string{"#fun day", "#sad day", "a day", "#rain"}, nil})
}

func TestLikeMatchesLabelsAndUnits(t *testing.T) {
	train := kml.Must(Load("train", fromText("day,share,y / 01.02.2024,5%,low / 02.02.2024,6%,high"), Dates("dmy")))
	test, err := Load("test", fromText("share,day,y / 7%,03.02.2024,low. / 8%,2024-02-04,high."), Like(train))
	want := [][]float64{{days(2024, 2, 3, 0), 0.07}, {days(2024, 2, 4, 0), 0.08}}
	equal(t, "test", []any{test.X, test.Y, err}, []any{want, []int{1, 0}, nil})
	requireWords(t, "notes", test.Notes, `"low." for the training set's class "low"`)

	_, err = Load("test", fromText("share,day,y / 7,03.02.2024,low"), Like(train))
	requireWords(t, "a bare 7", err, "training set had percentages")
	_, err = Load("test", fromText("share,day,y / 7%,45325,low"), Like(train))
	requireWords(t, "a spreadsheet's serial number", err, "training set had dates")
}

func TestAModelKeepsItsDateConversions(t *testing.T) {
	train := kml.Must(LoadRegression("train", fromText("day,y / 01/02/1970,31 / 01/03/1970,59 / 01/04/1970,90"), Dates("dmy")))
	path := file(t, "model", "")
	equal(t, "SaveModel", SaveModel(path, kml.Ridge(kml.Linear()).Lambda(1e-4).Fit(train.X, train.Y), train), nil)
	model := kml.Must(LoadModel(path))
	p := kml.Must(model.Predict("new", fromText("day / 05/01/1970 / 1970-01-11 / Total"), SkipLast(1)))
	if len(p.Values) != 2 || math.Abs(p.Values[0]-4) > 1e-4 || math.Abs(p.Values[1]-10) > 1e-4 {
		t.Errorf("got %v, want the days 4 and 10", p.Values)
	}
	_, err := model.Predict("new", fromText("day / 25573"))
	requireWords(t, "numbers for dates", err, "training set had dates")
}

func TestEncodings(t *testing.T) {
	const text = "x,y\n1,赤\n"
	for name, bytes := range map[string]string{
		"shift_jis": kml.Must(japanese.ShiftJIS.NewEncoder().String(text)),
		"UTF8":      text,
		"":          kml.Must(utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewEncoder().String(text)),
	} {
		set, err := Load(file(t, "data", bytes), Encoding(name))
		equal(t, name, []any{set.Classes, err}, []any{[]string{"赤"}, nil})
	}
	for _, name := range []string{"windows-1250", "cp1250", "Windows 1250", "iso8859_2", "latin2"} {
		set, err := Load(file(t, "data", "x,y\n1,\xe8\n"), Encoding(name))
		equal(t, name, []any{set.Classes, err}, []any{[]string{"č"}, nil})
	}
	for _, name := range []string{"utf16le", "UTF-16BE", "koi8r", "latin1", "macintosh", "IBM Code Page 437"} {
		_, err := encodingNamed(name)
		equal(t, name, err, nil)
	}
	_, err := Load(file(t, "data", text), Encoding("klingon"))
	requireWords(t, "an unknown name", err, "klingon", "windows-1250")
}

// However the text is cut for the cores, the set, its notes and its errors are those of one piece.
func TestPiecesChangeNothing(t *testing.T) {
	defer func(size int) { pieceBytes = size }(pieceBytes)
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		cells := []string{"1", "2.500", "NA", "3", "4", "5", "6,25", "x"}[:6+trial%3]
		words := []string{"red", "blue", "NA", `"a;b"`, "\"two\n1;lines;a\""}[:3+trial/3%3]
		text := "x;colour;y\n"
		for range 60 {
			text += fmt.Sprintf("%s;%s;%d\n", cells[random.IntN(len(cells))], words[random.IntN(len(words))], random.IntN(3))
			text += []string{"", "", "", "\n", "# c\n"}[random.IntN(5)]
		}
		read := func(size int) string {
			pieceBytes = size
			set, err := Load("data", From(strings.NewReader(text)), OneHot("colour"), FillMean(), Decimal([]rune{0, '.'}[trial%2]))
			return fmt.Sprint(set.X, set.Y, set.Features, set.Notes, err)
		}
		equal(t, text, read(1+random.IntN(40)), read(1<<20))
	}
}

func TestALateDecimalCommaRereadsTheRows(t *testing.T) {
	set := kml.Must(Load("data", fromText("x→y / "+strings.Repeat("1.500→a / ", 400)+"2,5→b / 3,5→b")))
	equal(t, "the first and the last", []float64{set.X[0][0], set.X[401][0]}, []float64{1500, 3.5})
}

func TestInspect(t *testing.T) {
	p := kml.Must(Inspect("data", fromText(`,day,us,price,ticket,wall,none / a,2024-01-01,1/2/2024,$5,17,None,`+
		` / b,2024-01-03,1/3/2024,NA,PC 9,brick, / c,2024-01-09,1/4/2024,$2.5,17,brick,`)))
	var got []string
	for _, c := range p.Columns {
		got = append(got, fmt.Sprint(c.Kind, "|", c.Unit, "|", c.Missing, c.Distinct, c.NonNumeric, c.Sorted))
	}
	equal(t, "columns", got, []string{
		"text||0 3 3 false", "dates||0 3 0 true", "dates that need the option Dates||0 3 0 true",
		"numbers|$|1 2 0 true", "numbers||0 2 1 false", "text||0 2 3 false", "nothing||3 0 0 false",
	})
	requireWords(t, "summary", p, "3 rows × 7 columns", "2024-01-01 to 2024-01-09", "2.5 to 5", `"PC 9"`)
}

func TestSortByAndTail(t *testing.T) {
	set := Set[[]float64, int]{X: [][]float64{{3}, {1}, {3}, {2}}, Y: []int{0, 1, 2, 3}, Features: []string{"day"}}
	equal(t, "sorted", set.SortBy("day").Y, []int{1, 3, 0, 2})
	equal(t, "tails", [][]int{set.Tail(1).Y, set.Tail(9).Y}, [][]int{{3}, {0, 1, 2, 3}})
}

func TestLeadingNumberGivesStrconvsBits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	texts := []string{"-0", "0.", ".5", "-.5", "-", ".", "1e", "1e+2", "1E-400", "1e400", "007", "9007199254740993", "e5"}
	for range 20000 {
		v := random.NormFloat64() * math.Pow(10, float64(random.IntN(24)-12))
		texts = append(texts, strconv.FormatFloat(v, "fffeg"[random.IntN(5)], random.IntN(20)-1, 64))
	}
	for _, text := range texts {
		want, err := strconv.ParseFloat(text, 64)
		got, length := leadingNumber(text + ",")
		if err != nil && length != 0 || err == nil && (length != len(text) || math.Float64bits(got) != math.Float64bits(want)) {
			t.Fatalf("%s: got %v of length %d, want %v (%v)", text, got, length, want, err)
		}
	}
}

// Naming the usual word for a missing value turns the shortcut for plain rows off.
func TestTheShortcutChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	cells := []string{"1", "-2.5", "3e2", "0.125", "7", "8.75", "NA", " 4", `"5"`, "+6", "1,5", "#", ""}
	for trial := range 300 {
		text := "a,b,c,y\n"
		for range 12 {
			pick := func() string { return cells[random.IntN(6+trial%8*random.IntN(2))] }
			text += strings.Join([]string{pick(), pick(), pick(), pick()}, ",") + "\n"
		}
		read := func(words Option) string {
			options := []Option{words, Columns(2, 0), FillMean(), DropMissing()}
			classes, err := Load("data", append(options, From(strings.NewReader(text)))...)
			targets, targetErr := LoadRegression("data", append(options, From(strings.NewReader(text)))...)
			return fmt.Sprint(classes.X, classes.Y, classes.Classes, classes.Notes, err, targets.X, targets.Y, targetErr)
		}
		equal(t, text, read(Option{}), read(Missing("NA")))
	}
}

func TestALargeFileIsReadInParts(t *testing.T) {
	const rows = 200_000
	var text []byte
	for i := range rows {
		text = fmt.Appendf(text, "%d.5,é\n", i)
	}
	set := kml.Must(Load(file(t, "large", string(text)+",é\n"), FillMean()))
	for i, x := range set.X[:rows] {
		if x[0] != float64(i)+0.5 {
			t.Fatalf("row %d is %v", i, x)
		}
	}
	if mean := set.X[rows][0]; math.Abs(mean-rows/2) > 1e-6 {
		t.Errorf("the mean is %v, want %d", mean, rows/2)
	}
}

func TestBlocksAreTheRowsOfTheWholeFile(t *testing.T) {
	defer func(size int) { blockBytes = size }(blockBytes)
	blockBytes = 200
	text := "y;x;colour\n"
	for i := range 300 {
		text += fmt.Sprintf("%d,5;%s;%s\n", i, []string{"1,25", "", "7"}[i%3], []string{"red", "\"deep\nblue\""}[i%2])
	}
	path := file(t, "data", text)
	whole := kml.Must(LoadRegression(path, Label("y"), OneHot("colour"), FillMean()))
	var joined Set[[]float64, float64]
	blocks := 0
	for block, err := range RegressionBlocks(path, Like(whole), FillMean()) {
		equal(t, "the error", err, nil)
		joined.X = append(joined.X, block.X...)
		joined.Y = append(joined.Y, block.Y...)
		joined.Notes = block.Notes
		blocks++
	}
	equal(t, "joined", []any{joined.X, joined.Y, joined.Notes, blocks > 5}, []any{whole.X, whole.Y, whole.Notes, true})

	for range RegressionBlocks(path, Like(whole), FillMean()) {
		break // going on after this would panic
	}
	for want, options := range map[string][]Option{"Like": {Label(0), OneHot(2)}, "line 3": {Like(whole)}} {
		var last error
		for _, last = range RegressionBlocks(path, options...) {
		}
		requireWords(t, "an error", last, want)
	}
}
