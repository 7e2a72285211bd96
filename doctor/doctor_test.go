package doctor

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
)

// places lists where the errors and warnings of a report are.
func places(report *Report) string {
	var all []string
	for _, f := range report.Findings {
		if f.Severity != Note && f.Check != "provenance" {
			all = append(all, fmt.Sprintf("%s %s", f.place(), f.Severity))
		}
	}
	return strings.Join(all, ", ")
}

func TestSeverityAndSilence(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{
		"a.md": "[1](gone.md)\n[2](gone.md) <!-- docent-ignore -->\n<!-- docent-ignore links -- it comes next week -->\n\n[5](gone.md)\n" +
			"[6](gone.md)\n[7](gone.md) <!-- docent-ignore anchors, images -->\n<!-- docent-ignore --> [8](gone.md)\n[9](gone.md)\n",
		"b.mdx": "{/* docent-ignore links */}\n[2](gone.md)\n",
	})
	for setting, want := range map[string]string{
		"":        "a.md:1 error, a.md:6 error, a.md:7 error, a.md:9 error; fail false",
		"warning": "a.md:1 warning, a.md:6 warning, a.md:7 warning, a.md:9 warning; warn true",
		"off":     "; skipped true",
	} {
		config := "name: Kiln\n"
		if setting != "" {
			config += "checks:\n  links: " + setting + "\n  misspelt: off # docent-ignore config\n"
		}
		fixture.Write(t, dir, fixture.Files{"docent.yaml": config})
		report, status := run(t, Options{Source: dir}), Status("")
		for _, c := range report.Checks {
			if c.Name == "links" {
				status = c.Status
			}
		}
		if got := fmt.Sprintf("%s; %s %t", places(report), status, report.OK); got != want {
			t.Errorf("links: %s\ngot  %s\nwant %s", setting, got, want)
		}
	}
}

func TestSinceReportsOnlyWhatIsNew(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{
		"docs/shifted.md": "[old](gone.md)\n", "docs/renamed.md": "[old](lost.md)\n", "docs/untouched.md": "[fine](target.md)\n", "docs/target.md": "# Target\n",
	})
	fixture.Git(t, dir, "mv", "docs/renamed.md", "docs/named.md")
	fixture.Git(t, dir, "mv", "docs/target.md", "docs/elsewhere.md")
	fixture.Write(t, dir, fixture.Files{"docs/shifted.md": "[again](gone.md)\n\nMore.\n\n[old](gone.md)\n"})
	for _, since := range []string{"HEAD", "before"} {
		if got, want := places(run(t, Options{Source: dir, Since: since})), "docs/shifted.md:1 error, docs/untouched.md:1 error"; got != want {
			t.Errorf("since %s: got %s, want %s", since, got, want)
		}
		fixture.Git(t, dir, "tag", "-f", "before")
		fixture.Commit(t, dir)
	}
	if report := run(t, Options{Source: dir, Since: "HEAD"}); !report.OK {
		t.Errorf("with no change: got %s", places(report))
	}
	if _, err := Run(t.Context(), Options{Source: dir, Since: "befor"}); err == nil || !strings.Contains(err.Error(), "before") {
		t.Errorf("an unknown ref: got %v", err)
	}
}

func TestSinceAnAncestor(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"README.md": "# Kiln\n"})
	fixture.Write(t, dir, fixture.Files{"docs/a.md": "[old](#gone)\n"})
	docs := filepath.Join(dir, "docs")
	if got := places(run(t, Options{Source: docs})); got != "docs/a.md:1 error" {
		t.Errorf("before the folder is committed: got %s", got)
	}
	fixture.Commit(t, dir)
	fixture.Git(t, dir, "mv", "docs/a.md", "docs/renamed.md")
	fixture.Write(t, dir, fixture.Files{"docs/b.md": "[new](#gone)\n"})
	fixture.Commit(t, dir)
	const last, both = "docs/b.md:1 error", "docs/b.md:1 error, docs/renamed.md:1 error"
	for since, want := range map[string]string{"HEAD^0": "", "HEAD^": last, "HEAD~1": last, "HEAD~2": both, "HEAD^1~": both} {
		if got := places(run(t, Options{Source: docs, Since: since})); got != want {
			t.Errorf("since %s: got %s, want %s", since, got, want)
		}
	}
	for _, since := range []string{"HEAD~3", "HEAD^2"} {
		if _, err := Run(t.Context(), Options{Source: docs, Since: since}); err == nil || !strings.Contains(err.Error(), "there is no commit "+since) {
			t.Errorf("since %s: got %v", since, err)
		}
	}
}

func TestFixMendsAPathAndThenItsAnchor(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"a.md": "[a](Guide.md#Set-Up)\n", "guide.md": "# Guide\n\n## Set up\n"})
	if report := run(t, Options{Source: dir, Fix: true}); len(report.Fixed) != 2 || !report.OK {
		t.Errorf("fixed %v, left %s", report.Fixed, places(report))
	}
}

func TestSinceACommitWithABrokenConfiguration(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"docent.yaml": "nmae: a\n", "a.md": "[new](gone.md)\n"})
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "\nnmae: a\n"})
	if got := places(run(t, Options{Source: dir, Since: "HEAD"})); got != "docent.yaml:2 error" {
		t.Errorf("a configuration that stops every other check must fail the run; got %q", got)
	}
}

func TestAnOperatorsSettingIsNotQuoted(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"docent.yaml": "auth: {token: opensesame}\nnmae: Kiln\n", "a.md": "# A\n"})
	if got := written(t, run(t, Options{Source: dir}), "text"); strings.Contains(got, "opensesame") || !strings.Contains(got, "nmae: Kiln") {
		t.Errorf("got %s", got)
	}
}

func TestFixChangesNothingElse(t *testing.T) {
	const before = "\uFEFF# A\r\n\r\n[Guide.md](Guide.md) `[x](Guide.md)` [b](Guide.md \"title\")  \r\n[c](nowhere.md)"
	dir := fixture.Dir(t, fixture.Files{"a.md": before, "guide.md": "# Guide\n"})
	name := filepath.Join(dir, "a.md")
	fixture.Must(t, os.Chmod(name, 0o640)) //nolint:gosec // a mode that a new file would not have
	report := run(t, Options{Source: dir, Fix: true})
	after, err := os.ReadFile(name)
	fixture.Must(t, err)
	info, err := os.Stat(name)
	fixture.Must(t, err)
	if want := strings.NewReplacer("d](Guide", "d](guide", "b](Guide", "b](guide").Replace(before); string(after) != want || info.Mode().Perm() != 0o640 {
		t.Errorf("got %q with mode %v\nwant %q", after, info.Mode(), want)
	}
	if len(report.Fixed) != 1 || places(report) != "a.md:4 error" {
		t.Errorf("fixed %v, left %s", report.Fixed, places(report))
	}
}

func written(t *testing.T, report *Report, format string) string {
	t.Helper()
	var out strings.Builder
	fixture.Must(t, report.Write(&out, format))
	return out.String()
}

func TestFormatsKeepAPagesTextInert(t *testing.T) {
	report := &Report{Checks: []CheckResult{{"config", Failed}}, Findings: []Finding{
		{Check: "config", Severity: Error, Path: "a b,c:é.md", Line: 3, Message: "100% [x]{0}\n::error::forged", Hint: "mend it", excerpt: "\x1b[2Jline"},
		{Check: "guesses", Severity: Note, Message: "guessed", Hint: "check it"},
	}}
	for format, want := range map[string]string{
		"text": "a b,c:é.md:3: error: 100% [x]{0} ::error::forged [config]\n     3 | \uFFFD[2Jline\n  hint: mend it\n" +
			"note: guessed [guesses]\n  hint: check it\n1 error, 0 warnings and 1 note from 1 check.\n",
		"github": "::error file=a b%2Cc%3Aé.md,line=3,title=config::100%25 [x]{0} ::error::forged%0Amend it\n" +
			"::notice title=guesses::guessed%0Acheck it\n1 error, 0 warnings and 1 note from 1 check.\n",
	} {
		if got := written(t, report, format); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", format, got, want)
		}
	}
	var log sarifLog
	fixture.Must(t, json.Unmarshal([]byte(written(t, report, "sarif")), &log))
	result := log.Runs[0].Results[0]
	at := result.Locations[0].Physical
	got := fmt.Sprintln(log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID, result.Level, at.Artifact.URI, at.Region.StartLine, result.Message.Text)
	if want := "config error ./a%20b,c:%C3%A9.md 3 100% \\[x\\]{{0}}\n::error::forged; mend it\n"; got != want {
		t.Errorf("sarif:\ngot  %q\nwant %q", got, want)
	}
}

func TestManualListsEveryCheck(t *testing.T) {
	table := golden.Header("Check", "Severity", "It reports that")
	for _, c := range checks() {
		if c.hint == "" || c.summary == "" || c.severity == "" || strings.Contains(table, "`"+c.name+"` |") {
			t.Errorf("the check %q needs a name of its own, a summary, a severity and a hint", c.name)
		}
		table += golden.Row("`"+c.name+"`", string(c.severity), c.summary)
	}
	golden.Part(t, "../docs/checks.md", "checks", table)
}
