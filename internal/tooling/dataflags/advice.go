package dataflags

import (
	"regexp"
	"strings"
)

// flagOfOption gives the flag that does the work of each option that a reader's error may advise.
var flagOfOption = map[string]string{
	"Arrays": "array", "Dates": "dates", "Decimal": "decimal", "DropMissing": "drop-missing", "Encoding": "encoding",
	"FillMean": "fill-mean", "Format": "format", "Header": "header", "Ignore": "ignore", "IndexBase": "index-base",
	"Label": "label", "Missing": "missing", "OneHot": "one-hot", "Quotes": "quotes", "Separator": "separator",
	"Sheet": "sheet", "SkipLast": "skip-last", "SkipLines": "skip-lines",
}

// quotationOrOption matches a quoted text, which is the user's and must stay as it is; or else a
// capitalised word, and any one argument after it.
var quotationOrOption = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b([A-Z][A-Za-z]+)\b(?:\(("(?:[^"\\]|\\.)*"|'.'|\w*)\))?`)

// Advise rewrites the options in a reader's message as flags, where has reports that the command has them.
// path is that of the data file.
func Advise(message, path string, has func(flag string) bool) string {
	rest, namesFile := strings.CutPrefix(message, path+": ")
	if !namesFile && strings.Contains(message, path+":") { // it is the system's, such as "open x: no such file"
		return message
	}
	rewritten := quotationOrOption.ReplaceAllStringFunc(rest, func(found string) string {
		parts := quotationOrOption.FindStringSubmatch(found)
		flag, argument := flagOfOption[parts[1]], parts[2]
		if flag == "" || !has(flag) {
			return found
		}
		switch {
		case argument == "true":
			argument = "yes"
		case argument == "false":
			argument = "no"
		case found == "Missing()":
			argument = `""`
		}
		return strings.TrimSpace("-" + flag + " " + argument)
	})
	return message[:len(message)-len(rest)] + rewritten
}
