package doctor

import (
	"net/http"
	"net/http/httptest"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/reader"
)

var identity = &mcp.Implementation{Name: "docent-doctor", Version: "1"}

// inProcess returns a client that reaches a handler without a socket.
func inProcess(handler http.Handler) *mcpclient.Client {
	return &mcpclient.Client{Endpoint: &url.URL{Scheme: "http", Host: "localhost", Path: reader.EndpointPath}, Transport: handlerTransport{handler}}
}

type handlerTransport struct{ http.Handler }

func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	received := request.Clone(request.Context())
	if received.Body == nil {
		received.Body = http.NoBody
	}
	defer received.Body.Close()
	recorder := httptest.NewRecorder()
	t.ServeHTTP(recorder, received)
	response := recorder.Result()
	response.Request = request
	return response, nil
}

// pins choose an edition in a tool's arguments.
type pins struct {
	Project string `json:"project,omitempty"`
	Version string `json:"version,omitempty"`
	Locale  string `json:"locale,omitempty"`
}

// toolArguments are those of the tools that doctor calls.
type toolArguments struct {
	pins
	Query         string `json:"query,omitempty"`
	URL           string `json:"url,omitempty"`
	Limit         int    `json:"limit,omitempty"`
	Offset        int    `json:"offset,omitempty"`
	MaxCharacters int    `json:"maxCharacters,omitempty"`
}

type readReply struct {
	Path       string            `json:"path"`
	Section    string            `json:"section"`
	Markdown   string            `json:"markdown"`
	NextOffset *int              `json:"nextOffset"`
	Provenance reader.Provenance `json:"provenance"`
}

type searchReply struct {
	Results []searchHit `json:"results"`
}

type searchHit struct {
	Path string `json:"path"`
	// ID is set for a section.
	ID string `json:"id"`
}
