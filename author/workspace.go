package author

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// A workspace is the docs of a branch at one commit.
type workspace struct {
	*snapshot.State
	server         *Server
	branch, commit string
}

// workspace opens an authoring branch or, for "", the base.
func (s *Server) workspace(branch string) (*workspace, error) {
	if branch = strings.TrimSpace(branch); branch == "" || branch == s.repo.BaseName() {
		commit, err := s.repo.Base()
		if err != nil {
			return nil, err
		}
		return s.workspaceAt(s.repo.BaseName(), commit)
	}
	commit, err := s.tip(branch)
	if err != nil {
		return nil, err
	}
	return s.workspaceAt(branch, commit)
}

func (s *Server) workspaceAt(branch, commit string) (*workspace, error) {
	// A state is kept for later calls, so the call that asks for it does not cut the fetch short.
	if err := s.repo.Complete(context.Background(), commit, mayShapeDocs); err != nil {
		return nil, err
	}
	state, err := s.workshop.At(commit)
	if _, explained := errors.AsType[*mcpserver.Failure](asFailure(err)); err != nil && !explained {
		return nil, refuse(codeNoDocs, s.commitFirst(), "The docs of %s cannot be read: %v.", branch, err)
	}
	return &workspace{state, s, branch, commit}, err
}

// commitFirst is the next step where docs may be on the operator's disk only.
func (s *Server) commitFirst() string {
	return "Uncommitted and unpushed files are not seen: ask the operator to get them into " + s.repo.BaseName() + ", then call authoring_sync_branch."
}

var settingName = regexp.MustCompile(`(?i)(\.(jsonc?|ya?ml|toml|[cm]?[jt]s)|(^|/)[._][^/.]*)$`)

// mayShapeDocs picks the pages and settings among the files that a partial clone lacks.
func mayShapeDocs(name string) bool {
	return markdown.IsFileName(name) || settingName.MatchString(name)
}

// forkPoint opens the newest commit of the base that the branch has.
func (w *workspace) forkPoint() (*workspace, error) {
	commit, err := w.server.forkPoint(w.commit)
	if err != nil {
		return nil, err
	}
	return w.server.workspaceAt(w.server.repo.BaseName(), commit)
}

func (s *Server) forkPoint(commit string) (string, error) {
	base, err := s.repo.Base()
	if err != nil {
		return "", err
	}
	return s.repo.MergeBase(base, commit)
}

// checkBranch refuses the base, and any name outside the prefix.
func (s *Server) checkBranch(branch string) error {
	prefix := s.options.BranchPrefix
	switch {
	case strings.EqualFold(branch, s.repo.BaseName()):
		return refuse(codeForbiddenRef, fmt.Sprintf("Make a branch such as %sfix-typos with authoring_create_branch, and use that.", prefix),
			"%q is the base, which is never written.", branch)
	case !strings.HasPrefix(branch, prefix) || branch == prefix:
		return refuse(codeForbiddenRef, fmt.Sprintf("Use a name such as %s.", prefix+cmp.Or(strings.TrimPrefix(branch, prefix), "fix-typos")),
			"Only branches whose names start with %q are for authoring, and %q is not one.", prefix, branch)
	}
	return nil
}

// tip returns the commit of an authoring branch.
func (s *Server) tip(branch string) (string, error) {
	if err := s.checkBranch(branch); err != nil {
		return "", err
	}
	commit, err := s.repo.Tip(branch)
	if errors.Is(err, gitops.ErrNoBranch) {
		return "", refuse(mcpserver.NotFound, "Make it with authoring_create_branch; authoring_status lists those there are.", "There is no branch %q.", branch)
	}
	return commit, err
}

func (w *workspace) at() branchCommit { return branchCommit{w.branch, w.commit} }

// A doc is a documentation file as a commit stores it.
type doc struct {
	path string
	data []byte
}

// lookUp confines a path that an agent wrote, and reads its file if there is one.
func (w *workspace) lookUp(written string) (d doc, exists bool, err error) {
	if d.path, err = w.confine(written); err != nil {
		return doc{}, false, err
	}
	d.data, err = w.server.repo.Read(w.commit, d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d, false, nil
	case errors.Is(err, gitops.ErrNotRegular):
		return doc{}, false, refuse(codeForbiddenPath, "Name the file itself, where it is stored among the docs.",
			"%s is a folder, or is reached through a symbolic link or a submodule.", d.path)
	}
	return d, err == nil, err
}

// open is lookUp for a file that must exist.
func (w *workspace) open(written string) (doc, error) {
	d, exists, err := w.lookUp(written)
	if err == nil && !exists {
		err = w.noSuchFile(d.path)
	}
	return d, err
}

func (w *workspace) noSuchFile(name string) *mcpserver.Failure {
	failure := refuse(mcpserver.NotFound, "Use a candidate, or find the file with authoring_search. "+w.server.commitFirst(), "There is no file %s on %s.", name, w.branch)
	failure.Candidates = w.candidates(name)
	return failure
}

// candidates returns the files that a name may mean: as an address, by its last part, or misspelt.
func (w *workspace) candidates(name string) []string {
	const most = 5
	found, files := []string{}, w.files()
	for _, match := range snapshot.Find(w.Editions, name) {
		if match.Page != nil {
			found = append(found, match.Page.Path)
		}
	}
	sameName := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.EqualFold(path.Base(file), path.Base(name)) })
	for _, file := range slices.Concat(sameName, text.Nearest(name, slices.Values(files), most)) {
		if len(found) < most && !slices.Contains(found, file) {
			found = append(found, file)
		}
	}
	return found
}

// files lists the documentation files, drafts and partials among them.
func (w *workspace) files() (files []string) {
	for _, project := range w.Projects {
		listed, _ := project.Site.Files(w.Tree) // the state was built from this list
		files = append(files, listed...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
