package site

import (
	"path"
	"slices"
	"strings"
	"time"
)

// hugoDateKeys are where each date comes from, unless the "frontmatter" setting says otherwise.
var hugoDateKeys = map[string][]string{
	"date":        {"date", "publishdate", "pubdate", "published", "lastmod", "modified"},
	"publishdate": {"publishdate", "pubdate", "published", "date"},
	"expirydate":  {"expirydate", "unpublishdate"},
}

var hugoDateAliases = map[string][]string{"publishdate": {"pubdate", "published"}, "expirydate": {"unpublishdate"}, "lastmod": {"modified"}}

var hugoDateLayouts = []string{
	time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700",
	"2006-01-02 15:04:05 -07:00", "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 -0700 MST", "02 Jan 2006", time.RFC1123Z, time.RFC1123, time.RFC822Z, time.RFC822,
}

// isPublished is false for a draft even where the site builds drafts.
func (h *hugo) isPublished(page *hugoPage, now time.Time) bool {
	if draft := page.get("draft"); draft.String() != "" && !draft.False() {
		return false
	}
	expiry := h.date(page, "expirydate")
	return (!h.date(page, "publishdate").After(now) || h.config.Get("buildFuture").True()) &&
		(expiry.IsZero() || expiry.After(now) || h.config.Get("buildExpired").True())
}

func (h *hugo) dateKeys(which string) (keys []string) {
	configured := h.config.Get("frontmatter", which).Strings()
	if configured == nil {
		return hugoDateKeys[which]
	}
	for _, key := range configured {
		if key = strings.ToLower(key); key == ":default" {
			keys = append(keys, hugoDateKeys[which]...)
		} else {
			keys = append(append(keys, key), hugoDateAliases[key]...)
		}
	}
	return keys
}

// date returns one of a page's dates, or zero.
func (h *hugo) date(page *hugoPage, which string) time.Time {
	for _, key := range h.dateKeys(which) {
		value := page.get(key).String()
		if key == ":filename" {
			value, _ = cutDate(path.Base(page.path))
		}
		if value == "" {
			continue
		}
		for _, layout := range hugoDateLayouts {
			if date, err := time.ParseInLocation(layout, value, h.zone); err == nil {
				return date
			}
		}
	}
	return time.Time{}
}

// slug returns the slug in a page's front matter or, where dates come from file names, what follows the date.
func (h *hugo) slug(page *hugoPage) string {
	slug := page.get("slug").String()
	if slug == "" && slices.Contains(slices.Concat(h.dateKeys("date"), h.dateKeys("publishdate")), ":filename") {
		_, slug = cutDate(path.Base(page.path))
	}
	return slug
}

func cutDate(name string) (date, rest string) {
	n := min(len(name), len(time.DateOnly))
	if _, err := time.Parse(time.DateOnly, name[:n]); err != nil {
		return "", ""
	}
	return name[:n], strings.Trim(name[n:], " -_")
}
