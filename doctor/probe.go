package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/catalog"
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
	// private is set if the endpoint asks for a token.
	private bool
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
	if p.deployed && p.want.NoMCP {
		p.tryRoutes(ctx, &holdings{buildHash: p.want.BuildHash})
		return
	}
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
	p.tryRoutes(ctx, served)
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
			p.reportFailure("reading "+catalog.URI, err)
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
