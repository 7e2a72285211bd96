package snapshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// An AttachmentKind says what an attachment is for. Its value is stored format.
type AttachmentKind string

// An Attachment is a file that a site publishes besides its pages. It is never changed.
type Attachment struct {
	Kind AttachmentKind
	// Group names the whole that it is part of, such as an example, and Name is its own within that.
	Group, Name string
	// Path is the source file, from the project's root.
	Path string
	// Data is the file's bytes, with "\n" line ends if it is text.
	Data string

	sum [sha256.Size]byte
}

// SHA256 is the hash of Data.
func (a *Attachment) SHA256() string { return hex.EncodeToString(a.sum[:]) }

// Attachments returns those of one kind that the edition's site has, by group and name.
func (e *Edition) Attachments(kind AttachmentKind) []*Attachment {
	all := e.addresses.attachments
	start := slices.IndexFunc(all, func(a *Attachment) bool { return a.Kind == kind })
	if start < 0 {
		return nil
	}
	end := start
	for end < len(all) && all[end].Kind == kind {
		end++
	}
	return all[start:end:end]
}

// gatherers each find the attachments of one kind.
var gatherers = []func(*gathering){
	gatherExamples,
	gatherSpecs,
	gatherLookupFiles,
	gatherSkills,
}

// A gathering finds a site's attachments, once its pages have their places and before they are parsed.
type gathering struct {
	tree  *source.Tree
	table *addresses
	// contents are all of the site's Markdown files, pages or not.
	contents []*content
	// knownSpecs are those of the previous build, and usedSpecs of this one so far.
	knownSpecs, usedSpecs specFiles
	files                 []string // that may be pages

	inputs   []source.Input
	problems []text.Problem
}

func (g *gathering) run() {
	for _, gather := range gatherers {
		gather(g)
	}
	slices.SortFunc(g.table.attachments, func(a, b *Attachment) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name))
	})
}

// read returns a file as an attachment has it, under the rules for what an include may reach.
func (g *gathering) read(name string) (string, error) {
	if g.table.withholds(name) {
		return "", errWithheld
	}
	data, input, err := g.tree.Read(name)
	switch target := input.Target(); {
	case err != nil:
	case g.table.withholds(target), markdown.IsFileName(target) && markdown.Open(target, data).Meta.Draft():
		return "", errWithheld
	}
	if g.inputs = append(g.inputs, input); err != nil {
		return "", err
	}
	if !text.IsText(data) {
		return string(data), nil
	}
	return text.Decode(data), nil
}

func (g *gathering) attach(a Attachment) {
	a.sum = sha256.Sum256([]byte(a.Data))
	g.table.attachments = append(g.table.attachments, &a)
}

// misconfigured reports a fault at a key of docent.yaml, for the doctor check of that kind.
func (g *gathering) misconfigured(kind, key, format string, values ...any) {
	s := g.table.site
	g.problems = append(g.problems, text.Problem{Path: s.ConfigPath, Line: s.Config.Line(key), Kind: kind, Message: fmt.Sprintf(format, values...)})
}
