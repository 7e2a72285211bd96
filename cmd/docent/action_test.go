//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/fixture"
)

// A runner runs the scripts of action.yml as GitHub's does.
type runner struct {
	t               *testing.T
	workspace, temp string
}

type inputs map[string]string

func (r runner) step(name string, with inputs) (output string, code int) {
	r.t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Name, Run string
				Env       map[string]string
			}
		}
	}
	fixture.Must(r.t, yaml.Unmarshal([]byte(shipped(r.t, "action.yml")), &action))
	var expressions []string
	for key, input := range action.Inputs {
		value, given := with[key]
		if !given {
			value = input.Default
		}
		expressions = append(expressions, "${{ inputs."+key+" }}", value)
	}
	root, err := filepath.Abs("../..")
	fixture.Must(r.t, err)
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			r.t.Fatalf("the script of %q has an expression; pass it through env", step.Name)
		}
		if step.Name != name {
			continue
		}
		shell := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		shell.Dir, shell.Env = r.workspace, append(os.Environ(), "RUNNER_TEMP="+r.temp, "GITHUB_ACTION_PATH="+root)
		for key, value := range step.Env {
			shell.Env = append(shell.Env, key+"="+strings.NewReplacer(expressions...).Replace(value))
		}
		out, _ := shell.CombinedOutput() // the code tells
		return string(out), shell.ProcessState.ExitCode()
	}
	r.t.Fatalf("there is no step %q", name)
	return "", 0
}

func TestTheActionsScript(t *testing.T) {
	const folder, base = "-the $(echo docs)", "base;$(echo)"
	repo := fixture.Repo(t, fixture.Files{"docs/index.md": "# Kiln\n\nFire it.\n", folder + "/index.md": "# Kiln\n\nSee [old](old.md).\n"})
	fixture.Git(t, repo, "branch", base)
	fixture.Write(t, repo, fixture.Files{folder + "/index.md": "# Kiln\n\nSee [old](old.md).\n\nSee [new](new.md).\n"})
	fixture.Commit(t, repo)

	r := runner{t, repo, t.TempDir()}
	built, err := exec.LookPath("docent")
	fixture.Must(t, err)
	fixture.Must(t, os.Mkdir(filepath.Join(r.temp, "docent-action"), 0o750))
	fixture.Link(t, r.temp, "docent-action/docent", built)

	for name, c := range map[string]struct {
		with         inputs
		code, errors int
		says         string
	}{
		"no inputs":        {},
		"clean":            {with: inputs{"sarif": "clean.sarif"}},
		"a folder":         {with: inputs{"source": folder}, code: 1, errors: 2, says: "line=3"},
		"only what is new": {with: inputs{"source": folder, "since": base, "sarif": "-new folder/docs.sarif"}, code: 1, errors: 1, says: "line=5"},
		"an unfetched ref": {with: inputs{"since": "origin/gone", "sarif": "none.sarif"}, code: 2, says: "origin/gone"},
	} {
		output, code := r.step("Check the docs", c.with)
		if code != c.code || strings.Count(output, "::error ") != c.errors || !strings.Contains(output, c.says) {
			t.Errorf("%s: exit code %d with:\n%s", name, code, output)
		}
		if c.with["sarif"] == "" {
			continue
		}
		report, err := os.ReadFile(filepath.Join(repo, c.with["sarif"]))
		if c.code == exitUsage {
			if err == nil {
				t.Errorf("%s: a run that failed left a report", name)
			}
			continue
		}
		fixture.Must(t, err)
		if !json.Valid(report) || strings.Count(string(report), `"startLine"`) != strings.Count("\n"+output, "\n::") {
			t.Errorf("%s: the report\n%s\ndiffers from the annotations\n%s", name, report, output)
		}
	}
}
