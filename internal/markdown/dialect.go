package markdown

import "errors"

// A Dialect is the Markdown of one site.
type Dialect struct {
	// Anchors is nil for GitHub's rule.
	Anchors *AnchorRule
	Syntax  Syntax
	// Attributes is zero for a site that has only braces.
	Attributes Delimiters
}

// Syntax is a set of additions to CommonMark.
type Syntax uint32

// The additions. A file whose name ends in .mdx has MDX and ColonBlocks,
// whatever its site.
const (
	// MDX is imports and exports, components, {expressions} and {/* comments */}.
	// Indentation never means code.
	MDX Syntax = 1 << iota
	// Components are tags such as <Badge text="new"/> in otherwise plain
	// Markdown, with their <script setup> and <style> blocks.
	Components
	// ColonBlocks are ":::tip Title" … ":::", and "::: code-group".
	ColonBlocks
	// IndentedBlocks are `!!! note`, `??? note` and `=== "Tab"` with indented
	// bodies, "/// tip" … "///", and "::: module" for generated reference text.
	IndentedBlocks
	// ScissorIncludes are `--8<-- "file"`, "{* file *}" and "{! file !}".
	ScissorIncludes
	// ArrowIncludes are "<<< file" and "<!--@include: file-->".
	ArrowIncludes
	// HashIncludes are "{{#include file}}" and its relatives, and the hidden
	// lines of Rust code.
	HashIncludes
	// Shortcodes are "{{< name >}}" and "{{% name %}}".
	Shortcodes
	// Templates are "{% … %}" and "{{ … }}" that a build fills in.
	Templates
	// TermIDs gives the terms of definition lists ids, as headings have.
	TermIDs
	// TitleFences makes bare words after a fence's language its title.
	TitleFences
	// LabelIDs gives ids to the labels of tabs, accordions and updates.
	LabelIDs
)

// A Site is what a page needs to know of its surroundings.
type Site interface {
	// Resolve returns a link's target in a form that works outside the page.
	// The link is in the included file from or, if that is empty, in the page.
	Resolve(target, from string) string
	// DefaultTitle is the page's title if its text gives none.
	DefaultTitle() string
	// Include finds and reads a file. Its error says why not in words that
	// may be published; it is ErrBuilt if only a build makes the file.
	Include(Include) (path string, data []byte, err error)
	// Variable returns the value that the site gives "{{name}}".
	Variable(name string) (value string, ok bool)
}

// An Include is a request for another file.
type Include struct {
	// Syntax is the one addition that asks, since each has its own base folder.
	Syntax Syntax
	// From is the file that asks: the page's, or an included one.
	From string
	// Target is the path as written, less any query, region or line range.
	Target string
}

// A Refusal is an error of Include that has more to tell the author than may be published.
type Refusal struct {
	Public error
	// Advice gives the cause and then, after a semicolon, the remedy.
	Advice string
	// Minor is as in text.Problem.
	Minor bool
}

func (r Refusal) Error() string { return r.Public.Error() }
func (r Refusal) Unwrap() error { return r.Public }

// ErrBuilt says that a file exists only after the site is built.
var ErrBuilt = errors.New("only the site's build makes it")
