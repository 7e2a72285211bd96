package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/hosts"
	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/reader"
)

var entryName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,32}$`)

// server works out the entry, with no call to any other machine.
func (c *connection) server() (server hosts.Server, err error) {
	describe := c.localServer
	if c.url != "" {
		describe = c.remoteServer
	}
	if server, err = describe(); err != nil {
		return server, err
	}
	if strings.Contains(server.URL+strings.ReplaceAll(strings.Join(server.Args, " "), hosts.WorkspaceFolder, ""), "$") {
		return server, errors.New("hosts take a $ for the start of a variable; use a path without one, or %24 in a URL")
	}
	if c.author {
		server.Name = strings.TrimSuffix(server.Name, "-docs") + "-author"
	}
	server.Name = cmp.Or(c.name, server.Name)
	return server, nil
}

func (c *connection) tokenVariable() string {
	if c.author {
		return authorTokenVariable
	}
	return readerTokenVariable
}

func endpointOf(address string) (*url.URL, error) {
	client, err := mcpclient.New(address, reader.EndpointPath, "")
	if err != nil {
		return nil, err
	}
	if endpoint := client.Endpoint; endpoint.User != nil || endpoint.RawQuery != "" || endpoint.Fragment != "" {
		return nil, fmt.Errorf("the URL has a user, password, query or fragment, which could expose a secret; give %s, with --token if it needs one", mcpclient.Shown(endpoint))
	}
	return client.Endpoint, nil
}

func (c *connection) remoteServer() (hosts.Server, error) {
	endpoint, err := endpointOf(c.url)
	if err != nil {
		return hosts.Server{}, err
	}
	server := hosts.Server{Name: hosts.ServerName(siteOf(endpoint.Hostname())), URL: endpoint.String()}
	switch {
	case c.token:
		server.TokenVariable = c.tokenVariable()
		c.note("%s sends the token in %s, so set that where it starts. A server that is open or has OAuth needs an entry without it, from --token=false.", c.host.Name, server.TokenVariable)
	case c.author:
		c.note("%s signs in with OAuth. If the server has a static token instead, add --token.", c.host.Name)
	}
	return server, nil
}

// siteOf returns "kiln" for docs.kiln.example, and nothing for an address or a bare name.
func siteOf(hostname string) string {
	labels := strings.Split(strings.ToLower(hostname), ".")
	labels = slices.DeleteFunc(labels[:len(labels)-1], func(label string) bool {
		return slices.Contains([]string{"www", "docs", "mcp", "api", "author"}, label)
	})
	if len(labels) == 0 || net.ParseIP(hostname) != nil {
		return ""
	}
	return labels[0]
}

func (c *connection) localServer() (hosts.Server, error) {
	location, err := source.FromRoot(c.source)
	if location == "" {
		location, err = source.Discover(".", site.IsConfigured)
	}
	if err != nil {
		return hosts.Server{}, err
	}
	name, err := c.nameOf(location)
	if err == nil && !source.IsGitURL(location) {
		location, err = c.locate(location)
	}
	if _, missing := exec.LookPath(hosts.Program); missing != nil {
		program, _ := os.Executable() // without it the advice still holds
		c.note("%s is not on PATH, so %s cannot start it. Add its folder, %s, to PATH.", hosts.Program, c.host.Name, filepath.Dir(program))
	}
	command := "serve"
	if c.author {
		command = "author"
	}
	return hosts.Server{Name: hosts.ServerName(name), Args: []string{command, location}}, err
}

// nameOf returns the name of a source's docs, unless the server would refuse that source.
func (c *connection) nameOf(location string) (string, error) {
	info, err := os.Stat(location)
	remote, file := source.IsGitURL(location), err == nil && !info.IsDir()
	switch {
	case c.author && (remote || file):
		return "", errors.New("the authoring server edits a repository on this machine; name a folder in a clone, or give --url")
	case remote && path.Base(location) == path.Base(reader.EndpointPath):
		return "", errors.New("that looks like a running server, not a source; give it with --url")
	case remote:
		err = source.CheckURL(location)
	case !file || !snapfile.Is(context.Background(), location):
		return c.nameOfFolder(location)
	}
	base := path.Base(filepath.ToSlash(location))
	return strings.TrimSuffix(base, path.Ext(base)), err
}

func (c *connection) nameOfFolder(dir string) (string, error) {
	tree, err := source.NewFolder(dir, false).Open()
	if err != nil {
		return "", err
	}
	defer tree.Close()
	if c.author {
		repository := source.FindGit(dir)
		if repository == nil {
			return "", fmt.Errorf("%s is in no git repository, and the authoring server edits on branches; run git init and commit the docs", dir)
		}
		repository.Close()
	}
	_, snap, err := survey(tree, dir)
	if err != nil {
		return "", err
	}
	dir, err = filepath.Abs(dir)
	c.note("Its docs are %s of %s, in %s.", text.Count(snap.Pages(), "page"), snap.Name, dir)
	return snap.Name, err
}

// locate names a path so that the host finds it from any folder and, if it can, in any clone.
func (c *connection) locate(name string) (string, error) {
	target, err := source.RealPath(name)
	if err != nil {
		return "", err
	}
	above, _ := source.RealPath(filepath.Dir(name)) // it fails only as the line above does
	home, _ := os.UserHomeDir()
	// A link in the project that leads out of it is a name that every clone has.
	for _, candidate := range []string{target, filepath.Join(above, filepath.Base(name))} {
		rel, err := filepath.Rel(c.root, candidate)
		// The file in the home folder is read for every project.
		if err != nil || !filepath.IsLocal(rel) || isSameFile(c.root, home) || !isSameFile(candidate, target) {
			continue
		}
		if located, ok := c.host.Locate(filepath.ToSlash(rel), c.inGit); ok {
			return located, nil
		}
	}
	c.note("The source is named by its full path, since it is not within a git repository around the file. So the entry is for this machine only.")
	return target, nil
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
