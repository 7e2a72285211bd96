package markdown

import (
	"crypto/sha256"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/text"
)

// A File is a source file whose front matter has been read. That is enough
// to place it in a site, which its links need before the body is parsed.
type File struct {
	Path     string
	SHA256   [sha256.Size]byte // of the stored bytes
	Meta     FrontMatter
	Problems []text.Problem
	Silences []Silence
	// Imports are the Markdown files that its import lines name, as written.
	Imports []string
	// Reference is the Markdown of the API operation or schema that the front matter names. It ends the page.
	Reference string

	head      string // what precedes the body
	metaLine  int    // of the opening fence, if the nodes of Meta count their lines from it
	body      string
	endedBody string // body and a newline, in the same memory
	bodyLine  int
}

// IsFileName reports whether a file's name says that it is Markdown.
func IsFileName(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".mdown", ".mkd"}, strings.ToLower(path.Ext(name)))
}

// Open decodes a file and reads its front matter as well as it can be read.
func Open(path string, data []byte) File {
	f := File{Path: path, SHA256: sha256.Sum256(data), bodyLine: 1}
	ended := text.DecodeAndEnd(data)
	content := ended[:len(ended)-1]
	if at := strings.IndexByte(content, 0); at >= 0 {
		f.problem("", text.LineAt(content, at), "it has NUL bytes, which are dropped; save it as UTF-8 text")
		ended = strings.ReplaceAll(ended, "\x00", "")
		content = ended[:len(ended)-1]
	} else if at := strings.Index(content, "\uFFFD"); at >= 0 && !utf8.Valid(data) {
		f.problem("", text.LineAt(content, at), "it is not valid UTF-8, so some characters are lost; save it as UTF-8")
	}
	f.body = skipBlankLines(f.readFrontMatter(skipBlankLines(content), content))
	f.head = content[:len(content)-len(f.body)]
	f.endedBody = ended[len(f.head):]
	f.bodyLine, f.Silences = text.LineAt(content, len(f.head)), Silences(content)
	f.keepStrayDraft(content)
	for _, match := range markdownImports(f.body) {
		f.Imports = append(f.Imports, strings.Clone(match[1]))
	}
	return f
}

var importLine = regexp.MustCompile(`(?m)^import [^'"]+['"]([^'"\n]+\.mdx?)['"]`)

// markdownImports looks at a body that opens with imports, up to its first code block.
func markdownImports(body string) [][]string {
	if !strings.HasPrefix(body, "import ") {
		return nil
	}
	head, _, _ := strings.Cut(body, "```")
	return importLine.FindAllStringSubmatch(head, -1)
}

// PlacedLike reports whether f has all that another file gives a site to place it by.
func (f File) PlacedLike(other File) bool {
	return f.Path == other.Path && slices.Equal(f.Imports, other.Imports) && reflect.DeepEqual(f.Meta, other.Meta)
}

// WithoutBody returns f less the text, which a parsed page no longer needs.
func (f File) WithoutBody() File {
	f.head, f.body, f.endedBody = "", "", ""
	return f
}

func (f *File) problem(kind string, line int, message string) {
	f.Problems = append(f.Problems, text.Problem{Path: f.Path, Line: line, Message: message, Kind: kind})
}
