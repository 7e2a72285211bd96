package source

import (
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// WebURL returns the web address of a file at a commit, given the address of
// its repository in any form that git takes. It returns "" for a remote that
// has no web pages. Credentials in the remote never reach the result.
func WebURL(remote, commit, name string) string {
	web := homePage(remote)
	if web == (url.URL{}) || commit == "" {
		return ""
	}
	route := "/blob/" // GitHub's; Gitea and self-hosted GitLab redirect it
	switch {
	case strings.Contains(web.Host, "gitlab"):
		route = "/-/blob/"
	case strings.Contains(web.Host, "bitbucket"):
		route = "/src/"
	case strings.Contains(web.Host, "codeberg"), strings.Contains(web.Host, "gitea"), strings.Contains(web.Host, "forgejo"):
		route = "/src/commit/"
	}
	web.Path += route + commit + "/" + name
	return web.String()
}

// WebRemote returns just what WebURL needs of a remote: the same for each
// way to clone it, without credentials, and "" for a folder.
func WebRemote(remote string) string {
	web := homePage(remote)
	return web.String()
}

func homePage(remote string) url.URL {
	endpoint, err := transport.NewEndpoint(remote)
	if err != nil || endpoint.Host == "" {
		return url.URL{}
	}
	repo, _, _ := strings.Cut(endpoint.Path, "?")
	web := url.URL{Scheme: "https", Host: endpoint.Host, Path: "/" + strings.TrimSuffix(strings.Trim(repo, "/"), ".git")}
	if direct, err := url.Parse(remote); err == nil && (direct.Scheme == "http" || direct.Scheme == "https") {
		web.Scheme, web.Host = direct.Scheme, direct.Host
	}
	return web
}
