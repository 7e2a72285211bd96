package agentfiles

import (
	"archive/tar"
	"compress/gzip"
	"strings"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// SkillsPath is the index of skills, as draft 0.2.0 of their discovery has it.
const SkillsPath = skillsFolder + "index.json"

const skillsFolder = "/.well-known/agent-skills/"

// ArchiveType is that of a skill with several files.
const ArchiveType = "application/gzip"

type skillEntry struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	URL         string `json:"url"`
	Digest      string `json:"digest"`
}

// skills returns the index, then a file for each skill.
func (s *Site) skills() []*File {
	entries, files := []skillEntry{}, []*File{nil}
	for _, skill := range s.Snapshot.Skills() {
		kind, file := "skill-md", FileOf(skillsFolder+skill.Name+"/"+snapshot.SkillEntry, MarkdownType, skill.Files[0].Data)
		if len(skill.Files) > 1 {
			kind, file = "archive", FileOf(skillsFolder+skill.Name+".tar.gz", ArchiveType, archiveOf(skill))
		}
		entries, files = append(entries, skillEntry{skill.Name, kind, skill.Description, s.Link(file.Path), "sha256:" + file.SHA256()}), append(files, file)
	}
	files[0] = FileOf(SkillsPath, jsonType, mcpserver.JSON(struct {
		Schema string       `json:"$schema"`
		Skills []skillEntry `json:"skills"`
	}{"https://schemas.agentskills.io/discovery/0.2.0/schema.json", entries})+"\n")
	return files
}

// archiveOf has no date or owner, so that the same files give the same bytes. Writing to memory does not fail.
func archiveOf(skill snapshot.Skill) string {
	var out strings.Builder
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, file := range skill.Files {
		header := &tar.Header{Name: file.Name, Size: int64(len(file.Data)), Mode: 0o644}
		if strings.HasPrefix(file.Data, "#!") {
			header.Mode = 0o755
		}
		_ = archive.WriteHeader(header)
		_, _ = archive.Write([]byte(file.Data))
	}
	_, _ = archive.Close(), compressed.Close()
	return out.String()
}
