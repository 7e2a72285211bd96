package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// pulls is GitHub's API, and Gitea's, which is modelled on it.
type pulls struct {
	route
	// fork is zero unless the branch is in one.
	fork repository
}

type repository struct {
	ID       int64  `json:"id"`
	FullName string `json:"full_name"`
}

type pull struct {
	Number int    `json:"number"`
	URL    string `json:"html_url"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Draft  *bool  `json:"draft"`
	Head   end    `json:"head"`
	Base   end    `json:"base"`
}

type end struct {
	Ref        string     `json:"ref"`
	Commit     string     `json:"sha"`
	Repository repository `json:"repo"`
}

type pullFields struct {
	Title    string `json:"title,omitempty"`
	Body     string `json:"body,omitempty"`
	Head     string `json:"head,omitempty"`
	HeadRepo string `json:"head_repo,omitempty"`
	Base     string `json:"base,omitempty"`
	Draft    bool   `json:"draft,omitempty"`
	State    string `json:"state,omitempty"`
}

func openPulls(ctx context.Context, r route) (pulls, error) {
	p := pulls{route: r}
	if !r.fromFork() {
		return p, nil
	}
	// The remote may have a name that the fork had earlier.
	err := r.call(ctx, http.MethodGet, "/repos/"+escapePath(r.source), nil, &p.fork)
	p.source = p.fork.FullName
	return p, err
}

func (p pulls) path() string { return "/repos/" + escapePath(p.target) + "/pulls" }

func owner(repository string) string {
	name, _, _ := strings.Cut(repository, "/")
	return name
}

// forkHasSameOwner reports whether an owner's name is not enough to tell the fork.
func (p pulls) forkHasSameOwner() bool {
	return p.fromFork() && strings.EqualFold(owner(p.source), owner(p.target))
}

func (p pulls) head() string {
	if p.fromFork() {
		return owner(p.source) + ":" + p.branch
	}
	return p.branch
}

func (p pulls) request(from pull) request {
	// Older releases of Gitea do not say, and go by the title.
	draft := p.kind.draftPrefix != "" && strings.HasPrefix(from.Title, p.kind.draftPrefix)
	if from.Draft != nil {
		draft = *from.Draft
	}
	return request{from.Number, from.URL, from.Title, from.Body, from.Base.Ref, from.Head.Commit, draft}
}

func (p pulls) search(ctx context.Context, query url.Values) ([]request, error) {
	query.Set("state", "open")
	var found []request
	err := eachOf(ctx, p.client, p.path(), query, func(candidate pull) {
		source := candidate.Base.Repository
		if p.fromFork() {
			source = p.fork
		}
		// Anyone's fork can have a branch of the same name.
		if candidate.Head.Ref == p.branch && candidate.Head.Repository.ID == source.ID {
			found = append(found, p.request(candidate))
		}
	})
	return found, err
}

func (p pulls) write(ctx context.Context, method, path string, fields pullFields) (request, error) {
	var written pull
	err := p.call(ctx, method, path, fields, &written)
	if err == nil && written.Number == 0 {
		err = p.unreadable()
	}
	return p.request(written), err
}

func (p pulls) update(ctx context.Context, number int, title, body string) (request, error) {
	return p.write(ctx, http.MethodPatch, fmt.Sprint(p.path(), "/", number), pullFields{Title: title, Body: body})
}

func (p pulls) close(ctx context.Context, number int) error {
	_, err := p.write(ctx, http.MethodPatch, fmt.Sprint(p.path(), "/", number), pullFields{State: "closed"})
	return err
}

type githubAPI struct{ pulls }

func openGitHub(ctx context.Context, r route) (api, error) {
	r.header.Set("Accept", "application/vnd.github+json")
	r.header.Set("X-GitHub-Api-Version", "2022-11-28")
	p, err := openPulls(ctx, r)
	return githubAPI{p}, err
}

func (g githubAPI) list(ctx context.Context) ([]request, error) {
	found, err := g.search(ctx, url.Values{"per_page": {"100"}, "head": {owner(g.source) + ":" + g.branch}})
	if err == nil && len(found) == 0 && g.redirected && !g.fromFork() {
		// The repository has moved, perhaps to another owner than the filter names.
		return g.search(ctx, url.Values{"per_page": {"100"}})
	}
	return found, err
}

func (g githubAPI) create(ctx context.Context, title, body string) (request, error) {
	fields := pullFields{Title: title, Body: body, Head: g.head(), Base: g.base, Draft: true}
	if g.forkHasSameOwner() {
		fields.HeadRepo = g.source
	}
	created, err := g.write(ctx, http.MethodPost, g.path(), fields)
	if reply, ok := errors.AsType[*replyError](err); ok && reply.says("draft pull requests are not supported") {
		err = &Refusal{"draft_unsupported", "This repository cannot have draft pull requests, and Docent opens no other kind.", g.kind.draftAdvice}
	}
	return created, err
}

type giteaAPI struct{ pulls }

func openGitea(ctx context.Context, r route) (api, error) {
	p, err := openPulls(ctx, r)
	return giteaAPI{p}, err
}

// list reads every open request: Gitea has no filter by branch, and its
// route for a pair of branches may answer with a closed request.
func (g giteaAPI) list(ctx context.Context) ([]request, error) {
	return g.search(ctx, url.Values{"limit": {"50"}})
}

func (g giteaAPI) create(ctx context.Context, title, body string) (request, error) {
	fields := pullFields{Title: title, Body: body, Head: g.head(), Base: g.base}
	if g.forkHasSameOwner() {
		fields.Head = g.source + ":" + g.branch
	}
	return g.write(ctx, http.MethodPost, g.path(), fields)
}
