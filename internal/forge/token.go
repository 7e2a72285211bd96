package forge

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/webguard"
)

// token returns the token for a site, and a name for it. Any server can answer
// like a forge, so being detected as one earns no token: the operator must have
// named the server, unless it is this machine.
func (f *Forge) token(ctx context.Context, s site) (value, name string, err error) {
	local := webguard.IsLoopback(s.web.Hostname())
	if s.web.Scheme != "https" && !local && f.address == nil {
		return "", "", &Refusal{"no_token", fmt.Sprintf("The remote is on %s, and a token is not sent without TLS.", webguard.Origin(&s.web)),
			"The operator should use an https remote, or name the server with --forge-url."}
	}
	tokens := source.ForgeTokens()
	token := tokens[slices.IndexFunc(tokens, func(t source.ForgeToken) bool { return t.Forge == s.kind.name })]
	named := token.BelongsTo(s.web.String()) || local || f.kind != nil || f.address != nil
	if named && token.Value != "" {
		return token.Value, token.Variable, nil
	}
	if s.kind == github {
		if value := loginOfGH(ctx, s.web.Host); value != "" {
			return value, "the token of gh auth login", nil
		}
	}
	settings := token.Variable
	if !named {
		settings += fmt.Sprintf(" and %s=%s", token.HostVariable, s.web.Host)
	}
	if s.kind == github {
		settings += ", or run gh auth login,"
	}
	return "", "", &Refusal{"no_token", fmt.Sprintf("There is no token for %s, so nothing was pushed.", s.web.Host),
		"The operator should set " + settings + " and restart the server. The branch keeps its commits."}
}

// loginOfGH returns the token that the gh program has stored for a host, if any.
func loginOfGH(ctx context.Context, host string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	gh := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname="+host)
	// gh would hand these out whatever the host.
	gh.Env = append(os.Environ(), "GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=")
	gh.WaitDelay = time.Second
	output, err := gh.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}
