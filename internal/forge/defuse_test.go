package forge

import (
	"regexp"
	"strings"
	"testing"
)

var hostile = []string{
	"/ready", "x\r/merge", "x\n  /assign me", "x\u2028/lgtm", "```\n/close\n```", ">/approve", "/re\rady",
	"Fixes #1", "closes: acme/docs#2", "**Resolves** GH-3", "fixed\n#4", "Implements PROJ-5", "Fi\x00xes #6", "Closes issue !7",
	"Fixes https://forge.example/acme/docs/issues/8", "fix [it](https://forge.example/acme/docs/issues/9)", "fix" + strings.Repeat(" ", 600) + "PROJ-1",
	"@octo", "(@acme/team)", "`@dependabot merge`", "&#64;octo", "&commat;octo", "@<b></b>octo", "https://x.example/](@octo",
	"[skip ci]", "[CI SKIP]", "eskip-checks: true", "<!-- docent:end -->", "<details>",
}

// live is what forges and bots act on, written apart from the patterns that defuse it.
var live = regexp.MustCompile(`(?im)^[ \t>]*/[a-z]|@[a-z<]|&#\d|&commat;|<[!a-z]|\[(skip ci|ci skip)\]|skip-checks:|` +
	`\b(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|implement(s|ed|ing)?):? +(issues? +)?([\w/]*[#!]\d|https?://|(?-i:[A-Z]{2,})-\d)`)

func FuzzDefuse(f *testing.F) {
	for _, text := range hostile {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if defused := defuse(text); live.MatchString(defused) || strings.Contains(defused, "\r") {
			t.Errorf("%q became %q", text, defused)
		}
	})
}

func TestHostileTextIsChanged(t *testing.T) {
	for _, text := range hostile {
		if defused := defuse(text); !strings.Contains(defused, gap) && !strings.Contains(defused, "%40") {
			t.Errorf("%q became %q", text, defused)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"Fix the UTF-8 guide", "Closes the gap in docs/fix/a.md", "# Why\n\n- [a](/b) & c < d\n", "See https://x.example/a?b=1&c=2#1-intro", "prefixes 日本語 می\u200cخواهم",
	} {
		equal(t, "text", defuse(text), text)
	}
	equal(t, "a commit's message", DefuseMessage("Move /a to <b>, fixes #1"), "Move /a to <b>, f"+gap+"ixes #"+gap+"1")
}

func TestCode(t *testing.T) {
	equal(t, "plain", Code("a\nb.md"), "`a b.md`")
	equal(t, "with backticks", Code("`a``.md"), "``` `a``.md ```")
}

func TestNoPartOfARequestActs(t *testing.T) {
	r := newRig(t, "gitlab")
	for _, text := range hostile {
		r.draft.Title, r.draft.Summary = text, text
		r.draft.Sections = []Section{{text, text, []string{text, Code(text)}}}
		r.publish()
		got := r.only()
		ours := strings.NewReplacer("<!-- docent:begin", "", factsMark, "", closingMark, "")
		if live.MatchString(strings.TrimPrefix(got.Title, r.prefix)+"\n"+ours.Replace(got.Body)) || strings.Count(got.Body, closingMark) != 1 {
			t.Errorf("%q became %q and %q", text, got.Title, got.Body)
		}
	}
}
