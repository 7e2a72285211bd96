//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestCommandsOfTheReadme(t *testing.T) {
	w := walker{t, "../.."}
	w.follow("../../README.md", map[string]func(string){
		"go run ./cmd/docent serve docs --http 8080": w.serves,
		"go test ./...": func(line string) { // it cannot run itself
			script, err := os.ReadFile("../../.ci/run")
			fixture.Must(t, err)
			w.has(string(script), "\n"+line+"\n")
		},
	})
}

func TestCommandsOfGettingStarted(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	clone, w := walker{t, "../.."}, walker{t, fixture.Repo(t, fixture.Files{"LICENSE": "MIT\n"})}
	fixture.Must(t, os.CopyFS(filepath.Join(w.dir, "docs"), os.DirFS(manual)))
	fixture.Commit(t, w.dir)
	changes := func() string { return fixture.Git(t, w.dir, "status", "--porcelain") }

	w.follow(manual+"index.md", map[string]func(string){
		"go install ./cmd/docent": func(line string) {
			clone.run(line)
			w.has(w.run("command -v docent"), bin)
		},
		"docent init --dry-run": func(line string) {
			if w.has(w.run(line), "Root       docs\n"); changes() != "" {
				t.Errorf("it wrote %s", changes())
			}
		},
		`docent search "how to install"`: func(line string) { w.has(w.run(line), "Installing", "/install") },
		"docent read /install":           func(line string) { w.has(w.run(line), "# Installing\n") },
		"docent connect claude-code --write": func(line string) {
			w.run(line)
			w.has(changes(), "?? .mcp.json")
			w.has(w.ask(w.configured("serve"), "read_page", `{"url":"/install"}`), "# Installing\n")
		},
		"docent serve --http 8080": w.serves,
		"docent doctor":            func(line string) { w.has(w.run(line), "0 errors, 0 warnings") },
		"docent connect claude-code --author --write": func(line string) {
			w.run(line)
			w.has(w.ask(w.configured("author"), "authoring_read_doc", `{"path":"docs/install.md"}`), "# Installing")
			w.has(w.ask(w.configured("serve"), "search_docs", `{"query":"install"}`), "/install")
		},
	})
}

// A walker does what a page says, in a folder.
type walker struct {
	t   *testing.T
	dir string
}

var shownCommands = regexp.MustCompile("(?s)```\\w*\n(.*?)```|`((?:docent|go) [^`]+)`")

// follow runs the check of each command that a page has in a block or in its text, in order.
func (w walker) follow(page string, checks map[string]func(line string)) {
	content, err := os.ReadFile(page)
	fixture.Must(w.t, err)
	unused := maps.Clone(checks)
	for _, match := range shownCommands.FindAllStringSubmatch(string(content), -1) {
		for line := range strings.Lines(match[1] + match[2]) {
			line, _, _ = strings.Cut(line, " #")
			line = strings.TrimSpace(line)
			if checks[line] == nil {
				w.t.Fatalf("%s shows %q; add a check for it to this test", page, line)
			}
			w.t.Log(line)
			checks[line](line)
			delete(unused, line)
		}
	}
	for line := range unused {
		w.t.Errorf("%s no longer shows %q", page, line)
	}
}

func (w walker) shell(line string) *exec.Cmd {
	command := exec.CommandContext(w.t.Context(), "sh", "-c", line)
	command.Dir = w.dir
	return command
}

func (w walker) run(line string) string {
	w.t.Helper()
	output, err := w.shell(line).CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func (w walker) has(got string, want ...string) {
	w.t.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			w.t.Errorf("missing %q in:\n%.2000s", part, got)
		}
	}
}

// serves runs a server on a free port, tries it as a browser and as an agent, and stops it as Ctrl-C does.
func (w walker) serves(line string) {
	server := w.shell(strings.Replace(line, "--http 8080", "--http 0", 1))
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // go run passes no signal on
	stderr, err := server.StderrPipe()
	fixture.Must(w.t, err)
	fixture.Must(w.t, server.Start())
	log := bufio.NewScanner(stderr)
	defer func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGINT)
		overdue := time.AfterFunc(20*time.Second, func() { _ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) })
		_, _ = io.Copy(io.Discard, stderr) // it ends with the last process of the group
		if _ = server.Wait(); !overdue.Stop() {
			w.t.Errorf("%s did not stop", line)
		}
	}()
	for !endpointLine.MatchString(log.Text()) {
		if w.t.Log(log.Text()); !log.Scan() {
			w.t.Fatalf("%s did not listen", line)
		}
	}
	endpoint := endpointLine.FindStringSubmatch(log.Text())[1]
	w.has(endpoint, "http://127.0.0.1:", "/mcp")
	w.has(w.ask(&mcp.StreamableClientTransport{Endpoint: endpoint}, "search_docs", `{"query":"install"}`), "/install")

	request, err := http.NewRequestWithContext(w.t.Context(), http.MethodGet, strings.TrimSuffix(endpoint, "mcp"), nil)
	fixture.Must(w.t, err)
	request.Header.Set("Accept", "text/html")
	response, err := http.DefaultClient.Do(request)
	fixture.Must(w.t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	fixture.Must(w.t, err)
	w.has(string(page), "<html", "Getting started")
}

// configured starts a server as Claude Code would, from the project's file.
func (w walker) configured(subcommand string) mcp.Transport {
	content, err := os.ReadFile(filepath.Join(w.dir, ".mcp.json"))
	fixture.Must(w.t, err)
	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	fixture.Must(w.t, json.Unmarshal(content, &file))
	for _, entry := range file.MCPServers {
		if slices.Index(entry.Args, subcommand) == 0 {
			command := exec.CommandContext(w.t.Context(), entry.Command, entry.Args...)
			command.Dir = w.dir
			return &mcp.CommandTransport{Command: command}
		}
	}
	w.t.Fatalf("no entry runs docent %s:\n%s", subcommand, content)
	return nil
}

func (w walker) ask(transport mcp.Transport, tool, arguments string) string {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(w.t.Context(), transport, nil)
	fixture.Must(w.t, err)
	defer session.Close()
	result, err := session.CallTool(w.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	fixture.Must(w.t, err)
	reply, _ := result.Content[0].(*mcp.TextContent)
	if result.IsError {
		w.t.Errorf("%s: %s", tool, reply.Text)
	}
	return reply.Text
}
