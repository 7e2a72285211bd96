package forge

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport/ssh"

	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/webguard"
)

// A remote is a git URL without its user and password.
type remote struct {
	// server is where its web pages presumably are, or nil for a folder.
	server *url.URL
	// overHTTP is set if git uses that same server, so that parts may begin with the forge's sub-path.
	overHTTP bool
	parts    []string
}

func isWeb(scheme string) bool { return scheme == "https" || scheme == "http" }

var otherNames = map[string]string{"ssh.github.com": "github.com", "www.github.com": "github.com", "altssh.gitlab.com": "gitlab.com", "www.gitlab.com": "gitlab.com"}

// scpForm asks two letters of a host, which tells it from a drive.
var scpForm = regexp.MustCompile(`^(?:[^/]*@)?(\[[^/]+\]|[^:/\\]{2,}):(.*)$`)

func parseRemote(location string) (r remote) {
	var host, path string
	scp := scpForm.FindStringSubmatch(location)
	switch {
	case strings.Contains(location, "://"):
		parsed, err := url.Parse(location)
		if err != nil {
			return r
		}
		host, path, r.overHTTP = parsed.Hostname(), parsed.Path, isWeb(parsed.Scheme)
		if r.overHTTP {
			r.server = &url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host)}
		}
	case scp != nil:
		host, path = strings.Trim(scp[1], "[]"), scp[2]
	default:
		path = filepath.ToSlash(location)
	}
	if host != "" && !r.overHTTP {
		r.server = &url.URL{Scheme: "https", Host: webHost(host)}
	}
	if r.server != nil && otherNames[r.server.Host] != "" {
		r.server.Host = otherNames[r.server.Host]
	}
	r.parts = strings.FieldsFunc(strings.TrimSuffix(strings.TrimRight(path, "/"), ".git"), func(c rune) bool { return c == '/' })
	return r
}

// webHost resolves an alias of ssh's configuration, as people have for a second account.
func webHost(sshHost string) string {
	if name := ssh.DefaultSSHConfig.Get(sshHost, "Hostname"); name != "" && net.ParseIP(name) == nil {
		sshHost = strings.ReplaceAll(name, "%h", sshHost)
	}
	if strings.Contains(sshHost, ":") {
		sshHost = "[" + sshHost + "]"
	}
	return strings.ToLower(sshHost)
}

// A site is a forge at an address, which may have a sub-path.
type site struct {
	kind *kind
	web  url.URL
	api  string
}

func siteAt(k *kind, web url.URL) site {
	s := site{k, web, web.String() + k.apiPath}
	switch host := strings.TrimPrefix(web.Host, "api."); {
	case k != github:
	case host == "github.com" || strings.HasSuffix(host, ".ghe.com"):
		s.web, s.api = url.URL{Scheme: "https", Host: host}, "https://api."+host
	case host != web.Host:
		s.api = web.String()
	}
	return s
}

// repository returns a remote's path on the site.
func (s site) repository(r remote) string {
	if !s.kind.nested || r.server == nil {
		return strings.Join(r.parts[len(r.parts)-2:], "/")
	}
	path := "/" + strings.Join(r.parts, "/")
	if r.overHTTP {
		path = strings.TrimPrefix(path, s.web.Path+"/")
	}
	return strings.TrimPrefix(path, "/")
}

func undetected(message string) error {
	return &Refusal{"forge_unknown", message, "The operator should restart the server with --forge github, gitlab or gitea, and --forge-url with its address."}
}

func publicKind(web *url.URL) *kind {
	return kindWhere(func(k *kind) bool {
		return slices.Contains(k.publicHosts, strings.TrimPrefix(web.Host, "api.")) || k == github && strings.HasSuffix(web.Host, ".ghe.com")
	})
}

// RemoteURL picks, of a remote's URL before and after git's insteadOf rules,
// the one that names the forge. A rule may expand a short name, or lead to a mirror.
func RemoteURL(written, resolved string) string {
	if server := parseRemote(written).server; server != nil && (publicKind(server) != nil || parseRemote(resolved).server == nil) {
		return written
	}
	return resolved
}

// candidates lists the sites that a remote may be on, the likeliest first.
func (f *Forge) candidates(r remote) (sites []site) {
	web, only := r.server, f.kind
	if f.address != nil {
		web = f.address
		if k := kindWhere(func(k *kind) bool { return strings.HasSuffix(web.Path, k.apiPath) }); k != nil && (only == nil || only == k) {
			return []site{siteAt(k, url.URL{Scheme: web.Scheme, Host: web.Host, Path: strings.TrimSuffix(web.Path, k.apiPath)})}
		}
	}
	if public := publicKind(web); public != nil && (only == nil || only == public) {
		return []site{siteAt(public, *web)}
	}
	for _, token := range source.ForgeTokens() {
		if only == nil && token.BelongsTo(web.String()) && token.Value != "" {
			only = kindNamed(token.Forge)
		}
	}
	for _, k := range kinds {
		switch {
		case only != nil && k != only:
		case f.address != nil && k == github:
			// A proxy of GitHub's API has it at the root.
			sites = append(sites, siteAt(k, *web), site{k, *web, web.String()})
		case f.address != nil || !r.overHTTP:
			sites = append(sites, siteAt(k, *web))
		default:
			// All but the last two parts are a sub-path, unless they can be groups.
			for n := range len(r.parts) - 1 {
				if k.nested || n == len(r.parts)-2 {
					below := url.URL{Scheme: web.Scheme, Host: web.Host, Path: strings.Join(append([]string{""}, r.parts[:n]...), "/")}
					sites = append(sites, siteAt(k, below))
				}
			}
		}
	}
	return sites
}

// detect asks the server what it is, without a token, where that is not evident.
func (f *Forge) detect(ctx context.Context, r remote) (site, error) {
	sites := f.candidates(r)
	if len(sites) == 1 {
		return sites[0], nil
	}
	for _, s := range sites {
		probe := f.client(s)
		answer, err := probe.follow(ctx, http.MethodGet, s.api+s.kind.probePath, nil)
		if err != nil {
			return site{}, undetected(probe.unreachable(err).Message)
		}
		if s.kind.recognises(answer) {
			return s, nil
		}
	}
	if sites[0].kind == sites[len(sites)-1].kind {
		return sites[0], nil
	}
	return site{}, undetected(fmt.Sprintf("%s does not answer like GitHub, GitLab, Gitea or Forgejo.", webguard.Origin(&sites[0].web)))
}

func (f *Forge) client(s site) *client {
	return &client{kind: s.kind, root: s.api, transport: f.transport, pace: &f.pace, header: http.Header{"User-Agent": {"docent"}, "Accept": {"application/json"}}}
}

// Locate finds the forge of two git URLs: where the base lives, and where
// branches go. They differ for a fork. It sends no token anywhere.
func (f *Forge) Locate(ctx context.Context, baseRemote, pushRemote string) (*Target, error) {
	base, push := parseRemote(baseRemote), parseRemote(pushRemote)
	switch {
	case len(base.parts) < 2 || len(push.parts) < 2:
		return nil, &Refusal{"forge_unknown", "The remote's URL does not end in an owner and a repository.", "The operator should correct it with git remote set-url."}
	case f.address != nil:
	case base.server == nil:
		return nil, undetected("The remote is a folder, not a forge.")
	case push.server != nil && push.server.Hostname() != base.server.Hostname():
		return nil, undetected(fmt.Sprintf("The base is on %s, but branches are pushed to %s.", base.server.Host, push.server.Host))
	}
	s, err := f.detect(ctx, base)
	if err != nil {
		return nil, err
	}
	c := f.client(s)
	if c.token, c.tokenName, err = f.token(ctx, s); err != nil {
		return nil, err
	}
	c.header.Set(s.kind.tokenHeader, s.kind.tokenScheme+c.token)
	return &Target{Credential{s.web.Host, s.kind.pushUser, c.token}, f, route{client: c, target: s.repository(base), source: s.repository(push)}}, nil
}
