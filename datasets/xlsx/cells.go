package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/kernelbook/kernelbook/internal/formats"
)

// A sheet stores dates, times and percentages as plain numbers. Only a cell's number format tells them apart.

// meaning is what a number format makes of a number.
type meaning int

const (
	plain meaning = iota
	percentage
	date
	timeOfDay
)

// speller writes a sheet's stored values as a CSV file would have them.
type speller struct {
	book     *excelize.File
	sheet    string
	options  formats.Options
	from1904 bool            // dates count from 1904, as on old Macs
	meanings map[int]meaning // by style
}

func newSpeller(book *excelize.File, sheet string, options formats.Options) (*speller, error) {
	properties, err := book.GetWorkbookProps()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	return &speller{book: book, sheet: sheet, options: options, from1904: from1904, meanings: map[int]meaning{}}, err
}

// spell returns the text for the stored value in row i and column j, which count from 0.
func (s *speller) spell(stored string, i, j int) (string, error) {
	v, err := strconv.ParseFloat(stored, 64)
	isNumber := err == nil
	if !isNumber {
		return stored, nil
	}
	address, err := excelize.CoordinatesToCellName(j+1, i+1)
	if err != nil {
		return "", err
	}
	kind, err := s.book.GetCellType(s.sheet, address)
	if kind == excelize.CellTypeBool {
		return strings.ToUpper(strconv.FormatBool(v != 0)), nil
	}
	if err != nil || kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset {
		return stored, err // text, such as the code 007
	}
	m, err := s.meaningAt(address)
	if err != nil {
		return "", err
	}
	switch {
	case m == percentage:
		// Moving the point keeps the digits, which multiplying by 100 need not.
		v, err = strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e2", 64)
		return s.options.Number(v) + "%", err
	case m == timeOfDay && 0 <= v && v < 1:
		return time.Time{}.Add(sinceMidnight(v)).Format("15:04:05.999"), nil
	case m == date && v >= 0:
		// excelize rounds to whole seconds, so it is given only the day.
		day, err := excelize.ExcelDateToTime(math.Floor(v), s.from1904)
		text := day.Add(sinceMidnight(v)).Format("2006-01-02T15:04:05.999")
		return strings.TrimSuffix(text, "T00:00:00"), err
	}
	return s.options.Number(v), nil
}

// sinceMidnight returns the fraction of a number of days, to the millisecond that Excel keeps.
func sinceMidnight(days float64) time.Duration {
	return time.Duration((days - math.Floor(days)) * float64(24*time.Hour)).Round(time.Millisecond)
}

func (s *speller) meaningAt(address string) (meaning, error) {
	id, err := s.book.GetCellStyle(s.sheet, address)
	m, isKnown := s.meanings[id]
	if err != nil || isKnown || id == 0 {
		return m, err
	}
	style, err := s.book.GetStyle(id)
	if err != nil {
		return plain, err
	}
	m = builtInMeaning(style.NumFmt)
	if style.CustomNumFmt != nil {
		m = customMeaning(*style.CustomNumFmt)
	}
	s.meanings[id] = m
	return m, nil
}

// builtInMeaning knows the formats that a workbook names only by a number. Those from 27 to 36
// and from 50 to 58 are East Asian.
func builtInMeaning(id int) meaning {
	switch {
	case id == 9, id == 10:
		return percentage
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return timeOfDay
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return date
	}
	return plain
}

// customMeaning reads a format's code, such as "yyyy-mm-dd" or "0.0%". A duration is a plain number of days.
func customMeaning(code string) meaning {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return plain
	}
	var letters string
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypePercent:
			return percentage
		case nfp.TokenTypeElapsedDateTimes:
			return plain
		case nfp.TokenTypeDateTimes:
			letters += strings.ToLower(token.TValue)
		}
	}
	switch {
	case letters == "":
		return plain
	case strings.ContainsAny(letters, "hs") && !strings.ContainsAny(letters, "dy"):
		return timeOfDay
	}
	return date
}
