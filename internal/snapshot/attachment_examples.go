package snapshot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// ExampleFile is a source file of an example that docent.yaml names.
const ExampleFile AttachmentKind = "example"

// The bounds of one example.
const (
	maxExampleFiles = 500
	maxExampleBytes = 4 << 20
)

func gatherExamples(g *gathering) {
	for i, example := range g.table.site.Config.Examples {
		key := fmt.Sprintf("examples[%d]", i)
		files, err := g.exampleFiles(example)
		if err != nil {
			g.misconfigured(text.KindExamples, key, "the example %q is not served: %v", example.Name, err)
		}
		for _, file := range files {
			g.attach(file)
		}
		for _, name := range example.Pages {
			if g.table.exact(name) == nil {
				g.misconfigured(text.KindExamples, key, "the example %q names the page %q, which is not served; give a page's address or source path", example.Name, name)
			}
		}
	}
}

func (g *gathering) exampleFiles(example config.Example) (files []Attachment, _ error) {
	names, err := g.tree.Files(example.Path, func(string) bool { return true })
	if err != nil {
		return nil, fmt.Errorf("its folder cannot be read: %w; correct its \"path\"", err)
	}
	size := 0
	for _, name := range names {
		data, err := g.read(name)
		switch {
		case isWithheld(err) || err == nil && !text.IsText([]byte(data)):
			continue
		case err != nil:
			return nil, fmt.Errorf("%s cannot be read: %w", name, err)
		}
		files = append(files, Attachment{Kind: ExampleFile, Group: example.Name, Name: source.Rel(name, example.Path), Path: name, Data: data})
		if size += len(data); size > maxExampleBytes || len(files) > maxExampleFiles {
			return nil, fmt.Errorf("it has more than %d files or %d MiB; name a smaller folder, or exclude what a build makes", maxExampleFiles, maxExampleBytes>>20)
		}
	}
	if len(files) == 0 {
		return nil, errors.New(`its folder has no text file that may be published; correct its "path"`)
	}
	return files, nil
}

// An Example is a folder of source files that shows one use of the product.
type Example struct {
	Name, Description string
	Files             []*Attachment
	// Pages are those that docent.yaml relates it to.
	Pages []*Page
}

// Examples returns the edition's examples, in the order of docent.yaml.
func (e *Edition) Examples() (examples []Example) {
	for _, configured := range e.Site().Config.Examples {
		example := Example{Name: configured.Name, Description: configured.Description}
		example.Files = slices.DeleteFunc(slices.Clone(e.Attachments(ExampleFile)), func(a *Attachment) bool { return a.Group != example.Name })
		for _, name := range configured.Pages {
			if page := e.addresses.exact(name); e.has(page) && !slices.Contains(example.Pages, page) {
				example.Pages = append(example.Pages, page)
			}
		}
		if len(example.Files) > 0 {
			examples = append(examples, example)
		}
	}
	return examples
}
