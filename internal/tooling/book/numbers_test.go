package book

import (
	"strings"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

func page(path, prefix string, cells ...notebook.Cell) Page {
	return Page{Part: Part{Path: path, Prefix: prefix}, Notebook: notebook.New(cells...)}
}

func TestRenumber(t *testing.T) {
	first := page("a/one.ipynb", "4", notebook.Markdown(
		`> <a id="d"></a>**Definition ? (kernel).** See [](#t), [Figure 9.9](wrong.ipynb#f) and [words](#far).`+"\n"+
			`> <a id="t"></a>**Theorem 4.1.** So [(1.1)](#e) and [](#x).`+"\n"+
			`<a id="e"></a>`+"\n\n"+`$$a = b \tag{?}$$`+"\n"+
			`<a id="f"></a>**Figure ?.** A caption.`))
	second := page("b/two.ipynb", "5",
		notebook.Markdown(`<a id="far"></a>Text.`), notebook.Markdown(`<a id="x"></a>`+"\n\n### Exercise ?: Title"))
	if _, faults := Renumber([]Page{first, second}); faults != nil {
		t.Fatal(faults)
	}
	want := `> <a id="d"></a>**Definition 4.1 (kernel).** See [Theorem 4.2](#t), [Figure 4.1](#f) and ` +
		`[words](../b/two.ipynb#cell-id=far).` + "\n" +
		`> <a id="t"></a>**Theorem 4.2.** So [(4.1)](#e) and [Exercise 5.1](../b/two.ipynb#cell-id=x).` + "\n" +
		`<a id="e"></a>` + "\n\n" + `$$a = b \tag{4.1}$$` + "\n" +
		`<a id="f" style="position: relative; top: -420px"></a>**Figure 4.1.** A caption.`
	if got := string(first.Cells[0].Source); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if second.Cells[0].ID != "far" || second.Cells[1].ID != "x" {
		t.Errorf("the linked cells are named %q and %q", second.Cells[0].ID, second.Cells[1].ID)
	}
}

func TestACellHasOneLinkedPlace(t *testing.T) {
	_, faults := Renumber([]Page{
		page("one.ipynb", "", notebook.Markdown(`[a](#a) [b](#b)`)),
		page("two.ipynb", "", notebook.Markdown(`<a id="a"></a> <a id="b"></a>`)),
	})
	if len(faults) != 1 || !strings.Contains(faults[0], "split it") {
		t.Errorf("the faults are %q", faults)
	}
}

func TestFaultsAreFound(t *testing.T) {
	for text, want := range map[string]string{
		`[](#nowhere)`:                   "#nowhere is dead",
		`[a chapter](gone.ipynb)`:        "gone.ipynb is dead",
		`<a id="x"></a> <a id="x"></a>`:  `"x" is also in`,
		`By Theorem 4.2, it holds.`:      "Theorem 4.2 has no anchor",
		`$$a \tag{4.1}$$`:                "has no anchor",
		`<a id="x"></a>Text, and [](#x)`: "has no number",

		`<a id="x"></a>**Lemma ?.** [See Lemma 1.1](#x)`: "among other words",
	} {
		_, faults := Renumber([]Page{page("one.ipynb", "4", notebook.Markdown(text))})
		if len(faults) != 1 || !strings.Contains(faults[0], want) {
			t.Errorf("%s gives the faults %q, want %q", text, faults, want)
		}
	}
}

func TestAMutationRunsByItself(t *testing.T) {
	check := notebook.Code("import \"a\"\n\n%%\ncheck(f(), 1)")
	check.Metadata["mutations"] = []any{
		map[string]any{"right": "return 1", "wrong": "return 2"},
		map[string]any{"right": "1", "wrong": "3"},
	}
	p := page("one.ipynb", "1", notebook.Code("func f() int { return 1 }\n%%\nprint(1)"), check)
	mutations, err := p.Mutations()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{
		`import "a" func f() int { return 2 } %% check(f(), 1)`,
		`import "a" func f() int { return 1 } %% check(f(), 3)`,
	} {
		if got := strings.Join(strings.Fields(mutations[i].Code), " "); got != want {
			t.Errorf("mutation %d is %s, want %s", i, got, want)
		}
	}

	check.Metadata["mutations"] = []any{map[string]any{"right": "gone"}}
	if _, err := p.Mutations(); err == nil {
		t.Error("a mutation that no longer applies is accepted")
	}
}
