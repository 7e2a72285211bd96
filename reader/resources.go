package reader

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

const (
	catalogURI   = "docs://catalog"
	catalogPages = 500
)

type catalog struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	Total       int           `json:"total"`
	Pages       []catalogPage `json:"pages"`
	NextCursor  *string       `json:"nextCursor"`
	// Next is the URI that continues the list.
	Next        string       `json:"next,omitempty"`
	OtherScopes []otherScope `json:"otherScopes"`
	stamped
}

type catalogPage struct {
	pageRef
	URI    string `json:"uri"`
	SHA256 string `json:"sha256"`
}

func (s *Server) addResources() {
	s.mcp.AddResource(&mcp.Resource{
		URI: catalogURI, Name: "catalog", Title: "Catalog", MIMEType: "application/json",
		Description: "The docs' version, commit and pages, each with its hash and resource URI.",
	}, s.resource(view.catalog))
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: snapshot.PageScheme + "{path}", Name: "page", Title: "Page", MIMEType: "text/markdown",
		Description: "One whole page as Markdown, by its URL path or source path.",
	}, s.resource(view.pageResource))
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: catalogURI + "{?cursor}", Name: "catalog-continued", Title: "Catalog, continued", MIMEType: "application/json",
		Description: `The further pages of a long catalog; its "next" gives the URI.`,
	}, s.resource(view.catalog))
}

func (s *Server) resource(read func(v view, uri string) (string, Provenance, error)) mcp.ResourceHandler {
	return func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		snap := s.live.Current()
		content, provenance, err := read(view{snapshot: snap, editions: snap.Editions}, req.Params.URI)
		if failure, ok := errors.AsType[*mcpserver.Failure](err); ok {
			data := mcpserver.JSON(struct {
				URI string `json:"uri"`
				*mcpserver.Failure
			}{req.Params.URI, failure})
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: failure.Error(), Data: json.RawMessage(data)}
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: content, Meta: mcp.Meta{"provenance": provenance}}}}, err
	}
}

func (v view) catalog(uri string) (string, Provenance, error) {
	_, cursor, _ := strings.Cut(uri, "?cursor=")
	list, err := v.listDocs(listDocsArgs{Limit: catalogPages, Cursor: cursor})
	if err != nil {
		return "", Provenance{}, err
	}
	c := catalog{
		Name: v.snapshot.Name, Description: v.snapshot.Description, Total: list.Total, Pages: []catalogPage{},
		NextCursor: list.NextCursor, OtherScopes: list.OtherScopes, stamped: list.stamped,
	}
	for _, listed := range list.Pages {
		address := &url.URL{Path: unescaped(listed.page.Address)}
		c.Pages = append(c.Pages, catalogPage{listed.pageRef, snapshot.PageScheme + cmp.Or(address.EscapedPath()[1:], "index"), listed.page.SHA256()})
	}
	if c.NextCursor != nil {
		c.Next = catalogURI + "?cursor=" + *c.NextCursor
	}
	return mcpserver.JSON(c), c.Provenance, nil
}

func (v view) pageResource(uri string) (string, Provenance, error) {
	e, err := v.excerpt(unescaped(strings.TrimPrefix(uri, snapshot.PageScheme)))
	if err != nil {
		return "", Provenance{}, err
	}
	return e.markdown(), provenanceOf(v.snapshot, e.edition), nil
}

func unescaped(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// canonicalPageURI lets a page's URI have plain slashes. By the rules of URI
// templates, which the SDK follows, {path} matches only escaped ones.
func canonicalPageURI(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		read, ok := req.(*mcp.ReadResourceRequest)
		if !ok || !strings.HasPrefix(read.Params.URI, snapshot.PageScheme) {
			return next(ctx, method, req)
		}
		asked := read.Params.URI
		read.Params.URI = snapshot.PageScheme + strings.ReplaceAll(url.QueryEscape(asked[len(snapshot.PageScheme):]), "+", "%20")
		result, err := next(ctx, method, req)
		if page, ok := result.(*mcp.ReadResourceResult); ok && err == nil {
			page.Contents[0].URI = asked
		}
		return result, err
	}
}
