package reader

import (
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
	Project     string `json:"project,omitempty"`
	Description string `json:"description"`
	Section     string `json:"section"`
	MarkdownURL string `json:"markdownUrl"`

	page *snapshot.Page
}

func (v view) listDocs(args listDocsArgs) (*listDocsReply, error) {
	p, err := v.pager(args.Cursor, "list", args.Prefix)
	if err != nil {
		return nil, err
	}
	parts, err := v.span(args.Prefix)
	if err != nil {
		return nil, err
	}
	reply := &listDocsReply{Pages: []listedPage{}, OtherScopes: otherScopes(parts)}
	for _, part := range parts {
		reply.cite(v, part.Edition)
		for i, page := range part.Pages {
			if part.allowed != nil && !part.allowed[i] {
				continue
			}
			if reply.Total++; reply.Total > p.offset && len(reply.Pages) < args.Limit {
				reply.Pages = append(reply.Pages, listedPage{refTo(page), projectOf(v.snapshot, part.Edition), page.Description, part.Groups[i], v.place.link(v.snapshot.MarkdownPath(part.Edition, page)), page})
			}
		}
	}
	reply.NextCursor = p.next(args.Limit, reply.Total)
	return reply, nil
}
