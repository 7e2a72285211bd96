package author_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/standin"
)

// A publisher is a session whose remote is a folder, with a stand-in for GitHub's API.
type publisher struct {
	session
	forge  *standin.Forge
	remote string
}

func startPublisher(t *testing.T) publisher {
	t.Helper()
	t.Setenv("GITHUB_TOKEN", standin.Token)
	dir, remote := repo(t, kiln), filepath.Join(t.TempDir(), "acme", "kiln.git")
	fixture.Git(t, dir, "clone", "-q", "--bare", ".", remote)
	fixture.Git(t, dir, "remote", "add", "origin", remote)
	forge := standin.GitHub(t, "acme/kiln")
	return publisher{connect(t, author.Options{Dir: dir, AllowPublish: true, Forge: "github", ForgeURL: forge.URL + "/api/v3"}).branched(), forge, remote}
}

func publishing() args {
	return args{"branch": branch, "confirm": true, "title": "Mend the guide", "body": "It was wrong."}
}

func (p publisher) edit(oldText, newText string) string {
	p.t.Helper()
	return p.call("edit_docs", p.replacing("docs/guide/install.md", oldText, newText)).Commit
}

// byHand commits on a branch as the operator would.
func (p publisher) byHand(on string, change func()) {
	p.t.Helper()
	fixture.Git(p.t, p.dir, "switch", "-q", on)
	change()
	fixture.Commit(p.t, p.dir)
	fixture.Git(p.t, p.dir, "switch", "-q", "main")
}

func (p publisher) writing(files fixture.Files) func() {
	return func() { fixture.Write(p.t, p.dir, files) }
}

func (p publisher) pushed() string {
	return fixture.Git(p.t, p.remote, "for-each-ref", "--format=%(objectname)", "refs/heads/"+branch)
}

func (p publisher) withheld(arguments args, code, words string) {
	p.t.Helper()
	p.refused("publish_draft_pr", arguments, code, words)
	equal(p.t, "pushed", p.pushed(), "")
	equal(p.t, "requests", len(p.forge.Requests()), 0)
}

func (p publisher) describes(words ...string) {
	p.t.Helper()
	requests := p.forge.Requests()
	if len(requests) != 1 || !requests[0].Draft {
		p.t.Fatalf("want one draft, got %+v", requests)
	}
	for _, word := range words {
		if !strings.Contains(requests[0].Body, word) {
			p.t.Errorf("%q is not in:\n%s", word, requests[0].Body)
		}
	}
}

func TestPublishingIsOfferedOnlyIfAllowed(t *testing.T) {
	tools, err := start(t, kiln).ListTools(t.Context(), nil)
	fixture.Must(t, err)
	for _, tool := range tools.Tools {
		equal(t, tool.Name, strings.Contains(tool.Name, "publish"), false)
	}
	if _, err := author.Open(t.Context(), author.Options{Dir: repo(t, kiln), Forge: "svn"}); err == nil {
		t.Error("an unknown forge was taken")
	}
}

func TestPublishAfterAFailureAndAnEdit(t *testing.T) {
	p := startPublisher(t)
	p.edit("tarball", "archive")
	p.forge.Fail("POST", standin.Answer(422, `{"message":"Validation Failed"}`))
	p.refused("publish_draft_pr", publishing(), "forge_refused", "Validation Failed")
	first := p.call("publish_draft_pr", publishing())
	p.describes("> It was wrong.", "`docs/guide/install.md`: modified", "No new errors.", first.Commit)

	commit := p.call("write_doc", args{"branch": branch, "path": "docs/café @team.md", "content": "# Café\n"}).Commit
	second := p.call("publish_draft_pr", publishing())
	equal(t, "reply", []string{second.URL, second.Commit, p.pushed()}, []string{first.URL, commit, commit})
	equal(t, "draft", strings.Contains(second.text, `"draft":true`), true)
	p.describes("`docs/café @\u200bteam.md`: added", commit)
}

func TestPublishPushesTheCommitThatItChecked(t *testing.T) {
	p := startPublisher(t)
	checked := p.edit("tarball", "archive")
	p.byHand(branch, p.writing(fixture.Files{"src/main.go": "package late\n"}))
	late := fixture.Git(t, p.dir, "rev-parse", branch)
	fixture.Git(t, p.dir, "branch", "-f", branch, checked)
	p.forge.Fail("GET", func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		fixture.Git(t, p.dir, "branch", "-f", branch, late)
		forge.ServeHTTP(w, r)
	})
	p.call("publish_draft_pr", publishing())
	equal(t, "pushed", p.pushed(), checked)
}

func TestPublishNeverForces(t *testing.T) {
	p := startPublisher(t)
	p.byHand(branch, p.writing(fixture.Files{"docs/theirs.md": "# Theirs\n"}))
	fixture.Git(t, p.dir, "push", "-q", "origin", branch)
	theirs := p.pushed()
	fixture.Git(t, p.dir, "branch", "-f", branch, "main")
	p.edit("tarball", "archive")
	p.refused("publish_draft_pr", publishing(), "push_rejected", "never forces")
	equal(t, "pushed", p.pushed(), theirs)
}

func TestPublishRefusesWhatIsNotThere(t *testing.T) {
	p := startPublisher(t)
	p.withheld(publishing(), "empty_branch", "no changes")
	p.edit("tarball", "archive")
	p.withheld(args{"branch": branch, "title": "A", "confirm": false}, "invalid_argument", "confirm")
	p.withheld(args{"branch": "main", "title": "A", "confirm": true}, "forbidden_branch", "base")
	p.edit("archive", "tarball")
	p.withheld(publishing(), "empty_branch", "no changes")

	p.edit("tarball", "archive")
	fixture.Git(t, p.dir, "merge", "--squash", branch)
	fixture.Commit(t, p.dir)
	fixture.Git(t, p.dir, "push", "-q", p.remote, "main")
	p.withheld(publishing(), "empty_branch", "merged")
}

func TestPublishRefusesAllButDocs(t *testing.T) {
	code := fixture.Files{"src/main.go": "package changed\n"}
	revert := fixture.Files{"src/main.go": kiln["src/main.go"]}
	for name, prepare := range map[string]func(publisher){
		"code": func(p publisher) { p.byHand(branch, p.writing(code)) },
		"reverted": func(p publisher) {
			p.byHand(branch, p.writing(code))
			p.byHand(branch, p.writing(revert))
		},
		"reverted on a merged branch": func(p publisher) {
			fixture.Git(p.t, p.dir, "branch", "side")
			p.byHand("side", p.writing(code))
			p.byHand("side", p.writing(revert))
			p.byHand(branch, func() { fixture.Git(p.t, p.dir, "merge", "--no-edit", "side") })
		},
		"unpushed on the local base": func(p publisher) {
			p.byHand("main", p.writing(code))
			p.byHand(branch, func() { fixture.Git(p.t, p.dir, "merge", "--no-edit", "main") })
		},
		"undone by a merge": func(p publisher) {
			p.byHand("main", p.writing(code))
			fixture.Git(p.t, p.dir, "push", "-q", "origin", "main")
			p.byHand(branch, func() { fixture.Git(p.t, p.dir, "merge", "--no-edit", "-s", "ours", "main") })
		},
		"moved into the docs": func(p publisher) {
			p.byHand(branch, func() { fixture.Git(p.t, p.dir, "mv", "README.md", "docs/about.md") })
		},
		"in a root that the branch widened": func(p publisher) {
			p.byHand(branch, p.writing(fixture.Files{"docent.yaml": "root: .\n", "README.md": "# Changed\n"}))
		},
		"a link": func(p publisher) {
			p.byHand(branch, func() { fixture.Link(p.t, p.dir, "docs/code.md", "../src/main.go") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPublisher(t)
			p.edit("tarball", "archive")
			prepare(p)
			p.withheld(args{"branch": branch, "title": "A", "confirm": true, "acceptErrors": true}, "forbidden_path", "neither a documentation file")
		})
	}
}

func TestPublishTakesTheBasesCodeThroughAMerge(t *testing.T) {
	p := startPublisher(t)
	p.edit("tarball", "archive")
	p.byHand("main", p.writing(fixture.Files{"src/main.go": "package changed\n"}))
	fixture.Git(t, p.dir, "push", "-q", p.remote, "main")
	p.byHand(branch, func() { fixture.Git(t, p.dir, "merge", "--no-edit", "main") })
	p.call("publish_draft_pr", publishing())
	p.describes("### Changed pages\n\n- `docs/guide/install.md`: modified\n\n")
}

func TestPublishListsTheErrorsThatItAccepts(t *testing.T) {
	p := startPublisher(t)
	p.edit("the tarball", "[the tarball](gone.md)")
	arguments := publishing()
	p.withheld(arguments, "doctor_errors", "docs/guide/install.md:8")
	arguments["acceptErrors"] = true
	p.call("publish_draft_pr", arguments)
	p.describes("Published with 1 new error", "`docs/guide/install.md:8`", "gone.md")
}

func TestPublishSaysHowAScriptsChangeGetsIn(t *testing.T) {
	p := startPublisher(t)
	sidebar := func(id string) fixture.Files {
		return fixture.Files{"sidebars.js": "export default {docs: ['" + id + "']};\n"}
	}
	p.byHand("main", func() {
		p.writing(sidebar("firing"))()
		p.writing(fixture.Files{
			"docusaurus.config.js": "export default {presets: [['classic', {docs: {sidebarPath: './sidebars.js'}}]]};\n",
			"docs/firing.md":       "# Firing\n",
		})()
	})
	fixture.Git(t, p.dir, "push", "-q", "origin", "main")
	p.call("sync_branch", args{"branch": branch})
	moved := p.call("move_doc", args{"branch": branch, "path": "docs/firing.md", "to": "docs/baking.md", "expectedSha256": hashOf("# Firing\n")})
	equal(t, "names a plugin that the site lacks", strings.Contains(moved.text, "client-redirects"), false)
	arguments := publishing()
	p.withheld(arguments, "doctor_errors", "Docent neither edits nor pushes sidebars.js: publish with acceptErrors first, then have the user mend it on "+branch)
	arguments["acceptErrors"] = true
	p.call("publish_draft_pr", arguments)
	p.byHand(branch, p.writing(sidebar("baking")))
	p.refused("publish_draft_pr", arguments, "forbidden_path", "ask the user to push this branch with git")
}

func TestPublishSeesASecretThatWasTakenOutAgain(t *testing.T) {
	p := startPublisher(t)
	token := "ghp_" + "q7Lm2Xv9Rk4Tz8Wb1Nc6Yd3Hf5Jp0Gs" + "Ae4Uo"
	p.edit("tarball", token)
	p.edit(token, "archive")
	p.withheld(publishing(), "doctor_errors", "a GitHub token, which a push would send")
}

func TestPublishTellsANewKeyFromOneThatIsPublic(t *testing.T) {
	newKey := func() string {
		_, key, err := ed25519.GenerateKey(nil)
		fixture.Must(t, err)
		der, err := x509.MarshalPKCS8PrivateKey(key)
		fixture.Must(t, err)
		return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	}
	p, public := startPublisher(t), newKey()
	p.byHand("main", p.writing(fixture.Files{"docs/guide/install.md": "# Installing\n\n```\n" + public + "```\n"}))
	fixture.Git(t, p.dir, "push", "-q", "origin", "main")
	p.call("sync_branch", args{"branch": branch})
	p.edit(public, newKey())
	p.withheld(publishing(), "doctor_errors", "a private key, which a push would send")
}

func TestCommitMessagesHoldNoCredential(t *testing.T) {
	s := start(t, kiln)
	arguments := s.replacing("docs/guide/install.md", "tarball", "archive")
	arguments["message"] = "Take out ghp_" + "q7Lm2Xv9Rk4Tz8Wb1Nc6Yd3Hf5Jp0Gs" + "Ae4Uo"
	s.call("edit_docs", arguments)
	equal(t, "message", fixture.Git(t, s.dir, "log", "-1", "--format=%s", branch), "Take out …")
}

func TestPublishNeedsTheRemotesBase(t *testing.T) {
	p := startPublisher(t)
	p.edit("tarball", "archive")
	fixture.Git(t, p.remote, "branch", "-m", "main", "trunk")
	fixture.Git(t, p.dir, "update-ref", "-d", "refs/remotes/origin/main")
	p.withheld(publishing(), "no_base", "never been fetched")
}

func TestCommitMessagesCloseNoIssue(t *testing.T) {
	s := start(t, kiln)
	arguments := s.replacing("docs/guide/install.md", "tarball", "archive")
	arguments["message"] = "Fixes #1 for @team"
	s.call("edit_docs", arguments)
	equal(t, "message", fixture.Git(t, s.dir, "log", "-1", "--format=%s", branch), "F\u200bixes #\u200b1 for @\u200bteam")
}
