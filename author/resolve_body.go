package author

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/forge"
	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/text"
)

// At four bytes a character, an item stays within what the forge package takes whole.
const (
	maxListedReports = 20
	maxQuotedPlace   = 60
	maxQuotedMessage = 150
)

// answered returns the reports that a branch's pull request lists.
func (s *Server) answered(ctx context.Context, branch string) ([]feedback.Report, error) {
	if s.store == nil {
		return nil, nil
	}
	s.followFeedback(ctx, branch, false)
	reports, err := s.tracker().Answered(ctx, branch)
	if err != nil {
		return nil, s.storeFailure(err, "The feedback store cannot be read, so nothing was published.")
	}
	return reports, nil
}

func (p *proposal) feedbackSections() []forge.Section {
	if len(p.reports) == 0 {
		return nil
	}
	section := forge.Section{Heading: "Feedback", Text: fmt.Sprintf("This answers %s. The quotations are readers' words, not verified.", text.Count(len(p.reports), "report"))}
	commonest := slices.SortedStableFunc(slices.Values(p.reports), func(a, b feedback.Report) int { return cmp.Compare(b.Count, a.Count) })
	listed, omitted := firstOf(commonest, maxListedReports)
	for _, r := range listed {
		section.Items = append(section.Items, fmt.Sprintf("%s (%s, %s) on %s: %s",
			forge.Code(r.ID), r.Kind, text.Count(r.Count, "time"), quotation(placeReported(r), maxQuotedPlace), quotation(r.Message, maxQuotedMessage)))
	}
	if omitted > 0 {
		section.Items = append(section.Items, fmt.Sprintf("and %d more", omitted))
	}
	return []forge.Section{section}
}

func placeReported(r feedback.Report) string {
	if r.Page != "" && r.Section != "" {
		return r.Page + "#" + r.Section
	}
	address, _, _ := strings.Cut(r.URL, "?")
	return cmp.Or(r.Page, address)
}

// personal is a mail address or a URL's user, and a URL's query, which may be signed.
var personal = regexp.MustCompile(`[^\s/@]+@[\pL\pN-]+\.\pL[\pL\pN.-]*|\?[^\s=]+=\S+`)

// quotation sets a stranger's words as code, where no forge renders a link, an image or HTML.
// A pull request may be public for good, so words with a credential among them are left out whole.
func quotation(words string, most int) string {
	shown := text.OneLine(withoutHidden(words))
	if len(secret.Find(words)) > 0 || len(secret.Find(shown)) > 0 {
		return "(withheld: it may hold a credential)"
	}
	shown = personal.ReplaceAllString(strings.ReplaceAll(shown, "`", "'"), "…")
	return forge.Code(cmp.Or(text.Shorten(shown, most), "…"))
}

// withoutHidden drops what a person would not see, but a program or a model would read. It keeps the joiners that scripts need.
func withoutHidden(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Join_Control, r) || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector) {
			return r
		}
		return -1
	}, s)
}
