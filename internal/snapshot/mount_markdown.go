package snapshot

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// OutlinePath is the one .md route that is no page's.
const OutlinePath = "/sitemap.md"

// markdownRoutes gives each page a route of its own, unescaped. Of pages that
// want the same one, it goes to the page that has it by just adding ".md".
func markdownRoutes(base string, pages []*Page) []string {
	routes, stems := make([]string, len(pages)), make([]string, len(pages))
	taken := map[string]bool{OutlinePath: true}
	offer := func(i int, stem string) {
		if routes[i] != "" {
			return
		}
		route := portablePath(stem + ".md")
		if key := text.FoldName(route); !taken[key] {
			routes[i], taken[key] = route, true
		}
	}
	for i, page := range pages {
		address := text.UnescapePath(page.Address)
		if stems[i] = site.TrimHTMLExtension(trimFinalSlash(address)); address == base+"/" {
			stems[i] = address + "index"
		}
		if stems[i] == address {
			offer(i, address)
		}
	}
	for i := range pages {
		offer(i, stems[i])
	}
	for i, page := range pages {
		if !strings.HasSuffix(page.Address, "/") {
			offer(i, text.UnescapePath(page.Address))
		}
		offer(i, stems[i]+"/index")
		for n := 2; routes[i] == ""; n++ {
			offer(i, fmt.Sprintf("%s~%d", stems[i], n))
		}
	}
	return routes
}

// rootFiles start the names of the agent files, which no folder beside them can have.
var rootFiles = text.WordSet("llms llms-full sitemap robots docs-manifest")

func portablePath(route string) string {
	names := strings.Split(route[1:], "/")
	for i, name := range names {
		names[i] = portableName(name)
		stem, _, dotted := strings.Cut(strings.ToLower(name), ".")
		if i < len(names)-1 && (strings.EqualFold(path.Ext(name), ".md") || i == 0 && dotted && (rootFiles[stem] || strings.HasPrefix(stem, "sitemap-"))) {
			names[i] += "~"
		}
	}
	return "/" + strings.Join(names, "/")
}

var windowsDevices = text.WordSet("con prn aux nul conin$ conout$ com1 com2 com3 com4 com5 com6 com7 com8 com9 com¹ com² com³ lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9 lpt¹ lpt² lpt³")

// portableName respells a name that Linux, macOS or Windows would refuse or hide.
func portableName(name string) string {
	const maxBytes = 240
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '~'
		}
		return r
	}, name)
	if stem, _, _ := strings.Cut(name, "."); stem == "" || windowsDevices[strings.ToLower(strings.TrimRight(stem, " "))] {
		name = "~" + name
	}
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		name += "~"
	}
	if len(name) > maxBytes {
		sum := sha256.Sum256([]byte(name))
		name = fmt.Sprintf("%s~%x%s", strings.ToValidUTF8(name[:maxBytes-40], ""), sum[:8], strings.ToValidUTF8(name[len(name)-len(".md"):], ""))
	}
	return name
}
