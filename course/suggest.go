package course

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kernelbook/kernelbook/kml"
)

// suggest returns a sentence with the names of the exercises that are most like name.
func suggest(name string) string {
	// Two names are alike if they share pairs of letters. The spaces make the first and the
	// last letter count, and give even an empty name a pair.
	k := kml.KMer(2).Normalize()
	likeness := func(other string) float64 { return k.Eval(" "+strings.ToLower(name)+" ", " "+other+" ") }

	names := slices.Sorted(maps.Keys(exercises))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	return fmt.Sprintf("The nearest names are %q, %q and %q.", names[0], names[1], names[2])
}
