package doctor

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// The part of SARIF 2.1.0 that a report needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		Help             sarifText `json:"help"`
		Default          struct {
			Level Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     Severity        `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// SARIF reads square brackets in a message as a link, and braces as a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func (r *Report) sarif() sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "Docent"
	all := checks()
	for _, c := range all {
		rule := sarifRule{ID: c.name, ShortDescription: sarifText{c.summary}, Help: sarifText{c.hint}}
		rule.Default.Level = c.severity
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	for _, f := range r.Findings {
		// GitHub refuses a result without a file and a line.
		var at sarifLocation
		at.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(f.Path, ".")}).String()
		at.Physical.Region.StartLine = max(f.Line, 1)
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Check, RuleIndex: slices.IndexFunc(all, func(c *check) bool { return c.name == f.Check }), Level: f.Severity,
			Message: sarifText{sarifEscapes.Replace(f.Message + "; " + f.Hint)}, Locations: []sarifLocation{at},
		})
	}
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}
