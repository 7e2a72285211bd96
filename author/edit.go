package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

var editDocsTool = mcpserver.Tool{
	Name: "authoring_edit_docs", Title: "Edit pages", Effect: mcpserver.Replaces,
	Description: "Replace exact text or whole sections in one or more pages, all or nothing, as one commit. " +
		"Every edit applies to the file as you read it, so edits of one file share its sha256 and must not overlap. " +
		"The reply has each new sha256 and any problems that the edits introduced.",
}

type editDocsArgs struct {
	toBranch
	Edits       []edit `json:"edits" required:"true" max:"500"`
	AllowShrink bool   `json:"allowShrink" help:"Set it to drop most of a page on purpose."`
}

type edit struct {
	Path           string `json:"path" required:"true" max:"1024" help:"From the repository's root."`
	ExpectedSHA256 string `json:"expectedSha256" required:"true" max:"100" help:"The file's sha256 as you read it."`
	OldText        string `json:"oldText" verbatim:"true" help:"Text that stands exactly once in the file, or in section."`
	Section        string `json:"section" max:"1024" help:"An anchor or heading. Without oldText, it is replaced with its subsections; its heading stays unless newText starts with one."`
	NewText        string `json:"newText" required:"true" verbatim:"true" help:"Empty to delete."`
}

// An editedDoc gathers the edits of one file.
type editedDoc struct {
	doc
	sourceText
	expected string
	splices  []splice
}

func (s *Server) editDocs(ctx context.Context, args *editDocsArgs) (*written, error) {
	return s.write(ctx, args.toBranch, func(w *workspace) (p plan, err error) {
		var docs []*editedDoc
		for i, e := range args.Edits {
			if docs, err = w.addEdit(docs, e); err != nil {
				if failure, ok := errors.AsType[*mcpserver.Failure](err); ok && len(args.Edits) > 1 {
					failure.Message = fmt.Sprintf("In edits[%d]: %s No edit was made.", i, failure.Message)
				}
				return plan{}, err
			}
		}
		for _, d := range docs {
			slices.SortStableFunc(d.splices, func(a, b splice) int { return a.start - b.start })
			change, err := d.becomes(d.with(d.splices), args.AllowShrink)
			if err != nil {
				return plan{}, err
			}
			p.changes = append(p.changes, change)
		}
		if p.subject = "Edit " + docs[0].path; len(docs) > 1 {
			p.subject += " and " + text.Count(len(docs)-1, "other page")
		}
		return p, nil
	})
}

func (w *workspace) addEdit(docs []*editedDoc, e edit) ([]*editedDoc, error) {
	name, err := w.confine(e.Path)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(docs, func(d *editedDoc) bool { return d.path == name })
	if i < 0 || docs[i].expected != e.ExpectedSHA256 {
		d, err := w.guarded(name, e.ExpectedSHA256)
		if err == nil {
			err = d.editable()
		}
		if err != nil {
			return nil, err
		}
		if i < 0 {
			i, docs = len(docs), append(docs, &editedDoc{doc: d, sourceText: newSourceText(d.data), expected: e.ExpectedSHA256})
		}
	}
	d := docs[i]
	sp, err := w.spliceOf(d, e)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(d.splices, func(other splice) bool { return sp.start < other.end && other.start < sp.end }) {
		return nil, mcpserver.Invalid("Join them into one edit.", "It overlaps an earlier edit of %s.", d.path)
	}
	d.splices = append(d.splices, sp)
	return docs, nil
}

func (w *workspace) spliceOf(d *editedDoc, e edit) (splice, error) {
	oldText, newText := plainText(e.OldText), plainText(e.NewText)
	if oldText == "" && e.Section == "" {
		return splice{}, mcpserver.Invalid("Send oldText, the text to replace, or section.", "The edit does not say what to replace.")
	}
	within := section{end: len(d.text)}
	if e.Section != "" {
		var err error
		if within, err = w.findSection(d.doc, d.text, e.Section); err != nil {
			return splice{}, err
		}
	}
	if oldText == "" {
		sp := within.replacement(d.text, newText)
		return sp, w.checkTies(d, sp)
	}
	start, err := d.findOnce(oldText, within)
	return splice{start, start + len(oldText), newText}, err
}

func (d *editedDoc) findOnce(wanted string, within section) (int, error) {
	const most = 5
	var found []int
	for at := within.start; len(found) <= most; at++ {
		n := strings.Index(d.text[at:within.end], wanted)
		if n < 0 {
			break
		}
		at += n
		found = append(found, at)
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		failure := refuse(mcpserver.NotFound, "Copy it exactly from authoring_read_doc: it is the source, not the page as it is served.", "oldText is not in %s.", d.path)
		if failure.Candidates = d.linesLike(wanted, most); len(failure.Candidates) > 0 {
			failure.Message += " The candidates are lines like its first."
		}
		return 0, failure
	}
	failure := mcpserver.Invalid("Add some of the text around it, or name its section.", "oldText stands more than once in %s.", d.path)
	for _, at := range found[:min(most, len(found))] {
		line, _, _ := strings.Cut(d.text[strings.LastIndexByte(d.text[:at], '\n')+1:], "\n")
		failure.Candidates = append(failure.Candidates, numbered(text.LineAt(d.text, at), line))
	}
	return 0, failure
}

// linesLike finds the first line of a text whatever its spacing, letter case and Unicode form.
func (d *editedDoc) linesLike(wanted string, most int) []string {
	loose := func(s string) string { return strings.ToLower(text.OneLine(norm.NFKC.String(s))) }
	first, _, _ := strings.Cut(strings.TrimSpace(wanted), "\n")
	first, lines, n := text.Head(loose(first), 40), []string{}, 0
	for line := range linesOf(d.text) {
		if n++; first != "" && len(lines) < most && strings.Contains(loose(line), first) {
			lines = append(lines, numbered(n, line))
		}
	}
	return lines
}

func numbered(n int, line string) string {
	return fmt.Sprintf("line %d: %s", n, text.Shorten(line, 300))
}
