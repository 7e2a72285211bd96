package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/webguard"
)

const maxIssuers = 3

// followChallenge goes the way of a client that has no token yet: from the
// challenge to the resource's metadata, and on to its issuers'.
func (p *probe) followChallenge(ctx context.Context) {
	endpoint, challenge := p.client.Endpoint, p.client.Challenge()
	if challenge == nil && p.client.Token != "" && p.reached {
		anonymous := &mcpclient.Client{Endpoint: endpoint, Transport: p.client.Transport}
		if session, err := connect(ctx, anonymous, ""); err == nil {
			_ = session.Close() // it has answered
		}
		challenge = anonymous.Challenge()
	}
	if challenge == nil {
		return
	}
	origin := endpoint.Scheme + "://" + endpoint.Host
	places := []string{origin + auth.MetadataPath + endpoint.EscapedPath(), origin + auth.MetadataPath}
	named := challenge["resource_metadata"]
	if named != "" {
		places = []string{named}
	}
	resource, place, err := firstMetadata[oauthex.ProtectedResourceMetadata](ctx, p, places)
	switch {
	case err != nil && named == "":
		return // a static token needs no metadata
	case err != nil:
		p.report(Finding{Message: fmt.Sprintf("the protected-resource metadata %v", err), Hint: "serve it as JSON without a token, and let the proxy pass on /.well-known/"})
		return
	}
	// The document at the root may describe the bare origin.
	if called := mcpclient.Shown(endpoint); resource.Resource != called && (place != origin+auth.MetadataPath || strings.TrimSuffix(resource.Resource, "/") != origin) {
		p.report(Finding{
			Message: fmt.Sprintf("the protected-resource metadata names the resource %q, not %q", resource.Resource, called),
			Hint:    "clients refuse that; make it the URL that they call, character for character",
		})
	}
	if len(resource.AuthorizationServers) == 0 {
		p.report(Finding{Message: "the protected-resource metadata names no issuer", Hint: `list it in "authorization_servers"`})
	}
	for _, issuer := range resource.AuthorizationServers[:min(maxIssuers, len(resource.AuthorizationServers))] {
		p.checkIssuer(ctx, issuer)
	}
}

func (p *probe) checkIssuer(ctx context.Context, issuer string) {
	report := func(severity Severity, what, hint string) {
		p.report(Finding{Severity: severity, Message: fmt.Sprintf("the issuer %q %s", issuer, what), Hint: hint})
	}
	address, err := url.Parse(issuer)
	if err != nil || address.Host == "" {
		report(Error, "is not a URL", "name it as its own metadata does")
		return
	}
	metadata, _, err := firstMetadata[oauthex.AuthServerMeta](ctx, p, auth.DiscoveryURLs(address))
	if err != nil {
		report(Error, fmt.Sprintf("has no metadata: that %v", err), "check the issuer's URL, with its tenant or realm")
		return
	}
	if metadata.Issuer != issuer {
		report(Error, fmt.Sprintf("calls itself %q", metadata.Issuer), "clients refuse that; name it exactly so, final slash included")
	}
	if !slices.Contains(metadata.CodeChallengeMethodsSupported, "S256") {
		report(Error, "does not offer PKCE with S256", `clients refuse that; turn it on, so that "code_challenge_methods_supported" lists it`)
	}
	if metadata.RegistrationEndpoint == "" && !metadata.ClientIDMetadataDocumentSupported {
		report(Warning, "has neither dynamic client registration nor client ID metadata documents", "turn one on, or register each client by hand")
	}
}

// firstMetadata returns the first of some places that has a JSON document, or what is wrong with the first.
func firstMetadata[Metadata any](ctx context.Context, p *probe, places []string) (_ *Metadata, place string, first error) {
	for _, place := range places {
		var metadata Metadata
		address, err := url.Parse(place)
		if err != nil {
			return nil, "", errors.New("has a malformed URL")
		}
		if err = p.getMetadata(ctx, address, &metadata); err == nil {
			return &metadata, place, nil
		} else if first == nil {
			first = fmt.Errorf("at %s %w", mcpclient.Shown(address), err)
		}
	}
	return nil, "", first
}

func (p *probe) getMetadata(ctx context.Context, address *url.URL, metadata any) error {
	if !p.mayVisit(address) {
		return errors.New("is not fetched, as it is not an https address, or leads from afar to this machine")
	}
	got, err := p.expect(ctx, http.StatusOK, request{address: address, mayFollow: p.mayVisit})
	if err == nil && json.Unmarshal([]byte(got.body), metadata) != nil {
		return errors.New("is not the JSON that clients expect")
	}
	return err
}

func (p *probe) mayVisit(address *url.URL) bool { return webguard.MayLead(p.client.Endpoint, address) }
