package reader

import (
	"slices"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

var listProjectsTool = mcpserver.Tool{
	Name: "list_projects", Title: "List projects",
	Description: "The projects that this server documents, with their versions and locales. Other tools cover all of them unless you pass project.",
}

type listProjectsArgs struct{}

func (listProjectsArgs) scope() scope { return scope{} }

type listProjectsReply struct {
	Projects []listedProject `json:"projects"`
	stamped
}

type listedProject struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	URL          string `json:"url"`
	Pages        int    `json:"pages"`
	Instructions string `json:"instructions,omitempty"`
	// The default comes first in each.
	Versions []string `json:"versions"`
	Locales  []string `json:"locales"`
}

func (v view) listProjects(listProjectsArgs) (*listProjectsReply, error) {
	reply := &listProjectsReply{}
	for _, project := range v.snapshot.Projects {
		first := project.Editions[0]
		reply.cite(v, first)
		reply.Projects = append(reply.Projects, listedProject{
			project.Name, project.Description, startOf(first), len(first.Pages), project.Site.Instructions, versionAxis.names(project.Editions), localeAxis.names(project.Editions),
		})
	}
	return reply, nil
}

// An otherScope is a version or locale that a listing does not show.
type otherScope struct {
	Kind string `json:"kind"`
	// Label is what to pass as version or locale.
	Label string `json:"label"`
	// Title is what the site calls it, if that differs.
	Title string `json:"title,omitempty"`
	URL   string `json:"url"`
	Pages int    `json:"pages"`
}

// otherScopes lists a project's other versions, and the other locales of this
// one. For several projects at once, list_projects has them.
func otherScopes(parts []part) []otherScope {
	scopes := []otherScope{}
	if len(parts) > 1 {
		return scopes
	}
	own := parts[0].Edition
	all := own.Project.Editions
	for _, e := range all {
		// A version is shown in the same locale, else in its first.
		nearest := slices.IndexFunc(all, func(other *snapshot.Edition) bool { return other.Version == e.Version && other.Locale == own.Locale })
		if nearest < 0 {
			nearest = slices.IndexFunc(all, func(other *snapshot.Edition) bool { return other.Version == e.Version })
		}
		switch {
		case e.Version != own.Version && e == all[nearest]:
			scopes = append(scopes, otherScope{"version", e.Version.Name, e.Version.Label, startOf(e), len(e.Pages)})
		case e.Version == own.Version && e != own:
			scopes = append(scopes, otherScope{"locale", e.Locale.Name, e.Locale.Label, startOf(e), len(e.Pages)})
		}
	}
	return scopes
}

// startOf returns the URL of an edition's first page that is not in every version.
func startOf(e *snapshot.Edition) string {
	if len(e.Pages) == 0 {
		return ""
	}
	return e.Pages[max(0, slices.IndexFunc(e.Pages, (*snapshot.Page).IsVersioned))].URL
}
