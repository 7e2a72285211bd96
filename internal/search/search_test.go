package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/markdown"
)

type anySite struct{ markdown.Site }

func (anySite) Resolve(target, _ string) string { return target }
func (anySite) DefaultTitle() string            { return "Page" }

func pagesOf(sources ...string) []Page {
	pages := make([]Page, len(sources))
	for i, source := range sources {
		pages[i].Doc = markdown.Parse(markdown.Open("p.md", []byte(source)), markdown.Dialect{}, anySite{})
	}
	return pages
}

func TestAnalysis(t *testing.T) {
	for word, want := range map[string]string{
		"Running": "run", "GPUs": "gpu", "gpus": "gpu", "Crème": "creme", "Cre\u0300me": "creme", "ＦＵＬＬ": "full", "Straße": "strass", "caf&eacute;": "cafe",
		"UV_PROJECT_ENVIRONMENT": "uvprojectenviron uv project environ",
		`MY\_ENV\_VAR`:           "myenvvar my env var",
		"useFakeTimers":          "usefaketim use fake timer",
		"--no-sync":              "--nosync nosync no sync",
		"build.target":           "buildtarget build target",
		"HTTPServer":             "httpserver http server",
		"a.b.DataSet.map":        "abdatasetmap datasetmap a b dataset data set map",
		"python3.12":             "python3.12 python3 python 3 12",
		"ec2":                    "ec2",
	} {
		var got []string
		for _, term := range (&analyzer{language: English}).analyze(word) {
			got = append(got, term.key)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestFindsTheRightPageFirst(t *testing.T) {
	sources := []string{
		"# Project environment\n\nEach project has an environment, and uv makes it.\n",
		"# Variables\n\nSet `UV_PROJECT_ENVIRONMENT` to move it, or MY\\_ENV\\_VAR.\n",
		"# Timers\n\nCall `jest.useFakeTimers()` in a test.\n",
		"# Locking\n\nPass `--frozen` to leave the lockfile alone.\n",
		"# Winter\n\nA frozen lake, frozen solid.\n",
		"# Options\n\n## build.target\n\nThe browsers to support.\n",
		"# Building\n\nBuild for any target that you like.\n",
		"# Menu\n\nCrème brûlée at the café.\n",
		"# 指南\n\n这是关于数据库连接配置的说明。\n",
		"# ガイド\n\nデータベースの接続を設定します。\n",
		"# 안내\n\n데이터베이스에 연결하는 방법입니다.\n",
		"# Signing in\n\nAuthentication needs a configuration.\n",
		"# where\n\nFilters a list.\n",
		"# Languages\n\nBindings for C++ exist. See [more](https://example.test/hiddenword).\n",
		"# Plain\n\nBindings for C exist, in C.\n",
	}
	ix := New(pagesOf(sources...), English)
	for _, c := range []struct {
		query   string
		page    int
		snippet string
	}{
		{"UV_PROJECT_ENVIRONMENT", 1, "Set **UV_PROJECT_ENVIRONMENT** to move"},
		{"my_env_var", 1, `**MY\_ENV\_VAR**`},
		{"UV_PROJECT_ENV", 1, "**UV_PROJECT_ENVIRONMENT**"},
		{"useFakeTimers", 2, "Call **jest.useFakeTimers**() in a test."},
		{"fake timers", 2, "**jest.useFakeTimers**"},
		{"--frozen", 3, "**--frozen**"},
		{"lock file", 3, "**lockfile**"},
		{"build.target", 5, "**build.target**: The browsers"},
		{"creme brulee", 7, "**Crème** **brûlée**"},
		{"连接", 8, "数据库**连接**配置"},
		{"库", 8, "数据**库**连接"},
		{"ﾃﾞｰﾀﾍﾞｰｽ", 9, "**データベース**の"},
		{"연결", 10, "**연결**하는"},
		{"how do I authenticate with zebras", 11, "**Authentication**"},
		{"authen", 11, "**Authentication**"},
		{"configuratoin", 11, "**configuration**"},
		{"uthentication", 11, "**Authentication**"},
		{"where", 12, "**where**: Filters"},
		{"c++", 13, "**C++** exist. See more."},
	} {
		hits := ix.Search(Request{Query: c.query, Limit: 3}).Hits
		if len(hits) == 0 {
			t.Errorf("%s: no hit", c.query)
		} else if got := hits[0].Snippet(120); hits[0].Page != c.page || !strings.Contains(got, c.snippet) || len(hits[0].MatchedTerms()) == 0 {
			t.Errorf("%s: got page %d with %q, want %d with %q", c.query, hits[0].Page, got, c.page, c.snippet)
		}
	}
	for _, query := range []string{"hiddenword", "xylophone", "the of", "?!"} {
		if got := ix.Search(Request{Query: query, Limit: 3}); got.Total != 0 {
			t.Errorf("%s: got %d hits", query, got.Total)
		}
	}
}

func TestSnippetIsAroundTheMatchInALongSection(t *testing.T) {
	filler := strings.Repeat("Nothing of note here. ", 5000)
	ix := New(pagesOf("# Long\n\n"+filler+"The **needle** is [sharp](x.md). "+filler), English)
	found := ix.Search(Request{Query: "sharp needle", BySection: true, Limit: 5})
	if got := found.Hits[0].Snippet(60); found.Total != 1 || !strings.HasPrefix(got, "The **needle** is **sharp**. Nothing") || len(got) > 90 {
		t.Errorf("got %d hits, %q", found.Total, got)
	}
}

func randomPage(random *rand.Rand) string {
	var page strings.Builder
	for range 1 + random.IntN(4) {
		fmt.Fprintf(&page, "## w%c\n\n", 'a'+random.IntN(26))
		for range random.IntN(1500) {
			fmt.Fprintf(&page, "w%c%c ", 'a'+random.IntN(26), 'a'+random.IntN(1+random.IntN(26)))
		}
		page.WriteString("\n\n")
	}
	return page.String()
}

func describe(results Results) (hits []string) {
	for _, hit := range results.Hits {
		hits = append(hits, fmt.Sprint(hit.Page, hit.Section, hit.Score, hit.Snippet(40), results.Total))
	}
	return hits
}

func TestUpdatedIndexRanksLikeAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var pages []Page
	for range 120 {
		pages = append(pages, pagesOf(randomPage(random))...)
	}
	ix := New(pages, English)
	first := ix.parts[0].segment
	for round := range 25 {
		pages = slices.Clone(pages)
		at := random.IntN(len(pages))
		pages = slices.Replace(pages, at, at+random.IntN(2), pagesOf(randomPage(random), randomPage(random))[:random.IntN(3)]...)
		ix = New(pages, English, ix)
		req := Request{Query: "wa waz wbc wzy", BySection: round%2 == 0, Limit: 50}
		if got, want := describe(ix.Search(req)), describe(New(pages, English).Search(req)); len(want) == 0 || !slices.Equal(got, want) {
			t.Fatalf("round %d:\ngot  %q\nwant %q", round, got, want)
		}
	}
	if ix.parts[0].segment != first || len(ix.parts) > 2*maxSmallSegments {
		t.Errorf("large segments should be kept and small ones merged; there are %d", len(ix.parts))
	}
}

func TestStretchesJoinToTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var pages []Page
	for range 150 {
		pages = append(pages, pagesOf(randomPage(random))...)
	}
	ix := New(pages, English)
	for _, bySection := range []bool{false, true} {
		whole := ix.Search(Request{Query: "waa wbb wc", BySection: bySection, Limit: 1000})
		var joined []string
		for offset := 0; offset < whole.Total; offset += 7 {
			joined = append(joined, describe(ix.Search(Request{Query: "waa wbb wc", BySection: bySection, Offset: offset, Limit: 7}))...)
		}
		if whole.Total <= 2*closeLook || len(joined) != whole.Total || !slices.Equal(joined, describe(whole)) {
			t.Errorf("bySection %t: %d joined hits differ from the %d of one request", bySection, len(joined), whole.Total)
		}
	}
}

func TestPageWithMoreSectionsThanASegmentHolds(t *testing.T) {
	ix := New(pagesOf("# Before\n", strings.Repeat("# h\n", 70000)+"needle\n", "# After needle\n"), English)
	if got := ix.Search(Request{Query: "needle", Limit: 5}); got.Total != 2 {
		t.Errorf("got %d hits, want 2", got.Total)
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("# Ünï 数据\n\n[a_b.C](x) &amp; --f ｶﾞ\\_x 한글 c#\n", "a_b 数 --f ｶﾞ unii")
	f.Fuzz(func(t *testing.T, source, query string) {
		ix := New(pagesOf(source), English)
		for _, q := range []string{query, source} {
			for _, hit := range ix.Search(Request{Query: strings.ToValidUTF8(q, ""), BySection: true, Limit: 5}).Hits {
				if snippet := hit.Snippet(30); !utf8.ValidString(snippet) || !(hit.Score > 0) || len(hit.MatchedTerms()) == 0 {
					t.Fatalf("snippet %q, score %v, terms %q", snippet, hit.Score, hit.MatchedTerms())
				}
			}
		}
	})
}

func TestSynonymsReorderButAddNoHit(t *testing.T) {
	ix := New(pagesOf("# Logs\n\nThe cache keeps logs for a week.\n", "# Disk\n\nThe cache is in this directory.\n", "# Output\n\nA directory of pages, and a folder of styles.\n", "# Other\n\nOne directory.\n"), English)
	found := ix.Search(Request{Query: "cache folder", Limit: 5})
	pages := []int{}
	for _, hit := range found.Hits {
		pages = append(pages, hit.Page)
	}
	if slices.Index(pages, 1) > slices.Index(pages, 0) || found.Total != 3 || slices.Contains(found.Hits[slices.Index(pages, 1)].MatchedTerms(), "folder") {
		t.Errorf("got pages %v of %d", pages, found.Total)
	}
	if found := ix.Search(Request{Query: "dir", Limit: 5}); found.Total != 3 {
		t.Errorf("a word that no page has finds %d pages by its synonyms", found.Total)
	}
}

func TestASlipWithAnotherWordsStemIsRepaired(t *testing.T) {
	ix := New(pagesOf("# Previews\n\nThey are opt-in.\n", "# Extras\n\nThese are optional, all optional.\n", "# Flags\n\nEach is optional.\n"), English)
	for query, want := range map[string]int{"optinal": 3, "opt-in": 1} {
		if got := ix.Search(Request{Query: query}).Total; got != want {
			t.Errorf("%s: got %d pages, want %d", query, got, want)
		}
	}
}

func TestASlipThatTheDocsShareIsRepaired(t *testing.T) {
	pages := slices.Repeat([]string{"# Kilns\n\nTheir capabilities differ.\n"}, rightPerSlip+1)
	ix := New(pagesOf(append(pages, "# News\n\nMore capabilites.\n")...), English)
	found := ix.Search(Request{Query: "capabilites", Limit: 1})
	if found.Total != len(pages)+1 || found.Hits[0].Page != len(pages) {
		t.Errorf("got %d pages and %+v, want all, and first the one that has the word as typed", found.Total, found.Hits)
	}
}
