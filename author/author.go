// Package author is Docent's authoring server. It lets an operator's agent
// edit docs as commits on branches, and open draft pull requests for them.
//
// It never touches the operator's files, index or current branch, except that
// an authoring branch which is checked out follows its edits.
package author

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"path"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/webguard"
)

const maxRequestBytes = 16 << 20

// DefaultBranchPrefix starts the name of every branch that may be written, unless Options say otherwise.
const DefaultBranchPrefix = "docs/"

// Options configure Open. The zero value edits the docs around the working
// directory, and cannot publish.
type Options struct {
	// Dir is a folder in a git repository, or a bare repository. If empty, it
	// is found as the reader's source is.
	Dir string
	// Base is the branch that authoring branches start from. If empty, it is
	// the remote's default branch, else main or master.
	Base string
	// BranchPrefix starts the name of every branch that may be written.
	BranchPrefix string
	// IncludeFolders, from the repository's root, hold further files that an edit may include in a page.
	IncludeFolders []string
	// AllowPublish offers the tool that pushes a branch and opens a draft pull request.
	AllowPublish bool
	// Forge is "github", "gitlab" or "gitea", and ForgeURL its address. If
	// empty, they are detected from the remote.
	Forge, ForgeURL string
	// Auth says who may call over HTTP; see [Server.Handler]. It must not admit a
	// reader's token. ScopeAuthor is required beside its scopes.
	Auth auth.Options
	// Guards say which hosts, web pages and clients are answered over HTTP.
	Guards Guards
	// Feedback, if set, offers the reports of reading agents, and the tool that ties them to a branch.
	Feedback *Feedback
	// Logger gets an audit line for each write and publish. If nil, nothing is logged.
	Logger *slog.Logger
	// Release is the version that the server gives clients as its own.
	Release string
}

// Feedback says where the reader keeps reports. The zero value means the project's own store.
type Feedback struct {
	// DSN is the path of an SQLite file, or a postgres:// URL.
	DSN string
}

func (f *Feedback) open(dir string) (*feedback.Store, error) {
	switch {
	case f == nil:
		return nil, nil
	case f.DSN == "":
		return feedback.InProject(dir)
	}
	return feedback.NewStore(f.DSN)
}

// Guards are the settings AllowHosts, AllowOrigins, TrustedProxies, Rate and
// AccessLog, which are as the flags of docent author. The zero value is safe on any socket.
type Guards = webguard.Options

// A Server edits the docs of one repository. It is safe for concurrent use,
// also beside other servers and the git program.
type Server struct {
	options  Options
	repo     *gitops.Repository
	workshop *snapshot.Workshop
	forge    *forge.Forge
	store    *feedback.Store // nil without Options.Feedback
	mcp      *mcp.Server
	gate     *auth.Gate // nil without Options.Auth
	place    place
	tools    []*mcp.Tool

	// turns has a channel for each branch, held by whoever writes it. It only
	// saves this process's writers from retrying: git's lock is the guard.
	turns sync.Map
}

// Open finds the repository and its base. It reads no page; see [Server.Prepare].
func Open(ctx context.Context, options Options) (_ *Server, err error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.BranchPrefix = cmp.Or(options.BranchPrefix, DefaultBranchPrefix)
	if options.IncludeFolders, err = cleanFolders(options.IncludeFolders); err != nil {
		return nil, err
	}
	if options.Dir == "" {
		if options.Dir, err = source.Discover(".", site.IsConfigured); err != nil {
			return nil, err
		}
	}
	s := &Server{options: options}
	if err := s.openGate(); err != nil {
		return nil, err
	}
	if s.forge, err = forge.New(options.Forge, options.ForgeURL); err != nil {
		return nil, err
	}
	if s.repo, err = gitops.Open(ctx, options.Dir, options.Base); err != nil {
		return nil, err
	}
	if s.workshop, err = snapshot.NewWorkshop(options.Dir); err == nil {
		s.store, err = options.Feedback.open(options.Dir)
	}
	if err != nil {
		s.repo.Close()
		return nil, err
	}
	identity := &mcp.Implementation{Name: "docent-author", Title: "Docent authoring", Version: cmp.Or(options.Release, "unknown")}
	s.mcp = mcpserver.New(identity, options.Logger, mcpserver.Instructions(s.instructions), mcpserver.CacheHints(true), s.accountable)
	s.addTools()
	s.addPrompts()
	return s, nil
}

func cleanFolders(folders []string) (cleaned []string, err error) {
	for _, folder := range folders {
		name := cleanPath(folder)
		if path.IsAbs(name) || source.Within(name, "..") {
			return nil, fmt.Errorf("the folder %s is outside the repository; give a path from its root", folder)
		}
		cleaned = append(cleaned, name)
	}
	return cleaned, nil
}

// Close releases the repository's files, and closes the feedback store.
func (s *Server) Close() {
	s.repo.Close()
	if s.store != nil {
		s.store.Close()
	}
}

// A Status describes the base.
type Status struct {
	// Name is the site's, and Base the branch's.
	Name, Base string
	Pages      int
}

// Prepare reads the docs of the base, which the first call would otherwise wait for.
func (s *Server) Prepare() (Status, error) {
	w, err := s.workspace("")
	if err != nil {
		return Status{}, err
	}
	return Status{Name: w.Name, Base: w.branch, Pages: w.Pages()}, nil
}

// ServeStdio serves one client until in ends or ctx is done. It answers the
// requests that it has read before it returns.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return mcpserver.ServeStdio(context.WithValue(ctx, operatorKey{}, true), s.mcp, in, out, maxRequestBytes)
}
