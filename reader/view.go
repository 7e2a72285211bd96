package reader

import (
	"fmt"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// The failures that are the public server's own.
const (
	unknownVersion   mcpserver.Code = "unknown_version"
	revisionMismatch mcpserver.Code = "revision_mismatch"
	staleCursor      mcpserver.Code = "stale_cursor"
)

const maxCandidates = 5

// A view is the part of one snapshot that a call is about.
type view struct {
	snapshot *snapshot.Snapshot
	*snapshot.Edition
}

// pins are the arguments that every tool takes.
type pins struct {
	Version        string `json:"version" max:"200" help:"Docs version; never substituted."`
	SourceRevision string `json:"sourceRevision" max:"64" help:"Fail unless this commit is served."`
}

// area adds the arguments of the tools that range over many pages.
type area struct {
	pins
	Prefix string `json:"prefix" max:"2048" help:"Only pages under this URL path or folder."`
	URL    string `json:"url" max:"2048" help:"Use this page's version and locale."`
}

// A scope is what a call says of the edition that it wants.
type scope struct {
	pins
	page string
}

type scoped interface{ scope() scope }

func (p pins) scope() scope { return scope{pins: p} }
func (a area) scope() scope { return scope{a.pins, a.URL} }

func selectView(snap *snapshot.Snapshot, wanted scope) (view, error) {
	v := view{snap, snap.Edition}
	if version := strings.TrimSpace(wanted.Version); version != "" && !strings.EqualFold(version, v.Version) {
		return v, &mcpserver.Failure{
			Code: unknownVersion, Message: fmt.Sprintf("Version %q is not served.", version),
			NextStep: "Use one of the candidates, and tell the user that it differs.", Candidates: []string{v.Version},
		}
	}
	if wanted.page != "" {
		if _, _, err := v.page(wanted.page); err != nil {
			return v, err
		}
	}
	return v, v.checkRevision(strings.ToLower(strings.TrimSpace(wanted.SourceRevision)))
}

func versionRequired(snap *snapshot.Snapshot) error {
	return &mcpserver.Failure{
		Code: mcpserver.InvalidArgument, Message: `Argument "version" is required by these docs.`,
		NextStep: "Send the candidate that the user's project uses.", Candidates: []string{snap.Edition.Version},
	}
}

func (v view) checkRevision(revision string) error {
	const shortestID = 7
	commit := v.Revision.Commit
	switch {
	case revision == "" || len(revision) >= shortestID && strings.HasPrefix(commit, revision):
		return nil
	case commit == "":
		return &mcpserver.Failure{Code: revisionMismatch, Message: "These docs do not come from a commit.", NextStep: "Leave sourceRevision out."}
	}
	return &mcpserver.Failure{
		Code: revisionMismatch, Message: fmt.Sprintf("Commit %q is not served; %s is.", revision, commit),
		NextStep: "Leave sourceRevision out, and read again whatever you rely on.", Candidates: []string{commit},
	}
}

// page returns the page that an argument names, and the anchor after it.
func (v view) page(name string) (*snapshot.Page, string, error) {
	page, anchor := v.Find(name)
	if page != nil {
		return page, anchor, nil
	}
	failure := &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("There is no single page %q.", text.Shorten(name, 200)),
		NextStep: "Use a candidate, or find the page with search_docs or list_docs.", Candidates: []string{},
	}
	for _, candidate := range v.Candidates(name, maxCandidates) {
		failure.Candidates = append(failure.Candidates, candidate.URL)
	}
	return nil, "", failure
}

// under returns which pages lie under a prefix; nil means all.
func (v view) under(prefix string) ([]bool, error) {
	if strings.Trim(prefix, "/. ") == "" {
		return nil, nil
	}
	if allowed := v.Under(prefix); allowed != nil {
		return allowed, nil
	}
	return nil, &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("No page lies under %q.", text.Shorten(prefix, 200)),
		NextStep: "Use a candidate, see get_navigation, or leave prefix out.", Candidates: append([]string{}, v.Folders(prefix, 2*maxCandidates)...),
	}
}
