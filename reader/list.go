package reader

import (
	"slices"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var listDocsTool = mcpserver.Tool{
	Name: "list_docs", Title: "List pages",
	Description: "List pages in reading order, with descriptions. Use it to see all that a folder holds; to find something, search instead.",
}

type listDocsArgs struct {
	area
	Limit  int    `json:"limit" default:"100" min:"1" max:"500"`
	Cursor string `json:"cursor"`
}

type listDocsReply struct {
	Pages       []listedPage `json:"pages"`
	Total       int          `json:"total"`
	NextCursor  *string      `json:"nextCursor"`
	OtherScopes []otherScope `json:"otherScopes"`
	stamped
}

type listedPage struct {
	pageRef
	Description string `json:"description"`
	Section     string `json:"section"`
	MarkdownURL string `json:"markdownUrl"`
}

func (v view) listDocs(args listDocsArgs) (*listDocsReply, error) {
	p, err := v.pager(args.Cursor, "list", args.Prefix)
	if err != nil {
		return nil, err
	}
	allowed, err := v.under(args.Prefix)
	if err != nil {
		return nil, err
	}
	pages := v.Pages
	if allowed != nil {
		pages = slices.DeleteFunc(slices.Clone(pages), func(page *snapshot.Page) bool { return !allowed[page.Number()] })
	}
	reply := &listDocsReply{Pages: []listedPage{}, Total: len(pages), NextCursor: p.next(args.Limit, len(pages)), OtherScopes: v.otherScopes()}
	for _, page := range stretch(p, pages, args.Limit) {
		reply.Pages = append(reply.Pages, listedPage{refTo(page), page.Description, page.Group, markdownURL(page)})
	}
	return reply, nil
}
