// Package remedy lets the starter notebook's writer learn from package datasets'
// errors which option would read a file.
package remedy

// Kind is what stands in the way.
type Kind int

// The kinds.
const (
	Unknown       Kind = iota
	Missing            // some values are missing
	MostlyMissing      // the column lacks most of its values
	Measurements       // the labels are not classes
	Categories         // the column holds a few different words
	Text               // the column holds many
)

// Error is an error that an option may mend.
type Error struct {
	Cause  error
	Kind   Kind
	Column string
}

func (e Error) Error() string { return e.Cause.Error() }
