package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"sync"

	"github.com/yuin/goldmark/util"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

// A preimage is values in a form that no other list of values shares.
type preimage []byte

func (r *preimage) add(values ...string) {
	for _, value := range values {
		*r = append(binary.AppendUvarint(*r, uint64(len(value))), value...)
	}
}

func (r *preimage) count(n int) { *r = binary.AppendUvarint(*r, uint64(n)) }

var preimages = sync.Pool{New: func() any { return new(preimage) }}

// hashDocument returns the hash of a page's text, and one of everything that
// is served of it.
func hashDocument(doc *markdown.Document) (served, digest [sha256.Size]byte) {
	served = sha256.Sum256(util.StringToReadOnlyBytes(doc.Text))
	r := preimages.Get().(*preimage) //nolint:forcetypeassert // the pool holds nothing else
	defer preimages.Put(r)
	*r = append((*r)[:0], served[:]...)
	r.add(doc.Title, doc.Description)
	if doc.Contract != nil {
		r.count(doc.Contract.TokenBudget) // the rest is in the text
	}
	r.count(len(doc.Sections))
	for _, section := range doc.Sections {
		r.add(section.Anchor)
	}
	for _, anchor := range doc.Anchors {
		r.add(anchor.Name)
		r.count(int(anchor.Section))
	}
	return served, sha256.Sum256(*r)
}

// buildHash is recomputed when a snapshot file is loaded, so it must stay the
// same for the files of earlier releases. It leaves out what depends on where
// the docs were found: the name of the project's folder, the way to the content
// root, and the default version's name.
func buildHash(s *Snapshot) string {
	const usualPageBytes = 256
	r := make(preimage, 0, usualPageBytes*s.Pages())
	r.add(s.Description, s.Instructions)
	for _, project := range s.Projects {
		if len(s.Projects) > 1 {
			r.add(project.Name, project.Description)
		}
		r.count(len(project.Editions))
		for _, e := range project.Editions {
			if e.Version != project.Editions[0].Version {
				r.add(e.Version.Name)
			}
			r.addEdition(e)
		}
	}
	sum := sha256.Sum256(r)
	return hex.EncodeToString(sum[:])
}

func (r *preimage) addEdition(e *Edition) {
	s := e.Site()
	r.add(s.Name, s.Instructions, e.Locale.Name)
	for _, pages := range [][]*Page{e.Pages, e.Unlisted} {
		r.count(len(pages))
		for _, page := range pages {
			r.add(source.Rel(page.Path, s.Root), page.URL, page.Stability, page.content.keywords, strconv.FormatBool(page.placement.Unsearched))
			*r = append(*r, page.content.digest[:]...)
		}
	}
	r.addNavigation(e, e.Navigation)
	redirects := e.addresses.publishedRedirects()
	r.count(len(redirects))
	for _, redirect := range redirects {
		r.add(redirect.From, redirect.To, source.Rel(redirect.ToFile, s.Root))
	}
	r.addAttachments(e.addresses.attachments)
	if pattern := s.Config.Diagnostics.Pattern; pattern != "" {
		r.add(pattern)
	}
	for _, example := range e.Examples() {
		r.add(example.Name, example.Description)
		r.count(len(example.Pages))
		for _, page := range example.Pages {
			r.add(page.URL)
		}
	}
}

func (r *preimage) addNavigation(e *Edition, nodes []*Node) {
	r.count(len(nodes))
	for _, node := range nodes {
		r.add(node.Title, node.Link)
		if node.Page == nil {
			r.count(0)
		} else {
			r.count(e.Number(node.Page) + 1)
		}
		r.addNavigation(e, node.Children)
	}
}

// addAttachments adds nothing for a site without any, whose hash must stay as it is.
func (r *preimage) addAttachments(attachments []*Attachment) {
	for _, a := range attachments {
		r.add(string(a.Kind), a.Group, a.Name)
		*r = append(*r, a.sum[:]...)
	}
}
