package reader_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/catalog"
	"github.com/docent-mcp/docent/internal/fixture"
)

func TestCatalogHasOnlyHashesOfUnlistedPages(t *testing.T) {
	s := serve(t, fixture.Dir(t, fixture.Files{
		"docusaurus.config.js": "export default {}", "docs/intro.md": "# Intro", "docs/backstage.md": "---\nunlisted: true\n---\n# Backstage",
	}))
	read := func(uri string) (stretch struct {
		catalog.Stretch
		Total int
	}) {
		content, err := s.resource(uri)
		fixture.Must(t, err)
		if strings.Contains(strings.ToLower(content), "backstage") {
			t.Errorf("%s names an unlisted page: %s", uri, content)
		}
		fixture.Must(t, json.Unmarshal([]byte(content), &stretch))
		return stretch
	}
	edition := read(catalog.URI).Editions[0]
	equal(t, "listed", read(edition.URI).Total, 1)
	const uri = "docs://page/docs/backstage"
	page, err := s.resource(uri)
	fixture.Must(t, err)
	equal(t, "unlisted", fmt.Sprint(read(edition.UnlistedURI).Pages), fmt.Sprint([]catalog.Page{{URISHA256: hash(uri), SHA256: hash(page)}}))
	if _, err := s.resource(catalog.URI + "?version=none"); err == nil || !strings.Contains(err.Error(), "unknown_version") {
		t.Errorf("got %v", err)
	}
}
