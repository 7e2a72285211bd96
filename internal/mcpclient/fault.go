package mcpclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

// A Fault is why an endpoint gave no answer, in words that hold no secret.
type Fault struct {
	// What continues a sentence about the endpoint, and Hint the likely cause with the next step.
	What, Hint string
}

// Explain says why the client's last call failed with err.
func (c *Client) Explain(err error) Fault {
	var what, hint string
	last := c.last.Load()
	_, refused := errors.AsType[*mcpserver.Failure](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		what, hint = ExplainNetwork(context.DeadlineExceeded)
	case last != nil && last.err != nil:
		what, hint = ExplainNetwork(last.err)
	case last != nil && !refused:
		what, hint = c.explainResponse(last.response, err)
	}
	if what == "" {
		what, hint = "gives a wrong answer: "+text.Shorten(text.OneLine(c.Redact(err.Error())), 300), "check that it is a Docent server of this release, and read its log"
	}
	return Fault{c.Redact(what), c.Redact(hint)}
}

// ExplainNetwork says what an address does, given why a request to it got no response.
func ExplainNetwork(err error) (what, hint string) {
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Sprintf("has a TLS certificate that is not accepted (%v)", certificate.Err),
			"renew it, or issue it for this host name; for a private authority, set SSL_CERT_FILE"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return "does not speak TLS", "Docent itself serves plain HTTP: use http://, or the address of the proxy in front of it"
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return "does not answer in time", "a firewall may drop the connection, or the server is overloaded"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "has a host name that does not resolve", "check its spelling, and whether it needs a private network"
	}
	operation, ok := errors.AsType[*net.OpError](err)
	switch {
	case ok && operation.Op == "dial":
		return fmt.Sprintf("accepts no connection (%v)", operation.Err),
			"check that the server runs on this port; with a bare port, --http listens on loopback only"
	case ok && operation.Op == "remote error":
		return fmt.Sprintf("refuses the TLS handshake (%v)", operation.Err), "it may have no certificate for this host name, or want one of the client"
	}
	return "breaks off the connection", "check the scheme and the port, and read the log of the server and of any proxy"
}

func (c *Client) explainResponse(response *http.Response, err error) (what, hint string) {
	status := response.StatusCode
	what = fmt.Sprintf("answers %d %s", status, http.StatusText(status))
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	_, spoken := errors.AsType[*jsonrpc.Error](err)
	switch challenge := c.Challenge(); {
	case status == http.StatusUnauthorized && challenge == nil:
		return what, "it asks for no bearer token, so a proxy or a login in front of the server refuses the call; let MCP clients through"
	case status == http.StatusUnauthorized && c.Token == "":
		return what, "it needs a token; set DOCENT_TOKEN"
	case status == http.StatusUnauthorized:
		return what, "it does not accept DOCENT_TOKEN, which may be mistyped, expired, or made for another audience than this URL"
	case status == http.StatusForbidden && challenge["error"] == "insufficient_scope":
		return what, fmt.Sprintf("DOCENT_TOKEN lacks a scope; get one with %q", challenge["scope"])
	case status == http.StatusForbidden:
		return what, "a firewall or proxy blocks this client, or a proxy passes a public Host to a server on loopback; read their logs"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return what, "no MCP endpoint is at this path: it usually ends in /mcp, and a proxy must pass POST on to it with the right prefix"
	case status == http.StatusTooManyRequests:
		return what, "a rate limit holds this client back; try again later"
	case status >= http.StatusInternalServerError:
		return what, "the server has failed or is starting, or its proxy cannot reach it; read their logs"
	case status/100 == 3:
		if target, err := response.Location(); err == nil {
			what = "redirects to " + Shown(target)
		}
		return what, "if that is the endpoint, name it instead; if it is a login, let MCP clients through"
	case mediaType != "application/json" && mediaType != "text/event-stream":
		return fmt.Sprintf("%s with %q, which is not MCP", what, mediaType), notMCP
	case !spoken && strings.Contains(err.Error(), "decode"):
		return what + " with JSON that is not MCP", notMCP
	}
	return "", ""
}

const notMCP = "this is likely the website, a login page or another service; name the endpoint of docent serve --http"

// Challenge returns the parameters of the Bearer challenge in the last response, or nil if it had none.
func (c *Client) Challenge() map[string]string {
	last := c.last.Load()
	if last == nil || last.err != nil {
		return nil
	}
	challenges, _ := oauthex.ParseWWWAuthenticate(last.response.Header.Values("WWW-Authenticate")) // a malformed one is none
	for _, challenge := range challenges {
		if challenge.Scheme == "bearer" && challenge.Params == nil {
			return map[string]string{}
		} else if challenge.Scheme == "bearer" {
			return challenge.Params
		}
	}
	return nil
}
