//go:build clients

package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

var previewed = fixture.Archive(`
-- docs/guide/glazes.md --
# Glazes

| Name | A_cell_that_is_far_wider_than_any_phone_and_has_nowhere_to_break |
|---|---|

    a line of code that is far wider than any phone, and that must scroll by itself

## Celadon

This recipe has a little iron.
-- docs/hostile.md --
---
title: <img src=x onerror=alert(1)> trap
description: '"><script>alert(2)</script>'
---
A trap &lt;svg onload=alert(3)&gt; </code></pre></main><script>alert(4)</script>

<img src="x" onerror="alert(5)"> <svg onload="alert(6)"></svg> <iframe srcdoc="<script>alert(7)</script>"></iframe>

<b onmouseover="alert(8)" class="search">Hover here</b> [Click here](javascript:alert(9)) ![A picture](https://elsewhere.invalid/a.png)

<style>body { display: none }</style>

## Search

## <span id="document">Live</span>
`)

// It needs Debian's two builds of Chromium, Node, and "npm ci" in testdata/clients.
func TestABrowserPreviewsABranch(t *testing.T) {
	shell, err := exec.LookPath("chromium-headless-shell")
	fixture.Must(t, err)
	chromium, err := exec.LookPath("chromium")
	fixture.Must(t, err)
	dir := fixture.Repo(t, fixture.Files{"docent.yaml": "name: Kiln\n", "docs/index.md": "# Kiln\n\nIt bakes.\n"})
	fixture.Git(t, dir, "switch", "--create", "docs/glaze")
	fixture.Write(t, dir, previewed)
	fixture.Commit(t, dir)
	fixture.Git(t, dir, "switch", "-")

	endpoint, _ := startLogged(t, "docent", "serve", dir, "--ref", "docs/glaze", "--http", "0", "--base-path", "/kiln")
	output, err := exec.CommandContext(t.Context(), "node", "testdata/clients/browse.js", endpoint, shell, chromium).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "browsed") {
		t.Errorf("%v\n%s", err, output)
	}
}
