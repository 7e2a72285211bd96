package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// Draft reports whether the page asks not to be published. In doubt it does:
// any "draft" that is not plainly false counts, even a repeated or merged key.
func (m FrontMatter) Draft() bool {
	mappings := []FrontMatter{m}
	for i := 0; i < len(mappings); i++ {
		if slices.ContainsFunc(mappings[i].all("draft"), func(v FrontMatter) bool { return v.String() != "" && !v.False() }) ||
			slices.ContainsFunc(mappings[i].all("published"), FrontMatter.False) {
			return true
		}
		const maxMerged = 100
		for _, merged := range mappings[i].Get("<<").Items() {
			if len(mappings) < maxMerged {
				mappings = append(mappings, merged)
			}
		}
	}
	return false
}

var (
	strayFrontMatter = regexp.MustCompile(`(?s)\A(?:\s*<!--.*?-->)*\s*---[ \t]*\n(.*?)\n---`)
	draftSetting     = regexp.MustCompile(`(?im)(?:^|[{,])\s*["']?draft["']?\s*:\s*["']?(?:true|yes)`)
)

// keepStrayDraft withholds a page whose "draft: true" is in a block that is
// no front matter: one behind a licence comment, or too broken to have keys.
func (f *File) keepStrayDraft(content string) {
	const maxHead = 8 << 10
	head := content[:min(len(content), maxHead)]
	if f.Meta.Exists() || !strings.Contains(head, "---") || !strings.HasPrefix(strings.TrimSpace(head), "<!--") && !strings.HasPrefix(strings.TrimSpace(head), "---") {
		return
	}
	if block := strayFrontMatter.FindStringSubmatch(head); block != nil && draftSetting.MatchString(block[1]) {
		f.Meta = salvage("draft: true")
	}
}
