package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/text"
)

// A pass is one run of one check.
type pass struct {
	*subject
	check *check

	reporting sync.Mutex
	findings  []Finding
}

// report records a finding, from any goroutine. Its message must not hold
// line numbers or suggestions, since --since pairs findings by it. Repeats are dropped.
func (p *pass) report(f Finding) {
	p.reporting.Lock()
	defer p.reporting.Unlock()
	p.findings = append(p.findings, f)
}

// reportProblem makes a finding of a problem, whose remedy becomes the hint.
func (p *pass) reportProblem(problem text.Problem) {
	f := Finding{Path: problem.Path, Line: problem.Line, secret: strings.Contains(problem.Message, config.OperatorsKey)}
	if problem.Minor {
		f.Severity = Warning
	}
	f.Message, f.Hint = text.CutRemedy(problem.Message)
	p.report(f)
}

func (s *subject) runChecks(list []*check) ([]result, error) {
	results, errs := make([]result, len(list)), make([]error, len(list))
	parallel.Each(len(list), func(i int) {
		c := list[i]
		configured := Severity(s.snap.Config.Checks[c.name])
		if results[i] = (result{check: c, skipped: configured == "off" || c.applies != nil && !c.applies(s)}); results[i].skipped {
			return
		}
		p := &pass{subject: s, check: c}
		for _, problem := range s.snap.Problems {
			if cmp.Or(problem.Kind, filesCheck.name) == c.name && (s.scope == nil || s.scope.InProblems(problem.Path)) {
				p.reportProblem(problem)
			}
		}
		if c.run != nil && (s.scope == nil || s.scope.Layout || !c.ofLayout) {
			if err := c.run(p); err != nil {
				errs[i] = fmt.Errorf("the check %q could not run: %w", c.name, err)
			}
		}
		results[i].findings = p.complete(configured)
	})
	return results, errors.Join(append(errs, s.ctx.Err())...)
}

// complete gives the findings what they leave to their check, and drops
// repeats and those that a comment silences.
func (p *pass) complete(configured Severity) []Finding {
	slices.SortFunc(p.findings, compareFindings)
	kept := slices.CompactFunc(p.findings, func(a, b Finding) bool { return compareFindings(a, b) == 0 })
	kept = slices.DeleteFunc(kept, p.isSilenced)
	for i := range kept {
		f := &kept[i]
		f.Check, f.Severity, f.Hint = p.check.name, cmp.Or(configured, f.Severity, p.check.severity), cmp.Or(f.Hint, p.check.hint)
		if f.Line > 0 {
			f.excerpt = p.sourceLine(f.Path, f.Line)
		}
	}
	return kept
}

func (p *pass) isSilenced(f Finding) bool {
	if f.Line == 0 || p.snap == nil {
		return false
	}
	silences := p.snap.Silences[f.Path]
	if !markdown.IsFileName(f.Path) {
		silences = p.settingSilences(f.Path)
	}
	return slices.ContainsFunc(silences, func(s markdown.Silence) bool {
		return s.Line == f.Line && (len(s.Checks) == 0 || slices.Contains(s.Checks, p.check.name))
	})
}

func (s *subject) settingSilences(path string) []markdown.Silence {
	return markdown.Silences(strings.Join(s.sourceLines(path), "\n"))
}
