package reader

import (
	"errors"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var getSectionsTool = mcpserver.Tool{
	Name: "get_sections", Title: "Read sections",
	Description: "Read whole sections, with their subsections, from any pages in one call. Take the ids from a search or an outline. What does not fit is listed as omitted, never cut.",
}

type getSectionsArgs struct {
	IDs           []string `json:"ids" required:"true" max:"100" help:"Section ids (/page#anchor), most wanted first."`
	MaxCharacters int      `json:"maxCharacters" default:"20000" min:"1" max:"40000"`
	pins
}

func (v view) getSections(args getSectionsArgs) (*sectionsReply, error) {
	const maxExplained = 3 // finding candidates costs a search each
	reply := newSectionsReply()
	selected := selection{room: args.MaxCharacters, cost: v.length}
	var missing []error
	for _, id := range args.IDs {
		if len(missing) >= maxExplained && snapshot.Find(v.editions, id) == nil {
			missing = append(missing, missing[0])
			reply.Omitted = append(reply.Omitted, omission{ID: text.Shorten(id, 200), Reason: string(mcpserver.NotFound), NextStep: "Find the page with search_docs."})
			continue
		}
		e, err := v.excerpt(id)
		if failure, ok := errors.AsType[*mcpserver.Failure](err); ok {
			missing = append(missing, err)
			reply.Omitted = append(reply.Omitted, omission{
				ID: text.Shorten(id, 200), Reason: string(failure.Code), NextStep: failure.NextStep,
				Candidates: failure.Candidates[:min(len(failure.Candidates), maxCandidates)],
			})
		} else if !selected.add(e) {
			reply.Omitted = append(reply.Omitted, v.tooLarge(e))
		}
	}
	if len(missing) == len(args.IDs) {
		return nil, missing[0]
	}
	for _, e := range selected.chosen {
		reply.add(v, e)
	}
	return reply, nil
}
