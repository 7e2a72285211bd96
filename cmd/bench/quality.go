package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

type question struct {
	Query string
	Pages []string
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

type located struct{ URL, Path string }

// reportQuality scores search_docs by page, with the questions as written.
func reportQuality(out io.Writer, server *session, questions []question, listMisses bool) error {
	var first, firstFive, reciprocal float64
	var sizes []int
	var misses []string
	for _, q := range questions {
		var reply struct{ Results []located }
		result, _, err := server.call(toolCall{"search_docs", map[string]string{"query": q.Query}}, &reply)
		if err != nil {
			return err
		}
		sizes = append(sizes, len(result.Content[0].Text))
		rank := 1 + slices.IndexFunc(reply.Results, func(hit located) bool { return slices.Contains(q.Pages, hit.Path) })
		if rank > 0 {
			reciprocal += 1 / float64(rank)
		}
		if rank == 1 {
			first++
		}
		if rank > 0 && rank <= 5 {
			firstFive++
		} else if listMisses {
			misses = append(misses, fmt.Sprintf("%q wants %v, got %v", q.Query, q.Pages, reply.Results[:min(3, len(reply.Results))]))
		}
	}
	n := float64(len(questions))
	fmt.Fprintln(out, "questions\thit@1\thit@5\tMRR@10\treply bytes, median\tlargest")
	fmt.Fprintf(out, "%d\t%.3f\t%.3f\t%.3f\t%d\t%d\n", len(questions), first/n, firstFive/n, reciprocal/n, median(sizes), slices.Max(sizes))
	for _, miss := range misses {
		fmt.Fprintln(out, miss)
	}
	return nil
}

// verifyPages reads every listed page in parts of the default size, and
// checks that they join to the hash that each reply gives.
func verifyPages(out io.Writer, server *session) error {
	pages, parts := 0, 0
	for cursor, more := "", true; more; more = cursor != "" {
		var list struct {
			Pages      []located
			NextCursor string
		}
		if _, _, err := server.call(toolCall{"list_docs", map[string]string{"cursor": cursor}}, &list); err != nil {
			return err
		}
		for _, page := range list.Pages {
			n, err := verifyPage(server, page)
			if err != nil {
				return err
			}
			pages, parts = pages+1, parts+n
		}
		cursor = list.NextCursor
	}
	fmt.Fprintf(out, "\n%d pages, read in %d parts, join to their sha256\n", pages, parts)
	return nil
}

func verifyPage(server *session, page located) (parts int, err error) {
	joined := sha256.New()
	for offset := 0; ; {
		var part struct {
			Path, Markdown, SHA256 string
			NextOffset             *int
		}
		if _, _, err := server.call(toolCall{"read_page", map[string]string{"url": page.URL, "offset": fmt.Sprint(offset)}}, &part); err != nil {
			return parts, err
		}
		joined.Write([]byte(part.Markdown))
		if parts++; part.NextOffset != nil {
			offset = *part.NextOffset
			continue
		}
		if part.Path != page.Path || hex.EncodeToString(joined.Sum(nil)) != part.SHA256 {
			return parts, fmt.Errorf("the parts of %s do not join to its sha256", page.Path)
		}
		return parts, nil
	}
}
