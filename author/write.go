package author

import (
	"bytes"
	"context"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/source"
)

var writeDocTool = mcpserver.Tool{
	Name: "authoring_write_doc", Title: "Write a page", Effect: mcpserver.Replaces,
	Description: "Add a page, or replace a whole one, as a commit. To change part of a page, use authoring_edit_docs. " +
		"The reply has the new sha256 and any problems that the write introduced.",
}

type writeDocArgs struct {
	toBranch
	Path           string `json:"path" required:"true" max:"1024" help:"From the repository's root."`
	Content        string `json:"content" required:"true" verbatim:"true" help:"The whole file, front matter included."`
	ExpectedSHA256 string `json:"expectedSha256" max:"100" help:"The file's sha256 as you read it. Leave it out for a new file only."`
	AllowShrink    bool   `json:"allowShrink" help:"Set it to drop most of a page on purpose."`
}

func (s *Server) writeDoc(ctx context.Context, args *writeDocArgs) (*written, error) {
	return s.write(ctx, args.toBranch, func(w *workspace) (plan, error) {
		if args.ExpectedSHA256 == "" {
			return w.planNew(ctx, args)
		}
		d, err := w.guarded(args.Path, args.ExpectedSHA256)
		if err != nil {
			return plan{}, err
		}
		if err := d.editable(); err != nil {
			return plan{}, err
		}
		old := newSourceText(d.data)
		change, err := d.becomes(old.with([]splice{{0, len(old.text), plainText(args.Content)}}), args.AllowShrink)
		return plan{subject: "Rewrite " + d.path, changes: []source.Change{change}}, err
	})
}

func (w *workspace) planNew(ctx context.Context, args *writeDocArgs) (plan, error) {
	data := []byte(args.Content)
	d, exists, err := w.lookUp(args.Path)
	if err == nil {
		data, err = w.server.repo.AsStored(ctx, w.commit, d.path, data)
	}
	switch {
	case err != nil:
	case !exists:
		err = w.checkNew(d.path)
	case !bytes.Equal(d.data, data):
		// The hash is not given away here: whoever replaces a file must have read it.
		err = mcpserver.Invalid("Read it with authoring_read_doc, then pass its sha256 as expectedSha256; or choose another path.",
			"%s exists already on %s, so expectedSha256 is required.", d.path, w.branch)
	}
	if err != nil {
		return plan{}, err
	}
	change, err := d.becomes(data, true)
	return plan{subject: "Add " + d.path, changes: []source.Change{change}}, err
}
