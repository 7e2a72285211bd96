package snapshot

import (
	"cmp"
	"fmt"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
)

// A Plan is the sites that were detected in one tree, with the files that may
// be their pages.
type Plan struct {
	About
	// Site is the tree's own; with several projects, it only lists them.
	Site *site.Site
	// Version, if set, names the tree's default version.
	Version string

	tree     *source.Tree
	projects []plannedProject
}

type plannedProject struct {
	name, description string
	site              *site.Site
	files             []string
}

// NewPlan detects the sites in a tree. It reads no page, so it is quick. The
// name is the project's if it is one of several sources, else empty.
func NewPlan(tree *source.Tree, name string) (*Plan, error) {
	s, err := site.Detect(tree)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Site: s, tree: tree, About: About{cmp.Or(s.Name, tree.Name), s.Description, s.Instructions, s.Config.RequireVersion}}
	if len(s.Config.Projects) == 0 {
		return plan, plan.add(cmp.Or(name, plan.Name), s.Description, s, name != "")
	}
	for _, project := range s.Config.Projects {
		if project.Draft {
			continue
		}
		if !tree.IsDir(project.Path) {
			return nil, fmt.Errorf(`%s: the folder %s of project %q does not exist; correct its "path"`, s.ConfigPath, project.Path, project.Name)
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
	files, err := s.Files(p.tree)
	p.projects = append(p.projects, plannedProject{name, description, s, files})
	return err
}

func (p *Plan) isEmpty() bool {
	for _, project := range p.projects {
		if len(project.files) > 0 {
			return false
		}
	}
	return true
}
