package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

func (h *hugo) address(page *hugoPage) string {
	prefix := h.prefix(page)
	if url := page.get("url").String(); url != "" {
		if path.IsAbs(url) {
			prefix = ""
		}
		url = h.expand(url, page)
		if path.Ext(url) != "" {
			return path.Join("/", prefix, url)
		}
		return withSlash(path.Join("/", prefix, url), true)
	}
	address := strings.ReplaceAll(page.path, " ", "-")
	if pattern := h.permalink(page); pattern != "" {
		address = h.expand(pattern, page)
	} else if slug := h.slug(page); slug != "" && !page.section {
		address = path.Join(path.Dir(address), slug)
	}
	address = path.Join("/", prefix, h.sanitize(address))
	switch {
	case strings.HasSuffix(address, ".html"):
		return address
	case !h.isUgly(page):
		return withSlash(address, true)
	case page.kind() == "page":
		return address + ".html"
	}
	return path.Join(address, "index.html")
}

func (h *hugo) prefix(page *hugoPage) string {
	if page.language == h.language && !h.config.Get("defaultContentLanguageInSubdir").True() {
		return ""
	}
	return page.language
}

func (p *hugoPage) topSection() string {
	top, _, nested := strings.Cut(p.path[1:], "/")
	if !nested && !p.section {
		return ""
	}
	return top
}

func (h *hugo) isUgly(page *hugoPage) bool {
	ugly := h.option(page.language, "uglyURLs")
	return ugly.True() || ugly.Get(page.topSection()).True()
}

func (h *hugo) aliases(page *hugoPage, address string) (aliases []string) {
	for _, alias := range page.get("aliases").Strings() {
		aliases = append(aliases, h.aliasAddress(page, address, alias))
	}
	return aliases
}

// aliasAddress returns what an alias means on a page that has the given address.
func (h *hugo) aliasAddress(page *hugoPage, address, alias string) string {
	dir := path.Join("/", h.prefix(page))
	if !path.IsAbs(alias) {
		dir = path.Dir(strings.TrimSuffix(strings.TrimSuffix(address, "/index.html"), "/"))
	}
	full := path.Join("/", dir, alias)
	switch {
	case strings.HasSuffix(alias, ".html"):
		return full
	case h.isUgly(page):
		return full + ".html"
	}
	return withSlash(full, true)
}

// permalink returns the pattern for a page from any of the setting's three forms.
func (h *hugo) permalink(page *hugoPage) string {
	for _, permalinks := range []setting{h.config.Get("languages", page.language, "permalinks"), h.config.Get("permalinks")} {
		if permalinks.Tag() == "!!seq" {
			for _, rule := range permalinks.Items() {
				if page.kind() != "home" && page.matches(rule.Get("target")) {
					return rule.Get("pattern").String()
				}
			}
		}
		section := cmp.Or(page.topSection(), "/")
		pattern := permalinks.Get(page.kind(), section).String()
		if page.kind() == "page" {
			pattern = cmp.Or(pattern, permalinks.Get(section).String())
		}
		if pattern != "" {
			return pattern
		}
	}
	return ""
}

var permalinkToken = regexp.MustCompile(`\\:|:(\w+)(?:\[([^\]]*)\])?`)

var permalinkLayouts = map[string]string{"year": "2006", "month": "01", "monthname": "January", "day": "02", "weekdayname": "Monday"}

func (h *hugo) expand(pattern string, page *hugoPage) string {
	return permalinkToken.ReplaceAllStringFunc(pattern, func(token string) string {
		if token == `\:` {
			return ":"
		}
		match := permalinkToken.FindStringSubmatch(token)
		return h.sanitize(h.token(match[1], match[2], page))
	})
}

func (h *hugo) token(name, cut string, page *hugoPage) string {
	base := strings.ReplaceAll(path.Base(page.path), " ", "-")
	switch name {
	case "title":
		return page.get("title").String()
	case "slug":
		return cmp.Or(h.slug(page), page.get("title").String())
	case "filename", "contentbasename":
		return base
	case "slugorfilename", "slugorcontentbasename":
		return cmp.Or(h.slug(page), base)
	case "section", "sectionslug":
		return path.Join(cutSections(h.sections(page, name == "sectionslug"), "0")...)
	case "sections", "sectionslugs":
		return path.Join(cutSections(h.sections(page, name == "sectionslugs"), cut)...)
	}
	return dateToken(name, h.date(page, "date"))
}

func dateToken(name string, date time.Time) string {
	switch name {
	case "weekday":
		return strconv.Itoa(int(date.Weekday()))
	case "yearday":
		return strconv.Itoa(date.YearDay())
	}
	return date.Format(cmp.Or(permalinkLayouts[name], name))
}

// sections names the sections that hold a page: the top folder, and each below it that has an _index file.
func (h *hugo) sections(page *hugoPage, bySlug bool) (names []string) {
	dir := page.path
	if !page.section {
		dir = path.Dir(dir)
	}
	for ; dir != "/"; dir = path.Dir(dir) {
		owner := h.byKey[hugoKeyFor(page.language, dir)]
		switch isSection := owner != nil && owner.section; {
		case bySlug && isSection:
			names = append(names, cmp.Or(h.slug(owner), owner.title()))
		case isSection || path.Dir(dir) == "/" || !bySlug && len(names) > 0:
			names = append(names, path.Base(dir))
		}
	}
	slices.Reverse(names)
	return names
}

// cutSections applies "1:", ":last", "last" and the like.
func cutSections(names []string, cut string) []string {
	if cut == "" || len(names) == 0 {
		return names
	}
	index := func(bound string, fallback int) int {
		if bound == "last" {
			return len(names) - 1
		} else if n, err := strconv.Atoi(bound); err == nil {
			return min(max(n, 0), len(names))
		}
		return fallback
	}
	low, high, isRange := strings.Cut(strings.ReplaceAll(cut, " ", ""), ":")
	from := index(low, 0)
	if !isRange {
		return names[from:min(from+1, len(names))]
	}
	return names[from:max(from, index(high, len(names)))]
}

// sanitize drops what Hugo keeps out of a path, and joins words with one hyphen.
func (h *hugo) sanitize(name string) string {
	if h.config.Get("removePathAccents").True() {
		name = withoutAccents(name)
	}
	if !h.config.Get("disablePathToLower").True() {
		name = strings.ToLower(name)
	}
	var clean []rune
	spaced := false
	for _, r := range name {
		switch {
		case unicode.In(r, unicode.L, unicode.Nd, unicode.M) || strings.ContainsRune(`./\_#+~-@`, r):
			if spaced && r != '-' {
				clean = append(clean, '-')
			}
			clean, spaced = append(clean, r), false
		case unicode.IsSpace(r):
			spaced = len(clean) > 0 && clean[len(clean)-1] != '-'
		}
	}
	return string(clean)
}
