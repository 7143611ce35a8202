package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// table returns a file with a header, unless that is empty, and n rows.
func table(header string, n int, row func(i int) string) string {
	text := ""
	if header != "" {
		text = header + "\n"
	}
	for i := range n {
		text += row(i) + "\n"
	}
	return text
}

func planFor(t *testing.T, text string, r Request) (*plan, error) {
	r.Data = filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(r.Data, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return r.plan()
}

func day(i int) string { return time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

var (
	survey = table("Sample ID,acid,island,weight,kind,comment", 40, func(i int) string {
		weight, comment := "", ""
		if i%5 == 0 {
			weight, comment = "7", fmt.Sprint("seen ", i)
		}
		return fmt.Sprintf("%d,%d,%s,%s,%c,%s", 100+7*i, 3*i, []string{"north", "south"}[i/3%2], weight, 'a'+i/20, comment)
	})
	weather = table("date,temperature", 229, func(i int) string { return fmt.Sprintf("%s,%d.5", day(i), i*7%23) })
	counts  = table("x,visits", 60, func(i int) string { return fmt.Sprintf("%d.5,%d", i, i*i%5) })
	tickets = table("ticket,price,share,alive", 60, func(i int) string {
		return fmt.Sprintf("%s%d,$%d.50,%d%%,%d", []string{"PC ", "", "", ""}[i%4], 1000+i*i, i, i%40, i%2)
	})
	firstLabel = table("species,length,width", 40, func(i int) string { return fmt.Sprintf("%c,%d.5,%d.25", 'a'+i%2, i%7, i) })
)

func TestWhatIsDecided(t *testing.T) {
	counted := table("", 40, func(i int) string { return fmt.Sprintf("%d,%d.5,%d", i+1, i%7, i/20) })
	messages := table("", 40, func(i int) string { return fmt.Sprintf("%s\tsee you at %d, or so", []string{"ham", "spam"}[i%2], i) })
	few := table("x,y", 16, func(i int) string { return fmt.Sprintf("%d.1,%d.5", i%5, i) })
	letters := table("x,y", 260, func(i int) string { return fmt.Sprintf("%d.1,%d", i%7, i%26) })
	ages := table("x,y", 300, func(i int) string { return fmt.Sprintf("%d.1,%d", i%7, i*i/3000) })
	holes := table("x,z,y", 40, func(i int) string { return fmt.Sprintf("%d.1,%s,%d", i%7, []string{"", "1.5", "2.5", "4"}[i%4], i%2) })
	for _, c := range []struct {
		name, text string
		request    Request
		want       string // the loader, the number of rows, any time, and the columns' roles
		report     string
	}{
		{"a survey", survey, Request{}, "Load 40 [left out|feature|one-hot|left out|label|left out]", "32 of the 40 rows lack it"},
		{"flags", survey, Request{Keep: []string{"sample id"}, Ignore: []string{"acid,2"}}, "Load 40 [feature|left out|left out|left out|label|left out]", ""},
		{"a counter", counted, Request{}, "Load 40 [left out|feature|label]", "only identifies the rows"},
		{"a series", weather, Request{}, "LoadRegression 229 date[feature|label]", "-time none"},
		{"no series", weather, Request{Time: "none"}, "LoadRegression 229 [feature|label]", "-time COLUMN"},
		{"an index of dates", strings.TrimPrefix(weather, "date"), Request{}, "LoadRegression 229 x1[feature|label]", ""},
		{"compact dates", strings.ReplaceAll(weather, "-", ""), Request{}, "LoadRegression 229 date[feature|label]", "days since 1970"},
		{"messages", messages, Request{}, "LoadText 40 [label|text]", "one of 2 classes"},
		{"16 rows", few, Request{}, "LoadRegression 16 [feature|label]", "a number"},
		{"counts", counts, Request{}, "Load 60 [feature|label]", "-task number"},
		{"counts as numbers", counts, Request{Task: "number"}, "LoadRegression 60 [feature|label]", "-task classes"},
		{"many even classes", letters, Request{}, "Load 260 [feature|label]", "26 classes"},
		{"whole amounts", ages, Request{}, "LoadRegression 300 [feature|label]", ""},
		{"tickets", tickets, Request{}, "Load 60 [left out|feature|feature|label]", `such as "PC 1000"`},
		{"a label first", firstLabel, Request{}, "LoadRegression 40 [one-hot|feature|label]", `another column, such as "species"`},
		{"holes", holes, Request{}, "Load 40 [feature|feature|label]", "(10 missing)"},
		{"holes dropped", holes, Request{DropMissing: true}, "Load 30 [feature|feature|label]", "Dropped 10 rows"},
		{"wide LIBSVM", strings.Repeat("1 1:1\n2 3000000:1\n", 5), Request{}, "LoadSparse 10 [label]", "3000000 features"},
	} {
		p, err := planFor(t, c.text, c.request)
		var roles []string
		for _, column := range p.columns {
			roles = append(roles, string(column.role))
		}
		got := fmt.Sprintf("%s %d %s[%s]", p.Loader(), p.Rows, p.Time, strings.Join(roles, "|"))
		if err != nil || got != c.want || !strings.Contains(p.report(), c.report) {
			t.Errorf("%s: got %s and %v, want %s and %q in\n%s", c.name, got, err, c.want, c.report, p.report())
		}
	}
}

func TestErrorsNameAFlag(t *testing.T) {
	usDates := table("day,y", 20, func(i int) string { return fmt.Sprintf("1/%d/2020,%d.5", i+1, i) })
	for _, c := range []struct {
		text    string
		request Request
		want    string
	}{
		{usDates, Request{}, "-dates mdy"},
		{survey, Request{Label: "comment"}, "-label"},
		{survey, Request{Ignore: []string{"colour"}}, `"island"`},
		{survey, Request{Task: "number"}, "-task classes"},
		{survey, Request{Time: "island"}, "-time"},
		{firstLabel, Request{Task: "classes"}, "leave out -task"},
	} {
		_, err := planFor(t, c.text, c.request)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q in it", c.request, err, c.want)
		}
	}
}
