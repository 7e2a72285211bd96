package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// An Amendment keeps a site's navigation and redirects in step with its pages.
type Amendment struct {
	// Changes are to settings and to the front matter of pages, a moved one
	// too. Each has the whole file, made from the tree that was given.
	Changes []source.Change
	// ByHand says exactly what is left to do, as where a setting is JavaScript.
	ByHand []string
}

// A Move takes a page from one file to another. Addresses are below Base and unescaped.
type Move struct {
	From, To               string
	FromAddress, ToAddress string

	// removed is set if the page is gone, and To is another that takes its readers, at anchor.
	removed bool
	anchor  string
}

// A Place is where a page goes in the navigation.
type Place struct {
	File, Address string
	// Group is a path of labels, "A > B", or the end of one. Without After, the page goes last in it.
	Group string
	// After is the file of the page that it follows.
	After, AfterAddress string
	Label               string
}

// An amendable is the part of a generator that writes. It reads the files of
// the amender's tree, and changes nothing in the generator.
type amendable interface {
	// moveEntries makes the navigation follow a page that has moved or gone.
	moveEntries(a *amender, m Move)
	placeEntry(a *amender, p Place) error
	// keepAddresses makes a page's old addresses lead to its new one.
	keepAddresses(a *amender, m Move)
	// amends reports whether those may change a file that is no page.
	amends(tree *source.Tree, file string) bool
}

func (defaults) moveEntries(*amender, Move)       {}
func (defaults) amends(*source.Tree, string) bool { return false }

// MovePage makes navigation entries and redirects follow a page, and redirects
// its old address. The tree has the page at To, and s is the site from before.
func (s *Site) MovePage(tree *source.Tree, m Move) (Amendment, error) {
	return s.follow(tree, m)
}

// RemovePage takes a page that the tree no longer has out of the navigation.
// Its addresses lead to To if there is one, which may have an anchor.
func (s *Site) RemovePage(tree *source.Tree, m Move) (Amendment, error) {
	address, anchor, _ := strings.Cut(m.ToAddress, "#")
	if file, own, cut := strings.Cut(m.To, "#"); cut && !tree.Has(m.To) {
		m.To, anchor = file, cmp.Or(anchor, own)
	}
	if m.To == m.From {
		return Amendment{}, text.Problem{Path: m.From, Message: "a page cannot redirect to itself; name another page"}
	}
	if m.ToAddress, m.removed = address, true; anchor != "" {
		m.anchor = "#" + text.EscapePath(anchor)
	}
	return s.follow(tree, m)
}

func (s *Site) follow(tree *source.Tree, m Move) (Amendment, error) {
	a := s.newAmender(tree)
	s.generator.moveEntries(a, m)
	if m.FromAddress != "" {
		s.generator.keepAddresses(a, m)
	}
	amendment, err := a.finish()
	for i, change := range amendment.Changes {
		if change.Path == m.To && !m.removed {
			amendment.Changes[i].MovedFrom = m.From
		}
	}
	return amendment, err
}

// PlacePage puts a page in the navigation, or moves the entry that it has.
func (s *Site) PlacePage(tree *source.Tree, p Place) (Amendment, error) {
	if p.After == p.File {
		return Amendment{}, text.Problem{Path: p.File, Message: "a page cannot come after itself; name the page that comes before it"}
	}
	p.Group, p.Label = text.OneLine(p.Group), text.OneLine(p.Label)
	a := s.newAmender(tree)
	a.fail(s.generator.placeEntry(a, p))
	return a.finish()
}

// NavigationMakesPages reports whether a file is a page only once the navigation lists it.
func (s *Site) NavigationMakesPages() bool { return s.Generator == mdbookKind.name }

// IsSetting reports whether a file is one that an Amendment may change, other than a page.
func (s *Site) IsSetting(tree *source.Tree, name string) bool {
	return name == s.configFile() || s.generator.amends(tree, name)
}

// AppendToConfig adds an item to a list of docent.yaml. It makes the file
// where there is none, in a place that changes nothing else about the site.
func (s *Site) AppendToConfig(tree *source.Tree, list string, item *amend.Node) (Amendment, error) {
	a := s.newAmender(tree)
	if !s.mayHaveConfig(tree) {
		return Amendment{}, text.Problem{Path: s.configFile(), Message: "making it would publish what the docent.yaml above it excludes; make it by hand, with those exclusions"}
	}
	a.config().Append(item, list)
	return a.finish()
}

// configFile returns where docent.yaml is, or would be made.
func (s *Site) configFile() string {
	return cmp.Or(s.ConfigPath, path.Join(s.dir, config.FileNames[0]))
}

// mayHaveConfig is false where a new docent.yaml would hide one above, whose exclusions hold.
func (s *Site) mayHaveConfig(tree *source.Tree) bool {
	return s.ConfigPath != "" || s.dir != tree.Dir || len(s.exclude) == 0
}

// An amender collects the edits of one Amendment. The first failure is kept,
// and a file that could not be opened reads as empty.
type amender struct {
	site      *Site
	tree      *source.Tree
	documents map[string]*amend.Document
	// texts are the new contents of files that have no Document.
	texts  map[string]string
	byHand []string
	err    error
}

func (s *Site) newAmender(tree *source.Tree) *amender {
	return &amender{site: s, tree: tree, documents: map[string]*amend.Document{}, texts: map[string]string{}}
}

func (a *amender) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *amender) tell(format string, args ...any) {
	if instruction := fmt.Sprintf(format, args...); !slices.Contains(a.byHand, instruction) {
		a.byHand = append(a.byHand, instruction)
	}
}

// read returns the stored bytes of a file, and none if it is missing.
func (a *amender) read(name string) []byte {
	data, _, err := a.tree.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.fail(text.Problem{Path: name, Message: fmt.Sprintf("it cannot be edited, because %v; make this change by hand", err)})
	}
	return data
}

func (a *amender) open(name string, parse func(string, []byte) (*amend.Document, error)) *amend.Node {
	if a.documents[name] == nil {
		document, err := parse(name, a.read(name))
		if a.fail(err); err != nil {
			return nil
		}
		a.documents[name] = document
	}
	return a.documents[name].Root
}

func (a *amender) settings(name string) *amend.Node    { return a.open(name, amend.Open) }
func (a *amender) frontMatter(name string) *amend.Node { return a.open(name, amend.OpenFrontMatter) }
func (a *amender) config() *amend.Node                 { return a.settings(a.site.configFile()) }

// page reads a page's front matter as the tree has it.
func (a *amender) page(name string) *markdown.File {
	data, _, _ := a.tree.Read(name) // one that cannot be read has none
	return new(markdown.Open(name, data))
}

// title returns a page's title.
func (a *amender) title(name string) string {
	return cmp.Or(markdown.Title(*a.page(name), a.site.Dialect), titleFromPath(source.Rel(name, a.site.Root)))
}

func (a *amender) changes() (changes []source.Change) {
	edited := map[string][]byte{}
	for name, content := range a.texts {
		edited[name] = []byte(content)
	}
	for _, name := range slices.Sorted(maps.Keys(a.documents)) {
		data, err := a.documents[name].Bytes()
		a.fail(err)
		edited[name] = data
	}
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		old, in, _ := a.tree.Read(name) // it was read to be edited
		if bytes.Equal(old, edited[name]) {
			continue
		}
		if in.Target() != "" && in.Target() != name {
			a.fail(text.Problem{Path: name, Message: "it is reached through a symbolic link, which edits do not follow; change " + in.Target() + " by hand"})
		}
		if name == a.site.configFile() && a.err == nil {
			_, err := config.Parse(name, text.Decode(edited[name]))
			a.fail(err)
		}
		changes = append(changes, source.Change{Path: name, Data: edited[name]})
	}
	return changes
}

func (a *amender) finish() (Amendment, error) {
	changes := a.changes()
	if a.err != nil {
		return Amendment{}, a.err
	}
	return Amendment{changes, a.byHand}, nil
}
