package snapshot

import (
	"crypto/sha256"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// withheldTarget stands in a stored redirect for the address of a withheld page.
const withheldTarget = "withheld:"

// routeDigest lets a withheld address be recognised without being named.
func routeDigest(address string) string {
	sum := sha256.Sum256([]byte(site.Route(address)))
	return string(sum[:])
}

// publishedRedirects are rules that act as the site's do, and name no withheld page.
func (t *addresses) publishedRedirects() (rules []site.Redirect) {
	for _, r := range t.redirects {
		if r.ToFile != "" && t.byPath(r.ToFile) == nil {
			continue
		}
		if r.ToFile == "" && t.endsWithheld(r.To) {
			r.To = withheldTarget
		}
		rules = append(rules, r)
	}
	return rules
}

// endsWithheld reports whether a redirect's target is a withheld page with nothing to stand in for it.
func (t *addresses) endsWithheld(target string) bool {
	name, _ := splitTarget(t.withoutOrigin(target))
	if !markdown.IsInternal(name) {
		return false
	}
	name = fromRoot(text.UnescapePath(name))
	address := t.site.Base + t.site.BelowBase(name)
	if !t.withheldRoutes[routeDigest(address)] || t.at(address) != nil || t.at(t.site.Base+name) != nil || t.untranslated(address) != nil {
		return false
	}
	_, goesOn := t.redirect(t.site.BelowBase(address))
	return !goesOn
}

// reachableWithheld returns the digests that publishedRedirects may still need.
func (t *addresses) reachableWithheld() []string {
	if !slices.ContainsFunc(t.redirects, func(r site.Redirect) bool { return strings.ContainsAny(r.From, ":*") || len(t.site.Locales) > 1 }) {
		return nil
	}
	return slices.Sorted(maps.Keys(t.withheldRoutes))
}

// secrets are the names of what a snapshot withholds.
type secrets struct {
	files  map[string]bool
	tables []*addresses
}

func (s *Snapshot) secrets() secrets {
	found := secrets{files: map[string]bool{}}
	for _, project := range s.Projects {
		t := project.Editions[0].addresses // only the default version has problems
		maps.Copy(found.files, t.excluded)
		found.tables = append(found.tables, t)
	}
	return found
}

var pathInMessage = regexp.MustCompile(`"[^"]+"|[^\s"'(),;:#]+`)

// redact takes the paths and addresses of withheld pages out of a message.
func (s secrets) redact(message string) string {
	if len(s.files) == 0 {
		return message
	}
	return pathInMessage.ReplaceAllStringFunc(message, func(word string) string {
		name := strings.Trim(word, `"`)
		isPath := name != word || strings.ContainsAny(name, "/.")
		if isPath && slices.ContainsFunc(s.tables, func(t *addresses) bool { return t.namesWithheld(name) }) {
			return "(a withheld page)"
		}
		return word
	})
}

func (t *addresses) namesWithheld(name string) bool {
	inRoot := path.Join(t.site.Root, name)
	return slices.ContainsFunc([]string{name, inRoot, inRoot + ".md", inRoot + ".mdx"}, func(file string) bool { return t.excluded[file] }) ||
		t.withheldRoutes[routeDigest(name)] || t.withheldRoutes[routeDigest(path.Join(t.site.Base, name))]
}
