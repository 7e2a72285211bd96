package author

import (
	"context"
	"fmt"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

var readDocTool = mcpserver.Tool{
	Name: "authoring_read_doc", Title: "Read a page's source",
	Description: "Read a file as it is stored, or one section of it, with the sha256 that a write needs. Drafts and partials too. Pass nextOffset as offset to go on.",
}

var previewDocTool = mcpserver.Tool{
	Name: "authoring_preview_doc", Title: "Preview a page",
	Description: "See a page exactly as agents will get it once the branch is merged: includes expanded and links resolved. Its sha256 is not the one for writes.",
}

type readDocArgs struct {
	Path    string `json:"path" required:"true" max:"1024" help:"From the repository's root."`
	Section string `json:"section" max:"1024" help:"An anchor or heading."`
	window
	onBranch
}

type readDocReply struct {
	branchCommit
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	Content string `json:"content"`
	part
	// Outline has the anchors of a file that takes several parts.
	Outline        []string `json:"outline,omitempty"`
	OutlineOmitted int      `json:"outlineOmitted,omitempty"`
}

const maxOutline = 60

func (s *Server) readDoc(_ context.Context, args *readDocArgs) (*readDocReply, error) {
	w, err := s.workspace(args.Branch)
	if err != nil {
		return nil, err
	}
	d, err := w.open(args.Path)
	if err != nil {
		return nil, err
	}
	reply, whole := &readDocReply{branchCommit: w.at(), Path: d.path, SHA256: text.SHA256(d.data)}, string(d.data)
	if d.editable() != nil {
		whole = text.Decode(d.data)
	}
	if args.Section != "" {
		stored := newSourceText([]byte(whole))
		found, err := w.findSection(d, stored.text, args.Section)
		if err != nil {
			return nil, err
		}
		whole = stored.stored(found.start, found.end)
	}
	reply.Content, reply.part, err = args.of(whole)
	if reply.NextOffset != nil && args.Offset == 0 && args.Section == "" {
		sections, _ := w.sectionsOf(d, plainText(whole))
		sections, reply.OutlineOmitted = firstOf(sections, maxOutline)
		for _, s := range sections {
			reply.Outline = append(reply.Outline, s.anchor)
		}
	}
	return reply, err
}

func (r *readDocReply) Markdown() string {
	out := r.header() + "path: " + r.Path + "\nsha256: " + r.SHA256 + "\n\n" + markdown.Fenced("markdown", r.Content) + r.footer()
	if len(r.Outline) > 0 {
		out += "\noutline (pass one as section): " + strings.Join(r.Outline, ", ")
	}
	if r.OutlineOmitted > 0 {
		out += fmt.Sprintf("\noutlineOmitted: %d", r.OutlineOmitted)
	}
	return out
}

type previewDocArgs struct {
	Path string `json:"path" required:"true" max:"1024" help:"From the repository's root."`
	window
	onBranch
}

type previewDocReply struct {
	branchCommit
	Path         string `json:"path"`
	URL          string `json:"url"`
	Title        string `json:"title"`
	Content      string `json:"markdown"`
	SHA256       string `json:"sha256"`
	SourceSHA256 string `json:"sourceSha256"`
	part
}

func (s *Server) previewDoc(_ context.Context, args *previewDocArgs) (*previewDocReply, error) {
	w, err := s.workspace(args.Branch)
	if err != nil {
		return nil, err
	}
	d, err := w.open(args.Path)
	if err != nil {
		return nil, err
	}
	page := w.PageOf(d.path)
	if page == nil {
		return nil, refuse(mcpserver.NotFound, "Preview a page that includes it. In a book, make it a chapter with authoring_place_doc.",
			"%s will not be served as a page: it is a draft, a partial or behind a login.", d.path)
	}
	reply := &previewDocReply{branchCommit: w.at(), Path: d.path, URL: page.URL, Title: page.Title, SHA256: page.SHA256(), SourceSHA256: page.SourceSHA256()}
	reply.Content, reply.part, err = args.of(page.Text)
	return reply, err
}

func (r *previewDocReply) Markdown() string {
	return fmt.Sprintf("%spath: %s\nurl: %s\ntitle: %s\nsha256: %s\nsourceSha256: %s\n\n%s%s", r.header(), r.Path, r.URL, r.Title, r.SHA256, r.SourceSHA256, r.Content, r.footer())
}
