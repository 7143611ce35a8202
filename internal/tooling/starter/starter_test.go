package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAnUntidyFileIsReadSensibly(t *testing.T) {
	text := "Sample ID,acid,island,weight,kind,comment\n"
	for i := range 40 {
		weight, comment := "", ""
		if i%5 == 0 {
			weight, comment = "7", fmt.Sprint("seen ", i)
		}
		text += fmt.Sprintf("%d,%d,%s,%s,%s,%s\n", 100+i, 3*i, []string{"north", "south"}[i/3%2], weight, []string{"a", "b"}[i/20], comment)
	}
	path := filepath.Join(t.TempDir(), "survey.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := Request{Data: path, Label: "kind", IndexBase: 1}.plan()
	want := `Label("kind") Ignore("weight") Ignore("comment") OneHot("island") Ignore("Sample ID")`
	got := regexp.MustCompile(`\w+\(".*?"\)`).FindAllString(fmt.Sprint(p.Options), -1)
	if err != nil || strings.Join(got, " ") != want || p.Rows != 40 {
		t.Errorf("got %d rows by %v, and %v", p.Rows, p.Options, err)
	}
	if _, err = (Request{Data: path, IndexBase: 1}).plan(); err == nil || !strings.Contains(err.Error(), `"comment"`) || !strings.Contains(err.Error(), "-label") {
		t.Errorf("with the wrong label, got %v", err)
	}
}
