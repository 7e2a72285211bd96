package reader

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/mcpserver"
)

var submitFeedbackTool = mcpserver.Tool{
	Name: "submit_feedback", Title: "Report a problem in the docs", Effect: mcpserver.Adds,
	Description: "Tell the maintainers that a page is wrong, missing, outdated or unclear. It stores a report and edits nothing. " +
		"The report may be quoted in public, so leave out secrets and the user's private details.",
}

const feedbackInstruction = "If the docs are wrong or lack something, report it with submit_feedback."

type submitFeedbackArgs struct {
	URL          string `json:"url" required:"true" max:"2048" help:"The page, with #anchor for a section; or where a missing page should be."`
	Kind         string `json:"kind" required:"true" enum:"incorrect missing outdated unclear other"`
	Message      string `json:"message" required:"true" max:"2000" help:"What is wrong or what you looked for, in at most 2,000 characters."`
	SuggestedFix string `json:"suggestedFix" max:"2000" help:"What it should say, in at most 2,000 characters."`
	pins
}

// A submitFeedbackReply repeats none of the reporter's words.
type submitFeedbackReply struct {
	Received   bool   `json:"received"`
	ID         string `json:"id"`
	PageExists bool   `json:"pageExists"`
	*pageRef
	// Section is left out unless the page has the one that was named.
	Section string `json:"section,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	stamped
}

func (s *Server) addSubmitFeedback() *mcp.Tool {
	return addTool(s, submitFeedbackTool, func(ctx context.Context, v view, args submitFeedbackArgs) (*submitFeedbackReply, error) {
		reply, about, err := v.subjectAt(args.URL)
		if err != nil {
			return nil, err
		}
		complaint := feedback.Complaint{URL: withoutSecrets(args.URL), Kind: feedback.Kind(args.Kind), Message: args.Message, SuggestedFix: args.SuggestedFix}
		reply.ID, err = s.inbox.take(ctx, complaint, about)
		reply.Received = err == nil
		return reply, err
	})
}

// subjectAt says what is served under a name, for the reporter and for the store.
func (v view) subjectAt(name string) (reply *submitFeedbackReply, about feedback.Subject, err error) {
	match, err := v.page(name)
	reply, edition := &submitFeedbackReply{PageExists: err == nil}, v.editions[0]
	if failure, ok := errors.AsType[*mcpserver.Failure](err); err != nil && (!ok || failure.Code != mcpserver.NotFound) {
		return nil, about, err
	}
	if page := match.Page; reply.PageExists {
		edition, reply.pageRef, reply.SHA256 = match.Edition, new(refTo(page)), page.SHA256()
		about = feedback.Subject{Page: page.Address, Path: page.Path, PageSHA256: reply.SHA256}
		if e, err := excerptAt(match); err == nil && e.id != page.Address {
			reply.Section, about.Section = e.id, strings.TrimPrefix(e.id, page.Address+"#")
		}
	}
	reply.cite(v, edition)
	about.BuildHash = v.snapshot.BuildHash
	// Of several projects, it is not known which one lacks a page.
	if reply.PageExists || edition.Project == v.editions[len(v.editions)-1].Project {
		about.Project, about.Version, about.Locale = edition.Project.Name, edition.Version.Name, edition.Locale.Name
		about.SourceRevision = edition.Revision.Commit
	}
	return reply, about, nil
}

var userInURL = regexp.MustCompile(`^(?:((?:[^/?#]*:)?//)(?:[^/?#]*|[^/?#]*:[^/?#0-9].*)|[^/?#]*:[^/?#]*)@`)

// withoutSecrets drops a URL's user, password and query, and a fragment that is a query too.
func withoutSecrets(address string) string {
	address, anchor, _ := strings.Cut(userInURL.ReplaceAllString(strings.TrimSpace(address), "$1"), "#")
	address, _, _ = strings.Cut(address, "?")
	if anchor, _, _ = strings.Cut(anchor, "?"); anchor != "" && !strings.Contains(anchor, "=") {
		address += "#" + anchor
	}
	return cmp.Or(strings.TrimSpace(address), "/")
}
