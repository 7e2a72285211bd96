package reader

import (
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

func (s *Server) resource(read func(v view, uri string) (string, error)) mcp.ResourceHandler {
	return func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		v, err := selectView(s.live.Current(), scope{})
		content := ""
		if err == nil {
			content, err = read(v, req.Params.URI)
		}
		if failure, ok := errors.AsType[*mcpserver.Failure](err); ok {
			data := mcpserver.JSON(struct {
				URI string `json:"uri"`
				*mcpserver.Failure
			}{req.Params.URI, failure})
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: failure.Error(), Data: json.RawMessage(data)}
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: content, Meta: mcp.Meta{"provenance": v.provenance()}}}}, err
	}
}

func (v view) catalog(uri string) (string, error) {
	_, cursor, _ := strings.Cut(uri, "?cursor=")
	p, err := v.pager(cursor, "catalog")
	if err != nil {
		return "", err
	}
	c := catalog{
		Name: v.snapshot.Site.Name, Description: v.snapshot.Site.Description, Total: len(v.Pages), Pages: []catalogPage{},
		NextCursor: p.next(catalogPages, len(v.Pages)), OtherScopes: v.otherScopes(), stamped: stamped{v.provenance()},
	}
	for _, page := range stretch(p, v.Pages, catalogPages) {
		address := &url.URL{Path: unescaped(page.Address)}
		c.Pages = append(c.Pages, catalogPage{refTo(page), snapshot.PageScheme + address.EscapedPath()[1:], page.SHA256()})
	}
	if c.NextCursor != nil {
		c.Next = catalogURI + "?cursor=" + *c.NextCursor
	}
	return mcpserver.JSON(c), nil
}

func (v view) pageResource(uri string) (string, error) {
	e, err := v.excerpt(unescaped(strings.TrimPrefix(uri, snapshot.PageScheme)))
	if err != nil {
		return "", err
	}
	return e.markdown(), nil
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
