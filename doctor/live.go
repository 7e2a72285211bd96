package doctor

import (
	"context"
	"log/slog"

	"github.com/docent-mcp/docent/internal/loader"
	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/reader"
)

var liveChecks = []*check{routesCheck, goldenQueriesCheck, clientConfigCheck, provenanceCheck, deploymentCheck}

var routesCheck = &check{
	name: "routes", severity: Error, timeless: true,
	summary: "The server, started in process, answers a route or an MCP call wrongly, or has a tool that edits.",
	hint:    "this is a fault of Docent, not of the docs; report it",
	run: func(p *pass) error {
		(&probe{pass: p, want: p.snap, client: inProcess(reader.Over(p.snap))}).run(p.ctx)
		return nil
	},
}

var deploymentCheck = &check{
	name: "deployment", severity: Error, timeless: true,
	summary: "The server at `--url` cannot be reached, answers wrongly, or serves other pages than the source has.",
	hint:    "deploy this source, or run doctor on the commit that is deployed",
	applies: func(s *subject) bool { return s.options.Endpoint != "" },
	run: func(p *pass) error {
		client, err := mcpclient.New(p.options.Endpoint, reader.EndpointPath, p.options.Token)
		if err != nil {
			return err
		}
		want, err := p.withTags()
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(p.ctx, probeDeadline)
		defer cancel()
		deployed := &probe{pass: p, want: want, client: client, deployed: true}
		deployed.run(ctx)
		deployed.followChallenge(ctx)
		return nil
	},
}

// withTags returns all that a server of the source has. The subject's snapshot
// lacks the versions that come from tags, as they are past mending.
func (s *subject) withTags() (*snapshot.Snapshot, error) {
	if s.tree == nil || len(s.snap.Config.Tags) == 0 {
		return s.snap, nil
	}
	live, err := loader.Start([]loader.Input{{Location: s.options.Source}}, loader.Options{
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return nil, err
	}
	defer live.Close()
	return live.Wait(s.ctx)
}
