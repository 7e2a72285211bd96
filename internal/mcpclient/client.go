// Package mcpclient reaches an MCP endpoint over HTTP: within bounds, with a
// token that goes nowhere else, and with failures in terms of their likely cause.
package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/webguard"
)

const (
	maxReplyBytes = 16 << 20
	maxRedirects  = 3
)

// A Client connects to one endpoint. Its sessions make one call at a time.
type Client struct {
	Endpoint *url.URL
	// Token, if set, is sent as a bearer token.
	Token string
	// Transport carries the requests.
	Transport http.RoundTripper

	// last is kept because the SDK reduces a failed exchange to text.
	last atomic.Pointer[exchange]
}

type exchange struct {
	response *http.Response // with its body taken
	err      error
}

// New returns a client of the endpoint at an address. One without a path gets the usual one.
func New(address, usualPath, token string) (*Client, error) {
	endpoint, err := url.Parse(strings.TrimSpace(address))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" {
		return nil, errors.New("the endpoint is not an HTTP address; write it as https://docs.example" + usualPath)
	}
	if strings.Trim(endpoint.Path, "/") == "" {
		endpoint.Path = usualPath
	}
	return &Client{Endpoint: endpoint, Token: strings.TrimSpace(token), Transport: http.DefaultTransport}, nil
}

// Connect starts a session in a protocol version or, for "", the newest that both sides have.
func (c *Client) Connect(ctx context.Context, identity *mcp.Implementation, version string) (*mcp.ClientSession, error) {
	return mcp.NewClient(identity, nil).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: c.Endpoint.String(), DisableStandaloneSSE: true, MaxRetries: -1,
		HTTPClient: &http.Client{Transport: c, CheckRedirect: c.checkRedirect, Timeout: 2 * mcpserver.CallDeadline},
	}, &mcp.ClientSessionOptions{ProtocolVersion: version})
}

// checkRedirect follows only what keeps both the request and the origin.
func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || next.Method != via[0].Method || !webguard.SameOrigin(next.URL, c.Endpoint) {
		return http.ErrUseLastResponse
	}
	return nil
}

// RoundTrip adds the token, and bounds the reply.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.Token != "" && webguard.SameOrigin(request.URL, c.Endpoint) {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := c.Transport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	if request.Method != http.MethodDelete { // the end of a session, which says nothing of its failure
		c.last.Store(&exchange{response, err})
	}
	return response, err
}

// Redact takes the token out of words that a server may have had a say in.
func (c *Client) Redact(s string) string {
	if c.Token == "" {
		return s
	}
	return strings.NewReplacer(c.Token, "[token]", url.QueryEscape(c.Token), "[token]").Replace(s)
}

// Shown returns an address without the parts that may hold a secret.
func Shown(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}).String()
}

// Call fills reply from a tool. If the tool refuses, the error is a *mcpserver.Failure.
func Call(ctx context.Context, session *mcp.ClientSession, tool string, arguments, reply any) error {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err
	}
	structured := []byte(mcpserver.JSON(result.StructuredContent))
	if !result.IsError {
		return json.Unmarshal(structured, reply)
	}
	failure := &mcpserver.Failure{Code: mcpserver.Internal, Message: "The tool failed without a reason."}
	if err := json.Unmarshal(structured, failure); err != nil {
		return err
	}
	return failure
}
