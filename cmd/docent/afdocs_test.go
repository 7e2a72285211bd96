//go:build clients

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// It needs Node, and "npm ci" in testdata/clients.
func TestAfdocsFindsNoFailureInTheManual(t *testing.T) {
	endpoint, _ := behindProxy(t, "/mcp", func(endpoint string) []string {
		return []string{"serve", "../../docs", "--public-url", strings.TrimSuffix(endpoint, "/mcp")}
	})
	origin := strings.TrimSuffix(endpoint, "/mcp")
	var complaints strings.Builder
	check := exec.CommandContext(t.Context(), "node", "--require", "./loopback-only.cjs", "node_modules/afdocs/bin/afdocs.mjs",
		"check", origin, "--format", "json", "--quiet", "--request-delay", "0", "--sampling", "deterministic")
	check.Dir, check.Env, check.Stderr = "testdata/clients", append(os.Environ(), "ONLY_ORIGIN="+origin), &complaints
	output, err := check.Output()
	if err != nil || strings.Contains(complaints.String(), "refused to fetch") {
		t.Errorf("%v\n%s", err, &complaints)
	}
	var report struct {
		Results []struct{ ID, Status, Message string }
	}
	const checks = 28
	if err := json.Unmarshal(output, &report); err != nil || len(report.Results) != checks {
		t.Fatalf("%v, with %d of %d checks:\n%s", err, len(report.Results), checks, output)
	}
	for _, result := range report.Results {
		switch {
		case result.Status == "pass":
		case result.Status == "warn", result.Status == "skip" && result.ID == "auth-alternative-access": // it is for closed sites
			t.Log(result)
		default:
			t.Error(result)
		}
	}
}
