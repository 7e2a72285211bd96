package snapshot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A Plan is the sites that were detected in one tree, with the files that may
// be their pages.
type Plan struct {
	About
	// Site is the tree's own; with several projects, it only lists them.
	Site *site.Site
	// Version, if set, names the tree's default version.
	Version string

	Tree     *source.Tree
	projects []plannedProject
}

type plannedProject struct {
	name, description string
	site              *site.Site
	files             []string
}

// NewPlan detects the sites in a tree. It reads no page, so it is quick. The
// name is the project's if it is one of several sources, else empty. For a
// further version, first is the default version's plan.
func NewPlan(tree *source.Tree, name string, first *Plan) (*Plan, error) {
	var s *site.Site
	var err error
	if first == nil {
		s, err = site.Detect(tree)
	} else {
		s, err = site.DetectVersion(tree, first.Site)
	}
	if err != nil {
		return nil, err
	}
	plan := &Plan{Site: s, Tree: tree, About: About{
		Name: cmp.Or(s.Name, tree.Name), Description: s.Description, Instructions: s.Instructions,
		RequireVersion: s.Config.RequireVersion, NoMCP: s.Config.MCP.Off(), Tools: s.Config.Tools,
	}}
	if first != nil {
		plan.About = first.About
	}
	if len(s.Config.Projects) == 0 {
		return plan, plan.add(cmp.Or(name, plan.Name), s.Description, s, name != "")
	}
	for i, project := range s.Config.Projects {
		if project.Draft {
			continue
		}
		if !tree.IsDir(project.Path) && first != nil {
			continue
		} else if !tree.IsDir(project.Path) {
			return nil, text.Problem{Path: s.ConfigPath, Line: s.Config.Line(fmt.Sprintf("projects[%d]", i)), Message: fmt.Sprintf(
				`the folder %s of project %q does not exist; correct its "path"`, project.Path, project.Name)}
		}
		inner, err := site.DetectIn(tree, project.Path)
		if err != nil {
			return nil, err
		}
		inner.Inherit(s, project)
		if err := plan.add(project.Name, cmp.Or(project.Description, inner.Description), inner, true); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

func (p *Plan) add(name, description string, s *site.Site, oneOfSeveral bool) error {
	if oneOfSeveral && s.Origin == "" && s.Base == "" {
		s.Base = "/" + name // its real address is not known, and must differ from the others'
	}
	files, err := s.Files(p.Tree)
	p.HasSkills = p.HasSkills || len(s.Config.Skills) > 0 || slices.ContainsFunc(files, isSkillEntry)
	p.projects = append(p.projects, plannedProject{name, description, s, files})
	return err
}

func (p *Plan) serves(project string) bool {
	return slices.ContainsFunc(p.projects, func(planned plannedProject) bool { return planned.name == project })
}

// IsEmpty reports whether no file may be a page.
func (p *Plan) IsEmpty() bool {
	for _, project := range p.projects {
		if len(project.files) > 0 {
			return false
		}
	}
	return true
}

// An Outlook says what the docs are likely to have, before any page is read.
type Outlook struct {
	// There is more than one of these:
	Projects, Locales bool
	Examples          bool
}

// Outlook is what the plan lets one expect.
func (p *Plan) Outlook() Outlook {
	o := Outlook{Projects: len(p.projects) > 1}
	for _, project := range p.projects {
		o.Locales = o.Locales || len(project.site.Locales) > 1 || len(project.site.Config.Locales) > 1
		o.Examples = o.Examples || len(project.site.Config.Examples) > 0
	}
	return o
}

// Holds reports whether a file lies where one of the plan's sites has its pages.
func (p *Plan) Holds(file string) bool {
	return slices.ContainsFunc(p.projects, func(planned plannedProject) bool { return planned.site.Holds(file) })
}
