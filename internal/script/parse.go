package script

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// esbuild, which strips types and JSX, has no bound on nesting. The first of
// these keeps it within its stack, and the second keeps it quick.
const (
	maxTypedBytes = 128 << 10
	maxOpenTokens = 3000
)

func parseFile(name, content string) (*js.AST, error) {
	loader := api.LoaderJSX
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".ts", ".mts", ".cts":
		loader = api.LoaderTS
	case ".tsx":
		loader = api.LoaderTSX
	case ".json":
		return parseJavaScript("module.exports = " + content)
	default:
		if tree, err := parseJavaScript(content); err == nil {
			return tree, nil
		}
	}
	if len(content) > maxTypedBytes {
		return nil, fmt.Errorf("it is not plain JavaScript and is larger than %d KB", maxTypedBytes>>10)
	}
	if nestsTooDeeply(content) {
		return nil, errors.New("its expressions are nested too deeply")
	}
	plain := api.Transform(content, api.TransformOptions{Loader: loader, Target: api.ES2022, LogLevel: api.LogLevelSilent, MinifyWhitespace: true})
	if len(plain.Errors) == 0 {
		return parseJavaScript(string(plain.Code))
	}
	first := plain.Errors[0]
	if first.Location == nil {
		return nil, errors.New(first.Text)
	}
	return nil, fmt.Errorf("line %d: %s", first.Location.Line, first.Text)
}

func parseJavaScript(code string) (*js.AST, error) {
	tree, err := js.Parse(parse.NewInputString(code), js.Options{})
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		return nil, fmt.Errorf("line %d: %s", syntax.Line, syntax.Message)
	}
	return tree, err
}

// nestsTooDeeply counts the operators and brackets that are open at each point.
func nestsTooDeeply(code string) bool {
	input := parse.NewInputString(code)
	lexer := js.NewLexer(input)
	open, starts := 0, []int{0}
	// After an error at the very end, the lexer must not be asked again.
	for tokens := 0; tokens < len(code) && input.Offset() < len(code); tokens++ {
		switch token, _ := lexer.Next(); {
		case token == js.OpenBraceToken || token == js.OpenBracketToken || token == js.OpenParenToken:
			open++
			starts = append(starts, open)
		case token == js.CloseBraceToken || token == js.CloseBracketToken || token == js.CloseParenToken:
			open, starts = max(starts[len(starts)-1]-1, 0), starts[:max(len(starts)-1, 1)]
		case token == js.CommaToken || token == js.SemicolonToken || token == js.ConstToken:
			open = starts[len(starts)-1]
		case js.IsPunctuator(token):
			open++
		}
		if open > maxOpenTokens {
			return true
		}
	}
	return false
}
