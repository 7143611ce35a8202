package grade

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/kernelbook/kernelbook/internal/atomicfile"
)

// writeMarks writes a row for each submission. A mark that a person must give is left empty.
func (c *Class) writeMarks(path string) error {
	header := []string{"student"}
	for _, e := range c.assignment.exercises {
		how := ""
		if e.ByHand {
			how = " by hand"
		}
		header = append(header, asText(fmt.Sprintf("%s (%s%s)", e.Label, number(e.Points), how)))
	}
	most := number(c.assignment.checkedPoints())
	header = append(header, "checked total ("+most+")", "feedback", "notes")

	rows := [][]string{header}
	for _, s := range c.submissions {
		marks := make([]string, len(c.assignment.exercises))
		for i, a := range s.Answers {
			if !a.Exercise.ByHand {
				marks[i] = number(a.Points())
			}
		}
		total := number(s.Total())
		if s.Unread {
			total = ""
		}
		row := append([]string{asText(s.Name)}, marks...)
		rows = append(rows, append(row, total, feedbackName+"/"+s.Page, asText(strings.Join(s.Notes, " "))))
	}

	file := bytes.NewBufferString("\ufeff") // without this mark, Excel does not read UTF-8
	err := csv.NewWriter(file).WriteAll(rows)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, file.Bytes())
}

// formulaStart matches where a spreadsheet could see a formula: at the start of a field, or after
// a semicolon, at which some locales split fields.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// asText keeps a spreadsheet from taking text as a formula, or as several rows.
func asText(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	return formulaStart.ReplaceAllString(text, "$1'$2")
}
