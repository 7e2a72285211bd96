package gitops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/webguard"
)

const (
	// fetchLimit leaves time for the rest of a call, as clients wait a minute.
	fetchLimit = 20 * time.Second
	pushLimit  = 5 * time.Minute
)

// A Credential is a token for one host, given as host, host:port or a URL.
type Credential struct{ Host, User, Token string }

// Fetch updates the remote's base branch, and no other ref. With no remote there is nothing to do.
func (r *Repository) Fetch(ctx context.Context) error { return r.FetchWith(ctx, Credential{}) }

// FetchWith is Fetch with a token to use in place of the environment's, unless it is zero.
func (r *Repository) FetchWith(ctx context.Context, token Credential) error {
	if r.baseRemote == "" {
		return nil
	}
	// The empty refmap keeps a mirror's settings from moving local branches.
	err := r.fetch(ctx, r.baseRemote, call{args: []string{"--refmap=", "--", r.baseRemote, "+" + heads + r.base + ":" + tracking(r.baseRemote, r.base)}}, token)
	return nameLock(err)
}

func (r *Repository) fetch(ctx context.Context, name string, c call, token Credential) error {
	// Those who wait here share the limit, so that a dead remote costs each caller the same.
	ctx, cancel := context.WithTimeoutCause(ctx, fetchLimit, fmt.Errorf("no answer in %s", fetchLimit))
	defer cancel()
	r.fetching.Lock()
	defer r.fetching.Unlock()
	remote, secrets, err := r.address(ctx, name, false)
	if err != nil {
		return err
	}
	c.args = append([]string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"}, c.args...)
	c.settings, c.secrets = append(c.settings, "remote."+remote.Name+".followRemoteHEAD=never", "core.fsync=loose-object"), secrets
	if token.Token == "" {
		token.Host = remote.URL
		token.User, token.Token = source.TokenFor(remote.URL)
	}
	_, err = r.connect(ctx, c, remote, token)
	if says(err, "but expected", "incorrect old value") { // another process fetched meanwhile
		_, err = r.connect(ctx, c, remote, token)
	}
	return err
}

// connect tries git's own credentials, and the token only if git has none.
func (r *Repository) connect(ctx context.Context, c call, remote Remote, token Credential) (string, error) {
	c.secrets = append(slices.Clone(c.secrets), token.Token)
	out, err := r.run(ctx, c)
	scope := token.scope(remote.URL)
	if scope == "" || !lacksCredentials(err) {
		return out, err
	}
	// The empty value drops the operator's helpers, which would store the token.
	c.settings = append(slices.Clone(c.settings), "credential.helper=",
		"credential."+scope+`.helper=!f() { test "$1" = get && printf 'username=%s\npassword=%s\n' "$DOCENT_GIT_USER" "$DOCENT_GIT_TOKEN"; }; f`)
	c.env = []string{"DOCENT_GIT_USER=" + cmp.Or(token.User, "oauth2"), "DOCENT_GIT_TOKEN=" + token.Token}
	return r.run(ctx, c)
}

func lacksCredentials(err error) bool {
	return says(err, "could not read Username", "could not read Password", "unable to get password")
}

// scope returns an address's scheme and host if the token may go there: its own host, over TLS or within this machine.
func (c Credential) scope(address string) string {
	target, err := url.Parse(address)
	if err != nil || c.Token == "" || strings.ContainsAny(c.User+c.Token, "\r\n\x00") {
		return ""
	}
	host := c.Host
	if own, err := url.Parse(host); err == nil && own.Host != "" {
		host = own.Host
	}
	local := webguard.IsLoopback(target.Hostname())
	if !strings.EqualFold(strings.TrimSuffix(host, ":443"), strings.TrimSuffix(target.Host, ":443")) || target.Scheme != "https" && (target.Scheme != "http" || !local) {
		return ""
	}
	return target.Scheme + "://" + target.Host
}

// Push sets a branch at the push remote to a commit, if that only adds to it.
func (r *Repository) Push(ctx context.Context, branch, commit string, token Credential) error {
	if err := errors.Join(checkBranchName(branch), checkIDs(commit)); err != nil {
		return err
	}
	if branch == r.base {
		return &Refusal{"invalid_branch", branch + " is the base branch, which Docent never pushes.", "Create a branch, and publish that."}
	}
	remote, secrets, err := r.remote(ctx, true)
	if err != nil {
		return err
	}
	out, err := r.connect(ctx, call{
		args:     []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--", remote.Name, commit + ":" + heads + branch},
		settings: []string{"remote." + remote.Name + ".mirror=false", "advice.pushUpdateRejected=false"},
		limit:    pushLimit, secrets: secrets,
	}, remote, token)
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return err
	case strings.Contains(out, "\t[rejected]"):
		return &Refusal{"push_rejected", fmt.Sprintf("%s at %s has commits that are not on the local branch, and Docent never forces a push.", branch, remote.Name),
			fmt.Sprintf("Ask the operator to merge %s/%s into the branch, or make the changes on a branch with another name.", remote.Name, branch)}
	case lacksCredentials(err) || says(err, "Authentication failed", "Permission denied", "permission denied for writing", "error: 401", "error: 403", "Host key verification failed"):
		return &Refusal{"push_denied", fmt.Sprintf("%s did not let git push (%v).", remote.URL, err),
			"Ask the operator for credentials that may write there and need no prompt, or to make a fork origin and this remote upstream. Then call again."}
	}
	if _, reason, rejected := strings.Cut(out, "\t[remote rejected]"); rejected {
		reason, _, _ = strings.Cut(reason, "\n")
		err = fmt.Errorf("%w %s", err, brief(redact(reason, append(secrets, token.Token))))
	}
	return &Refusal{"push_failed", fmt.Sprintf("The push to %s failed (%v).", remote.URL, err), "Call again once the cause is gone; the commits are safe on the local branch."}
}
