package datasets

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// This file reads the cells that stand for numbers: percentages, money, dates and times.

// unit is what a number was written with. Any other than these is a currency's symbol.
// A model's file stores them as they are spelt here.
type unit string

const (
	noUnit  unit = ""
	percent unit = "%"
	date    unit = "date"
	clock   unit = "time"
)

func (u unit) isMoney() bool { return u != noUnit && u != percent && u != date && u != clock }

// plural names a column's values.
func (u unit) plural() string {
	switch u {
	case noUnit:
		return "plain numbers"
	case percent:
		return "percentages"
	case date:
		return "dates"
	case clock:
		return "times of day"
	}
	return "amounts in " + string(u)
}

// meaning says what numbers those values become.
func (u unit) meaning() string {
	switch u {
	case percent:
		return "fractions, so that 7% is 0.07"
	case date:
		return "days since 1970-01-01 UTC"
	case clock:
		return "hours since midnight"
	}
	return "plain numbers"
}

// notation is how a file writes its numbers and dates.
type notation struct {
	decimal rune
	dates   string // the order of day, month and year, such as "dmy"; or "" if it was not given
}

// parse returns the number that a cell stands for.
func (n notation) parse(text string) (v float64, u unit, ok bool) {
	v, ok = parseNumber(text, n.decimal)
	const longestDate = 48
	if ok || len(text) > longestDate || !strings.ContainsAny(text, "0123456789-") {
		return v, noUnit, ok
	}
	number, u := cutUnit(text)
	if u == noUnit {
		return parseTime(strings.TrimSpace(text), n.dates)
	}
	v, ok = parseNumber(number, n.decimal)
	if ok && u == percent {
		// Moving the point gives the nearest number to 0.07, which dividing 7 by 100 need not.
		v, ok = parsePlain(strconv.FormatFloat(v, 'f', -1, 64) + "e-2")
	}
	return v, u, ok
}

// compactDate reads a date such as 20240229, which is one only if the order "ymd" was given.
func (n notation) compactDate(text string) (days float64, ok bool) {
	if n.dates != "ymd" || len(text) != 8 || text < "18" || text >= "22" {
		return 0, false
	}
	days, _, ok = parseTime(text[:4]+"-"+text[4:6]+"-"+text[6:], "")
	return days, ok
}

// quantityOf is parse, for when the file's notation is not known yet.
func quantityOf(text string) (v float64, u unit, ok bool) {
	v, u, ok = notation{decimal: '.', dates: "dmy"}.parse(text)
	if ok {
		return v, u, true
	}
	return notation{decimal: ',', dates: "mdy"}.parse(text)
}

// currencySymbol matches a symbol such as € or R$, and the spaces round it.
var currencySymbol = regexp.MustCompile(`\p{Zs}*([A-Z]{0,2}\p{Sc})\p{Zs}*`)

// cutUnit takes a percent sign or a currency's symbol off a number.
func cutUnit(text string) (number string, u unit) {
	text = strings.TrimSpace(text)
	number, isPercentage := strings.CutSuffix(text, "%")
	if isPercentage {
		return number, percent
	}
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") { // an accountant's minus sign
		number = "-" + text[1:len(text)-1]
	}
	at := currencySymbol.FindStringSubmatchIndex(number)
	if at == nil {
		return text, noUnit
	}
	before, symbol, after := number[:at[0]], number[at[2]:at[3]], number[at[1]:]
	if strings.Trim(before, "+-−") != "" && after != "" {
		return text, noUnit
	}
	if before == "" && after == "-" { // an accountant's zero
		after = "0"
	}
	return before + after, unit(strings.Clone(symbol))
}

// dateLayouts are those of package time, with a hyphen for any separator. Those under "" can be
// read in one way only. The others need the option Dates.
var dateLayouts = map[string][]string{
	"":    {"2006-1-2", "2006-01", "2006-Jan-2", "2-Jan-2006", "Jan-2-2006", "2-January-2006", "January-2-2006"},
	"dmy": {"2-1-2006", "2-1-06", "2-Jan-06"},
	"mdy": {"1-2-2006", "1-2-06", "Jan-2-06"},
	"ymd": {"06-1-2", "06-Jan-2"},
}

// clockLayouts are the times of day. Package time takes a fraction after any seconds.
var clockLayouts = []string{
	"15:04:05", "15:04", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00",
	"15:04:05 Z07:00", "15:04:05 Z0700", "15:04:05 UTC", "3:04 PM", "3:04:05 PM", "3:04 pm", "3:04:05 pm",
}

// parseTime reads a date, a time of day, or both. One without a zone is taken to be in UTC.
func parseTime(text, order string) (v float64, u unit, ok bool) {
	hours := 0.0
	beforeColon, _, hasClock := strings.Cut(text, ":")
	if hasClock {
		start := strings.LastIndexAny(beforeColon, "T ") + 1
		at, ok := parseByAny(clockLayouts, text[start:])
		if !ok {
			return 0, noUnit, false
		}
		hours = at.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)).Hours()
		if start == 0 {
			return hours, clock, true
		}
		text = text[:start-1]
	}

	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-/., ", r) })
	if len(fields) == 2 && !strings.ContainsAny(text, "-/") { // 2020,05 is no month
		return 0, noUnit, false
	}
	text = strings.Join(fields, "-")
	day, ok := parseByAny(dateLayouts[""], text)
	if !ok && order != "" {
		day, ok = parseByAny(dateLayouts[order], text)
	}
	const secondsPerDay = 24 * 60 * 60
	return float64(day.Unix()/secondsPerDay) + hours/24, date, ok
}

func parseByAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		t, err := time.Parse(layout, text)
		if err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
