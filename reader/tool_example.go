package reader

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

var getExampleTool = mcpserver.Tool{
	Name: "get_example", Title: "Get an example project",
	Description: "Get the source files of a whole example, with the pages that explain it. Without a name, list the examples.",
}

type getExampleArgs struct {
	Name          string `json:"name" max:"200"`
	File          string `json:"file" max:"1024" help:"Only this one."`
	MaxCharacters int    `json:"maxCharacters" default:"20000" min:"1" max:"40000"`
	Cursor        string `json:"cursor"`
	pins
}

// An exampleSummary is an example without its files.
type exampleSummary struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// SHA256 covers the names and hashes of its files.
	SHA256    string    `json:"sha256"`
	FileCount int       `json:"fileCount"`
	Pages     []pageRef `json:"pages"`
}

type getExampleReply struct {
	*exampleSummary
	Files      []examplePart    `json:"files,omitzero"`
	Examples   []exampleSummary `json:"examples,omitzero"`
	NextCursor *string          `json:"nextCursor"`
	stamped
}

// An examplePart is a file or, where that has more Characters, its part from Offset on.
type examplePart struct {
	Name       string `json:"name"`
	Path       string `json:"path"`
	SHA256     string `json:"sha256"`
	Characters int    `json:"characters"`
	Offset     int    `json:"offset"`
	Content    string `json:"content"`
}

func hasExamples(e *snapshot.Edition) bool { return len(e.Attachments(snapshot.ExampleFile)) > 0 }

func summarise(example snapshot.Example) exampleSummary {
	summary := exampleSummary{Name: example.Name, Description: text.Shorten(example.Description, 300), FileCount: len(example.Files), Pages: []pageRef{}}
	var sums strings.Builder
	for _, file := range example.Files {
		fmt.Fprintf(&sums, "%s  %s\n", file.SHA256(), file.Name)
	}
	summary.SHA256 = text.SHA256(sums.String())
	for _, page := range example.Pages {
		summary.Pages = append(summary.Pages, refTo(page))
	}
	return summary
}

func (v view) getExample(args getExampleArgs) (*getExampleReply, error) {
	const listed = 50
	p, err := v.pager(args.Cursor, "example", args.Name, args.File)
	if err != nil {
		return nil, err
	}
	reply, all := &getExampleReply{}, []exampleSummary{}
	for _, e := range v.firstEditions() {
		for _, example := range e.Examples() {
			if strings.EqualFold(example.Name, strings.TrimSpace(args.Name)) {
				reply.cite(v, e)
				return reply, reply.fill(example, args, p)
			}
			all = append(all, summarise(example))
		}
	}
	if args.Name != "" {
		names := make([]string, len(all))
		for i, example := range all {
			names[i] = example.Name
		}
		return nil, noSuch("example", args.Name, names, "Use a candidate, or leave the name out to list them.")
	}
	reply.Examples, reply.NextCursor = stretch(p, all, listed), p.next(listed, len(all))
	return reply, nil
}

// noSuch offers the nearest names or, if none is near, the first.
func noSuch(noun, asked string, names []string, nextStep string) error {
	candidates := text.Nearest(asked, slices.Values(names), 2*maxCandidates)
	if len(candidates) == 0 {
		candidates = append(candidates, names[:min(len(names), 2*maxCandidates)]...)
	}
	return &mcpserver.Failure{Code: mcpserver.NotFound, Message: fmt.Sprintf("There is no %s %q.", noun, text.Shorten(asked, 200)), NextStep: nextStep, Candidates: candidates}
}

// fill pages through the files by characters. Each takes one place more, so that an empty one has a place too.
func (r *getExampleReply) fill(example snapshot.Example, args getExampleArgs, p pager) error {
	const perFile = 200 // what its name and hash add to the reply
	r.exampleSummary, r.Files = new(summarise(example)), []examplePart{}
	files := example.Files
	if args.File != "" {
		i := slices.IndexFunc(files, func(a *snapshot.Attachment) bool {
			return a.Name == path.Clean(args.File) || a.Path == path.Clean(args.File)
		})
		if i < 0 {
			var names []string
			for _, file := range files {
				names = append(names, file.Name)
			}
			return noSuch("file", args.File, names, "Use a candidate, or leave file out.")
		}
		files = files[i : i+1]
	}
	place, reached, room := 0, p.offset, args.MaxCharacters
	for _, file := range files {
		size := text.Length(file.Data)
		if offset := reached - place; offset >= 0 && offset <= size && (len(r.Files) == 0 || size <= room) {
			rest := file.Data[len(text.Head(file.Data, offset)):]
			part := text.Head(rest, max(room, 0))
			if len(part) < len(rest) {
				part, room = text.AtBreak(part), 0
			} else {
				reached++
			}
			reached, room = reached+text.Length(part), room-text.Length(part)-perFile
			r.Files = append(r.Files, examplePart{file.Name, file.Path, file.SHA256(), size, offset, part})
		}
		place += size + 1
	}
	r.NextCursor = p.next(reached-p.offset, place)
	return nil
}

func (r *getExampleReply) Markdown() string {
	var out strings.Builder
	examples := r.Examples
	if r.exampleSummary != nil {
		examples = []exampleSummary{*r.exampleSummary}
	}
	for _, e := range examples {
		fmt.Fprintf(&out, "name: %s\ndescription: %s\nsha256: %s\nfileCount: %d\n", e.Name, e.Description, e.SHA256, e.FileCount)
		for _, page := range e.Pages {
			fmt.Fprintf(&out, "page: %s (%s, %s)\n", page.URL, page.Title, page.Path)
		}
		out.WriteString("\n")
	}
	for _, f := range r.Files {
		fmt.Fprintf(&out, "file: %s\npath: %s\nsha256: %s\n", f.Name, f.Path, f.SHA256)
		if size := text.Length(f.Content); size < f.Characters {
			fmt.Fprintf(&out, "part: characters %d to %d of %d\n", f.Offset, f.Offset+size, f.Characters)
		}
		out.WriteString(markdown.Fenced(strings.TrimPrefix(path.Ext(f.Name), "."), f.Content) + "\n")
	}
	if r.NextCursor != nil {
		out.WriteString("nextCursor: " + *r.NextCursor + "\n")
	}
	return out.String() + r.footer()
}
