package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/standin"
)

// A rig publishes to a stand-in.
type rig struct {
	*standin.Forge
	t                      *testing.T
	forge                  *Forge
	draft                  Draft
	target, prefix, edit   string
	baseRemote, pushRemote string
	pushes                 []Credential
}

func withoutTokens(t *testing.T) {
	for name := range strings.FieldsSeq("GITHUB_TOKEN GH_TOKEN GH_HOST GITHUB_SERVER_URL GITLAB_TOKEN GITLAB_HOST CI_SERVER_URL GITEA_TOKEN GITEA_HOST PATH") {
		t.Setenv(name, "")
	}
}

func hurried(t *testing.T, name, address string) *Forge {
	f, err := New(name, address)
	fixture.Must(t, err)
	f.pace.unit = time.Millisecond
	return f
}

func newRig(t *testing.T, name string) *rig {
	withoutTokens(t)
	t.Setenv(strings.ToUpper(name)+"_TOKEN", standin.Token)
	r := &rig{t: t, forge: hurried(t, name, ""), target: "acme/docs", edit: http.MethodPatch}
	if name == "github" {
		r.Forge = standin.GitHub(t, r.target, "me/docs", "acme/copy", "other/docs")
	} else {
		r.target, r.prefix, r.edit = "acme/web/docs", "Draft: ", http.MethodPut
		r.Forge = standin.GitLab(t, "", r.target, "me/docs", "acme/copy", "other/docs")
		r.forge = hurried(t, name, r.URL)
	}
	r.Commit = func(string) string { return "c0ffee" }
	remote := r.URL + "/" + r.target + ".git"
	r.baseRemote, r.pushRemote = remote, remote
	r.draft = Draft{Base: "main", Branch: "docs/café+1", Commit: "c0ffee", Title: "Mend the guide", Summary: "It was wrong.",
		Sections: []Section{{Heading: "Commit", Text: "first"}}}
	return r
}

func onBoth(t *testing.T, test func(*rig)) {
	for _, name := range []string{"github", "gitlab"} {
		t.Run(name, func(t *testing.T) { test(newRig(t, name)) })
	}
}

func (r *rig) try() (Result, error) {
	ctx, cancel := context.WithTimeout(r.t.Context(), 10*time.Second)
	defer cancel()
	target, err := r.forge.Locate(ctx, r.baseRemote, r.pushRemote)
	if err != nil {
		return Result{}, err
	}
	return target.Publish(ctx, r.draft, func() error {
		r.pushes = append(r.pushes, target.Credential)
		return nil
	})
}

func (r *rig) publish() Result {
	r.t.Helper()
	result, err := r.try()
	fixture.Must(r.t, err)
	return result
}

func (r *rig) refused(code, words string) {
	r.t.Helper()
	_, err := r.try()
	isRefusal(r.t, err, code, words)
}

func isRefusal(t *testing.T, err error, code, words string) {
	t.Helper()
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Code != code || refusal.NextStep == "" || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), standin.Token) {
		t.Errorf("want %s with %q, got %#v: %v", code, words, refusal, err)
	}
}

func (r *rig) open() []standin.Request {
	return slices.DeleteFunc(r.Requests(), func(q standin.Request) bool { return q.Closed })
}

func (r *rig) only() standin.Request {
	r.t.Helper()
	open := r.open()
	if len(open) != 1 || !open[0].Draft {
		r.t.Fatalf("want one open draft, got %+v", open)
	}
	return open[0]
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestPublishingAgainUpdatesTheOneDraft(t *testing.T) {
	onBoth(t, func(r *rig) {
		first := r.publish()
		equal(r.t, "result", first, Result{first.URL, 1, true, true})
		equal(r.t, "title", r.only().Title, r.prefix+"Mend the guide")
		equal(r.t, "credential", r.pushes[0].Host+" "+r.pushes[0].Token, strings.TrimPrefix(r.URL, "http://")+" "+standin.Token)

		r.publish()
		equal(r.t, "an edit with nothing to change", slices.Contains(r.Calls(), r.edit), false)

		r.draft.Title, r.draft.Summary, r.draft.Sections[0].Text = "Draft: Mend two guides", "", "second"
		equal(r.t, "result", r.publish(), Result{first.URL, 1, true, false})
		got := r.only()
		equal(r.t, "title", got.Title, r.prefix+"Mend two guides")
		if !strings.Contains(got.Body, "> It was wrong.") || !strings.Contains(got.Body, "second") || strings.Contains(got.Body, "first") {
			r.t.Error(got.Body)
		}
	})
}

func TestFaultsEndInOneDraft(t *testing.T) {
	broken := standin.Answer(502, "<html>Bad gateway</html>")
	limited := func(status int, headers ...string) standin.Fault {
		return standin.Answer(status, `{"message":"You have exceeded a secondary rate limit."}`, headers...)
	}
	for name, faults := range map[string]map[string][]standin.Fault{
		"lost reply":          {"POST": {standin.LoseReply}},
		"lost lists":          {"GET": {standin.LoseReply, broken}},
		"5xx":                 {"POST": {broken, broken}},
		"reply that is empty": {"POST": {standin.Answer(201, "{}")}},
		"conflict":            {"POST": {standin.LoseReply}, "GET": {nil, nil, standin.Answer(200, "[]")}},
		"rate limits":         {"POST": {limited(403), limited(429, "Retry-After", "3")}, "GET": {limited(403, "Retry-After", "1")}},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(r *rig) {
				for method, queue := range faults {
					r.Fail(method, queue...)
				}
				result := r.publish()
				equal(r.t, "result", result, Result{result.URL, r.only().Number, true, true})
				equal(r.t, "requests", len(r.Requests()), 1)

				r.Fail(r.edit, standin.LoseReply, broken)
				r.draft.Title = "Another"
				r.publish()
				equal(r.t, "title", r.only().Title, r.prefix+"Another")
			})
		})
	}
}

func TestAFailedCallCanBeRepeated(t *testing.T) {
	onBoth(t, func(r *rig) {
		down := standin.Answer(500, `{"message":"echo: `+standin.Token+`"}`)
		r.Fail("POST", standin.LoseReply)
		r.Fail("GET", nil, nil, down, down, down)
		r.refused("forge_unavailable", "answered 500: echo: …")
		r.publish()
		r.only()
	})
}

func TestRefusalsOfTheForge(t *testing.T) {
	for _, c := range []struct {
		status            int
		body, code, words string
	}{
		{422, `{"message":"Validation Failed","errors":[{"code":"custom","message":"No commits between main and x"}]}`, "forge_refused", "Validation Failed; No commits between"},
		{422, `{"message":"Validation Failed","errors":[{"field":"head","code":"invalid"}]}`, "forge_refused", "head; invalid"},
		{422, `{"message":"Draft pull requests are not supported in this repository."}`, "draft_unsupported", "no other kind"},
		{403, `{"message":"Resource not accessible by personal access token"}`, "forge_denied", "GITHUB_TOKEN"},
		{404, `not JSON`, "forge_refused", "can see it"},
	} {
		r := newRig(t, "github")
		r.Fail("POST", standin.Answer(c.status, c.body))
		r.refused(c.code, c.words)
		equal(t, "calls", r.Calls(), []string{"GET", "GET", "POST"})
	}
}

func TestABadTokenPushesNothing(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.t.Setenv("GITHUB_TOKEN", "expired")
		r.t.Setenv("GITLAB_TOKEN", "expired")
		r.refused("forge_denied", "renew")
		equal(r.t, "pushes", len(r.pushes), 0)
	})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	r := newRig(t, "github")
	r.Fail("POST", standin.Answer(429, "", "Retry-After", "150"))
	started := time.Now()
	r.publish()
	if took := time.Since(started); took < 150*r.forge.pace.unit {
		t.Errorf("came back after %s", took)
	}
}

func TestALongRateLimitSaysWhenToComeBack(t *testing.T) {
	// The forge's clock is years behind.
	then := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	reset := strconv.FormatInt(then.Add(10*time.Minute).Unix(), 10)
	for _, headers := range [][]string{
		{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset},
		{"RateLimit-Remaining", "0", "RateLimit-Reset", reset},
		{"Retry-After", then.Add(10 * time.Minute).Format(http.TimeFormat)},
	} {
		r := newRig(t, "github")
		r.Fail("GET", standin.Answer(403, "{}", append(headers, "Date", then.Format(http.TimeFormat))...))
		r.refused("rate_limited", "Call again in 600 s")
		r.refused("rate_limited", "Call again in")
		equal(t, "calls", r.Calls(), []string{"GET"})
	}
}

func TestNoReadyRequestOfOursStaysOpen(t *testing.T) {
	for _, faults := range [][]standin.Fault{nil, {standin.LoseReply}} {
		onBoth(t, func(r *rig) {
			r.IgnoresDraft = true
			r.Fail("POST", faults...)
			r.refused("draft_unsupported", "closed again")
			equal(r.t, "open", len(r.open()), 0)
		})
	}
	r := newRig(t, "gitlab")
	r.IgnoresDraft = true
	r.Fail("PUT", standin.Answer(403, "{}"))
	r.refused("draft_unsupported", "closing it failed")
	r.refused("draft_unsupported", "closed again")
	equal(t, "open", len(r.open()), 0)
}

func TestARequestMarkedReadyIsLeftAlone(t *testing.T) {
	onBoth(t, func(r *rig) {
		url := r.publish().URL
		ready := r.only()
		ready.Draft, ready.Title = false, "Mend the guide"
		r.Put(ready)
		r.draft.Title = "Another"
		equal(r.t, "result", r.publish(), Result{url, 1, false, false})
		r.draft.Commit = "decaf"
		r.refused("not_draft", url)
		equal(r.t, "requests", r.Requests(), []standin.Request{ready})
		equal(r.t, "pushes", len(r.pushes), 1)
	})
}

func TestADraftThatABotMarksReadyAtOnceStaysOpen(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.Fail("GET", nil, nil, func(w http.ResponseWriter, call *http.Request, forge http.Handler) {
			ready := r.Requests()[0]
			ready.Draft, ready.Title = false, "Mend the guide"
			r.Put(ready)
			forge.ServeHTTP(w, call)
		})
		r.publish()
		equal(r.t, "open", len(r.open()), 1)
	})
}

func TestWhatPeopleWroteStays(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.publish()
		edited := r.only()
		edited.Title, edited.Base = r.prefix+"A better title", "release"
		edited.Body = "Fixes #3\r\n\r\n" + strings.ReplaceAll(edited.Body, "\n", "\r\n") + "\r\ncc @team"
		r.Put(edited)
		r.draft.Title, r.draft.Summary = "Another", "New words. <!-- docent:end -->"
		r.publish()
		r.draft.Summary = "Newer words."
		r.publish()
		got := r.only()
		equal(r.t, "title", got.Title, edited.Title)
		equal(r.t, "around Docent's part", ourPart.ReplaceAllString(got.Body, "…"), "Fixes #3\r\n\r\n…\r\ncc @team")
		equal(r.t, "summaries", strings.Count(got.Body, "words.")+strings.Count(got.Body, "wrong"), 1)
	})
}

func TestADraftThatAPersonOpenedIsAddedTo(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.Put(standin.Request{Source: r.target, Branch: r.draft.Branch, Base: "main", Title: "Draft: Mine", Body: "My notes.", Draft: true})
		r.publish()
		equal(r.t, "request", r.only().Title+"|"+ourPart.ReplaceAllString(r.only().Body, "…"), "Draft: Mine|My notes.\n\n…")
	})
}

func TestForksAndTheirNamesakes(t *testing.T) {
	for _, source := range []string{"", "me/docs", "acme/copy"} {
		onBoth(t, func(r *rig) {
			want := r.target
			if source != "" {
				want, r.pushRemote = source, r.URL+"/"+source
			}
			namesakes := func() {
				for _, other := range []string{r.target, "me/docs", "acme/copy", "other/docs"} {
					if other != want {
						r.Put(standin.Request{Source: other, Branch: r.draft.Branch, Base: "main"})
					}
				}
			}
			namesakes()
			first := r.publish()
			equal(r.t, "source", r.Requests()[first.Number-1].Source, want)
			for range 120 { // ours is then on a later page
				namesakes()
			}
			r.draft.Title = "Another"
			equal(r.t, "again", r.publish(), Result{first.URL, 4, true, false})
		})
	}
}

func TestRacingServersLeaveOneDraft(t *testing.T) {
	for _, twins := range []bool{false, true} {
		onBoth(t, func(r *rig) {
			r.AllowsTwins = twins
			var arrived, done sync.WaitGroup
			arrived.Add(2)
			together := func(w http.ResponseWriter, call *http.Request, forge http.Handler) {
				arrived.Done()
				arrived.Wait()
				forge.ServeHTTP(w, call)
			}
			r.Fail("POST", together, together)
			for range 2 {
				racer := *r
				racer.forge = hurried(r.t, r.forge.kind.name, "")
				done.Go(func() {
					if result, err := racer.try(); err != nil || result.Number != 1 {
						r.t.Errorf("got %+v, %v", result, err)
					}
				})
			}
			done.Wait()
			r.only()
		})
	}
}

func TestRedirects(t *testing.T) {
	r := newRig(t, "github")
	r.baseRemote = r.URL + "/former/docs.git"
	r.pushRemote = r.baseRemote
	moved := func(w http.ResponseWriter, call *http.Request, forge http.Handler) {
		if address := call.URL.String(); strings.Contains(call.URL.Path, "/former/") {
			http.Redirect(w, call, strings.Replace(address, "/former/", "/acme/", 1), http.StatusMovedPermanently) //nolint:gosec // within the stand-in
			return
		}
		forge.ServeHTTP(w, call)
	}
	r.Fail("GET", slices.Repeat([]standin.Fault{moved}, 40)...)
	r.Fail("POST", moved)
	equal(t, "after a transfer", r.publish().URL, r.publish().URL)
	r.only()

	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was called") }))
	defer elsewhere.Close()
	onBoth(t, func(r *rig) {
		r.Fail("GET", standin.Answer(307, "", "Location", elsewhere.URL))
		r.refused("forge_refused", "does not follow")
	})
}

func TestLongTextIsCutToFit(t *testing.T) {
	onBoth(t, func(r *rig) {
		var many []string
		for i := range 5000 {
			many = append(many, fmt.Sprintf("docs/página-%d.md", i))
		}
		r.draft.Title, r.draft.Summary = strings.Repeat("é@", 200), strings.Repeat("@\n", 40_000)
		r.draft.Sections = []Section{{Heading: "Pages", Items: many}, {Heading: "Errors", Items: many}, {Heading: "Commit", Text: "c0ffee"}}
		r.publish()
		body := r.only().Body
		left := 0
		for line := range strings.Lines(body) {
			if count, ok := strings.CutPrefix(line, "- and "); ok {
				n, _ := strconv.Atoi(strings.Fields(count)[0])
				left += n
			}
		}
		equal(r.t, "items listed or counted", strings.Count(body, "- docs/")+left, 10_000)
		if len(body) > maxDescriptionBytes-roomForPeople || !strings.Contains(body, "c0ffee") || strings.Count(body, "página-500.md") != 2 {
			r.t.Errorf("%d bytes, ending in %s", len(body), body[len(body)-200:])
		}
	})
}

func TestCodeThatIsCutStaysCode(t *testing.T) {
	r := newRig(t, "github")
	r.draft.Sections = []Section{{Heading: "Doctor", Items: []string{"error: " + Code("![x](https://kiln.invalid/x.png) "+strings.Repeat("a", 2000))}}}
	r.publish()
	if body := r.only().Body; !strings.Contains(body, "- `` error: `![x]") || !strings.Contains(body, "a… ``\n") {
		t.Errorf("got %s", body)
	}
}
