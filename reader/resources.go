package reader

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

func (s *Server) addResources() {
	s.mcp.AddResource(&mcp.Resource{
		URI: catalog.URI, Name: "catalog", Title: "Catalog", MIMEType: "application/json",
		Description: "The docs' version, commit and pages, each with its hash and resource URI.",
	}, s.resource(view.catalog))
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: snapshot.PageScheme + "{path}", Name: "page", Title: "Page", MIMEType: "text/markdown",
		Description: "One whole page as Markdown, by its URL path or source path.",
	}, s.resource(view.pageResource))
	s.mcp.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: catalog.URI + "{?project,version,locale,unlisted,cursor}", Name: "catalog-continued", Title: "Catalog, continued", MIMEType: "application/json",
		Description: `Another edition of the catalog, or its further pages; its "editions" and "next" give the URIs.`,
	}, s.resource(view.catalog))
}

func (s *Server) resource(read func(v view, uri string) (string, Provenance, error)) mcp.ResourceHandler {
	return func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		content, provenance, err := read(s.view(), req.Params.URI)
		if err != nil {
			return nil, resourceError(req.Params.URI, err)
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: content, Meta: mcp.Meta{"provenance": provenance}}}}, nil
	}
}

// forTemplate writes the spaces of query-escaped text as URI templates do.
func forTemplate(escaped string) string { return strings.ReplaceAll(escaped, "+", "%20") }

func resourceError(uri string, err error) error {
	failure, ok := errors.AsType[*mcpserver.Failure](err)
	if !ok {
		return err
	}
	data := mcpserver.JSON(struct {
		URI string `json:"uri"`
		*mcpserver.Failure
	}{uri, failure})
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: failure.Error(), Data: json.RawMessage(data)}
}

func (v view) pageResource(uri string) (string, Provenance, error) {
	e, err := v.excerpt(text.UnescapePath(strings.TrimPrefix(uri, snapshot.PageScheme)))
	if err != nil {
		return "", Provenance{}, err
	}
	return e.markdown(), provenanceOf(v.snapshot, e.edition), nil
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
		read.Params.URI = snapshot.PageScheme + forTemplate(url.QueryEscape(asked[len(snapshot.PageScheme):]))
		result, err := next(ctx, method, req)
		if page, ok := result.(*mcp.ReadResourceResult); ok && err == nil {
			page.Contents[0].URI = asked
		}
		return result, err
	}
}
