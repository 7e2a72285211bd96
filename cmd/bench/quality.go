package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

type question struct {
	Query, Kind string
	// Pages answer it, or none does if there are none. Headings are those of the sections that do.
	Pages, Headings []string
}

func readQuestions(name string) (questions []question, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text.Decode(data), "\n") {
		var q question
		if strings.TrimSpace(line) == "" {
			continue
		}
		if err := json.Unmarshal([]byte(line), &q); err != nil || q.Query == "" {
			return nil, fmt.Errorf(`%s:%d: expected {"query": "…", "pages": ["…"]}`, name, i+1)
		}
		questions = append(questions, q)
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s has no questions", name)
	}
	return questions, nil
}

type located struct{ URL, Path, Heading string }

func (q question) hasPage(hit located) bool { return slices.Contains(q.Pages, hit.Path) }

func (q question) hasSection(hit located) bool { return q.hasPage(hit) && q.hasHeading(hit.Heading) }

// hasHeading compares letters and digits, since a label may have its heading's Markdown.
func (q question) hasHeading(heading string) bool {
	letters := func(s string) string {
		return strings.ToLower(strings.Join(wordsOf(s), ""))
	}
	return slices.ContainsFunc(q.Headings, func(label string) bool { return letters(label) == letters(heading) })
}

// An outcome is how the tools did on one question. A rank of 0 is none among the first ten.
type outcome struct {
	question
	pageRank, sectionRank   int
	inContext, weak         bool
	replyBytes, contextSize int
	first                   []located
}

func (s *session) ask(q question) (o outcome, err error) {
	var pages, sections struct {
		Results []located
		Weak    bool
	}
	var context struct {
		Sections []struct{ Path, Markdown string }
	}
	query := map[string]string{"query": q.Query}
	found, _, err := s.call(toolCall{"search_docs", query}, &pages)
	if err != nil {
		return o, err
	}
	o = outcome{question: q, pageRank: 1 + slices.IndexFunc(pages.Results, q.hasPage), weak: pages.Weak || len(pages.Results) == 0}
	if o.replyBytes, o.first = len(found.Content[0].Text), pages.Results[:min(3, len(pages.Results))]; len(q.Headings) == 0 {
		return o, nil
	}
	if _, _, err = s.call(toolCall{"search_sections", map[string]string{"query": q.Query, "limit": "10"}}, &sections); err != nil {
		return o, err
	}
	if found, _, err = s.call(toolCall{"get_context", query}, &context); err != nil {
		return o, err
	}
	o.sectionRank, o.contextSize = 1+slices.IndexFunc(sections.Results, q.hasSection), len(found.Content[0].Text)
	for _, section := range context.Sections {
		for line := range strings.Lines(section.Markdown) {
			heading := headingID.ReplaceAllString(strings.TrimSpace(line), "")
			o.inContext = o.inContext || strings.HasPrefix(line, "#") && q.hasSection(located{Path: section.Path, Heading: heading})
		}
	}
	return o, nil
}

var headingID = regexp.MustCompile(`\{[^{}]*#[^{}]*\}$`)

// reportQuality scores the three searches, with the questions as written.
func reportQuality(out io.Writer, server *session, questions []question, listMisses bool) error {
	var answerable, unanswerable []outcome
	byKind := map[string][]outcome{}
	for _, q := range questions {
		switch o, err := server.ask(q); {
		case err != nil:
			return err
		case len(q.Pages) == 0:
			unanswerable = append(unanswerable, o)
		default:
			answerable, byKind[q.Kind] = append(answerable, o), append(byKind[q.Kind], o)
		}
	}
	fmt.Fprintln(out, "kind\tquestions\tpage hit@1\thit@5\tMRR@10\tcalled weak\treply bytes\tlargest\tlabelled\tsection hit@1\thit@5\tMRR@10\tin context\tcontext bytes")
	reportGroup(out, "all", answerable)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		if kind != "" {
			reportGroup(out, kind, byKind[kind])
		}
	}
	if len(unanswerable) > 0 {
		fmt.Fprintf(out, "\nof %d questions that the docs do not cover, %.3f are called weak or find nothing\n", len(unanswerable), mean(unanswerable, isWeak))
	}
	for _, o := range answerable {
		if listMisses && (o.pageRank == 0 || o.pageRank > 5) {
			fmt.Fprintf(out, "%q wants %v, got %v\n", o.Query, o.Pages, o.first)
		}
	}
	return nil
}

func reportGroup(out io.Writer, name string, group []outcome) {
	if len(group) == 0 {
		return
	}
	sizes := valuesOf(group, func(o outcome) int { return o.replyBytes })
	fmt.Fprintf(out, "%s\t%d\t%s\t%.3f\t%d\t%d", name, len(group), scores(valuesOf(group, func(o outcome) int { return o.pageRank })), mean(group, isWeak), median(sizes), slices.Max(sizes))
	if labelled := slices.DeleteFunc(slices.Clone(group), func(o outcome) bool { return len(o.Headings) == 0 }); len(labelled) > 0 {
		fmt.Fprintf(out, "\t%d\t%s\t%.3f\t%d", len(labelled), scores(valuesOf(labelled, func(o outcome) int { return o.sectionRank })),
			mean(labelled, func(o outcome) bool { return o.inContext }), median(valuesOf(labelled, func(o outcome) int { return o.contextSize })))
	}
	fmt.Fprintln(out)
}

func scores(ranks []int) string {
	var reciprocal float64
	for _, rank := range ranks {
		if rank > 0 {
			reciprocal += 1 / float64(rank)
		}
	}
	within := func(n int) float64 { return mean(ranks, func(rank int) bool { return rank > 0 && rank <= n }) }
	return fmt.Sprintf("%.3f\t%.3f\t%.3f", within(1), within(5), reciprocal/float64(len(ranks)))
}

func isWeak(o outcome) bool { return o.weak }

func mean[T any](items []T, holds func(T) bool) float64 {
	n := 0
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return float64(n) / float64(len(items))
}

func valuesOf(group []outcome, value func(outcome) int) (values []int) {
	for _, o := range group {
		values = append(values, value(o))
	}
	return values
}
