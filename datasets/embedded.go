package datasets

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kernelbook/kernelbook/internal/numerics/seq"
)

// Each file has its own variable, so that a program links only the sets that it uses.
var (
	//go:embed data/iris.csv
	irisCSV string
	//go:embed data/wine.csv
	wineCSV string
	//go:embed data/wdbc.csv
	wdbcCSV string
	//go:embed data/digits.csv
	digitsCSV string
	//go:embed data/sonar.csv
	sonarCSV string
	//go:embed data/ionosphere.csv
	ionosphereCSV string
	//go:embed data/promoters.csv
	promotersCSV string
	//go:embed data/mcycle.csv
	mcycleCSV string
	//go:embed data/co2.csv
	co2CSV string
)

// Iris returns 150 flowers of three species, with the length and width of sepal
// and petal in centimetres. The rows are sorted by class, and one occurs twice.
//
// Data: R. A. Fisher (1936);
// doi:10.24432/C56C76; CC BY 4.0.
func Iris() Set[[]float64, int] {
	credit := uciCredit("R. A. Fisher (1936)", "10.24432/C56C76")
	return builtIn[[]float64, int]("Iris", irisCSV, credit)
}

// Wine returns 178 wines of three cultivars, with 13 chemical measurements.
// Their scales differ a thousandfold, so standardise them.
//
// Data: M. Forina et al., S. Aeberhard;
// doi:10.24432/C5PC7J; CC BY 4.0.
func Wine() Set[[]float64, int] {
	credit := uciCredit("M. Forina et al., S. Aeberhard", "10.24432/C5PC7J")
	return builtIn[[]float64, int]("Wine", wineCSV, credit)
}

// WDBC returns the Wisconsin diagnostic breast cancer data: 569 tumours,
// benign or malignant, with 30 measurements of their cell nuclei.
//
// Data: W. Wolberg, W. N. Street, O. Mangasarian (1995);
// doi:10.24432/C5DW2B; CC BY 4.0.
func WDBC() Set[[]float64, int] {
	credit := uciCredit("W. Wolberg, W. N. Street, O. Mangasarian (1995)", "10.24432/C5DW2B")
	return builtIn[[]float64, int]("Wisconsin diagnostic breast cancer", wdbcCSV, credit)
}

// Digits returns 1,797 handwritten digits as 8×8 pictures, row by row, with
// pixels from 0 to 16. Three of the pixels are constant.
//
// Data: E. Alpaydin, C. Kaynak (1998);
// doi:10.24432/C50P49; CC BY 4.0.
func Digits() Set[[]float64, int] {
	credit := uciCredit("E. Alpaydin, C. Kaynak (1998)", "10.24432/C50P49")
	return builtIn[[]float64, int]("Digits", digitsCSV, credit)
}

// Sonar returns 208 echoes from a mine or a rock, with the energy in 60
// frequency bands.
//
// Data: R. P. Gorman, T. Sejnowski (1988);
// doi:10.24432/C5T01Q; CC BY 4.0.
func Sonar() Set[[]float64, int] {
	credit := uciCredit("R. P. Gorman, T. Sejnowski (1988)", "10.24432/C5T01Q")
	return builtIn[[]float64, int]("Sonar", sonarCSV, credit)
}

// Ionosphere returns 351 radar returns, good or bad, with 34 features, one of
// them constant.
//
// Data: V. Sigillito, S. Wing, L. Hutton, K. Baker (1989);
// doi:10.24432/C5W01B; CC BY 4.0.
func Ionosphere() Set[[]float64, int] {
	credit := uciCredit("V. Sigillito, S. Wing, L. Hutton, K. Baker (1989)", "10.24432/C5W01B")
	return builtIn[[]float64, int]("Ionosphere", ionosphereCSV, credit)
}

// Promoters returns 106 DNA sequences of 57 letters, half of them promoters.
// Many of the others overlap each other, so cross-validation on them is optimistic.
//
// Data: C. Harley, R. Reynolds, M. Noordewier, G. Towell, J. Shavlik (1990);
// doi:10.24432/C5S01D; CC BY 4.0.
func Promoters() Set[string, int] {
	credit := uciCredit("C. Harley, R. Reynolds, M. Noordewier, G. Towell, J. Shavlik (1990)", "10.24432/C5S01D")
	return builtIn[string, int]("Promoters", promotersCSV, credit)
}

// Mcycle returns a regression set: 133 readings of the head's acceleration, in
// g, against the time in milliseconds after a simulated motorcycle crash. Some
// times are repeated.
//
// Data: B. W. Silverman (1985), from the R package MASS.
func Mcycle() Set[[]float64, float64] {
	credit := "Data: B. W. Silverman (1985), from the R package MASS."
	return builtIn[[]float64, float64]("Motorcycle crash", mcycleCSV, credit)
}

// MaunaLoa returns a regression set: the carbon dioxide in the air at Mauna Loa, in parts per
// million, for 521 months from March 1958 to December 2001. Its one feature is the time,
// year + month/12, where January is month 1. Five months are missing.
//
// Data: C. D. Keeling and T. P. Whorf, Mauna Loa Observatory; public domain.
func MaunaLoa() Set[[]float64, float64] {
	credit := "Data: C. D. Keeling and T. P. Whorf, Mauna Loa Observatory; public domain."
	s := builtIn[[]float64, float64]("Mauna Loa CO₂", co2CSV, credit)
	s.Features = []string{"year"}
	for i, date := range s.X {
		s.X[i] = []float64{date[0] + date[1]/12}
	}
	return s
}

// uciCredit returns the credit for a set from the UCI Machine Learning Repository.
func uciCredit(authors, doi string) string {
	return "Data: " + authors + "; UCI Machine Learning Repository, doi:" + doi +
		"; CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"
}

// builtIn parses an embedded file afresh, so that the caller may change the result.
// The file is plain CSV, with a header and the label last.
// It panics if the file is damaged, so any test that uses the set notices.
func builtIn[T, Y any](name, text, credit string) Set[T, Y] {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	header := strings.Split(lines[0], ",")
	width := len(header) - 1
	s := Set[T, Y]{Name: name, Credit: credit, Features: header[:width:width], Target: header[width]}
	var labels []string
	for i, line := range lines[1:] {
		row := embeddedRow{set: name, line: i + 2}
		cells := strings.Split(line, ",")
		if len(cells) != len(header) {
			row.fail(fmt.Sprintf("it has %d cells, but the header has %d", len(cells), len(header)))
		}
		labels = append(labels, cells[width])
		switch X := any(&s.X).(type) {
		case *[]string:
			*X = append(*X, cells[0])
		case *[][]float64:
			*X = append(*X, row.numbers(cells[:width]))
		}
		if y, ok := any(&s.Y).(*[]float64); ok {
			*y = append(*y, row.numbers(cells[width:])...)
		}
	}
	if y, ok := any(&s.Y).(*[]int); ok {
		s.Classes = seq.Distinct(labels)
		for _, label := range labels {
			*y = append(*y, slices.Index(s.Classes, label))
		}
	}
	return s
}

// embeddedRow is a place in an embedded file, for error messages.
type embeddedRow struct {
	set  string
	line int // counted from 1
}

// numbers parses cells of the row, and panics if one is not a finite number.
func (r embeddedRow) numbers(cells []string) []float64 {
	x := make([]float64, len(cells))
	for j, cell := range cells {
		v, err := strconv.ParseFloat(cell, 64)
		if err != nil || notFinite(v) {
			r.fail(fmt.Sprintf("%q is not a finite number", cell))
		}
		x[j] = v
	}
	return x
}

func (r embeddedRow) fail(cause string) {
	failf("the built-in set %s is damaged: line %d: %s; restore its file in datasets/data", r.set, r.line, cause)
}
