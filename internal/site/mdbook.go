package site

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// mdbook is a book whose SUMMARY.md is both its navigation and its list of pages.
type mdbook struct {
	defaults
	dir          string
	readmeIsHome bool
	summaryFile  string
	summary      []*Node
	titles       map[string]string // by file
	first        string
}

var mdbookKind = kind{name: "mdbook", find: findMdBook, load: loadMdBook}

func findMdBook(tree *source.Tree, dir string) string { return tree.Find(dir, "book.toml") }

func loadMdBook(s *Site, tree *source.Tree, file string) (generator, error) {
	node, err := (&settingsReader{tree: tree}).read(file)
	if err != nil {
		return nil, err
	}
	config := markdown.ValueOf(node)
	book, html := config.Get("book"), config.Get("output", "html")
	b := &mdbook{
		defaults: defaults{s}, dir: folderSetting(path.Dir(file), book.Get("src"), "src"), titles: map[string]string{},
		readmeIsHome: !config.Get("build", "use-default-preprocessors").False() || config.Get("preprocessor", "index").Exists(),
	}
	summaryFile := cmp.Or(tree.Find(b.dir, "SUMMARY.md"), path.Join(b.dir, "SUMMARY.md"))
	summary, err := tree.Setting(summaryFile)
	if err != nil {
		return nil, fmt.Errorf("%s, which lists the book's pages: %w", summaryFile, err)
	}
	b.summaryFile = summaryFile
	b.readSummary([]byte(summary))

	s.Root, s.Name, s.Description = b.dir, book.Get("title").String(), book.Get("description").String()
	s.Locales = []Variant{{Name: cmp.Or(book.Get("language").String(), DefaultLocale)}}
	s.Dialect = markdown.Dialect{Anchors: mdbookAnchors, Syntax: markdown.HashIncludes | markdown.Components}
	if firstSetting(html.Get("curly-quotes"), html.Get("smart-punctuation")).False() {
		s.Dialect.Anchors = mdbookVerbatimAnchors
	}
	if domain := html.Get("cname").String(); domain != "" {
		s.setURL("https://" + domain)
	}
	s.setPublishedURL("output.html.site-url", html.Get("site-url").String())
	for old, target := range html.Get("redirect").Entries() {
		s.Redirects = append(s.Redirects, mdbookRedirect(old, target.String()))
	}
	return b, nil
}

func mdbookRedirect(old, target string) Redirect {
	redirect := Redirect{From: path.Join("/", old), To: target}
	if !path.IsAbs(target) && !isWholeURL(target) {
		redirect.To = path.Join(path.Dir(redirect.From), target)
	}
	return redirect
}

// readSummary takes a heading after the first as the title of a part, which holds the lists that follow it.
func (b *mdbook) readSummary(summary []byte) {
	root := &Node{}
	part, started := root, false
	for block := goldmark.DefaultParser().Parse(gmtext.NewReader(summary)).FirstChild(); block != nil; block = block.NextSibling() {
		switch block.Kind() {
		case ast.KindHTMLBlock:
			continue
		case ast.KindHeading:
			if started {
				part = &Node{Label: summaryLabel(block, summary)}
				root.Children = append(root.Children, part)
			}
		case ast.KindList:
			part.Children = append(part.Children, b.chapters(block, summary)...)
		default:
			root.Children = append(root.Children, b.chapters(block, summary)...)
		}
		started = true
	}
	b.summary = root.Children
}

func (b *mdbook) chapters(parent ast.Node, summary []byte) (nodes []*Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		link, isLink := child.(*ast.Link)
		switch {
		case isLink:
			node := &Node{Label: summaryLabel(link, summary), File: b.chapterFile(link)}
			if node.File != "" {
				b.titles[node.File], b.first = node.Label, cmp.Or(b.first, node.File)
			}
			nodes = append(nodes, node)
		case child.Kind() == ast.KindList && len(nodes) > 0:
			last := nodes[len(nodes)-1]
			last.Children = append(last.Children, b.chapters(child, summary)...)
		default:
			nodes = append(nodes, b.chapters(child, summary)...)
		}
	}
	return nodes
}

// chapterFile is empty for a draft chapter, whose link has no destination.
func (b *mdbook) chapterFile(link *ast.Link) string {
	if len(link.Destination) == 0 {
		return ""
	}
	return path.Join(b.dir, strings.ReplaceAll(string(util.UnescapePunctuations(link.Destination)), "%20", " "))
}

func summaryLabel(node ast.Node, summary []byte) string {
	var label []byte
	_ = ast.Walk(node, func(inner ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if words, ok := inner.(*ast.Text); ok && entering {
			value := words.Value(summary)
			if !words.IsRaw() {
				value = util.ResolveEntityNames(util.UnescapePunctuations(value))
			}
			if label = append(label, value...); words.SoftLineBreak() {
				label = append(label, ' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return text.OneLine(string(label))
}

func (b *mdbook) addressOf(file string) string {
	stem := stemOf(source.Rel(file, b.site.addressedFrom(b.dir)))
	if b.readmeIsHome && strings.EqualFold(path.Base(stem), "readme") {
		stem = path.Join(path.Dir(stem), "index")
	}
	return "/" + stem + ".html"
}

func (b *mdbook) place(files []*markdown.File) []Placement {
	hasHome := false
	for file := range b.titles {
		hasHome = hasHome || b.addressOf(file) == "/index.html"
	}
	return placeEach(files, func(file *markdown.File) Placement {
		title, listed := b.titles[file.Path]
		if !listed {
			return Placement{State: Partial}
		}
		p := Placement{Address: b.addressOf(file.Path), Title: title}
		if file.Path == b.first && !hasHome {
			p.Aliases = []string{"/index.html"}
		}
		return p
	})
}

func (b *mdbook) navigation(Scope, []Placed) []*Node { return b.summary }

var (
	mdbookAnchors         = &markdown.AnchorRule{Slug: mdbookSlug, Repeat: markdown.NumberedFrom1, Typeset: smartDashes}
	mdbookVerbatimAnchors = &markdown.AnchorRule{Slug: mdbookSlug, Repeat: markdown.NumberedFrom1}
)

func mdbookSlug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.Other_Alphabetic):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (b *mdbook) linkRules() LinkRules {
	return LinkRules{Static: []string{b.dir}, made: []string{"print.html", "toc.html"}}
}

func (b *mdbook) writtenMenu() (menu Menu) {
	for _, file := range slices.Sorted(maps.Keys(b.titles)) {
		menu.Entries = append(menu.Entries, MenuEntry{Written: source.Rel(file, b.dir), In: b.summaryFile, File: file})
	}
	return menu
}
