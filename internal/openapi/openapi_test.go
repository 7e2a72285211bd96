package openapi

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

const (
	kilnSpec = `openapi: 3.1.0
info: {title: Kiln, version: "1"}
servers: [{url: https://api.kiln.example}]
security: [{key: []}]
tags: [{name: staff, x-internal: true}]
paths:
  /kilns/{id}:
    parameters: [&id {name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getKiln
      description: "Reads one.\n~~~\nopen"
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Kiln"}, example: {heat: 1e3}}}}
        404: {$ref: "#/components/responses/Gone"}
    put:
      parameters: [{<<: *id, name: force, in: query}]
      requestBody: {content: {application/json: {schema: {$ref: "parts.yaml#/Glaze"}}}}
    delete: {tags: [staff], summary: Zeppelin}
webhooks:
  cooled: {post: {summary: Cooled}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  schemas:
    Zeppelin: {x-hidden: true}
    Kiln:
      required: [heat, zeppelin]
      discriminator: {propertyName: kind, mapping: {plain: Kiln}}
      properties:
        heat: {type: [number, "null"], maximum: 1300}
        twin: {$ref: "#/components/schemas/Kiln"}
        zeppelin: {$ref: "#/components/schemas/Zeppelin"}
`
	partsFile   = "Glaze: {oneOf: [{type: string}, {type: array, items: {$ref: '#/Glaze'}}]}\n"
	swaggerSpec = `{"swagger": "2.0", "host": "kiln.example", "definitions": {"Load": {"allOf": [{"additionalProperties": {"type": "string"}}]}},
"paths": {"/loads": {"post": {"parameters": [{"in": "body", "schema": {"$ref": "#/definitions/Load"}}]}}}}`
)

func load(data, parts string) (*Spec, []string, error) {
	return Load("api.yaml", data, func(name string) (string, error) {
		if name != "parts.yaml" {
			return "", fs.ErrNotExist
		}
		return parts, nil
	})
}

// names has each once, as a webhook may be under both of its keys.
func names(s *Spec) (all []string) {
	for _, op := range s.Operations {
		all = append(all, op.Name)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestDocumentHasWhatIsReachedAndNothingHidden(t *testing.T) {
	s, faults, err := load(kilnSpec, partsFile)
	fixture.Must(t, err)
	if want := []string{"GET /kilns/{id}", "PUT /kilns/{id}", "WEBHOOK POST cooled"}; !slices.Equal(names(s), want) {
		t.Errorf("got %q", names(s))
	}
	if len(faults) != 1 || !strings.Contains(faults[0], "responses/Gone") {
		t.Errorf("got the faults %q", faults)
	}
	document := s.Document(s.Operations, nil)
	if !strings.Contains(document, `"x-referenced":{"Glaze":`) || strings.Contains(strings.ToLower(document), "zeppelin") {
		t.Errorf("got %s", document)
	}
}

func TestExcerptSaysWhatIsNotWrittenOut(t *testing.T) {
	s, _, err := load(kilnSpec, partsFile)
	fixture.Must(t, err)
	x := s.Excerpt(s.Find("getKiln").Ref(), 10_000)
	if !slices.Equal(x.Circular, []string{"#/components/schemas/Kiln"}) || !slices.Equal(x.Unresolved, []string{"#/components/responses/Gone"}) || x.Omitted != nil {
		t.Errorf("got %q, %q and %q", x.Circular, x.Unresolved, x.Omitted)
	}
}

// FuzzLoad holds that what is published of any spec is JSON, opens again with
// the same operations, and is given in excerpts that fit.
func FuzzLoad(f *testing.F) {
	f.Add(kilnSpec, partsFile, "#/components/schemas/Kiln/required/0~from=1")
	f.Add(swaggerSpec, "", "#/definitions/Load")
	f.Fuzz(func(t *testing.T, data, parts, ref string) {
		s, _, err := load(data, parts)
		if err != nil && strings.Contains(err.Error(), "report this as a bug") {
			t.Fatal(err)
		}
		if err != nil || len(s.Operations) == 0 {
			return
		}
		document := s.Document(s.Operations, nil)
		opened, err := Open(document)
		if err != nil || !json.Valid([]byte(document)) {
			t.Fatalf("%v: %s", err, document)
		}
		if got, want := names(opened), names(s); !slices.Equal(got, want) {
			t.Errorf("published %q, opened %q", want, got)
		}
		refs := []string{ref}
		for _, op := range opened.Operations {
			if opened.Markdown(op) == "" || opened.Keywords(op) == "" || !opened.Has(op.Ref()) {
				t.Errorf("%s is not described", op.Name)
			}
			refs = append(refs, op.Ref())
		}
		const room = 4000
		for _, ref := range slices.DeleteFunc(refs, func(ref string) bool { return !opened.Has(ref) }) {
			if x := opened.Excerpt(ref, room); !json.Valid(x.Definition) || len(x.Definition) > room {
				t.Errorf("%s gives %d bytes: %s", ref, len(x.Definition), x.Definition)
			}
		}
	})
}
