package datasets

import (
	"fmt"
	"strings"
)

// decimalEvidence gathers what a file's numbers say about its decimal mark.
type decimalEvidence struct {
	// These are numbers under one mark only.
	point sighting // such as 1.5 or 1,234,567
	comma sighting // such as 1,5

	// This needs a decimal comma too, but may be no number at all, such as 192.168.100.200.
	dotted sighting

	// These are numbers under either mark.
	eitherPoint sighting // such as 1.234
	eitherComma sighting // such as 1,234
}

// showsPoint reports whether more numbers with a decimal point would add nothing.
func (e *decimalEvidence) showsPoint() bool { return e.point.count > 1 }

// observe takes note of one cell.
func (e *decimalEvidence) observe(text string, line int) {
	// Parsing twice is slow, so skip the cells that can show nothing new.
	hasPoint := strings.Contains(text, ".")
	hasComma := strings.Contains(text, ",")
	if !hasPoint && (!hasComma || e.comma.count > 1) || !hasComma && e.showsPoint() {
		return
	}
	number, _ := cutUnit(text)
	_, withPoint := parseNumber(number, '.')
	_, withComma := parseNumber(number, ',')
	switch {
	case withPoint && withComma && hasComma:
		e.eitherComma.add(line, text)
	case withPoint && withComma:
		e.eitherPoint.add(line, text)
	case withPoint:
		e.point.add(line, text)
	case withComma && hasComma:
		e.comma.add(line, text)
	case withComma:
		e.dotted.add(line, text)
	}
}

func (e *decimalEvidence) merge(later decimalEvidence) {
	e.point.merge(later.point)
	e.comma.merge(later.comma)
	e.dotted.merge(later.dotted)
	e.eitherPoint.merge(later.eitherPoint)
	e.eitherComma.merge(later.eitherComma)
}

// decide returns the decimal mark. trainingMark is that of the training file, or 0 if there is none.
func (e *decimalEvidence) decide(separator, trainingMark rune) (rune, error) {
	doubtful := e.eitherComma
	doubtful.merge(e.eitherPoint)
	question := fmt.Errorf("%s could have decimals or grouped thousands; say which with Decimal('.') or Decimal(',')",
		doubtful)

	// One cell may be a slip, so it cannot turn several others into thousands.
	switch {
	case e.point.count > 0 && e.comma.count > 0:
		return 0, fmt.Errorf("the numbers mix decimal marks: %s, but %s; mend the file so that it uses one",
			e.point, e.comma)
	case e.comma.count == 1 && e.eitherPoint.count > 1, e.point.count == 1 && e.eitherComma.count > 1:
		return 0, question
	case e.comma.count > 0:
		return ',', nil
	case e.point.count > 0:
		return '.', nil
	case doubtful.count == 0 && e.dotted.count > 0 && separator != ',':
		return ',', nil
	case doubtful.count == 0:
		return '.', nil
	case trainingMark != 0:
		return trainingMark, nil
	case separator != ';' && e.eitherComma.count == 0:
		// 1.234 is taken as a decimal, except beside semicolons, which usually go with decimal commas.
		return '.', nil
	}
	return 0, question
}
