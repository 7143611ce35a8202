package handouts

import (
	"io"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// writeCode writes source as highlighted HTML. What is not Go stays plain.
func writeCode(w io.Writer, language, source string) error {
	lexer := lexers.Fallback
	if strings.EqualFold(language, "go") {
		lexer = lexers.Get("go")
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, source)
	if err != nil {
		return err
	}
	return formatter.Format(w, styles.Get("github"), tokens)
}

// fencedCode is a goldmark extension that sets fenced blocks as code cells are set.
type fencedCode struct{}

func (fencedCode) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, writeFenced)
}

func writeFenced(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	block := node.(*ast.FencedCodeBlock)
	return ast.WalkContinue, writeCode(w, string(block.Language(source)), string(block.Lines().Value(source)))
}
