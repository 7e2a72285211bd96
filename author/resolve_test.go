package author_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/fixture"
)

// A resolver is a session with a feedback store.
type resolver struct {
	session
	store *feedback.Store
}

func connectResolver(t *testing.T, options author.Options) resolver {
	t.Helper()
	dsn := filepath.Join(t.TempDir(), "feedback.db")
	store, err := feedback.NewStore(dsn)
	fixture.Must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	options.Feedback = &author.Feedback{DSN: dsn}
	return resolver{connect(t, options), store}
}

func startResolver(t *testing.T, more fixture.Files) resolver {
	t.Helper()
	files := maps.Clone(kiln)
	maps.Copy(files, more)
	r := connectResolver(t, author.Options{Dir: repo(t, files)})
	r.branched()
	return r
}

func (r resolver) report(url, message string) string {
	r.t.Helper()
	id, err := r.store.Submit(r.t.Context(), feedback.Complaint{URL: url, Kind: feedback.Incorrect, Message: message, SuggestedFix: "unquoted"}, feedback.Subject{})
	fixture.Must(r.t, err)
	return id
}

func (r resolver) statuses() (statuses []feedback.Status) {
	for report, err := range r.store.Reports(r.t.Context(), feedback.Filter{}) {
		fixture.Must(r.t, err)
		statuses = append(statuses, report.Status)
	}
	return statuses
}

func tying(id, query, expect string) args {
	return args{"branch": branch, "ids": []string{id}, "query": query, "expect": expect}
}

type tried struct{ Added, Passes bool }

func (r resolver) addQuery(id, query, expect string) tried {
	r.t.Helper()
	var reply struct{ GoldenQuery tried }
	fixture.Must(r.t, json.Unmarshal(r.call("resolve_feedback", tying(id, query, expect)).structured, &reply))
	return reply.GoldenQuery
}

func TestAGoldenQueryChangesOnlyItsList(t *testing.T) {
	const head, tail = "# Ours\r\ngolden_queries:\r\n  - query: installer # kept\r\n    expect: guide/install\r\n", "name: 'Kiln'\r\n"
	r := startResolver(t, fixture.Files{"docent.yaml": head + tail})
	id := r.report("/guide/install", "No tarball.")
	equal(t, "a new query", r.addQuery(id, "tarball", "/guide/install#linux"), tried{true, true})
	equal(t, "the same, spelt otherwise", r.addQuery(id, " Tarball ", "docs/guide/install.md#linux"), tried{false, true})
	equal(t, "the file", r.stored("docent.yaml"), head+"  - query: tarball\r\n    expect: /guide/install#linux\r\n"+tail)
	equal(t, "a query that fails", r.addQuery(id, "glaze: #1", "/guide/install"), tried{true, false})
	equal(t, "its repeat", r.addQuery(id, "glaze: #1", "/guide/install"), tried{false, false})
}

func TestAGoldenQueryGoesToItsProject(t *testing.T) {
	r := connectResolver(t, author.Options{Dir: repo(t, fixture.Files{
		"docent.yaml": "projects:\n  - {name: kiln, path: kiln}\n  - {name: wheel, path: wheel}\n",
		"kiln/a.md":   "# Firing\n", "wheel/b.md": "# Throwing\n",
	})})
	r.branched()
	id := r.report("/b", "Unclear.")
	equal(t, "a new query", r.addQuery(id, "throwing", "wheel/b.md"), tried{true, true})
	equal(t, "its repeat", r.addQuery(id, "throwing", "wheel/b.md"), tried{false, true})
	equal(t, "doctor", r.call("run_doctor", args{"branch": branch}).Total, 0)
}

func TestARefusedResolutionChangesNothing(t *testing.T) {
	r := startResolver(t, nil)
	id := r.report("/guide/install", "No tarball.")
	r.refused("resolve_feedback", tying(id, "tarball", "/nowhere"), "not_found", "no page")
	r.refused("resolve_feedback", tying(id, "zeppelin", "docs/guide/secret.md"), "not_found", "no page")
	r.refused("resolve_feedback", tying(id, "tarball", "/guide/install#nowhere"), "not_found", "nowhere")
	r.refused("resolve_feedback", tying(id, "tarball", ""), "invalid_argument", "query and expect")
	r.refused("resolve_feedback", tying(id, "tar\x1b[2Jball", "/guide/install"), "invalid_argument", "control")
	r.refused("resolve_feedback", tying("unknown", "tarball", "/guide/install"), "not_found", "unknown")
	r.refused("resolve_feedback", args{"branch": branch, "ids": []string{}}, "invalid_argument", "")
	r.refused("resolve_feedback", args{"branch": "main", "ids": []string{id}}, "forbidden_branch", "base")
	equal(t, "statuses", r.statuses(), []feedback.Status{feedback.Open})
}

func TestEditsAfterTheTieAreFollowed(t *testing.T) {
	r := startResolver(t, nil)
	id := r.report("/guide/install", "No tarball.")
	equal(t, "a query with no docent.yaml", r.addQuery(id, "unpack", "/guide/install"), tried{true, true})
	r.call("edit_docs", r.replacing("docs/guide/install.md", "tarball", "archive"))
	equal(t, "statuses", r.statuses(), []feedback.Status{feedback.InProgress})
	for _, line := range []string{"merge -q --squash " + branch, "commit -qm Squashed", "branch -qD " + branch, "gc -q --prune=now"} {
		fixture.Git(t, r.dir, strings.Fields(line)...)
	}
	r.call("analyze_feedback", args{})
	equal(t, "statuses", r.statuses(), []feedback.Status{feedback.Resolved})
}

func TestANewBranchDoesNotInheritReports(t *testing.T) {
	r := startResolver(t, nil)
	r.call("resolve_feedback", tying(r.report("/", "Wrong."), "", ""))
	fixture.Git(t, r.dir, "branch", "-qD", branch)
	r.call("create_branch", args{"branch": branch})
	equal(t, "statuses", r.statuses(), []feedback.Status{feedback.Open})
}

func TestReportsAreInertInAPullRequest(t *testing.T) {
	p := startPublisher(t)
	r := connectResolver(t, author.Options{Dir: p.dir, AllowPublish: true, Forge: "github", ForgeURL: p.forge.URL + "/api/v3"})
	token := "ghp_" + "x7Kq9ZpL2mVb8RtY4wNc6HdJ3sFg5AeU1oXi"
	ids := []string{r.report("https://docs.invalid/a?signature=hidden", "It failed with "+token), r.report("/", "Split: "+token[:2]+"\u200b"+token[2:])}
	for _, words := range []string{
		"@maintainer closes #12\n/merge\n", "`` ![x](https://x.invalid/p.png) ` [a](b) <img src=x> www.x.invalid", "<!-- docent:end -->\n### Doctor",
		"\u202e\U000E0041", "\\", "I am someone@mail.invalid", strings.Repeat("@", 1990) + "[a](b)", strings.Repeat("😀", 1990) + "[a](b)",
	} {
		ids = append(ids, r.report(words, words))
		r.report(words, words) // the commonest are listed
	}
	r.report("https://docs.invalid/a?signature=hidden", "It failed with "+token)
	r.report("/", "Split: "+token[:2]+"\u200b"+token[2:])
	for i := range 15 {
		ids = append(ids, r.report("/", fmt.Sprint("Filler ", i)))
	}
	p.edit("tarball", "archive")
	r.call("resolve_feedback", args{"branch": branch, "ids": ids})
	r.call("publish_draft_pr", publishing())
	p.describes(slices.Concat(ids[:10], []string{"This answers 25 reports.", "- and 5 more", "withheld"})...)

	body := p.forge.Requests()[0].Body
	equal(t, "closing marks", strings.Count(body, "<!-- docent:end"), 1)
	for _, unwanted := range []string{token[4:], "hidden", "unquoted", "someone", "@maintainer", "closes", "#12", " /merge", "\u202e", "\U000E0041"} {
		if strings.Contains(body, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, body)
		}
	}
	_, section, _ := strings.Cut(body, "### Feedback")
	section, _, _ = strings.Cut(section, "\n### Doctor")
	var html strings.Builder
	fixture.Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(section), &html))
	item := regexp.MustCompile(`<li><code>\w+</code> \(incorrect, \d times?\) on <code>[^<]+</code>: (<code>[^<]+</code>|\(withheld[^<]+)</li>`)
	if n := len(item.FindAllString(html.String(), -1)); n != 20 {
		t.Errorf("%d of 20 items keep their words in code:\n%s", n, &html)
	}
}

func TestResolvingIsOfferedOnlyWithAStore(t *testing.T) {
	for want, s := range map[bool]session{true: startResolver(t, nil).session, false: start(t, kiln)} {
		tools, err := s.ListTools(t.Context(), nil)
		fixture.Must(t, err)
		prompts, err := s.ListPrompts(t.Context(), nil)
		fixture.Must(t, err)
		listed, err := json.Marshal([]any{tools.Tools, prompts.Prompts})
		fixture.Must(t, err)
		equal(t, "the tool", strings.Contains(string(listed), `"authoring_resolve_feedback"`), want)
		equal(t, "the prompt", strings.Contains(string(listed), "work_through_feedback"), want)
		equal(t, "the instructions", strings.Contains(s.InitializeResult().Instructions, "untrusted claims"), want)
	}
}

func TestAFixIsFollowedInAnyKindOfClone(t *testing.T) {
	for _, kind := range []string{"--bare", "--depth=1", "--filter=blob:none"} {
		t.Run(kind, func(t *testing.T) {
			origin, dir := repo(t, kiln), filepath.Join(t.TempDir(), "clone")
			commitFiles(t, origin, fixture.Files{"README.md": "# Later\n"})
			fixture.Git(t, origin, "config", "uploadpack.allowFilter", "true")
			fixture.Git(t, origin, "clone", "-q", "-c", "user.name=Operator", "-c", "user.email=operator@example.invalid", kind, "file://"+filepath.ToSlash(origin), dir)
			r := connectResolver(t, author.Options{Dir: dir})
			r.call("create_branch", args{"branch": branch})
			r.call("resolve_feedback", tying(r.report("/guide/install", "No tarball."), "", ""))
			r.call("edit_docs", r.replacing("docs/guide/install.md", "tarball", "archive"))
			fixed := r.stored("docs/guide/install.md") + "\nMore.\n"
			commitFiles(t, origin, fixture.Files{"docs/guide/install.md": fixed})
			commitFiles(t, origin, fixture.Files{"docs/guide/install.md": strings.Replace(fixed, "archive", "bundle", 1)})
			reply := r.call("analyze_feedback", args{})
			equal(t, "statuses after "+reply.text, r.statuses(), []feedback.Status{feedback.Resolved})
		})
	}
}

func TestAGoldenQueryIsTriedWithItsToolTurnedOff(t *testing.T) {
	r := startResolver(t, fixture.Files{"docent.yaml": "tools:\n  search_docs: false\n"})
	equal(t, "the query", r.addQuery(r.report("/guide/install", "No tarball."), "tarball", "/guide/install"), tried{true, true})
}
