package site

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
)

// A pythonSlugger is the toc extension's "slugify" function with its options.
type pythonSlugger struct {
	separator string
	// pymdown is the function of PyMdown Extensions, which joins no spaces.
	pymdown, unicode, keepCase bool
}

// pythonRules holds one rule for each slugger, since a reload parses every page again if the rule is another.
var (
	pythonRules   = map[pythonSlugger]*markdown.AnchorRule{}
	pythonRulesMu sync.Mutex
)

func mkdocsAnchors(s *Site, toc setting) *markdown.AnchorRule {
	slugger := pythonSlugger{separator: cmp.Or(toc.Get("separator").String(), "-")}
	function := toc.Get("slugify")
	_, name, _ := strings.Cut(function.Tag(), ":")
	switch {
	case strings.HasPrefix(name, "pymdownx.slugs."):
		slugger.pymdown, slugger.unicode = true, true
		slugger.keepCase = strings.Contains(name, "cased") || strings.HasSuffix(name, ".slugify") && cmp.Or(function.Get("kwds", "case").String(), "none") == "none"
	case name == "markdown.extensions.toc.slugify_unicode":
		slugger.unicode = true
	case name != "" && name != "markdown.extensions.toc.slugify":
		s.guess("", "heading ids follow Python-Markdown, since the site's own "+name+" is not run")
	}
	pythonRulesMu.Lock()
	defer pythonRulesMu.Unlock()
	if pythonRules[slugger] == nil {
		pythonRules[slugger] = &markdown.AnchorRule{Slug: slugger.slug, Repeat: pythonRepeat}
	}
	return pythonRules[slugger]
}

func (p pythonSlugger) slug(heading string) string {
	if !p.unicode {
		heading = norm.NFKD.String(heading)
	} else if p.pymdown {
		heading = norm.NFC.String(heading)
	}
	if !p.keepCase {
		heading = strings.ToLower(heading)
	}
	heading = strings.Map(func(r rune) rune {
		if (p.unicode || r <= unicode.MaxASCII) && (r == '_' || r == '-' || unicode.IsSpace(r) || unicode.In(r, unicode.L, unicode.N)) {
			return r
		}
		return -1
	}, heading)
	if p.pymdown {
		return strings.ReplaceAll(heading, " ", p.separator)
	}
	var slug strings.Builder
	separated := false
	for _, r := range strings.TrimSpace(heading) {
		separates := unicode.IsSpace(r) || strings.ContainsRune(p.separator, r)
		if !separates {
			slug.WriteRune(r)
		} else if !separated {
			slug.WriteString(p.separator)
		}
		separated = separates
	}
	return slug.String()
}

var countedID = regexp.MustCompile(`^(.*)_(\d{1,9})$`)

// pythonRepeat gives "a_1", "a_2", and counts on from a number that the slug ends in.
func pythonRepeat(slug string, n int) string {
	if match := countedID.FindStringSubmatch(slug); match != nil {
		count, _ := strconv.Atoi(match[2])
		slug, n = match[1], n+count
	}
	return slug + "_" + strconv.Itoa(n)
}
