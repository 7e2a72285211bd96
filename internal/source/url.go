package source

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

var (
	schemeURL = regexp.MustCompile(`(?i)^(https?|ssh|git|file)://`)
	// A host has a user or a dot, which tells it from a drive's letter.
	scpLikeURL = regexp.MustCompile(`^([^@/\\\s]+@[^:/\\\s]+|[\w-]+(\.[\w-]+)+):[^\\]`)
)

// IsGitURL reports whether a location names a remote repository, not a folder.
func IsGitURL(location string) bool {
	if scpLikeURL.MatchString(location) && !schemeURL.MatchString(location) {
		_, err := os.Stat(location)
		return err != nil
	}
	return schemeURL.MatchString(location)
}

const tokenAdvice = "for a private repository use https and set GITHUB_TOKEN, GITLAB_TOKEN or GITEA_TOKEN " +
	"(with GH_HOST, GITLAB_HOST or GITEA_HOST for a server of your own)"

// CheckURL says why a git URL may not be used, without quoting it.
func CheckURL(location string) error {
	_, err := parseURL(location)
	return err
}

// parseURL refuses a URL that may hold a secret, so that any other can be
// shown and stored. Its errors do not quote the URL.
func parseURL(location string) (*transport.Endpoint, error) {
	endpoint, err := transport.NewEndpoint(location)
	if err != nil || endpoint.Host == "" && !schemeURL.MatchString(location) || strings.ContainsFunc(location, func(r rune) bool { return r < ' ' }) {
		return nil, errors.New("the git URL is malformed; write it as https://host/owner/name.git or git@host:owner/name.git, with no password")
	}
	endpoint.Protocol = strings.ToLower(endpoint.Protocol)
	// Over HTTP a token can also pass as the user's name, or in the query.
	web := strings.HasPrefix(endpoint.Protocol, "http")
	user, _, hasUser := strings.Cut(location, "@")
	scpPassword := hasUser && !schemeURL.MatchString(location) && strings.Contains(user, ":") && !strings.Contains(user, "/")
	if endpoint.Password != "" || scpPassword || web && (endpoint.User != "" || strings.ContainsAny(location, "?#")) {
		return nil, errors.New("the git URL has a password, user name or query, which could expose a secret; remove it, and " + tokenAdvice)
	}
	return endpoint, nil
}

// A ForgeToken is what the environment holds for one kind of forge.
type ForgeToken struct {
	Forge, Variable, HostVariable string
	// Value is empty if the token is not set. Host, which may be a URL, is where it belongs.
	Value, Host string
}

// ForgeTokens reads the environment for each kind of forge.
func ForgeTokens() []ForgeToken {
	env := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	return []ForgeToken{
		{"github", "GITHUB_TOKEN", "GH_HOST", cmp.Or(env("GITHUB_TOKEN"), env("GH_TOKEN")), cmp.Or(env("GH_HOST"), env("GITHUB_SERVER_URL"), "github.com")},
		{"gitlab", "GITLAB_TOKEN", "GITLAB_HOST", env("GITLAB_TOKEN"), cmp.Or(env("GITLAB_HOST"), env("CI_SERVER_URL"), "gitlab.com")},
		{"gitea", "GITEA_TOKEN", "GITEA_HOST", env("GITEA_TOKEN"), env("GITEA_HOST")},
	}
}

// BelongsTo reports whether a URL is on the token's host.
func (t ForgeToken) BelongsTo(address string) bool { return sameHost(t.Host, address) }

// tokenFor returns the token of the forge at an endpoint, if there is one.
// Each token belongs to one host, and travels only over TLS.
func tokenFor(endpoint *transport.Endpoint) string {
	for _, token := range ForgeTokens() {
		if token.Value != "" && endpoint.Protocol == "https" && token.BelongsTo(endpoint.String()) {
			return token.Value
		}
	}
	return ""
}

func sameHost(a, b string) bool {
	authority := func(address string) string {
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		parsed, err := url.Parse(strings.ToLower(strings.TrimSpace(address)))
		if err != nil {
			return ""
		}
		return strings.TrimSuffix(parsed.Host, ":443")
	}
	return authority(a) != "" && authority(a) == authority(b)
}

func onThisMachine(endpoint *transport.Endpoint) bool {
	return endpoint.Protocol == "file" || endpoint.Host == "localhost" || net.ParseIP(strings.Trim(endpoint.Host, "[]")).IsLoopback()
}
