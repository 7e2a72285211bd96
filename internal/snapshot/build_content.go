package snapshot

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A content is what was made of one file. Once built, it is never changed.
type content struct {
	input      source.Input
	file       markdown.File
	unreadable bool
	// fresh is set until the build that read the file has used its body.
	fresh bool

	doc *markdown.Document
	// replaced is the page's own text, where doc is an agent file's.
	replaced       *markdown.Document
	served, digest [sha256.Size]byte
	// From the front matter:
	keywords, declaredDescription string
	// What doc depends on besides the file and where its links lead:
	style     style
	includes  []include
	variables []variable
}

type style struct {
	dialect          markdown.Dialect
	title, agentFile string
	reference        string // see markdown.File
}

func read(tree *source.Tree, name string) *content {
	data, input, err := tree.Read(name)
	if err != nil {
		problem := text.Problem{Path: name, Message: fmt.Sprintf("it is not served: %v", err), Minor: source.Withholds(err)}
		return &content{input: input, unreadable: true, file: markdown.File{Path: name, Problems: []text.Problem{problem}}}
	}
	return &content{input: input, file: markdown.Open(name, data), fresh: true}
}

// parse returns a page's content: a known one if it would come out the same,
// else a new one.
func (b *Builder) parse(s surroundings) *content {
	c := s.page.content
	if !c.fresh {
		for _, known := range b.known[s.page.Path] {
			if known.doc != nil && known.file.SHA256 == c.file.SHA256 && (known == c || s.tree.Unchanged(known.input)) && s.agreesWith(known) {
				return known
			}
		}
		if c = read(s.tree, s.page.Path); c.file.SHA256 != s.page.content.file.SHA256 {
			// It changed this instant and may be a draft now; a reload follows.
			c.file, c.input = s.page.content.file, source.Input{Path: s.page.Path}
		}
	}
	r := &recorder{surroundings: s, content: c}
	c.style = s.style()
	c.file.Reference = c.style.reference
	c.doc = markdown.Parse(c.file, c.style.dialect, r)
	if c.style.agentFile != "" {
		r.useAgentFile()
	}
	c.file, c.fresh = c.file.WithoutBody(), false
	c.served, c.digest = hashDocument(c.doc)
	meta := c.file.Meta
	c.keywords = strings.Join(append(meta.Get("keywords").Strings(), meta.Get("tags").Strings()...), ", ")
	c.declaredDescription = meta.Get("description").String()
	return c
}

// useAgentFile serves the text that a site keeps for agents in place of the
// page's own. Links to the page's own anchors still lead to it.
func (r *recorder) useAgentFile() {
	c := r.content
	data, err := r.read(c.style.agentFile)
	file := markdown.Open(c.style.agentFile, data)
	if err != nil || file.Meta.Draft() {
		return
	}
	own := c.doc
	c.replaced = own
	file.Meta = c.file.Meta
	c.doc = markdown.Parse(file, c.style.dialect, r)
	c.doc.Title, c.doc.Description = own.Title, cmp.Or(own.Description, c.doc.Description)
	for _, section := range own.Sections {
		if !slices.ContainsFunc(c.doc.Sections, func(s markdown.Section) bool { return s.Anchor == section.Anchor }) {
			nearest, _ := c.doc.FindSection(section.Anchor)
			c.doc.Anchors = append(c.doc.Anchors, markdown.Anchor{Name: section.Anchor, Section: int32(nearest)})
		}
	}
}

var day = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

func (p *Page) fill(c *content) {
	meta := c.file.Meta
	p.content, p.Document, p.Stability = c, c.doc, text.Shorten(meta.Get("stability").String(), 40)
	for _, keys := range [][]string{{"lastmod"}, {"lastUpdated"}, {"last_update", "date"}, {"last_updated"}, {"last_modified_at"}, {"lastModified"}, {"updated"}} {
		if p.Changed == "" && meta.Exists() {
			p.Changed = day.FindString(meta.Get(keys...).String())
		}
	}
}
