//go:build services && unix

package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/postgres"
	"github.com/docent-mcp/docent/internal/fixture/service"
)

func TestTheManifestWithPostgreSQL(t *testing.T) {
	runManifest(t, postgres.Start(t).NewDatabase())
}

func TestTheActionBuildsDocent(t *testing.T) {
	r := runner{t, fixture.Repo(t, fixture.Files{"docs/index.md": "# Kiln\n\nSee [glazes](glazes.md).\n"}), t.TempDir()}
	if output, code := r.step("Build Docent", nil); code != 0 {
		t.Fatal(output)
	}
	if output, code := r.step("Check the docs", nil); code != 1 || !strings.Contains(output, "::error file=docs/index.md,line=3") {
		t.Errorf("exit code %d with:\n%s", code, output)
	}
}

// actionlint reads an action only where a workflow uses it by its path.
func TestTheManualsWorkflowPassesActionlint(t *testing.T) {
	workflow := captured(t, "(?s)```yaml\n(on: .*?)```", shipped(t, "docs/doctor.md"))
	action := captured(t, `uses: \./(\S+)`, workflow) + "/action.yml"
	lint := func(workflow string) (string, error) {
		actionlint := exec.Command(service.Program(t, "actionlint"))
		actionlint.Dir = fixture.Repo(t, fixture.Files{".github/workflows/docs.yml": workflow, action: shipped(t, "action.yml")})
		output, err := actionlint.CombinedOutput()
		return string(output), err
	}
	if output, err := lint(workflow); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	if output, _ := lint(strings.Replace(workflow, "since:", "after:", 1)); !strings.Contains(output, `input "after" is not defined`) {
		t.Errorf("actionlint did not read the action:\n%s", output)
	}
}
