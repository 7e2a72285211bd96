package reader_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/toolcheck"
	"github.com/docent-mcp/docent/reader"
)

func about(url, message string) string {
	return fmt.Sprintf(`{"url":%q,"kind":" Incorrect","message":%q}`, url, message)
}

func storedIn(t *testing.T, dir string) map[string]feedback.Report {
	t.Helper()
	store, err := feedback.InProject(dir)
	fixture.Must(t, err)
	defer store.Close()
	reports := map[string]feedback.Report{}
	for r, err := range store.Reports(t.Context(), feedback.Filter{}) {
		fixture.Must(t, err)
		reports[r.ID] = r
	}
	return reports
}

func TestFeedbackIsOfferedOnlyWhenItIsOn(t *testing.T) {
	for _, options := range []*reader.Feedback{nil, {}} {
		dir := fixture.Dir(t, kiln)
		s := serveWith(t, reader.Options{Source: dir, Feedback: options})
		toolcheck.Portable(t, "docent", s.tools())
		writers := slices.DeleteFunc(s.tools(), func(tool *mcp.Tool) bool { return tool.Annotations.ReadOnlyHint })
		equal(t, "listed as the one that writes", len(writers) == 1 && writers[0].Name == "submit_feedback" && !*writers[0].Annotations.DestructiveHint, options != nil)
		equal(t, "in the instructions", strings.Contains(s.InitializeResult().Instructions, "submit_feedback"), options != nil)
	}
}

func TestAReportIsStoredWithWhatItIsAbout(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	s := serveWith(t, reader.Options{Source: filepath.Join(dir, "docs"), Feedback: &reader.Feedback{}})
	page := s.call("read_page", `{"url":"/guide/install"}`)
	for given, want := range map[string][3]string{
		"docs/guide/install.md#linux":                                {"docs/guide/install.md#linux", "/guide/install", "linux"},
		"https://me:hush@kiln.test/guide/install.html?k=hush#debian": {"https://kiln.test/guide/install.html#debian", "/guide/install", "debian"},
		"/guide/install#gone":                                        {"/guide/install#gone", "/guide/install", ""},
		"/guide/install#access_token=hush":                           {"/guide/install", "/guide/install", ""},
		"https://me:a/hush@kiln.test/x":                              {"https://kiln.test/x"},
		"me:hush@kiln.test/x":                                        {"kiln.test/x"},
		"https://kiln.test:8080/@scope/x":                            {"https://kiln.test:8080/@scope/x"},
		"/guide/secret":                                              {"/guide/secret"},
	} {
		reply := s.call("submit_feedback", about(given, "Wrong"))
		r := storedIn(t, dir)[reply.ID]
		equal(t, given, [3]string{r.URL, r.Page, r.Section}, want)
		equal(t, "the rest", fmt.Sprint(r.Kind, r.Message, r.Version, r.SourceRevision, r.BuildHash), "incorrectWrongcurrent"+*page.Provenance.SourceRevision+page.Provenance.BuildHash)
		equal(t, "the page's hash", r.PageSHA256 == page.SHA256 && reply.SHA256 == page.SHA256, want[1] != "")
		contains(t, reply.text, `"received":true`, fmt.Sprintf(`"pageExists":%t`, want[1] != ""))
	}
	draft, missing := s.call("submit_feedback", about("/guide/secret", "Wrong")), s.call("submit_feedback", about("/guide/absent", "Wrong"))
	equal(t, "a draft", strings.Replace(draft.text, draft.ID, missing.ID, 1), missing.text)
	equal(t, "a repeat", storedIn(t, dir)[draft.ID].Count, 2)

	s.refused("submit_feedback", `{"url":"/","kind":"rude","message":"m"}`, "invalid_argument", "- outdated")
	s.refused("submit_feedback", about("/", strings.Repeat("é", 2001)), "invalid_argument", "the limit is 2000")
	s.refused("submit_feedback", about("/", " "), "invalid_argument", `"message" is required`)
	for _, kind := range feedback.Kinds {
		s.call("submit_feedback", fmt.Sprintf(`{"url":"/","kind":%q,"message":"m"}`, kind))
	}
}

func TestTheStoreIsNoChangeToTheDocs(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"index.md": "# Kiln\n"})
	var loads atomic.Int32
	s := serveWith(t, reader.Options{Source: dir, Feedback: &reader.Feedback{}, OnLoad: func(int, error) { loads.Add(1) }})
	s.call("submit_feedback", about("/", "one"))
	fixture.Must(t, os.RemoveAll(filepath.Join(dir, ".docent")))
	s.call("submit_feedback", about("/", "two"))
	time.Sleep(400 * time.Millisecond) // longer than a reload waits
	equal(t, "loads", loads.Load(), 1)
	equal(t, "dirty for the next server", serve(t, dir).call("list_docs", "{}").Provenance.Dirty, false)
}

func TestFeedbackHasItsOwnLimits(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	s := serveWith(t, reader.Options{Source: dir, Feedback: &reader.Feedback{Capacity: 1, Rate: "1/h"}})
	id := s.call("submit_feedback", about("/", "one")).ID
	s.refused("submit_feedback", about("/", "two"), "store_full", "not stored")
	for range 98 {
		s.call("submit_feedback", about("/", "one"))
	}
	contains(t, s.refused("submit_feedback", about("/", "one"), "rate_limited", "again in 3").structured, `"retryAfterSeconds":3`)
	equal(t, "count", storedIn(t, dir)[id].Count, 99)
	s.call("list_docs", "{}")
}

func TestAFailingStoreStopsNoReadingAndRecovers(t *testing.T) {
	later := filepath.Join(t.TempDir(), "later")
	s := serveWith(t, reader.Options{Source: fixture.Dir(t, kiln), Feedback: &reader.Feedback{DSN: filepath.Join(later, "f.db")}})
	for range 2 {
		equal(t, "it names the path", strings.Contains(s.refused("submit_feedback", about("/", "one"), "unavailable").text, later), false)
		s.call("list_docs", "{}")
	}
	equal(t, "warnings", strings.Count(s.log.String(), "feedback is refused"), 1)
	fixture.Must(t, os.Mkdir(later, 0o700))
	s.call("submit_feedback", about("/", "one"))
}

func TestAHangingStoreStopsNoReading(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	defer silent.Close()
	s := serveWith(t, reader.Options{Source: fixture.Dir(t, kiln), Feedback: &reader.Feedback{DSN: "postgres://u@" + silent.Addr().String() + "/d"}})
	const reporters, mayWait = 70, 32
	var answered atomic.Int32
	for range reporters {
		go func() {
			_, _ = s.CallTool(t.Context(), &mcp.CallToolParams{Name: "submit_feedback", Arguments: json.RawMessage(about("/", "one"))})
			answered.Add(1)
		}()
	}
	fixture.Eventually(t, "the rest are turned away", func() bool { return answered.Load() >= reporters-mayWait })
	s.call("list_docs", "{}")
	equal(t, "still waiting after the read", reporters-answered.Load(), mayWait)
}
