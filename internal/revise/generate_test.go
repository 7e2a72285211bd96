package revise_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"strings"

	"github.com/docent-mcp/docent/internal/fixture"
)

// A siteKind is a generator's settings, and the ways in which its pages link.
type siteKind struct {
	settings        fixture.Files
	root, extension string
	// styles have FILE for the way to a page's file, STEM for that less its extension, and NAME for its place below the root.
	styles []string
}

var siteKinds = map[string]siteKind{
	"plain": {fixture.Files{"README.md": "# Project\n"}, "docs", ".md", []string{"FILE", "./FILE", "/docs/NAME.md"}},
	"mkdocs": {
		fixture.Files{"mkdocs.yml": "site_name: S\nsite_url: https://example.com/base/\n"}, "docs", ".md",
		[]string{"FILE", "./FILE", "../STEM/", "/base/NAME/", "https://example.com/base/NAME/"},
	},
	"docusaurus": {
		fixture.Files{"docusaurus.config.js": "export default {title: 'S', url: 'https://example.com', baseUrl: '/', presets: [['classic', {docs: {}}]]}\n"}, "docs", ".mdx",
		[]string{"FILE", "./STEM", "/docs/NAME", "NAME.mdx", "/docs/NAME?x=1"},
	},
	"vitepress": {fixture.Files{"docs/.vitepress/config.js": "export default {base: '/base/'}\n"}, "docs", ".md", []string{"./FILE", "./STEM", "STEM.html", "/NAME", "/NAME.md"}},
	"mintlify":  {fixture.Files{"docs.json": `{"name": "S", "theme": "mint", "navigation": {"pages": ["a/p0", "a/b/p1", "c/p2", "p3", "a/p4", "a/b/p5", "c/p6", "p7"]}}`}, ".", ".mdx", []string{"/NAME", "./STEM"}},
	"hugo":      {fixture.Files{"hugo.toml": "baseURL = 'https://example.com/'\n"}, "content", ".md", []string{`{{< ref "/NAME" >}}`, `{{< relref "FILE" >}}`, "/NAME/", "../STEM/"}},
}

func (k siteKind) generate(seed uint64) fixture.Files {
	r, files := rand.New(rand.NewPCG(seed, 7)), maps.Clone(k.settings)
	var names []string
	for i := range 8 {
		names = append(names, path.Join([]string{"a", "a/b", "c", ""}[i%4], fmt.Sprint("p", i)))
	}
	way := func(from, to string) string {
		way, _ := filepath.Rel(path.Dir(from), to) // both are relative
		return filepath.ToSlash(way)
	}
	files[path.Join(k.root, "img/dot.png")] = "png"
	for _, name := range names {
		page := fmt.Sprintf("# Title\n\n![dot](%s)\n\n", way(name, "img/dot.png"))
		for i, heading := range []string{"## Usage", "Usage\n-----", "### Limits", "## Usage ##"} {
			page += heading + "\n\n"
			for n := range 3 {
				to, style := pick(r, names), pick(r, k.styles)
				target := strings.NewReplacer("FILE", way(name, to)+k.extension, "STEM", way(name, to), "NAME", to).Replace(style)
				target += pick(r, []string{"", "#title", "#usage", "#limits"})
				form := pick(r, []string{"[x](%[1]s)", "[x](%[1]s 'title')", "[x][l%[2]d]\n\n[l%[2]d]: %[1]s", "- [x](%[1]s) and [y](#limits)"})
				page += fmt.Sprintf(form+"\n\n", target, 10*i+n)
				if !strings.Contains(target, "{{") {
					page += "```md\n[x](" + target + ")\n```\n\n"
				}
			}
		}
		if r.IntN(3) == 0 {
			page = "\uFEFF" + strings.ReplaceAll(page, "\n", "\r\n")
		}
		files[path.Join(k.root, name+k.extension)] = page
	}
	return files
}
