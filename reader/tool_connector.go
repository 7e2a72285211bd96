package reader

import (
	"strconv"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// ChatGPT's research and company knowledge call only tools of these two names and shapes.

var searchTool = mcpserver.Tool{Name: "search", Title: "Search", Description: "Find documentation pages. Pass a result's id to fetch."}

var fetchTool = mcpserver.Tool{
	Name: "fetch", Title: "Fetch",
	Description: "Get a page's text by its id from search. If metadata has nextId, the page goes on there.",
}

type unpinned struct{}

func (unpinned) scope() scope { return scope{} }

type searchArgs struct {
	Query string `json:"query" required:"true" max:"2000"`
	unpinned
}

type fetchArgs struct {
	ID string `json:"id" required:"true" max:"2048"`
	unpinned
}

type connectorPage struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	Text  string `json:"text"`
}

type connectorResults struct {
	Results []connectorPage `json:"results"`
	stamped
}

type fetched struct {
	connectorPage
	Metadata struct {
		Path   string `json:"path"`
		SHA256 string `json:"sha256"`
		NextID string `json:"nextId,omitempty"`
	} `json:"metadata"`
	stamped
}

// citable returns a page with a URL that can be opened: the site's if its origin is known, else this server's.
func (v view) citable(e *snapshot.Edition, page *snapshot.Page, content string) connectorPage {
	p := connectorPage{ID: v.snapshot.WebPath(e, page), Title: page.Title, URL: page.URL, Text: content}
	if page.URL == page.Address {
		p.URL = v.place.link(p.ID)
	}
	return p
}

func (v view) search(args searchArgs) (*connectorResults, error) {
	found, err := v.searchDocs(searchDocsArgs{queryArgs: queryArgs{Query: args.Query}, Limit: 10})
	if err != nil {
		return nil, err
	}
	reply := &connectorResults{Results: []connectorPage{}, stamped: found.stamped}
	for _, result := range found.Results {
		reply.Results = append(reply.Results, v.citable(result.hit.edition, result.hit.page(), result.Snippet))
	}
	return reply, nil
}

const offsetQuery = "?offset="

func (v view) fetch(args fetchArgs) (*fetched, error) {
	name, from, _ := strings.Cut(args.ID, offsetQuery)
	offset, err := strconv.ParseUint("0"+from, 10, 30)
	if err != nil {
		return nil, mcpserver.Invalid("Pass an id or a nextId back unchanged.", "The id's offset is not a number.")
	}
	match, exact := v.snapshot.At(text.UnescapePath(name))
	if !exact {
		if match, err = v.page(name); err != nil {
			return nil, err
		}
	}
	read, err := v.readMatch(match, readPageArgs{Offset: int(offset), MaxCharacters: 40000})
	if err != nil {
		return nil, err
	}
	reply := &fetched{connectorPage: v.citable(match.Edition, match.Page, read.Content), stamped: read.stamped}
	reply.ID, reply.Metadata.Path, reply.Metadata.SHA256 = args.ID, read.Path, read.SHA256
	if read.NextOffset != nil {
		reply.Metadata.NextID = name + offsetQuery + strconv.Itoa(*read.NextOffset)
	}
	return reply, nil
}
