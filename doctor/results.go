package doctor

import (
	"cmp"
	"slices"
)

// A result is what one check found. It has not run if skipped is set.
type result struct {
	check    *check
	skipped  bool
	findings []Finding
}

func (s *subject) newReport(results []result, secrets map[place]bool) *Report {
	report := &Report{OK: true, Findings: allFindings(results, secrets)}
	if s.snap != nil {
		report.BuildHash = s.snap.BuildHash
	}
	for _, r := range results {
		has := func(severity Severity) bool {
			return slices.ContainsFunc(r.findings, func(f Finding) bool { return f.Severity == severity })
		}
		status := Passed
		switch {
		case r.skipped:
			status = Skipped
		case has(Error):
			status, report.OK = Failed, false
		case has(Warning):
			status = Warned
		}
		report.Checks = append(report.Checks, CheckResult{r.check.name, status})
	}
	return report
}

type place struct {
	path string
	line int
}

// secretLines returns the lines that have a credential. It is called before
// old findings are dropped, since an old credential is no less secret.
func secretLines(results []result) map[place]bool {
	secrets := map[place]bool{}
	for _, r := range results {
		for _, f := range r.findings {
			if f.secret {
				secrets[place{f.Path, f.Line}] = true
			}
		}
	}
	return secrets
}

// allFindings returns all findings in order, with no credential in any.
func allFindings(results []result, secrets map[place]bool) []Finding {
	findings := []Finding{}
	for _, r := range results {
		findings = append(findings, r.findings...)
	}
	slices.SortFunc(findings, compareFindings)
	for i, f := range findings {
		if secrets[place{f.Path, f.Line}] {
			findings[i].excerpt = ""
		}
		findings[i].redact()
	}
	return findings
}

func compareFindings(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Check, b.Check), cmp.Compare(a.Message, b.Message))
}
