package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// SkillFile is a file of a skill, whose name is its group.
const SkillFile AttachmentKind = "skill"

// SkillEntry is the name of the file that makes a folder a skill.
const SkillEntry = "SKILL.md"

// The bounds of one skill, as MCP's extension sets them.
const (
	maxSkillFiles       = 512
	maxSkillBytes       = 16 << 20
	maxSkillName        = 64
	maxSkillDescription = 1024
)

var skillName = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

func isSkillEntry(name string) bool {
	return len(name) >= len(SkillEntry) && strings.EqualFold(path.Base(name), SkillEntry)
}

// gatherSkills takes those of the folders that docent.yaml names, then those among the pages.
func gatherSkills(g *gathering) {
	owners := map[string]string{} // by the skill's name
	for i, dir := range g.table.site.Config.Skills {
		opened := &gathering{tree: g.tree.Opening(dir), table: g.table}
		entries, _ := opened.tree.Files(dir, isSkillEntry) // a folder that cannot be read has none
		if len(entries) == 0 {
			g.misconfigured(text.KindSkills, fmt.Sprintf("skills[%d]", i), "the folder %s has no %s that may be published; correct the path", dir, SkillEntry)
		}
		opened.attachSkills(entries, owners)
		g.inputs, g.problems = append(g.inputs, opened.inputs...), append(g.problems, opened.problems...)
	}
	entries := slices.DeleteFunc(slices.Clone(g.files), func(name string) bool { return !isSkillEntry(name) || g.table.site.Narrows(name) })
	g.attachSkills(entries, owners)
}

func (g *gathering) attachSkills(entries []string, owners map[string]string) {
	// Of a skill's versions and translations, the default has the shortest path.
	slices.SortStableFunc(entries, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	s := g.table.site
	for _, entry := range entries {
		data, err := g.read(entry)
		if err != nil {
			continue // it is withheld, or reported as a page is
		}
		skill, err := readSkill(entry, data)
		switch owner := owners[skill.Name]; {
		case err != nil && path.Base(entry) != SkillEntry:
			continue // a page about skills
		case err == nil && owner != "" && (owner == entry || len(s.Versions) > 1 || len(s.Locales) > 1):
			continue
		case err == nil && owner != "":
			err = fmt.Errorf("%s has the same name; rename one", owner)
		case err == nil:
			if err = g.attachSkill(skill.Name, entry, data); err == nil {
				owners[skill.Name] = entry
			}
		}
		if err != nil {
			g.problems = append(g.problems, text.Problem{Path: entry, Kind: text.KindSkills, Minor: true, Message: "it is not served as a skill: " + err.Error()})
		}
	}
}

func (g *gathering) attachSkill(name, entry, data string) error {
	files, dir := []Attachment{{Kind: SkillFile, Group: name, Name: SkillEntry, Path: entry, Data: data}}, path.Dir(entry)
	var others []string
	// One that lies among the pages stands alone: their folder is not its own.
	if (path.Base(entry) == SkillEntry || path.Base(dir) == name) && dir != "." && !slices.Contains(g.table.site.Folders(), dir) {
		others, _ = g.tree.Files(dir, func(file string) bool { return path.Dir(file) != dir || !isSkillEntry(file) }) // it holds the entry
	}
	size := len(data)
	for _, other := range others {
		data, err := g.read(other)
		if isWithheld(err) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s cannot be read: %w", other, err)
		}
		files = append(files, Attachment{Kind: SkillFile, Group: name, Name: source.Rel(other, dir), Path: other, Data: data})
		if size += len(data); size > maxSkillBytes || len(files) > maxSkillFiles {
			return fmt.Errorf("its folder has more than %d files or %d MiB; give it a folder of its own", maxSkillFiles, maxSkillBytes>>20)
		}
	}
	for _, file := range files {
		g.attach(file)
	}
	return nil
}

// A Skill is a folder of instructions that an agent can load.
type Skill struct {
	Name, Description string
	// FrontMatter is all of its SKILL.md's.
	FrontMatter json.RawMessage
	// Files have SKILL.md first.
	Files   []*Attachment
	Edition *Edition
}

func readSkill(entry, data string) (skill Skill, err error) {
	file := markdown.Open(entry, []byte(data))
	if len(file.Problems) > 0 || !strings.HasPrefix(data, "---") {
		return skill, errors.New(`it does not open with front matter that parses; start it with "name" and "description" between lines of ---`)
	}
	keys := file.Meta.Keys()
	skill.Name, skill.Description = file.Meta.Get("name").Text(), file.Meta.Get("description").Text()
	switch {
	case !slices.Contains(keys, "name") || len(skill.Name) > maxSkillName || !skillName.MatchString(skill.Name):
		return skill, fmt.Errorf(`it has no valid "name"; give up to %d small letters, digits and single hyphens`, maxSkillName)
	case !slices.Contains(keys, "description") || skill.Description == "" || text.Length(skill.Description) > maxSkillDescription:
		return skill, fmt.Errorf(`it has no valid "description"; give one of up to %d characters`, maxSkillDescription)
	}
	skill.FrontMatter, err = file.Meta.JSON()
	return skill, err
}

// Skills returns those of each project's default version. Of two with one name, it has the first.
func (s *Snapshot) Skills() (skills []Skill) {
	named := map[string]bool{}
	for _, project := range s.Projects {
		e := project.Editions[0]
		for files := e.Attachments(SkillFile); len(files) > 0; {
			n := 1
			for n < len(files) && files[n].Group == files[0].Group {
				n++
			}
			// A snapshot file is not trusted to have been gathered by these rules.
			if i := slices.IndexFunc(files[:n], func(a *Attachment) bool { return a.Name == SkillEntry }); i >= 0 {
				if skill, err := readSkill(files[i].Path, files[i].Data); err == nil && !named[skill.Name] {
					skill.Files, skill.Edition = slices.Concat(files[i:i+1], files[:i], files[i+1:n]), e
					skills, named[skill.Name] = append(skills, skill), true
				}
			}
			files = files[n:]
		}
	}
	return skills
}
