package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/reader"
)

// The bounds of a probe. Its client bounds the size of an MCP reply.
const (
	probeDeadline    = 3 * time.Minute
	answerDeadline   = 15 * time.Second // for a handshake, and for a GET
	maxDocumentBytes = 1 << 20
)

// protocolEras has a version without a handshake, and one with.
var protocolEras = []string{"2026-07-28", "2025-11-25"}

// A probe tries a server as an agent's client would, and only reads.
type probe struct {
	*pass
	client *mcpclient.Client
	// want is what the server should serve.
	want *snapshot.Snapshot
	// deployed is set for a running server. It may serve more than the
	// snapshot has, and a proxy may pass on just its endpoint.
	deployed bool
	// reached is set once a handshake has succeeded.
	reached bool
}

// report keeps the token out of a finding, since the server chooses some of its words.
func (p *probe) report(f Finding) {
	f.Path, f.Message, f.Hint = p.client.Redact(f.Path), p.client.Redact(f.Message), p.client.Redact(f.Hint)
	p.pass.report(f)
}

func (p *probe) reportFailure(step string, err error) {
	fault := p.client.Explain(err)
	if !p.deployed {
		fault.Hint = ""
	}
	p.report(Finding{Message: fmt.Sprintf("%s: %s %s", step, mcpclient.Shown(p.client.Endpoint), fault.What), Hint: fault.Hint})
}

// wrongAnswer reports a fault of the server itself, which the source does not explain.
func (p *probe) wrongAnswer(severity Severity, file, hint, format string, values ...any) {
	f := Finding{Path: file, Message: fmt.Sprintf(format, values...)}
	if p.deployed {
		f.Severity, f.Hint = severity, hint
	}
	p.report(f)
}

func (p *probe) run(ctx context.Context) {
	var served *holdings
	for _, era := range protocolEras {
		session, err := connect(ctx, p.client, era)
		if err != nil && served == nil {
			p.reportFailure("connecting", err)
			return
		} else if err != nil {
			p.reportFailure("connecting with protocol "+era, err)
			break
		}
		p.reached = true
		served = p.trySession(ctx, session, era, served)
		if _ = session.Close(); served == nil { // the answers are in
			return
		}
	}
	for _, route := range reader.Routes(reader.EndpointPath) {
		p.tryRoute(ctx, route, served.buildHash)
	}
}

func connect(ctx context.Context, client *mcpclient.Client, era string) (*mcp.ClientSession, error) {
	ctx, cancel := context.WithTimeout(ctx, answerDeadline)
	defer cancel()
	return client.Connect(ctx, identity, era)
}

// trySession lists, searches and reads. The first session, which is given no
// holdings, also compares the pages. It returns nil if the probe cannot go on.
func (p *probe) trySession(ctx context.Context, session *mcp.ClientSession, era string, served *holdings) *holdings {
	if agreed := session.InitializeResult().ProtocolVersion; agreed != era {
		p.wrongAnswer(Warning, "", "upgrade the server, and let its proxy pass on the Mcp- headers", "a client of protocol %s has to fall back on %s", era, agreed)
	}
	tools, err := session.ListTools(ctx, nil)
	if err != nil {
		p.reportFailure("listing the tools", err)
		return nil
	}
	if tools.NextCursor != "" {
		p.wrongAnswer(Error, "", "many clients read only the first; stop its gateway from splitting the list", "the list of tools has more than one page")
	}
	p.checkReadOnly(tools.Tools)
	samples := 1
	if served == nil {
		if served, err = p.compareCatalog(ctx, session); err != nil {
			p.reportFailure("reading "+reader.CatalogURI, err)
			return nil
		}
		samples = maxSamples
	}
	if !served.differs { // other pages may rightly give other tools
		p.checkToolList(tools.Tools)
	}
	p.trySamples(ctx, session, served.spread(samples))
	return served
}

var editingName = regexp.MustCompile(`(?i)^authoring_|(^|[_.-])(write|edit|create|update|delete|remove|move|rename|publish|commit|push|undo)([_.-]|$)`)

func (p *probe) checkReadOnly(tools []*mcp.Tool) {
	for _, tool := range tools {
		readOnly := tool.Annotations != nil && tool.Annotations.ReadOnlyHint
		if editingName.MatchString(tool.Name) || !readOnly && tool.Name != "submit_feedback" {
			p.wrongAnswer(Error, "", "a public endpoint must only read; serve it with docent serve", "the server has the tool %q, which may edit", tool.Name)
		}
	}
}

func (p *probe) checkToolList(tools []*mcp.Tool) {
	offered := reader.ToolNames(p.want)
	for _, name := range offered {
		if !slices.ContainsFunc(tools, func(tool *mcp.Tool) bool { return tool.Name == name }) {
			p.wrongAnswer(Error, "", "upgrade the server, or stop its gateway from hiding the tool", "the server lacks the tool %q", name)
		}
	}
	for _, tool := range tools {
		if !p.deployed && !slices.Contains(offered, tool.Name) {
			p.report(Finding{Message: fmt.Sprintf("the server has the tool %q, which the docs give nothing to do", tool.Name)})
		}
	}
}

// tryRoute looks for a route beside the endpoint, whose path may have a proxy's prefix.
func (p *probe) tryRoute(ctx context.Context, route reader.Route, buildHash string) {
	endpoint := p.client.Endpoint
	address := &url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host, Path: path.Join(path.Dir(strings.TrimSuffix(endpoint.Path, "/")), route.Path)}
	wrong := func(format string, values ...any) {
		p.wrongAnswer(Warning, "", "let the proxy pass this route on to the same server, uncached", "the route %s %s", address.Path, fmt.Sprintf(format, values...))
	}
	if route.Path == reader.EndpointPath || route.Kind == reader.Pages {
		return // the sessions have tried it
	}
	switch got, err := p.get(ctx, address, func(next *url.URL) bool { return mcpclient.SameOrigin(next, endpoint) }); {
	case got.status == http.StatusUnauthorized && !route.Open():
	case err != nil:
		wrong("%v", err)
	case got.mediaType != route.MediaType:
		wrong("answers with %q, not %q", got.mediaType, route.MediaType)
	case route.NamesBuild && !strings.Contains(string(got.body), buildHash):
		wrong("does not name the buildHash that the endpoint serves")
	}
}

type document struct {
	status    int
	mediaType string
	body      []byte
}

// get fetches a document without the token. Its error continues a sentence about the address.
func (p *probe) get(ctx context.Context, address *url.URL, mayFollow func(*url.URL) bool) (document, error) {
	client := http.Client{Transport: p.client.Transport, Timeout: answerDeadline, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > 3 || !mayFollow(next.URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do((&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}).WithContext(ctx))
	var got document
	if err == nil {
		defer response.Body.Close()
		got.status = response.StatusCode
		got.mediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
		got.body, err = io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes))
	}
	if err != nil {
		what, _ := mcpclient.ExplainNetwork(err)
		return got, errors.New(what)
	}
	if response.StatusCode != http.StatusOK {
		return got, fmt.Errorf("answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return got, nil
}
