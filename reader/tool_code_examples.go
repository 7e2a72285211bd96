package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

var getCodeExamplesTool = mcpserver.Tool{
	Name: "get_code_examples", Title: "Get a page's code",
	Description: "Only the code blocks of a page, or of url#anchor, exactly as written. Use it when you know the page and want commands or code to adapt.",
}

type getCodeExamplesArgs struct {
	URL      string `json:"url" required:"true" max:"2048" help:"A page's URL, URL path or source path."`
	Language string `json:"language" max:"40" help:"Only this language, e.g. python."`
	Cursor   string `json:"cursor"`
	pins
}

type getCodeExamplesReply struct {
	pageRef
	Examples   []codeExample `json:"examples"`
	Total      int           `json:"total"`
	NextCursor *string       `json:"nextCursor"`
	Omitted    []omission    `json:"omitted"`
	// Languages are all that the page has, whatever was asked for.
	Languages []string `json:"languages"`
	stamped
}

type codeExample struct {
	Language string `json:"language"`
	Code     string `json:"code"`
	Title    string `json:"title,omitempty"`
	Meta     string `json:"meta,omitempty"`
	// AlternativesGroup is shared by examples of which a reader needs only one.
	AlternativesGroup string `json:"alternativesGroup,omitempty"`
	Section           string `json:"section"`
}

const maxExampleCharacters = 20000

// languageNames lists the names that mean one language.
var languageNames = [][]string{
	{"sh", "bash", "shell", "zsh", "console", "shell-session", "shellscript"},
	{"js", "javascript", "mjs", "cjs"}, {"ts", "typescript"}, {"py", "python", "python3", "pycon"},
	{"yml", "yaml"}, {"json", "jsonc", "json5"}, {"md", "markdown"}, {"rs", "rust"}, {"go", "golang"}, {"rb", "ruby"},
	{"cs", "csharp", "c#"}, {"cpp", "c++"}, {"kt", "kotlin"}, {"ps1", "powershell", "pwsh"}, {"docker", "dockerfile"},
}

func sameLanguage(a, b string) bool {
	return a == b || slices.ContainsFunc(languageNames, func(names []string) bool { return slices.Contains(names, a) && slices.Contains(names, b) })
}

func (v view) getCodeExamples(args getCodeExamplesArgs) (*getCodeExamplesReply, error) {
	e, err := v.excerpt(args.URL)
	if err != nil {
		return nil, err
	}
	language := strings.ToLower(strings.TrimSpace(args.Language))
	p, err := v.pager(args.Cursor, "code", e.id, language)
	if err != nil {
		return nil, err
	}
	reply := &getCodeExamplesReply{pageRef: refTo(e.page), Examples: []codeExample{}, Omitted: []omission{}, Languages: []string{}}
	reply.cite(v, e.edition)
	var blocks []markdown.CodeBlock
	for _, block := range e.page.Code {
		if block.Start < e.Start || block.Start >= e.End {
			continue
		}
		if block.Language != "" && len(reply.Languages) < 50 && !slices.Contains(reply.Languages, block.Language) {
			reply.Languages = append(reply.Languages, block.Language)
		}
		if language == "" || sameLanguage(language, block.Language) {
			blocks = append(blocks, block)
		}
	}
	room := maxExampleCharacters
	for _, block := range stretch(p, blocks, len(blocks)) {
		example := codeExample{block.Language, e.page.CodeOf(block), block.Title, block.Meta, block.AlternativesGroup, e.page.SectionID(e.page.SectionAt(block.Start))}
		size := text.Length(example.Code) + len(example.Section) + len(example.Meta)
		if size > room && room < maxExampleCharacters {
			break
		}
		if room -= size; size <= 2*maxExampleCharacters {
			reply.Examples = append(reply.Examples, example)
			continue
		}
		reply.Omitted = append(reply.Omitted, omission{
			ID: example.Section, Reason: "too_large", Characters: text.Length(example.Code),
			NextStep: fmt.Sprintf("Read the page with read_page from offset %d.", text.Length(e.page.Text[:block.Start])),
		})
	}
	reply.Total, reply.NextCursor = len(blocks), p.next(len(reply.Examples)+len(reply.Omitted), len(blocks))
	return reply, nil
}

func (r *getCodeExamplesReply) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%stotal: %d\nlanguages: %s\n", r.header(), r.Total, cmp.Or(strings.Join(r.Languages, ", "), "none named"))
	section := ""
	for _, example := range r.Examples {
		if example.Section != section {
			section = example.Section
			fmt.Fprintf(&out, "\nsection: %s\n", section)
		}
		if example.Title != "" {
			fmt.Fprintf(&out, "\ntitle: %s", example.Title)
		}
		if example.AlternativesGroup != "" {
			fmt.Fprintf(&out, "\nalternativesGroup: %s", example.AlternativesGroup)
		}
		out.WriteString("\n" + markdown.Fenced(strings.TrimSpace(example.Language+" "+example.Meta), example.Code))
	}
	out.WriteString("\n---\n")
	writeOmissions(&out, r.Omitted)
	if r.NextCursor != nil {
		fmt.Fprintf(&out, "nextCursor: %s\n", *r.NextCursor)
	}
	return out.String() + r.footer()
}
