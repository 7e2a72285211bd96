// Package amend edits YAML, JSON and TOML text in place. An edit replaces
// only the bytes of the value that it is about, so comments, layout, quoting
// and line ends stay. It counts only if the text then parses to exactly the
// value that was meant.
package amend

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/text"
)

type format uint8

const (
	yamlFormat format = iota
	jsonFormat
	tomlFormat
)

const byteOrderMark = "\uFEFF"

// A Document is a file that is being edited. After an edit fails the others
// do nothing, and Bytes says why.
type Document struct {
	Root *Node

	name   string
	format format
	// The file is before, text and after. Offsets are within text.
	before, text, after string
	newline             string
	original            []byte
	edited              bool
	err                 error
}

// Open parses a file in the format that its name shows, by default YAML. An
// empty file is an empty mapping. Errors are of type text.Problem.
func Open(name string, data []byte) (*Document, error) {
	d := newDocument(name, data)
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".jsonc":
		if d.format = jsonFormat; strings.TrimSpace(d.text) == "" {
			d.text = "{}" + d.newline
		}
	case ".toml":
		d.format = tomlFormat
	}
	return d, d.open()
}

var (
	openingFence = regexp.MustCompile(`^\s*(?:(---+)[ \t]*(?i:ya?ml|json|toml|[ \t]#[^\n]*)?|(\+\+\+))[ \t]*\r?\n`)
	closingFence = map[format]*regexp.Regexp{
		yamlFormat: regexp.MustCompile(`(?m)^(?:---+|\.\.\.)[ \t]*\r?$`),
		tomlFormat: regexp.MustCompile(`(?m)^\+\+\++[ \t]*\r?$`),
	}
	jsonOpening = regexp.MustCompile(`^\{\s*"[^"\n]*"\s*:`)
)

// OpenFrontMatter parses a page's front matter. A page without any gets it with the first edit.
func OpenFrontMatter(name string, data []byte) (*Document, error) {
	d := newDocument(name, data)
	page := d.text
	if fence := openingFence.FindStringSubmatch(page); fence != nil {
		if fence[2] != "" {
			d.format = tomlFormat
		}
		rest := page[len(fence[0]):]
		end := closingFence[d.format].FindStringIndex(rest)
		if end == nil {
			return nil, text.Problem{Path: name, Line: 1, Message: "the front matter is never closed; end it with a line of " + fence[1] + fence[2]}
		}
		d.before, d.text, d.after = d.before+fence[0], rest[:end[0]], rest[end[0]:]
	} else if jsonOpening.MatchString(page) {
		end := jsonLength(page)
		d.format, d.text, d.after = jsonFormat, page[:end], page[end:]
	} else {
		d.before, d.text, d.after = d.before+"---"+d.newline, "", "---"+d.newline+d.newline+page
	}
	if err := d.open(); err != nil {
		return nil, err
	}
	if d.Root.Kind != Map {
		return nil, text.Problem{Path: name, Line: 1, Message: `the front matter has no keys; write lines of the form "key: value"`}
	}
	return d, nil
}

func newDocument(name string, data []byte) *Document {
	d := &Document{name: name, original: data, text: string(data), newline: Newline(string(data))}
	if rest, marked := strings.CutPrefix(d.text, byteOrderMark); marked {
		d.before, d.text = byteOrderMark, rest
	}
	return d
}

// Newline returns the line end that a text uses first.
func Newline(s string) string {
	if i := strings.IndexByte(s, '\n'); i > 0 && s[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) open() (err error) {
	if !utf8.Valid(d.original) {
		return text.Problem{Path: d.name, Message: "it is not UTF-8, so an edit would damage it; save it as UTF-8"}
	}
	if d.Root, err = d.parse(d.text); err != nil {
		return text.Problem{Path: d.name, Message: fmt.Sprintf("it cannot be edited, because it does not parse (%v); correct it first", err)}
	}
	for node := range d.Root.All() {
		node.doc = d
	}
	return nil
}

var errLayout = errors.New("its layout is not understood")

func (d *Document) parse(s string) (*Node, error) {
	switch d.format {
	case jsonFormat:
		return parseJSON(s)
	case tomlFormat:
		return parseTOML(s)
	}
	return parseYAML(s)
}

// Bytes returns the file as it is now, or the reason that an edit failed.
func (d *Document) Bytes() ([]byte, error) {
	switch {
	case d.err != nil:
		return nil, d.err
	case !d.edited:
		return d.original, nil
	}
	return []byte(d.before + d.text + d.after), nil
}

// A splice replaces some bytes. Its lines end in "\n" whatever the file has.
type splice struct {
	start, end int
	text       string
}

// apply makes splices, which are in order, after the tree has been changed to
// what they should give. at is where to report that they do not.
func (d *Document) apply(at int, splices []splice) {
	var edited strings.Builder
	done := 0
	for _, s := range splices {
		if s.start < done || s.end < s.start {
			d.refuse(at)
			return
		}
		edited.WriteString(d.text[done:s.start] + strings.ReplaceAll(s.text, "\n", d.newline))
		done = s.end
	}
	edited.WriteString(d.text[done:])
	parsed, err := d.parse(edited.String())
	if err != nil || !d.adopt(d.Root, parsed) {
		d.refuse(at)
		return
	}
	d.text, d.edited = edited.String(), true
}

func (d *Document) refuse(at int) {
	d.err = text.Problem{
		Path: d.name, Line: 1 + strings.Count(d.before+d.text[:at], "\n"),
		Message: "this entry is written in a way that cannot be edited safely, such as with an anchor or a tag; write it plainly, or change it by hand",
	}
}

// adopt gives a tree the places of a parsed one, and reports whether they have the same values.
func (d *Document) adopt(meant, parsed *Node) bool {
	if meant.Kind != parsed.Kind || meant.text != parsed.text || len(meant.Children) != len(parsed.Children) {
		return false
	}
	if meant.doc, meant.place = d, parsed.place; d.format == tomlFormat && meant.Kind == Map {
		// A new key goes above the tables that its own table holds.
		order := make(map[string]int, len(parsed.Children))
		for i, child := range parsed.Children {
			order[child.Key] = i
		}
		slices.SortStableFunc(meant.Children, func(a, b *Node) int { return order[a.Key] - order[b.Key] })
	}
	for i, child := range meant.Children {
		if child.Key != parsed.Children[i].Key || !d.adopt(child, parsed.Children[i]) {
			return false
		}
	}
	return true
}
