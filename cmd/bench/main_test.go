package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/golden"
)

func build(t *testing.T) (binary string) {
	binary = filepath.Join(t.TempDir(), "docent.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../docent").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// A change to the ranking shows as a change to the committed scores.
func TestQualityIsAsCommitted(t *testing.T) {
	archive, err := os.ReadFile("testdata/kiln.txtar")
	fixture.Must(t, err)
	dir := fixture.Dir(t, fixture.Archive(string(archive)))
	var out strings.Builder
	fixture.Must(t, run(options{docent: build(t), corpus: dir, questions: filepath.Join(dir, "questions.jsonl"), misses: true}, &out))
	if *golden.Update {
		fixture.Write(t, "testdata", fixture.Files{"kiln.txt": out.String()})
	}
	if want, _ := os.ReadFile("testdata/kiln.txt"); string(want) != out.String() {
		t.Errorf("the scores have changed; if they are no worse, run this test with -update\n got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestReport(t *testing.T) {
	binary := build(t)
	dir := fixture.Repo(t, fixture.Files{
		"a.md": "# Walrus\n\nA walrus.\n", "b.md": "# Other\n\nA walrus, once.\n\n" + strings.Repeat("Filler words.\n", 1000),
		"greps.txt":       "grep -r walrus | grep -c .\n",
		"questions.jsonl": `{"query":"walrus","pages":["a.md"]}` + "\r\n" + `{"query":"walrus","pages":["b.md"]}` + "\n" + `{"query":"zebra","pages":["b.md"]}`,
	})
	var out strings.Builder
	fixture.Must(t, run(options{docent: binary, corpus: dir, questions: filepath.Join(dir, "questions.jsonl"), runs: 1, verify: true}, &out))
	fixture.Must(t, run(options{docent: binary, corpus: dir, write: "a.md"}, &out))
	fixture.Must(t, run(options{docent: binary, corpus: dir, grep: filepath.Join(dir, "greps.txt")}, &out))
	fixture.Must(t, run(options{docent: binary, corpus: dir, questions: filepath.Join(dir, "questions.jsonl"), http: time.Millisecond}, &out))
	for _, want := range []string{`docent: \d+ searches a second from 8 clients, \d{3,} bytes`, `docent +\d\.\d+ s +\d+\.\d+ ms`, `3 +0\.333 +0\.667 +0\.500`, `2 pages, read in [3-9] parts`, `edit_docs \d+\.\d ms, git commit \d+\.\d ms`, `grep -c \. +2 +2 +\d`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no match for %s in:\n%s", want, &out)
		}
	}
}
