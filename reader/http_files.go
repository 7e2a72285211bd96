package reader

import (
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/internal/webpage"
)

// A website is what one snapshot gives without MCP. All requests for that snapshot share it.
type website struct {
	*agentfiles.Site
	pages *webpage.Site
}

// newWebsite is derived from the default edition, though it is of all.
func newWebsite(v view, _ *snapshot.Edition) *website {
	files := newFiles(v.snapshot, v.place)
	return &website{files, webpage.New(files, v.place.publicPath())}
}

// withWebsite waits for the pages.
func withWebsite(serve func(*Server, http.ResponseWriter, *http.Request, *website)) func(*Server, http.ResponseWriter, *http.Request) {
	return func(s *Server, w http.ResponseWriter, r *http.Request) {
		snap, err := s.awaitPages(r.Context())
		if err != nil {
			serveNotReady(w)
			return
		}
		w.Header().Set("Cache-Control", s.caching())
		serve(s, w, r, s.website.of(s.viewOf(snap), snap.Editions[0]))
	}
}

func newFiles(snap *snapshot.Snapshot, place Place) *agentfiles.Site {
	routes := Routes(place.Endpoint)
	options := agentfiles.Options{Link: place.link, Taken: func(path string) bool {
		return slices.ContainsFunc(routes, func(r Route) bool {
			return r.Kind != Pages && r.Path == path || r.Kind == Endpoint && r.Path+"/" == path
		})
	}}
	for _, route := range routes {
		if route.Kind == File {
			options.Files = append(options.Files, route.Path)
		}
	}
	return agentfiles.New(snap, options)
}

// serveFiles answers for the agent files and the pages.
func serveFiles(s *Server, w http.ResponseWriter, r *http.Request, files *website) {
	snap, path := files.Snapshot, r.URL.Path
	if file := files.File(path); file != nil {
		stamp(w, provenanceOf(snap, snap.Editions[0]), path == agentfiles.ManifestPath)
		serveFile(w, r, file)
		return
	}
	if match, ok := snap.At(path); ok {
		servePage(s, w, r, files, match)
		return
	}
	if path == "/" {
		w.Header().Add("Vary", "Accept")
		stamp(w, provenanceOf(snap, snap.Editions[0]), true)
		if prefers(r, agentfiles.MarkdownType, agentfiles.HTMLType) {
			index := *files.File(agentfiles.IndexPath)
			index.MediaType = agentfiles.MarkdownType
			serveFile(w, r, &index)
		} else {
			serveWelcome(s, w, r, files)
		}
		return
	}
	match, ok := snap.Near(path)
	switch {
	case !ok:
		serveMissing(s, w, r, files)
	case match.Page == nil:
		http.Redirect(w, r, match.RedirectsTo, http.StatusMovedPermanently)
	case markdown.IsFileName(path):
		http.Redirect(w, r, agentfiles.WithAnchor(files.MarkdownURL(match.Edition, match.Page), match.Anchor), http.StatusMovedPermanently)
	default:
		http.Redirect(w, r, agentfiles.WithAnchor(files.PageURL(match.Edition, match.Page), match.Anchor), http.StatusMovedPermanently)
	}
}

func servePage(s *Server, w http.ResponseWriter, r *http.Request, files *website, match snapshot.Match) {
	e, page, header := match.Edition, match.Page, w.Header()
	stamp(w, provenanceOf(files.Snapshot, e), true)
	header.Set("Docent-Page-Sha256", page.SHA256())
	asAgent := r.URL.Query().Get("view") == "agent"
	if e.Number(page) < 0 || asAgent {
		header.Set("X-Robots-Tag", "noindex")
	}
	file := files.Markdown(e, page)
	if r.URL.Path != file.Path {
		header.Add("Vary", "Accept")
	}
	if r.URL.Path != file.Path && !prefers(r, agentfiles.MarkdownType, agentfiles.HTMLType) {
		header.Add("Link", "<"+files.MarkdownURL(e, page)+`>; rel="alternate"; type="text/markdown"`)
		if r.URL.Path == "/" && !asAgent {
			file = files.pages.Home(e, page, s.webEndpoint(r))
		} else {
			file = files.pages.Page(e, page, asAgent, s.webEndpoint(r))
		}
	}
	serveFile(w, r, file)
}

// stamp gives an answer its provenance. One that may span editions has just the buildHash.
func stamp(w http.ResponseWriter, p Provenance, oneEdition bool) {
	fields := map[string]string{"Build-Hash": p.BuildHash}
	if oneEdition {
		fields["Version"], fields["Dirty"], fields["Project"], fields["Locale"] = p.Version, strconv.FormatBool(p.Dirty), p.Project, p.Locale
		if p.SourceRevision != nil {
			fields["Source-Revision"] = *p.SourceRevision
		}
	}
	for name, value := range fields {
		if value != "" {
			w.Header().Set("Docent-"+name, mime.QEncoding.Encode("utf-8", text.OneLine(value)))
		}
	}
}

// The fastest level, since llms-full.txt is compressed anew for each request. The options are valid.
var compressed, _ = gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false))

func describe(w http.ResponseWriter, file *agentfiles.File) {
	header := w.Header()
	if header.Set("Content-Type", file.MediaType); file.MediaType != agentfiles.ArchiveType {
		header.Set("Content-Type", file.MediaType+"; charset=utf-8")
	}
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", webpage.ContentSecurityPolicy)
	header.Set("Referrer-Policy", "same-origin") // a link out of the docs must not tell of a search or a private address
}

func serveFile(w http.ResponseWriter, r *http.Request, file *agentfiles.File) {
	describe(w, file)
	w.Header().Set("ETag", `W/"`+file.Tag+`"`) // weak, as it stands for the compressed form too
	compressed(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, file.Open())
	})).ServeHTTP(w, r)
}
