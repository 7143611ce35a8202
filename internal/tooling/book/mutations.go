package book

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/internal/tooling/notebook"
)

// A Mutation is a change to a check that makes its claim false: a term is removed, or an
// assumption is dropped. If the check still passes, it has no power. A code cell lists its
// mutations in its metadata, under "mutations".
type Mutation struct {
	Claim string `json:"claim"` // the ID of the statement that the cell checks
	Right string `json:"right"` // code in the cell, or else in a declaration above it
	Wrong string `json:"wrong"`

	Code string `json:"-"` // a cell that runs by itself, with the change made
}

var (
	mainLine   = regexp.MustCompile(`(?m)^%%$`)
	importLine = regexp.MustCompile(`(?m)^import .*\n?`)
)

// Mutations returns the page's mutations, in order.
func (p Page) Mutations() ([]Mutation, error) {
	var all []Mutation
	var declarations string // of the cells above
	for i, c := range p.Cells {
		if c.Type != notebook.CodeCell || c.HasTag("raises-exception") {
			continue
		}
		var own []Mutation
		data, err := json.Marshal(c.Metadata["mutations"])
		if err == nil {
			err = json.Unmarshal(data, &own)
		}
		for j := 0; j < len(own) && err == nil; j++ {
			own[j].Code, err = own[j].apply(declarations, string(c.Source))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: cell %d: %w", p.Path, i+1, err)
		}
		all = append(all, own...)
		declarations += mainLine.Split(string(c.Source), 2)[0] + "\n"
	}
	return all, nil
}

func (m Mutation) apply(declarations, cell string) (string, error) {
	changed := &cell
	if !strings.Contains(cell, m.Right) {
		changed = &declarations
	}
	if n := strings.Count(*changed, m.Right); n != 1 {
		return "", fmt.Errorf("a mutation must find %q once, and finds it %d times", m.Right, n)
	}
	*changed = strings.Replace(*changed, m.Right, m.Wrong, 1)

	code := declarations + cell
	imports := slices.Compact(slices.Sorted(slices.Values(importLine.FindAllString(code, -1))))
	return strings.Join(imports, "\n") + "\n" + importLine.ReplaceAllString(code, ""), nil
}
