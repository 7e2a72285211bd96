package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/internal/webguard"
)

const (
	maxAttempts    = 3
	maxRateLimits  = 5
	maxRedirects   = 5
	maxPages       = 200
	maxReplyBytes  = 32 << 20
	attemptTimeout = 15 * time.Second
)

// A client is the one way to a forge: it retries, waits, follows redirects and redacts.
type client struct {
	kind      *kind
	root      string // of the API
	header    http.Header
	transport http.RoundTripper
	pace      *pace
	// tokenName says where the token came from.
	token, tokenName string
	// redirected is set once the forge has said that something moved.
	redirected bool
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r *reply) has(status int, words string) bool {
	return r.status == status && json.Valid(r.body) && bytes.Contains(r.body, []byte(words))
}

// A replyError is a Refusal for what the forge answered. Its status is 0 if no answer could be read.
type replyError struct {
	*Refusal
	status int
}

func (e *replyError) Unwrap() error { return e.Refusal }

func (e *replyError) says(words string) bool {
	return strings.Contains(strings.ToLower(e.Message), words)
}

// uncertain reports whether the forge may have done what it was asked.
func (e *replyError) uncertain() bool {
	return e.status == 0 || e.status == http.StatusRequestTimeout || e.status >= http.StatusInternalServerError
}

func (e *replyError) conflict() bool {
	return e.status == http.StatusConflict || e.status == http.StatusUnprocessableEntity && e.says("already exists")
}

// call sends in as JSON, unless it is nil, and reads the answer into out.
func (c *client) call(ctx context.Context, method, path string, in, out any) error {
	_, err := c.exchange(ctx, method, path, in, out)
	return err
}

// eachOf visits the items on all pages of a list. It counts the pages itself, so no link can lead it elsewhere.
func eachOf[T any](ctx context.Context, c *client, path string, query url.Values, visit func(T)) error {
	for page := 1; page <= maxPages; page++ {
		query.Set("page", strconv.Itoa(page))
		var items []T
		header, err := c.exchange(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &items)
		if err != nil {
			return err
		}
		for _, item := range items {
			visit(item)
		}
		if len(items) == 0 || header.Get("X-Next-Page") == "" && !strings.Contains(strings.Join(header.Values("Link"), ","), `rel="next"`) {
			return nil
		}
	}
	return &Refusal{"forge_refused", fmt.Sprintf("The forge lists more than %d pages of open pull requests.", maxPages), "Ask the user to push the branch and open its pull request."}
}

// exchange repeats what is safe to repeat: anything that a rate limit turned away, and any failure but a POST's.
func (c *client) exchange(ctx context.Context, method, path string, in, out any) (http.Header, error) {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return nil, err
		}
	}
	for failures, limits := 0, 0; ; {
		if err := c.pace.await(ctx, method); err != nil {
			return nil, err
		}
		answer, err := c.follow(ctx, method, c.root+path, body)
		var failure *replyError
		switch {
		case err != nil:
			failure = c.unreachable(err)
		case c.pace.limitedBy(answer, limits):
			if limits++; limits == maxRateLimits {
				return nil, c.pace.refusal()
			}
			continue
		case answer.status >= http.StatusMultipleChoices:
			failure = c.explain(answer)
		case json.Unmarshal(answer.body, out) != nil:
			failure = c.unreadable()
		default:
			return answer.header, nil
		}
		if method == http.MethodPost || !failure.uncertain() || failures+1 == maxAttempts || !c.pace.backOff(ctx, failures) {
			return nil, failure
		}
		failures++
	}
}

// follow takes redirects within the server, with the same method. One that leads elsewhere is the reply.
func (c *client) follow(ctx context.Context, method, address string, body []byte) (*reply, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	for hops := 0; ; hops++ {
		asked, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		asked.Header = c.header.Clone()
		if body != nil {
			asked.Header.Set("Content-Type", "application/json")
		}
		response, err := c.transport.RoundTrip(asked)
		if err != nil {
			return nil, err
		}
		answer := &reply{status: response.StatusCode, header: response.Header}
		answer.body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
		response.Body.Close()
		next, noLocation := response.Location()
		if err != nil || noLocation != nil || answer.status/100 != 3 || hops == maxRedirects || webguard.Origin(next) != webguard.Origin(asked.URL) {
			return answer, err
		}
		address, c.redirected = next.String(), true
	}
}

func (c *client) redact(s string) string {
	if c.token != "" {
		s = strings.ReplaceAll(s, c.token, "…")
	}
	return secret.Redact(s)
}

// quote makes words from the forge or the network fit to show.
func (c *client) quote(s string) string {
	return strings.TrimSuffix(text.Shorten(text.Inert(c.redact(s)), 300), ".")
}

func (c *client) unreachable(err error) *replyError {
	cause := c.quote(err.Error())
	if errors.Is(err, context.DeadlineExceeded) {
		cause = "it took too long"
	}
	return &replyError{Refusal: &Refusal{"forge_unavailable", fmt.Sprintf("No answer came from %s: %s.", c.root, cause), callAgain}}
}

func (c *client) unreadable() *replyError {
	return &replyError{Refusal: &Refusal{"forge_unavailable", fmt.Sprintf("The answer from %s is not one of %s's API.", c.root, c.kind.name),
		"Call again; if it stays so, the operator should check --forge and --forge-url."}}
}

func (c *client) explain(answer *reply) *replyError {
	failure := &replyError{&Refusal{Code: "forge_refused", Message: fmt.Sprintf("%s answered %d", c.root, answer.status)}, answer.status}
	if said := c.quote(strings.Join(complaints(answer.body), "; ")); said != "" {
		failure.Message += ": " + said
	}
	failure.Message += "."
	switch status := answer.status; {
	case failure.uncertain():
		failure.Code, failure.NextStep = "forge_unavailable", callAgain
	case status < http.StatusBadRequest:
		failure.NextStep = "That is a redirect to another server or in a circle, and the token does not follow it. The operator should correct the remote's URL or --forge-url."
	case status == http.StatusUnauthorized:
		failure.Code, failure.NextStep = "forge_denied", "The operator should renew "+c.tokenName+" and restart the server."
	case status == http.StatusForbidden:
		failure.Code, failure.NextStep = "forge_denied", "The operator should give "+c.tokenName+" the right to write pull requests in this repository."
	case status == http.StatusNotFound:
		failure.NextStep = "The operator should check the remote's URL, that the repository takes pull requests, and that " + c.tokenName + " can see it."
	default:
		failure.NextStep = "Mend what the forge names, or tell the user. " + callAgain
	}
	return failure
}

// complaints gathers the messages of an error's body, which forges give as strings, lists and objects.
func complaints(body []byte) (found []string) {
	var one string
	var list []json.RawMessage
	var object struct{ Message, Error, Errors, Base, Field, Code json.RawMessage }
	switch {
	case json.Unmarshal(body, &one) == nil && one != "":
		return []string{one}
	case json.Unmarshal(body, &list) == nil:
	case json.Unmarshal(body, &object) == nil:
		list = []json.RawMessage{object.Message, object.Error, object.Errors, object.Base}
		if object.Message == nil {
			list = append(list, object.Field, object.Code)
		}
	}
	for _, part := range list {
		if len(part) <= 4096 { // which also bounds the nesting
			found = append(found, complaints(part)...)
		}
	}
	return found
}
