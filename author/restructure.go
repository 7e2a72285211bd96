package author

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/revise"
	"github.com/docent-mcp/docent/internal/text"
)

const codeLinked mcpserver.Code = "still_linked"

// onDoc are the arguments of a tool that changes a file which the caller has read.
type onDoc struct {
	toBranch
	Path           string `json:"path" required:"true" max:"1024" help:"From the repository's root."`
	ExpectedSHA256 string `json:"expectedSha256" required:"true" max:"100" help:"The file's sha256 as you read it."`
}

// revise commits what an operation makes of a file, if that still has the caller's hash.
func (s *Server) revise(ctx context.Context, args onDoc, operate func(*workspace, doc) (plan, error)) (*written, error) {
	return s.write(ctx, args.toBranch, func(w *workspace) (plan, error) {
		d, err := w.guarded(args.Path, args.ExpectedSHA256)
		if err != nil {
			return plan{}, err
		}
		return operate(w, d)
	})
}

// planOf makes a plan of an operation's result, or a failure of its refusal.
func planOf(subject string, result revise.Result, err error) (plan, error) {
	refusal, refused := errors.AsType[*revise.Refusal](err)
	switch {
	case !refused:
		return plan{subject: subject, changes: result.Changes, byHand: result.ByHand}, err
	case refusal.Links != nil:
		return plan{}, refuse(codeLinked, refusal.NextStep, "%s\n%s", refusal.Message, strings.Join(refusal.Links, "\n"))
	}
	return plan{}, mcpserver.Invalid(refusal.NextStep, "%s", refusal.Message)
}

var moveDocTool = mcpserver.Tool{
	Name: "authoring_move_doc", Title: "Move a page", Effect: mcpserver.Replaces,
	Description: "Move or rename a page in one commit. Links to it and in it, includes, navigation and golden queries follow, and its old address redirects. " +
		"byHand lists what could not follow.",
}

type moveDocArgs struct {
	onDoc
	To string `json:"to" required:"true" max:"1024" help:"The file's new path, from the repository's root."`
}

func (s *Server) moveDoc(ctx context.Context, args *moveDocArgs) (*written, error) {
	return s.revise(ctx, args.onDoc, func(w *workspace, d doc) (plan, error) {
		to, err := w.confine(args.To)
		if err == nil && !w.Tree.Has(to) { // one that is taken has a refusal of its own
			err = w.checkNew(to)
		}
		if err != nil {
			return plan{}, err
		}
		result, err := revise.Move(w.State, d.path, to)
		return planOf(fmt.Sprintf("Move %s to %s", d.path, to), result, err)
	})
}

var renameHeadingTool = mcpserver.Tool{
	Name: "authoring_rename_heading", Title: "Rename a heading", Effect: mcpserver.Replaces,
	Description: "Give a heading other words in one commit. Links to its anchor follow, on every page. An explicit id is kept, and then no link changes.",
}

type renameHeadingArgs struct {
	onDoc
	Section string `json:"section" required:"true" max:"1024" help:"The heading's anchor, or its words as they are now."`
	Heading string `json:"heading" required:"true" max:"300" help:"The new words, as Markdown, without # marks."`
}

func (s *Server) renameHeading(ctx context.Context, args *renameHeadingArgs) (*written, error) {
	return s.revise(ctx, args.onDoc, func(w *workspace, d doc) (plan, error) {
		if err := d.editable(); err != nil {
			return plan{}, err
		}
		section, err := w.findSection(d, newSourceText(d.data).text, args.Section)
		if err != nil {
			return plan{}, err
		}
		result, err := revise.RenameHeading(w.State, d.path, section.anchor, args.Heading)
		return planOf(fmt.Sprintf("Rename the heading %q in %s", text.Shorten(section.heading, 60), d.path), result, err)
	})
}

var deleteDocTool = mcpserver.Tool{
	Name: "authoring_delete_doc", Title: "Delete a page", Effect: mcpserver.Replaces,
	Description: "Delete a page and its navigation entry in one commit. While other pages link to it, the call is refused and lists the links, unless it has redirectTo.",
}

type deleteDocArgs struct {
	onDoc
	RedirectTo string `json:"redirectTo" max:"1024" help:"The path or address of the page that takes its links and its old address, with an #anchor if you like."`
}

func (s *Server) deleteDoc(ctx context.Context, args *deleteDocArgs) (*written, error) {
	return s.revise(ctx, args.onDoc, func(w *workspace, d doc) (plan, error) {
		result, err := revise.Delete(w.State, d.path, strings.TrimSpace(args.RedirectTo))
		return planOf("Delete "+d.path, result, err)
	})
}

var placeDocTool = mcpserver.Tool{
	Name: "authoring_place_doc", Title: "Place a page in the navigation", Effect: mcpserver.Replaces,
	Description: "Add a page to the site's navigation, or move or relabel its entry, in one commit. Where the navigation is JavaScript, byHand says what to change.",
}

type placeDocArgs struct {
	toBranch
	Path  string `json:"path" required:"true" max:"1024" help:"From the repository's root."`
	Group string `json:"group" max:"500" help:"The group that it goes last in, such as \"Guides > Basics\"."`
	After string `json:"after" max:"1024" help:"The path or address of the page that it follows."`
	Label string `json:"label" max:"200" help:"Its text in the navigation, if that is not its title."`
}

func (s *Server) placeDoc(ctx context.Context, args *placeDocArgs) (*written, error) {
	return s.write(ctx, args.toBranch, func(w *workspace) (plan, error) {
		d, err := w.open(args.Path)
		if err != nil {
			return plan{}, err
		}
		result, err := revise.Place(w.State, d.path, args.Group, strings.TrimSpace(args.After), args.Label)
		return planOf("Place "+d.path+" in the navigation", result, err)
	})
}
