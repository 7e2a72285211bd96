package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/internal/webguard"
	"github.com/docent-mcp/docent/reader"
)

const proxyHint = "let the proxy pass this route on to the same server, unchanged and uncached"

// A layout is where a server has its routes, as the probe reaches them.
type layout struct {
	base     url.URL
	endpoint string // below base
}

func (l layout) at(route string) *url.URL {
	address := l.base
	address.Path += route
	return &address
}

// tryRoutes tries all that a server answers besides MCP itself.
func (p *probe) tryRoutes(ctx context.Context, served *holdings) {
	off := p.deployed && p.want.NoMCP
	where := layoutBeside(p.client.Endpoint)
	if !off {
		p.private = p.asksForToken(ctx)
		where = p.tryDiscovery(ctx, where)
		p.tryGuards(ctx)
	}
	for _, route := range reader.Routes(where.endpoint) {
		switch address := where.at(route.Path); {
		case off && route.AboutMCP():
			if _, err := p.expect(ctx, http.StatusNotFound, request{address: address}); err != nil {
				p.wrongAnswer(Error, "", "docent.yaml turns MCP off; deploy this source", "the route %s %v", address.Path, err)
			}
		case route.Kind == reader.Metadata: // followChallenge goes there as a client does
		case route.Kind == reader.Pages:
			p.tryPages(ctx, where, served.onTheWeb)
		case address.Path != p.client.Endpoint.Path:
			p.tryRoute(ctx, route, address, served.buildHash)
		}
	}
}

// layoutBeside takes an endpoint's last part for its path, and the rest for a proxy's prefix.
func layoutBeside(endpoint *url.URL) layout {
	dir, name := path.Split(strings.TrimSuffix(endpoint.Path, "/"))
	return layout{url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host, Path: strings.TrimSuffix(dir, "/")}, "/" + name}
}

func (p *probe) asksForToken(ctx context.Context) bool {
	got, _ := p.send(ctx, request{address: p.client.Endpoint}) // the sessions have reached it
	return got.status == http.StatusUnauthorized
}

// tryDiscovery checks what the endpoint says of itself, and learns from it where the other routes are.
func (p *probe) tryDiscovery(ctx context.Context, guessed layout) layout {
	called := p.client.Endpoint
	got, err := p.expect(ctx, http.StatusOK, request{address: called, withToken: true})
	var says struct {
		URL   string
		Links map[string]string
	}
	if err != nil || json.Unmarshal([]byte(got.body), &says) != nil || says.URL == "" {
		p.wrongAnswer(Warning, "", proxyHint, "a plain GET of %s does not say how to connect", called.Path)
		return guessed
	}
	if caching := strings.ToLower(got.header.Get("Cache-Control")); p.private && !strings.Contains(caching, "private") && !strings.Contains(caching, "no-store") {
		p.wrongAnswer(Error, "", "a shared cache may give it to anyone; stop the proxy from changing Cache-Control", "a private answer of %s may be cached in public", called.Path)
	}
	if !strings.Contains(got.header.Get("Link"), `rel="mcp-server-card"`) {
		p.wrongAnswer(Warning, "", proxyHint, "the answer of %s has no Link header for the server card", called.Path)
	}
	base, found := strings.CutSuffix(says.Links["ai-catalog"], "/.well-known/ai-catalog.json")
	endpoint, below := strings.CutPrefix(says.URL, base)
	if !found || !below {
		return guessed
	}
	// The endpoint may have been called by an alias, which ends like the endpoint itself.
	where, calledPath := guessed, strings.TrimSuffix(called.Path, "/")
	for _, route := range reader.Routes(endpoint) {
		prefix, ok := strings.CutSuffix(calledPath, route.Path)
		if ok && route.Kind == reader.Endpoint && (route.Path == endpoint || !strings.HasSuffix(says.URL, calledPath)) {
			where.base.Path, where.endpoint = prefix, endpoint
		}
	}
	if own, err := url.Parse(says.URL); p.deployed && (err != nil || !sameAddress(own, where.at(endpoint))) {
		p.wrongAnswer(Warning, "", "clients that follow its card or discovery go there; set --public-url", "the server gives its address as %q", text.Shorten(says.URL, 200))
	}
	return where
}

// sameAddress takes all names of this machine for one.
func sameAddress(own, called *url.URL) bool {
	local := webguard.IsLoopback(own.Hostname()) && webguard.IsLoopback(called.Hostname()) && own.Port() == called.Port()
	return own.Path == called.Path && (local || webguard.SameOrigin(own, called))
}

// tryGuards sends what the endpoint must refuse. Neither would change anything if it did not.
func (p *probe) tryGuards(ctx context.Context) {
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	endpoint := p.client.Endpoint
	stream := request{address: endpoint, withToken: true, header: http.Header{"Accept": {"text/event-stream"}}}
	if _, err := p.expect(ctx, http.StatusMethodNotAllowed, stream); err != nil {
		p.wrongAnswer(Warning, "", "some clients then reconnect without end; "+proxyHint, "a GET of an event stream from %s %v", endpoint.Path, err)
	}
	post := request{method: http.MethodPost, address: endpoint, withToken: true, body: "[" + list + "]", header: http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}}
	if got, _ := p.send(ctx, post); got.status == http.StatusOK {
		p.wrongAnswer(Warning, "", "one request can then make any number of calls; upgrade the server", "%s runs JSON-RPC batches", endpoint.Path)
	}
	post.body = list
	post.header.Set("Origin", "https://elsewhere.invalid")
	if got, _ := p.send(ctx, post); got.status == http.StatusOK {
		p.wrongAnswer(Warning, "", "unless you allow every origin on purpose, stop the proxy from dropping the header", "%s answers web pages of any Origin", endpoint.Path)
	}
}

func (p *probe) tryRoute(ctx context.Context, route reader.Route, address *url.URL, buildHash string) {
	ask := request{address: address, mayFollow: func(next *url.URL) bool { return webguard.SameOrigin(next, address) }}
	if route.Kind == reader.File && !route.NamesBuild {
		ask.method = http.MethodHead // it may have all of the docs
	}
	if p.private && !route.Open() {
		p.tryClosed(ctx, ask)
		return
	}
	got, err := p.expect(ctx, http.StatusOK, ask)
	switch {
	case err != nil:
	case got.mediaType != route.MediaType:
		err = fmt.Errorf("answers with %q, not %q", got.mediaType, route.MediaType)
	case route.NamesBuild && !strings.Contains(got.body, buildHash):
		err = fmt.Errorf("does not name the buildHash %s", buildHash)
	case route.Kind == reader.Card && got.header.Get("Access-Control-Allow-Origin") != "*":
		err = errors.New("cannot be read by web pages, as a card must")
	}
	if err != nil {
		p.wrongAnswer(Warning, "", proxyHint, "the route %s %v", address.Path, err)
	}
}

// tryClosed reports a route of private docs that answers anyone.
func (p *probe) tryClosed(ctx context.Context, ask request) {
	if got, _ := p.send(ctx, ask); got.status == http.StatusOK {
		p.wrongAnswer(Error, "", "sign-in must cover every route; use Docent's own, and let no cache or static host answer for it",
			"%s answers without a token, though the endpoint needs one", ask.address.Path)
	}
}

// tryPages fetches a page in each of its forms, and one that there is not.
func (p *probe) tryPages(ctx context.Context, where layout, samples []sample) {
	for _, s := range samples {
		file, page := where.at(text.UnescapePath(p.want.MarkdownPath(s.edition, s.Page))), where.at(text.UnescapePath(p.want.WebPath(s.edition, s.Page)))
		forms := []request{{address: file}}
		taken := func(r reader.Route) bool {
			return r.Kind != reader.Pages && where.at(r.Path).Path == strings.TrimSuffix(page.Path, "/")
		}
		if !slices.ContainsFunc(reader.Routes(where.endpoint), taken) {
			forms = append(forms, request{address: page, header: http.Header{"Accept": {"text/markdown"}}}, request{address: page, header: http.Header{"Accept": {"text/html"}}})
		}
		for _, ask := range forms {
			if p.private {
				p.tryClosed(ctx, ask)
			} else if err := p.tryPage(ctx, ask, s); err != nil {
				p.wrongAnswer(Warning, s.Path, proxyHint+", or cached by its Accept header", "the page %s %v", ask.address.Path, err)
			}
		}
	}
	if missing := where.at("/no-such-page-" + p.want.BuildHash[:12]); !p.private {
		if got, _ := p.send(ctx, request{address: missing}); got.status == http.StatusOK {
			p.wrongAnswer(Warning, "", "agents take that answer for the page; let the proxy pass on 404", "a page that does not exist answers 200")
		}
	}
}

func (p *probe) tryPage(ctx context.Context, ask request, s sample) error {
	got, err := p.expect(ctx, http.StatusOK, ask)
	wanted := cmp.Or(ask.header.Get("Accept"), "text/markdown")
	_, content, _ := strings.Cut(got.body, "\n") // the line that points to llms.txt
	switch {
	case err != nil:
		return err
	case got.mediaType != wanted:
		return fmt.Errorf("answers with %q, not %q", got.mediaType, wanted)
	case wanted == "text/markdown" && text.SHA256(content) != s.SHA256():
		return errors.New("is not the text that the catalog has the hash of")
	}
	return nil
}
