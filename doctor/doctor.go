// Package doctor finds what would mislead an agent: in a site's configuration
// and content, in the server that serves it, and between a deployment and git.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapfile"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// Options configure Run. The zero value checks the docs around the working directory.
type Options struct {
	// Source is a folder, a git URL, or a snapshot file or its URL.
	Source string
	// Endpoint, if set, is a running server to compare with the source.
	Endpoint string
	// Token is sent to Endpoint, and nowhere else.
	Token string
	// Snapshot, if set, is a snapshot file or its URL to compare with the source.
	Snapshot string
	// Since, if set, is a git ref. What was already wrong there is not reported.
	Since string
	// Fix mends, in a folder, the findings that have just one remedy.
	Fix bool
	// Progress, if set, is called from any goroutine while pages are read.
	Progress func(stage string, done, total int)
}

// Run examines a source. An error means that it could not; a broken
// configuration is a finding.
func Run(ctx context.Context, options Options) (_ *Report, err error) {
	if options.Source == "" {
		if options.Source, err = source.Discover(".", site.IsConfigured); err != nil {
			return nil, err
		}
	}
	report, err := examine(ctx, options)
	if err != nil || !options.Fix {
		return report, err
	}
	const rounds = 2 // a link's anchor can be judged only once its path is mended
	for range rounds {
		fixed, err := applyFixes(options.Source, report.Findings)
		if err != nil || len(fixed) == 0 {
			return report, err
		}
		fixed = append(report.Fixed, fixed...)
		if report, err = examine(ctx, options); err != nil {
			return nil, err
		}
		report.Fixed = fixed
	}
	return report, nil
}

func examine(ctx context.Context, options Options) (*Report, error) {
	if snapfile.Is(ctx, options.Source) {
		return examineFile(ctx, options)
	}
	from, err := source.New(options.Source, source.Options{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	defer from.Close()
	tree, err := from.Open()
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	builder := &snapshot.Builder{Progress: options.Progress}
	now := &subject{ctx: ctx, options: options, tree: tree, source: from, lines: map[string][]string{}}
	results, err := now.buildAndCheck(builder, checks())
	if err != nil {
		return nil, err
	}
	if now.snap != nil && now.snap.Pages() == 0 {
		return nil, fmt.Errorf("there are no pages in %s; name a folder with .md or .mdx files", options.Source)
	}
	secrets := secretLines(results)
	// A configuration that stops every other check is reported however old it is.
	if options.Since != "" && now.snap != nil {
		if err := dropOldFindings(now, builder, results); err != nil {
			return nil, err
		}
	}
	return now.newReport(results, secrets), nil
}

func examineFile(ctx context.Context, options Options) (*Report, error) {
	if options.Since != "" || options.Fix {
		return nil, errors.New("--since and --fix need the source files, which a snapshot file lacks; name the folder instead")
	}
	snap, err := snapshot.Load(ctx, snapfile.NewReader(options.Source))
	if err != nil {
		return nil, err
	}
	s := &subject{ctx: ctx, options: options, snap: snap}
	results, err := s.runChecks(checks())
	if err != nil {
		return nil, err
	}
	return s.newReport(results, secretLines(results)), nil
}

// buildAndCheck builds the subject's snapshot from its tree. If the
// configuration forbids that, the result is what is wrong with it.
func (s *subject) buildAndCheck(builder *snapshot.Builder, list []*check) ([]result, error) {
	plan, err := snapshot.NewPlan(s.tree, "", nil)
	if err == nil {
		s.snap = builder.Build(plan)
		return s.runChecks(list)
	}
	problems := problemsIn(err)
	if len(problems) == 0 {
		return nil, err
	}
	results := make([]result, len(list))
	for i, c := range list {
		if results[i] = (result{check: c, skipped: c != configCheck}); c == configCheck {
			p := &pass{subject: s, check: c}
			for _, problem := range problems {
				p.reportProblem(problem)
			}
			results[i].findings = p.complete("")
		}
	}
	return results, nil
}

// problemsIn returns the faults in files that an error is made of.
func problemsIn(err error) (problems []text.Problem) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			problems = append(problems, problemsIn(inner)...)
		}
	} else if problem, ok := errors.AsType[text.Problem](err); ok {
		problems = append(problems, problem)
	}
	return problems
}
