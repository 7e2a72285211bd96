// Package reader is Docent's public server. It serves a folder of Markdown to
// agents over MCP, and can change none of it.
//
// A Server is an [net/http.Handler], and can also serve a client on a pair of
// streams with [Server.ServeStdio].
package reader

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/loader"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/webguard"
)

const maxRequestBytes = 64 << 10

// Options configure Open. The zero value serves the docs around the working
// directory, as they are at the start.
type Options struct {
	// Source is the folder, git URL or snapshot file to serve. If empty, and there are no
	// Projects, it is the nearest folder with a configuration, up to the git
	// root; else that root's docs folder; else the working directory.
	Source string
	// Refs are branches, tags or commits of Source to serve as versions, the
	// first as the default, in place of its files.
	Refs []string
	// Projects are further sources, each served as a project.
	Projects []Project
	// Watch keeps the served pages in step with the files.
	Watch bool
	// Logger is told of faulty files and of reloads. If nil, nothing is logged.
	Logger *slog.Logger
	// Progress, if set, is called from any goroutine while the first index is built.
	Progress func(stage string, done, total int)
	// Release is the version that the server gives clients as its own.
	Release string
	// Place says where the server is reached over HTTP.
	Place Place
	// Guards say which hosts, web pages and clients are answered over HTTP.
	Guards Guards
	// OnLoad, if set, is told of each snapshot that is served, and of each reload that fails.
	OnLoad func(pages int, err error)
	// Auth makes the docs private over HTTP. It has no part in ServeStdio or Connect.
	Auth auth.Options
	// Feedback, if set, offers the tool submit_feedback. A store that fails never stops reading.
	Feedback *Feedback
}

// Guards are the settings AllowHosts, AllowOrigins, TrustedProxies, Rate and
// AccessLog, which are as the flags of docent serve. The zero value is safe on any socket.
type Guards = webguard.Options

// A Project is one source of a server that has several.
type Project struct {
	Name string
	// Source and Refs are as in Options.
	Source string
	Refs   []string
}

func (o Options) inputs() (inputs []loader.Input, err error) {
	if o.Source == "" && (len(o.Projects) == 0 || len(o.Refs) > 0) {
		if o.Source, err = source.Discover(".", site.IsConfigured); err != nil {
			return nil, err
		}
	}
	if o.Source != "" {
		inputs = append(inputs, loader.Input{Location: o.Source, Refs: o.Refs})
	}
	for _, p := range o.Projects {
		inputs = append(inputs, loader.Input{Name: p.Name, Location: p.Source, Refs: p.Refs})
	}
	return inputs, nil
}

// A Server serves its sources. It is safe for concurrent use.
type Server struct {
	live           *loader.Live
	identity       *mcp.Implementation
	mcp            *mcp.Server
	place          Place
	authentication authentication
	gate           *auth.Gate // nil for public docs
	inbox          *inbox     // nil without feedback
	guard          *webguard.Guard
	router         *router
	endpoint       http.Handler

	started time.Time
	// offering guards offered and promised, the names of an early list of tools.
	offering sync.Mutex
	promised []string
	// offered is what the tools were last registered for, and tools are those.
	offered   *offer
	tools     atomic.Pointer[[]*mcp.Tool]
	skillURIs []string // of the listed resources
	derived   atomic.Pointer[derived]
	// website is no variable of the package, as it and the routes refer to each other.
	website derivation[*website]
}

// Open detects the docs and starts to index them. It returns before they are
// indexed, so that a client's handshake is not kept waiting; see [Server.Wait].
func Open(options Options) (*Server, error) {
	logger := cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	inputs, err := options.inputs()
	if err != nil {
		return nil, err
	}
	if options.Place, err = options.Place.settledFor(options.Auth.Resource); err != nil {
		return nil, err
	}
	gate, err := newGate(options.Auth, options.Place, logger)
	if err != nil {
		return nil, err
	}
	s, err := newServer(options, gate, logger)
	if err != nil {
		return nil, err
	}
	if options.Feedback != nil {
		if s.inbox, err = newInbox(*options.Feedback, inputs, logger); err != nil {
			return nil, err
		}
	}
	s.live, err = loader.Start(inputs, loader.Options{Follow: options.Watch, Logger: logger, Progress: options.Progress, OnSwap: s.prepare, OnLoad: options.OnLoad})
	if err != nil {
		s.inbox.close()
		return nil, err
	}
	if s.inbox != nil {
		s.inbox.prepare()
	}
	return s, nil
}

// prepare is told of a snapshot just before it is served.
func (s *Server) prepare(snap *snapshot.Snapshot) {
	s.offerTools(snap)
	s.offerSkills(snap.Skills())
	s.derived.Store(&derived{snapshot: snap})
}

// Over serves a snapshot that is built already, for Docent's own checks.
func Over(snap *snapshot.Snapshot) *Server {
	s, _ := newServer(Options{Place: Place{Endpoint: EndpointPath}}, nil, slog.New(slog.DiscardHandler)) // no setting can be wrong
	whole := *snap
	whole.NoMCP = false // its tools are still served on stdio, so they are still checked
	s.live = loader.Fixed(&whole)
	s.prepare(&whole)
	return s
}

func newServer(options Options, gate *auth.Gate, logger *slog.Logger) (s *Server, err error) {
	s = &Server{place: options.Place, authentication: authenticationOf(options.Auth), gate: gate, started: time.Now()}
	s.website.make = newWebsite
	options.Guards.PublicURL, options.Guards.Private = s.place.PublicURL, s.authentication != noAuthentication
	if s.guard, err = webguard.New(options.Guards, logger); err != nil {
		return nil, err
	}
	s.identity = &mcp.Implementation{Name: "docent", Title: "Docent", Version: cmp.Or(options.Release, "unknown")}
	s.mcp = mcpserver.New(s.identity, logger, mcpserver.Instructions(func() string { return instructions(s.live.About(), s.inbox != nil) }), s.declareSkills, s.awaitSnapshot, canonicalPageURI)
	s.mcp.AddReceivingMiddleware(mcpserver.CacheHints(gate != nil))
	s.addResources()
	s.addPrompts()
	s.addSkillMethods()
	s.endpoint, s.router = mcpserver.Endpoint(s.mcp, maxRequestBytes), s.newRouter()
	return s, nil
}

// A Status describes what is being served.
type Status struct {
	Name       string
	Pages      int
	Provenance Provenance
	// Guesses are what the sites' files did not settle.
	Guesses []string
}

// Wait returns once the docs are indexed. It fails if they have no page.
func (s *Server) Wait(ctx context.Context) (Status, error) {
	snap, err := s.live.Wait(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{Name: snap.Name, Pages: snap.Pages(), Provenance: provenanceOf(snap, snap.Editions[0])}
	for _, project := range snap.Projects {
		for _, guess := range project.Site.Guesses {
			status.Guesses = append(status.Guesses, guess.String())
		}
	}
	return status, nil
}

// EndpointPath is where the server answers MCP, from the host's root.
func (s *Server) EndpointPath() string { return s.place.BasePath + s.place.Endpoint }

// Close stops watching the files, and closes the feedback store.
func (s *Server) Close() {
	s.live.Close()
	s.inbox.close()
}

// ServeHTTP serves the [Routes].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// ServeStdio serves one client until in ends or ctx is done. It answers the
// requests that it has read before it returns.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return mcpserver.ServeStdio(ctx, s.mcp, in, out, maxRequestBytes)
}

// Connect serves one client on any transport of the MCP SDK.
func (s *Server) Connect(ctx context.Context, transport mcp.Transport) (*mcp.ServerSession, error) {
	return s.mcp.Connect(ctx, transport, nil)
}
