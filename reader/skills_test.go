package reader_test

import (
	"archive/tar"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/reader"
)

const firing = "---\nname: firing\ndescription: Fire a kiln.\nmetadata: {since: 2020-01-01, cone: 6, gas: true, tags: [a, \"1\"]}\n---\n# Firing\n"

var skills = fixture.Files{
	"docs/skills/firing/SKILL.md": "\uFEFF" + strings.ReplaceAll(firing, "\n", "\r\n"), "docs/skills/firing/scripts/heat up.sh": "#!/bin/sh\n",
	"docs/skills/firing/cone.png": "\x89PNG\xff", "docs/skills/firing/empty.txt": "", "docs/skills/firing/.env": "Zeppelin", "docs/skills/firing/next.md": "---\ndraft: true\n---\nZeppelin",
	"docs/skill.md":                 "---\nname: kiln\ndescription: Use Kiln.\n---\n",
	"docs/guide/skill.md":           "# About skills\n",
	"docs/skills/draft/SKILL.md":    "---\nname: draft\ndescription: Zeppelin\ndraft: true\n---\n",
	".claude/skills/own/SKILL.md":   "---\nname: own\ndescription: Zeppelin\n---\n",
	".agents/skills/glaze/SKILL.md": "---\nname: glaze\ndescription: Glaze a pot.\n---\n", ".agents/skills/glaze/.env": "Zeppelin",
}

type skillEntry struct {
	URI         string
	FrontMatter struct{ Name string }
	Resources   []struct {
		URI, Digest string
		Size        int
	}
}

func (o opened) rpc(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func (o opened) skills() (entries []skillEntry, names string) {
	entries = decoded[struct{ Result struct{ Skills []skillEntry } }](o.t, o.ask("POST", "/mcp", o.rpc("skills/list", "{}"))).Result.Skills
	for _, entry := range entries {
		names += fmt.Sprint(entry.FrontMatter.Name, len(entry.Resources), " ")
	}
	return entries, names
}

func TestSkillsAreServedAsTheirDigestsSay(t *testing.T) {
	o := open(t, skills, reader.Place{})
	entries, names := o.skills()
	equal(t, "skills and their files", names, "firing4 kiln1 ")
	for _, entry := range entries {
		for _, resource := range entry.Resources {
			read := decoded[struct {
				Result struct{ Contents []struct{ Text, Blob string } }
			}](t, o.ask("POST", "/mcp", o.rpc("resources/read", `{"uri":"`+resource.URI+`"}`))).Result.Contents[0]
			blob, err := base64.StdEncoding.DecodeString(read.Blob)
			fixture.Must(t, err)
			content := read.Text + string(blob)
			equal(t, resource.URI, fmt.Sprint("sha256:"+text.SHA256(content), len(content)), fmt.Sprint(resource.Digest, resource.Size))
		}
	}
	contains(t, o.ask("POST", "/mcp", o.rpc("skills/get", `{"uri":"skill://firing/SKILL.md"}`)).Body.String(),
		`"metadata":{"since":"2020-01-01","cone":6,"gas":true,"tags":["a","1"]}`, "sha256:"+text.SHA256(firing))
	contains(t, o.ask("POST", "/mcp", o.rpc("resources/list", `{}`)).Body.String(), `"uri":"skill://firing/SKILL.md"`)
	for _, uri := range []string{"skill://firing/.env", "skill://firing/next.md", "skill://own/SKILL.md", "skill://draft/SKILL.md", "skill://firing/../../guide/secret.md"} {
		for _, method := range []string{"skills/get", "resources/read"} {
			contains(t, o.ask("POST", "/mcp", o.rpc(method, `{"uri":"`+uri+`"}`)).Body.String(), "-32602", "not_found")
		}
	}
}

func TestTheWellKnownIndexHasEachSkillsBytes(t *testing.T) {
	o := open(t, skills, reader.Place{})
	index := decoded[struct {
		Skills []struct{ Name, Type, URL, Digest string }
	}](t, o.ask("GET", "/.well-known/agent-skills/index.json", ""))
	equal(t, "types", fmt.Sprint(len(index.Skills), index.Skills[0].Type, " ", index.Skills[1].Type), "2archive skill-md")
	for _, skill := range index.Skills {
		equal(t, skill.Name, "sha256:"+text.SHA256(o.ask("GET", skill.URL, "", "Accept-Encoding: identity").Body.String()), skill.Digest)
	}
	compressed, err := gzip.NewReader(o.ask("GET", index.Skills[0].URL, "").Body)
	fixture.Must(t, err)
	var listing string
	for archive := tar.NewReader(compressed); ; {
		header, err := archive.Next()
		if err == io.EOF {
			break
		}
		fixture.Must(t, err)
		listing += fmt.Sprintf("%s %o, ", header.Name, header.Mode)
	}
	equal(t, "the archive", listing, "SKILL.md 644, cone.png 644, empty.txt 644, scripts/heat up.sh 755, ")
}

func TestAgentFoldersArePublishedOnlyIfNamed(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	fixture.Write(t, dir, fixture.Files{".agents/skills/glaze/SKILL.md": skills[".agents/skills/glaze/SKILL.md"], ".agents/skills/glaze/.env": "Zeppelin", ".agents/notes.md": "Zeppelin"})
	fixture.Link(t, dir, ".agents/skills/glaze/notes.md", "../../notes.md")
	s := serve(t, dir)
	list := `{"jsonrpc":"2.0","id":1,"method":"skills/list"}`
	contains(t, s.request("POST", "/mcp", list), `"skills":[]`)
	equal(t, "extensions", len(s.InitializeResult().Capabilities.Extensions), 0)

	fixture.Write(t, dir, fixture.Files{"docent.yaml": "skills: [.agents/skills]\n"})
	fixture.Eventually(t, "the skill", func() bool { return strings.Contains(s.request("POST", "/mcp", list), "skill://glaze/SKILL.md") })
	equal(t, "its files", strings.Count(s.request("POST", "/mcp", list), "sha256:"), 1)
	fixture.Write(t, dir, fixture.Files{".agents/skills/glaze/more.txt": "More"})
	fixture.Eventually(t, "a new file", func() bool { return strings.Contains(s.request("POST", "/mcp", list), "more.txt") })
	equal(t, "extensions", len(serve(t, dir).InitializeResult().Capabilities.Extensions), 1)
}
