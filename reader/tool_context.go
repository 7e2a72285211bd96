package reader

import (
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/search"
)

var getContextTool = mcpserver.Tool{
	Name: "get_context", Title: "Get context for a question",
	Description: "Answer a question in one call: returns the best whole sections that fit, each with its source to cite. Start here for how-to and what-is questions.",
}

type getContextArgs struct {
	queryArgs
	MaxCharacters int `json:"maxCharacters" default:"8000" min:"1" max:"40000"`
}

const (
	contextCandidates = 30
	// A section far below the best one is noise, even if there is room for it.
	contextScoreFloor = 0.4
	// Subsections come along only if the whole takes at most this part of the budget.
	contextTreeShare    = 4
	maxContextOmissions = 5
)

func (v view) getContext(args getContextArgs) (*sectionsReply, error) {
	parts, err := v.span(args.Prefix)
	if err != nil {
		return nil, err
	}
	hits, _, weak := searchAll(parts, search.Request{Query: args.Query, BySection: true, Limit: contextCandidates})
	reply := newSectionsReply()
	if reply.Weak = weak; weak {
		reply.Hint = weakHint
	} else if len(hits) == 0 {
		reply.Hint = v.noMatchHint(args.Query)
	}
	// The citations count too, so that many short sections do not double the reply.
	selected := selection{room: args.MaxCharacters, cost: func(e excerpt) int { return v.length(e) + len(e.id) + len(refTo(e.page).header()) }}
	for _, hit := range hits {
		if hit.Score < contextScoreFloor*hits[0].Score || len(reply.Omitted) == maxContextOmissions {
			break
		}
		whole := excerptOf(hit.edition, hit.page(), hit.Section)
		if int(whole.End-whole.Start) <= args.MaxCharacters/contextTreeShare && selected.add(whole) {
			continue
		}
		own := whole.withoutSubsections()
		if own != whole && strings.TrimSpace(own.page.Text[own.page.Sections[own.section].Body:own.End]) == "" {
			continue // only a heading; its subsections rank by themselves
		}
		if !selected.add(own) {
			reply.Omitted = append(reply.Omitted, v.tooLarge(own))
		}
	}
	for _, e := range selected.chosen {
		reply.add(v, e).SubsectionsOmitted = e.page.SectionAt(e.page.Sections[e.section].TreeEnd-1) - e.page.SectionAt(e.End-1)
	}
	return reply, nil
}
