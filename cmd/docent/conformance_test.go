//go:build clients

package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

// A scenario of the official suite. The others call tools that only the suite's own server has.
type scenario struct {
	version, name string
	// passes is how many of its checks must pass, so that one which skips them all does not count.
	passes int
}

var scenarios = []scenario{
	{"2026-07-28", "tools-list", 3},
	{"2026-07-28", "resources-list", 2},
	{"2026-07-28", "prompts-list", 2},
	{"2026-07-28", "caching", 8},
	{"2026-07-28", "http-header-validation", 14},
	{"2026-07-28", "sep-2164-resource-not-found", 4},
	{"2026-07-28", "dns-rebinding-protection", 2},
	{"2026-07-28", "server-sse-multiple-streams", 1},
	{"2026-07-28", "server-stateless", 24},
	{"", "sep-2640-skills-enumeration", 32},
	{"", "sep-2640-skills-manifest", 6},
	{"2025-11-25", "server-initialize", 1},
	{"2025-11-25", "ping", 1},
	{"2025-11-25", "tools-list", 1},
	{"2025-11-25", "resources-list", 1},
	{"2025-11-25", "prompts-list", 1},
	{"2025-11-25", "dns-rebinding-protection", 2},
}

func TestConformance(t *testing.T) {
	endpoint, stop, err := startHTTP(fixture.Dir(t, fixture.Files{
		"index.md":                     "# Kiln\n\nIt fires clay.\n",
		"skills/firing/SKILL.md":       "---\nname: firing\ndescription: Fire a kiln.\nmetadata: {cone: 6}\n---\nSee [the cones](notes/cones.md).\n",
		"skills/firing/notes/cones.md": "# Cones\n",
	}))
	fixture.Must(t, err)
	t.Cleanup(stop)
	for _, s := range scenarios {
		t.Run(s.version+"/"+s.name, func(t *testing.T) {
			t.Parallel()
			s.run(t, endpoint)
		})
	}
}

var passedLine = regexp.MustCompile(`Passed: (\d+)/`)

func (s scenario) run(t *testing.T, endpoint string) {
	tools, err := filepath.Abs("testdata/clients")
	fixture.Must(t, err)
	suite := exec.CommandContext(t.Context(), filepath.Join(tools, "node_modules/.bin/conformance"), "server", "--url", endpoint, "--scenario", s.name)
	if s.version != "" {
		suite.Args = append(suite.Args, "--spec-version", s.version)
	}
	if s.name == "server-stateless" {
		suite.Args = append(suite.Args, "--expected-failures", filepath.Join(tools, "needs-test-tools.yaml"))
	}
	suite.Dir = t.TempDir()
	output, err := suite.CombinedOutput()
	passed := 0
	if match := passedLine.FindSubmatch(output); match != nil {
		passed, _ = strconv.Atoi(string(match[1])) // it is digits
	}
	if t.Logf("%d checks passed", passed); err != nil || passed < s.passes {
		t.Errorf("%v; want %d checks to pass\n%s", err, s.passes, output)
	}
}
