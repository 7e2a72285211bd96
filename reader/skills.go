package reader

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// Skills over MCP, as SEP-2640 has them.
const (
	skillsExtension = "io.modelcontextprotocol/skills"
	skillScheme     = "skill://"
	skillsInAList   = 50
)

var skillTemplate = &mcp.ResourceTemplate{
	URITemplate: skillScheme + "{+path}", Name: "skill-file", Title: "A skill's file", Description: "One file of a skill, by a URI from skills/list.",
}

// skillsOf are kept with the default edition, though they are of all projects.
var skillsOf = &derivation[[]snapshot.Skill]{func(v view, _ *snapshot.Edition) []snapshot.Skill { return v.snapshot.Skills() }}

func (v view) skills() []snapshot.Skill { return skillsOf.of(v, v.snapshot.Editions[0]) }

func skillURI(skill snapshot.Skill, file *snapshot.Attachment) string {
	return skillScheme + skill.Name + "/" + (&url.URL{Path: file.Name}).EscapedPath()
}

type skillEntry struct {
	URI         string          `json:"uri"`
	FrontMatter json.RawMessage `json:"frontmatter"`
	Resources   []skillResource `json:"resources"`
}

type skillResource struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int    `json:"size"`
}

func entryOf(skill snapshot.Skill) skillEntry {
	entry := skillEntry{URI: skillURI(skill, skill.Files[0]), FrontMatter: skill.FrontMatter}
	for _, file := range skill.Files {
		entry.Resources = append(entry.Resources, skillResource{skillURI(skill, file), "sha256:" + file.SHA256(), len(file.Data)})
	}
	return entry
}

type skillsParams struct {
	mcp.ParamsBase
	Cursor string `json:"cursor"`
	URI    string `json:"uri"`
}

type skillsResult struct {
	mcpserver.CustomResult
	Skills     []skillEntry `json:"skills,omitzero"`
	NextCursor *string      `json:"nextCursor,omitempty"`
	Skill      *skillEntry  `json:"skill,omitempty"`
}

func (s *Server) addSkillMethods() {
	for method, answer := range map[string]func(view, *skillsParams) (*skillsResult, error){"skills/list": view.listSkills, "skills/get": view.getSkill} {
		// It fails only for the name of a standard method.
		_ = mcp.AddReceivingCustomMethod(s.mcp, method, func(_ context.Context, _ *mcp.ServerSession, params *skillsParams) (*skillsResult, error) {
			v := s.view()
			result, err := answer(v, cmp.Or(params, &skillsParams{}))
			if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
			}
			result.Meta = mcp.Meta{"provenance": provenanceOf(v.snapshot, v.editions[0])}
			return result, nil
		})
	}
}

func (v view) listSkills(params *skillsParams) (*skillsResult, error) {
	p, err := v.pager(params.Cursor, "skills")
	result := &skillsResult{Skills: []skillEntry{}, NextCursor: p.next(skillsInAList, len(v.skills()))}
	for _, skill := range stretch(p, v.skills(), skillsInAList) {
		result.Skills = append(result.Skills, entryOf(skill))
	}
	return result, err
}

func (v view) getSkill(params *skillsParams) (*skillsResult, error) {
	skill, file, err := v.skillFile(params.URI)
	if err == nil && file != skill.Files[0] {
		err = mcpserver.Invalid("Ask for "+skillURI(skill, skill.Files[0])+".", "That is a file of a skill, not the skill.")
	}
	if err != nil {
		return nil, err
	}
	return &skillsResult{Skill: new(entryOf(skill))}, nil
}

func (v view) skillFile(uri string) (snapshot.Skill, *snapshot.Attachment, error) {
	wanted := text.UnescapePath(uri)
	for _, skill := range v.skills() {
		if i := slices.IndexFunc(skill.Files, func(a *snapshot.Attachment) bool { return skillScheme+skill.Name+"/"+a.Name == wanted }); i >= 0 {
			return skill, skill.Files[i], nil
		}
	}
	return snapshot.Skill{}, nil, &mcpserver.Failure{
		Code: mcpserver.NotFound, Message: fmt.Sprintf("No skill has %q.", text.Shorten(uri, 200)), NextStep: "Take a URI from skills/list.",
	}
}

func (s *Server) readSkillFile(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	v := s.view()
	skill, file, err := v.skillFile(req.Params.URI)
	if err != nil {
		return nil, resourceError(req.Params.URI, err)
	}
	content := &mcp.ResourceContents{MIMEType: "text/plain", Text: file.Data}
	if !utf8.ValidString(file.Data) || file.Data == "" { // the SDK takes empty text for none
		content.MIMEType, content.Text, content.Blob = "application/octet-stream", "", []byte(file.Data)
	} else if markdown.IsFileName(file.Name) {
		content.MIMEType = "text/markdown"
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{content}, Meta: mcp.Meta{"provenance": provenanceOf(v.snapshot, skill.Edition)}}, nil
}

// offerSkills lists each SKILL.md as a resource, for clients that do not know the extension.
func (s *Server) offerSkills(skills []snapshot.Skill) {
	var listed []string
	for _, skill := range skills {
		uri := skillURI(skill, skill.Files[0])
		listed = append(listed, uri)
		s.mcp.AddResource(&mcp.Resource{URI: uri, Name: skill.Name, Description: skill.Description, MIMEType: "text/markdown"}, s.readSkillFile)
	}
	s.mcp.RemoveResources(slices.DeleteFunc(s.skillURIs, func(uri string) bool { return slices.Contains(listed, uri) })...)
	if s.skillURIs = listed; len(listed) > 0 {
		s.mcp.AddResourceTemplate(skillTemplate, s.readSkillFile)
	} else {
		s.mcp.RemoveResourceTemplates(skillTemplate.URITemplate)
	}
}

// declareSkills adds the extension to the handshake of docs that have skills.
func (s *Server) declareSkills(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if err != nil {
			return nil, err
		}
		var capabilities *mcp.ServerCapabilities // the SDK makes them anew for each answer
		switch result := result.(type) {
		case *mcp.InitializeResult:
			capabilities = result.Capabilities
		case *mcp.DiscoverResult:
			capabilities = result.Capabilities
		}
		if capabilities != nil && s.live.About().HasSkills {
			capabilities.AddExtension(skillsExtension, nil)
		}
		return result, nil
	}
}
