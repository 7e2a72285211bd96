//go:build clients

package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

// It needs Node, and "npm ci" in testdata/clients.
func TestOfficialTypeScriptClient(t *testing.T) {
	const manual = "../../docs"
	endpoint, stop, err := startHTTP(manual)
	fixture.Must(t, err)
	defer stop()
	for transport, target := range map[string][]string{"http": {endpoint}, "stdio": {"docent", "serve", manual}} {
		for _, era := range []string{"legacy", "modern"} {
			t.Run(transport+"/"+era, func(t *testing.T) {
				output, err := exec.CommandContext(t.Context(), "node", append([]string{"testdata/clients/check.js", era}, target...)...).CombinedOutput()
				if err != nil || !strings.Contains(string(output), "read /") {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
	}
}
