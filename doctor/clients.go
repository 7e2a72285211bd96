package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/hosts"
	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/webguard"
	"github.com/docent-mcp/docent/reader"
)

var clientConfigCheck = &check{
	name: "client-config", severity: Error,
	summary: "An MCP client's configuration in the project does not parse, or its entry for Docent does not lead to these docs.",
	hint:    "correct the file; until then the client starts none of its servers",
	applies: func(s *subject) bool { return s.tree != nil },
	run: func(p *pass) error {
		for _, dir := range slices.Compact([]string{".", p.tree.Dir}) {
			for _, h := range hosts.All {
				clientFile{p, h, dir}.check()
			}
		}
		return nil
	},
}

// serverCommands are the commands of docent that speak MCP.
var serverCommands = []string{"serve", "author"}

// A clientFile is a host's configuration for the workspace in dir.
type clientFile struct {
	*pass
	host hosts.Host
	dir  string
}

func (f clientFile) path() string { return path.Join(f.dir, f.host.File) }

// fault never shows the line, which may hold a secret. No message has a value of the file either.
func (f clientFile) fault(severity Severity, line int, message, hint string) {
	f.report(Finding{Severity: severity, Path: f.path(), Line: line, Message: message, Hint: hint, secret: true})
}

func (f clientFile) check() {
	content, err := f.tree.Setting(f.path())
	if err != nil {
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, source.ErrTooLarge) {
			f.fault(Warning, 0, "it cannot be read", "check its permissions and its size")
		}
		return
	}
	entries, err := f.host.Read(content)
	if syntax, ok := errors.AsType[hosts.SyntaxError](err); ok {
		f.fault(Error, syntax.Line, syntax.Error(), "")
	}
	entries = slices.DeleteFunc(entries, func(e hosts.Entry) bool { return e.Enabled != nil && !*e.Enabled })
	f.checkCommands(slices.DeleteFunc(slices.Clone(entries), runsAnother))
	if client, err := mcpclient.New(f.options.Endpoint, reader.EndpointPath, ""); err == nil {
		f.checkURLs(entries, client.Endpoint)
	}
}

func runsAnother(e hosts.Entry) bool {
	runs, _ := hosts.RunsDocent(e.Command)
	return !runs
}

// isRead reports an entry of ours that the host does not take as it is meant.
func (f clientFile) isRead(e hosts.Entry) bool {
	switch {
	case e.Table != f.host.Key:
		f.fault(Error, e.Line, fmt.Sprintf("%s does not look for this server here", f.host.Name), fmt.Sprintf("put it under %q", f.host.Key))
	case e.Mistyped:
		f.fault(Error, e.Line, "a value of this server has the wrong type", `"args" is a list of strings; "command", "cwd" and "url" are strings`)
	default:
		return true
	}
	return false
}

// checkCommands lets a file have servers of other docs beside one of these.
func (f clientFile) checkCommands(entries []hosts.Entry) {
	var others []hosts.Entry
	found := false
	for _, e := range entries {
		if !f.isRead(e) {
			continue
		}
		if dir, known := f.servedFolder(e); known && !f.givesTheseDocs(dir) {
			others = append(others, e)
		} else {
			found = true
		}
	}
	for _, e := range others {
		if !found {
			f.fault(Warning, e.Line, "this server has other docs than these", f.sourceHint())
		}
	}
}

func (f clientFile) sourceHint() string {
	return fmt.Sprintf("give it the source %q, from the workspace's folder", cmp.Or(source.Rel(f.tree.Dir, f.dir), "."))
}

// servedFolder returns the project's folder that an entry serves, unless that
// cannot be known from here, or the entry has a fault, which it reports.
func (f clientFile) servedFolder(e hosts.Entry) (dir string, known bool) {
	switch _, withArguments := hosts.RunsDocent(e.Command); {
	case withArguments:
		f.fault(Warning, e.Line, `this server's "command" has arguments in it, which most clients take for the program's name`, `move them to "args"`)
		return "", false
	case len(e.Args) == 0 || !slices.Contains(serverCommands, e.Args[0]):
		f.fault(Error, e.Line, "this server runs docent without a command that speaks MCP", fmt.Sprintf(`start "args" with %q`, serverCommands[0]))
		return "", false
	}
	var sources []string
	for rest := e.Args[1:]; len(rest) > 0; rest = rest[1:] {
		switch flag, _, joined := strings.Cut(rest[0], "="); {
		case !strings.HasPrefix(flag, "-"):
			sources = append(sources, rest[0])
		case flag == "--http":
			f.fault(Error, e.Line, "this server runs docent with --http, but the client talks to it on standard input", `remove --http, or give a "url" instead`)
			return "", false
		case flag != "--ref":
			return "", false // it may name further sources
		case !joined && len(rest) > 1:
			rest = rest[1:]
		}
	}
	if len(sources) > 1 {
		f.fault(Error, e.Line, "this server gives docent more than one source", f.sourceHint())
		return "", false
	}
	if dir, known = f.resolve(f.dir, e.Cwd); known && len(sources) == 1 {
		dir, known = f.resolve(dir, sources[0])
	}
	switch {
	case !known:
		return "", false
	case !f.tree.IsDir(dir):
		f.checkAbsent(e, dir)
		return "", false
	case len(sources) == 0:
		dir, _ = source.DiscoverIn(f.tree, dir, site.IsConfigured)
	}
	return dir, true
}

// checkAbsent passes a snapshot file, and what a build or an install may yet make.
func (f clientFile) checkAbsent(e hosts.Entry, name string) {
	_, _, err := f.tree.Read(name)
	if errors.Is(err, fs.ErrNotExist) && path.Ext(name) == "" && !snapshot.IsBuilt(f.tree, name+"/index.md") {
		f.fault(Error, e.Line, "this server's source does not exist", f.sourceHint())
	}
}

// resolve returns a path of an entry from the project's root, if it is in the project on every machine.
func (f clientFile) resolve(from, name string) (_ string, known bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, variable := range []string{hosts.WorkspaceFolder, "${CLAUDE_PROJECT_DIR:-.}"} {
		if rest, ok := strings.CutPrefix(name, variable); ok {
			from, name = f.dir, "."+rest
		}
	}
	if rest, ok := strings.CutPrefix(name, source.RootPrefix); ok {
		from, name = ".", "./"+rest
	}
	if root := f.tree.HostPath("."); filepath.IsAbs(name) && root != "" {
		if target, err := filepath.EvalSymlinks(name); err == nil || errors.Is(err, fs.ErrNotExist) {
			if rel, err := filepath.Rel(root, cmp.Or(target, name)); err == nil {
				from, name = ".", filepath.ToSlash(rel)
			}
		}
	}
	joined := path.Join(from, name)
	return joined, !strings.ContainsAny(name, "$:~%") && !path.IsAbs(name) && !source.Within(joined, "..")
}

func (f clientFile) givesTheseDocs(dir string) bool {
	served, err := site.DetectIn(f.tree, dir)
	if dir == f.tree.Dir || err == nil && served.ConfigPath != "" && served.ConfigPath == f.snap.ConfigPath {
		return true
	}
	return err == nil && slices.ContainsFunc(f.snap.Projects, func(p *snapshot.Project) bool {
		return source.Within(served.Root, p.Site.Root) || source.Within(p.Site.Root, served.Root)
	})
}

// checkURLs lets the endpoint's host have further servers beside it.
func (f clientFile) checkURLs(entries []hosts.Entry, endpoint *url.URL) {
	var others []hosts.Entry
	found := false
	for _, e := range entries {
		address, err := url.Parse(e.URL)
		switch {
		case err != nil || strings.Contains(e.URL, "${") || !strings.EqualFold(address.Host, endpoint.Host) && !webguard.SameOrigin(address, endpoint):
		case !webguard.SameOrigin(address, endpoint) || address.Path != endpoint.Path:
			others = append(others, e)
		default:
			if found = true; f.isRead(e) && (e.Type == "sse" || e.Type == "stdio" || e.Type == "" && f.host.NeedsType) {
				f.fault(Error, e.Line, fmt.Sprintf("%s does not reach this server over Streamable HTTP", f.host.Name), `set "type" to "http"`)
			}
		}
	}
	for _, e := range others {
		if !found {
			f.fault(Error, e.Line, "this server's URL is on the deployment's host, but is not its endpoint", "use "+mcpclient.Shown(endpoint))
		}
	}
}
