package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpclient"
)

// A request is a plain HTTP request of a probe. It has no token unless it says so.
type request struct {
	method  string // GET if empty
	address *url.URL
	header  http.Header
	body    string
	// withToken is for the endpoint only.
	withToken bool
	// mayFollow, if set, says which redirects to follow.
	mayFollow func(*url.URL) bool
}

// An answer has at most maxDocumentBytes of its body.
type answer struct {
	status    int
	header    http.Header
	mediaType string
	body      string
}

// send's error continues a sentence about the address.
func (p *probe) send(ctx context.Context, r request) (answer, error) {
	client := http.Client{Transport: p.client.Transport, Timeout: answerDeadline, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > 3 || r.mayFollow == nil || !r.mayFollow(next.URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	sent, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodGet), r.address.String(), strings.NewReader(r.body))
	if err != nil {
		return answer{}, errors.New("has a malformed URL")
	}
	if r.header != nil {
		sent.Header = r.header.Clone()
	}
	if r.withToken && p.client.Token != "" {
		sent.Header.Set("Authorization", "Bearer "+p.client.Token)
	}
	response, err := client.Do(sent)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes))
	}
	if err != nil {
		what, _ := mcpclient.ExplainNetwork(err)
		return answer{}, errors.New(what)
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // a malformed one is none
	return answer{response.StatusCode, response.Header, mediaType, string(body)}, nil
}

// expect is send, with an error for any other status.
func (p *probe) expect(ctx context.Context, status int, r request) (answer, error) {
	got, err := p.send(ctx, r)
	if err == nil && got.status != status {
		err = fmt.Errorf("answers %d %s", got.status, http.StatusText(got.status))
		if status != http.StatusOK {
			err = fmt.Errorf("%w, not %d", err, status)
		}
	}
	return got, err
}
