package reader_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

var pottery = fixture.Archive(`
-- docent.yaml --
openapi: [api/old.json]
exclude: [docs/parts/private.yaml]
-- api/old.json --
{"swagger": "2.0", "info": {"title": "Old"}, "host": "old.kiln.example", "paths": {"\/glazes": {"post": {"summary": "Mix a celadon glaze",
 "parameters": [{"in": "body", "name": "b", "schema": {"$ref": "#/definitions/Glaze"}}]}}}, "definitions": {"Glaze": {"properties": {"gloss": {"type": "number"}}}}}
-- docs/.secret.yaml --
description: Zeppelin
-- docs/parts/private.yaml --
description: Zeppelin
-- docs/parts/lid.yaml --
Lid: {type: object, properties: {knob: {$ref: "#/Knob"}}}
Knob: {type: string, description: Made of walnut.}
Unused: {description: Zeppelin}
-- docs/package.json --
{"name": "no spec", "dependencies": {"openapi": "3.0.0"}}
-- docs/broken.yaml --
openapi: 3.0.0
paths: [
-- docs/pot.md --
---
title: Get a pot
openapi: GET /pots/{id}
---
Read this first.
-- docs/model.mdx --
---
openapi-schema: v1/kiln.yaml Pot
---
-- docs/v1/kiln.yaml --
openapi: 3.1.0
info: {title: Kiln, version: "1"}
servers: [{url: "https://api.kiln.example"}]
security: [{key: []}]
tags: [{name: staff, x-internal: true}]
x-shared: &ok {description: Fine.}
paths:
  /pots/{id}:
    parameters: [{name: id, in: path, required: true}, {name: size, in: query, description: Overridden.}]
    get:
      operationId: getPot
      parameters: [{name: size, in: query, description: In litres.}, {name: zeppelin, in: query, x-internal: true}]
      responses:
        200: {<<: *ok, content: {application/json: {schema: {$ref: "#/components/schemas/Pot"}}}}
        400: {$ref: ../.secret.yaml}
        401: {$ref: ../parts/private.yaml}
        402: {$ref: "https://kiln.example/a.yaml"}
    put: {x-hidden: true, summary: Zeppelin, requestBody: {$ref: "#/components/requestBodies/Zeppelin"}}
    post: {x-excluded: true, summary: Zeppelin}
    patch: {tags: [staff], summary: Zeppelin}
    delete: {x-mint: {metadata: {groups: [admin]}}, summary: Zeppelin}
  /zeppelin: {x-internal: true, get: {}}
webhooks:
  fired: {post: {summary: A firing has ended}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  requestBodies: {Zeppelin: {description: Zeppelin}}
  schemas:
    Zeppelin: {x-internal: true}
    Pot:
      required: [lid, zeppelin]
      example: {zeppelin: 1}
      properties: {lid: {$ref: "../parts/lid.yaml#/Lid"}, inner: {$ref: "#/components/schemas/Pot"}, zeppelin: {$ref: "#/components/schemas/Zeppelin"}}
`)

func (s served) operation(spec, name string) string {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: "get_openapi_spec", Arguments: map[string]string{"spec": spec, "operation": name}})
	fixture.Must(s.t, err)
	content, _ := result.Content[0].(*mcp.TextContent)
	if result.IsError {
		s.t.Fatalf("%s %s: %s", spec, name, content.Text)
	}
	return content.Text
}

func (s served) spec(uri string) string {
	s.t.Helper()
	result, err := s.ReadResource(s.t.Context(), &mcp.ReadResourceParams{URI: uri})
	fixture.Must(s.t, err)
	return result.Contents[0].Text
}

func noZeppelin(t *testing.T, replies ...string) {
	t.Helper()
	for _, r := range replies {
		if strings.Contains(strings.ToLower(r), "zeppelin") {
			t.Errorf("something hidden is in:\n%s", r)
		}
	}
}

func TestOperationsFromAFolderAndFromAFile(t *testing.T) {
	dir, file := fixture.Repo(t, pottery), filepath.Join(t.TempDir(), "a.docent")
	buildFile(t, file, dir)
	for _, source := range []string{dir, file} {
		s := serve(t, source)
		contains(t, s.operation("", ""), `"id":"../api/old.json"`, `"format":"Swagger 2.0"`, `"uri":"openapi://v1%2Fkiln.yaml"`, `"operationCount":2`)
		pot, list, whole := s.operation("", "getPot"), s.operation("v1/kiln.yaml", ""), s.spec("openapi://v1%2Fkiln.yaml")
		equal(t, "by method and path", s.operation("docs/v1/kiln.yaml", "get  /pots/{id}"), pot)
		contains(t, pot, `"in":"path"`, "In litres.", "api.kiln.example", "X-Key", "Made of walnut.", `"description":"Fine."`, `"url":"/pot"`,
			`"circular":["#/components/schemas/Pot"]`, `"unresolved":["../.secret.yaml","../parts/private.yaml","https://kiln.example/a.yaml"]`)
		equal(t, "an overridden parameter", strings.Contains(pot, "Overridden."), false)
		contains(t, list, "WEBHOOK POST fired")
		contains(t, whole, `"openapi":"3.1.0"`, "Made of walnut.")
		contains(t, s.operation("", "webhook fired"), "A firing has ended")
		contains(t, s.operation("", "POST /glazes"), "old.kiln.example", "gloss")
		page, model := s.call("read_page", `{"url":"/pot"}`).Markdown, s.call("read_page", `{"url":"/model"}`).Markdown
		contains(t, page, "Read this first.\n\n`GET /pots/{id}`", "## Parameters", "- `id` (path, required)", "### 200", "  - `knob` (string `Knob`): Made of walnut.")
		contains(t, model, "- `lid` (object `Lid`, required)")
		noZeppelin(t, pot, list, whole, page, model)
		s.refused("get_openapi_spec", `{"operation":"getPto"}`, "not_found", "- getPot")
		s.refused("get_openapi_spec", `{"operation":"PUT /pots/{id}"}`, "not_found")
		s.refused("get_openapi_spec", `{"operation":"#/components/requestBodies/Zeppelin"}`, "not_found")
		contains(t, s.call("search_docs", `{"query":"celadon"}`).text, `"operations":[{"tool":"get_openapi_spec","spec":"../api/old.json","operation":"POST /glazes"`)
		contains(t, s.call("search_docs", `{"query":"litres"}`).text, `"api":{"tool":"get_openapi_spec","spec":"v1/kiln.yaml","operation":"GET /pots/{id}"}`)
	}
}

func TestAPageFollowsItsSpec(t *testing.T) {
	dir := fixture.Repo(t, pottery)
	s := serve(t, dir)
	before := s.call("read_page", `{"url":"/pot"}`).Provenance
	fixture.Write(t, dir, fixture.Files{"docs/parts/lid.yaml": "Lid: {description: Made of cork.}"})
	fixture.Eventually(t, "the new text", func() bool { return strings.Contains(s.call("read_page", `{"url":"/pot"}`).Markdown, "cork") })
	if after := s.call("get_openapi_spec", `{}`).Provenance; before.Dirty || !after.Dirty || after.BuildHash == before.BuildHash {
		t.Errorf("before: %v\nafter: %v", before, after)
	}
}

func TestSpecsBehindALoginAreWithheld(t *testing.T) {
	const closed = `{"openapi":"3.0.0","info":{"title":"Zeppelin"},"paths":{"/zeppelin":{"get":{}}}}`
	const mixed = `{"openapi":"3.0.0","paths":{"/open":{"get":{}},"/zeppelin":{"get":{}}}}`
	for name, files := range map[string]fixture.Files{
		"by page": {
			"docs.json": `{"navigation":{"pages":["a","b","c"]}}`, ".mintignore": "ignored.json", "ignored.json": closed, "secret.json": closed, "mixed.json": mixed,
			"a.mdx": "---\nopenapi: mixed.json GET /open\n---\n", "b.mdx": "---\nopenapi: mixed.json GET /zeppelin\ngroups: [staff]\n---\n",
			"c.mdx": "---\nopenapi: secret.json GET /zeppelin\ngroups: [staff]\n---\n",
		},
		"by navigation": {
			"docs.json": `{"navigation":{"groups":[{"group":"A","public":true,"openapi":{"source":"/mixed.json"},"pages":["a","GET /open"]},{"group":"B","openapi":"secret.json"}]}}`,
			"a.mdx":     "# A\n", "secret.json": closed, "unnamed.json": closed, "mixed.json": mixed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, fixture.Dir(t, files))
			contains(t, s.operation("", ""), `"operations":[{"operation":"GET /open"`)
			noZeppelin(t, s.operation("", ""), s.spec("openapi://mixed.json"), s.call("search_docs", `{"query":"get zeppelin"}`).text)
			s.refused("get_openapi_spec", `{"operation":"GET /zeppelin"}`, "not_found")
		})
	}
}

func TestAllOfALargeOperationCanBeFetched(t *testing.T) {
	var spec, aliases strings.Builder
	fmt.Fprintf(&spec, "openapi: 3.0.0\npaths:\n  /a:\n    get:\n      description: %s finis\n      requestBody: {$ref: '#/components/schemas/S0'}\n      x-wide:\n", strings.Repeat("é", 50_000))
	for i := range 3000 {
		fmt.Fprintf(&spec, "        k%d: {description: marker-%d.}\n", i, i)
	}
	spec.WriteString("components:\n  schemas:\n    S40: {description: innermost}\n")
	aliases.WriteString("openapi: 3.0.0\npaths: {/b: {get: {}}}\na0: &a0 [x]\n")
	for i := range 40 {
		fmt.Fprintf(&spec, "    S%d: {properties: {a: {$ref: '#/components/schemas/S%d'}, b: {$ref: '#/components/schemas/S%[2]d'}}}\n", i, i+1)
		fmt.Fprintf(&aliases, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	s := serve(t, fixture.Dir(t, fixture.Files{
		"a.md": "---\nopenapi: GET /a\n---\n", "big.yaml": spec.String(), "aliases.yaml": aliases.String(), "circle.yaml": "openapi: 3.0.0\npaths: &p {/c: *p}\n",
	}))
	var all strings.Builder
	seen := map[string]bool{}
	for pending := []string{"GET /a"}; len(pending) > 0; pending = pending[1:] {
		got := s.operation("big.yaml", pending[0])
		if all.WriteString(got); len(got) > 40_000 {
			t.Fatalf("%s takes %d bytes", pending[0], len(got))
		}
		var r struct{ Omitted []string }
		fixture.Must(t, json.Unmarshal([]byte(got), &r))
		for _, ref := range r.Omitted {
			if !seen[ref] {
				seen[ref], pending = true, append(pending, ref)
			}
		}
	}
	contains(t, all.String(), " finis", "innermost")
	equal(t, "members", strings.Count(all.String(), "marker-"), 3000)
	contains(t, s.log.String(), "aliases.yaml: the OpenAPI document is not served", "circle.yaml: the OpenAPI document is not served")
}
