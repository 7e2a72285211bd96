package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/reader"
)

const (
	// maxExtraPages is how far a catalog is followed beyond the source's own pages.
	maxExtraPages = 20000
	// fewestInStretch bounds the requests for a catalog by its pages.
	fewestInStretch = 100
	maxEditions     = 5000
	maxSamples      = 20
	partCharacters  = 40000
	maxSampleParts  = 5
)

// holdings are what a server's catalog says that it serves.
type holdings struct {
	buildHash string
	differs   bool
	// agreed are the pages for which it gives the source's hash.
	agreed []sample
	// onTheWeb has one of them, if the default editions agree. Where others are, depends on what else is served.
	onTheWeb []sample
}

// A sample is a page to ask a server for.
type sample struct {
	*snapshot.Page
	edition *snapshot.Edition
	pins    pins
}

// spread returns up to n of the agreed pages, from all over the docs.
func (h *holdings) spread(n int) (samples []sample) {
	n = min(n, len(h.agreed))
	for i := range n {
		samples = append(samples, h.agreed[i*len(h.agreed)/n])
	}
	return samples
}

// compareCatalog reports each page that the server does not have as the snapshot does.
func (p *probe) compareCatalog(ctx context.Context, session *mcp.ClientSession) (*holdings, error) {
	root, err := readCatalog(ctx, session, catalog.URI)
	if err != nil {
		return nil, err
	} else if len(root.Editions) == 0 {
		return nil, errors.New("the catalog lists no editions")
	}
	if len(root.Editions) > maxEditions {
		return nil, fmt.Errorf("the catalog lists over %d editions", maxEditions)
	}
	var theirs []*inventory
	for _, edition := range root.Editions {
		theirs = append(theirs, &inventory{Edition: edition})
	}
	served := &holdings{buildHash: root.Provenance.BuildHash}
	c := comparison{copy: "the server", original: "the source", report: p.report}
	ours := inventoriesOf(p.want)
	for i, own := range ours {
		other := counterpart(own, ours, theirs)
		if other != nil {
			chosen, err := other.fill(ctx, session, served.buildHash, len(own.pages)+maxExtraPages)
			if err != nil {
				return nil, err
			}
			served.noteAgreed(p.want.Editions[i], own, other, chosen)
			if i == 0 && other == theirs[0] {
				served.onTheWeb = served.spread(1)
			}
			if p.deployed {
				c.revisions(own.Edition, other.Edition, "its answers cite that state; deploy from a clean checkout of this commit")
			}
		}
		c.editions(own, other)
	}
	c.rest(theirs, p.want.BuildHash, served.buildHash)
	served.differs = c.differs
	return served, nil
}

func (h *holdings) noteAgreed(e *snapshot.Edition, own, other *inventory, chosen pins) {
	hashes := make(map[string]string, len(other.pages))
	for _, page := range other.pages {
		hashes[page.key] = page.sha256
	}
	for i, page := range slices.Concat(e.Pages, e.Unlisted) {
		// A part may end early, at a paragraph, so half the parts must suffice.
		if hashes[own.pages[i].key] == own.pages[i].sha256 && len(page.Text) <= partCharacters*maxSampleParts/2 {
			h.agreed = append(h.agreed, sample{page, e, chosen})
		}
	}
}

type catalogStretch struct {
	catalog.Stretch
	Provenance reader.Provenance
}

func readCatalog(ctx context.Context, session *mcp.ClientSession, uri string) (stretch catalogStretch, err error) {
	result, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		return stretch, err
	} else if len(result.Contents) != 1 || result.Contents[0] == nil {
		return stretch, errors.New("the catalog is not one text")
	}
	return stretch, json.Unmarshal([]byte(result.Contents[0].Text), &stretch)
}

// fill reads an edition's pages from the server, and returns the arguments that choose it there.
func (inv *inventory) fill(ctx context.Context, session *mcp.ClientSession, buildHash string, most int) (chosen pins, err error) {
	for _, uri := range []string{inv.URI, inv.UnlistedURI} {
		for uri != "" {
			stretch, err := readCatalog(ctx, session, uri)
			switch {
			case err != nil:
				return chosen, err
			case stretch.Provenance.BuildHash != buildHash:
				return chosen, errors.New("the buildHash changed meanwhile, so it is reloading or its replicas differ")
			case len(inv.pages)+len(stretch.Pages) > most:
				return chosen, fmt.Errorf("the catalog has over %d pages more than the source", maxExtraPages)
			case stretch.Next != "" && len(stretch.Pages) < fewestInStretch:
				return chosen, errors.New("the catalog goes on without listing its pages")
			}
			for _, page := range stretch.Pages {
				inv.pages = append(inv.pages, inventoryPage{
					key: page.Key(), path: page.Path, title: page.Title, sha256: page.SHA256, unlisted: page.URI == "",
				})
			}
			uri, chosen = stretch.Next, pins{stretch.Provenance.Project, stretch.Provenance.Version, stretch.Provenance.Locale}
		}
	}
	return chosen, nil
}

// trySamples reads pages, to see that their text has the catalog's hash, and
// lists and searches where the first is.
func (p *probe) trySamples(ctx context.Context, session *mcp.ClientSession, samples []sample) {
	if len(samples) == 0 || slices.ContainsFunc([]string{"read_page", "list_docs", "search_docs"}, p.want.Tools.Off) {
		return
	}
	const hint = "a cache or proxy may alter the replies, or replicas differ; restart the server and compare again"
	for _, s := range samples {
		content, err := s.read(ctx, session)
		if err != nil {
			p.reportFailure("reading "+s.Path, err)
			return
		}
		if text.SHA256(content) != s.SHA256() {
			p.wrongAnswer(Error, s.Path, hint, "altered: the text that the server gives does not have the hash in its catalog")
		}
	}
	first := samples[0]
	var list struct {
		Pages []searchHit `json:"pages"`
	}
	if err := mcpclient.Call(ctx, session, "list_docs", toolArguments{pins: first.pins, Limit: 1}, &list); err != nil {
		p.reportFailure("calling list_docs", err)
	} else if len(list.Pages) == 0 && first.edition.Number(first.Page) >= 0 {
		p.wrongAnswer(Error, "", hint, "list_docs lists no page")
	}
	var found searchReply
	query := cmp.Or(strings.TrimSpace(text.Head(first.Title, 200)), "docs")
	if err := mcpclient.Call(ctx, session, "search_docs", toolArguments{pins: first.pins, Query: query}, &found); err != nil {
		p.reportFailure("calling search_docs", err)
	} else if len(found.Results) == 0 && first.isFoundBy(query) {
		p.wrongAnswer(Error, first.Path, hint, "search_docs finds nothing for this page's title")
	}
}

// isFoundBy is false for a page that is kept out of search, or has no word in its title.
func (s sample) isFoundBy(query string) bool {
	return slices.ContainsFunc(s.edition.Index.Search(search.Request{Query: query, Limit: 50}).Hits, func(hit search.Hit) bool {
		return s.edition.Pages[hit.Page] == s.Page
	})
}

func (s sample) read(ctx context.Context, session *mcp.ClientSession) (content string, err error) {
	arguments := toolArguments{pins: s.pins, URL: s.Address, MaxCharacters: partCharacters}
	for range maxSampleParts {
		var part readReply
		if err := mcpclient.Call(ctx, session, "read_page", arguments, &part); err != nil {
			return "", err
		}
		if content += part.Markdown; part.NextOffset == nil {
			break
		}
		arguments.Offset = *part.NextOffset
	}
	return content, nil
}
