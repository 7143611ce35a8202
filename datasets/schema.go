package datasets

// schema is what reading a file settled, and what a second file that is read with Like must share.
type schema struct {
	decimal rune

	// These describe a table.
	label      string // the name of the label's column, if a header gave one
	hadHeader  bool
	columns    []column
	tableWidth int // the number of all its columns
	labelAt    int // or −1
	gaps       gaps
	dates      string // the order of day, month and year, if it was given

	// These describe a LIBSVM file.
	width int // the number of features
	base  int // the index of the first feature: 0 or 1
}

// column is a column of the file that became one feature, or one for each of its categories.
type column struct {
	name       string
	at         int      // its position in the file
	categories []string // nil unless it is one-hot encoded; empty until they have been found
	unit       unit
	mean       float64 // in the training file
}

func (c column) featureCount() int {
	if c.categories == nil {
		return 1
	}
	return len(c.categories)
}

func (c column) featureNames() []string {
	if c.categories == nil {
		return []string{c.name}
	}
	var names []string
	for _, category := range c.categories {
		names = append(names, c.name+"="+category)
	}
	return names
}

// featureNames returns the names of all the columns' features.
func featureNames(columns []column) (names []string) {
	for _, c := range columns {
		names = append(names, c.featureNames()...)
	}
	return names
}

// trainingSet is what Like keeps of the set that it was given.
type trainingSet struct {
	features, classes []string
	schema            *schema
}

// fileSchema returns how the set's file was read. It returns nil if s is nil, because Like
// was not used, or if the set did not come from a file.
func (s *trainingSet) fileSchema() *schema {
	if s == nil {
		return nil
	}
	return s.schema
}
