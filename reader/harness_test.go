package reader_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

var kiln = fixture.Archive(`
-- docs/index.md --
# Kiln

Kiln bakes static sites. Start with [installing](guide/install.md#linux).
-- docs/guide/install.md --
---
title: Installing
description: Get Kiln onto a machine.
stability: beta
---
Kiln is one binary.

## Linux

Unpack the tarball, and set ` + "`MY_ENV_VAR`" + `.

` + "```bash title=\"unpack.sh\"\ntar xf kiln.tgz\n```" + `

### Debian

Use the apt repository.

## Windows

` + "````powershell\n```\nkiln.exe\n````" + `
-- docs/guide/café menu.md --
# Café

Kiln serves no coffee.
-- docs/guides/install.md --
# Installing plugins

Kiln plugins come as archives.
-- docs/guide/secret.md --
---
draft: true
---
# Zeppelin launch
`)

// A served is a running server with a client that reaches it over HTTP.
type served struct {
	*mcp.ClientSession
	t   *testing.T
	url string
	log *lockedBuffer
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

func serve(t *testing.T, dir string) served {
	t.Helper()
	return serveWith(t, reader.Options{Source: dir})
}

func serveWith(t *testing.T, options reader.Options) served {
	t.Helper()
	log := &lockedBuffer{}
	options.Watch, options.Logger = true, slog.New(slog.NewTextHandler(log, nil))
	server, err := reader.Open(options)
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp"}, nil)
	fixture.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return served{session, t, web.URL, log}
}

// An item has the fields of any hit, page, section, node or example.
type item struct {
	ID, URL, Path, Title, Section, Heading, Snippet, Markdown, Description, MarkdownURL string
	Kind, Label, Project, LastChanged                                                   string
	Stability, Language, Code, Meta, Reason, Prefix, URI, SHA256                        string
	Ancestry, MatchedTerms, Candidates                                                  []string
	Characters, Offset, Omitted, SubsectionsOmitted                                     int
	Score                                                                               float64
	Continued                                                                           bool
	Children                                                                            []item
}

// A reply has the fields of any tool's reply or failure, and its text form.
type reply struct {
	item
	Results, Sections, Omitted, Pages, Navigation, Examples, Outline, OtherScopes []item
	SourceSHA256, SourceURL, NextCursor, Next, Message, NextStep                  string
	NextOffset                                                                    *int
	Total, OutlineOmitted                                                         int
	Provenance                                                                    reader.Provenance

	text, structured string
	failed           bool
}

func (s served) try(tool, arguments string) reply {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	fixture.Must(s.t, err)
	structured, err := json.Marshal(result.StructuredContent)
	fixture.Must(s.t, err)
	content, _ := result.Content[0].(*mcp.TextContent)
	r := reply{text: content.Text, structured: string(structured), failed: result.IsError}
	fixture.Must(s.t, json.Unmarshal(structured, &r))
	return r
}

func (s served) call(tool, arguments string) reply {
	s.t.Helper()
	r := s.try(tool, arguments)
	if r.failed {
		s.t.Fatalf("%s %s: %s", tool, arguments, r.text)
	}
	return r
}

// refused checks that a call fails with a code, and that the text alone says all of want.
func (s served) refused(tool, arguments, code string, want ...string) reply {
	s.t.Helper()
	r := s.try(tool, arguments)
	if !r.failed || r.Code != code || r.NextStep == "" {
		s.t.Errorf("%s %.100s: got %.300s, want %s", tool, arguments, r.structured, code)
	}
	contains(s.t, r.text, append(want, code, r.Message, r.NextStep)...)
	return r
}

func contains(t *testing.T, s string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(s, part) {
			t.Errorf("missing %q in:\n%.2000s", part, s)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func joined(items []item, field func(item) string) string {
	var values []string
	for _, i := range items {
		values = append(values, field(i))
	}
	return strings.Join(values, " ")
}

func ids(items []item) string  { return joined(items, func(i item) string { return i.ID }) }
func urls(items []item) string { return joined(items, func(i item) string { return i.URL }) }
