package gitops

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strings"
)

// A Remote is another repository. Its addresses hold no password or token.
type Remote struct {
	// URL is what git connects to.
	Name, URL string
	// Written is the address before any url.*.insteadOf.
	Written string
}

// Remotes says where the base lives and where branches go. They differ in a fork.
type Remotes struct{ Base, Push Remote }

// Remotes returns a *Refusal if the repository has none.
func (r *Repository) Remotes(ctx context.Context) (Remotes, error) {
	base, _, err := r.remote(ctx, false)
	if err != nil {
		return Remotes{}, err
	}
	push, _, err := r.remote(ctx, true)
	return Remotes{base, push}, err
}

// remote returns the base's remote, or the one that branches go to, and the secrets that its address has.
func (r *Repository) remote(ctx context.Context, push bool) (Remote, []string, error) {
	s, err := r.config(ctx)
	if err != nil {
		return Remote{}, nil, err
	}
	name := s.firstRemote(r.baseRemote, s.remoteOf(r.base))
	if push {
		name = r.pushRemote(s)
	}
	if name == "" {
		return Remote{}, nil, &Refusal{"no_remote", "The repository has no remote.", "Ask the operator to run `git remote add origin URL`."}
	}
	return r.address(ctx, name, push)
}

func (r *Repository) pushRemote(s *settings) string {
	own := "branch." + r.base
	return s.firstRemote(s.values[own+".pushremote"], s.values["remote.pushdefault"], "origin", s.values[own+".remote"], r.baseRemote, s.remoteOf(r.base))
}

func (r *Repository) address(ctx context.Context, name string, push bool) (Remote, []string, error) {
	s, err := r.config(ctx)
	if err != nil {
		return Remote{}, nil, err
	}
	args, written := []string{"remote", "get-url"}, s.values["remote."+name+".url"]
	if push {
		args, written = append(args, "--push"), cmp.Or(s.values["remote."+name+".pushurl"], written)
	}
	out, err := r.git(ctx, append(args, "--", name)...)
	address, secrets := withoutSecrets(strings.TrimSpace(out))
	written, _ = withoutSecrets(written)
	return Remote{name, address, written}, secrets, err
}

// urlParts lets a password run to the last @, since it may be written without escapes. Digits and a slash are a port.
var urlParts = regexp.MustCompile(`^(\w[\w+:]*://)(?:([^/:\[]*)(?::(\d*(?:[^\d/].*)?))?@)?([^?]*)(?:\?(.*))?$`)

func withoutSecrets(address string) (string, []string) {
	const shortestToken = 16
	parts := urlParts.FindStringSubmatch(address)
	if parts == nil {
		return address, nil
	}
	scheme, user, password, rest, query := parts[1], parts[2], parts[3], parts[4], parts[5]
	decoded, _ := url.PathUnescape(password) // what does not decode is sent as it is
	secrets := []string{password, decoded, query}
	if user != "" && strings.Contains(scheme, "ssh") {
		return scheme + user + "@" + rest, secrets
	}
	if len(user) >= shortestToken { // over HTTP a token can pass as the user's name
		secrets = append(secrets, user)
	}
	return scheme + rest, secrets
}
