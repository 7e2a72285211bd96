package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// A record is values in a form that no other list of values shares.
type record []byte

func (r *record) add(values ...string) {
	for _, value := range values {
		*r = append(binary.AppendUvarint(*r, uint64(len(value))), value...)
	}
}

func (r *record) count(n int) { *r = binary.AppendUvarint(*r, uint64(n)) }

// hashDocument returns the hash of a page's text, and one of everything that
// is served of it.
func hashDocument(doc *markdown.Document) (served, digest [sha256.Size]byte) {
	served = sha256.Sum256(util.StringToReadOnlyBytes(doc.Text))
	r := append(make(record, 0, 1024), served[:]...)
	r.add(doc.Title, doc.Description)
	r.count(len(doc.Sections))
	for _, section := range doc.Sections {
		r.add(section.Anchor)
	}
	for _, anchor := range doc.Anchors {
		r.add(anchor.Name)
		r.count(int(anchor.Section))
	}
	return served, sha256.Sum256(r)
}

// buildHash leaves out what depends on where the docs were found: the name of
// the project's folder, the way to the content root and the version's name.
func buildHash(s *Snapshot) string {
	var r record
	r.add(s.Site.Config.Name, s.Site.Description, strings.TrimSpace(s.Site.Instructions))
	r.count(len(s.Edition.Pages))
	for _, page := range s.Edition.Pages {
		r.add(source.Rel(page.Path, s.Site.Root), page.URL, page.Stability, keywords(page))
		r = append(r, page.content.digest[:]...)
	}
	r.addNavigation(s.Edition.Navigation)
	sum := sha256.Sum256(r)
	return hex.EncodeToString(sum[:])
}

func (r *record) addNavigation(nodes []*Node) {
	r.count(len(nodes))
	for _, node := range nodes {
		r.add(node.Title, node.Folder)
		if node.Page == nil {
			r.count(0)
		} else {
			r.count(node.Page.number + 1)
		}
		r.addNavigation(node.Children)
	}
}
