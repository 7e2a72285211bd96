// Package forge keeps one draft pull request open for a branch, on GitHub,
// GitLab, Gitea or Forgejo.
package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// A Forge publishes drafts one at a time, and remembers rate limits between them.
type Forge struct {
	// kind and address are what the operator said, if anything.
	kind    *kind
	address *url.URL

	turn      chan struct{}
	pace      pace
	transport http.RoundTripper
}

// New takes the values of --forge and --forge-url. What is empty is detected.
func New(name, address string) (*Forge, error) {
	f := &Forge{kind: kindNamed(name), turn: make(chan struct{}, 1), pace: pace{unit: time.Second}, transport: http.DefaultTransport}
	if name != "" && f.kind == nil {
		return nil, fmt.Errorf("--forge is github, gitlab or gitea (for Forgejo too), not %q", name)
	}
	if address != "" {
		parsed, err := url.Parse(strings.TrimRight(address, "/"))
		if err != nil || parsed.Host == "" || !isWeb(parsed.Scheme) || parsed.User != nil || strings.ContainsAny(address, "?#") {
			return nil, errors.New("write --forge-url as https://host or https://host/path, with no user, password or query")
		}
		parsed.Host = strings.ToLower(parsed.Host)
		f.address = parsed
	}
	return f, nil
}

// A Draft is the pull request that is wanted. None of its text can act as a command.
type Draft struct {
	Base, Branch, Commit string

	Title string
	// Summary is the agent's Markdown. If it is empty, an earlier one stays.
	Summary  string
	Sections []Section
}

// A Credential lets git push to the forge, and must go to no host but its own.
type Credential struct{ Host, User, Token string }

// A Target is a repository on a forge, with the token for it. It serves one call.
type Target struct {
	Credential Credential

	forge *Forge
	route route
}

// A Result is the branch's one open request.
type Result struct {
	URL    string
	Number int
	// Draft is false only if a person marked the request ready.
	Draft   bool
	Created bool
}

// A Refusal is an error whose words are safe to show.
type Refusal struct{ Code, Message, NextStep string }

func (r *Refusal) Error() string { return r.Message + " " + r.NextStep }

const callAgain = "Call again: that never opens a second pull request."

// Publish calls push and then sees to it that the branch has exactly one open
// request, with this text. It may be repeated after any failure.
func (t *Target) Publish(ctx context.Context, d Draft, push func() error) (_ Result, err error) {
	select {
	case t.forge.turn <- struct{}{}:
		defer func() { <-t.forge.turn }()
	case <-ctx.Done():
		return Result{}, &Refusal{"forge_unavailable", "Another call is still publishing.", callAgain}
	}
	r := t.route
	r.base, r.branch = d.Base, d.Branch
	p := &publication{Draft: d, kind: r.kind, client: r.client}
	if p.api, err = r.kind.open(ctx, r); err != nil {
		return Result{}, err
	}
	// Looking first tests the token before anything leaves this machine.
	existing, err := p.find(ctx)
	if err != nil {
		return Result{}, err
	}
	if existing != nil && !existing.draft {
		// It may be approved, or set to merge by itself, so it gets no further commits.
		if existing.commit == d.Commit {
			return existing.result(false), nil
		}
		return Result{}, &Refusal{"not_draft", fmt.Sprintf("The branch's pull request, %s, is marked ready for review, so nothing was pushed to it.", existing.url),
			"Ask the user to turn it back into a draft and call again, or make further changes on a new branch."}
	}
	if err := push(); err != nil {
		return Result{}, err
	}
	return p.ensure(ctx)
}

// A publication is one call's work on one repository.
type publication struct {
	Draft
	kind   *kind
	api    api
	client *client
	// sent is set while it is unknown what came of asking the forge to open a request.
	sent bool
}

// A request is a pull or merge request as the forge has it.
type request struct {
	number                         int
	url, title, body, base, commit string
	draft                          bool
}

func (r request) result(created bool) Result { return Result{r.url, r.number, r.draft, created} }

func (p *publication) ensure(ctx context.Context) (Result, error) {
	var failure error
	for attempt := 0; ; attempt++ {
		existing, err := p.find(ctx)
		switch {
		case err != nil:
			return Result{}, err
		case existing != nil:
			return p.update(ctx, *existing)
		case attempt == maxAttempts:
			return Result{}, failure
		}
		created, err := p.api.create(ctx, p.kind.draftPrefix+p.title(), p.description(""))
		reply, _ := errors.AsType[*replyError](err)
		switch {
		case err == nil:
			p.sent = false // this reply settles whether it was opened as a draft
			return p.confirm(ctx, created)
		case reply == nil || !reply.uncertain() && !reply.conflict():
			return Result{}, err
		}
		failure, p.sent = err, p.sent || reply.uncertain()
		if !p.client.pace.backOff(ctx, attempt) {
			return Result{}, failure
		}
	}
}

// confirm checks a request that was just opened.
func (p *publication) confirm(ctx context.Context, created request) (Result, error) {
	if !created.draft {
		return Result{}, p.withdraw(ctx, created)
	}
	// Another process may have opened one in the same moment. If this look fails, the next call's will do.
	if first, err := p.find(ctx); err == nil && first != nil && first.number != created.number {
		return p.update(ctx, *first)
	}
	return created.result(true), nil
}

// find returns the branch's open request, or nil. It closes any that Docent
// opened by accident: a twin, or one that the forge did not make a draft.
func (p *publication) find(ctx context.Context) (*request, error) {
	open, err := p.api.list(ctx)
	if err != nil || len(open) == 0 {
		return nil, err
	}
	// One that a person gave another base still counts, if it is the only one.
	if slices.ContainsFunc(open, func(r request) bool { return r.base == p.Base }) {
		open = slices.DeleteFunc(open, func(r request) bool { return r.base != p.Base })
	}
	slices.SortFunc(open, func(a, b request) int { return cmp.Compare(a.number, b.number) })
	first := open[0]
	// Marking a request ready takes the prefix off its title.
	neverDraft := p.sent || p.kind.draftPrefix != "" && strings.HasPrefix(first.title, p.kind.draftPrefix)
	if !first.draft && neverDraft && isOurs(first.body) {
		return nil, p.withdraw(ctx, first)
	}
	for _, twin := range open[1:] {
		switch {
		case twin.number == first.number: // pages shifted while they were read
		case !twin.draft:
			return &twin, nil
		case twin.base == first.base && isOurs(twin.body):
			if err := p.api.close(ctx, twin.number); err != nil {
				return nil, err
			}
		}
	}
	return &first, nil
}

// withdraw closes a request that should have been a draft, even if the call has run out of time.
func (p *publication) withdraw(ctx context.Context, r request) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTimeout)
	defer cancel()
	if err := p.api.close(ctx, r.number); err != nil {
		return &Refusal{"draft_unsupported", fmt.Sprintf("The forge opened %s as ready for review, not as a draft, and closing it failed.", r.url),
			"Tell the user at once, who should close it or turn it into a draft."}
	}
	return &Refusal{"draft_unsupported", fmt.Sprintf("The forge opened %s as ready for review, not as a draft, so it was closed again.", r.url), p.kind.draftAdvice}
}

// update rewrites what Docent wrote, and leaves what people did.
func (p *publication) update(ctx context.Context, r request) (Result, error) {
	var title string
	if wanted := p.kind.draftPrefix + p.title(); wanted != r.title && hasOurTitle(r) {
		title = wanted
	}
	if body := p.description(r.body); r.draft && (title != "" || body != r.body) {
		updated, err := p.api.update(ctx, r.number, title, body)
		if err != nil {
			return Result{}, err
		}
		r.draft = updated.draft
	}
	return r.result(p.sent), nil
}
