package handouts

import (
	"cmp"
	"html"
	"strings"

	"github.com/alecthomas/chroma/v2"
	highlight "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
)

var formatter = highlight.New(highlight.WithClasses(true), highlight.TabWidth(4))

// highlighted returns source code as HTML. A language that is not known stays plain.
func highlighted(language, source string) string {
	lexer := cmp.Or(lexers.Get(language), lexers.Fallback)
	var b strings.Builder
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, source)
	if err != nil || formatter.Format(&b, styles.Get("github"), tokens) != nil {
		return preformatted(source)
	}
	return b.String()
}

func preformatted(text string) string { return "<pre>" + html.EscapeString(text) + "</pre>" }

// codeStyle returns the colours of code, for a light page and for a dark one.
func codeStyle() string {
	var b strings.Builder
	for _, theme := range [][2]string{
		{"print, (prefers-color-scheme: light)", "github"},
		{"screen and (prefers-color-scheme: dark)", "github-dark"},
	} {
		b.WriteString("@media " + theme[0] + " {\n")
		_ = formatter.WriteCSS(&b, styles.Get(theme[1])) // a Builder cannot fail
		b.WriteString("}\n")
	}
	// Chroma names the theme in each rule, and one marked-up text must serve for both.
	return strings.NewReplacer(".chroma.light", ".chroma", ".chroma.dark", ".chroma").Replace(b.String())
}
