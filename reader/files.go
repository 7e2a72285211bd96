package reader

import (
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"

	"github.com/docent-mcp/docent/internal/agentfiles"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// filesOf returns a snapshot's files, which all requests for that snapshot share.
func (s *Server) filesOf(snap *snapshot.Snapshot) *agentfiles.Site {
	known := s.files.Load()
	if known != nil && known.Snapshot == snap {
		return known
	}
	files := newFiles(snap, s.place)
	if snap == s.live.Current() && !s.files.CompareAndSwap(known, files) {
		return s.filesOf(snap)
	}
	return files
}

func newFiles(snap *snapshot.Snapshot, place Place) *agentfiles.Site {
	routes := Routes(place.Endpoint)
	options := agentfiles.Options{Link: place.link, PageURI: PageURI, Taken: func(path string) bool {
		return slices.ContainsFunc(routes, func(r Route) bool {
			return r.Kind != Pages && r.Path == path || r.Kind == Endpoint && r.Path+"/" == path
		})
	}}
	for _, route := range routes {
		if route.Kind == File {
			options.Files = append(options.Files, route.Path)
		}
	}
	if !place.NoMCP && !snap.NoMCP {
		options.Endpoint = place.Endpoint
	}
	return agentfiles.New(snap, options)
}

// serveFiles answers for the agent files and the pages.
func (s *Server) serveFiles(w http.ResponseWriter, r *http.Request) {
	snap, err := s.awaitPages(r.Context())
	if err != nil {
		serveNotReady(w)
		return
	}
	files, path := s.filesOf(snap), r.URL.Path
	w.Header().Set("Cache-Control", s.caching())
	if file := files.File(path); file != nil {
		stamp(w, provenanceOf(snap, snap.Editions[0]), path == agentfiles.ManifestPath)
		serveFile(w, r, file)
		return
	}
	if match, ok := snap.At(path); ok {
		servePage(w, r, files, match)
		return
	}
	if path == "/" {
		w.Header().Add("Vary", "Accept")
		stamp(w, provenanceOf(snap, snap.Editions[0]), true)
		if prefersMarkdown(r) {
			index := *files.File(agentfiles.IndexPath)
			index.MediaType = agentfiles.MarkdownType
			serveFile(w, r, &index)
		} else {
			serveFile(w, r, files.Home())
		}
		return
	}
	match, ok := snap.Near(path)
	switch {
	case !ok:
		s.serveNotFound(w, r)
	case match.Page == nil:
		http.Redirect(w, r, match.RedirectsTo, http.StatusMovedPermanently)
	case markdown.IsFileName(path):
		http.Redirect(w, r, agentfiles.WithAnchor(files.MarkdownURL(match.Edition, match.Page), match.Anchor), http.StatusMovedPermanently)
	default:
		http.Redirect(w, r, agentfiles.WithAnchor(files.PageURL(match.Edition, match.Page), match.Anchor), http.StatusMovedPermanently)
	}
}

func servePage(w http.ResponseWriter, r *http.Request, files *agentfiles.Site, match snapshot.Match) {
	e, page, header := match.Edition, match.Page, w.Header()
	stamp(w, provenanceOf(files.Snapshot, e), true)
	header.Set("Docent-Page-Sha256", page.SHA256())
	if e.Number(page) < 0 {
		header.Set("X-Robots-Tag", "noindex")
	}
	file := files.Markdown(e, page)
	if r.URL.Path != file.Path {
		header.Add("Vary", "Accept")
		if !prefersMarkdown(r) {
			header.Add("Link", "<"+files.MarkdownURL(e, page)+`>; rel="alternate"; type="text/markdown"`)
			file = files.HTML(e, page)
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

func serveFile(w http.ResponseWriter, r *http.Request, file *agentfiles.File) {
	header := w.Header()
	if header.Set("Content-Type", file.MediaType); file.MediaType != agentfiles.ArchiveType {
		header.Set("Content-Type", file.MediaType+"; charset=utf-8")
	}
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", agentfiles.ContentSecurityPolicy)
	header.Set("ETag", `W/"`+file.Tag+`"`) // weak, as it stands for the compressed form too
	compressed(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, file.Open())
	})).ServeHTTP(w, r)
}

// prefersMarkdown weighs Accept. Of equals, Markdown wins only if it is named.
func prefersMarkdown(r *http.Request) bool {
	accepted := strings.Split(strings.Join(r.Header.Values("Accept"), ","), ",")
	forMarkdown, named := quality(accepted, agentfiles.MarkdownType)
	forHTML, _ := quality(accepted, agentfiles.HTMLType)
	return forMarkdown > forHTML || forMarkdown == forHTML && forMarkdown > 0 && named
}

// quality is the weight of the most specific range that has a text type.
func quality(accepted []string, mediaType string) (q float64, named bool) {
	ranges, best := []string{"*/*", "text/*", mediaType}, -1
	for _, one := range accepted {
		name, parameters, _ := mime.ParseMediaType(one)
		if rank := slices.Index(ranges, name); rank > best {
			best, q = rank, 1
			if weight, err := strconv.ParseFloat(parameters["q"], 64); err == nil {
				q = weight
			}
		}
	}
	return q, best == len(ranges)-1
}
