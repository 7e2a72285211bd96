package forge

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// An api is the calls that differ between forges, for one branch.
type api interface {
	// list returns the branch's open requests, to any base.
	list(ctx context.Context) ([]request, error)
	create(ctx context.Context, title, body string) (request, error)
	// update leaves the title alone if it is given none.
	update(ctx context.Context, number int, title, body string) (request, error)
	close(ctx context.Context, number int) error
}

// A route is where a request comes from and goes to.
type route struct {
	*client
	// target and source are repositories, as "owner/name". They differ for a fork.
	target, source string
	base, branch   string
}

func (r route) fromFork() bool { return !strings.EqualFold(r.source, r.target) }

// A kind is a family of forges with one API.
type kind struct {
	name, apiPath string
	publicHosts   []string
	// nested is set if a repository's path can have more than two parts.
	nested bool
	// recognises tells the reply to probePath, asked without a token.
	probePath  string
	recognises func(*reply) bool

	tokenHeader, tokenScheme, pushUser string
	draftPrefix, draftAdvice           string
	open                               func(context.Context, route) (api, error)
}

const openByHand = "The branch is pushed; ask the user to open its pull request."

var (
	github = &kind{
		name: "github", apiPath: "/api/v3", publicHosts: []string{"github.com"},
		probePath: "/meta", recognises: func(r *reply) bool {
			return r.header.Get("X-GitHub-Enterprise-Version") != "" || r.header.Get("X-GitHub-Request-Id") != "" || r.has(http.StatusOK, `"installed_version"`)
		},
		tokenHeader: "Authorization", tokenScheme: "Bearer ", pushUser: "x-access-token",
		draftAdvice: "Some GitHub plans have no drafts in private repositories. " + openByHand,
		open:        openGitHub,
	}
	gitlab = &kind{
		name: "gitlab", apiPath: "/api/v4", publicHosts: []string{"gitlab.com"}, nested: true,
		probePath: "/version", recognises: func(r *reply) bool {
			return r.has(http.StatusUnauthorized, `"401 Unauthorized"`) || r.has(http.StatusOK, `"revision"`)
		},
		tokenHeader: "Private-Token", pushUser: "oauth2",
		draftPrefix: "Draft: ", draftAdvice: openByHand,
		open: openGitLab,
	}
	gitea = &kind{
		name: "gitea", apiPath: "/api/v1", publicHosts: []string{"codeberg.org", "gitea.com"},
		probePath: "/version", recognises: func(r *reply) bool {
			return r.has(http.StatusOK, `"version"`) || r.has(http.StatusForbidden, "Only signed in user")
		},
		tokenHeader: "Authorization", tokenScheme: "token ", pushUser: "oauth2",
		draftPrefix: "WIP: ", draftAdvice: "The server's WORK_IN_PROGRESS_PREFIXES must include WIP:. " + openByHand,
		open: openGitea,
	}
	kinds = []*kind{gitea, gitlab, github}
)

func kindWhere(matches func(*kind) bool) *kind {
	if i := slices.IndexFunc(kinds, matches); i >= 0 {
		return kinds[i]
	}
	return nil
}

func kindNamed(name string) *kind {
	return kindWhere(func(k *kind) bool { return strings.EqualFold(k.name, name) })
}

// escapePath escapes each part of a repository's path.
func escapePath(repository string) string {
	return (&url.URL{Path: repository}).EscapedPath()
}
